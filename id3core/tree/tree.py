"""A decision tree as flat arrays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from itertools import pairwise

import numpy as np

from id3core.settings import Settings
from id3core.settings.checks import Label
from id3core.tree.answering import Answering
from id3core.tree.counts import NodeCounts
from id3core.tree.moments import NodeMoments, weighted_means

NodeStats = NodeCounts | NodeMoments  # for classes, or for an amount

SMALL_TABLE = 2**20  # nodes times classes, up to which counting densely is quicker


class Reason(IntEnum):
    """Why a node is a leaf, or that it is not one."""

    SPLIT = 0
    PURE = 1
    NO_CANDIDATE = 2
    MAX_DEPTH = 3
    MAX_LEAVES = 4
    PRE_PRUNED = 5
    POST_PRUNED = 6
    FORCED_LEAF = 7
    NOT_GROWN = 8  # a branch of a split that pre-pruning refused
    MIN_SPLIT = 9  # fewer rows than `min_split`, or than twice `min_cases`
    MIN_GAIN = 10
    NO_BETTER = 11  # pre-pruned: its best split was no more accurate on the validation rows
    COLLAPSED = 12  # C4.5's first step of pruning: its subtree had no fewer training errors


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes are numbered breadth first from the root, 0, so a node's children are neighbours.

    Pruning only changes `reason`. The nodes that it cuts off keep their numbers, and are ghosts: `live` is false there.
    Every split is a column and a map from code to child, held as spans sorted by parent and then by code.
    """

    parent: np.ndarray  # (nodes,) -1 at the root
    column: np.ndarray  # (nodes,) the column that the children divide on, or -1
    stats: NodeStats  # of the user's own training rows
    reason: np.ndarray  # (nodes,) a Reason
    spans: np.ndarray  # (3, spans) a child, and the first and last of a run of codes that lead to it
    class_weights: np.ndarray | None = None  # (classes,)
    costs: np.ndarray | None = None  # (2, nodes) what post-pruning charged each node as a leaf, and with its split
    rule: Answering = field(default_factory=Answering)
    given_answers: np.ndarray | None = None  # (nodes,) those of the program that made the tree, which win over ours

    def __len__(self) -> int:
        return len(self.parent)

    @property
    def counts(self) -> NodeCounts:
        """`stats`, for code that suits only classes."""
        if not isinstance(self.stats, NodeCounts):
            raise TypeError("A regression tree has no counts of classes.")
        return self.stats

    @property
    def moments(self) -> NodeMoments:
        """`stats`, for code that suits only an amount."""
        if not isinstance(self.stats, NodeMoments):
            raise TypeError("A classification tree has no means.")
        return self.stats

    @cached_property
    def first_child(self) -> np.ndarray:
        """(nodes + 1,) A node's children end where the next node's begin."""
        n_children = np.bincount(self.parent + 1, minlength=len(self) + 1)
        return n_children.cumsum(dtype=np.int32)

    @cached_property
    def levels(self) -> list[slice]:
        starts = [0]
        while starts[-1] < len(self):
            starts.append(int(self.first_child[starts[-1]]))
        return [slice(start, stop) for start, stop in pairwise(starts)]

    @cached_property
    def depths(self) -> np.ndarray:
        sizes = [level.stop - level.start for level in self.levels]
        return np.repeat(np.arange(len(sizes), dtype=np.int16), sizes)

    @cached_property
    def live(self) -> np.ndarray:
        live = np.ones(len(self), bool)
        for level in self.levels[1:]:
            parents = self.parent[level]
            live[level] = live[parents] & (self.reason[parents] == Reason.SPLIT)
        return live

    @cached_property
    def is_split(self) -> np.ndarray:
        return self.live & (self.reason == Reason.SPLIT)

    @cached_property
    def is_leaf(self) -> np.ndarray:
        return self.live & (self.reason != Reason.SPLIT)

    @cached_property
    def weighted_counts(self) -> NodeCounts:
        weighted = self.counts.times(self.class_weights)
        # Rounded, so that classes of equal weight tie exactly.
        return weighted if self.class_weights is None else replace(weighted, amounts=weighted.amounts.round(9))

    @property
    def weighted_stats(self) -> NodeStats:
        """`stats` as growth and pruning count them, which is with any class weights."""
        return self.stats if self.class_weights is None else self.weighted_counts

    @cached_property
    def majorities(self) -> np.ndarray:
        """(nodes,) The class with the most weight. Pruning goes by this, whatever the cut-off or the shrinkage."""
        return self.weighted_counts.largest(self.rule.tie)

    @property
    def own_answers(self) -> np.ndarray:
        """(nodes,) What a node's own rows say, which is what pruning goes by: their majority, or their mean."""
        return self.stats.means if isinstance(self.stats, NodeMoments) else self.majorities

    def answer_losses(self, rows: NodeStats) -> np.ndarray:
        """(nodes,) The errors, or the squared error, of each node's own prediction on its share of some rows."""
        return rows.losses(self.answers)

    def subtree_losses(self, rows: NodeStats) -> np.ndarray:
        """(nodes,) The errors or squared error of the predictions that the rows through each node get in the end."""
        # At a split, only the rows that find no branch are answered there.
        passed_on = rows.losses(self.answers[self.parent]) * self.live
        answered_here = self.answer_losses(rows) * self.live - np.bincount(self.parent[1:], passed_on[1:], len(self))
        return self.summed_upwards(answered_here).clip(0)

    @cached_property
    def answers(self) -> np.ndarray:
        """(nodes,) What each node predicts: the code of a class, or an amount."""
        rule = self.rule
        if self.given_answers is not None and rule.cutoff is None:
            return self.given_answers
        if isinstance(self.stats, NodeMoments):
            return self._shrunk(self.stats.means[:, None])[:, 0] if rule.shrinkage else self.stats.means
        if rule.cutoff is None or rule.positive is None:
            return self._probabilities.largest(rule.tie) if rule.shrinkage else self.majorities
        shares = self._probabilities
        others = replace(shares, amounts=np.where(shares.classes == rule.positive, 0, shares.amounts))
        return np.where(self.share_of(rule.positive) >= rule.cutoff, rule.positive, others.largest(rule.tie))

    def shares(self, nodes: np.ndarray | int) -> np.ndarray:
        """The probabilities of the classes: (classes,) at one node, or (nodes, classes) at several."""
        if np.size(nodes) > len(self):
            return self._probabilities[:].take(nodes, axis=0)
        return self._probabilities[nodes]

    def share_of(self, classes: np.ndarray | int) -> np.ndarray:
        """(nodes,) The probability of one class, or of one class for each node."""
        return self._probabilities.of_class(classes)

    @cached_property
    def _probabilities(self) -> NodeCounts:
        weighted = self.weighted_counts
        observed = replace(weighted, amounts=weighted.amounts / weighted.totals.take(weighted.nodes))
        if not self.rule.shrinkage:
            return observed
        return NodeCounts.from_dense(self._shrunk(observed[:]).clip(0, 1))

    def _shrunk(self, own: np.ndarray) -> np.ndarray:
        """(nodes, figures) Each step down from the root counts for less, the fewer rows it was taken from."""
        shrunk = own.copy()
        trust = 1 / (1 + self.rule.shrinkage / self.stats.totals)
        for level in self.levels[1:]:
            parents = self.parent[level]
            shrunk[level] = shrunk[parents] + (own[level] - own[parents]) * trust[parents, None]
        return shrunk

    def answering(self, settings: Settings, classes: Sequence[Label]) -> "Tree":
        """The same tree, with the settings' tie class, class of interest, cut-off and shrinkage."""
        rule = Answering.of(settings, classes)
        return self if rule == self.rule else replace(self, rule=rule)

    def tallied(self, stops: np.ndarray, labels: np.ndarray, weights: np.ndarray | None = None) -> NodeStats:
        """The statistics of some routed rows at each node that they pass through. Unlabelled rows are skipped."""
        if isinstance(self.stats, NodeCounts):
            return self.counted(stops, labels, weights)
        known = ~np.isnan(labels)
        known_weights = None if weights is None else weights[known]
        return self.pooled_upwards(NodeMoments.summed(len(self), stops[known], labels[known], known_weights))

    def pooled_upwards(self, ending: NodeMoments) -> NodeMoments:
        """For each node, the rows that end at it or anywhere under it."""
        totals = self.summed_upwards(ending.totals)
        means = weighted_means(self.summed_upwards(ending.totals * ending.means), totals)
        means = np.where(totals == ending.totals, ending.means, means)  # spares a leaf's mean the rounding
        between_children = totals[1:] * np.square(means[1:] - means[self.parent[1:]])
        added_here = ending.losses(means) + np.bincount(self.parent[1:], between_children, len(self))
        return NodeMoments(totals, means, self.summed_upwards(added_here))

    def counted(self, stops: np.ndarray, labels: np.ndarray, weights: np.ndarray | None = None) -> NodeCounts:
        """How many of some routed rows pass through each node. Rows with a negative label are skipped."""
        if labels.min(initial=0) < 0:
            known = labels >= 0
            stops, labels, weights = stops[known], labels[known], None if weights is None else weights[known]
        ending = NodeCounts.summed(self.counts.shape, stops, labels, weights)
        if len(self) * ending.shape[1] <= SMALL_TABLE:
            return NodeCounts.from_dense(self.summed_upwards(ending[:]))
        parts: list[NodeCounts] = []
        handed_up = ending.nodes[:0], ending.classes[:0], ending.amounts[:0]
        for level in self.levels[::-1]:
            items = slice(ending.starts[level.start], ending.starts[level.stop])
            own = ending.nodes[items], ending.classes[items], ending.amounts[items]
            nodes, classes, amounts = map(np.concatenate, zip(own, handed_up, strict=True))
            part = NodeCounts.summed((level.stop - level.start, ending.shape[1]), nodes - level.start, classes, amounts)
            handed_up = self.parent[level].take(part.nodes), part.classes, part.amounts
            parts.append(part)
        return NodeCounts.joined(parts[::-1])

    @cached_property
    def span_parents(self) -> np.ndarray:
        return self.parent[self.spans[0]]

    def children(self, node: int) -> range:
        """Ghosts included."""
        return range(self.first_child[node], self.first_child[node + 1])

    def spans_at(self, node: int) -> np.ndarray:
        start, stop = self.span_parents.searchsorted(np.array([node, node + 1], self.parent.dtype))
        return self.spans[:, start:stop]

    def path(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        nodes = [int(node)]
        while nodes[-1]:
            nodes.append(int(self.parent[nodes[-1]]))
        return nodes[::-1]

    def branch_numbers(self, node: int) -> tuple[int, ...]:
        """Which branch to take at each split to get here. This outlasts regrowth below or beside the node."""
        return tuple(child - int(self.first_child[parent]) for parent, child in pairwise(self.path(node)))

    def follow(self, branch_numbers: tuple[int, ...]) -> int | None:
        node = 0
        for number in branch_numbers:
            if not 0 <= number < len(self.children(node)):
                return None
            node = self.children(node)[number]
        return node

    def below(self, node: int) -> np.ndarray:
        """A mask of this node and everything under it."""
        mask, start, stop = np.zeros(len(self), bool), node, node + 1
        while start < stop:
            mask[start:stop] = True
            start, stop = self.first_child[start], self.first_child[stop]
        return mask

    def reached_by(self, column: int, code: int) -> np.ndarray:
        """A mask of the nodes that a row can get to if it has this code in this column."""
        children, first, last = self.spans
        reached = np.append(True, self.column[self.parent[1:]] != column)
        reached[children[(first <= code) & (code <= last)]] = True
        for level in self.levels[1:]:
            reached[level] &= reached[self.parent[level]]
        return reached

    def summed_upwards(self, amounts: np.ndarray) -> np.ndarray:
        """For each node, the sum of `amounts` over it and everything under it."""
        totals = amounts.copy()
        for level in self.levels[:0:-1]:
            parents, starts = self.families(level)
            totals[parents] += np.add.reduceat(totals[level], starts)
        return totals

    def families(self, level: slice) -> tuple[np.ndarray, np.ndarray]:
        """The parents of a level's nodes, and where in the level each one's children start."""
        parents = self.parent[level]
        starts = np.flatnonzero(np.concatenate(([True], parents[1:] != parents[:-1])))
        return parents[starts], starts

    def walk(self, root: int = 0) -> Iterator[int]:
        """The live nodes, depth first."""
        waiting = [root]
        while waiting:
            yield (node := waiting.pop())
            if self.reason[node] == Reason.SPLIT:
                waiting.extend(reversed(self.children(node)))

    def cut(self, nodes: np.ndarray, reason: Reason) -> "Tree":
        reasons = self.reason.copy()
        reasons[nodes] = reason
        return replace(self, reason=reasons)

    def compact(self) -> "Tree":
        """The same tree without its ghosts, renumbered."""
        live = self.live
        number = (live.cumsum() - 1).astype(np.int32)
        spans = self.spans[:, live[self.spans[0]]]
        spans[0] = number[spans[0]]
        parent = number[self.parent[live]]
        parent[0] = -1
        column = np.where(self.is_split, self.column, -1)[live]
        costs = None if self.costs is None else self.costs[:, live]
        given = None if self.given_answers is None else self.given_answers[live]
        stats, reason = self.stats.take(live), self.reason[live]
        return Tree(parent, column, stats, reason, spans, self.class_weights, costs, self.rule, given)
