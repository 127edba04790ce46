"""A pandas column as plain numbers, or as codes into a list of plain values."""

from datetime import UTC, datetime, timedelta
from typing import Any, Literal

import numpy as np
import pandas as pd

from id3core.data.matching import spelling
from id3core.errors import DataError

Kind = Literal["number", "date", "category"]
Value = str | int | float | bool

# Dates are handled as microseconds since 1970, which a float holds exactly.
SECOND = 1e6
DAY = 86_400 * SECOND
EPOCH = datetime(1970, 1, 1)


def kind_of(series: pd.Series) -> Kind:
    if series.dtype.kind == "M":
        return "date"
    return "number" if series.dtype.kind in "iuf" else "category"


def to_numbers(series: pd.Series, kind: Kind) -> np.ndarray:
    """Floats, with NaN for a gap. A float64 column is not copied."""
    if kind == "date":
        return _dates_to_numbers(series)
    try:
        if isinstance(series.dtype, np.dtype) and series.dtype.kind in "iuf":
            return np.asarray(series.to_numpy(), dtype=np.float64)
        codes, values = to_codes(series)
        return np.array([*map(_to_float, values), np.nan])[codes]
    except ValueError as error:
        raise DataError(
            f"The column {series.name!r} must hold numbers, but has the text {str(error).partition(': ')[2]}. "
            "Correct that cell or empty it."
        ) from error


def to_number(cell: Any, kind: Kind, name: str) -> float:
    """As `to_numbers`, for one cell of the column `name`. Only an unusual cell pays for a Series."""
    try:
        if kind == "number":
            return _to_float(plain(cell))
        moment = datetime.fromisoformat(str(cell))
        return float((moment - EPOCH.replace(tzinfo=moment.tzinfo and UTC)) // timedelta(microseconds=1))
    except ValueError:
        return float(to_numbers(pd.Series([cell], dtype=object, name=name), kind)[0])


def _to_float(value: Value) -> float:
    return float(value.strip() or "nan") if isinstance(value, str) else float(value)


def _dates_to_numbers(series: pd.Series) -> np.ndarray:
    if series.dtype.kind != "M":
        texts = series.astype("string").str.strip().fillna("")
        dates = pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True)
        unread = series[(dates.isna() & (texts != "")).to_numpy(bool)]
        if len(unread):
            raise DataError(
                f"The column {series.name!r} must hold dates, but has {str(unread.iloc[0])!r}. "
                "Write dates as 2024-01-31."
            )
        series = dates
    moments = series.to_numpy(dtype="datetime64[us]", na_value=np.datetime64("NaT", "us"))
    return np.where(np.isnat(moments), np.nan, moments.view(np.int64))


def date_text(number: float) -> str:
    moment = np.datetime64(int(number), "us")
    unit: Any = "D" if number % DAY == 0 else "s" if number % SECOND == 0 else "us"
    return str(np.datetime_as_string(moment, unit=unit)).replace("T", " ")


def number_text(number: float) -> str:
    """The shortest text that reads back as exactly this number."""
    if number and not 1e-9 <= abs(number) < 1e16:
        return repr(float(number))
    return np.format_float_positional(number + 0.0, trim="-")


def to_codes(series: pd.Series) -> tuple[np.ndarray, list[Value]]:
    """Each row's index into a list of values, with -1 for a gap. The list may hold unused or repeated values."""
    try:
        codes, values = _factorize(series)
    except (TypeError, NotImplementedError) as error:
        raise DataError(f"The column {series.name!r} holds lists or other nested values. Leave it out.") from error
    return codes, [plain(value) for value in values.tolist()]


def _factorize(series: pd.Series) -> tuple[np.ndarray, Any]:
    array = series.array
    if isinstance(array, pd.Categorical):
        return array.codes, array.categories
    if series.dtype != object:
        return array.factorize()
    # Text that pandas has parsed repeats a few objects, and their addresses hash several times faster than they do.
    cells = np.asarray(array)
    if len(cells) < 10_000 or len(set(map(id, cells[:1000]))) > 500:
        return pd.factorize(cells)
    by_address, addresses = pd.factorize(np.frombuffer(cells.tobytes(), np.intp))
    some_row = np.empty(len(addresses), np.intp)
    some_row[by_address] = np.arange(len(cells))
    codes, values = pd.factorize(cells[some_row])
    return codes.take(by_address), values


def to_sorted_codes(series: pd.Series) -> tuple[np.ndarray, tuple[Value, ...]]:
    """As `to_codes`, with the values distinct, sorted and of one type."""
    codes, values = to_codes(series)
    types = set(map(type, values))
    if len(types) > 1 and types != {int, float}:
        values = [value if isinstance(value, str) else spelling(value) for value in values]
    ordered = tuple(sorted(set(values)))
    rank = {value: index for index, value in enumerate(ordered)}
    new_codes = np.array([*(rank[value] for value in values), -1], dtype=np.min_scalar_type(-len(ordered) - 1))
    return new_codes.take(codes), ordered


def plain(value: Any) -> Value:
    if type(value) is str:
        return value
    if isinstance(value, np.number | np.bool_):
        value = value.item()
    return value if type(value) in (int, float, bool) else str(value)
