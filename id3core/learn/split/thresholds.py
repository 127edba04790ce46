"""Two-way cuts of ordered values, from a tally."""

import numpy as np

from id3core.lazy import lazy
from id3core.learn.count.tally import Tally
from id3core.learn.split.best_splits import Branches, first_at_most
from id3core.learn.split.criteria import n_log_n
from id3core.learn.split.rules import SplitRules


class Thresholds:
    """A cut is tried after each entry: first with any gap on the upper side, and then with it on the lower.

    The lowest cut wins a tie, and so does the upper side for the gap.
    """

    def __init__(self, tally: Tally, rules: SplitRules) -> None:
        self.tally = tally
        self._slack = rules.slack(tally)
        self.tried = _tried_cuts(tally, rules)  # (1 or 2, entries)
        lowest = [tally.lowest(tried) for tried in self.tried]
        self._gap_goes_low = lowest[-1] < lowest[0] - self._slack
        self.impurity = lowest[0] if len(lowest) == 1 else np.where(self._gap_goes_low, lowest[1], lowest[0])

    def branches(self, segments: np.ndarray) -> Branches:
        tally = self.tally
        below = self._last_below(segments)
        entries = np.array([below, below + 1, tally.lasts.take(segments)])
        codes = tally.slots.take(entries) - tally.first_slots.take(segments)
        return Branches.of_thresholds(codes, ~self._gap_goes_low.take(segments))

    @lazy
    def branch(self) -> np.ndarray:
        """(entries,)"""
        tally = self.tally
        is_above = np.arange(len(tally.slots)) > tally.spread(self._last_below(np.arange(len(tally))))
        is_above[tally.lasts[self._gap_goes_low]] = False
        return is_above.view(np.int8)

    def size_terms(self) -> np.ndarray:
        upper_sizes = self.tally.summed(self.tally.sizes * self.branch)
        return n_log_n(upper_sizes) + n_log_n(self.tally.size_of(self.tally.totals) - upper_sizes)

    def n_cuts_tried(self) -> np.ndarray:
        """A cut counts once, though gaps are tried on both of its sides."""
        return self.tally.how_many(self.tried[0] < np.inf)

    def _last_below(self, segments: np.ndarray) -> np.ndarray:
        """The entry just below each segment's best cut."""
        tally = self.tally
        starts = tally.starts.take(segments)
        starts_in_tried = starts + self._gap_goes_low.take(segments) * len(tally.slots)
        bars = self.impurity.take(segments) + self._slack.take(segments)
        return starts + first_at_most(self.tried, starts_in_tried, tally.lengths.take(segments), bars)


def _tried_cuts(tally: Tally, rules: SplitRules) -> np.ndarray:
    """(1 or 2, entries) The total impurity of the cut after each entry, or infinity where that is not allowed."""
    whole = tally.spread(tally.totals)
    lower = tally.running(tally.sums, tally.totals)
    smallest = rules.smallest_side_of_cut(tally)
    tried = rules.two_way_impurity(tally, lower, whole, smallest)[None]

    if rules.has_gaps and (has_gap := rules.has_gap(tally)).any():
        lower += tally.spread(tally.sums.take(tally.lasts, axis=1) * has_gap)
        with_gap_low = rules.two_way_impurity(tally, lower, whole, smallest)
        np.putmask(with_gap_low, tally.spread(~has_gap), np.inf)
        tried = np.vstack([tried, with_gap_low])
        highest_values = tally.lasts[has_gap] - 1  # a cut after one of these sets the gap against all the rest
        tried[1, highest_values] = np.inf
        if not rules.gaps_may_stand_alone:
            tried[0, highest_values] = np.inf

    tried[:, tally.lasts] = np.inf
    if (too_close := rules.too_close_to_cut(tally)) is not None:
        tried[:, too_close] = np.inf
    return tried
