"""The trees as scikit-learn estimators."""

from dataclasses import field, fields, make_dataclass
from math import ceil
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd

from id3core.data.examples import Examples, examples_from
from id3core.errors import DataError
from id3core.learn.fit import fit
from id3core.model import Model, warn_of_left_out
from id3core.settings import AUTO, HELP, SET_BY_METHOD, Settings
from id3core.settings.documenting import with_settings
from id3core.settings.switches import warn_of_idle
from id3core.settings.targets import suits
from id3core.settings.vocabulary import names_our_words, refuse_foreign_words

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.utils import Tags, check_array, check_consistent_length, column_or_1d
    from sklearn.utils.class_weight import compute_sample_weight
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError("The estimators need scikit-learn 1.6 or newer: pip install scikit-learn") from error

_ABOUT_PARAMETERS = """The parameters are the settings, and `model_` is the fitted `id3core.Model`.

Text and gaps need no encoder. An array's columns are called x0, x1 and so on, and `features`, `exclude` and
`categorical` also take positions. A parameter that `method` sets starts as "auto", which is the method's own.
`min_weight_fraction_leaf` is scikit-learn's: the least share of all the weight that a leaf may have.
"""
_FOR_CLASSES = [name for name in HELP if not suits("amount", name)]


def _parameters(*left_out: str) -> Any:
    """A base class. scikit-learn finds an estimator's parameters in the signature of its __init__."""
    defaults = {setting.name: setting.default for setting in fields(Settings) if setting.name not in left_out}
    defaults |= dict.fromkeys(defaults.keys() & SET_BY_METHOD, AUTO)
    defaults["min_weight_fraction_leaf"] = 0.0
    parts = [(name, Any, field(default=default)) for name, default in defaults.items()]
    parameters: Any = make_dataclass("_Parameters", parts, eq=False, repr=False, kw_only=True)
    parameters.__init__ = names_our_words(parameters.__init__)
    return parameters


_ClassifierParameters = _parameters("target_kind")
_RegressorParameters = _parameters("target_kind", *_FOR_CLASSES)


class _TreeEstimator(BaseEstimator):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        return tags

    def set_params(self, **parameters: Any) -> Self:
        """Change some of the settings."""
        refuse_foreign_words(parameters.keys() - self.get_params().keys())
        return super().set_params(**parameters)

    def apply(self, X: Any) -> np.ndarray:
        """The node at which each row stops."""
        check_is_fitted(self)
        return self.model_.fitted.route(self._table(X, reset=False))

    def get_depth(self) -> int:
        """The most questions that a row can be asked."""
        check_is_fitted(self)
        return self.model_.depth

    def get_n_leaves(self) -> int:
        """How many leaves the tree has."""
        check_is_fitted(self)
        return self.model_.n_leaves

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each column's share of the gain in training."""
        check_is_fitted(self)
        shares = self.model_.importances()
        return np.array([shares.get(name, 0.0) for name in self._names])

    def _grow(self, table: pd.DataFrame, target: pd.Series, sample_weight: Any, settings: Settings) -> Examples:
        """Sets `model_`, and gives the rows that it grew on."""
        target_name = _unused(str(target.name), table)
        table[target_name] = target.array
        weights = None if sample_weight is None else _checked_weights(sample_weight, len(table))
        if weights is not None and settings.weights is not None:
            raise DataError("Rows have both sample_weight and a column of weights. Give only one of them.")
        if self.min_weight_fraction_leaf:
            weights, settings = _with_least_share(self.min_weight_fraction_leaf, target, weights, settings)
        if weights is not None:
            settings = settings.but(weights=_unused("weight", table))
            table[settings.weights] = weights
        examples = examples_from(table, target_name, settings, check=False)
        self.model_ = Model(fit(examples, settings))
        warn_of_left_out(examples)
        warn_of_idle(settings.changed(), self.model_.settings)
        return examples

    def _table(self, X: Any, reset: bool, y: Any = "no_validation") -> pd.DataFrame:
        """Columns go by position, as everywhere in scikit-learn, once their names have been checked."""
        if isinstance(X, pd.DataFrame):
            table = X.copy(deep=False)
        else:
            cells = np.array(X, dtype=object) if isinstance(X, list) else X  # or numbers beside text would become text
            cells = check_array(cells, dtype=None, ensure_all_finite=False, estimator=self)
            table = pd.DataFrame(cells).infer_objects()
        validate_data(self, X, y, reset=reset, skip_check_array=True)
        if reset:
            numbered = [f"x{at}" for at in range(table.shape[1])]
            self._names = list(getattr(self, "feature_names_in_", numbered))
        table.columns = self._names
        return table

    def _settings(self) -> Settings:
        given = self.get_params()
        del given["min_weight_fraction_leaf"]
        for name in ("features", "exclude", "categorical"):
            if np.ndim(given[name]) == 1:
                given[name] = [_column_name(column, self._names) for column in given[name]]
        given["weights"] = _column_name(given["weights"], self._names)
        return Settings(**given)


class ID3Classifier(_ClassifierParameters, ClassifierMixin, _TreeEstimator):  # type: ignore[misc, valid-type]
    __doc__ = with_settings(f"A decision tree for classes. {_ABOUT_PARAMETERS}")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        # CHAID's large leaves and three levels fit scikit-learn's 300 test points less closely than it asks of others.
        tags.classifier_tags.poor_score = self.method == "chaid"
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree. Whole weights count as copies of a row, and weights with fractions are relative."""
        table = self._table(X, reset=True, y=y)
        labels = _checked_target(y, table, dtype=None)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        target = pd.Series(pd.Categorical.from_codes(codes, self.classes_), name=getattr(y, "name", None) or "class")
        examples = self._grow(table, target, sample_weight, self._settings())
        # A class whose rows all weigh nothing is not among the model's.
        self._class_numbers = np.unique(codes if examples.positions is None else codes[examples.positions])
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The class of each row."""
        nodes = self.apply(X)
        answers = self.model_.fitted.tree.answers.take(nodes)
        return self.classes_[self._class_numbers].take(answers)

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probabilities of each row, in the order of `classes_`."""
        nodes = self.apply(X)
        shares = self.model_.fitted.tree.shares(nodes)
        if shares.shape[1] == len(self.classes_):
            return shares
        of_all = np.zeros((len(nodes), len(self.classes_)))
        of_all[:, self._class_numbers] = shares
        return of_all


class ID3Regressor(_RegressorParameters, RegressorMixin, _TreeEstimator):  # type: ignore[misc, valid-type]
    __doc__ = with_settings(f"A regression tree. {_ABOUT_PARAMETERS}", without=_FOR_CLASSES)

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree. Whole weights count as copies of a row, and weights with fractions are relative."""
        table = self._table(X, reset=True, y=y)
        amounts = _checked_target(y, table, dtype=np.float64)
        target = pd.Series(amounts, name=getattr(y, "name", None) or "amount")
        self._grow(table, target, sample_weight, self._settings().but(target_kind="amount"))
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The amount for each row."""
        check_is_fitted(self)
        return self.model_.predict(self._table(X, reset=False))


def _checked_target(y: Any, table: pd.DataFrame, dtype: Any) -> np.ndarray:
    values = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=dtype, input_name="y")
    check_consistent_length(table, values)
    return values


def _checked_weights(sample_weight: Any, n_rows: int) -> np.ndarray:
    weights = check_array(sample_weight, ensure_2d=False, dtype=float, input_name="sample_weight")
    if weights.shape != (n_rows,):
        raise DataError(f"sample_weight has the shape {weights.shape}. Give one for each of the {n_rows:,} rows.")
    if not weights.any():
        raise DataError("Every sample_weight is zero. Give some rows a weight above zero.")
    return weights


def _with_least_share(
    share: Any, target: pd.Series, weights: np.ndarray | None, settings: Settings
) -> tuple[np.ndarray, Settings]:
    """`min_leaf` does not count class weights, so here they become part of each row's own weight."""
    if not (isinstance(share, Real) and 0 <= float(share) <= 0.5):
        raise DataError(f"min_weight_fraction_leaf cannot be {share!r}. Use a number from 0 to 0.5.")
    if settings.weights is not None:
        raise DataError("min_weight_fraction_leaf takes its weights from sample_weight. Give them there.")
    weights = np.ones(len(target)) if weights is None else weights
    if class_weight := settings.changed().get("class_weight"):
        weights = weights * compute_sample_weight(class_weight, target.to_numpy())
    least_rows = ceil(float(share) * np.count_nonzero(weights))
    if np.ptp(weights):  # a min_leaf of 1 lets even the lightest row be a leaf
        least_rows = max(least_rows, 2)
    min_leaf = max(least_rows, settings.min_leaf or 1)
    return weights, settings.but(class_weight=None, weight_kind="relative", min_leaf=min_leaf)


def _unused(name: str, table: pd.DataFrame) -> str:
    while name in table.columns:
        name += "_"
    return name


def _column_name(column: Any, names: list[str]) -> Any:
    if isinstance(column, bool | np.bool_):
        raise DataError("Columns cannot be given as a mask of True and False. Give their names or positions.")
    is_position = isinstance(column, Integral) and 0 <= int(column) < len(names)
    return names[int(column)] if is_position else column
