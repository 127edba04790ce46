"""What the classroom holds for one visitor: whether it is open, and the practice in hand."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self
from uuid import uuid4

import streamlit as st

from id3core import DataError
from id3core.teach import links
from id3core.teach.exercise import Exercise
from id3core.teach.practice import Practice

PAGE = "classroom"  # the address's part for the page, where it holds no exercise
MOST_KEPT = 8  # exercises whose progress the browser tab keeps


@dataclass(eq=False)
class Classroom:
    is_open: bool = False
    practice: Practice | None = None
    code: str = ""  # the practice's exercise, as a link holds it
    is_in_address: bool = False  # never for a visitor's own table, unless it came in a link
    progress: dict[str, list[Any]] = field(default_factory=dict)  # the moves of each exercise, by its code
    refusal: str = ""  # why the address's exercise did not open
    heard_from_tab: bool = False
    n_begun: int = 0  # in the keys of boxes, which empties them for each new beginning
    id: str = field(default_factory=lambda: uuid4().hex)

    @classmethod
    def from_address(cls, given: Mapping[str, str]) -> Self:
        room = cls(is_open=PAGE in given or links.PARAMETER in given)
        if links.PARAMETER in given:
            try:
                room.begin(links.unpacked(given[links.PARAMETER]), is_in_address=True)
            except DataError as error:
                room.refusal = str(error)
        return room

    @property
    def parameters(self) -> dict[str, str]:
        return {links.PARAMETER: self.code} if self.practice and self.is_in_address else {PAGE: "open"}

    def open(self) -> None:
        self.is_open = True

    def close(self) -> None:
        self.is_open = False

    def begin(self, exercise: Exercise, is_in_address: bool) -> None:
        """Where it was left, if it has been begun before."""
        code = links.packed(exercise)
        try:
            self.practice = Practice(exercise, self.progress.get(code, ()))
        except DataError:  # which comes again, if the moves were not its cause
            self.practice = Practice(exercise)
        self.code, self.is_in_address, self.refusal = code, is_in_address, ""
        self.n_begun += 1
        self.progress.pop(code, None)  # so that it comes last
        self.progress[code] = self.practice.moves
        self.progress = dict(list(self.progress.items())[-MOST_KEPT:])

    def start_again(self) -> None:
        if self.practice:
            self.progress.pop(self.code, None)
            self.begin(self.practice.exercise, self.is_in_address)

    def put_away(self) -> None:
        self.practice = None

    def record(self) -> dict[str, Any]:
        """For the browser tab to keep."""
        return {"classroom": self.id, "open": self.code if self.practice else None, "progress": self.progress}

    def take_back(self, record: dict[str, Any]) -> None:
        """From before a reload. An exercise in the address wins over the one that was open."""
        begun_here = {code: moves for code, moves in self.progress.items() if moves}
        self.progress = dict(record["progress"]) | begun_here
        with suppress(DataError):
            if self.practice:
                self.begin(self.practice.exercise, self.is_in_address)
            elif record["open"] and not self.refusal:
                self.begin(links.unpacked(record["open"]), is_in_address=False)


def classroom() -> Classroom:
    if "classroom state" not in st.session_state:
        st.session_state["classroom state"] = Classroom.from_address(st.query_params)
    return st.session_state["classroom state"]


def other_parameters() -> dict[str, str]:
    """The parts of the address that are the dashboard's."""
    return {name: value for name, value in st.query_params.items() if name not in (PAGE, links.PARAMETER)}
