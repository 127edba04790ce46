"""One column's split of one node, with all that was tried on the way. A node's working is read from this."""

from functools import cached_property
from math import exp
from typing import NamedTuple

import numpy as np

from id3core.learn.count.block import Block
from id3core.learn.grow.by_hand import HandColumn
from id3core.learn.grow.partition import Children, partition
from id3core.learn.grow.spans import spans_of
from id3core.learn.split.criteria import impurities
from id3core.learn.split.groupings import MOST_SUBSET_VALUES, second_group, sorted_cuts, subsets_tried
from id3core.learn.split.merging import Merging
from id3core.learn.split.splitter import Splitter, TalliedSplits
from id3core.learn.split.thresholds import Thresholds
from id3core.tree.counts import NodeCounts
from id3core.tree.tree import NodeStats

ONLY = np.zeros(1, np.intp)


class TwoWaySplits(NamedTuple):
    """Each is an order of the node's values, and how many of them go to the first side."""

    orders: list[np.ndarray]
    order_of: np.ndarray  # (splits,) an index into `orders`
    n_first: np.ndarray
    impurities: np.ndarray  # of the known rows after the split
    gains: np.ndarray


class MergeStep(NamedTuple):
    """The two most alike groups, as codes of the column."""

    first: np.ndarray
    second: np.ndarray
    p: float
    is_merged: bool  # only the last step can be refused


class ColumnSplit:
    """`splitter` must be of one column, from `Splitter.on`, and `block` of one node."""

    def __init__(self, splitter: Splitter, block: Block, hand: HandColumn | None = None) -> None:
        self.splitter = splitter
        self.block = block
        self.hand = hand
        self.coded = splitter.data.coded[0]
        self.scores = splitter.score(block, compact=False)
        best = self.scores.splits[0]
        assert isinstance(best, TalliedSplits)
        self._best = best
        self.tally = best.tally

    @property
    def can_divide(self) -> bool:
        return bool(self.scores.gain[0, 0] > -np.inf)

    @property
    def tie(self) -> float:
        """Gains this close are equal."""
        return self.scores.tie * float(self.scores.units[0])

    @property
    def branch(self) -> np.ndarray:
        """The branch of each of the tally's values."""
        return self._best.branch

    @property
    def known_share(self) -> float:
        """The share of the node that is not set aside for having a gap here."""
        return float(self.tally.sizes.sum() / self.tally.row_size / self.scores.sizes[0])

    @cached_property
    def known_impurity(self) -> float:
        known = self.stats_of(np.zeros(len(self.tally.slots), np.intp))
        return float(impurities(known, self.splitter.settings.criterion)[0])

    def stats_of(self, sides: np.ndarray) -> NodeStats:
        """Of the known rows at each side, with any class weights. `sides` gives that of each of the tally's values."""
        sides = sides.astype(np.intp)
        return self.splitter.data.target.pooled(self._value_stats, sides, int(sides.max()) + 1)

    @cached_property
    def _value_stats(self) -> NodeStats:
        """With a node for each of the tally's values."""
        block, codes = self.block, self.tally.codes
        block = block.only(self.coded.codes <= codes[-1])
        value_of_row = codes.searchsorted(self.coded.codes.take(block.rows))
        by_value = Block.sorted_by_node(block.rows, block.weights, value_of_row, len(codes))
        stats = self.splitter.data.target.stats(by_value)
        return stats.times(self.splitter.class_weights) if isinstance(stats, NodeCounts) else stats

    def children(self) -> Children:
        """They are not kept, since every column's would together outweigh the table."""
        return partition(self.splitter, self.block, self.scores, ONLY, ONLY)

    def spans(self, children: Children, weights: np.ndarray) -> np.ndarray:
        """(3, spans) As in Tree, with the children numbered from 0. `weights` are those of their rows."""
        shares_gaps = self.splitter.settings.missing == "share"
        return spans_of(children.branches, ONLY, [self.coded], weights, shares_gaps)

    def two_way_splits(self) -> TwoWaySplits:
        """Every cut or grouping that was allowed, in the order of trying."""
        tally, rules = self.tally, self.splitter.rules
        orders, order_of, n_first, tried = self._tried()
        allowed = (tried < np.inf).nonzero()[0]
        removed = rules.total_impurity(tally, tally.totals) - tried[allowed]
        gains = np.maximum(removed, 0) / tally.row_size / self.scores.sizes * self.scores.units
        after = np.maximum(self.known_impurity - gains / self.known_share, 0) if len(gains) else gains
        return TwoWaySplits(orders, order_of[allowed], n_first[allowed], after, gains)

    def _tried(self) -> tuple[list[np.ndarray], np.ndarray, np.ndarray, np.ndarray]:
        """The first three parts of TwoWaySplits, and each split's total impurity or infinity."""
        tally, rules, style = self.tally, self.splitter.rules, self.coded.style
        places = tally.places
        if style in ("each", "merged"):
            return [], ONLY[:0], ONLY[:0], np.empty(0)
        if style == "subsets" and len(places) <= MOST_SUBSET_VALUES:
            tried = subsets_tried(tally, rules, ONLY).ravel()
            subsets = np.arange(len(tried))
            is_second = second_group(subsets[:, None], places)
            return list(is_second.argsort(axis=1, kind="stable")), subsets, (is_second == 0).sum(axis=1), tried
        if isinstance(self._best, Thresholds):
            tried = self._best.tried
            order_of, last_below = np.divmod(np.arange(tried.size), len(places))
            # The second order starts with the gap, which is one more value on the first side.
            return [places, np.roll(places, 1)], order_of, last_below + 1 + order_of, tried.ravel()
        orders, tried = sorted_cuts(tally, rules)
        order_of, last_first = np.divmod(np.arange(tried.size), len(places))
        return list(orders), order_of, last_first + 1, tried.ravel()

    def merge_steps(self) -> list[MergeStep]:
        if self.coded.style != "merged":
            return []
        rules = self.splitter.rules
        merging = Merging(self.tally, ONLY, rules, rules.has_gap(self.tally))
        found = []
        for step in merging.steps():
            first = self.tally.codes[merging.group[0] == step.first[0]]
            second = self.tally.codes[merging.group[0] == step.second[0]]
            found.append(MergeStep(first, second, exp(step.log_p[0]), bool(step.is_merged[0])))
        return found
