"""The tree on screen, and where it came from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from id3app.state.choices import Choices
from id3core import Model
from id3core.data.labels import is_labelled
from id3core.explain.filled import filled_cells
from id3core.explain.node_rows import NodeRows
from id3core.run.plan import Plan
from id3core.run.running import Run
from id3core.tree.tree import NodeStats

NO_USE = "nothing (no target)"


@dataclass(frozen=True, eq=False)
class Shown:
    """The tree on screen. A saved model that was opened without its table has only a name and a model."""

    name: str
    model: Model
    run: Run | None = None
    choices: Choices | None = None
    asked: Plan | None = None  # the run's plan, plus any edits that could not hold
    why_unedited: str = ""

    @property
    def is_grown_here(self) -> bool:
        """Whether its settings and rows are at hand, so that other trees can be grown like it."""
        return self.run is not None and not self.model.fitted.origin

    @property
    def test_rows(self) -> pd.DataFrame | None:
        """Rows that the tree never saw."""
        return self.run.parts.test if self.run else None

    @cached_property
    def test_stats(self) -> NodeStats | None:
        score = self.run.on_test if self.run else None
        return None if score is None else self.model.fitted.tree.tallied(score.stops, score.actual, score.weights)

    @cached_property
    def grown_rows(self) -> NodeRows:
        """The rows that the tree was grown from."""
        run, fitted = self.run, self.model.fitted
        assert run is not None
        held_back = run.workings.is_held_back if fitted.settings.needs_validation else None
        return NodeRows.at_root(fitted, run.parts.train, run.on_training.stops, held_back)

    def rows_at(self, node: int) -> pd.DataFrame:
        """The rows that reach a node."""
        under = self.model.fitted.tree.below(node)
        return self.rows_where(lambda _, stops: under[stops], node)

    def rows_where(self, keep: Callable[[pd.DataFrame, np.ndarray], np.ndarray], node: int = 0) -> pd.DataFrame:
        """The rows that `keep(table, stops)` picks, in the table's order, each marked with what it was used for.

        Cells that were empty on the way to `node` are named.
        """
        run = self.run
        assert run is not None
        parts = [(run.parts.train, run.on_training.stops, self._uses_of_training_rows)]
        if run.on_test and run.parts.test is not None:
            uses = np.where(is_labelled(run.on_test.actual), "testing", NO_USE)
            parts.append((run.parts.test, run.on_test.stops, uses))
        marked, gaps = [], []
        for table, stops, uses in parts:
            is_kept = keep(table, stops)
            rows = table[is_kept]
            marked.append((rows, {"used for": uses[is_kept]}))
            gaps.append(filled_cells(self.model.fitted, node, rows))
        if any(cells.any() for cells in gaps):
            for (_, marks), cells in zip(marked, gaps, strict=True):
                marks[str(cells.name)] = cells
        joined = pd.concat(with_front_columns(rows, marks) for rows, marks in marked)
        return joined if run.parts.way == "file" else joined.sort_index(kind="stable")

    @cached_property
    def _uses_of_training_rows(self) -> np.ndarray:
        assert self.run is not None
        uses = np.full(len(self.run.parts.train), "training", object)
        if self.model.settings.needs_validation and (held_back := self.run.workings.is_held_back) is not None:
            uses[held_back] = "pruning"
        uses[~is_labelled(self.run.on_training.actual)] = NO_USE
        return uses


@dataclass(frozen=True)
class PastRun:
    """A line of the history. It holds neither rows nor a tree."""

    number: int
    choices: Choices
    plan: Plan
    figures: dict[str, Any]


def with_front_columns(table: pd.DataFrame, columns: dict[str, Any]) -> pd.DataFrame:
    front = pd.DataFrame({_unused_name(name, table): cells for name, cells in columns.items()}, table.index)
    return pd.concat([front, table], axis=1)


def _unused_name(name: str, table: pd.DataFrame) -> str:
    while name in table.columns:
        name += "_"
    return name
