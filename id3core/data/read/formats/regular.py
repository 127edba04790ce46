"""The quick way through delimited text: Arrow's parser, wherever it can be trusted."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from id3core import limits
from id3core.data.read.formats.dialect import Dialect
from id3core.data.read.grid import Column

_BLOCK = 1 << 20
_TAIL = 1 << 12
_PACKED = pa.dictionary(pa.int32(), pa.string())


def parse_regular(
    data: bytes, start: int, end: int, dialect: Dialect, few: list[bool]
) -> tuple[list[Column], int, int]:
    """The columns of the lines from byte `start` to about `end`, with the number of lines and where they stop.

    A long file's last lines are left out, as they may be a footer. A ragged or oddly quoted row gives no columns.
    Columns with `few` values are packed as they are read, so that their text is never whole in memory.
    """
    quote = dialect.quote.encode() if data.find(dialect.quote.encode(), start, end) >= 0 else b""
    block = max(_BLOCK, len(few) << 13)
    stop = data.rfind(b"\n", start, end - _TAIL) + 1 if end - start > block else end
    while quote and start < stop and end - stop < _BLOCK and data.count(quote, stop, end) % 2:
        stop = data.rfind(b"\n", start, stop - 1) + 1  # the cut was inside a quoted cell
    if dialect.escape or stop <= start:
        return [], 0, start
    text = pa.py_buffer(data)[start:stop]
    n_lines, padded = _scan(text, quote)
    if quote and n_lines * len(few) > limits.MAX_CELLS:
        return [], 0, start  # quoted line ends may be why; only the careful parser can tell
    limits.check_shape(n_lines, len(few))
    types = {str(at): _PACKED if pack and n_lines > 10_000 else pa.string() for at, pack in enumerate(few)}
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(text),
            pyarrow.csv.ReadOptions(column_names=list(types), block_size=2 * block),
            pyarrow.csv.ParseOptions(
                delimiter=dialect.mark,
                quote_char=dialect.quote,
                newlines_in_values=bool(quote),
                ignore_empty_lines=False,
            ),
            pyarrow.csv.ConvertOptions(check_utf8=False, column_types=types),
        )
    except pa.ArrowInvalid:
        return [], 0, start
    # Arrow misses a quote that follows a space, and lets an open one swallow the lines after it.
    last_line = max(data.rfind(b"\n", start, stop - 1) + 1, start)
    suspect = data[start if padded or len(table) != n_lines else last_line : stop]
    return ([], 0, start) if quote and not _quotes_are_sound(suspect, dialect) else (table.columns, n_lines, stop)


def _scan(text: pa.Buffer, quote: bytes) -> tuple[int, bool]:
    """The number of lines, and whether a quote ever follows a space."""
    letters, n_lines, padded = np.frombuffer(text, np.uint8), 1, False
    for at in range(0, len(letters), _BLOCK):
        part = letters[at : at + _BLOCK + 1]
        n_lines += int(np.count_nonzero(part[:-1] == ord("\n")))
        padded |= bool(quote and ((part[:-1] == ord(" ")) & (part[1:] == ord(quote))).any())
    return n_lines, padded


def _quotes_are_sound(text: bytes, dialect: Dialect) -> bool:
    cell = dialect.cell_pattern()
    pattern = f"\\A{cell}(?:[\\x{ord(dialect.mark):02x}\r\n]{cell})*\\z"
    return bool(pc.match_substring_regex(pa.scalar(text), pattern).as_py())
