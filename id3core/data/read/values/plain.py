"""The quick way through a column that leaves nothing to decide: stored numbers or dates, and bare numbers."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from id3core.data.read.grid import Column, Row, as_text, trimmed
from id3core.data.read.values.doubts import are_lists

EXACT_LIMIT = 2.0**53
_BARE_NUMBER = re.compile(r"[-+]?[\d.,]*\d[\d.,]*([eE][-+]?\d+)?", re.ASCII)
_SWAPS = {",": bytes.maketrans(b",.", b".,"), None: bytes.maketrans(b".", b",")}
_TO_FLOAT, _ZERO = pc.CastOptions(pa.float64()), pc.MatchSubstringOptions("0")
_BLOCK = 1 << 14


def stored_values(column: Column, kind: str | None) -> np.ndarray | None:
    """The values of a column that its format stores as numbers or dates, unless another kind is wanted."""
    if pa.types.is_temporal(column.type) and kind in (None, "date"):
        return column.to_numpy().astype("datetime64[us]")
    if not (pa.types.is_integer(column.type) or pa.types.is_floating(column.type)) or kind not in (None, "number"):
        return None
    values = column.to_numpy()
    if values.dtype.kind != "f" and values.max() < 2**63:
        return values.astype(np.int64)
    lossy = pa.types.is_integer(column.type) and (np.abs(values) >= EXACT_LIMIT).any()
    return None if lossy else values.astype(np.float64, copy=False)


def bare_numbers(column: Column, first: Row, gaps: set[str], decimal: str | None) -> np.ndarray | None:
    """None if anything needs a closer look. `first` holds the first cells, and `gaps` the texts that are missing."""
    is_bare = _BARE_NUMBER.fullmatch(next((cell for cell in first if cell not in gaps), ""))
    if not is_bare or pa.types.is_dictionary(column.type) or (decimal == "," and are_lists(first)):
        return None
    numbers = None if any(gaps.intersection(first)) else _cast(as_text(column), decimal)
    if numbers is None:
        cells = trimmed(column)
        numbers = _cast(pc.if_else(pc.is_in(cells, pa.array(list(gaps))), None, cells), decimal)
    return numbers


def _cast(cells: Column, decimal: str | None) -> np.ndarray | None:
    numbers = _empty(len(cells), np.float64)
    at = 0
    for chunk in cells.chunks:
        chunk = _castable(chunk, decimal)
        try:
            part = np.asarray(pc.cast(chunk, options=_TO_FLOAT))
        except pa.ArrowInvalid:
            return None
        inexact = np.count_nonzero(np.abs(part) < EXACT_LIMIT) < len(chunk) - chunk.null_count
        if inexact or has_leading_zeros(chunk) or (not at and _is_unevenly_padded(chunk[:_BLOCK])):
            return None
        numbers[at : at + len(part)] = part
        at += len(part)
    return numbers


def _is_unevenly_padded(cells: pa.Array) -> bool:
    """Whether decimals end in a zero although their number varies, as in 1.10 beside 1.1, or 19.500 beside 500."""
    if not pc.ends_with(cells, options=_ZERO).true_count:
        return False
    point, length = np.asarray(pc.find_substring(cells, ".")), np.asarray(pc.binary_length(cells))
    decimals = np.where(point < 0, 0, length - point - 1)  # NaN for a null
    uneven = (decimals < np.fmax.reduce(decimals, initial=0)).any()
    return bool(uneven and pc.ends_with(cells.filter(decimals > 1), options=_ZERO).true_count)


def _castable(cells: pa.Array, decimal: str | None) -> pa.Array:
    """The cells with empty ones as nulls, and the decimal mark as a point. Any other point spoils the cast."""
    validity, offsets, text = cells.buffers()
    if decimal != "." and text:
        text = pa.py_buffer(text.to_pybytes().translate(_SWAPS[decimal]))
    if not cells.null_count:
        ends = np.frombuffer(offsets, np.int32, cells.offset + len(cells) + 1)
        filled = ends[1:] != ends[:-1]
        validity = None if filled.all() else pa.py_buffer(np.packbits(filled, bitorder="little"))
    return pa.Array.from_buffers(pa.string(), len(cells), [validity, offsets, text], offset=cells.offset)


def has_leading_zeros(cells: pa.Array) -> bool:
    """Whether some cell is all digits, such as 007. Looking at the first two bytes rules out most cells."""
    _, offsets, text = cells.buffers()
    if not text or len(text) < 2:
        return False
    starts = np.frombuffer(offsets, np.int32, len(cells), cells.offset * 4)
    ends = np.frombuffer(offsets, np.int32, len(cells), cells.offset * 4 + 4)
    letters = np.frombuffer(text, np.uint8)
    zeros = np.flatnonzero((letters.take(starts, mode="clip") == ord("0")) & (ends - starts > 1))
    suspects = zeros[letters[starts[zeros] + 1] >= ord("0")]
    return bool(len(suspects) and pc.ascii_is_decimal(cells.take(suspects)).true_count)


def narrowed(numbers: np.ndarray) -> np.ndarray:
    """Whole numbers without gaps as integers, so that 12 and 12.0 read the same."""
    for at in range(0, len(numbers), _BLOCK):
        part = numbers[at : at + _BLOCK]
        if not ((part == np.rint(part)) & (np.abs(part) < EXACT_LIMIT)).all():
            return numbers
    whole = _empty(len(numbers), np.int64)
    whole[:] = numbers
    return whole


def _empty(n: int, dtype: type) -> np.ndarray:
    """From Arrow's memory, where the text of the columns before this one has just been freed."""
    return np.frombuffer(pa.allocate_buffer(n * 8), dtype)
