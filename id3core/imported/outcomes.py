"""What scikit-learn's nodes hold and answer, as our tree keeps it."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from id3core import limits
from id3core.data.cells import as_integers, plain
from id3core.data.schema import Value
from id3core.errors import DataError
from id3core.tree.counts import NodeCounts
from id3core.tree.moments import NodeMoments
from id3core.tree.tree import Tree

# Under these, a node's value is its rows' mean and its impurity is their variance.
VARIANCE_CRITERIA = ("squared_error", "friedman_mse")


def classes_of(estimator: Any, y: pd.Series) -> tuple[Value, ...]:
    """A tree of a forest knows its classes only by their places among the sorted ones."""
    own, seen = estimator.classes_, np.unique(y.to_numpy())
    if len(own) > limits.MAX_CLASSES:
        raise DataError(f"The tree has {len(own):,} classes, and the limit is {limits.MAX_CLASSES:,}.")
    are_places = own.dtype.kind in "if" and np.array_equal(own, np.arange(len(own)))
    classes = tuple(map(plain, seen if are_places and len(seen) == len(own) else own))
    if strangers := set(map(plain, seen)).difference(classes):
        listed = ", ".join(map(repr, classes[:10]))
        raise DataError(f"y has {min(strangers)!r}, and the tree's classes are {listed}. Give the y it was fitted on.")
    return classes if are_places and y.dtype.kind == "f" else as_integers(classes)


def with_classes(tree: Tree, estimator: Any, order: np.ndarray, stops: np.ndarray, labels: np.ndarray) -> Tree:
    """`order` is scikit-learn's number for each of our nodes. `stops` and `labels` are those of the table's rows."""
    if estimator.monotonic_cst is not None:
        raise DataError("A classifier with monotonic_cst cannot be carried over: its probabilities are not its counts.")
    shares = estimator.tree_.value[order, 0]
    weighted = shares * _row_weights(estimator, order)[:, None]
    tree = replace(tree, stats=NodeCounts.from_dense(weighted))
    rows = tree.counted(stops, labels)[:]
    class_weights = weighted[0] / np.maximum(rows[0], 1)
    if not np.allclose(rows * class_weights, weighted, rtol=1e-9, atol=0):
        # The rows had weights of their own, as a forest's resampled ones do.
        counts = tree.summed_upwards(_whole_if_near(weighted) * tree.is_leaf[:, None])
        tree = replace(tree, stats=NodeCounts.from_dense(counts).whole_if_possible())
    elif np.allclose(class_weights, class_weights[0], rtol=1e-9, atol=0):
        tree = replace(tree, stats=NodeCounts.from_dense(rows))
    else:
        tree = replace(tree, stats=NodeCounts.from_dense(rows), class_weights=class_weights)
    answers = shares.argmax(axis=1)
    return tree if np.array_equal(answers, tree.answers) else replace(tree, given_answers=answers)


def with_amounts(tree: Tree, estimator: Any, order: np.ndarray, stops: np.ndarray, amounts: np.ndarray) -> Tree:
    answers, weights = estimator.tree_.value[order, 0, 0], _row_weights(estimator, order)
    moments = tree.pooled_upwards(NodeMoments.summed(len(tree), stops, amounts))
    holds_moments = estimator.criterion in VARIANCE_CRITERIA and estimator.monotonic_cst is None
    if holds_moments and not np.array_equal(moments.totals, weights):
        totals = weights * tree.is_leaf
        squared_errors = totals * estimator.tree_.impurity[order].clip(0)
        moments = tree.pooled_upwards(NodeMoments(totals, answers, squared_errors))
    if not moments.totals.all():
        raise DataError("Some leaves get no row of X, so their spread is unknown. Give the table it was fitted on.")
    return replace(tree, stats=moments.whole_if_possible(), given_answers=answers)


def _row_weights(estimator: Any, order: np.ndarray) -> np.ndarray:
    """Weights with fractions are relative, so they are scaled to add up to the number of rows."""
    weights = estimator.tree_.weighted_n_node_samples[order]
    return weights * (estimator.tree_.n_node_samples[0] / weights[0]) if (weights % 1).any() else weights


def _whole_if_near(counts: np.ndarray) -> np.ndarray:
    """scikit-learn keeps shares, and a share times the rows is not quite whole."""
    return counts.round() if np.allclose(counts, counts.round(), rtol=1e-9, atol=0) else counts
