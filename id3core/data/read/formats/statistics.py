"""SPSS, Stata and SAS files, with their value labels."""

import io
import re
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from id3core import limits
from id3core.data.read.formats.typed import simplified, text_of
from id3core.data.read.grid import Column, Grid, shown
from id3core.data.read.options import ReadOptions
from id3core.data.schema import Field, Schema
from id3core.errors import DataError
from id3core.wording import listed

# How each file starts, its program, and pyreadstat's function for it.
_PROGRAMS = {
    rb"\$FL[23]@": ("an SPSS file", "read_sav"),
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01": ("a Stata file", "read_dta"),
    rb"\0{12}\xc2\xea\x81\x60": ("a SAS file", "read_sas7bdat"),
    rb"HEADER RECORD\*{7}LIB": ("a SAS transport file", "read_xport"),
}
_BYTES_PER_CELL = 72  # as Python's objects, and then as columns


def program_of(data: bytes) -> tuple[str, str] | None:
    return next((program for start, program in _PROGRAMS.items() if re.match(start, data)), None)


def read_statistics(data: bytes, options: ReadOptions, expected: Schema | None, catalog: bytes | None) -> Grid:
    description, function = program_of(data) or ("", "")
    cells, about, labels = _load(data, function, options, catalog)
    known = {field.name: field.kind for field in expected.fields} if expected else {}
    columns, fields, partly_labelled = [], [], []
    for name in about.column_names:
        column, field = simplified(pa.chunked_array([pa.array(cells.pop(name), from_pandas=True)])), Field(name)
        if own := labels.get(name):
            # Labels for only some values, such as the two ends of a scale, leave a column of numbers as it is.
            is_coded = {*column.drop_null().unique().to_pylist()} <= {*own} or column.type == pa.string()
            is_coded |= (measure := about.variable_measure.get(name)) == "nominal"
            if known[name] == "category" if name in known else is_coded:
                column, values = _labelled(column, own)
                field = Field(name, "category", values=tuple(values), ordered=measure == "ordinal")
            else:
                partly_labelled.append(shown(name))
        columns.append(column)
        fields.append(field)
    notes = (
        [f"Kept the numbers of {listed(partly_labelled, most=5)}, as only some have labels."] if partly_labelled else []
    )
    rows, options = np.arange(1, len(columns[0]) + 1 if columns else 1), replace(options, header=True)
    return Grid(about.column_names, columns, rows, options, description, notes, schema=Schema(tuple(fields)))


def _load(data: bytes, function: str, options: ReadOptions, catalog: bytes | None) -> tuple[Any, Any, dict[str, Any]]:
    """Each column's cells, the file's account of itself, and each labelled column's labels."""
    import pyreadstat

    read, how = getattr(pyreadstat, function), {"output_format": "dict", "encoding": options.encoding}
    try:
        _, about = read(io.BytesIO(data), metadataonly=True, **how)
        width = max(about.number_columns, 1)
        # A file that does not state its rows can hold at most one cell in each byte, unless it is zipped inside.
        stated = about.number_rows or len(data) // width
        n_rows = min(stated, options.max_rows or stated)
        if about.number_rows:
            limits.check_shape(n_rows, width)
            limits.check_unpacked(n_rows * sum(about.variable_storage_width.values()))
            limits.expect_memory(n_rows * width * _BYTES_PER_CELL, n_rows)
        most_rows = limits.MAX_UNPACKED_BYTES // (8 * width) + 1
        cells, about = read(io.BytesIO(data), row_limit=min(options.max_rows or most_rows, most_rows), **how)
        limits.check_unpacked(8 * sum(map(len, cells.values())))
        if catalog is None:
            return cells, about, about.variable_value_labels
        sets = pyreadstat.read_sas7bcat(io.BytesIO(catalog), encoding=options.encoding)[1].value_labels
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError) as error:
        raise DataError(f"The file cannot be read ({error}). Save it again, or set its encoding.") from None
    return cells, about, {name: sets.get(format_name) for name, format_name in about.variable_to_label.items()}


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
