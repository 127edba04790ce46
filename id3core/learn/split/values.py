"""Splits that send each value down some branch: a branch for each value, two groups, or merged values."""

import numpy as np

from id3core.lazy import lazy
from id3core.learn.count.tally import Tally
from id3core.learn.split.best_splits import Branches
from id3core.learn.split.criteria import n_log_n
from id3core.learn.split.groupings import best_groupings
from id3core.learn.split.merging import merged_branches
from id3core.learn.split.rules import SplitRules
from id3core.tree.counts import ranges


class BranchPerValue:
    def __init__(self, tally: Tally, rules: SplitRules) -> None:
        self.tally = tally
        self.impurity = _many_way_impurity(tally, rules)

    def branches(self, segments: np.ndarray) -> Branches:
        tally = self.tally
        lengths = tally.lengths.take(segments)
        entries = ranges(tally.starts.take(segments), lengths)
        codes = tally.slots.take(entries) - tally.first_slots.take(segments).repeat(lengths)
        has_rows = tally.sizes.take(entries) > 0
        n_branches = np.add.reduceat(has_rows, lengths.cumsum() - lengths, dtype=np.intp)
        branch = ranges(np.zeros_like(n_branches), n_branches)
        return Branches(n_branches, n_branches, codes.compress(has_rows), branch)

    @property
    def branch(self) -> np.ndarray:
        """(entries,) A value without rows keeps an empty branch."""
        return self.tally.places

    def size_terms(self) -> np.ndarray:
        return self.tally.summed(n_log_n(self.tally.sizes))

    def n_cuts_tried(self) -> np.ndarray:
        return np.zeros(len(self.tally))


class GroupedValues:
    def __init__(self, tally: Tally, rules: SplitRules, style: str) -> None:
        self.tally = tally
        if style == "merged":
            self.branch = merged_branches(tally, rules)
            self.impurity = _many_way_impurity(self._by_branch, rules)
        else:
            self.impurity, self.branch = best_groupings(tally, rules, try_all=style == "subsets")

    def branches(self, segments: np.ndarray) -> Branches:
        tally = self.tally
        lengths = tally.lengths.take(segments)
        entries = ranges(tally.starts.take(segments), lengths)
        codes = tally.slots.take(entries) - tally.first_slots.take(segments).repeat(lengths)
        branch = self.branch.take(entries).astype(np.intp)
        n_branches = np.maximum.reduceat(branch, lengths.cumsum() - lengths) + 1
        return Branches(n_branches, lengths, codes, branch)

    def size_terms(self) -> np.ndarray:
        return self._by_branch.summed(n_log_n(self._by_branch.sizes))

    def n_cuts_tried(self) -> np.ndarray:
        return np.zeros(len(self.tally))

    @lazy
    def _by_branch(self) -> Tally:
        return self.tally.by_branch(self.branch)


def _many_way_impurity(tally: Tally, rules: SplitRules) -> np.ndarray:
    """(segments,) With a branch for each entry that has rows. It is infinite where that is not allowed."""
    settings = rules.settings
    impurity = tally.summed(rules.criterion.total_impurity(tally.scored(tally.sums), tally.sizes))
    has_rows = tally.sizes > 0
    n_branches = tally.how_many(has_rows)
    is_refused = n_branches < 2
    if settings.max_leaves is not None:
        is_refused |= n_branches > settings.max_leaves
    if rules.limits_apply(tally):
        own_rows = tally.own_size_of(tally.sums) / tally.row_size
        if rules.min_leaf > 1 or tally.has_own_channel:
            is_refused |= tally.how_many(has_rows & (own_rows < rules.min_leaf)) > 0
        if settings.min_cases:
            is_refused |= tally.how_many(own_rows > rules.min_cases) < 2
    np.putmask(impurity, is_refused, np.inf)
    return impurity
