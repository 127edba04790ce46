"""Taking splits in the order of how much each one gains."""

import heapq
from collections.abc import Iterator, Sequence
from math import inf

import numpy as np

from id3core.learn.split.criteria import rounded_gains, total_impurities
from id3core.tree.tree import Tree


def best_first(
    root: int, split_at: Sequence[int], gains: Sequence[float], first_child: Sequence[int], max_leaves: float = inf
) -> Iterator[int]:
    """Always next the split that gains most, then the highest, then the leftmost. One that would not fit is skipped.

    `split_at` gives each node's split, or -1. `gains` and `first_child` are by split.
    """
    # Each item is a split after what it is ranked by: its gain negated, its depth and its path.
    waiting: list[tuple[float, int, tuple[int, ...], int]] = []
    if split_at[root] >= 0:
        waiting.append((0.0, 0, (), split_at[root]))
    n_leaves = 1
    while waiting and n_leaves < max_leaves:
        _, depth, path, split = heapq.heappop(waiting)
        children = range(first_child[split], first_child[split + 1])
        if n_leaves + len(children) - 1 > max_leaves:
            continue
        n_leaves += len(children) - 1
        yield split
        for child in children:
            if (below := split_at[child]) >= 0:
                heapq.heappush(waiting, (-gains[below], depth + 1, (*path, child), below))


def split_gains(tree: Tree, criterion: str) -> np.ndarray:
    """(nodes,) Rows times gain for each node with children."""
    stats = tree.weighted_stats
    before = total_impurities(stats, criterion)
    after = np.bincount(tree.parent[1:], before[1:], len(tree))
    return rounded_gains(before - after, stats)


def split_order(tree: Tree, gains: np.ndarray) -> Iterator[int]:
    """A tree's live splits, best first. `gains` are from `split_gains`."""
    split_at = np.where(tree.is_split, np.arange(len(tree)), -1).tolist()
    return best_first(0, split_at, gains.tolist(), tree.first_child.tolist())
