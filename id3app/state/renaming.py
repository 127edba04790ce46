"""Choices follow their columns and classes when another way of reading a file gives those other names."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from id3app.state.choices import NAMING_COLUMNS, Choices
from id3app.state.sources import Dataset
from id3core.settings import Edit, checks
from id3core.settings.edits import Wish


@dataclass(frozen=True)
class Renaming:
    """Columns are matched by their places, and values by their rows."""

    old: Dataset
    new: Dataset

    @cached_property
    def columns(self) -> dict[str, str]:
        """The new name of each column that has one."""
        if len(self.old.kinds) != len(self.new.kinds):
            return {}
        return {old: new for old, new in zip(self.old.kinds, self.new.kinds, strict=True) if old != new}

    def applied_to(self, choices: Choices) -> Choices:
        target = choices.target or self.old.target_guess.name
        plan = {name: self.names(value) if name in NAMING_COLUMNS else value for name, value in choices.plan.items()}
        return replace(
            choices,
            source=self.new.source,
            target=self.names(choices.target),
            left_out=self.names(choices.left_out),
            accepted=self.names(choices.accepted),
            questions=dict(self.by_column(choices.questions.items())),
            plan=plan,
            given=self._settings(choices.given, target),
            own=self._settings(choices.own, target),
        )

    def names(self, named: Any) -> Any:
        """For one column's name or a tuple of them. Anything else stays as it is."""
        if isinstance(named, tuple):
            return tuple(map(self.names, named))
        return self.columns.get(named, named)

    def by_column(self, pairs: Iterable[tuple[str, Any]]) -> tuple[tuple[str, Any], ...]:
        """For pairs that start with a column's name. Those whose column has gone are dropped."""
        return tuple((self.names(name), value) for name, value in pairs if self.names(name) in self.new.kinds)

    def _value(self, column: str, value: Any) -> Any:
        old, new = self.old, self.new
        has_same_rows = old.source.file == new.source.file and len(old.table) == len(new.table)
        if not (has_same_rows and column in old.kinds and self.names(column) in new.kinds):
            return value
        rows = np.flatnonzero(old.table[column].isin([value]))
        cells = new.table[self.names(column)].take(rows[:1]).dropna()
        return checks.label(cells.iloc[0]) if len(cells) else value

    def _settings(self, settings: Mapping[str, Any], target: str) -> dict[str, Any]:
        return {name: self._setting(name, value, target) for name, value in settings.items()}

    def _setting(self, name: str, value: Any, target: str) -> Any:
        match name:
            case "features" | "exclude" | "categorical" | "weights":
                return self.names(value)
            case "cuts":
                return self.by_column(value)
            case "edits":
                return tuple(map(self._edit, value))
            case "positive" | "tie_class" if value is not None:
                return self._value(target, value)
            case "class_weight" if isinstance(value, tuple):
                return tuple((self._value(target, label), weight) for label, weight in value)
        return value

    def _edit(self, edit: Edit) -> Edit:
        wish = Wish.of(edit)
        if wish.column and wish.groups:
            groups = tuple(tuple(self._value(wish.column, value) for value in group) for group in wish.groups)
            wish = replace(wish, groups=groups)
        return replace(wish, column=self.names(wish.column)).stored
