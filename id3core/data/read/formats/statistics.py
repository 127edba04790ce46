"""SPSS, Stata and SAS files, with their value labels."""

import codecs
import io
import math
import re
import struct
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, count
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from id3core import limits
from id3core.data.read.formats.statistics_dates import as_dates_or_times
from id3core.data.read.formats.typed import simplified, text_of
from id3core.data.read.grid import Column, Grid, quoted, shown
from id3core.data.read.options import ReadOptions
from id3core.data.read.sampling import sample_of
from id3core.data.schema import Field, Schema
from id3core.errors import DataError


@dataclass(frozen=True)
class Program:
    name: str
    description: str
    function: str  # pyreadstat's


# By how their files start.
_PROGRAMS = {
    rb"\$FL[23]@": Program("SPSS", "an SPSS file", "read_sav"),
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01": Program("Stata", "a Stata file", "read_dta"),
    rb"\0{12}\xc2\xea\x81\x60": Program("SAS", "a SAS file", "read_sas7bdat"),
    rb"HEADER RECORD\*{7}LIB": Program("SAS", "a SAS transport file", "read_xport"),
}
_BYTES_PER_CELL = 72  # as Python's objects, and then as columns
_CELLS_IN_PIECE = 500_000
_WEIGHT_REASON = "It is the file's weight variable. Choose it as the weights to count each row that many times."


def program_of(data: bytes) -> Program | None:
    return next((program for start, program in _PROGRAMS.items() if re.match(start, data)), None)


def read_statistics(data: bytes, options: ReadOptions, expected: Schema | None, catalog: bytes | None) -> Grid:
    import pyreadstat

    program = program_of(data)
    assert program is not None
    encoding = _iconv_name(options.encoding)
    function = getattr(pyreadstat, program.function)

    def read(**how: Any) -> tuple[dict[str, Any], Any]:
        # pyreadstat's own dates lose whole days of a duration, and it knows only some formats.
        how |= {"output_format": "dict", "encoding": encoding, "disable_datetime_conversion": True}
        return function(io.BytesIO(data), **how)

    try:
        _, about = read(metadataonly=True)
        grid = _stored_cells(read, about, replace(options, header=True), program)
        labels = about.variable_value_labels
        if catalog is not None:
            sets = pyreadstat.read_sas7bcat(io.BytesIO(catalog), encoding=encoding)[1].value_labels
            labels = {name: sets.get(format_name) for name, format_name in about.variable_to_label.items()}
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError) as error:
        raise DataError(f"The file cannot be read ({error}). Save it again, or set its encoding.") from None
    fields = _interpret(grid, about, labels, program, expected)
    if program.name == "SPSS" and (at := _weight_variable(data, about)) is not None:
        fields[at] = replace(fields[at], left_out=_WEIGHT_REASON)
        grid.notes.append(f"{shown(fields[at].name)} is the file's weight variable, so the tree does not ask about it.")
    return replace(grid, schema=Schema(tuple(fields)))


def _iconv_name(encoding: str | None) -> str | None:
    """pyreadstat takes iconv's names, of which Python has other spellings."""
    if encoding is None:
        return None
    try:
        name = codecs.lookup(encoding).name
    except LookupError:
        return encoding
    return name.replace("iso8859", "iso-8859").replace("mac-roman", "macintosh").removesuffix("-sig")


def _stored_cells(read: Callable[..., Any], about: Any, options: ReadOptions, program: Program) -> Grid:
    """Numbers and text, as the file stores them."""
    width = max(about.number_columns, 1)
    if about.number_rows:
        n_rows = min(about.number_rows, options.max_rows or options.sample_rows or about.number_rows)
        limits.check_shape(n_rows, width)
        limits.check_unpacked(n_rows * sum(about.variable_storage_width.values()))
        limits.expect_memory(n_rows * width * _BYTES_PER_CELL, n_rows)
    n_file_rows = None
    if options.sample_rows:
        sample = sample_of(_pieces(partial(_table, read, about), width), options)
        table, rows = sample.drawn()
        n_file_rows = sample.n_seen
    else:
        most_rows = limits.MAX_UNPACKED_BYTES // (8 * width) + 1  # not every file states its rows
        table = _table(read, about, 0, min(options.max_rows or most_rows, most_rows))
        limits.check_unpacked(8 * len(table) * width)
        rows = np.arange(1, len(table) + 1)
    return Grid(about.column_names, table.columns, rows, options, program.description, n_file_rows=n_file_rows)


def _table(read: Callable[..., Any], about: Any, start: int, n_rows: int) -> pa.Table:
    cells, _ = read(row_offset=start, row_limit=n_rows)
    columns = []
    for name in about.column_names:
        stored_as = about.readstat_variable_types[name]
        cell_type = {"string": pa.string(), "float": pa.float32()}.get(stored_as, pa.float64())
        columns.append(pa.array(cells.pop(name), from_pandas=True).cast(cell_type, safe=False))
    return pa.table(columns, names=about.column_names)


def _pieces(table_at: Callable[[int, int], pa.Table], width: int) -> Iterator[pa.Table]:
    n_rows = max(_CELLS_IN_PIECE // width, 1)
    for start in count(0, n_rows):
        limits.check_sampled(8 * start * width)
        piece = table_at(start, n_rows)
        yield piece
        if len(piece) < n_rows:
            return


def _interpret(grid: Grid, about: Any, labels: dict[str, Any], program: Program, known: Schema | None) -> list[Field]:
    """Turns the grid's codes into labels, and its counts of days and seconds into dates and times."""
    known_kinds = {field.name: field.kind for field in known.fields} if known else {}
    fields, partly_labelled = [], []
    for at, name in enumerate(about.column_names):
        column, field = simplified(grid.columns[at]), Field(name)
        dated = as_dates_or_times(column, program.name, about.original_variable_types.get(name))
        if dated is not None:
            column, field = dated, Field(name, "time" if dated.type == pa.string() else None)
        elif own := labels.get(name):
            # Labels for only some values, such as the two ends of a scale, leave a column of numbers as it is.
            measure = about.variable_measure.get(name)
            all_labelled = {*column.drop_null().unique().to_pylist()} <= {*own}
            is_coded = all_labelled or column.type == pa.string() or measure == "nominal"
            if known_kinds[name] == "category" if name in known_kinds else is_coded:
                column, values = _labelled(column, own)
                field = Field(name, "category", values=tuple(values), ordered=measure == "ordinal")
            else:
                partly_labelled.append(name)
        grid.columns[at] = column
        fields.append(field)
    if partly_labelled:
        grid.notes.append(f"Kept the numbers of {quoted(partly_labelled)}, as only some have labels.")
    return fields


def _weight_variable(data: bytes, about: Any) -> int | None:
    """Its place among the columns. The header counts to it in slots of 8 bytes, and pyreadstat does not report it."""
    byte_order = "<" if data[64] else ">"  # a small number stands there
    (slot,) = struct.unpack_from(f"{byte_order}i", data, 76)
    sizes = [_n_slots(about.variable_storage_width[name]) for name in about.column_names]
    starts = list(accumulate(sizes, initial=1))[:-1]
    return starts.index(slot) if slot in starts else None


def _n_slots(width: int) -> int:
    """Text of over 255 bytes is kept in parts of 32 slots, of which 252 bytes count."""
    n_full_parts = (width - 1) // 252 if width > 255 else 0
    return 32 * n_full_parts + math.ceil((width - 252 * n_full_parts) / 8)


def _labelled(column: Column, labels: dict[Any, str]) -> tuple[Column, list[str]]:
    """The cells as their labels, and the labels in the order of their codes. Codes that share a label stay apart."""
    present = column.drop_null().unique()
    # Stata labels its kinds of gap, whose codes are letters, and pyreadstat gives those cells as gaps.
    codes = {code for code in labels if isinstance(code, str) == (column.type == pa.string())} | {*present.to_pylist()}
    uses = Counter(labels.values())
    texts = {code: labels.get(code) or text_of(code) for code in sorted(codes)}
    texts |= {code: f"{text} ({text_of(code)})" for code, text in texts.items() if uses[text] > 1}
    shown_as = pa.array([texts[code] for code in present.to_pylist()], pa.string())
    return pc.take(shown_as, pc.index_in(column, present)), [text for text in texts.values() if text]
