"""A table as a CSV file that is safe to open in a spreadsheet."""

import codecs

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from id3core.data.cells import time_text, to_numbers
from id3core.data.frames import as_frame, without_attrs
from id3core.threads import map_in_threads

ROWS_AT_ONCE = 100_000
FORMULA = r"^(?:[\t\r]|\s*[=+\-@＝＋－＠])"
# A signed amount as people write it, or a lone sign. Neither can call a function or refer to a cell.
SIGNED_NUMBER = r"^ *[+-](?:[\p{Sc}\p{Zs}]*[0-9.,][0-9.,'\p{Zs}]*(?:[eE][+-]?[0-9]+)?[%\p{Sc}\p{Zs}]*)?$"
# Any common separator is quoted, since a spreadsheet may split on it and find a formula in the second half.
QUOTED = '"\r\n,;\t'


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8, without the index. Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    frame = without_attrs(as_frame(frame))
    header = _safe(pa.array(map(str, frame.columns), pa.large_string()))
    columns = [_as_arrow(series) for _, series in frame.items()]
    starts = range(0, len(frame) if columns else 0, ROWS_AT_ONCE)
    pieces = map_in_threads(
        lambda start: _lines([column.slice(start, ROWS_AT_ONCE) for column in columns]), starts, len(frame)
    )
    first = (",".join(header.to_pylist()) + "\r\n").encode()
    # Without the mark, Excel reads other letters in a local code page, and takes a file that starts with ID for SYLK.
    is_plain = all(np.frombuffer(piece, np.uint8).max() < 128 for piece in (first, *pieces))
    return b"".join([b"" if is_plain and not first.startswith(b"ID") else codecs.BOM_UTF8, first, *pieces])


def _as_arrow(series: pd.Series) -> pa.Array:
    """Numbers, text, or a dictionary of finished cells."""
    if series.dtype.kind in "iuf" or isinstance(series.dtype, pd.StringDtype):
        cells = pa.array(series, from_pandas=True)
        return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
    if series.dtype == object:  # by way of text, since 1, 1.0 and True would count as one value
        return pa.array(series.astype(str).to_numpy(object), pa.large_string(), mask=series.isna().to_numpy())
    codes, values = series.factorize()
    if series.dtype.kind == "m":
        values = pd.Index([time_text(number, always_seconds=True) for number in to_numbers(pd.Series(values), "time")])
    values = pd.Index(np.asarray(values)) if isinstance(series.dtype, pd.CategoricalDtype) else values
    texts = _safe(pa.array(values.astype(str).to_numpy(object), pa.large_string()))
    return pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), texts)


def _lines(columns: list[pa.Array]) -> pa.Buffer:
    cells = [_finished(column) for column in columns]
    if len(cells) == 1:  # an empty line would be skipped when the file is read
        cells = [pc.if_else(pc.equal(cells[0].fill_null(""), ""), _text('""'), cells[0])]
    cells[-1] = pc.binary_join_element_wise(cells[-1], _text("\r\n"), _text(""), null_handling="replace")
    return _bytes_of(pc.binary_join_element_wise(*cells, _text(","), null_handling="replace"))


def _finished(column: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        return column.dictionary_decode()
    is_text = pa.types.is_string(column.type) or pa.types.is_large_string(column.type)
    return _safe(column.cast(pa.large_string())) if is_text else column.cast(pa.large_string())


def _safe(cells: pa.Array) -> pa.Array:
    """Looking through the bytes of the whole column first spares most columns the patterns."""
    held = _bytes_of(cells).to_pybytes()
    if any(start in held for start in (b"=", b"+", b"-", b"@", b"\t", b"\r", b"\xef\xbc")):
        risky = pc.match_substring_regex(cells, FORMULA).fill_null(False)
        suspects = cells.filter(risky)
        marked = pc.binary_join_element_wise(_text("'"), suspects, _text(""))
        kept = pc.if_else(pc.match_substring_regex(suspects, SIGNED_NUMBER), suspects, marked)
        cells = pc.replace_with_mask(cells, risky, kept)
    if not any(char.encode() in held for char in QUOTED):
        return cells
    needs_quotes = pc.match_substring_regex(cells, f"[{QUOTED}]")
    quoted = pc.binary_join_element_wise(_text('"'), pc.replace_substring(cells, '"', '""'), _text('"'), _text(""))
    return pc.if_else(needs_quotes, quoted, cells)


def _bytes_of(cells: pa.Array) -> pa.Buffer:
    """The text of all cells, end to end."""
    _, offsets, data = cells.buffers()
    if data is None or not len(cells):
        return pa.py_buffer(b"")
    start, stop = np.frombuffer(offsets, np.int64)[[cells.offset, cells.offset + len(cells)]].tolist()
    return data[start:stop]


def _text(text: str) -> pa.Scalar:
    return pa.scalar(text, pa.large_string())
