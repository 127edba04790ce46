"""Cutting many settings' trees out of one grown tree, which is far quicker than growing each."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from id3core.learn.fit import Grown, growth_settings
from id3core.learn.prune.pruning import prunings
from id3core.learn.split.significance import split_tests
from id3core.settings import Settings
from id3core.tree.tree import Reason, Tree

ANY_P = 1.0  # the significance that refuses no split


def ways_to_grow(variants: Sequence[Settings]) -> dict[Settings, list[int]]:
    """The trees that must be grown, each with the positions of the variants that can be cut out of it."""
    if len(variants) == 1:
        return {growth_settings(variants[0]): [0]}
    most_leaves = max(settings.max_leaves or 0 for settings in variants)
    ways = defaultdict(list)
    for position, settings in enumerate(variants):
        loosened: dict[str, object] = {"shrinkage": 0}
        if _can_test_later(settings):
            loosened |= {"pre_prune": False, "significance": Settings.significance}
        if _grows_best_first(settings):
            loosened["max_leaves"] = most_leaves
        ways[growth_settings(settings).but(**loosened)].append(position)
    return dict(ways)


def kept_splits(grown: Grown, way: Settings, variants: Sequence[Settings]) -> np.ndarray:
    """(nodes, variants) Whether a node of the tree that `way` grew is a split in each variant's own tree."""
    stopped_alike = defaultdict(list)
    for position, settings in enumerate(variants):
        significance = settings.significance if settings.pre_prune and not way.pre_prune else ANY_P
        stopped_alike[significance, settings.max_leaves].append(position)
    tested = [significance for significance, _ in stopped_alike if significance < ANY_P]
    highest_p = _highest_p(grown.fitted.tree, max(tested, default=-1))

    splits = np.empty((len(grown.fitted.tree), len(variants)), bool)
    for (significance, max_leaves), positions in stopped_alike.items():
        tree = grown.fitted.tree
        if max_leaves is not None and max_leaves != way.max_leaves:
            tree = grown.limited(max_leaves).fitted.tree
        if significance < ANY_P:
            tree = tree.cut(tree.is_split & (highest_p > significance), Reason.PRE_PRUNED)
        splits[:, positions] = tree.is_split[:, None]
        if pruned := [position for position in positions if variants[position].post_prune]:
            is_cut = prunings(tree, [variants[position] for position in pruned], grown.judged)[0]
            splits[:, pruned] &= ~is_cut
    for level in grown.fitted.tree.levels[1:]:
        splits[level] &= splits[grown.fitted.tree.parent[level]]
    return splits


def sizes(grown: Grown, splits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(variants,) The leaves and the nodes of the trees that keep these splits."""
    branches = np.diff(grown.fitted.tree.first_child) + grown.fitted.n_empty_branches
    nodes = 1 + summed_over(splits, branches)
    return nodes - splits.sum(axis=0), nodes


def summed_over(splits: np.ndarray, per_node: np.ndarray) -> np.ndarray:
    """(variants,) Unlike a matrix product, this makes no copy of `splits` as numbers."""
    return np.einsum("n,nv->v", per_node.astype(float), splits)


def _can_test_later(settings: Settings) -> bool:
    """A test of significance only stops growth, unless it also shapes the splits or leaves room under a limit."""
    shapes_splits = settings.chooses_by_test or settings.category_splits == "merged"
    return settings.pre_prune_rule != "reduced-error" and not shapes_splits and settings.max_leaves is None


def _grows_best_first(settings: Settings) -> bool:
    return settings.max_leaves is not None and settings.leaf_choice == "gain" and settings.lookahead == 1


def _highest_p(tree: Tree, loosest: float) -> np.ndarray:
    """(nodes,) The highest p of the splits down to each one. Nothing is tested below a p that is above `loosest`."""
    p = np.zeros(len(tree))
    for level in tree.levels[1:]:
        p[level] = p[tree.parent[level]]
        children = level.start + np.flatnonzero(p[level] <= loosest)
        if not len(children):
            break
        parents = tree.parent[children]
        tested = np.unique(parents)
        p[tested] = np.maximum(p[tested], split_tests(tree.stats.take(children), parents).p)
        p[children] = p[parents]
    return p
