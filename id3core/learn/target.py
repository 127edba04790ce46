"""All that growth knows of the target, which holds either classes or an amount."""

from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, Protocol

import numpy as np

from id3core.lazy import lazy
from id3core.learn.count.block import Block
from id3core.learn.count.contributions import Contributions, Layer
from id3core.learn.count.tally import Tally
from id3core.learn.split.moves import ClassTermMoves, Moves, SquaredErrorMoves
from id3core.learn.split.pair_tests import ChiSquaredPairs, FPairs, PairTests
from id3core.learn.split.significance import SignificanceTest, chi_squared, f_test
from id3core.tree.counts import NodeCounts
from id3core.tree.moments import NodeMoments, weighted_means
from id3core.tree.tree import NodeStats

# Values are grouped by sorting them in one order for each class, for at most this many of a node's commonest classes.
MOST_ORDERS = 32
FEW_CLASSES = 4  # up to which a pass for each class is quicker than sorting the rows by class
# An amount is tallied in whole numbers, whose sums are exact. Those of a node stay under 2 to this power.
SUM_BITS = 61
# What a node needs to be tallied in the whole table's unit, in that unit.
LEAST_VARIANCE, MOST_DEVIATIONS, FEWEST_ROWS = 1e-3, 8, 256


class TallyNeeds(NamedTuple):
    """What a splitter wants of its tallies."""

    class_weights: np.ndarray | None
    is_own: np.ndarray | None  # as in Encoded
    has_limits: bool  # on the size of a branch
    needs_squares: bool


class Target(Protocol):
    @property
    def n_channels(self) -> int:
        """About how many sums a tally holds for each value."""

    def can_subtract(self, stats: NodeStats, needs: TallyNeeds) -> np.ndarray:
        """A mask of the nodes that `additive_contributions` suit."""

    def stats(self, block: Block, only: np.ndarray | None = None) -> NodeStats:
        """Of each node. `only` is a mask, over the whole table, of the rows to take."""

    def is_pure(self, stats: NodeStats) -> np.ndarray: ...

    def channels_used(self, stats: NodeStats) -> np.ndarray:
        """(nodes,) How many channels each node's tally needs."""

    def pooled(
        self, stats: NodeStats, groups: np.ndarray, n_groups: int, shares: np.ndarray | None = None
    ) -> NodeStats:
        """With each group of nodes as one. `groups` gives each node's, and `shares` how much of its rows it brings."""

    def leaf_losses(self, own: NodeStats, judged: NodeStats) -> np.ndarray:
        """(nodes,) The loss on the `judged` rows of the answer that each node's own rows give."""

    def contributions(self, block: Block, needs: TallyNeeds, compact: bool) -> Contributions:
        """`compact` lets a node's tally leave out the classes that it lacks."""

    def additive_contributions(self, block: Block, needs: TallyNeeds) -> Contributions:
        """In which a row adds the same at every node, so that a parent's tally is the sum of its children's."""

    def sort_keys(self, tally: Tally) -> tuple[np.ndarray, np.ndarray]:
        """(orders, entries) numbers from 0 to 1 to sort values by, and how many of the orders each segment needs."""

    def test(self, sums: np.ndarray, starts: np.ndarray, row_size: int) -> SignificanceTest:
        """Of whether branches differ. `sums` is (channels, branches), and each split's begin at `starts`."""

    def pair_tests(self, one: np.ndarray, others: np.ndarray) -> PairTests:
        """Of one group of values against others. The sums are (channels, tables, 1) and (channels, tables, groups)."""

    def moves(self, contributions: Contributions, criterion: str) -> Moves | None:
        """None if thresholds cannot be swept under this criterion."""


@dataclass(frozen=True, eq=False)
class ClassTarget:
    labels: np.ndarray
    n_classes: int

    @property
    def n_channels(self) -> int:
        return self.n_classes

    def can_subtract(self, stats: NodeStats, needs: TallyNeeds) -> np.ndarray:
        return np.ones(len(stats), bool)

    def stats(self, block: Block, only: np.ndarray | None = None) -> NodeCounts:
        block = block if only is None else block.only(only)
        shape = (len(block), self.n_classes)
        return NodeCounts.summed(shape, block.node_of_row, self.labels.take(block.rows), block.weights)

    def is_pure(self, stats: NodeStats) -> np.ndarray:
        return self.channels_used(stats) == 1

    def channels_used(self, stats: NodeStats) -> np.ndarray:
        assert isinstance(stats, NodeCounts)
        return stats.starts[1:] - stats.starts[:-1]

    def pooled(
        self, stats: NodeStats, groups: np.ndarray, n_groups: int, shares: np.ndarray | None = None
    ) -> NodeStats:
        assert isinstance(stats, NodeCounts)
        amounts = stats.amounts if shares is None else stats.amounts * shares.take(stats.nodes)
        return NodeCounts.summed((n_groups, self.n_classes), groups.take(stats.nodes), stats.classes, amounts)

    def leaf_losses(self, own: NodeStats, judged: NodeStats) -> np.ndarray:
        assert isinstance(own, NodeCounts)
        return judged.losses(own.largest())

    def contributions(self, block: Block, needs: TallyNeeds, compact: bool) -> Contributions:
        labels = self.labels.take(block.rows).astype(np.intp)
        classes, n_classes = labels, self.n_classes
        if compact and n_classes > 3:  # deep nodes hold few of many classes, and no score depends on which they are
            classes, n_classes = self._renumbered(block, labels)
        keys = classes * len(block) + block.node_of_row

        def totals_of(weights: np.ndarray | None) -> np.ndarray:
            return np.bincount(keys, weights, n_classes * len(block)).reshape(n_classes, -1)

        weights, plain_totals = block.weights, None
        if needs.class_weights is not None:
            plain_totals = totals_of(weights)
            weights = needs.class_weights.take(labels) * block.each_weight
        totals = totals_of(weights)
        layer = 1 if weights is None else weights
        found = Contributions(block, n_classes, classes, [layer], totals, plain_totals=plain_totals)
        if needs.is_own is not None:
            is_own = needs.is_own.take(block.rows)
            return _with_own(found, is_own.astype(totals.dtype) if block.weights is None else is_own * block.weights)
        if needs.class_weights is not None and needs.has_limits:
            return _with_own(found, block.each_weight)
        return found

    def additive_contributions(self, block: Block, needs: TallyNeeds) -> Contributions:
        return self.contributions(block, needs, compact=False)

    def _renumbered(self, block: Block, labels: np.ndarray) -> tuple[np.ndarray, int]:
        """Each row's class, counting only those at its node, and the most that a node has."""
        keys = block.node_of_row * self.n_classes + labels
        is_present = np.zeros((len(block), self.n_classes), bool)
        is_present.ravel()[keys] = True
        present_so_far = is_present.cumsum(axis=1)
        return present_so_far.take(keys) - 1, int(present_so_far[:, -1].max())

    def sort_keys(self, tally: Tally) -> tuple[np.ndarray, np.ndarray]:
        """One class's share of each value's rows. With two classes, the best grouping is a cut in that order."""
        totals = tally.totals[: tally.n_classes]
        n_present = (totals > 0).sum(axis=0)
        n_orders = np.where(n_present > 2, np.minimum(n_present, MOST_ORDERS), 1)
        plain_totals = totals if tally.plain_totals is None else tally.plain_totals
        commonest = (-plain_totals).argsort(axis=0, kind="stable")[: n_orders.max()]
        n_entries = len(tally.slots)
        counts = tally.sums.take(tally.spread(commonest * n_entries) + np.arange(n_entries))
        return counts / tally.sizes, n_orders

    def test(self, sums: np.ndarray, starts: np.ndarray, row_size: int) -> SignificanceTest:
        return chi_squared(sums, starts)

    def pair_tests(self, one: np.ndarray, others: np.ndarray) -> PairTests:
        return ChiSquaredPairs(one, others)

    def moves(self, contributions: Contributions, criterion: str) -> Moves | None:
        if criterion == "gini" and 2 <= contributions.n_classes <= FEW_CLASSES:
            return SquaredErrorMoves.of_classes(contributions)
        if criterion in ("gain", "gain-ratio", "gini"):
            return ClassTermMoves(contributions, is_gini=criterion == "gini")
        return None


@dataclass(frozen=True, eq=False)
class AmountTarget:
    """A node's amounts are tallied as distances from its own mean, in units of its own standard deviation.

    So neither a large offset nor an outlier elsewhere costs any precision, and a gain is a share of the node's spread.
    """

    amounts: np.ndarray
    n_channels: ClassVar[int] = 3

    def can_subtract(self, stats: NodeStats, needs: TallyNeeds) -> np.ndarray:
        """The whole table's mean and unit lose precision at a node that is unlike it, and small nodes have ties."""
        assert isinstance(stats, NodeMoments)
        if needs.needs_squares:
            return np.zeros(len(stats), bool)
        table = self._table_moments
        is_spread = stats.variances > LEAST_VARIANCE * table.variances
        is_near = np.abs(stats.means - table.means) + stats.deviations < MOST_DEVIATIONS * table.deviations
        return is_spread & is_near & (stats.totals >= FEWEST_ROWS)

    def stats(self, block: Block, only: np.ndarray | None = None) -> NodeMoments:
        return self._moments(block if only is None else block.only(only))[0]

    def _moments(self, block: Block) -> tuple[NodeMoments, np.ndarray]:
        """Also each row's distance from its node's mean."""

        def sum_of(per_row: np.ndarray) -> np.ndarray:
            return block.per_node(per_row if block.weights is None else per_row * block.weights)

        amounts = self.amounts.take(block.rows)
        means = weighted_means(sum_of(amounts), block.totals)
        means += weighted_means(sum_of(amounts - block.per_row(means)), block.totals)  # takes back that sum's rounding
        distances = amounts - block.per_row(means)
        return NodeMoments(block.totals, means, sum_of(np.square(distances))), distances

    def is_pure(self, stats: NodeStats) -> np.ndarray:
        assert isinstance(stats, NodeMoments)
        return stats.squared_errors == 0

    def channels_used(self, stats: NodeStats) -> np.ndarray:
        return np.full(len(stats), self.n_channels)

    def pooled(
        self, stats: NodeStats, groups: np.ndarray, n_groups: int, shares: np.ndarray | None = None
    ) -> NodeStats:
        assert isinstance(stats, NodeMoments)
        if shares is not None:
            stats = NodeMoments(stats.totals * shares, stats.means, stats.squared_errors * shares)
        return stats.pooled(groups, n_groups)

    def leaf_losses(self, own: NodeStats, judged: NodeStats) -> np.ndarray:
        assert isinstance(own, NodeMoments)
        return judged.losses(own.means)

    def contributions(self, block: Block, needs: TallyNeeds, compact: bool) -> Contributions:
        moments, distances = self._moments(block)
        variances = np.where(moments.squared_errors > 0, moments.variances, 1)
        z_scores = distances * block.per_row(variances**-0.5)
        row_size = _row_size(block.totals.max())
        weights = float(row_size) if block.weights is None else block.weights * row_size
        sizes: Layer = row_size if block.weights is None else np.maximum(_whole(weights), 1)
        sums = [_whole(weights * z_scores)]
        if needs.needs_squares:
            sums.append(_whole(weights * np.square(z_scores)))
        size_totals = block.lengths * sizes if isinstance(sizes, int) else block.per_node(sizes)
        totals = np.array([size_totals, *map(block.per_node, sums)])
        return _with_own_sizes(Contributions(block, 1, None, [sizes, *sums], totals, row_size, variances), needs)

    def additive_contributions(self, block: Block, needs: TallyNeeds) -> Contributions:
        row_size = _row_size(len(self.amounts))
        sums = self._table_z_scores.take(block.rows)
        totals = np.array([block.lengths * row_size, block.per_node(sums)])
        variances = self._table_moments.variances.repeat(len(block))
        return _with_own_sizes(Contributions(block, 1, None, [row_size, sums], totals, row_size, variances), needs)

    @lazy
    def _table_moments(self) -> NodeMoments:
        n_rows = np.array([len(self.amounts)])
        return NodeMoments(n_rows, self.amounts.mean(keepdims=True), self.amounts.var(keepdims=True) * n_rows)

    @lazy
    def _table_z_scores(self) -> np.ndarray:
        table = self._table_moments
        return _whole((self.amounts - table.means) * (_row_size(len(self.amounts)) / table.deviations))

    def sort_keys(self, tally: Tally) -> tuple[np.ndarray, np.ndarray]:
        """Each value's mean. For squared error, the best of all groupings is a cut in that order."""
        means = tally.sums[1] / tally.sizes
        keys = 0.5 + means / (2 + 2 * np.abs(means))  # in the same order, and finest near the node's own mean
        return keys[None], np.ones(len(tally), np.intp)

    def test(self, sums: np.ndarray, starts: np.ndarray, row_size: int) -> SignificanceTest:
        rows, totals, squares = sums / row_size
        means = weighted_means(totals, rows)
        return f_test(NodeMoments(rows, means, squares - totals * means), starts)

    def pair_tests(self, one: np.ndarray, others: np.ndarray) -> PairTests:
        return FPairs(one, others)

    def moves(self, contributions: Contributions, criterion: str) -> Moves | None:
        return SquaredErrorMoves.of_amounts(contributions) if criterion == "squared-error" else None


def _row_size(most_rows: float) -> int:
    return 1 << max(SUM_BITS - int(most_rows).bit_length(), 0)


def _whole(numbers: np.ndarray | float) -> np.ndarray:
    return np.rint(numbers).astype(np.int64)


def _with_own_sizes(contributions: Contributions, needs: TallyNeeds) -> Contributions:
    if needs.is_own is None:
        return contributions
    return _with_own(contributions, needs.is_own.take(contributions.block.rows) * contributions.layers[0])


def _with_own(contributions: Contributions, own_weights: np.ndarray) -> Contributions:
    totals = np.vstack([contributions.totals, contributions.block.per_node(own_weights)])
    return replace(contributions, totals=totals, own_weights=own_weights)
