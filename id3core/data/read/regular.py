"""The quick way through delimited text: Arrow's parser, wherever it can be trusted."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from id3core import limits
from id3core.data.read.dialect import Dialect
from id3core.data.read.grid import Column

_BLOCK = 1 << 18


def parse_regular(data: bytes, start: int, dialect: Dialect, width: int, max_rows: int | None) -> list[Column] | None:
    """The columns from byte `start` on, or None if some row is ragged or oddly quoted, or few rows are wanted."""
    end = len(data)
    while end > start and data[end - 1] in b"\r\n\x1a":
        end -= 1
    if start == end or dialect.escape:
        return None
    body = pa.py_buffer(data)[start:end]
    quoted = data.find(dialect.quote.encode(), start) >= 0
    n_lines, padded = _scan(body, dialect.quote if quoted else None)
    if max_rows and max_rows < n_lines / 8:
        return None
    if n_lines * width > limits.MAX_CELLS and (quoted or max_rows):
        return None
    limits.check_shape(n_lines, width)
    try:
        table = _parse(body, dialect, width, quoted)
    except pa.ArrowInvalid:
        return None
    # Arrow misses a quote that follows a space, and lets an open one swallow the lines after it.
    suspect = body if padded or len(table) < n_lines else body[max(data.rfind(b"\n", start, end) + 1 - start, 0) :]
    return None if quoted and not _quotes_are_sound(suspect, dialect) else table.columns


def _scan(body: pa.Buffer, quote: str | None) -> tuple[int, bool]:
    """The number of lines, and whether a quote ever follows a space."""
    text = np.frombuffer(body, np.uint8)
    n_lines, padded = 1, False
    for at in range(0, len(text), _BLOCK):
        block = text[at : at + _BLOCK + 1]
        n_lines += np.count_nonzero(block[:_BLOCK] == ord("\n"))
        if quote and not padded:
            padded = bool(((block[:-1] == ord(" ")) & (block[1:] == ord(quote))).any())
    return int(n_lines), padded


def _parse(body: pa.Buffer, dialect: Dialect, width: int, quoted: bool) -> pa.Table:
    names = [str(index) for index in range(width)]
    return pyarrow.csv.read_csv(
        pa.BufferReader(body),
        pyarrow.csv.ReadOptions(column_names=names, block_size=max(1 << 21, width << 13)),
        pyarrow.csv.ParseOptions(
            delimiter=dialect.mark,
            quote_char=dialect.quote if quoted else False,
            newlines_in_values=quoted,
            ignore_empty_lines=False,
        ),
        pyarrow.csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, pa.string())),
    )


def _quotes_are_sound(text: pa.Buffer, dialect: Dialect) -> bool:
    cell = dialect.cell_pattern()
    whole = pa.Array.from_buffers(pa.binary(), 1, [None, pa.py_buffer(np.array([0, len(text)], np.int32)), text])
    pattern = f"\\A{cell}(?:[\\x{ord(dialect.mark):02x}\r\n]{cell})*\\z"
    return bool(pc.match_substring_regex(whole, pattern)[0].as_py())
