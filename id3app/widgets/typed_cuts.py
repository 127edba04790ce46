"""Cuts as people type them: `6, 12, 24`, `500, 1,500`, `12%; 15%` or `09:30 and 17:00`."""

import re
from collections.abc import Iterable
from math import isfinite

from id3core.data.columns import Column
from id3core.data.written.numbers import DIGITS, number_parts
from id3core.errors import DataError


def read_cuts(text: str, column: Column) -> list[float | str]:
    """The cuts in order, as the settings hold them. Each is read as a cell of its column would be."""
    parts = filter(None, (part.strip(" ,") for part in re.split(r";|,\s|\band\b", text)))
    cuts = sorted({cut for part in parts for cut in _read_part(part, column)})
    for cut in cuts:
        if not _within([cut], column):
            raise DataError(f"A cut at {_written(cut, column)} would divide nothing. {_range_of(column)}")
    return [cut if column.kind == "number" else column.text(cut) for cut in cuts]


def cuts_text(cuts: Iterable[float | str], column: Column) -> str:
    """What `read_cuts` reads as these cuts again."""
    between = "; " if column.field.decimal == "," else ", "
    return between.join(cut if isinstance(cut, str) else _written(cut, column) for cut in cuts)


def _written(cut: float, column: Column) -> str:
    text = column.text(cut)
    return text.replace(".", column.field.decimal) if column.kind == "number" else text


def _range_of(column: Column) -> str:
    if column.span is None:
        return ""
    low, high = (_written(end, column) for end in column.span)
    return f"In the training rows, {column.name} runs from {low} to {high}."


def _read_part(part: str, column: Column) -> list[float]:
    """A comma without a space after it, or a space alone, may lie inside one number or between two."""
    pieces = re.split(r"[,\s]+", part)
    whole = _numbers([part], column)
    # A piece such as 000 comes from 10,000, and is no cut at zero.
    is_one = len(pieces) == 1 or re.search(r"[,\s]0\d+(?![\d:./-])", part)
    several = [] if is_one else _numbers(pieces, column)
    if not (whole or several):
        raise DataError(f"{part!r} cannot be a cut of {column.name}, as it is no {column.kind}. {_range_of(column)}")
    if not (whole and several):
        return whole or several
    if _within(whole, column) != _within(several, column):
        return whole if _within(whole, column) else several
    written = number_parts(part)
    if written is None or re.fullmatch(DIGITS[column.field.decimal], written.digits):
        return whole
    raise DataError(
        f"{part!r} could be one cut or two. Write {_written(whole[0], column)} for one, or {'; '.join(pieces)} for two."
    )


def _numbers(texts: list[str], column: Column) -> list[float]:
    """Empty unless every text is a value."""
    try:
        numbers = [_number(text, column) for text in texts]
    except DataError:
        return []
    return numbers if all(map(isfinite, numbers)) else []


def _number(text: str, column: Column) -> float:
    """Among plain numbers, 75% is 75 or 0.75: whichever the column holds."""
    if not text.endswith("%") or column.field.unit:
        return column.number_of(text)
    number = column.number_of(text.removesuffix("%"))
    share = float(f"{number / 100:.15g}")
    return share if _within([share], column) and not _within([number], column) else number


def _within(numbers: list[float], column: Column) -> bool:
    return column.span is None or (column.span[0] <= min(numbers) and max(numbers) <= column.span[1])
