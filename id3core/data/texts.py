"""Many written cells at once. Arrow reads the usual forms, and `written` reads the rest one by one, to the same end."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from id3core.data import written
from id3core.data.schema import Field
from id3core.data.written.dates import DAY_AND_TIME

FEW = 50  # below this many texts, Arrow's set-up costs more than it saves
MOST_SHAPES, MOST_FORMS = 2_000, 40
DIGITS_AS_ONES = bytes.maketrans(b"0123456789", b"1" * 10)


def read_texts(field: Field, texts: pa.Array) -> np.ndarray:
    """Floats, with NaN for a gap or a text that does not fit the field. Dates and times are microseconds."""
    reader, values = field.quantities, np.full(len(texts), np.nan)
    if len(texts) > FEW and field.kind != "time":
        values = _usual_numbers(field, texts) if field.kind == "number" else _usual_dates(field, texts)
        marked = np.asarray(pc.is_in(texts, pa.array(list(reader.markers), texts.type)))
        values[marked | np.isin(values, list(reader.gap_numbers))] = np.nan
    rest = np.flatnonzero(~np.isfinite(values))
    values[rest] = _each_distinct(texts.take(rest), reader.read)
    return values


def _each_distinct(texts: pa.Array, read: Callable[[str], float | None]) -> np.ndarray:
    encoded = texts.dictionary_encode(null_encoding="encode")
    values = np.full(len(encoded.dictionary), np.nan)
    for at, text in enumerate(encoded.dictionary.to_pylist()):
        with suppress(ValueError):
            values[at] = read(text)  # None becomes NaN
    return values[encoded.indices.to_numpy()]


def _usual_numbers(field: Field, texts: pa.Array) -> np.ndarray:
    """Digits in the field's own style, with a minus sign or the unit around them. NaN for any other text."""
    unit, digits = field.unit or "", written.DIGITS[field.decimal]
    pattern = f"-?{digits}"
    if unit and not re.search(r"[-+\deE]|^[.,]", unit):
        sign = re.escape(unit)
        pattern += f"(?: ?{sign})?|-?{sign} ?{digits}"
    else:
        unit = ""
    fits = np.asarray(pc.match_substring_regex(texts, f"^(?:{pattern})$").fill_null(False))
    bare = texts.filter(fits)
    for extra in filter(None, (unit, " ", "'", "," if field.decimal == "." else ".")):
        bare = pc.replace_substring(bare, extra, "")
    values = np.full(len(texts), np.nan)
    values[fits] = (bare if field.decimal == "." else pc.replace_substring(bare, ",", ".")).cast(pa.float64())
    return values


def _usual_dates(field: Field, texts: pa.Array) -> np.ndarray:
    """ISO dates are cast. Others are few distinct days and times of day, however many moments they make."""
    if field.date_format:
        return np.full(len(texts), np.nan)
    with suppress(pa.ArrowInvalid):
        texts[:FEW].cast(pa.timestamp("us"))  # a cast that fails is slow, so a few go first
        return np.array(texts.cast(pa.timestamp("us")).cast(pa.int64()), np.float64)
    parts = pc.extract_regex(texts.fill_null(""), DAY_AND_TIME)
    days = _each_distinct(parts.field("day"), lambda text: written.date(text, field.day_first, field.last_year))
    return days + _each_distinct(parts.field("time"), lambda text: written.time(text) if text else 0)


def with_forms(field: Field, texts: pa.Array) -> Field:
    """The field with one example of each way in which these texts, which it has read, are written."""
    validity, offsets, letters = texts.buffers()
    ones = pa.py_buffer(bytes(letters or b"").translate(DIGITS_AS_ONES))
    shapes = pa.Array.from_buffers(texts.type, len(texts), [validity, offsets, ones], offset=texts.offset).unique()
    examples: dict[object, str] = {}
    for shape in sorted(shape.strip(" ") for shape in shapes.drop_null()[:MOST_SHAPES].to_pylist()):
        if re.search(r"\d", shape) and (
            field.kind != "number" or written.number(shape, field.decimal, field.unit) is not None
        ):
            # Lengths matter only where three digits may be thousands, or four a year.
            shape = re.sub(r"[^\D1]", "١", shape)  # the digits of all other scripts are one form
            examples.setdefault(re.sub("1{5,}|(?<!1)11?(?!1)|^111(?!1)", "1", shape), shape)
    return replace(field, forms=tuple(examples.values())[:MOST_FORMS])
