"""A tree that scikit-learn grew, as one of ours."""

from typing import Any

from id3core.model import Model


def from_sklearn(estimator: Any, X: Any, y: Any) -> Model:
    """A `Model` that gives a fitted scikit-learn tree's answers, with its splits in your own columns and categories.

    What cannot be carried over exactly is refused, in a `DataError` that names the step.

    Parameters
    ----------
    estimator
        A fitted tree classifier or regressor, one tree of a forest, or a pipeline that ends in one. The earlier steps
        may be `OneHotEncoder`, `OrdinalEncoder` and `SimpleImputer`, alone or in a `ColumnTransformer`.
    X, y
        What it was fitted on, before any step of the pipeline. Every row of `X` is checked to reach the same leaf.
    """
    from id3core.imported.converting import converted  # scikit-learn need not be installed until here

    return Model(converted(estimator, X, y))
