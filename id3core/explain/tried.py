"""Every cut, grouping or merge that was tried on one column at one node."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from id3core.data.bins import cuts_between
from id3core.data.columns import Column
from id3core.explain.conditions import branch_label
from id3core.explain.row_groups import RowGroup, row_groups
from id3core.learn.column_split import ColumnSplit
from id3core.tree.branches import Runs, runs_of


@dataclass(frozen=True)
class Tried:
    """One way to divide the rows in two. `runs` are codes of `column`, which for a threshold has only that cut."""

    column: Column
    runs: tuple[Runs, Runs]
    sides: list[RowGroup]  # without rows that are shared
    cut: float | None
    impurity_after: float
    gain: float
    chosen: bool

    @property
    def label(self) -> str:
        return " | ".join(branch_label(self.column, runs) for runs in self.runs)


class Tries:
    """A list of `Tried`, in the order of trying. A column can have 100,000 cuts, so each is made when asked for."""

    def __init__(self, split: ColumnSplit) -> None:
        self._coded, self._tally, self._settings = split.coded, split.tally, split.splitter.settings
        self._stats_of = split.stats_of
        self._orders, self._order_of, self._n_first, impurities, gains = split.two_way_splits()
        kept = self._distinct(np.arange(len(gains)))
        self._order_of, self._n_first = self._order_of[kept], self._n_first[kept]
        self.impurities, self.gains = impurities[kept], gains[kept]
        is_threshold = self._coded.style == "threshold" and self._coded.column.kind != "category"
        self.cuts = self._cuts() if is_threshold else None
        best = np.flatnonzero(self.gains >= self.gains.max(initial=0) - split.tie).tolist()
        self.chosen = next((at for at in best if np.array_equal(self._sides(at), split.branch)), None)

    def __len__(self) -> int:
        return len(self.gains)

    def __iter__(self) -> Iterator[Tried]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, at: int) -> Tried:
        column, codes, second = self._coded.column, self._tally.codes, self._sides(at)
        cut = None if self.cuts is None or np.isnan(self.cuts[at]) else float(self.cuts[at])
        if self.cuts is not None:
            column = replace(column, cuts=() if cut is None else (cut,))
            # The first entry and the last two stand for all: both sides, and any gap.
            ends = np.unique(np.clip([0, len(codes) - 2, len(codes) - 1], 0, None))
            codes, side = np.where(codes[ends] == self._coded.gap_code, column.missing_code, second[ends]), second[ends]
        else:
            side = second
        runs = runs_of(np.unique(codes[~side]).tolist()), runs_of(np.unique(codes[side]).tolist())
        sides = row_groups(self._stats_of(second), self._settings.criterion)
        return Tried(column, runs, sides, cut, float(self.impurities[at]), float(self.gains[at]), at == self.chosen)

    def _sides(self, at: int) -> np.ndarray:
        """A mask of the entries that are not on the first entry's side."""
        second = np.ones(len(self._tally.slots), bool)
        second[self._orders[self._order_of[at]][: self._n_first[at]]] = False
        return second ^ second[0]

    def _distinct(self, tries: np.ndarray) -> np.ndarray:
        """The orders of several classes can give the same two groups."""
        if self._coded.style == "threshold":
            return tries
        first_try = {self._sides(at).tobytes(): at for at in tries[::-1].tolist()}
        return np.array(sorted(first_try.values()), np.intp)

    def _cuts(self) -> np.ndarray:
        """NaN where the gaps stand against all the rest."""
        coded, codes = self._coded, self._tally.codes
        below = self._n_first - 1 - self._order_of  # the second order starts with the gap
        cuts, between = np.full(len(below), np.nan), codes[below + 1] != coded.gap_code
        low, high = codes[below[between]], codes[below[between] + 1]
        if coded.numbers is None:
            cuts[between] = np.take(coded.column.cuts, (low + high - 1) // 2)
        else:  # C4.5 tries midpoints, and moves only the best to an observed value
            cut_at = "midpoint" if self._settings.cut_at == "observed" else self._settings.cut_at
            cuts[between] = cuts_between(coded.numbers, low, high, coded.column.kind, cut_at)
        return cuts


class Merge(NamedTuple):
    """Two groups of a column's codes that were joined. With p at or under the level, one had too few rows."""

    first: Runs
    second: Runs
    p: float


def merges(split: ColumnSplit) -> tuple[list[Merge], float | None]:
    """The merges in order, and the largest p between the groups that are left, if they are more than two."""
    found: list[Merge] = []
    for step in split.merge_steps():
        if not step.is_merged:
            return found, step.p
        found.append(Merge(runs_of(step.first.tolist()), runs_of(step.second.tolist()), step.p))
    return found, None
