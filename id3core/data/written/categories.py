"""Recognising a known category, however a cell spells it."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any

from id3core.data.written.text import GAPS, is_empty, tidy

UNSEEN, GAP = -1, -2
# What a database's or a library's import turns into a boolean, in lower case.
BOOLEAN_WORDS = {"true": ("true", "t", "yes"), "false": ("false", "f", "no")}


def without_period(text: str) -> str:
    return text.removesuffix(".")


def as_whole(text: str) -> str:
    """1.0 is 1."""
    return text.partition(".")[0] if re.fullmatch(r"-?[0-9]+\.0+", text) else text


def as_number(text: str) -> str:
    """007 is 7 and 1.50 is 1.5, as they are once a spreadsheet or pandas has read them."""
    is_number = re.fullmatch(r"[-+]?([0-9]{1,20}(\.[0-9]*)?|\.[0-9]+)(e[-+]?[0-9]{1,2})?", text)
    return f"{Decimal(text).normalize():f}" if is_number else text


def as_flag(text: str) -> str:
    """Databases keep true as 1."""
    return {"true": "1", "false": "0"}.get(text.lower(), text)


def _after(steps: Sequence[Callable[[str], str]], text: str) -> str:
    for step in steps:
        text = step(text)
    return text


def _booleans(indexes: dict[str, int]) -> dict[str, int]:
    """The value that a boolean stands for, where only one can have become it."""
    found: dict[str, int] = {}
    for flag, words in BOOLEAN_WORDS.items():
        meant = [index for text, index in indexes.items() if text.lower() in words]
        if len(meant) == 1:
            found |= {flag: meant[0], flag.title(): meant[0]}
    return found


class Categories:
    """`markers` are the column's own gaps, and `spellings` are pairs of a written text and the value that it means."""

    def __init__(self, known: Sequence[Any], markers: Sequence[str] = (), spellings: Sequence[Any] = ()) -> None:
        self._known = known
        exact = {str(value): index for index, value in enumerate(known)}
        merged = {written: exact[value] for written, value in spellings if value in exact}
        self._others = _booleans(exact) | dict.fromkeys((*GAPS, *markers), GAP) | merged
        self.exact = self._others | exact

    @cached_property
    def forgiven(self) -> tuple[list[Callable[[str], str]], dict[str, int]]:
        """The differences that are forgiven, and the known values after them.

        A difference counts where it tells two known values apart, as letter case does in a column with Aa and aa.
        """
        steps: list[Callable[[str], str]] = []
        keys = list(map(str, self._known))
        for step in (tidy, without_period, str.casefold, as_whole, as_number, as_flag):
            if len(set(looser := list(map(step, keys)))) == len(keys):
                steps.append(step)
                keys = looser
        others = {_after(steps, text): index for text, index in self._others.items()}
        return steps, others | {key: index for index, key in enumerate(keys)}

    def index_of(self, cell: Any) -> int:
        """An index into the known values, or UNSEEN, or GAP."""
        if is_empty(cell):
            return GAP
        text = str(cell)
        if (index := self.exact.get(text)) is not None or (index := self.exact.get(text.strip())) is not None:
            return index
        steps, keys = self.forgiven
        return keys.get(_after(steps, text), UNSEEN)

    def read(self, cell: Any) -> Any:
        """The known value, or None for a gap. Any other cell is given back as text."""
        index = self.index_of(cell)
        return self._known[index] if index >= 0 else None if index == GAP else str(cell)
