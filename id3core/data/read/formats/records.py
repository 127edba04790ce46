"""JSON: one value that holds a table, or one record to a line."""

import io
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from id3core import limits
from id3core.data.read.formats.json_tables import JsonTable, find_tables
from id3core.data.read.formats.typed import column_of, note_nested, text_of
from id3core.data.read.grid import Grid, name_rows, quoted, shown
from id3core.data.read.layout.header import clear_names
from id3core.data.read.layout.top import find_layout, sample_size
from id3core.data.read.options import ReadOptions
from id3core.data.read.sampling import sample_of_lines
from id3core.data.read.source import SAVE_AS
from id3core.data.schema import Field, Schema
from id3core.errors import DataError

_SPACE = re.compile(r"\s*")
_WRAPPING = re.compile(r"(?m)^[ \t]*(```|//).*")  # a code fence, or a comment on a line of its own
_BYTES_PER_BYTE = 10  # as Python's objects


def is_json(data: bytes) -> bool:
    start = _WRAPPING.sub("", data[:4000].decode(json.detect_encoding(data), "replace"))
    return bool(re.match(r'\s*(\[\s*(null\s*,\s*)*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[', start))


def read_records(data: bytes, options: ReadOptions, expected: Schema | None) -> Grid:
    encoding = options.encoding or json.detect_encoding(data)
    try:
        if options.sample_rows and re.match(rb"\s*\{.*\}[ \t\r]*\n\s*\{", data):
            return _sample_of_lines(data, encoding, options)
        limits.expect_memory(_BYTES_PER_BYTE * len(data))
        values = list(_values(_unwrapped(data.decode(encoding).removeprefix("\ufeff"))))
        tables = _tables(values[0] if len(values) == 1 else values)
        name = _chosen(tables, options.sheet)
        grid = _grid(tables[name], options, expected)
    except DataError:
        raise
    except (ValueError, LookupError, RecursionError) as error:
        raise DataError(f"The JSON file is not a table of records: {error}. {SAVE_AS}") from None
    if len(tables) > 1:
        others = quoted(other for other in tables if other != name)
        grid.notes.append(f"The file also holds {others}. Choose one as the sheet to read it.")
        grid.description += f" in {shown(name)}"
        grid.sheets, grid.options = list(tables), replace(grid.options, sheet=name)
    return grid


def _sample_of_lines(data: bytes, encoding: str, options: ReadOptions) -> Grid:
    lines = enumerate(io.TextIOWrapper(io.BytesIO(data), encoding), 1)
    drawn, n_file_rows = sample_of_lines(((at, line) for at, line in lines if line.lstrip().startswith("{")), options)
    limits.expect_memory(_BYTES_PER_BYTE * sum(len(line) for _, line in drawn), len(drawn))
    records = []
    for number, line in drawn:
        try:
            records.append(json.loads(line))
        except json.JSONDecodeError as error:
            raise ValueError(f"{error.msg}: line {number:,}") from None
    return replace(_from_records(records, [number for number, _ in drawn], options), n_file_rows=n_file_rows)


def _unwrapped(text: str) -> str:
    return _WRAPPING.sub("", text) if _WRAPPING.search(text, 0, 4000) else text


def _values(text: str) -> Iterator[Any]:
    """Each of the values that follow one another in a text."""
    decoder, at = json.JSONDecoder(), 0
    while (at := _SPACE.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        value, at = decoder.raw_decode(text, at)
        yield value


def _tables(top: Any) -> dict[str, JsonTable]:
    if isinstance(top, dict) and top.get("format") == "id3-model":
        raise ValueError("it is a saved model")
    if not (tables := find_tables(top)):
        raise ValueError('it holds no list such as [{"age": 31, "class": "yes"}]')
    return tables


def _chosen(tables: dict[str, JsonTable], wanted: str | int | None) -> str:
    """The default is the one with most rows."""
    names = list(tables)
    if wanted is None or len(names) == 1:
        return max(names, key=lambda name: len(tables[name].rows))
    found = names[wanted : wanted + 1] if isinstance(wanted, int) else [name for name in names if name == wanted]
    if not found:
        raise DataError(f"The file has no list {shown(wanted)}. Choose from {quoted(names, most=20)}.")
    return found[0]


def _grid(table: JsonTable, options: ReadOptions, expected: Schema | None) -> Grid:
    numbers = [number for number, row in enumerate(table.rows, 1) if row is not None]
    rows = [row for row in table.rows if row is not None]
    if isinstance(table.first, dict):
        grid = _from_records(rows[: options.max_rows], numbers[: options.max_rows], options)
    elif table.names:
        names = clear_names(table.names, [])
        _check_widths(rows, numbers, len(names))
        records = [dict(zip(names, row, strict=True)) for row in rows[: options.max_rows]]
        grid = _from_records(records, numbers[: options.max_rows], options)
    else:
        grid = _from_lists(rows, numbers, options, expected)
    if nulls := [number for number, row in enumerate(table.rows, 1) if row is None]:
        grid.notes.append(f"Skipped null in place of a row ({name_rows(nulls)}).")
    return grid


def _check_widths(rows: list[list[Any]], numbers: list[int], width: int) -> None:
    for number, row in zip(numbers, rows, strict=True):
        if len(row) != width:
            raise ValueError(f"row {number:,} has {len(row):,} cells, but the table has {width:,} columns")


def _from_records(nested_records: list[dict[str, Any]], numbers: list[int], options: ReadOptions) -> Grid:
    records = [dict(_flattened(record)) for record in nested_records]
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
    grid = Grid([*columns], [*columns.values()], np.array(numbers), replace(options, header=True), "JSON records")
    return replace(grid, notes=note_nested(nested), schema=Schema(tuple(map(Field, columns))))


def _from_lists(rows: list[list[Any]], numbers: list[int], options: ReadOptions, expected: Schema | None) -> Grid:
    """Rows with no names apart from them. As in a sheet, the first may be a header."""
    if any(isinstance(cell, list | dict) for row in rows for cell in row):
        raise ValueError("its rows hold lists or records in place of values")
    skipped = options.skip_rows or 0
    cells = [["" if cell is None else cell for cell in row] for row in rows[skipped:]]
    head = [[text_of(cell) for cell in row] for row in cells[: sample_size(len(rows[0]) + 1)]]
    layout = find_layout(head, options, expected, skipped)
    body, body_numbers = cells[layout.body :], numbers[skipped + layout.body :]
    _check_widths(body, body_numbers, layout.width)
    columns = [column_of(column) for column in zip(*body, strict=True)]
    return Grid(layout.header, columns, np.array(body_numbers), layout.options, "JSON rows", layout.notes)


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """A record inside a record gives columns such as `address.city`."""
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, "" if value is None else value
