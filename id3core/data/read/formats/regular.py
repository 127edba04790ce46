"""The quick way through delimited text: Arrow's parser, wherever it can be trusted."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from id3core import limits
from id3core.data.read.formats.dialect import Dialect
from id3core.data.read.grid import Column
from id3core.threads import map_in_threads

_BLOCK = 1 << 18
_SLAB = 1 << 21
_FEW_VALUES = 127
_PADDING_LINE = re.compile(rb"\n[ \t]+\r?(?=\n|\Z)")
_PACKED = pa.dictionary(pa.int8(), pa.string())


@dataclass
class _Slab:
    """Some whole lines of the file."""

    text: pa.Buffer
    last_line: pa.Buffer
    is_last: bool
    n_lines: int
    padded: bool  # a quote follows a space somewhere


def parse_regular(
    data: bytes, start: int, dialect: Dialect, width: int, max_rows: int | None
) -> tuple[list[Column], int | None]:
    """The columns from byte `start` up to the first slab with a ragged or oddly quoted row.

    Also gives the number of lines that they cover, or None if that is all of them.
    """
    quote = dialect.quote if data.find(dialect.quote.encode(), start) >= 0 else None
    slabs, n_lines = [], 0
    for slab in () if dialect.escape else _slabs(data, start, max(_SLAB, width << 13), quote):
        n_lines += slab.n_lines
        if quote and n_lines * width > limits.MAX_CELLS:
            break  # quoted line ends may be why; only the careful parser can tell
        limits.check_shape(n_lines, width)
        slabs.append(slab)
        if n_lines > (max_rows or np.inf):
            break
    if not slabs or not (first := _parse(slabs[0], dialect, width, quote)):
        return [], 0
    parts = [first]
    if len(slabs) > 1:
        # Columns with few values are packed slab by slab, so that their text is never whole in memory.
        few = [pc.count_distinct(column[:2000]).as_py() < _FEW_VALUES / 2 for column in first]
        others = map_in_threads(lambda slab: _packed(_parse(slab, dialect, width, quote), few), slabs[1:], n_lines)
        parts = [_packed(first, few), *takewhile(bool, others)]
    covered = None if slabs[len(parts) - 1].is_last else sum(slab.n_lines for slab in slabs[: len(parts)])
    return [joined(chunks) for chunks in zip(*parts, strict=True)], covered


def _slabs(data: bytes, start: int, size: int, quote: str | None) -> Iterator[_Slab]:
    buffer, end = pa.py_buffer(data), len(data)
    while end > start and data[end - 1] in b"\r\n\x1a":
        end -= 1
    while start < end:
        stop = _line_end(data, start + size, end)
        if quote:
            stop = _outside_quotes(data, start, stop, end, ord(quote))
        last = max(data.rfind(b"\n", start, stop - 1) + 1, start)
        yield _Slab(buffer[start:stop], buffer[last:stop], stop == end, *_scan(buffer[start : stop - 1], quote))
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


def _parse(slab: _Slab, dialect: Dialect, width: int, quote: str | None) -> list[pa.Array]:
    """The slab's columns, or none if it is not regular."""
    names = [str(index) for index in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(slab.text),
            pyarrow.csv.ReadOptions(column_names=names, block_size=len(slab.text) + 1, use_threads=False),
            pyarrow.csv.ParseOptions(
                delimiter=dialect.mark,
                quote_char=quote or False,
                newlines_in_values=bool(quote),
                ignore_empty_lines=False,
            ),
            pyarrow.csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        # To Arrow a line of padding is a ragged row, but an empty line is a row of empty cells.
        text, n_emptied = _PADDING_LINE.subn(b"\n\r", b"\n" + slab.text.to_pybytes())
        columns = n_emptied and _parse(replace(slab, text=pa.py_buffer(text[1:])), dialect, width, quote)
        return columns if columns and len(columns[0]) == slab.n_lines else []
    # Arrow misses a quote that follows a space, and lets an open one swallow the lines after it.
    suspect = slab.text if slab.padded or len(table) != slab.n_lines else slab.last_line
    if quote and not _quotes_are_sound(suspect, dialect):
        return []
    return [column.chunk(0) if column.num_chunks == 1 else column.combine_chunks() for column in table.columns]


def _packed(arrays: list[pa.Array], few: list[bool]) -> list[pa.Array]:
    return [_pack(array) if pack else array for array, pack in zip(arrays, few, strict=False)]


def _pack(array: pa.Array) -> pa.Array:
    codes = array.dictionary_encode()
    return codes.cast(_PACKED) if len(codes.dictionary) <= _FEW_VALUES else codes


def joined(chunks: Sequence[pa.Array]) -> Column:
    """One column from chunks that may be packed, in codes of either width, or not."""
    if pa.types.is_dictionary(chunks[0].type) and any(chunk.type != _PACKED for chunk in chunks):
        chunks = [chunk.dictionary_encode().cast(pa.dictionary(pa.int32(), pa.string())) for chunk in chunks]
    return pa.chunked_array(chunks)


def _quotes_are_sound(text: pa.Buffer, dialect: Dialect) -> bool:
    cell = dialect.cell_pattern()
    pattern = f"\\A{cell}(?:[\\x{ord(dialect.mark):02x}\r\n]{cell})*\\z"
    return bool(pc.match_substring_regex(pa.scalar(text.to_pybytes()), pattern).as_py())
