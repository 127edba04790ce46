"""A tree, or several, while they grow. Nodes and splits are numbered in the order in which they were made."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from id3core.learn.count.block import Block
from id3core.learn.count.subtraction import LargeNodes
from id3core.learn.grow.edits import Steering
from id3core.learn.grow.expansion import OPEN, Expander, Families
from id3core.progress import Progress
from id3core.threads import map_in_threads
from id3core.tree.counts import NodeCounts, first_of_each, ranges
from id3core.tree.tree import Reason, Tree

# Nodes are worked through in blocks that need about this many scratch numbers, so that they stay in cache.
BLOCK_SIZE = 2**21


class Growth:
    """Examining a node finds its split and makes its children, which then wait to be examined in turn.

    Which of the waiting nodes are examined, and which splits are kept in the end, is for the caller to say.
    """

    def __init__(self, splitter: Expander, steering: Steering, roots: Block, progress: Progress | None) -> None:
        self.splitter, self.steering, self._progress = splitter, steering, progress
        self._large, self._n_rows, self._n_rounds = LargeNodes(splitter.search), len(roots.rows), 0
        self._counts, self._all_counts = [roots.counts(splitter.search.data.is_own)], [roots.counts()]
        self._spans = [np.empty((3, 0), np.int32)]
        self.n_roots, none = len(roots), np.empty(0, np.intp)
        # By node: the split that made it, its depth, its best split or -1, and why it is a leaf if no split is kept.
        self.origin, self.depth, self.best = (
            np.full(len(roots), -1),
            np.zeros(len(roots), np.intp),
            np.full(len(roots), -1),
        )
        self.reason = splitter.reasons(self._counts[0], self.depth)
        # By split, as in Families. A split's children end where the next split's begin.
        self.node, self.column, self.gain, self.verdict = none, none, np.empty(0), np.empty(0, np.uint8)
        self.first_child = np.array([len(roots)])
        self.waiting = roots.take(np.flatnonzero(self.reason == OPEN))

    def examine(self, wanted: np.ndarray | None = None) -> None:
        """`wanted` is a mask of the waiting nodes, or None for all."""
        block, left = self.waiting, []
        if wanted is not None and not wanted.all():
            block, left = block.take(np.flatnonzero(wanted)), [block.take(np.flatnonzero(~wanted))]
        self.reason[block.nodes] = Reason.NO_CANDIDATE
        steered = self.steering.is_steered(block.nodes)
        found = [self._steered(block.take(np.array([place]))) for place in np.flatnonzero(steered)]
        found += self._searched(block.take(np.flatnonzero(~steered))) if not steered.all() else []
        born = self._add([families for families in found if families is not None])
        self.waiting = Block.joined(left + born) if left or born else block.take(np.empty(0, np.intp))
        self._large.keep_only(self.node.take(self.origin.take(self.waiting.nodes)) if len(self.node) else self.node)
        self._n_rounds += 1
        if self._progress:
            self._progress(1 - min(len(self.waiting.rows) / self._n_rows, 1) * 0.93**self._n_rounds)

    def _steered(self, block: Block) -> Families | None:
        if self.steering.wants_leaf(node := int(block.nodes[0])):
            self.reason[node] = Reason.FORCED_LEAF
            return None
        return self.steering.families(block, self.depth.take(block.nodes))

    def _searched(self, block: Block) -> list[Families | None]:
        origin = self.origin.take(block.nodes)
        parents, n_siblings = (
            np.append(self.node, -1).take(origin),
            np.append(np.diff(self.first_child), 0).take(origin),
        )
        is_counted = self._large.count(block, origin, parents, n_siblings)
        parts = list(self._blocks(block, is_counted))

        def decide(places: np.ndarray) -> Families | None:
            part = block.take(places)
            counted = self._large.stacked(part) if is_counted[places[0]] else None
            return self.splitter.best(part, self.depth.take(part.nodes), counted, alone=len(parts) == 1)

        return map_in_threads(decide, parts, len(block.rows))

    def _blocks(self, block: Block, is_counted: np.ndarray) -> Iterator[np.ndarray]:
        """Work grows with the most classes at any one node, so nodes with many are kept apart from those with few."""
        search, sizes = self.splitter.search, block.sizes
        n_classes = block.runs.starts[1:] - block.runs.starts[:-1]
        needs = 4 * sizes
        for group in search.groups:
            cells = sizes * len(group.indexes)
            counting = np.where(is_counted, 0, cells) if group.is_narrow else cells
            needs = np.maximum(needs, counting + np.minimum(cells, group.width) * (n_classes // 2 + 4))
        bands = is_counted.astype(np.intp)
        if search.data.n_classes >= 8 and needs.sum() > BLOCK_SIZE / 8:
            bands += 2 * np.ceil(np.log2(n_classes)).astype(np.intp) * ~is_counted
        order = bands.argsort(kind="stable")
        is_first = first_of_each((needs.take(order).cumsum() - 1) // BLOCK_SIZE) | first_of_each(bands.take(order))
        return (order[start:stop] for start, stop in pairwise([*np.flatnonzero(is_first).tolist(), len(order)]))

    def _add(self, found: list[Families]) -> list[Block]:
        """Gives the new splits and nodes their numbers, and returns those that wait."""
        if not found:
            return []
        n_splits, n_nodes, origins, born = len(self.node), len(self.origin), [], []
        for families in found:
            families.spans[0] += n_nodes
            origins.append(families.split + n_splits)
            born.append(replace(families.waiting, nodes=families.waiting.nodes + n_nodes))
            self.steering.descend(families, n_nodes)
            n_splits, n_nodes = n_splits + len(families.node), n_nodes + len(families.split)
        self._spans += [families.spans for families in found]
        self._counts += [families.counts for families in found]
        self._all_counts += [families.all_counts for families in found]

        first_split, first_node, origin = len(self.node), len(self.origin), np.concatenate(origins)
        for name in ("node", "column", "gain", "verdict", "reason"):
            setattr(self, name, np.concatenate([getattr(self, name), *(getattr(families, name) for families in found)]))
        starts = np.flatnonzero(first_of_each(origin)) + first_node
        self.first_child = np.concatenate([self.first_child[:-1], starts, [n_nodes]])
        self.origin = np.concatenate([self.origin, origin])
        self.depth = np.concatenate([self.depth, self.depth.take(self.node.take(origin)) + 1])
        self.best = np.concatenate([self.best, np.full(len(origin), -1)])
        firsts = np.flatnonzero(np.concatenate([families.rank for families in found]) == 0) + first_split
        self.best[self.node.take(firsts)] = firsts
        return born

    def counts(self) -> tuple[NodeCounts, NodeCounts]:
        """Those of the rows that are evidence, and of all rows."""
        if len(self._counts) > 1:
            self._counts, same = [NodeCounts.joined(self._counts)], self.splitter.search.data.is_own is None
            self._all_counts = [self._counts[0] if same else NodeCounts.joined(self._all_counts)]
        return self._counts[0], self._all_counts[0]

    def leaf_reasons(self) -> np.ndarray:
        """(nodes,) Why each is a leaf, if none of its splits is kept."""
        verdicts = np.where(self.verdict == Reason.SPLIT, np.uint8(Reason.MAX_LEAVES), self.verdict)
        reasons = np.where(self.best >= 0, np.append(verdicts, np.uint8(0)).take(self.best), self.reason)
        reasons[reasons == OPEN] = Reason.MAX_LEAVES
        return reasons

    def trees(self, kept: np.ndarray) -> Iterator[tuple[Tree, np.ndarray]]:
        """For each root, the tree of these splits, and each of its nodes' number here.

        A leaf whose best split was refused or not kept has that split's children as ghosts.
        """
        shown, reason = self.best.copy(), self.leaf_reasons()
        shown[self.node.take(kept)], reason[self.node.take(kept)] = kept, Reason.SPLIT
        spans, counts = np.concatenate(self._spans, axis=1), self.counts()[0]
        for root in range(self.n_roots):
            nodes, is_live = self._breadth_first(root, shown, reason == Reason.SPLIT)
            has_children = np.flatnonzero(is_live & (shown.take(nodes) >= 0))
            splits, column, reasons = shown.take(nodes.take(has_children)), np.full(len(nodes), -1), reason.take(nodes)
            column[has_children] = self.column.take(splits)
            parent = np.append(-1, has_children.repeat(np.diff(self.first_child).take(splits)))
            reasons[~is_live & (reasons != Reason.PURE)] = Reason.NOT_GROWN
            in_order = np.array_equal(nodes, np.arange(len(shown)))
            own = (counts, spans) if in_order else (counts.take(nodes), self._spans_of(spans, splits, nodes))
            yield Tree(parent.astype(np.int32), column.astype(np.int32), own[0], reasons, own[1]), nodes

    def _spans_of(self, spans: np.ndarray, splits: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        """Those of some splits, with their children numbered by their places in `nodes`."""
        n_spans = np.bincount(self.origin.take(spans[0]), minlength=len(self.node))
        own = spans.take(ranges((n_spans.cumsum() - n_spans).take(splits), n_spans.take(splits)), axis=1)
        number = np.empty(len(self.origin), np.int32)
        number[nodes] = np.arange(len(nodes))
        own[0] = number.take(own[0])
        return own

    def _breadth_first(self, root: int, shown: np.ndarray, is_split: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        levels, live, n_children = [np.array([root])], [np.ones(1, bool)], np.diff(self.first_child)
        while len(parents := levels[-1].compress(live[-1] & (shown.take(levels[-1]) >= 0))):
            splits = shown.take(parents)
            levels.append(ranges(self.first_child.take(splits), n_children.take(splits)))
            live.append(is_split.take(parents).repeat(n_children.take(splits)))
        return np.concatenate(levels), np.concatenate(live)
