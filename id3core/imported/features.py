"""Which of the user's columns each of a tree's features comes from, through the steps of a pipeline."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.exceptions import NotFittedError
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, OrdinalEncoder
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import check_is_fitted

from id3core.errors import DataError


@dataclass(frozen=True, eq=False)
class Feature:
    """One input of the tree. It depends on one column alone."""

    column: int
    # "cell" is the column's own value, with gaps perhaps filled. "gap" is 1 for an empty cell, and 0 for any other.
    holds: Literal["cell", "gap", "one-hot", "ordinal"] = "cell"
    categories: tuple[Any, ...] = ()  # of the encoder that the cell met
    gap_marker: Any = None  # what an imputer took for a gap, if not NaN
    is_filled: bool = False
    takes_new: bool = True  # whether that encoder lets a new category pass

    @property
    def is_encoded(self) -> bool:
        return self.holds in ("one-hot", "ordinal")

    @property
    def takes_gaps(self) -> bool:
        return self.takes_new or self.is_filled or any(map(pd.isna, self.categories))


def features_after(step: Any, name: str, features: list[Feature]) -> list[Feature]:
    """What a fitted step makes of the features that it is given. A subclass could do anything, and is refused."""
    if step is None or step == "passthrough" or (type(step) is FunctionTransformer and step.func is None):
        return features
    if step == "drop":
        return []
    if type(step) is Pipeline:
        for inner_name, inner in step.steps:
            features = features_after(inner, inner_name, features)
        return features
    if type(step) not in (ColumnTransformer, SimpleImputer, OneHotEncoder, OrdinalEncoder):
        raise _refusal(step, name, "Only OneHotEncoder, OrdinalEncoder, SimpleImputer and ColumnTransformer can be")
    check_fitted(step, name)
    if step.n_features_in_ != len(features):
        raise DataError(f"{called(step, name)} was fitted on other columns. Give the pipeline as it was fitted.")
    if type(step) is ColumnTransformer:
        return _side_by_side(step, name, features)
    return _imputed(step, features) if type(step) is SimpleImputer else _encoded(step, name, features)


def called(step: Any, name: str) -> str:
    """How a message starts. An estimator that is in no pipeline has no name."""
    return f"The step {name!r} ({type(step).__name__})" if name else f"The {type(step).__name__}"


def check_fitted(step: Any, name: str) -> None:
    try:
        check_is_fitted(step)
    except NotFittedError as error:
        raise DataError(f"{called(step, name)} must be fitted first. Call its fit.") from error


def _refusal(step: Any, name: str, reason: str) -> DataError:
    return DataError(
        f"{called(step, name)} cannot be carried over exactly. {reason}. Fit the pipeline without "
        "it, or give from_sklearn the tree alone, with the transformed table as X."
    )


def _side_by_side(step: ColumnTransformer, name: str, features: list[Feature]) -> list[Feature]:
    if step.transformer_weights:
        raise _refusal(step, name, "It has transformer_weights")
    places = pd.DataFrame([range(len(features))], columns=getattr(step, "feature_names_in_", None))
    found = []
    for inner_name, inner, selection in step.transformers_:
        chosen = np.ravel(_safe_indexing(places, selection, axis=1)).astype(int)
        if len(chosen):  # a transformer without columns is never fitted
            found += features_after(inner, inner_name, [features[place] for place in chosen])
    return found


def _imputed(step: SimpleImputer, features: list[Feature]) -> list[Feature]:
    marker = {} if pd.isna(step.missing_values) else {"gap_marker": step.missing_values}
    features = [one if one.is_encoded else replace(one, is_filled=True, **marker) for one in features]
    # It drops a column that was empty throughout.
    is_kept = ~pd.isna(step.statistics_) | step.keep_empty_features
    filled = [feature for feature, kept in zip(features, is_kept, strict=True) if kept]
    marked = [features[place] for place in step.indicator_.features_] if step.add_indicator else []
    return filled + [feature if feature.is_encoded else replace(feature, holds="gap") for feature in marked]


def _encoded(step: Any, name: str, features: list[Feature]) -> list[Feature]:
    is_one_hot = type(step) is OneHotEncoder
    found = []
    for place, feature in enumerate(features):
        if feature.holds == "gap":
            raise _refusal(step, name, "It encodes an imputer's indicator")
        if not feature.is_encoded:
            feature = replace(
                feature,
                holds="one-hot" if is_one_hot else "ordinal",
                categories=tuple(step.categories_[place]),
                takes_new=step.handle_unknown != "error",
            )
        found += [feature] * (_n_one_hot_features(step, place) if is_one_hot else 1)
    return found


def _n_one_hot_features(step: OneHotEncoder, place: int) -> int:
    n_features = len(step.categories_[place])
    rare = getattr(step, "infrequent_categories_", None)
    if rare is not None and rare[place] is not None:
        n_features -= len(rare[place]) - 1  # which share one
    is_dropped = step.drop_idx_ is not None and step.drop_idx_[place] is not None
    return n_features - is_dropped
