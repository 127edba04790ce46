"""Post-pruning. The rules differ only in what a leaf costs, and in who wins a tie."""

from dataclasses import replace

import numpy as np

from id3core.learn.measures import TIE
from id3core.learn.steering import protected_nodes
from id3core.settings import Settings
from id3core.tree.tree import Reason, Tree


def post_prune(tree: Tree, settings: Settings, held_out: np.ndarray | None = None) -> Tree:
    """`held_out` is for reduced-error pruning: the (nodes, classes) counts of rows that growth did not see."""
    as_leaf = _leaf_costs(tree, settings, held_out)
    # Held-out rows that find no branch at a split are answered by the split itself.
    with_split = np.zeros(len(tree)) if held_out is None else _errors(tree, _stopping_at(tree, held_out))
    may_cut = tree.is_split.copy()
    may_cut[protected_nodes(tree, settings)] = False
    margin = TIE if settings.prune_rule == "pessimistic" else -TIE
    best, cut = as_leaf.copy(), np.zeros(len(tree), bool)
    for level in tree.levels[:0:-1]:
        parents, starts = tree.families(level)
        subtree, leaf = with_split[parents] + np.add.reduceat(best[level], starts), as_leaf[parents]
        with_split[parents] = subtree
        cut[parents] = cutting = may_cut[parents] & (subtree > leaf + margin)
        best[parents] = np.where(tree.is_split[parents] & ~cutting, subtree, leaf)
    return replace(tree.cut(cut, Reason.POST_PRUNED), costs=np.array([as_leaf, with_split]))


def _leaf_costs(tree: Tree, settings: Settings, held_out: np.ndarray | None) -> np.ndarray:
    if held_out is not None:
        return _errors(tree, held_out)
    sizes = tree.weighted_counts.sum(axis=1)
    errors = sizes - tree.weighted_counts.max(axis=1)
    if settings.prune_rule == "error-based":
        return sizes * upper_error_rate(errors, sizes, settings.confidence)
    return errors + (0.5 if settings.prune_rule == "pessimistic" else settings.leaf_price)


def upper_error_rate(errors: np.ndarray, sizes: np.ndarray, confidence: float) -> np.ndarray:
    """The error rate at which so few errors have probability `confidence`: the exact binomial limit."""
    from scipy.special import betaincinv

    pairs, pair_of_node = np.unique(errors + 1j * sizes, return_inverse=True)  # most nodes repeat a few small pairs
    return betaincinv(pairs.real + 1, pairs.imag - pairs.real, 1 - confidence)[pair_of_node]


def _errors(tree: Tree, counts: np.ndarray) -> np.ndarray:
    weighted = counts * (1.0 if tree.class_weights is None else tree.class_weights)
    return weighted.sum(axis=1) - weighted[np.arange(len(tree)), tree.majority]


def _stopping_at(tree: Tree, passing: np.ndarray) -> np.ndarray:
    stopping = passing.copy()
    np.subtract.at(stopping, tree.parent[1:], passing[1:])
    return stopping
