"""Telling classes from amounts, and checking that a column can be the target."""

import unicodedata

import numpy as np
import pandas as pd

from id3core import limits
from id3core.data.cells import kind_of, to_codes, to_numbers
from id3core.data.evidence import bands
from id3core.data.written import number
from id3core.errors import DataError

_SAMPLE_ROWS = 5000
_FEW_CLASSES = 20
_IDENTIFIER_VALUES = 50


def outcome_codes(target: pd.Series) -> np.ndarray:
    """What the tests of columns predict: each row's class, or the quarter that its amount lies in. A gap is -1."""
    if is_measurement(target):
        return bands(to_numbers(target, kind_of(target)))
    return to_codes(target)[0].astype(np.intp)


def can_be_binned(series: pd.Series) -> bool:
    """Whether a target can be cut into classes. A measurement must be, and any other ordered column may be."""
    return kind_of(series) != "category" and (series.iloc[:100].nunique() > 2 or series.nunique() > 2)


def is_measurement(series: pd.Series) -> bool:
    """Whether a column holds amounts, such as prices or ages, and not the labels of classes."""
    if series.dtype.kind not in "iufmM":
        return False
    if series.dtype.kind in "mM":
        return bool(series.nunique() > _FEW_CLASSES)
    values = series.to_numpy() if isinstance(series.dtype, np.dtype) else series.to_numpy(float, na_value=np.nan)
    if values.dtype.kind != "f" and len(values) and int(values.max()) - int(values.min()) < 5:
        return False
    if len(pd.unique(values[: 4 * limits.MAX_CLASSES])) > limits.MAX_CLASSES + 1:
        return True
    distinct, counts = np.unique(values[values == values], return_counts=True)
    return _are_amounts(distinct.astype(float), counts)


def _are_amounts(values: np.ndarray, counts: np.ndarray) -> bool:
    n_values, n_rows = len(values), counts.sum()
    if n_values <= 2:
        return False
    if (values != np.floor(values)).any() or np.isinf(values).any():
        return bool(n_values > _FEW_CLASSES or n_values > n_rows / 2)
    # Codes count up from 0 or 1 and use nearly every number on the way.
    numbered = values[0] in (0, 1) and values[-1] - values[0] < 1.25 * n_values
    if n_values <= _FEW_CLASSES:
        return bool(not numbered and n_values > max(5, n_rows / 2))
    if (n_values > _IDENTIFIER_VALUES and n_rows < 2 * n_values) or n_values > limits.MAX_CLASSES:
        return True
    if not numbered and not (values[0] % 100 <= 1 and values[-1] - values[0] < n_values <= n_rows / 20):
        return True
    # An amount's counts rise and fall smoothly along its values. Those of codes are level, or in no order.
    spread, steps = counts.var(), np.square(np.diff(counts)).mean()
    return bool(spread > 2 * counts.mean() and steps < spread)


def check_is_a_name(target: object) -> None:
    if pd.api.types.is_list_like(target) and not isinstance(target, tuple):
        raise DataError(
            "The target must be the name of a column. Put the classes in the table, as in "
            'train(X.assign(y=y), "y"), or use id3core.sklearn.ID3Classifier.'
        )


def check_target(series: pd.Series) -> None:
    """Raise a `DataError` if a column cannot be the class."""
    name = "The target" if series.name is None else f"The target {series.name!r}"
    if is_measurement(series):
        low, high = (str(end).removesuffix(".0") for end in (series.min(), series.max()))
        raise DataError(
            f"{name} is a measurement, with {series.nunique():,} different values from {low} to {high}, which are "
            "too many to be classes. Cut it into ranges, or choose another column."
        )
    if series.dtype.kind in "iufb" or _has_few_values(series):
        return
    n_values, n_known = series.nunique(), series.count()
    if n_values > max(_IDENTIFIER_VALUES, n_known / 2):
        _check_for_written_amounts(series, name)
        raise DataError(
            f"{name} has {n_values:,} different values in {n_known:,} rows, like an identifier, so there are no "
            "classes to learn. Choose another column."
        )


def _check_for_written_amounts(series: pd.Series, name: str) -> None:
    """Prices that stayed text, for their $ signs or because many say "on request", are no identifier."""
    cells = series.dropna().iloc[:_SAMPLE_ROWS].astype(str).tolist()
    numbers = [cell for cell in cells if number(cell, unit=None) is not None]
    if len(numbers) <= len(cells) / 2:
        return
    if words := [cell for cell in cells if not any(map(str.isdigit, cell))]:
        raise DataError(
            f"{name} holds numbers, but also text such as {words[0]!r}. To predict the amount, correct or empty "
            "those cells, or read the file with that column's kind set to number."
        )
    if marked := [cell for cell in numbers if _has_sign_of_amount(cell)]:
        raise DataError(
            f"{name} holds amounts that are written as text, such as {marked[0]!r}. Read the file with "
            "id3core.read_table, which makes numbers of them."
        )


def _has_sign_of_amount(cell: str) -> bool:
    return any(letter in ",%" or unicodedata.category(letter) == "Sc" for letter in cell)


def _has_few_values(series: pd.Series) -> bool:
    if isinstance(series.dtype, pd.CategoricalDtype):
        return len(series.dtype.categories) <= _IDENTIFIER_VALUES
    return len(series) > _SAMPLE_ROWS and series.iloc[:: len(series) // 500].nunique() < 100
