"""Post-pruning. The rules differ only in what a leaf costs, and in who wins a tie."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from id3core.errors import DataError
from id3core.learn.measures import TIE
from id3core.learn.steering import protected_nodes
from id3core.settings import Settings
from id3core.tree.tree import Reason, Tree


def post_prune(tree: Tree, settings: Settings, judging: np.ndarray | None = None) -> Tree:
    """`judging` is (nodes, classes): the rows to count errors on, where those are not the tree's own.

    They are the held-out rows of reduced-error pruning, or else the own and extra rows together.
    """
    cut, as_leaf, with_split = (part[:, 0] for part in prunings(tree, [settings], judging))
    return replace(tree.cut(cut, Reason.POST_PRUNED), costs=np.array([as_leaf, with_split]))


def prunings(
    tree: Tree, variants: Sequence[Settings], judging: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(nodes, variants) Whether a node is cut, what it costs as a leaf, and what it costs with its split."""
    if judging is None and variants[0].extra_rows and len(tree) > 1:
        raise DataError("A model does not keep its extra rows, which pruning needs. Train again with post_prune=True.")
    sizes, errors = _sizes_and_errors(tree, judging)
    as_leaf = np.column_stack([_leaf_costs(sizes, errors, settings) for settings in variants])
    with_split = np.zeros(as_leaf.shape)
    if judging is not None:  # a row that finds no branch at a split is answered by the split itself
        with_split += _sizes_and_errors(tree, _stopping_at(tree, judging))[1][:, None]
    may_cut = tree.is_split.copy()
    may_cut[protected_nodes(tree, variants[0])] = False
    bar = as_leaf + [TIE if settings.prune_rule == "pessimistic" else -TIE for settings in variants]
    bar[~may_cut] = np.inf
    best = as_leaf.copy()
    for level in tree.levels[:0:-1]:
        parents, starts = tree.families(level)
        with_split[parents] = subtree = with_split[parents] + np.add.reduceat(best[level], starts)
        best[parents] = np.where(tree.is_split[parents, None] & (subtree <= bar[parents]), subtree, as_leaf[parents])
    return with_split > bar, as_leaf, with_split


def _leaf_costs(sizes: np.ndarray, errors: np.ndarray, settings: Settings) -> np.ndarray:
    if settings.prune_rule == "error-based":
        return sizes * upper_error_rate(errors, sizes, settings.confidence)
    return (
        errors + {"pessimistic": 0.5, "cost-complexity": settings.leaf_price, "reduced-error": 0}[settings.prune_rule]
    )


def upper_error_rate(errors: np.ndarray, sizes: np.ndarray, confidence: float) -> np.ndarray:
    """The error rate at which so few errors have probability `confidence`: the exact binomial limit."""
    from scipy.special import betaincinv

    pairs, pair_of_node = np.unique(errors + 1j * sizes, return_inverse=True)  # most nodes repeat a few small pairs
    return betaincinv(pairs.real + 1, pairs.imag - pairs.real, 1 - confidence)[pair_of_node]


def _sizes_and_errors(tree: Tree, counts: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    if counts is None:
        weighted = tree.weighted_counts[:]
    else:
        weighted = counts * (1.0 if tree.class_weights is None else tree.class_weights)
    sizes = weighted.sum(axis=1)
    return sizes, sizes - weighted[np.arange(len(tree)), tree.majorities]


def _stopping_at(tree: Tree, passing: np.ndarray) -> np.ndarray:
    stopping = passing.copy()
    np.subtract.at(stopping, tree.parent[1:], passing[1:])
    return stopping
