"""A tree, or several, while they grow. Nodes and splits are numbered in the order in which they were made."""

from collections.abc import Iterator, Sequence

import numpy as np

from id3core.learn.coded import Coded
from id3core.learn.count.subtraction import Lineage
from id3core.learn.grow.expansion import OPEN, Expansion
from id3core.learn.grow.spans import spans_of
from id3core.learn.split.best_splits import Branches
from id3core.tree.counts import ranges
from id3core.tree.tree import NodeStats, Reason, Tree

NO_SPLIT = -1


class GrowingTree:
    """It records every split that was found. Which of them are kept is for the caller to say, at the end."""

    def __init__(self, own_stats: NodeStats, all_stats: NodeStats, reasons: np.ndarray) -> None:
        """The arguments describe the roots."""
        self.n_roots = len(reasons)
        # By node.
        self.origin = np.full(self.n_roots, NO_SPLIT)  # the split that made it
        self.depth = np.zeros(self.n_roots, np.intp)
        self.best_split = np.full(self.n_roots, NO_SPLIT)
        self.reason = reasons  # why it is a leaf, if it has no split
        # By split, as in Expansion.
        self.node = np.empty(0, np.intp)
        self.column = np.empty(0, np.intp)
        self.gain = np.empty(0)
        self.rank = np.empty(0, np.intp)
        self.verdict = np.empty(0, np.uint8)
        self.first_child = np.array([self.n_roots])  # a split's children end where the next split's begin

        self._has_extra_rows = all_stats is not own_stats
        self._own_stats = [own_stats]
        self._all_stats = [all_stats]
        self._branches: list[Branches] = []

    @property
    def n_nodes(self) -> int:
        return len(self.origin)

    @property
    def n_splits(self) -> int:
        return len(self.node)

    def add(self, expansions: list[Expansion]) -> list[int]:
        """Gives the new splits and nodes their numbers, and returns that of each expansion's first child."""
        first_nodes, origins, last_children = [], [], []
        next_node, next_split = self.n_nodes, self.n_splits
        for expansion in expansions:
            first_nodes.append(next_node)
            origins.append(expansion.children.split + next_split)
            last_children.append(expansion.children.branches.n_branches.cumsum() + next_node)
            best = (expansion.rank == 0).nonzero()[0]
            self.best_split[expansion.node.take(best)] = best + next_split
            self._own_stats.append(expansion.own_stats)
            self._all_stats.append(expansion.all_stats)
            self._branches.append(expansion.children.branches.narrowed())
            next_node += len(expansion.reason)
            next_split += len(expansion.node)

        self.best_split = np.concatenate([self.best_split, np.full(next_node - self.n_nodes, NO_SPLIT)])
        self.origin = np.concatenate([self.origin, *origins])
        self.depth = np.concatenate([self.depth] + [expansion.depth for expansion in expansions])
        self.reason = np.concatenate([self.reason] + [expansion.reason for expansion in expansions])
        self.node = np.concatenate([self.node] + [expansion.node for expansion in expansions])
        self.column = np.concatenate([self.column] + [expansion.column for expansion in expansions])
        self.gain = np.concatenate([self.gain] + [expansion.gain for expansion in expansions])
        self.rank = np.concatenate([self.rank] + [expansion.rank for expansion in expansions])
        self.verdict = np.concatenate([self.verdict] + [expansion.verdict for expansion in expansions])
        self.first_child = np.concatenate([self.first_child, *last_children])
        return first_nodes

    def lineage(self, nodes: np.ndarray) -> Lineage:
        origins = self.origin.take(nodes)
        parents = np.append(self.node, -1).take(origins)
        n_siblings = np.append(np.diff(self.first_child), 0).take(origins)
        return Lineage(nodes, origins, parents, n_siblings)

    def stats(self) -> tuple[NodeStats, NodeStats]:
        """Of every node: for the user's own rows, and with any extra rows."""
        self._own_stats = [_joined(self._own_stats)]
        self._all_stats = [_joined(self._all_stats)] if self._has_extra_rows else list(self._own_stats)
        return self._own_stats[0], self._all_stats[0]

    def best_gains(self) -> np.ndarray:
        """(nodes,) Rows times gain for each node's best split, or 0."""
        return np.append(self.gain, 0).take(self.best_split)

    def leaf_reasons(self) -> np.ndarray:
        """(nodes,) Why each is a leaf, if none of its splits is kept."""
        reasons = self.reason.copy()
        with_a_split = (self.best_split != NO_SPLIT).nonzero()[0]
        reasons[with_a_split] = self.verdict.take(self.best_split.take(with_a_split))
        not_refused = ((reasons == OPEN) | (reasons == Reason.SPLIT)).nonzero()[0]
        reasons[not_refused] = Reason.MAX_LEAVES
        return reasons

    def trees(self, kept: np.ndarray, coded: Sequence[Coded], shares_gaps: bool) -> Iterator[tuple[Tree, np.ndarray]]:
        """For each root, the tree of the `kept` splits, and each of its nodes' number here.

        A leaf whose best split was refused or not kept has that split's children as ghosts.
        """
        shown_split = self.best_split.copy()
        shown_split[self.node.take(kept)] = kept
        all_reasons = self.leaf_reasons()
        all_reasons[self.node.take(kept)] = Reason.SPLIT
        all_spans = self._spans(coded, shares_gaps)
        own_stats = self.stats()[0]
        n_children = np.diff(self.first_child)

        for root in range(self.n_roots):
            nodes, is_live = self._breadth_first(root, shown_split, all_reasons == Reason.SPLIT)
            parents = (is_live & (shown_split.take(nodes) != NO_SPLIT)).nonzero()[0]
            splits = shown_split.take(nodes.take(parents))
            parent = np.append(-1, parents.repeat(n_children.take(splits))).astype(np.int32)
            column = np.full(len(nodes), -1, np.int32)
            column[parents] = self.column.take(splits)
            reasons = all_reasons.take(nodes)
            reasons[~is_live & (reasons != Reason.PURE)] = Reason.NOT_GROWN
            spans = self._renumbered_spans(all_spans, splits, nodes)
            yield Tree(parent, column, own_stats.take(nodes), reasons, spans), nodes

    def _spans(self, coded: Sequence[Coded], shares_gaps: bool) -> np.ndarray:
        if not self._branches:
            return np.empty((3, 0), np.int32)
        child_weights = self.stats()[1].totals[self.n_roots :]
        spans = spans_of(Branches.joined(self._branches), self.column, coded, child_weights, shares_gaps)
        spans[0] += self.n_roots
        return spans

    def _renumbered_spans(self, spans: np.ndarray, splits: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        """Those of some splits, with their children numbered by their places in `nodes`."""
        n_spans = np.bincount(self.origin.take(spans[0]), minlength=self.n_splits)
        first_spans = n_spans.cumsum() - n_spans
        own = spans.take(ranges(first_spans.take(splits), n_spans.take(splits)), axis=1)
        place_of_node = np.empty(self.n_nodes, np.int32)
        place_of_node[nodes] = np.arange(len(nodes))
        own[0] = place_of_node.take(own[0])
        return own

    def _breadth_first(self, root: int, shown_split: np.ndarray, is_split: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The nodes of one tree, and which of them are live."""
        n_children = np.diff(self.first_child)
        has_split = shown_split != NO_SPLIT
        levels = [np.array([root])]
        is_live = [np.ones(1, bool)]
        while len(parents := levels[-1].compress(is_live[-1] & has_split.take(levels[-1]))):
            splits = shown_split.take(parents)
            family_sizes = n_children.take(splits)
            levels.append(ranges(self.first_child.take(splits), family_sizes))
            is_live.append(is_split.take(parents).repeat(family_sizes))
        return np.concatenate(levels), np.concatenate(is_live)


def _joined(parts: list[NodeStats]) -> NodeStats:
    return parts[0] if len(parts) == 1 else type(parts[0]).joined(parts)  # type: ignore[arg-type]
