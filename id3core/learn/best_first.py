"""Ordering a tree's splits by how much each one gains."""

import heapq
from collections.abc import Iterator, Sequence

import numpy as np

from id3core.learn.measures import impurity_mass
from id3core.tree.tree import Reason, Tree


def split_gains(tree: Tree, criterion: str) -> np.ndarray:
    """(nodes,) Rows times gain for each node with children."""
    mass = impurity_mass(tree.weighted_counts.T, criterion)
    return (mass - np.bincount(tree.parent[1:], mass[1:], len(tree))).round(7)


def split_order(tree: Tree, criterion: str, max_leaves: int | None = None, first: Sequence[int] = ()) -> Iterator[int]:
    """The live splits, always taking next the one that gains most. One that would exceed `max_leaves` is skipped."""
    gains = split_gains(tree, criterion)
    gains[list(first)] = np.inf
    waiting, n_leaves = [(0.0, 0)] if tree.is_split[0] else [], 1
    while waiting:
        _, node = heapq.heappop(waiting)
        children = tree.children(node)
        if max_leaves is not None and n_leaves + len(children) - 1 > max_leaves:
            continue
        n_leaves += len(children) - 1
        yield node
        for child in children:
            if tree.is_split[child]:
                heapq.heappush(waiting, (-gains[child], child))


def limit_leaves(tree: Tree, criterion: str, max_leaves: int, protected: Sequence[int]) -> Tree:
    kept = np.zeros(len(tree), bool)
    kept[list(split_order(tree, criterion, max_leaves, protected))] = True
    return tree.cut(tree.is_split & ~kept & np.append(True, kept[tree.parent[1:]]), Reason.MAX_LEAVES)
