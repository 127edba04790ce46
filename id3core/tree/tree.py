"""A decision tree as flat arrays."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from itertools import pairwise

import numpy as np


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


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes are numbered breadth first from the root, 0, so a node's children are neighbours.

    Pruning only changes `reason`. The nodes that it cuts off keep their numbers, and are ghosts: `live` is false there.
    Every split is a column and a map from code to child, held as spans sorted by parent and then by code.
    """

    parent: np.ndarray  # (nodes,) -1 at the root
    column: np.ndarray  # (nodes,) the column that the children divide on, or -1
    counts: np.ndarray  # (nodes, classes) training rows
    reason: np.ndarray  # (nodes,) a Reason
    spans: np.ndarray  # (3, spans) a child, and the first and last of a run of codes that lead to it
    class_weights: np.ndarray | None = None  # (classes,)
    costs: np.ndarray | None = None  # (2, nodes) what post-pruning charged each node as a leaf, and with its split

    def __len__(self) -> int:
        return len(self.parent)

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
    def weighted_counts(self) -> np.ndarray:
        # Rounded, so that classes of equal weight tie exactly.
        return self.counts if self.class_weights is None else (self.counts * self.class_weights).round(9)

    @cached_property
    def answers(self) -> np.ndarray:
        return self.weighted_counts.argmax(axis=1)

    @cached_property
    def span_parents(self) -> np.ndarray:
        return self.parent[self.spans[0]]

    def shares(self, nodes: np.ndarray | int) -> np.ndarray:
        counts = self.weighted_counts[nodes]
        return counts / counts.sum(axis=-1, keepdims=True)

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
        return Tree(parent, column, self.counts[live], self.reason[live], spans, self.class_weights, costs)
