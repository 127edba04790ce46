"""The training rows that a node was grown from, without growing it again."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd

from id3core.data.columns import Column
from id3core.data.frames import without_attrs
from id3core.data.labels import is_learnable
from id3core.data.weights import as_rows
from id3core.tree.branches import Branches
from id3core.tree.fitted import FittedTree


@dataclass(frozen=True, eq=False)
class NodeRows:
    fitted: FittedTree
    table: pd.DataFrame
    positions: np.ndarray  # where they are in the table
    stops: np.ndarray  # the node at which each is answered
    labels: np.ndarray
    weights: np.ndarray | None

    @classmethod
    def at_root(
        cls, fitted: FittedTree, table: pd.DataFrame, stops: np.ndarray, held_back: np.ndarray | None = None
    ) -> Self:
        """`stops` is from `route`, and `held_back` is a mask of any rows that were kept for pruning."""
        table = without_attrs(table)
        labels, weights = fitted.labels_in(table), fitted.row_weights(table)
        used = is_learnable(labels)
        if weights is not None:
            used &= weights > 0
            weights = as_rows(weights * used, fitted.settings.weight_kind)
        if held_back is not None:
            used &= ~held_back
        return cls(fitted, table, np.arange(len(table)), stops, labels, weights).take(used)

    def __len__(self) -> int:
        return len(self.positions)

    def take(self, some: np.ndarray) -> Self:
        """By a mask, or by their places here."""
        if some.dtype == bool:
            return self if some.all() else self.take(np.flatnonzero(some))
        weights = None if self.weights is None else self.weights[some]
        return type(self)(self.fitted, self.table, self.positions[some], self.stops[some], self.labels[some], weights)

    def sample(self, size: int) -> np.ndarray:
        """The places of at most so many of them, the same each time."""
        if len(self) <= size:
            return np.arange(len(self))
        return np.sort(np.random.default_rng(0).choice(len(self), size, replace=False))

    def at(self, node: int) -> Self:
        """From the rows at the root. A row that was shared among branches has its fraction as its weight."""
        tree = self.fitted.tree
        shares_gaps = self.fitted.settings.missing == "share"
        if not (shares_gaps and any(self.fitted.column_at(above).gaps for above in tree.path(node)[:-1])):
            return self.take(tree.below(node)[self.stops])
        rows = self
        for parent, child in pairwise(tree.path(node)):
            rows = rows._shared_to(parent, child)
        return rows

    def _shared_to(self, parent: int, child: int) -> Self:
        column, totals = self.fitted.column_at(parent), self.fitted.tree.stats.totals
        share_of_code = np.zeros(column.unseen_code + 1)
        for first, last in Branches.of(self.fitted).runs[child]:
            share_of_code[first : last + 1] = 1
        share_of_code[column.missing_code] = totals[child] / totals[parent]
        shares = share_of_code[column.encode(self._series(column))]
        return replace(self, weights=shares if self.weights is None else shares * self.weights).take(shares > 0)

    def cells(self, column: Column) -> np.ndarray:
        """A category's codes, or else numbers. A gap that the tree does not fill has its own code, or is NaN."""
        series = self._series(column)
        if column.kind == "category":
            return column.encode(series)
        numbers = column.numbers_in(series)
        return numbers if column.fill is None else np.where(np.isnan(numbers), column.fill, numbers)

    def _series(self, column: Column) -> pd.Series:
        series = self.table[self.fitted.find_columns(self.table)[column.name]]
        return series if len(self) == len(series) else series.take(self.positions)
