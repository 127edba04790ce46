"""Deciding whether a column holds numbers, dates, times or categories, from its own cells."""

import re

import numpy as np

from id3core.data.read.grid import is_marker
from id3core.data.read.options import ReadOptions
from id3core.data.read.values.dates import guess_dates, guess_times
from id3core.data.read.values.distinct import Distinct, Guess
from id3core.data.read.values.numbers import guess_numbers, looks_like_number, numbers_among
from id3core.data.schema import Field, Kind
from id3core.data.written import date_parts, time

_FAILED_SUM = re.compile(r"(?i)#[A-Z/0]+[!?]|#+|Err:\d+")
_CODE = re.compile(r"[A-Za-z]{1,2}-?[\d.]+")
_DIGIT = re.compile(r"\d")


def is_quantity(text: str) -> bool:
    return bool(_DIGIT.search(text) and (looks_like_number(text) or _is_date(text) or _is_time(text)))


def _is_date(text: str) -> bool:
    return len(text) > 5 and date_parts(text) is not None


def _is_time(text: str) -> bool:
    """One amount alone, such as 3 days or 45 min, is a number with a unit."""
    return time(text) is not None and len(re.findall(r"\d+", text)) > 1


def guess_kind(column: Distinct, field: Field, options: ReadOptions, decimal: str | None) -> Guess:
    """The kind that most texts have, if the others are only gaps and slips. A kind that the field has is kept."""
    few_codes = field.kind is None and all(map(_CODE.fullmatch, column.sample)) and not column.is_varied(~column.absent)
    if field.kind == "category" or few_codes:
        return Guess(field)
    sample = list(filter(_DIGIT.search, column.sample))
    numbers = numbers_among(sample)
    fitting: dict[Kind, int] = {
        "date": sum(map(_is_date, sample)),
        "time": sum(map(_is_time, sample)),
        "number": len(numbers),
    }
    kind: Kind = field.kind or max(fitting, key=fitting.__getitem__)
    if field.kind is None and fitting[kind] <= len(column.sample) // 20:
        return Guess(field)
    if kind == "number":
        guess = guess_numbers(column, numbers, field, options, decimal)
    else:
        guess = guess_dates(column, field, options) if kind == "date" else guess_times(column, field, options)
    return guess if field.kind or guess.values is None or _only_slips(column, guess.values) else Guess(field)


def _only_slips(column: Distinct, values: np.ndarray) -> bool:
    """Typing slips and words such as "unknown" are few. Codes (V57, E909) and labels (5more) are not slips."""
    valid, unread = ~np.isnan(values), column.unread(values)
    strays = {at: text for at, text in unread.items() if not is_marker(text) and not _FAILED_SUM.fullmatch(text)}
    if not strays:
        return bool(valid.any())
    n_strays, n_valid = column.counts[list(strays)].sum(), column.counts[valid].sum()
    if sum(bool(_CODE.fullmatch(text)) for text in strays.values()) > 1:
        return False
    if not column.is_varied(valid):
        labels = any(_DIGIT.search(text) for at, text in strays.items() if column.counts[at] > 1)
        return not labels and n_valid >= 10 and n_strays <= max(1, n_valid / 100)
    if len(strays) <= 3 and valid.sum() > 20:
        return bool(n_strays <= n_valid or valid.sum() > 100)
    return bool(n_strays <= n_valid / (4 if len(strays) <= 10 else 20))
