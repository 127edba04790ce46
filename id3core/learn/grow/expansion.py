"""Expanding a block of nodes: the split that each gets, whether it stands, and which of its children can grow on."""

from dataclasses import dataclass
from math import inf, log

import numpy as np

from id3core.learn.count.block import Block
from id3core.learn.grow.partition import Children, partition
from id3core.learn.split.criteria import LOOSE_TIE, TIE, rounded_gains
from id3core.learn.split.significance import split_tests
from id3core.learn.split.splitter import Scores, Splitter
from id3core.limits import MAX_DEPTH
from id3core.tree.tree import NodeStats, Reason

OPEN = Reason.NOT_GROWN.value  # in place of a leaf's reason, for a node that could be split


@dataclass(frozen=True)
class Expansion:
    """Some splits and their children. Looking ahead gives a node several splits."""

    node: np.ndarray  # (splits,)
    column: np.ndarray
    gain: np.ndarray  # rows times gain
    rank: np.ndarray  # among its node's splits, from 0 for the best
    verdict: np.ndarray  # Reason.SPLIT, or why the split was refused
    children: Children
    depth: np.ndarray  # (children,)
    reason: np.ndarray  # why it cannot be split, or OPEN
    own_stats: NodeStats  # of the user's own rows
    all_stats: NodeStats  # with any extra rows

    def open_children(self) -> np.ndarray:
        is_open = self.reason == OPEN
        if np.count_nonzero(self.verdict):
            is_open &= (self.verdict == Reason.SPLIT).take(self.children.split)
        return is_open.nonzero()[0]


class Expander:
    def __init__(self, splitter: Splitter, fewest_rows: float) -> None:
        """A node with under `fewest_rows` is not split."""
        self.splitter = splitter
        self.fewest_rows = fewest_rows
        self._settings = splitter.settings

    def by_best_columns(self, block: Block, nodes: np.ndarray, depths: np.ndarray, scores: Scores) -> Expansion | None:
        """None if no node has a candidate."""
        if self._settings.max_leaves and self._settings.lookahead > 1:
            places, columns, ranks = scores.ranked_columns(np.maximum(self._settings.lookahead - depths, 1))
        else:
            places, columns = scores.best_columns()
            ranks = np.zeros(len(places), np.intp)
        if not len(places):
            return None
        by_group = self.splitter.group_of.take(columns).argsort(kind="stable")
        places, columns, ranks = places.take(by_group), columns.take(by_group), ranks.take(by_group)
        return self.by_columns(block, nodes, depths, scores, places, columns, ranks)

    def by_columns(
        self,
        block: Block,
        nodes: np.ndarray,
        depths: np.ndarray,
        scores: Scores,
        places: np.ndarray,
        columns: np.ndarray,
        ranks: np.ndarray,
        may_refuse: bool = True,
    ) -> Expansion:
        """`nodes` and `depths` describe the block's nodes. The last three arrays describe the splits to make."""
        data = self.splitter.data
        children = partition(self.splitter, block, scores, places, columns)
        all_stats = children.stats(data.target)
        own_stats = all_stats if data.is_own is None else children.stats(data.target, data.is_own)
        gain = scores.gain[places, columns]

        verdict = np.zeros(len(places), np.uint8)
        if may_refuse and self._settings.stops_by_test:
            verdict[self._could_be_chance(scores.merit[places, columns], children, own_stats)] = Reason.PRE_PRUNED
        if may_refuse and self._settings.min_gain:
            verdict[gain < self._settings.min_gain - TIE * scores.units.take(places)] = Reason.MIN_GAIN

        child_depths = (depths.take(places) + 1).take(children.split)
        return Expansion(
            node=nodes.take(places),
            column=columns,
            gain=rounded_gains(gain * scores.sizes.take(places), all_stats),
            rank=ranks,
            verdict=verdict,
            children=children,
            depth=child_depths,
            reason=self.reasons(own_stats, child_depths),
            own_stats=own_stats,
            all_stats=all_stats,
        )

    def reasons(self, stats: NodeStats, depths: np.ndarray) -> np.ndarray:
        """Why each of some new nodes is a leaf whatever its columns hold, or OPEN. A later reason wins."""
        settings = self._settings
        reason = np.full(len(depths), OPEN if self.splitter.groups else Reason.NO_CANDIDATE, np.uint8)
        if self.fewest_rows:
            reason[stats.totals < self.fewest_rows * (1 - LOOSE_TIE / 4)] = Reason.MIN_SPLIT
        if settings.max_leaves is not None:
            reason[depths + 1 >= settings.max_leaves] = Reason.MAX_LEAVES
        deepest = MAX_DEPTH if settings.max_depth is None else min(settings.max_depth, MAX_DEPTH)
        reason[depths >= deepest] = Reason.MAX_DEPTH
        reason[self.splitter.data.target.is_pure(stats)] = Reason.PURE
        return reason

    def _could_be_chance(self, merits: np.ndarray, children: Children, stats: NodeStats) -> np.ndarray:
        level = self._settings.significance
        if not self._settings.chooses_by_test:
            return split_tests(stats, children.split).p > level
        adjusted_log_p = np.minimum(-merits, 0)
        return adjusted_log_p > (log(level) if level else -inf)
