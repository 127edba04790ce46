"""JSON: a list of records, one record to a line, or an object that holds such a list."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from id3core import limits
from id3core.data.read.formats.typed import column_of, note_nested
from id3core.data.read.grid import Grid
from id3core.data.read.options import ReadOptions
from id3core.data.read.source import SAVE_AS
from id3core.data.schema import Field, Schema
from id3core.errors import DataError

_SPACE = re.compile(r"\s*")
_BYTES_PER_BYTE = 10  # as Python's objects


def is_json(data: bytes) -> bool:
    start = data[:4000].decode(json.detect_encoding(data), "replace")
    return bool(re.match(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[', start))


def read_records(data: bytes, options: ReadOptions) -> Grid:
    limits.expect_memory(_BYTES_PER_BYTE * len(data))
    try:
        values = _values(data.decode(options.encoding or json.detect_encoding(data)).removeprefix("\ufeff"))
        records = [dict(_flattened(record)) for record in islice(_records(list(values)), options.max_rows)]
    except (ValueError, LookupError, RecursionError) as error:
        raise DataError(f"The JSON file is not a table of records: {error}. {SAVE_AS}") from None
    names = list(dict.fromkeys(name for record in records for name in record))
    limits.check_shape(len(records), len(names))
    limits.expect_memory(16 * len(records) * len(names), len(records))
    columns, nested = {}, []
    for name in names:
        cells = [record.get(name, "") for record in records]
        if list in map(type, cells):
            nested.append(name)
        else:
            columns[name] = column_of(cells)
    rows, schema = np.arange(1, len(records) + 1), Schema(tuple(map(Field, columns)))
    options = replace(options, header=True)
    return Grid([*columns], [*columns.values()], rows, options, "JSON records", note_nested(nested), schema=schema)


def _values(text: str) -> Iterator[Any]:
    """Each of the values that follow one another in a text."""
    decoder, at = json.JSONDecoder(), 0
    while (at := _SPACE.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        value, at = decoder.raw_decode(text, at)
        yield value


def _records(values: list[Any]) -> list[dict[str, Any]]:
    top = values[0] if len(values) == 1 else values
    if isinstance(top, dict) and top.get("format") == "id3-model":
        raise ValueError("it is a saved model")
    lists = [value for value in (top.values() if isinstance(top, dict) else [top]) if isinstance(value, list)]
    if tables := [rows for rows in lists if rows and all(isinstance(row, dict) for row in rows)]:
        return max(tables, key=len)
    if isinstance(top, dict) and not any(isinstance(value, dict | list) for value in top.values()):
        return [top]
    raise ValueError('it holds no list such as [{"age": 31, "class": "yes"}]')


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """A record inside a record gives columns such as `address.city`."""
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, "" if value is None else value
