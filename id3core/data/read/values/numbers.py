"""Numbers as people write them: with either decimal mark, thousands separators, currency signs and units."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from id3core.data.read.grid import Column, flags

_MARKERS = {"na", "n/a", "n.a.", "n.a", "#n/a", "#na", "<na>", "nan", "-nan", "nat", "null", "(null)", "nil", "\\n"}
_MARKERS |= {"<null>", "missing", "-", "--", "---", "–", "—", "."}
# Ł has the byte of £ in the Central European code page, which a file with no other accent cannot be told from.
_SIGNS = r"[A-Z]{0,2}[$€£¥₹₩₽₺₪฿¢]|Ł|%|‰|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN|CZK|Rs\.?|kr\.?|zł|Kč"
_UNITS = r"[mk]?g|[mck]?m[23]?|lbs?|oz|ft|m[lL]|° ?[CF]?|ms|sec|min|hrs?|(?:hour|day|week|month|year)s?|km/h|mph|kWh"
_THOUSANDS, _MILLIONS = r"(\d) ?[kK]$", r"(\d) ?M$"
_INFINITY = r"(?i)^[-+]?(inf|infinity|∞)$"
_WRITTEN = re.compile(
    rf"[-+(]? ?({_SIGNS})? ?[-+(]?[.,]?\d(?:[\d.,' ]*\d)?\.?(?:[eE][-+]?\d+| ?[kK]$)? ?(?:({_SIGNS})|({_UNITS}))?[-)]?",
    re.ASCII,
)
_TYPOGRAPHY = str.maketrans("−–’", "--'")
_SWAPS = {",": bytes.maketrans(b",.", b".,"), None: bytes.maketrans(b".", b",")}
_TO_FLOAT = pc.CastOptions(pa.float64())
_BLOCK = 1 << 14
EXACT_LIMIT = 2.0**53


def _digits(decimal: str, thousands: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} ']\d{{3}})+|[1-9]\d?(?:[{thousands}]\d\d)+[{thousands}]\d{{3}}"
    return rf"(?:(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"


_DIGITS = {".": _digits(".", ","), ",": _digits(",", ".")}
_SHOWS_MARK = {mark: re.compile(rf"\D*?{digits}\D*", re.ASCII) for mark, digits in _DIGITS.items()}


def is_marker(text: str) -> bool:
    """Whether a text, when it stands among numbers, means that the number is missing."""
    return text.lower() in _MARKERS


def _plain(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)


def looks_like_number(text: str) -> bool:
    return bool(_WRITTEN.fullmatch(_plain(text))) and any(
        shows.fullmatch(_plain(text)) for shows in _SHOWS_MARK.values()
    )


def guess_decimal(samples: Iterable[Sequence[str]]) -> str | None:
    """The decimal mark that most columns show beyond doubt in their first cells, if any does."""
    votes: Counter[str] = Counter()
    for cells in samples:
        for cell in cells:
            if ("." in cell or "," in cell) and _WRITTEN.fullmatch(cell := _plain(cell)):
                marks = [mark for mark, shows in _SHOWS_MARK.items() if shows.fullmatch(cell)]
                if len(marks) == 1 and not cell.endswith((".", ",")):
                    votes[marks[0]] += 1
                    break
        if votes.total() > 20:
            break
    return max(".,", key=votes.__getitem__) if votes else None


def cast_plain(cells: Column, decimal: str | None) -> np.ndarray | None:
    """The quick way, for a column of bare numbers and nulls. None if anything in it needs a closer look."""
    numbers = _empty(len(cells), np.float64)
    at = 0
    for chunk in cells.chunks:
        chunk = _castable(chunk, decimal)
        try:
            part = np.asarray(pc.cast(chunk, options=_TO_FLOAT))
        except pa.ArrowInvalid:
            return None
        if np.count_nonzero(np.abs(part) < EXACT_LIMIT) < len(chunk) - chunk.null_count:
            return None
        if _has_leading_zeros(chunk):
            return None
        numbers[at : at + len(part)] = part
        at += len(part)
    return narrowed(numbers)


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


def _has_leading_zeros(cells: pa.Array) -> bool:
    """Whether some cell is all digits, such as 007. Looking at the first two bytes rules out most cells."""
    _, offsets, text = cells.buffers()
    if not text or len(text) < 2:
        return False
    starts = np.frombuffer(offsets, np.int32, len(cells), cells.offset * 4)
    ends = np.frombuffer(offsets, np.int32, len(cells), cells.offset * 4 + 4)
    letters = np.frombuffer(text, np.uint8)
    zeros = np.flatnonzero((letters.take(starts, mode="clip") == ord("0")) & (ends - starts > 1))
    suspects = zeros[letters[starts[zeros] + 1] >= ord("0")]
    return bool(len(suspects) and pc.any(pc.ascii_is_decimal(cells.take(suspects))).as_py())


@dataclass
class Numbers:
    values: np.ndarray  # NaN where a text is no number
    unit: str
    is_measure: bool  # the unit is a word, which may as well be part of a label: "36 months"
    are_codes: bool  # leading zeros, or more digits than a float holds
    decimal: str
    unsure: str | None  # a text such as 1,234, when nothing in the file says how to read it


def parse_numbers(cells: pa.Array, decimal: str | None, delimiter: str | None) -> Numbers | None:
    """Read a column's distinct texts. `decimal` is the file's mark, which the column's own evidence overrules."""
    written = [_WRITTEN.fullmatch(_plain(text)) for text in cells[:: len(cells) // 60 + 1].to_pylist()]
    if not any(written):
        return None
    units = Counter(match[1] or match[2] or match[3] for match in written if match and match.lastindex)
    unit = units.most_common(1)[0][0] if units else ""
    if not pc.all(pc.string_is_ascii(cells)).as_py():
        cells = pa.array([_plain(text) for text in cells.to_pylist()])
    scaled = any(match and match[0].endswith(("k", "K")) and not match[3] for match in written)
    cells = _spelled_out(cells, unit, scaled)
    fits = {mark: flags(pc.match_substring_regex(cells, _pattern(mark, unit))) for mark in ".,"}
    digits = pc.utf8_trim(pc.replace_substring(cells, unit, "") if unit else cells, "()+- ")
    for separator in " '":
        digits = pc.replace_substring(digits, separator, "")
    decimal, unsure = _choose_decimal(digits, fits, decimal, delimiter)

    values = np.full(len(cells), np.nan)
    for mark, thousands in (",.", ".,") if decimal == "." else (".,", ",."):
        chosen = fits[mark] & (mark == decimal or ~fits[decimal])
        bare = pc.replace_substring(pc.replace_substring(digits.filter(chosen), thousands, ""), mark, ".")
        values[chosen] = bare.cast(pa.float64())
    values[np.isinf(values)] = np.nan  # a code such as 12E345
    values[flags(pc.match_substring_regex(cells, _INFINITY))] = np.inf
    values[flags(pc.match_substring_regex(cells, r"^[^\d.,]*[-(]|-$"))] *= -1
    too_long = (np.abs(values) >= EXACT_LIMIT) & flags(pc.ascii_is_decimal(digits))
    are_codes = _has_leading_zeros(cells) or bool(too_long.any())
    return Numbers(values, unit, scaled or bool(re.fullmatch(_UNITS, unit)), are_codes, decimal, unsure)


def _spelled_out(cells: pa.Array, unit: str, scaled: bool) -> pa.Array:
    """With 125K as 125e3, and the dash that accountants write beside a currency sign as 0."""
    if scaled:
        cells = pc.replace_substring_regex(pc.replace_substring_regex(cells, _THOUSANDS, r"\1e3"), _MILLIONS, r"\1e6")
    if re.fullmatch(_SIGNS, unit):
        cells = pc.replace_substring_regex(cells, f"^({re.escape(unit)} *-|- *{re.escape(unit)})$", "0")
    return cells


def _pattern(decimal: str, unit: str) -> str:
    sign = f"(?: ?{re.escape(unit)} ?)?" if unit else ""
    number = _DIGITS[decimal]
    return rf"^(?:(?:[-+]?{sign}|{sign}[-+]){number}{sign}|{sign}{number}{sign}-|{sign}\({sign}{number}{sign}\))$"


def _choose_decimal(
    digits: pa.Array, fits: dict[str, np.ndarray], decimal: str | None, delimiter: str | None
) -> tuple[str, str | None]:
    """The column's decimal mark, and a text that it could misread if the mark is only a guess."""
    points, commas = (fits["."] & ~fits[","]).sum(), (fits[","] & ~fits["."]).sum()
    if points != commas:
        return "." if points > commas else ",", None
    either = digits.filter(fits["."] & fits[","])
    marked = either.filter(pc.invert(pc.ascii_is_decimal(either))).to_pylist()
    marked = [text for text in marked if "." in text or "," in text]
    if decimal or not marked:
        return decimal or ".", None
    mark, other = ".," if "." in marked[0] else ",."
    if (mark == "." and delimiter != ";") or (mark == "," and delimiter == ","):
        return ".", None
    # Beside bare whole numbers, always exactly three digits after the mark means thousands.
    if len(marked) < len(either) and (len(marked) > 3 or any(text.endswith("0") for text in marked)):
        return other, None
    return mark if delimiter == ";" else ".", marked[0]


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
