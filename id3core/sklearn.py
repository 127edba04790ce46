"""ID3 as a scikit-learn estimator."""

from dataclasses import field, fields, make_dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd

from id3core.data.examples import examples_from
from id3core.errors import DataError
from id3core.learn.fit import fit
from id3core.model import Model, warn_of_left_out
from id3core.settings import AUTO, SET_BY_METHOD, Settings
from id3core.settings.documenting import with_settings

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
    [
        (setting.name, Any, field(default=AUTO if setting.name in SET_BY_METHOD else setting.default))
        for setting in fields(Settings)
    ],
    eq=False,
    repr=False,
    kw_only=True,
)


class ID3Classifier(_Parameters, ClassifierMixin, BaseEstimator):
    __doc__ = with_settings(
        """A decision tree. The parameters are the settings, and `model_` is the fitted `id3core.Model`.

        Text and gaps need no encoder. An array's columns are called x0, x1 and so on, and `features`, `exclude` and
        `categorical` also take positions. A parameter that `method` sets starts as "auto", which is the method's own.
        """
    )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree. A row with a `sample_weight` of 3 counts as three copies."""
        table = self._table(X, reset=True, y=y)
        labels = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y")
        check_consistent_length(table, labels)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        target = _unused(str(getattr(y, "name", None) or "class"), table)
        table[target] = pd.Categorical.from_codes(codes, self.classes_)
        settings = self._settings()
        if sample_weight is not None:
            if settings.weights is not None:
                raise DataError("Rows have both sample_weight and a column of weights. Give only one of them.")
            settings = settings.but(weights=_unused("weight", table))
            table[settings.weights] = _checked_weights(sample_weight, labels)
        examples = examples_from(table, target, settings, check=False)
        self.model_ = Model(fit(examples, settings))
        # A class whose rows all weigh nothing is not among the model's.
        self._class_numbers = np.unique(codes if examples.positions is None else codes[examples.positions])
        warn_of_left_out(examples)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The class of each row."""
        nodes = self.apply(X)
        return self.classes_[self._class_numbers].take(self.model_.fitted.tree.answers.take(nodes))

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probabilities of each row, in the order of `classes_`."""
        nodes = self.apply(X)
        shares = self.model_.fitted.tree.shares(nodes)
        if shares.shape[1] == len(self.classes_):
            return shares
        of_all = np.zeros((len(nodes), len(self.classes_)))
        of_all[:, self._class_numbers] = shares
        return of_all

    def apply(self, X: Any) -> np.ndarray:
        """The node at which each row stops."""
        check_is_fitted(self)
        return self.model_.fitted.route(self._table(X, reset=False))

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each column's share of the gain in training."""
        check_is_fitted(self)
        shares = self.model_.importances()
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

    def _settings(self) -> Settings:
        given = self.get_params()
        for name in ("features", "exclude", "categorical"):
            if np.ndim(given[name]) == 1:
                given[name] = [_column_name(column, self._names) for column in given[name]]
        return Settings(**given | {"weights": _column_name(given["weights"], self._names)})


def _checked_weights(sample_weight: Any, labels: np.ndarray) -> np.ndarray:
    weights = check_array(sample_weight, ensure_2d=False, dtype=float, input_name="sample_weight")
    if weights.shape != labels.shape:
        raise DataError(f"sample_weight has the shape {weights.shape}. Give one for each of the {len(labels):,} rows.")
    if not weights.any():
        raise DataError("Every sample_weight is zero. Give some rows a weight above zero.")
    return weights


def _unused(name: str, table: pd.DataFrame) -> str:
    while name in table.columns:
        name += "_"
    return name


def _column_name(column: Any, names: list[str]) -> Any:
    return names[int(column)] if isinstance(column, Integral) and 0 <= int(column) < len(names) else column
