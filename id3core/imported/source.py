"""The estimator and its table, checked and taken apart."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.pipeline import Pipeline
from sklearn.tree import BaseDecisionTree

from id3core import limits
from id3core.data.frames import as_frame, speaks_arrow
from id3core.data.matching import match_labels
from id3core.errors import DataError
from id3core.imported.features import Feature, called, check_fitted, features_after

NO_CHILD = -1


class Source:
    """A fitted tree, the steps that come before it, and the table that they take."""

    def __init__(self, estimator: Any, X: Any) -> None:
        self._steps = _steps_of(estimator)
        self.tree = _checked_tree(*self._steps.pop())
        first = self._steps[0][1] if self._steps else self.tree
        self._names = getattr(first, "feature_names_in_", None)
        self.table = _table_of(X, self._names, getattr(first, "n_features_in_", None))
        self.features = [Feature(column) for column in range(self.table.shape[1])]
        for name, step in self._steps:
            self.features = features_after(step, name, self.features)
        if len(self.features) != self.tree.n_features_in_:
            raise DataError(
                f"The tree takes {self.tree.n_features_in_:,} features, and the steps before it give "
                f"{len(self.features):,}. Give the pipeline that it was fitted in."
            )
        self.features_of: dict[int, list[Feature]] = {}  # the distinct ones of each column that reaches the tree
        for feature in dict.fromkeys(self.features):
            self.features_of.setdefault(feature.column, []).append(feature)
        is_split = self.tree.tree_.children_left != NO_CHILD
        self.split_nodes = np.flatnonzero(is_split)
        self.asked_features: list[int] = np.unique(self.tree.tree_.feature[is_split]).tolist()

    def transformed(self, table: pd.DataFrame) -> Any:
        """What the tree is given for these rows: an array, which may be sparse."""
        held: Any = table.to_numpy() if self._names is None else table
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of new categories, which are asked about on purpose
            for _, step in self._steps:
                held = step.transform(held)
        if sparse.issparse(held):
            return held.tocsr().astype(np.float32)
        if isinstance(held, np.ndarray) and held.dtype != object:
            return held.astype(np.float32, copy=False)
        return pd.DataFrame(held).to_numpy(np.float32, na_value=np.nan)

    def leaves(self) -> np.ndarray:
        """The leaf of each row of the table, by scikit-learn's own routing and numbers."""
        try:
            inputs = self.transformed(self.table)
        except (ValueError, TypeError) as error:
            raise DataError(f"The estimator does not take this X: {error}") from error
        return self.tree.tree_.apply(inputs)


def _steps_of(estimator: Any, name: str = "") -> list[tuple[str, Any]]:
    """With pipelines inside pipelines laid end to end."""
    if type(estimator) is Pipeline:
        return [step for inner_name, inner in estimator.steps for step in _steps_of(inner, inner_name)]
    return [] if name and estimator in (None, "passthrough") else [(name, estimator)]


def _checked_tree(name: str, tree: Any) -> BaseDecisionTree:
    if not isinstance(tree, BaseDecisionTree):
        raise DataError(f"{called(tree, name)} is not one decision tree. {_remedy(tree)}")
    check_fitted(tree, name)
    if tree.n_outputs_ > 1:
        raise DataError(
            f"{called(tree, name)} has {tree.n_outputs_} targets, and a model has one. Fit a tree for each."
        )
    if tree.get_depth() > limits.MAX_DEPTH:
        raise DataError(f"The tree is {tree.get_depth():,} deep, and the limit is {limits.MAX_DEPTH}. Set max_depth.")
    return tree


def _remedy(estimator: Any) -> str:
    if hasattr(estimator, "best_estimator_"):
        return "Give its best_estimator_."
    if hasattr(estimator, "estimators_"):
        return "Give one of its trees, such as estimators_[0]."
    return "Give a fitted DecisionTreeClassifier or DecisionTreeRegressor, or a pipeline that ends in one."


def _table_of(X: Any, names: np.ndarray | None, n_columns: int | None) -> pd.DataFrame:
    """With the columns that the estimator was fitted on, in their order."""
    if isinstance(X, pd.DataFrame) or speaks_arrow(X):
        table = as_frame(X)
    elif np.ndim(X) != 2 and not sparse.issparse(X):
        raise DataError("X must be the table that the estimator takes: a DataFrame, or an array of rows.")
    else:
        limits.check_shape(*np.shape(X))
        table = pd.DataFrame(X.toarray() if sparse.issparse(X) else X).infer_objects()
        is_named = names is not None and len(names) == table.shape[1]
        table.columns = names if is_named else [f"x{place}" for place in table.columns]
    if names is not None:
        if lacking := [repr(name) for name in names if name not in table.columns]:
            raise DataError(f"X lacks columns that the estimator was fitted on: {', '.join(lacking[:10])}.")
        table = table[list(names)]
    if n_columns not in (None, table.shape[1]):
        raise DataError(f"X has {table.shape[1]:,} columns, and the estimator was fitted on {n_columns:,}.")
    if not len(table):
        raise DataError("X has no rows. Give the table that the estimator was fitted on.")
    limits.check_shape(*table.shape)
    match_labels((), table.columns.tolist())  # refuses a repeated name
    return table
