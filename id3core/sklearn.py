"""ID3 as a scikit-learn estimator."""

from collections.abc import Mapping
from dataclasses import field, fields, make_dataclass, replace
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd

from id3core.data.examples import examples_from
from id3core.errors import DataError
from id3core.learn.fit import Grown, grow_unpruned
from id3core.model import Model
from id3core.settings import Settings

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils import Tags, check_array, check_consistent_length, column_or_1d
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError("ID3Classifier needs scikit-learn 1.6 or newer: pip install scikit-learn") from error

# scikit-learn finds an estimator's parameters in the signature of __init__, so that is made from the settings.
_Parameters: Any = make_dataclass(
    "_Parameters",
    [(setting.name, setting.type, field(default=setting.default)) for setting in fields(Settings)],
    eq=False,
    repr=False,
    kw_only=True,
)


class ID3Classifier(_Parameters, ClassifierMixin, BaseEstimator):
    """An ID3 tree. The parameters are the fields of `id3core.Settings`, and `model_` is the fitted `id3core.Model`.

    Text and gaps need no encoder. An array's columns are called x0, x1 and so on, and `features` and `categorical`
    also take positions. `class_weight` also takes a dict, which weighs pruning and the answers but not the splits.
    """

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        table = self._table(X, reset=True, y=y)
        target = str(getattr(y, "name", None) or "class")
        while target in table.columns:
            target += "_"
        labels = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y")
        check_consistent_length(table, labels)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        table[target] = pd.Categorical.from_codes(codes, self.classes_)
        settings = self._settings(list(table.columns))
        grown = grow_unpruned(examples_from(table, target, settings, check=False), settings)
        self.model_ = Model.of(self._weighted(grown).finished(settings))
        return self

    def predict(self, X: Any) -> np.ndarray:
        nodes = self.apply(X)
        return self.classes_.take(self.model_.tree.answers.take(nodes))

    def predict_proba(self, X: Any) -> np.ndarray:
        nodes = self.apply(X)
        return self.model_.tree.shares(nodes)

    def apply(self, X: Any) -> np.ndarray:
        """The node at which each row stops."""
        check_is_fitted(self)
        return self.model_.route(self._table(X, reset=False))

    @property
    def feature_importances_(self) -> np.ndarray:
        from id3core.explain.importance import importance

        check_is_fitted(self)
        shares = importance(self.model_)
        return np.array([shares.get(name, 0.0) for name in self._names])

    def _table(self, X: Any, reset: bool, y: Any = "no_validation") -> pd.DataFrame:
        """Columns go by position, as everywhere in scikit-learn, once their names have been checked."""
        if isinstance(X, pd.DataFrame):
            table = X.copy(deep=False)
        else:
            cells = np.array(X, dtype=object) if isinstance(X, list) else X  # or numbers beside text would become text
            table = pd.DataFrame(
                check_array(cells, dtype=None, ensure_all_finite=False, estimator=self)
            ).infer_objects()
        validate_data(self, X, y, reset=reset, skip_check_array=True)
        if reset:
            self._names = list(getattr(self, "feature_names_in_", [f"x{at}" for at in range(table.shape[1])]))
        table.columns = self._names
        return table

    def _settings(self, names: list[str]) -> Settings:
        given = self.get_params()
        for name in ("features", "categorical"):
            if np.ndim(given[name]) == 1:
                given[name] = [_column_name(column, names[:-1]) for column in given[name]]
        return Settings(**given | ({"class_weight": None} if isinstance(self.class_weight, Mapping) else {}))

    def _weighted(self, grown: Grown) -> Grown:
        if not isinstance(self.class_weight, Mapping):
            return grown
        from sklearn.utils.class_weight import compute_class_weight

        weights = compute_class_weight(dict(self.class_weight), classes=self.classes_, y=self.classes_)
        if not (np.isfinite(weights) & (weights > 0)).all():
            raise DataError(f"class_weight cannot be {self.class_weight!r}. Give each class a weight above 0.")
        # As with balanced weights, the total of all rows is kept, since pruning counts errors in rows.
        counts = grown.fitted.tree.counts[0]
        tree = replace(grown.fitted.tree, class_weights=np.maximum(weights * counts.sum() / (weights @ counts), 1e-6))
        return replace(grown, fitted=replace(grown.fitted, tree=tree))


def _column_name(column: Any, names: list[str]) -> Any:
    return names[int(column)] if isinstance(column, Integral) and 0 <= int(column) < len(names) else column
