"""Deciding a block of nodes: the split that each gets, whether it stands, and which of its children can grow on."""

from dataclasses import dataclass
from math import inf, log

import numpy as np

from id3core.learn.count.block import Block
from id3core.learn.grow.partition import Children, Partitioner
from id3core.learn.split.criteria import LOOSE_TIE, TIE
from id3core.learn.split.significance import split_tests
from id3core.learn.split.splitter import Scores, Splitter, Tables
from id3core.limits import MAX_DEPTH
from id3core.tree.counts import NodeCounts
from id3core.tree.tree import Reason

OPEN = Reason.NOT_GROWN


@dataclass(frozen=True)
class Families:
    """Some splits and their children. Looking ahead gives a node several splits, ranked from 0."""

    node: np.ndarray  # (splits,)
    column: np.ndarray
    gain: np.ndarray  # rows times gain
    rank: np.ndarray
    verdict: np.ndarray  # Reason.SPLIT, or why the split was refused
    split: np.ndarray  # (children,) the split that made each
    reason: np.ndarray  # why it cannot be split, or OPEN
    counts: NodeCounts  # the rows that are evidence
    all_counts: NodeCounts
    spans: np.ndarray
    waiting: Block  # the open children


class Expander:
    def __init__(self, search: Splitter, fewest_rows: float) -> None:
        """A node with under `fewest_rows` is not split."""
        self.search, self.fewest_rows = search, fewest_rows
        self._settings, self._partitioner = search.settings, Partitioner(search)

    def best(self, block: Block, depths: np.ndarray, counted: Tables | None, alone: bool) -> Families | None:
        """None if no node has a candidate."""
        scores, settings = self.search.score(block, counted, alone), self._settings
        places, columns, ranks = scores.ranked(
            np.maximum((settings.lookahead if settings.max_leaves else 1) - depths, 1)
        )
        if not len(places):
            return None
        order = self.search.group_of.take(columns).argsort(kind="stable")
        return self.families(block, depths, scores, places.take(order), columns.take(order), ranks.take(order))

    def families(
        self,
        block: Block,
        depths: np.ndarray,
        scores: Scores,
        places: np.ndarray,
        columns: np.ndarray,
        ranks: np.ndarray,
        may_refuse: bool = True,
    ) -> Families:
        children = self._partitioner.children(block, scores, places, columns)
        all_counts, evidence = children.block.counts(), self.search.data.is_own
        counts = all_counts if evidence is None else children.block.counts(evidence)
        gain, verdict = scores.gain[places, columns], np.zeros(len(places), np.uint8)
        if may_refuse and self._settings.pre_prune and self._settings.pre_prune_rule == "chi-squared":
            verdict[self._not_significant(scores.merit[places, columns], children, counts)] = Reason.PRE_PRUNED
        if may_refuse and self._settings.min_gain:
            verdict[gain < self._settings.min_gain - TIE] = Reason.MIN_GAIN
        reason = self.reasons(counts, depths.take(places).take(children.split) + 1)
        still_open = np.flatnonzero((reason == OPEN) & (verdict == Reason.SPLIT).take(children.split))
        splits = block.nodes.take(places), columns, (gain * scores.sizes.take(places)).round(7), ranks, verdict
        return Families(
            *splits, children.split, reason, counts, all_counts, children.spans, children.block.take(still_open)
        )

    def reasons(self, counts: NodeCounts, depths: np.ndarray) -> np.ndarray:
        """Why each of some new nodes is a leaf whatever its rows hold, or OPEN."""
        settings = self._settings
        reason = np.full(len(counts), OPEN if self.search.groups else Reason.NO_CANDIDATE, np.uint8)
        if self.fewest_rows:
            reason[counts.totals < self.fewest_rows * (1 - LOOSE_TIE / 4)] = Reason.MIN_SPLIT
        if settings.max_leaves is not None:
            reason[depths + 1 >= settings.max_leaves] = Reason.MAX_LEAVES
        reason[depths >= (MAX_DEPTH if settings.max_depth is None else min(settings.max_depth, MAX_DEPTH))] = (
            Reason.MAX_DEPTH
        )
        np.putmask(reason, counts.starts[1:] - counts.starts[:-1] == 1, Reason.PURE)
        return reason

    def _not_significant(self, merits: np.ndarray, children: Children, counts: NodeCounts) -> np.ndarray:
        level = self._settings.significance
        if self._settings.criterion == "chi-squared":
            return np.minimum(-merits, 0) > (log(level) if level else -inf)
        return split_tests(counts, children.split).p > level
