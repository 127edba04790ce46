"""Cells that a format stores with their types, as the columns of a `Grid`: 64-bit numbers, dates or text."""

import datetime
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from id3core import limits
from id3core.data.read.grid import Column, quoted


def column_of(cells: Sequence[Any]) -> Column:
    """From Python's values, of which "" is a gap."""
    types = set(map(type, cells))
    if types == {str}:
        limits.check_cell(max(map(len, cells)))
    if types in ({str}, {float}):
        return pa.chunked_array([cells], pa.string() if str in types else pa.float64())
    if types <= {float, int, str} and not any(cell for cell in cells if type(cell) is str):
        numbers = [None if cell == "" else cell for cell in cells]
        if int not in types or all(abs(number) < 2**53 for number in numbers if type(number) is int):
            return pa.chunked_array([numbers], pa.float64())
    return pa.chunked_array([[text_of(cell) for cell in cells]], pa.string())


def text_of(cell: Any) -> str:
    if isinstance(cell, float):
        # A fourth decimal keeps the number 1.234 from being taken for text with a thousands point.
        return re.sub(r"^(-?[1-9]\d{0,2}\.\d{3})$", r"\g<1>0", repr(cell).removesuffix(".0"))
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    if isinstance(cell, datetime.timedelta):
        hours, rest = divmod(abs(cell), datetime.timedelta(hours=1))
        return f"{'-' * (cell.days < 0)}{hours}{str(rest).removeprefix('0')}"
    limits.check_cell(len(text := str(cell)))
    return text


def simplified(column: Column) -> Column:
    """From any of Arrow's types that is not nested."""
    kind = column.type
    if kind == pa.uuid():
        return column_of([str(cell or "") for cell in column.to_pylist()])
    if pa.types.is_boolean(kind):
        return pc.if_else(column, "True", "False")
    if pa.types.is_dictionary(kind) and pa.types.is_string(kind.value_type):
        limits.check_cell(
            max((pc.max(pc.binary_length(part.dictionary)).as_py() or 0 for part in column.chunks), default=0)
        )
        return column.cast(pa.dictionary(pa.int32(), pa.string()))
    if pa.types.is_decimal(kind) or kind == pa.float32():
        numbers = (texts := column.cast(pa.string())).cast(pa.float64())  # by way of text, so that 0.1 stays 0.1
        too_long = pa.types.is_decimal(kind) and len(numbers.unique()) < len(texts.unique())
        return texts if too_long else numbers
    if pa.types.is_duration(kind):
        return pa.chunked_array([column.to_numpy() / np.timedelta64(1, "s")])
    if pa.types.is_timestamp(kind):
        return column.cast(pa.timestamp("us"), safe=False)
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_date(kind):
        return column
    try:
        return column.cast(pa.string())
    except pa.ArrowException:  # bytes that are no text, or another library's type
        return column_of(["" if cell is None else str(cell) for cell in column.to_pylist()])


def note_nested(names: list[str]) -> list[str]:
    return [f"Skipped columns whose cells are lists or records: {quoted(names)}."] if names else []
