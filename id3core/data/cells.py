"""A pandas column as plain numbers, or as codes into a list of plain values."""

import datetime
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from id3core.data.factorize import factorize
from id3core.data.float32 import is_float32, widened
from id3core.data.schema import Field, Kind, Value
from id3core.data.texts import read_texts
from id3core.data.written.categories import as_whole
from id3core.data.written.text import is_empty
from id3core.errors import DataError

# Dates and times are handled as microseconds, which a float holds exactly.
SECOND = 1e6
DAY = 86_400 * SECOND
NUMPY_TYPES = {"number": "float64", "date": "datetime64[us]", "time": "timedelta64[us]"}

_KINDS_OF_DTYPES: dict[str, Kind] = {"i": "number", "u": "number", "f": "number", "M": "date", "m": "time"}
_KINDS_OF_CELLS: dict[Kind, Any] = {
    "category": bool | np.bool_,
    "time": datetime.time | datetime.timedelta | np.timedelta64,
    "date": datetime.date | np.datetime64 | pd.Period,
    "number": Real | Decimal,
}
_REMEDIES = {
    "number": "must hold numbers, but has the text {!r}. Correct that cell or empty it.",
    "date": "must hold dates, but has {!r}. Write dates as 2024-01-31.",
    "time": "must hold times, but has {!r}. Write times as 09:30 or 1:05:20.",
}
_PLAIN_NUMBERS = {float, int, np.float64, type(None)}


def kind_of(series: pd.Series) -> Kind:
    """What a column holds, whatever its dtype. Text and a Categorical are categories, even of digits."""
    if kind := _KINDS_OF_DTYPES.get(series.dtype.kind):
        return kind
    if isinstance(series.dtype, pd.StringDtype | pd.CategoricalDtype):
        return "category"
    if series.dtype != object:
        return _kind_of_type(series.dtype.type)
    cells = series.to_numpy()
    first = next((cell for cell in cells if not is_empty(cell)), "")
    if (kind := _kind_of_type(type(first))) == "category":
        return kind
    return kind if set(map(_kind_of_type, set(map(type, cells[pd.notna(cells)])))) == {kind} else "category"


def _kind_of_type(cell_type: type) -> Kind:
    return next((kind for kind, types in _KINDS_OF_CELLS.items() if issubclass(cell_type, types)), "category")


def to_numbers(series: pd.Series, rule: Field | Kind) -> np.ndarray:
    """Floats, with NaN for a gap. A float64 column is not copied."""
    field = rule if isinstance(rule, Field) else Field(str(series.name), rule)
    if _KINDS_OF_DTYPES.get(series.dtype.kind) == field.kind:
        return _typed_numbers(series, field)
    if field.kind == "number" and series.dtype == object and set(map(type, series.to_numpy())) <= _PLAIN_NUMBERS:
        return _typed_numbers(series.astype(np.float64), field)
    codes, values = _distinct(series)
    if pd.api.types.infer_dtype(values) != "string":
        return np.array([*(to_number(cell, field) for cell in values), np.nan])[codes]
    texts = pa.array(values, pa.large_string())
    numbers = np.append(read_texts(field, texts.combine_chunks() if hasattr(texts, "chunks") else texts), np.nan)
    for code in np.unique(codes[np.isnan(numbers)[codes] & (codes >= 0)]):
        to_number(values[code], field)  # raises, unless it is a gap
    return numbers[codes]


def _typed_numbers(series: pd.Series, field: Field) -> np.ndarray:
    if field.kind != "number":
        held = pa.array(series).to_pandas(date_as_object=False) if isinstance(series.dtype, pd.ArrowDtype) else series
        moments = held.to_numpy(NUMPY_TYPES[str(field.kind)])
        return np.where(np.isnat(moments), np.nan, moments.view(np.int64))
    if is_float32(series.dtype):
        numbers = widened(series.to_numpy(np.float32, na_value=np.nan))
    elif isinstance(series.dtype, np.dtype):
        numbers = np.asarray(series.to_numpy(), dtype=np.float64)
    else:
        numbers = series.to_numpy(np.float64, na_value=np.nan)
    if field.markers and (gaps := field.quantities.gap_numbers):
        return np.where(np.isin(numbers, list(gaps)), np.nan, numbers)
    return numbers


def to_number(cell: Any, field: Field) -> float:
    """As `to_numbers`, for one cell."""
    try:
        return field.quantities.read(pd.Timedelta(cell) if isinstance(cell, np.timedelta64) else _unboxed(cell))
    except (ValueError, TypeError, OverflowError) as error:
        raise DataError(f"The column {field.name!r} " + _REMEDIES[str(field.kind)].format(str(cell))) from error


def _unboxed(cell: Any) -> Any:
    return cell.item() if isinstance(cell, np.bool_) else cell


def value_text(number: float, kind: Kind) -> str:
    """A number, date or time as it is shown. It reads back as exactly the same."""
    return date_text(number) if kind == "date" else time_text(number) if kind == "time" else number_text(number)


def date_text(number: float) -> str:
    moment = np.datetime64(int(number), "us")
    unit: Any = "D" if number % DAY == 0 else "s" if number % SECOND == 0 else "us"
    return str(np.datetime_as_string(moment, unit=unit)).replace("T", " ")


def time_text(number: float, always_seconds: bool = False) -> str:
    seconds, fraction = divmod(abs(int(number)), int(SECOND))
    sign = "-" if number < 0 else ""
    text = f"{sign}{seconds // 3600:02}:{seconds // 60 % 60:02}"
    if fraction:
        return f"{text}:{seconds % 60:02}.{fraction:06}".rstrip("0")
    return f"{text}:{seconds % 60:02}" if seconds % 60 or always_seconds else text


def number_text(number: float) -> str:
    """The shortest text that reads back as exactly this number."""
    if number and not 1e-9 <= abs(number) < 1e16:
        return repr(float(number))
    return np.format_float_positional(number + 0.0, trim="-")


def _distinct(series: pd.Series) -> tuple[np.ndarray, Any]:
    try:
        codes, values = factorize(series)
    except (TypeError, NotImplementedError) as error:
        raise DataError(f"The column {series.name!r} holds lists or other nested values. Leave it out.") from error
    return codes, widened(np.asarray(values, np.float32)) if is_float32(values.dtype) else values


def to_codes(series: pd.Series) -> tuple[np.ndarray, list[Value]]:
    """Each row's index into a list of values, with -1 for a gap. The list may hold unused or repeated values."""
    codes, values = _distinct(series)
    return codes, [plain(value) for value in values.tolist()]


def to_sorted_codes(series: pd.Series, keep_order: bool = False) -> tuple[np.ndarray, tuple[Value, ...]]:
    """As `to_codes`, with the values distinct, of one type, and sorted unless they are to `keep_order`."""
    codes, values = to_codes(series)
    values = of_one_type(values)
    ordered = tuple(dict.fromkeys(values) if keep_order else sorted(set(values)))
    if ordered == tuple(values):
        return codes.astype(np.min_scalar_type(-len(ordered) - 1), copy=False), ordered
    rank = {value: index for index, value in enumerate(ordered)}
    new_codes = np.array([*(rank[value] for value in values), -1], dtype=np.min_scalar_type(-len(ordered) - 1))
    return new_codes.take(codes), ordered


def of_one_type(values: list[Value]) -> list[Value]:
    types = set(map(type, values))
    if len(types) > 1 and types != {int, float}:
        return [value if isinstance(value, str) else as_whole(str(value)) for value in values]
    return values


def as_integers(values: tuple[Value, ...]) -> tuple[Value, ...]:
    """One gap makes a column of 0 and 1 into floats, which would be shown as 0.0 and 1.0."""
    return tuple(int(value) if isinstance(value, float) and value.is_integer() else value for value in values)


def plain(value: Any) -> Value:
    if type(value) is str:
        return value
    if isinstance(value, np.number | np.bool_):
        value = value.item()
    return value if type(value) in (int, float, bool) else str(value)
