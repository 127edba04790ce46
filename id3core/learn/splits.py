"""The best way to divide each segment of a tally: a branch per value, a threshold, or two groups of values."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from id3core.learn.measures import TIE, impurity_mass, n_log_n
from id3core.learn.tally import Tally

# Groups are searched in one order per class, for at most this many of a node's commonest classes.
MOST_ORDERS = 32


@dataclass(frozen=True)
class Division:
    """Arrays have one item per segment. The last three are filled in only when detail is asked for."""

    mass: np.ndarray  # rows times impurity after the split; infinite where no split is allowed
    size_mass: np.ndarray | None = None  # the sum of n log n over the sizes of the branches
    cuts_tried: np.ndarray | None = None
    branch: np.ndarray | None = None  # per entry


@dataclass(frozen=True)
class Divider:
    criterion: str
    min_leaf: int
    max_branches: int | None
    class_weights: np.ndarray | None

    def divide(self, style: str, tally: Tally, totals: np.ndarray, detail: bool) -> Division:
        """`totals` is (classes, segments)."""
        if style == "each":
            return self._each(tally, totals, detail)
        scans = self._threshold_scans(tally, totals) if style == "threshold" else self._group_scans(tally, totals)
        return self._best_of(scans, tally, totals, detail)

    def weighted(self, counts: np.ndarray) -> np.ndarray:
        return counts if self.class_weights is None else counts * self.class_weights[:, None]

    def _mass(self, counts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        return impurity_mass(self.weighted(counts), self.criterion, sizes if self.class_weights is None else None)

    def _each(self, tally: Tally, totals: np.ndarray, detail: bool) -> Division:
        sizes = tally.counts.sum(axis=0)
        mass = tally.summed(self._mass(tally.counts, sizes))
        n_branches = tally.summed(np.minimum(sizes, 1))
        mass[n_branches < 2] = np.inf
        if self.max_branches is not None:
            mass[n_branches > self.max_branches] = np.inf
        if self.min_leaf > 1 or tally.own is not None:
            too_few = (sizes if tally.own is None else tally.own) < self.min_leaf
            mass[np.logical_or.reduceat((sizes > 0) & too_few, tally.starts)] = np.inf
        if not detail:
            return Division(mass)
        return Division(mass, tally.summed(n_log_n(self.weighted(tally.counts).sum(axis=0))))

    def _threshold_scans(self, tally: Tally, totals: np.ndarray) -> Iterator["Scan"]:
        yield Scan(None, _running_totals(tally.counts, tally, totals))
        if tally.ends_with_gap is not None and tally.ends_with_gap.any():
            # The same cuts again, with the missing value moved from the end of the order to its start.
            moved = tally.spread(tally.ends_with_gap)
            order = np.arange(len(moved)) - moved
            order[tally.starts] += tally.ends_with_gap * tally.lengths
            moved[tally.starts] = False  # missing against all the rest was the first scan's last cut
            yield Scan(order, _running_totals(tally.counts.take(order, axis=1), tally, totals), moved)

    def _group_scans(self, tally: Tally, totals: np.ndarray) -> Iterator["Scan"]:
        counts = self.weighted(tally.counts)
        sizes, entries = counts.sum(axis=0), np.arange(counts.shape[1])
        segment = tally.spread(np.arange(len(tally.starts)))
        n_present = np.count_nonzero(totals, axis=0)
        n_orders = np.where(n_present > 2, np.minimum(n_present, MOST_ORDERS), 1)
        for rank, leader in enumerate(np.argsort(-totals, axis=0, kind="stable")[: n_orders.max()]):
            shares = counts[tally.spread(leader), entries] / sizes
            order = np.argsort(segment * 2**32 + (shares * 2**31).round().astype(np.int64), kind="stable")
            left = _running_totals(tally.counts.take(order, axis=1), tally, totals)
            yield Scan(order, left, tally.spread(n_orders > rank) if rank else None)

    def _best_of(self, scans: Iterator["Scan"], tally: Tally, totals: np.ndarray, detail: bool) -> Division:
        """The lowest cut wins a tie within a scan, and the earlier scan wins a tie between two."""
        n_segments, n_entries = len(tally.starts), tally.counts.shape[1]
        whole = tally.spread(totals)
        total_size = self.weighted(totals).sum(axis=0)
        slack = TIE * total_size
        best, left_size = np.full(n_segments, np.inf), np.zeros(n_segments)
        branch, cuts_tried = np.zeros(n_entries if detail else 0, bool), None
        for scan in scans:
            right = whole - scan.left
            n_left, n_right = scan.left.sum(axis=0), right.sum(axis=0)
            mass = self._mass(scan.left, n_left) + self._mass(right, n_right)
            if tally.own is not None:
                n_left, n_right = _own_sides(tally.own if scan.order is None else tally.own.take(scan.order), tally)
            allowed = n_right >= self.min_leaf
            if self.min_leaf > 1 or tally.own is not None:
                allowed &= n_left >= self.min_leaf
            if scan.allowed is not None:
                allowed &= scan.allowed
            mass = np.where(allowed, mass, np.inf)
            lowest = np.minimum.reduceat(mass, tally.starts)
            better = lowest < best - slack
            best = np.where(better, lowest, best)
            if detail:
                near_best = np.flatnonzero(mass <= tally.spread(lowest + slack))
                cut = near_best[near_best.searchsorted(tally.starts)]
                left_size = np.where(better, self.weighted(scan.left[:, cut]).sum(axis=0), left_size)
                goes_right = np.empty(n_entries, bool)
                goes_right[slice(None) if scan.order is None else scan.order] = np.arange(n_entries) > tally.spread(cut)
                branch = np.where(tally.spread(better), goes_right, branch)
                cuts_tried = tally.summed(allowed.astype(np.intp)) if cuts_tried is None else cuts_tried
        if not detail:
            return Division(best)
        size_mass = n_log_n(left_size) + n_log_n(total_size - left_size)
        return Division(best, size_mass, cuts_tried, branch ^ tally.spread(branch[tally.starts]))


@dataclass(frozen=True)
class Scan:
    """Each segment's entries in some order, with a cut after each one."""

    order: np.ndarray | None  # None for the order of the codes
    left: np.ndarray  # (classes, entries) the rows up to each cut
    allowed: np.ndarray | None = None


def _own_sides(own: np.ndarray, tally: Tally) -> tuple[np.ndarray, np.ndarray]:
    """How many of the user's own rows lie on each side of each cut. Extra rows do not count towards `min_leaf`."""
    totals = tally.summed(own)
    left = _running_totals(own[None], tally, totals[None])[0]
    return left, tally.spread(totals) - left


def _running_totals(counts: np.ndarray, tally: Tally, totals: np.ndarray) -> np.ndarray:
    """A cumulative sum that starts again in each segment."""
    steps = counts.copy()
    steps[:, tally.starts[1:]] -= totals[:, :-1]
    return steps.cumsum(axis=1, out=steps)
