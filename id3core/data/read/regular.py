"""The quick way through delimited text: Arrow's parser, wherever it can be trusted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from id3core import limits
from id3core.data.read.dialect import Dialect
from id3core.data.read.grid import Column, as_one_cell
from id3core.threads import map_in_threads

_BLOCK = 1 << 18
_SLAB = 1 << 21
_FEW_VALUES = 127
_PACKED = pa.dictionary(pa.int8(), pa.string())


@dataclass
class _Slab:
    """Some whole lines of the file."""

    text: pa.Buffer
    last_line: pa.Buffer
    n_lines: int
    padded: bool  # a quote follows a space somewhere


def parse_regular(data: bytes, start: int, dialect: Dialect, width: int, max_rows: int | None) -> list[Column] | None:
    """The columns from byte `start` on, or None if some row is ragged or oddly quoted, or few rows are wanted."""
    if dialect.escape:
        return None
    quote = dialect.quote if data.find(dialect.quote.encode(), start) >= 0 else None
    slabs = list(_slabs(data, start, max(_SLAB, width << 13), quote))
    n_lines = sum(slab.n_lines for slab in slabs)
    if not slabs or (max_rows and max_rows < n_lines / 8):
        return None
    if n_lines * width > limits.MAX_CELLS and (quote or max_rows):
        return None
    limits.check_shape(n_lines, width)
    try:
        first = _parse(slabs[0], dialect, width, quote)
        if len(slabs) == 1:
            return first
        # Columns with few values are packed slab by slab, so that their text is never whole in memory.
        few = [pc.count_distinct(column[:2000]).as_py() < _FEW_VALUES / 2 for column in first]
        parts = map_in_threads(lambda slab: _packed(_parse(slab, dialect, width, quote), few), slabs[1:], n_lines)
    except pa.ArrowInvalid:
        return None
    return [_joined(chunks) for chunks in zip(_packed(first, few), *parts, strict=True)]


def _slabs(data: bytes, start: int, size: int, quote: str | None) -> Iterator[_Slab]:
    buffer, end = pa.py_buffer(data), len(data)
    while end > start and data[end - 1] in b"\r\n\x1a":
        end -= 1
    while start < end:
        stop = _line_end(data, start + size, end)
        if quote:
            stop = _outside_quotes(data, start, stop, end, ord(quote))
        last = max(data.rfind(b"\n", start, stop - 1) + 1, start)
        yield _Slab(buffer[start:stop], buffer[last:stop], *_scan(buffer[start : stop - 1], quote))
        start = stop


def _line_end(data: bytes, at: int, end: int) -> int:
    return data.find(b"\n", at, end) + 1 or end


def _outside_quotes(data: bytes, start: int, stop: int, end: int, quote: int) -> int:
    """The next line end with an even number of quotes before it, or `stop` if a lone inch mark leaves none near."""
    odd, at = np.count_nonzero(np.frombuffer(data, np.uint8, stop - start, start) == quote) % 2, stop
    while odd and at < min(end, stop + _BLOCK):
        at, before = _line_end(data, at, end), at
        odd ^= data.count(quote, before, at) % 2
    return stop if odd else at


def _scan(text: pa.Buffer, quote: str | None) -> tuple[int, bool]:
    """The number of lines, and whether a quote ever follows a space."""
    letters = np.frombuffer(text, np.uint8)
    padded = quote and ((letters[:-1] == ord(" ")) & (letters[1:] == ord(quote))).any()
    return int(np.count_nonzero(letters == ord("\n"))) + 1, bool(padded)


def _parse(slab: _Slab, dialect: Dialect, width: int, quote: str | None) -> list[Column]:
    names = [str(index) for index in range(width)]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(slab.text),
        pyarrow.csv.ReadOptions(column_names=names, block_size=len(slab.text) + 1, use_threads=False),
        pyarrow.csv.ParseOptions(
            delimiter=dialect.mark, quote_char=quote or False, newlines_in_values=bool(quote), ignore_empty_lines=False
        ),
        pyarrow.csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, pa.string())),
    )
    # Arrow misses a quote that follows a space, and lets an open one swallow the lines after it.
    suspect = slab.text if slab.padded or len(table) != slab.n_lines else slab.last_line
    if quote and not _quotes_are_sound(suspect, dialect):
        raise pa.ArrowInvalid("unsound quotes")
    return table.columns


def _packed(columns: list[Column], few: list[bool]) -> list[pa.Array]:
    arrays = [column.chunk(0) if column.num_chunks == 1 else column.combine_chunks() for column in columns]
    for at in np.flatnonzero(few):
        codes = arrays[at].dictionary_encode()
        arrays[at] = codes.cast(_PACKED) if len(codes.dictionary) <= _FEW_VALUES else codes
    return arrays


def _joined(chunks: Sequence[pa.Array]) -> Column:
    """A column whose later slabs brought many more values needs wider codes."""
    wide = next((chunk.type for chunk in chunks if chunk.type != _PACKED), _PACKED)
    return pa.chunked_array([chunk if chunk.type == wide else chunk.cast(wide) for chunk in chunks])


def _quotes_are_sound(text: pa.Buffer, dialect: Dialect) -> bool:
    cell = dialect.cell_pattern()
    pattern = f"\\A{cell}(?:[\\x{ord(dialect.mark):02x}\r\n]{cell})*\\z"
    return bool(pc.match_substring_regex(as_one_cell(text, pa.binary()), pattern)[0].as_py())
