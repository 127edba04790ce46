"""What a split of a column of numbers would gain, with one of its cuts moved."""

from typing import NamedTuple

import numpy as np

from id3core.data.bin_lookup import bin_numbers
from id3core.data.columns import Column
from id3core.explain.node_rows import NodeRows
from id3core.learn.split.criteria import total_impurities
from id3core.tree.counts import NodeCounts
from id3core.tree.moments import NodeMoments, weighted_means
from id3core.tree.tree import NodeStats

# What each criterion's gain is called. Those that go on from it, such as gain ratio, start from information gain.
GAIN_NAMES = {
    "gini": "Gini gain",
    "majority-error": "Gain by majority error",
    "squared-error": "Fall in variance",
    "f-test": "Fall in variance",
    "standard-deviation": "Fall in SD",
}
USUAL_GAIN_NAME = "Information gain"


class Moves(NamedTuple):
    """One cut at each of the places between its neighbours."""

    first: int  # the index of the first of those places
    gains: np.ndarray
    impurity: float  # the node's
    below: NodeStats  # the rows of the branch on each side of the cut, without those that have a gap
    above: NodeStats


class CutGains:
    """The rows are summed once between each two `places`, so that any cuts among those are scored at once."""

    def __init__(self, rows: NodeRows, column: Column, numbers: np.ndarray, places: np.ndarray) -> None:
        self._fitted, self._column = rows.fitted, column
        n_slots = len(places) + 2  # the last is for gaps
        slots = bin_numbers(numbers, places).astype(np.intp)
        slots[np.isnan(numbers)] = n_slots - 1
        self._sums = (_AmountSums if rows.fitted.target_kind == "amount" else _ClassSums)(rows)
        by_slot = self._sums.by_slot(slots, n_slots)
        self._gaps = by_slot[-1]
        self._before = np.vstack([np.zeros_like(self._gaps), by_slot[:-1].cumsum(axis=0)])

    def moves(self, cuts: list[int], moved: int | None) -> Moves:
        """`cuts` are indexes of places, and `moved` is which of them moves. None adds a first cut."""
        ends = [0, *(cut + 1 for cut in cuts), len(self._before) - 1]
        if moved is not None:
            del ends[moved + 1]
        branches = np.diff(self._before[ends], axis=0)
        divided = moved or 0
        start, stop = ends[divided], ends[divided + 1]
        below = self._before[start + 1 : stop] - self._before[start]
        above = self._before[stop] - self._before[start + 1 : stop]
        others = self._costs(np.delete(branches, divided, axis=0)).sum()
        after = others + self._costs_with_gaps(below, above, is_two_way=len(branches) == 1)
        known = self._before[-1:]
        # Rows with a gap that are shared among the branches count neither for a split nor against it.
        is_shared = self._fitted.settings.missing == "share"
        before = self._costs(known) + self._costs(self._gaps[None]) if is_shared else self._costs(known + self._gaps)
        rows = self._sums.weighted(known + self._gaps).totals[0]
        gains = np.maximum(before - after, 0) / rows
        impurity = self._costs(known + self._gaps)[0] / rows
        return Moves(start, gains, impurity, self._sums.stats(below), self._sums.stats(above))

    def _costs_with_gaps(self, below: np.ndarray, above: np.ndarray, is_two_way: bool) -> np.ndarray:
        """Gaps join the side of a threshold that suits them better. Among more branches they have their own."""
        costs_below, costs_above = self._costs(below), self._costs(above)
        if is_two_way and self._gaps.any() and self._fitted.settings.missing == "branch":
            with_below = self._costs(below + self._gaps) + costs_above
            return np.minimum(with_below, costs_below + self._costs(above + self._gaps))
        return costs_below + costs_above + self._costs(self._gaps[None])

    def _costs(self, sums: np.ndarray) -> np.ndarray:
        if not sums.any():
            return np.zeros(len(sums))
        return total_impurities(self._sums.weighted(sums), self._fitted.settings.criterion)


class _ClassSums:
    """A group of rows as the weight of each class."""

    def __init__(self, rows: NodeRows) -> None:
        self._rows = rows

    def by_slot(self, slots: np.ndarray, n_slots: int) -> np.ndarray:
        rows, n_classes = self._rows, len(self._rows.fitted.classes)
        return np.bincount(slots * n_classes + rows.labels, rows.weights, n_slots * n_classes).reshape(n_slots, -1)

    def stats(self, sums: np.ndarray) -> NodeStats:
        return NodeCounts.from_dense(sums.clip(0))

    def weighted(self, sums: np.ndarray) -> NodeStats:
        return NodeCounts.from_dense(sums.clip(0)).times(self._rows.fitted.tree.class_weights)


class _AmountSums:
    """A group of rows as their weight, and the sums of their distances and squared distances from the node's mean."""

    def __init__(self, rows: NodeRows) -> None:
        self._rows = rows
        self._centre = np.average(rows.labels, weights=rows.weights)

    def by_slot(self, slots: np.ndarray, n_slots: int) -> np.ndarray:
        weights, distances = self._rows.weights, self._rows.labels - self._centre
        weighted = distances if weights is None else distances * weights
        return np.column_stack(
            [np.bincount(slots, part, n_slots) for part in (weights, weighted, weighted * distances)]
        )

    def stats(self, sums: np.ndarray) -> NodeStats:
        totals, distances, squares = sums.T
        offsets = weighted_means(distances, totals)
        return NodeMoments(totals, self._centre + offsets, np.maximum(squares - distances * offsets, 0))

    weighted = stats
