"""A target column as amounts: numbers, or durations in seconds."""

from dataclasses import replace

import numpy as np
import pandas as pd

from id3core.data.cells import SECOND, kind_of, to_codes, to_numbers
from id3core.data.schema import Field
from id3core.data.target import is_measurement
from id3core.errors import DataError

LARGEST_AMOUNT = 1e100  # so that sums of squares stay finite
_SAMPLE_ROWS = 2000
_MOST_STRAY_TEXTS = 3


def amount_field(field: Field) -> Field:
    """The rule that reads a target as amounts, whatever its cells were taken for."""
    if field.kind == "date" or field.cuts:
        held = "ranges" if field.cuts else "dates"
        raise DataError(
            f"The target {field.name!r} holds {held}, which are not amounts. "
            "Predict classes, such as its ranges, or choose a column of numbers."
        )
    if field.kind in ("number", "time"):
        return field
    return replace(field, kind="number", values=(), ordered=False, spellings=())


def amounts_in(series: pd.Series, field: Field) -> np.ndarray:
    """Each row's amount, or NaN where it has none."""
    amounts = to_numbers(series, field)
    if field.kind == "time":
        amounts = amounts / SECOND
    sizes = np.abs(amounts)
    if (sizes > LARGEST_AMOUNT).any():
        row = int(np.nanargmax(sizes))
        found = "is infinite" if np.isinf(amounts[row]) else f"is {amounts[row]:g}, over {LARGEST_AMOUNT:g} in size"
        raise DataError(
            f"The target {field.name!r} must hold amounts that have a mean, but row {row + 1:,} {found}. "
            "Correct that cell or empty it."
        )
    if np.isnan(sizes).all():
        raise DataError(f"No row has an amount in {field.name!r}. Choose another target, or fill that column in.")
    return amounts


def holds_amounts(series: pd.Series) -> bool:
    """Whether a column is a measurement, or would be one but for a remark or two."""
    kind = kind_of(series)
    if kind != "category":
        return kind != "date" and is_measurement(series)
    sample = series if len(series) <= _SAMPLE_ROWS else series.iloc[:: len(series) // _SAMPLE_ROWS + 1]
    if np.isnan(pd.to_numeric(np.array(to_codes(sample)[1], object), errors="coerce")).all():
        return False
    sample = sample.dropna()
    numbers = _as_numbers(sample).dropna()
    if 2 * len(numbers) <= len(sample) or not is_measurement(numbers):
        return False
    # Codes such as 250.01 and V57 have many different texts. Digits alone were made text on purpose.
    n_texts = _as_numbers(pd.Series(series.dropna().unique())).isna().sum()
    return bool(0 < n_texts <= _MOST_STRAY_TEXTS)


def _as_numbers(cells: pd.Series) -> pd.Series:
    return pd.to_numeric(cells.astype(object), errors="coerce")
