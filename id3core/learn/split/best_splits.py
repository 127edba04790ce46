"""The best way to divide each segment of a tally: a branch per value, a threshold, two groups, or merged values."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from id3core.learn.coded import Encoded
from id3core.learn.count.tally import Tally
from id3core.learn.split.criteria import LOOSE_TIE, TIE, n_log_n, total_impurity
from id3core.learn.split.merging import merged_branches
from id3core.learn.split.scans import MOST_SUBSET_VALUES, Scan, group_scans, subsets, threshold_scans
from id3core.settings import Settings
from id3core.tree.counts import ranges

SUBSETS_AT_ONCE = 2**19
CLOSEST_NUMBERS = 1e-5  # C4.5 never cuts between two that are this near
MOST_CASES = 25


@dataclass(frozen=True)
class Division:
    """Arrays have one item per segment. The last three are filled in only when detail is asked for."""

    mass: np.ndarray  # rows times impurity after the split; infinite where no split is allowed
    size_mass: np.ndarray | None = None  # the sum of n log n over the sizes of the branches
    cuts_tried: np.ndarray | None = None
    branch: np.ndarray | None = None  # per entry; numbered from 0 in the order of the codes


class Divider:
    def __init__(self, data: Encoded, settings: Settings, min_leaf: float) -> None:
        self._data, self._settings = data, settings
        self.gap_codes = np.array([column.gap_code for column in data.coded])
        self.ordered = np.array([column.is_ordered for column in data.coded])
        self._has_gaps = any(column.has_gaps for column in data.coded)
        # A limit of one row asks only that no branch is empty, so that rows may weigh less than 1.
        self.least = min_leaf - LOOSE_TIE if min_leaf > 1 else TIE
        self.tie = LOOSE_TIE if settings.criterion == "c4.5" else TIE
        self.has_limits = min_leaf > 1 or settings.min_cases > 0

    def divide(self, style: str, tally: Tally, detail: bool) -> Division:
        if style == "each":
            return self._each(tally, detail)
        if style == "merged":
            ordered, level = self.ordered[tally.columns], self._settings.significance
            branch = merged_branches(tally, ordered, self.gapped(tally), level, self.least)
            division = self._each(tally.by_branch(branch), detail)
            return Division(division.mass, division.size_mass, branch=branch)
        return self._best_subsets(tally, detail) if style == "subsets" else self._best_cuts(style, tally, detail)

    def gapped(self, tally: Tally) -> np.ndarray:
        """(segments,) Whether the last entry is a gap."""
        return tally.ends_with(self.gap_codes) if self._has_gaps else np.zeros(len(tally), bool)

    def _each(self, tally: Tally, detail: bool) -> Division:
        sizes, settings = tally.sizes, self._settings
        mass = tally.summed(total_impurity(tally.counts, settings.criterion, sizes))
        filled = sizes > 0
        n_branches = tally.how_many(filled)
        refused = n_branches < 2
        if settings.max_leaves is not None:
            refused |= n_branches > settings.max_leaves
        if self.least > 1 or tally.support is not None:
            refused |= tally.how_many(filled & (tally.evidence < self.least)) > 0
        if settings.min_cases:
            refused |= tally.how_many(tally.evidence > settings.min_cases - LOOSE_TIE) < 2
        mass[refused] = np.inf
        if not detail:
            return Division(mass)
        before = filled.cumsum() - filled
        return Division(mass, tally.summed(n_log_n(sizes)), branch=before - tally.spread(before.take(tally.starts)))

    def scanned(self, style: str, tally: Tally) -> Iterator[tuple[Scan, np.ndarray, np.ndarray]]:
        """Each scan, the (classes, entries) rows up to each of its cuts, and each cut's mass, or infinity."""
        criterion, whole = self._settings.criterion, tally.spread(tally.totals)
        for scan in threshold_scans(tally, self.gapped(tally)) if style == "threshold" else group_scans(tally):
            left = tally.running(scan.arranged(tally.counts), tally.totals)
            right = whole - left
            n_left, n_right = left.sum(axis=0), right.sum(axis=0)
            mass = total_impurity(left, criterion, n_left)
            mass += total_impurity(right, criterion, n_right)
            mass[tally.lasts] = np.inf
            if tally.support is not None:
                supports = tally.summed(tally.support)
                n_left = tally.running(scan.arranged(tally.support), supports)
                n_right = tally.spread(supports) - n_left
            if self.has_limits or tally.support is not None:
                np.putmask(mass, np.minimum(n_left, n_right) < self._least_side(style, n_left + n_right), np.inf)
            if scan.allowed is not None:
                np.putmask(mass, ~scan.allowed, np.inf)
            if style == "threshold" and self._numbers is not None:
                np.putmask(mass[:-1], self._too_close(tally, scan), np.inf)
            yield scan, left, mass

    def _least_side(self, style: str, known: np.ndarray) -> np.ndarray | float:
        """Under `min_cases`, a threshold needs a tenth of the rows that an average class has, up to a point."""
        cases = self._settings.min_cases
        if not cases or style != "threshold":
            return max(self.least, cases - LOOSE_TIE)
        share = np.minimum(known * (0.1 / self._data.n_classes), MOST_CASES)
        return np.maximum(share - LOOSE_TIE, max(self.least, cases - LOOSE_TIE))

    @cached_property
    def _numbers(self) -> np.ndarray | None:
        """Each code's number, one column after another. None unless some of them are too close for C4.5."""
        exact = [column.numbers for column in self._data.coded if column.numbers is not None]
        if self._settings.criterion != "c4.5" or not any((np.diff(own) <= 2 * CLOSEST_NUMBERS).any() for own in exact):
            return None
        numbers = np.full((self.gap_codes + 1).sum(), np.nan)
        for start, column in zip(self._first_numbers, self._data.coded, strict=True):
            numbers[start : start + column.gap_code] = np.nan if column.numbers is None else column.numbers
        return numbers

    @cached_property
    def _first_numbers(self) -> np.ndarray:
        return (self.gap_codes + 1).cumsum() - self.gap_codes - 1

    def _too_close(self, tally: Tally, scan: Scan) -> np.ndarray:
        numbers = scan.arranged(np.take(self._numbers, tally.spread(self._first_numbers[tally.columns]) + tally.codes))  # type: ignore[arg-type]
        return numbers[:-1] + CLOSEST_NUMBERS >= numbers[1:]

    def _best_cuts(self, style: str, tally: Tally, detail: bool) -> Division:
        """The lowest cut wins a tie within a scan, and the earlier scan wins a tie between two."""
        size = tally.totals.sum(axis=0)
        slack = self.tie * size
        best, left_size, cuts_tried = np.full(len(tally), np.inf), np.zeros(len(tally)), None
        branch = np.zeros(len(tally.slots) if detail else 0, bool)
        for scan, left, mass in self.scanned(style, tally):
            lowest = np.minimum.reduceat(mass, tally.starts)
            better = lowest < best - slack
            np.copyto(best, lowest, where=better)
            if not detail:
                continue
            near_best = np.flatnonzero(mass <= tally.spread(lowest + slack))
            cut = near_best.take(near_best.searchsorted(tally.starts))
            np.copyto(left_size, left.take(cut, axis=1).sum(axis=0), where=better)
            goes_right = np.arange(len(mass)) > tally.spread(cut)
            if scan.order is not None:
                goes_right[scan.order] = goes_right.copy()
            branch ^= (branch ^ goes_right) & tally.spread(better)
            if cuts_tried is None:
                cuts_tried = tally.how_many(mass < np.inf)
        if not detail:
            return Division(best)
        branch ^= tally.spread(branch.take(tally.starts))
        return Division(best, n_log_n(left_size) + n_log_n(size - left_size), cuts_tried, branch.view(np.int8))

    def subsets_tried(self, tally: Tally) -> tuple[np.ndarray, np.ndarray]:
        """For segments of equal length: the (classes, segments, groupings) second groups, and each grouping's mass."""
        masks, criterion = subsets(int(tally.lengths[0])), self._settings.criterion
        second = (tally.counts.reshape(-1, len(masks)).astype(np.float64) @ masks).reshape(
            len(tally.counts), len(tally), -1
        )
        mass = total_impurity(second, criterion) + total_impurity(tally.totals[:, :, None] - second, criterion)
        if self.has_limits or tally.support is not None:
            evidence = tally.evidence.reshape(len(tally), -1)
            smaller = np.minimum(evidence @ masks, evidence @ (1 - masks))
            np.putmask(mass, smaller < self._least_side("subsets", smaller), np.inf)
        return second, mass

    def _best_subsets(self, tally: Tally, detail: bool) -> Division:
        """Tries every grouping of a few values wherever sorting them could miss the best."""
        unsure = (np.count_nonzero(tally.totals, axis=0) > 2) | (self.has_limits or tally.support is not None)
        lengths = tally.lengths * (unsure & (tally.lengths > 2) & (tally.lengths <= MOST_SUBSET_VALUES))
        if not lengths.any():
            return self._best_cuts("groups", tally, detail)
        (mass, size_mass), branch = np.empty((2, len(tally))), np.empty(len(tally.slots), np.int8)
        for length in np.flatnonzero(np.bincount(lengths)).tolist():
            alike, step = np.flatnonzero(lengths == length), SUBSETS_AT_ONCE // (len(tally.counts) << length) + 1
            for segments in np.split(alike, range(step, len(alike), step)):
                part = tally.take(segments)
                found = self._best_grouping(part, detail) if length else self._best_cuts("groups", part, detail)
                mass[segments] = found.mass
                if found.branch is not None:
                    size_mass[segments] = found.size_mass
                    branch[ranges(tally.starts[segments], part.lengths)] = found.branch
        return Division(mass, size_mass, branch=branch) if detail else Division(mass)

    def _best_grouping(self, tally: Tally, detail: bool) -> Division:
        second, mass = self.subsets_tried(tally)
        size, lowest = tally.totals.sum(axis=0), mass.min(axis=1)
        if not detail:
            return Division(lowest)
        grouping = (mass <= (lowest + self.tie * size)[:, None]).argmax(axis=1)
        side = second[:, np.arange(len(tally)), grouping].sum(axis=0)
        branch = subsets(int(tally.lengths[0])).T[grouping].ravel()
        return Division(lowest, n_log_n(side) + n_log_n(size - side), branch=branch)
