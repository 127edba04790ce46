"""Cutting a grown tree back. The rules of post-pruning differ only in what a leaf costs, and in who wins a tie."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from id3core.errors import DataError
from id3core.learn.grow.edits import protected_nodes
from id3core.learn.prune.leaf_costs import leaf_costs, margin
from id3core.learn.split.criteria import CLOSE_TIE, TIE
from id3core.settings import Settings
from id3core.settings.targets import settings_for
from id3core.tree.counts import NodeCounts
from id3core.tree.tree import NodeStats, Reason, Tree

COLLAPSE_MARGIN = 1e-3


def post_prune(tree: Tree, settings: Settings, judged: NodeStats | None = None) -> Tree:
    """`judged` are the rows to count errors on, where those are not the tree's own.

    They are the validation rows of reduced-error pruning, or else the own and extra rows together.
    """
    is_cut, as_leaf, with_split = prunings(tree, [settings], judged)
    cut = is_cut[:, 0]
    costs = np.array([as_leaf[:, 0], with_split[:, 0]])
    pruned = tree.cut(cut, Reason.POST_PRUNED)
    if settings.prune_rule == "c4.5":
        pruned = pruned.cut(cut & collapsed(tree, judged), Reason.COLLAPSED)
    if tree.costs is not None:  # those that pre-pruning went by
        costs = np.where(tree.reason == Reason.NO_BETTER, tree.costs, costs)
    return replace(pruned, costs=costs)


def prunings(
    tree: Tree, variants: Sequence[Settings], judged: NodeStats | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(nodes, variants) Whether a node is cut, what it costs as a leaf, and what it costs with its split."""
    if judged is None and variants[0].extra_rows and len(tree) > 1:
        raise DataError("A model does not keep its extra rows, which pruning needs. Train again with post_prune=True.")
    is_of_classes = isinstance(tree.stats, NodeCounts)
    variants = [settings_for("class" if is_of_classes else "amount", settings) for settings in variants]
    sizes, errors = sizes_and_errors(tree, judged)
    price_unit = 1.0 if is_of_classes else errors[0]
    as_leaf = np.column_stack([leaf_costs(sizes, errors, settings, price_unit) for settings in variants])
    with_split = np.zeros(as_leaf.shape)
    if judged is not None:
        with_split += errors_without_a_branch(tree, judged)[:, None]

    # A split stays if it costs no more than its bar.
    tie = _tie(tree, as_leaf.T)
    bar = as_leaf - np.array([margin(settings, own) for settings, own in zip(variants, tie, strict=True)]).T
    if by_c45 := [at for at, settings in enumerate(variants) if settings.prune_rule == "c4.5"]:
        bar[np.flatnonzero(collapsed(tree, judged))[:, None], by_c45] = -np.inf
    bar[~tree.is_split] = np.inf
    bar[protected_nodes(tree, variants[0])] = np.inf

    cheapest = as_leaf.copy()
    for level in tree.levels[:0:-1]:
        parents, starts = tree.families(level)
        subtree = with_split[parents] + np.add.reduceat(cheapest[level], starts)
        with_split[parents] = subtree
        stays = tree.is_split[parents, None] & (subtree <= bar[parents])
        cheapest[parents] = np.where(stays, subtree, as_leaf[parents])
    return with_split > bar, as_leaf, with_split


def _tie(tree: Tree, costs: np.ndarray) -> np.ndarray:
    """How far a cost may be from each of these and still be equal. Squared errors can have any scale."""
    if isinstance(tree.stats, NodeCounts):
        return np.full((*costs.shape[:-1], 1), TIE)
    return np.maximum(100 * CLOSE_TIE * costs, np.finfo(float).tiny)


def collapsed(tree: Tree, judged: NodeStats | None) -> np.ndarray:
    """A mask of the splits whose whole subtree makes no fewer training errors than they would alone."""
    errors = sizes_and_errors(tree, judged)[1]
    return tree.is_split & (tree.summed_upwards(errors * tree.is_leaf) >= errors - COLLAPSE_MARGIN)


def pre_prune_on(tree: Tree, settings: Settings, validation: NodeStats) -> Tree:
    """Refuses each split that, with its children as leaves, makes no fewer errors on the validation rows.

    No verdict depends on what grows below, so it can be reached after growth just as well.
    """
    as_leaf = sizes_and_errors(tree, validation)[1]
    with_split = np.bincount(tree.parent[1:], as_leaf[1:], len(tree)) + errors_without_a_branch(tree, validation)
    refused = tree.is_split & (with_split > as_leaf - _tie(tree, as_leaf))
    refused[protected_nodes(tree, settings)] = False
    return replace(tree.cut(refused, Reason.NO_BETTER), costs=np.array([as_leaf, with_split]))


def sizes_and_errors(tree: Tree, judged: NodeStats | None) -> tuple[np.ndarray, np.ndarray]:
    """(nodes,) The weight of the rows at each node, and its loss on them as a leaf: errors, or squared error."""
    rows = _weighted(tree, judged)
    return rows.totals, rows.losses(tree.own_answers)


def errors_without_a_branch(tree: Tree, judged: NodeStats) -> np.ndarray:
    """(nodes,) A row that finds no branch at a split is answered by the split itself."""
    rows = _weighted(tree, judged)
    passed_on = rows.losses(tree.own_answers.take(tree.parent))
    return rows.losses(tree.own_answers) - np.bincount(tree.parent[1:], passed_on[1:], len(tree))


def _weighted(tree: Tree, judged: NodeStats | None) -> NodeStats:
    """The judged rows, or else the tree's own, with any class weights."""
    if judged is None:
        return tree.weighted_stats
    return judged.times(tree.class_weights) if isinstance(judged, NodeCounts) else judged
