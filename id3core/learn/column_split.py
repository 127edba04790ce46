"""One column's split of one node, with all that was tried on the way. A node's working is read from this."""

from functools import cached_property
from math import exp
from typing import NamedTuple

import numpy as np

from id3core.learn.count.block import Block
from id3core.learn.grow.by_hand import HandColumn
from id3core.learn.grow.partition import Partitioner
from id3core.learn.split.criteria import total_impurity
from id3core.learn.split.merging import Merging
from id3core.learn.split.scans import MOST_SUBSET_VALUES, subsets
from id3core.learn.split.splitter import Splitter

ONLY = np.zeros(1, np.intp)


class Children(NamedTuple):
    block: Block  # a node for each branch
    spans: np.ndarray  # (3, spans) as in Tree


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
        self.tally = self.scores.tallies[0].take(ONLY)

    @property
    def can_divide(self) -> bool:
        return bool(self.scores.gain[0, 0] > -np.inf)

    @property
    def tie(self) -> float:
        """Gains this close are equal."""
        return self.splitter.divider.tie

    @property
    def known_share(self) -> float:
        """The share of the node that is not set aside for having a gap here."""
        return float(self.tally.totals.sum() / self.scores.sizes[0])

    @property
    def known_impurity(self) -> float:
        totals = self.tally.totals
        return max(float(total_impurity(totals, self.splitter.settings.criterion)[0] / totals.sum()), 0.0)

    @cached_property
    def branch(self) -> np.ndarray:
        """The branch of each of the tally's values."""
        return np.asarray(self.splitter.divider.divide(self.coded.style, self.tally, detail=True).branch)

    def children(self) -> Children:
        found = Partitioner(self.splitter).children(self.block, self.scores, ONLY, ONLY)
        return Children(found.block, found.spans)

    def two_way_splits(self) -> TwoWaySplits:
        """Every cut or grouping that was allowed, in the order of trying."""
        tally, divider, style = self.tally, self.splitter.divider, self.coded.style
        orders: list[np.ndarray] = []
        order_of, n_first, masses = np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0)
        if style == "subsets" and len(tally.slots) <= MOST_SUBSET_VALUES:
            masks, masses = subsets(len(tally.slots)).T, divider.subsets_tried(tally)[1][0]
            orders = list(masks.argsort(axis=1, kind="stable"))
            order_of, n_first = np.arange(len(masks)), (masks == 0).sum(axis=1)
        elif style not in ("each", "merged"):
            scans, _, found = zip(*divider.scanned(style, tally), strict=True)
            orders = [scan.arranged(np.arange(len(tally.slots))) for scan in scans]
            masses = np.concatenate(found)
            order_of, n_first = np.divmod(np.arange(len(masses)), len(tally.slots))
            n_first += 1
        allowed = np.flatnonzero(masses < np.inf)
        before = total_impurity(tally.totals, self.splitter.settings.criterion)
        gains = np.maximum(before - masses[allowed], 0) / self.scores.sizes
        impurities = np.maximum(masses[allowed], 0) / tally.totals.sum()
        return TwoWaySplits(orders, order_of[allowed], n_first[allowed], impurities, gains)

    def merge_steps(self) -> list[MergeStep]:
        tally, divider = self.tally, self.splitter.divider
        if self.coded.style != "merged":
            return []
        merging = Merging(tally, divider.ordered, divider.gapped(tally))
        found = []
        for step in merging.steps(self.splitter.settings.significance, divider.least):
            first, second = (tally.codes[merging.group[0] == own[0]] for own in (step.first, step.second))
            found.append(MergeStep(first, second, exp(step.log_p[0]), bool(step.merged[0])))
        return found
