"""CHAID's merging: join the two groups of values that differ least, for as long as they do not differ significantly."""

from collections.abc import Iterator
from math import inf, log
from typing import NamedTuple

import numpy as np

from id3core.learn.count.tally import Tally
from id3core.learn.split.criteria import TIE
from id3core.learn.split.pair_tests import likeliest_pairs
from id3core.learn.split.rules import SplitRules

SUMS_AT_ONCE = 2**18
MANY_VALUES = 32
# The pairs among which the most alike is sought: all that may merge, or only those with a group that is too small.
ANY_PAIR, SMALL_PAIR = 0, 1


class Step(NamedTuple):
    """The most alike pair in each of some tables. Groups are in the order of their first values."""

    tables: np.ndarray
    first: np.ndarray
    second: np.ndarray
    log_p: np.ndarray
    is_merged: np.ndarray  # whether the pair is joined; if not, that table is done


def merged_branches(tally: Tally, rules: SplitRules) -> np.ndarray:
    """(entries,) The group of each value."""
    if tally.lengths.max() <= MANY_VALUES or tally.n_classes == 1 or rules.settings.significance == 1:
        return _merged_in_batches(tally, rules, rules.has_gap(tally))
    twin_sets = _twin_sets(tally, rules)
    of_sets = tally.by_branch(twin_sets)
    branch_of_set = _merged_in_batches(of_sets, rules, rules.has_gap(tally))
    return branch_of_set.take(tally.spread(of_sets.starts) + twin_sets)


def _twin_sets(tally: Tally, rules: SplitRules) -> np.ndarray:
    """(entries,) Categories with the same shares of the classes would be merged first, so they can start as one.

    Among thousands of values, those are most of the merges. Sets are numbered in the order of their first values.
    """
    shares = tally.scored(tally.sums) / tally.sizes
    _, first_entries, set_of_entry = np.unique(
        np.vstack([tally.segment_of_entry, shares]), axis=1, return_index=True, return_inverse=True
    )
    rank = first_entries.argsort().argsort().take(set_of_entry.ravel())
    twin_sets = rank - tally.spread(rank.take(tally.starts))
    # Merging stops at two groups, and ordered values merge only with their neighbours.
    is_one_set = np.maximum.reduceat(twin_sets, tally.starts) == 0
    return np.where(tally.spread(is_one_set | rules.is_ordered[tally.columns]), tally.places, twin_sets)


def _merged_in_batches(tally: Tally, rules: SplitRules, has_gap: np.ndarray) -> np.ndarray:
    branch = tally.places.copy()
    segments = (tally.lengths > 2).nonzero()[0]
    segments = segments[(-tally.lengths[segments]).argsort(kind="stable")]
    while len(segments):
        # Tables of similar lengths are merged together, padded to the longest.
        lengths = tally.lengths[segments]
        n_similar = np.count_nonzero(2 * lengths >= lengths[0] - 16)
        n_taken = min(n_similar, SUMS_AT_ONCE // (lengths[0] * len(tally.sums)) + 1)
        merging = Merging(tally, segments[:n_taken], rules, has_gap)
        for _ in merging.steps():
            rules.check_in()
        branch[merging.entries[merging.is_value]] = merging.branches[merging.is_value]
        segments = segments[n_taken:]
    return branch


class Merging:
    """Some segments of a tally, each as a table of groups.

    Testing every pair at every step would take too long. Instead each group has a ceiling on its likeness to any other,
    which a merge elsewhere can only leave too high. The group with the highest ceiling is tested against the rest, and
    that lowers its ceiling to the truth. If it is then still the highest, it is in the most alike pair.
    """

    def __init__(self, tally: Tally, segments: np.ndarray, rules: SplitRules, has_gap: np.ndarray) -> None:
        """`has_gap` says which of the tally's segments end with a gap."""
        self._rules = rules
        lengths = tally.lengths[segments, None]
        places = np.arange(lengths.max())
        # By table.
        self._n_groups = lengths[:, 0].copy()
        self._is_ordered = rules.is_ordered[tally.columns[segments]]
        self._pair_kind = np.full(len(segments), ANY_PAIR)
        # By table and value.
        self.is_value = places < lengths
        self.entries = tally.starts[segments, None] + np.minimum(places, lengths - 1)
        self.group = np.tile(places, (len(segments), 1))
        # By table and group, after any first axis.
        self._is_group = self.is_value.copy()
        self._is_gap = has_gap[segments, None] & (places == lengths - 1)
        self._sums = tally.scored(tally.sums).take(self.entries, axis=1) / tally.row_size
        self._own_rows = tally.own_size_of(tally.sums)[self.entries] / tally.row_size
        self._ceilings = np.tile(np.where(self.is_value, inf, -inf), (2, 1, 1))  # as log p, for each kind of pair

    @property
    def branches(self) -> np.ndarray:
        """(tables, values) With the groups numbered from 0."""
        return np.take_along_axis(self._is_group.cumsum(axis=1) - 1, self.group, axis=1)

    def steps(self) -> Iterator[Step]:
        """Down to two groups. One with too few rows joins its likest partner at the end, however they differ."""
        level = self._rules.settings.significance
        bar = log(level) if level else -inf
        is_done = self._n_groups <= 2
        while len(tables := (~is_done).nonzero()[0]):
            groups, partners, log_p, is_likest = self._test_likeliest(tables)
            is_merged = (log_p > bar) | (self._pair_kind[tables] == SMALL_PAIR)
            if (differ := is_likest & ~is_merged).any():
                turns_to_small = differ & (self._is_small(tables) & self._is_group[tables]).any(axis=1)
                self._pair_kind[tables[turns_to_small]] = SMALL_PAIR
                is_likest &= ~turns_to_small
            if not is_likest.any():
                continue
            first, second = np.minimum(groups, partners), np.maximum(groups, partners)
            step = Step(*(part[is_likest] for part in (tables, first, second, log_p, is_merged)))
            yield step
            self._merge(step.tables[step.is_merged], step.first[step.is_merged], step.second[step.is_merged])
            is_done[step.tables] = ~step.is_merged | (self._n_groups[step.tables] == 2)
            if self._n_groups.max() < 0.75 * self._is_group.shape[1] - MANY_VALUES:
                self._close_ranks()

    def _test_likeliest(self, tables: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Each table's group with the highest ceiling, its likest partner, their log p, and whether it is the best."""
        kinds, places = self._pair_kind[tables], np.arange(len(tables))
        ceilings = self._ceilings[kinds, tables]
        groups = _first_highest(ceilings)
        sums = self._sums.take(tables, axis=1)
        tests = self._rules.target.pair_tests(sums[:, places, groups, None], sums)
        log_p = likeliest_pairs(tests, self._may_merge(tables, groups))
        highest = log_p.max(axis=1)
        # Both groups of a pair must know of it, so that the first of equal pairs is found by its first group.
        np.maximum(ceilings, log_p, out=ceilings)
        ceilings[places, groups] = highest
        self._ceilings[kinds, tables] = ceilings
        return groups, _first_highest(log_p), highest, _first_highest(ceilings) == groups

    def _may_merge(self, tables: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """(tables, values) Ordered values merge only with their neighbours, and a gap with any group."""
        own = (np.arange(len(tables)), groups)
        may_merge = self._is_group[tables]
        if (is_ordered := self._is_ordered[tables, None]).any():
            rank = may_merge.cumsum(axis=1)
            is_neighbour = np.abs(rank - rank[own][:, None]) == 1
            is_gap = self._is_gap[tables]
            may_merge &= ~is_ordered | is_neighbour | is_gap | is_gap[own][:, None]
        if (needs_small := self._pair_kind[tables, None] == SMALL_PAIR).any():
            is_small = self._is_small(tables)
            may_merge &= ~needs_small | is_small | is_small[own][:, None]
        may_merge[own] = False
        return may_merge

    def _is_small(self, tables: np.ndarray) -> np.ndarray:
        return self._own_rows[tables] < self._rules.min_leaf

    def _merge(self, tables: np.ndarray, first: np.ndarray, second: np.ndarray) -> None:
        self._sums[:, tables, first] += self._sums[:, tables, second]
        self._own_rows[tables, first] += self._own_rows[tables, second]
        groups = self.group[tables]
        self.group[tables] = np.where(groups == second[:, None], first[:, None], groups)
        self._is_group[tables, second] = False
        self._n_groups[tables] -= 1
        self._ceilings[:, tables, first] = inf
        self._ceilings[:, tables, second] = -inf
        self._pair_kind[tables] = ANY_PAIR

    def _close_ranks(self) -> None:
        """Drops the places of groups that were merged into others, so that tests no longer pass over them."""
        self.group = self.branches
        kept = (~self._is_group).argsort(axis=1, kind="stable")[:, : self._n_groups.max()]
        tables = np.arange(len(kept))[:, None]
        self._is_group = self._is_group[tables, kept]
        self._is_gap = self._is_gap[tables, kept]
        self._own_rows = self._own_rows[tables, kept]
        self._sums = np.ascontiguousarray(self._sums[:, tables, kept])
        self._ceilings = np.ascontiguousarray(self._ceilings[:, tables, kept])


def _first_highest(log_p: np.ndarray) -> np.ndarray:
    return (log_p >= log_p.max(axis=1, keepdims=True) - TIE).argmax(axis=1)
