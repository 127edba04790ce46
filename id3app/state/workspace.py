"""One open table or saved model, with all that came of it. When another is opened, all of this goes."""

from collections.abc import Callable, Hashable
from copy import copy
from dataclasses import dataclass, field
from typing import Any, TypeVar
from uuid import uuid4

from id3app.state.choices import Choices
from id3app.state.shown import PastRun, Shown
from id3app.state.sources import Dataset, Source
from id3core import DataError, Model
from id3core.run.plan import FileRecord
from id3core.settings import Edit

Value = TypeVar("Value")


@dataclass(eq=False)
class Workspace:
    choices: Choices
    dataset: Dataset | None = None  # None for a saved model without its table
    saved: Model | None = None  # that model, or the one that the next run should bring back
    shown: Shown | None = None
    selected: int = 0  # a node of the tree on screen
    history: list[PastRun] = field(default_factory=list)
    earlier_edits: list[tuple[Edit, ...]] = field(default_factory=list)  # for Undo
    edited_nodes: dict[Hashable, list[str]] = field(default_factory=dict)  # by edits, the rules of their nodes
    first_settings: dict[str, dict[str, Any]] = field(default_factory=dict)  # by what they were chosen on
    to_score: Source | None = None
    awaited: dict[str, FileRecord] = field(default_factory=dict)  # by role, a resumed run's second files
    kept: dict[str, Any] = field(default_factory=dict)  # the views' own state
    id: str = field(default_factory=lambda: uuid4().hex[:8])
    _results: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)

    @property
    def imported(self) -> Model | None:
        """The saved model, if another library made it. Then it is shown as it is, and never grown again."""
        return self.saved if self.saved and self.saved.fitted.origin else None

    def remember(self, slot: str, key: Hashable, compute: Callable[[], Value]) -> Value:
        """The result for `key`, or its error. A slot holds one result, which bounds a visitor's memory."""
        if slot not in self._results or self._results[slot][0] != key:
            self._results.pop(slot, None)
            try:
                self._results[slot] = (key, compute())
            except DataError as error:
                self._results[slot] = (key, copy(error))  # without the traceback, which holds the failed work
        result = self._results[slot][1]
        if isinstance(result, DataError):
            raise copy(result)
        return result

    def recall(self, slot: str) -> tuple[Any, Any] | None:
        """A slot's key and result, if it has one."""
        held = self._results.get(slot)
        return None if held is None or isinstance(held[1], DataError) else held

    def forget(self, slot: str) -> None:
        self._results.pop(slot, None)

    def forget_edits(self) -> None:
        self.earlier_edits.clear()
        self.edited_nodes.clear()

    def forget_errors(self) -> None:
        self._results = {slot: held for slot, held in self._results.items() if not isinstance(held[1], DataError)}
