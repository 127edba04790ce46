"""Cutting a grown tree back. The rules of post-pruning differ only in what a leaf costs, and in who wins a tie."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from id3core.errors import DataError
from id3core.learn.grow.edits import protected_nodes
from id3core.learn.prune.leaf_costs import leaf_costs, margin
from id3core.learn.split.criteria import TIE
from id3core.settings import Settings
from id3core.tree.counts import NodeCounts
from id3core.tree.tree import Reason, Tree

COLLAPSE_MARGIN = 1e-3


def post_prune(tree: Tree, settings: Settings, judged: NodeCounts | None = None) -> Tree:
    """`judged` are the rows to count errors on, where those are not the tree's own.

    They are the validation rows of reduced-error pruning, or else the own and extra rows together.
    """
    cut, as_leaf, with_split = (part[:, 0] for part in prunings(tree, [settings], judged))
    costs, pruned = np.array([as_leaf, with_split]), tree.cut(cut, Reason.POST_PRUNED)
    if settings.prune_rule == "c4.5":
        pruned = pruned.cut(cut & collapsed(tree, judged), Reason.COLLAPSED)
    if tree.costs is not None:  # those that pre-pruning went by
        costs = np.where(tree.reason == Reason.NO_BETTER, tree.costs, costs)
    return replace(pruned, costs=costs)


def prunings(
    tree: Tree, variants: Sequence[Settings], judged: NodeCounts | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(nodes, variants) Whether a node is cut, what it costs as a leaf, and what it costs with its split."""
    if judged is None and variants[0].extra_rows and len(tree) > 1:
        raise DataError("A model does not keep its extra rows, which pruning needs. Train again with post_prune=True.")
    sizes, errors = sizes_and_errors(tree, judged)
    as_leaf = np.column_stack([leaf_costs(sizes, errors, settings) for settings in variants])
    with_split = np.zeros(as_leaf.shape)
    if judged is not None:
        with_split += errors_without_a_branch(tree, judged)[:, None]
    # A split stays if it costs no more than its bar.
    bar = as_leaf - [margin(settings) for settings in variants]
    if by_c45 := [at for at, settings in enumerate(variants) if settings.prune_rule == "c4.5"]:
        bar[np.flatnonzero(collapsed(tree, judged))[:, None], by_c45] = -np.inf
    bar[~tree.is_split] = bar[protected_nodes(tree, variants[0])] = np.inf
    best = as_leaf.copy()
    for level in tree.levels[:0:-1]:
        parents, starts = tree.families(level)
        with_split[parents] = subtree = with_split[parents] + np.add.reduceat(best[level], starts)
        best[parents] = np.where(tree.is_split[parents, None] & (subtree <= bar[parents]), subtree, as_leaf[parents])
    return with_split > bar, as_leaf, with_split


def collapsed(tree: Tree, judged: NodeCounts | None) -> np.ndarray:
    """A mask of the splits whose whole subtree makes no fewer training errors than they would alone."""
    errors = sizes_and_errors(tree, judged)[1]
    return tree.is_split & (tree.summed_upwards(errors * tree.is_leaf) >= errors - COLLAPSE_MARGIN)


def pre_prune_on(tree: Tree, settings: Settings, validation: NodeCounts) -> Tree:
    """Refuses each split that, with its children as leaves, makes no fewer errors on the validation rows.

    No verdict depends on what grows below, so it can be reached after growth just as well.
    """
    as_leaf = sizes_and_errors(tree, validation)[1]
    with_split = np.bincount(tree.parent[1:], as_leaf[1:], len(tree)) + errors_without_a_branch(tree, validation)
    refused = tree.is_split & (with_split > as_leaf - TIE)
    refused[protected_nodes(tree, settings)] = False
    return replace(tree.cut(refused, Reason.NO_BETTER), costs=np.array([as_leaf, with_split]))


def sizes_and_errors(tree: Tree, judged: NodeCounts | None) -> tuple[np.ndarray, np.ndarray]:
    """(nodes,) The weight of the rows at each node, and of those that are not of its majority class."""
    weighted = tree.weighted_counts if judged is None else judged.times(tree.class_weights)
    return weighted.totals, weighted.totals - weighted.of_class(tree.majorities)


def errors_without_a_branch(tree: Tree, judged: NodeCounts) -> np.ndarray:
    """(nodes,) A row that finds no branch at a split is answered by the split itself."""
    weighted = judged.times(tree.class_weights)
    passed_on = weighted.totals - weighted.of_class(tree.majorities.take(tree.parent))
    return sizes_and_errors(tree, judged)[1] - np.bincount(tree.parent[1:], passed_on[1:], len(tree))
