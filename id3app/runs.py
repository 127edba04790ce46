"""One training run: what was asked for, and what came of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from id3app.sources import Source
from id3core import Model, Settings, Workings
from id3core.evaluate.metrics import Score, score

TEST_METHODS = {
    "holdout": "Hold out some rows",
    "balanced": "Balanced split",
    "file": "A separate test file",
    "training": "The training rows",
}


@dataclass(frozen=True)
class Testing:
    method: str = "holdout"
    percent: int = 25
    source: Source | None = None


@dataclass(frozen=True)
class Plan:
    """Everything that decides a run. Results are stale when their plan is not the one on screen."""

    source: Source
    target: str
    target_classes: int | None  # how many classes a measured target is cut into
    left_out: tuple[str, ...]
    settings: Settings
    testing: Testing


@dataclass(frozen=True)
class Rows:
    train: pd.DataFrame
    test: pd.DataFrame
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Training:
    """The part of a run that needs data, which an opened model does not have."""

    plan: Plan
    table: pd.DataFrame  # as it was read, before a measured target is cut into classes
    rows: Rows
    model: Model
    seconds: float

    @property
    def tested_on_training_rows(self) -> bool:
        return self.plan.testing.method == "training"

    @cached_property
    def on_training(self) -> Score:
        return score(self.model, self.rows.train)

    @cached_property
    def on_test(self) -> Score:
        return self.on_training if self.tested_on_training_rows else score(self.model, self.rows.test)

    @cached_property
    def test_counts(self) -> np.ndarray | None:
        if self.tested_on_training_rows:
            return None
        return self.model.counts_through(self.on_test.stops, self.on_test.actual)

    @cached_property
    def workings(self) -> Workings:
        return Workings(self.model, self.rows.train)

    def rows_at(self, nodes: list[int]) -> pd.DataFrame:
        """The rows that reach any of these nodes, in the table's order, each marked as training or test."""
        under = np.logical_or.reduce([self.model.tree.below(node) for node in nodes])
        parts = {"training": self.rows.train[under[self.on_training.stops]]}
        if not self.tested_on_training_rows:
            parts["test"] = self.rows.test[under[self.on_test.stops]]
        joined = pd.concat(with_front_columns(part, {"used for": role}) for role, part in parts.items())
        return joined if self.plan.testing.method == "file" else joined.sort_index()


@dataclass(frozen=True, eq=False)
class Run:
    name: str
    model: Model
    training: Training | None

    @property
    def test_rows(self) -> pd.DataFrame | None:
        """Rows that the tree never saw."""
        return None if self.training is None or self.training.tested_on_training_rows else self.training.rows.test


def with_front_columns(table: pd.DataFrame, columns: dict[str, Any]) -> pd.DataFrame:
    front = pd.DataFrame({_unused_name(name, table): cells for name, cells in columns.items()}, table.index)
    return pd.concat([front, table], axis=1)


def _unused_name(name: str, table: pd.DataFrame) -> str:
    while name in table.columns:
        name += "_"
    return name
