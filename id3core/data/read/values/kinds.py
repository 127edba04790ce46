"""Deciding whether a column holds numbers, dates or categories, from its own cells alone."""

import re
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from id3core.data.read.grid import ALWAYS_MISSING, Column, Row, as_text, flags, trimmed
from id3core.data.read.options import ReadOptions
from id3core.data.read.values.dates import DATE_TYPE, Dates, dates_from_numbers, parse_dates
from id3core.data.read.values.numbers import EXACT_LIMIT, Numbers, cast_plain, is_marker, parse_numbers

_BARE_NUMBER = re.compile(r"[-+]?[\d.,]+([eE][-+]?\d+)?", re.ASCII)
_FAILED_SUM = re.compile(r"(?i)#[A-Z/0]+[!?]|#+|Err:\d+")
_EMPTY = pa.array([""])
MOST_CATEGORIES = 50_000
_OPEN_RANGE = re.compile(r"[<>≤≥]=? ?\d+|\d+ ?\+")
_CODE = re.compile(r"[A-Za-z]{1,2}-?[\d.]+")


@dataclass
class Ready:
    """A column that needs no more thought."""

    values: np.ndarray
    markers: set[str] = field(default_factory=set)


@dataclass
class Distinct:
    """A column as its distinct texts. With neither `numbers` nor `dates` it holds categories."""

    texts: pa.Array
    codes: np.ndarray  # for each row an index into `texts`
    absent: np.ndarray  # for each text, whether it means missing
    markers: set[str] = field(default_factory=set)  # those found among numbers or dates
    numbers: Numbers | None = None
    dates: Dates | None = None

    def counts(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=len(self.texts))


def examine(column: Column, first: Row, kind: str | None, options: ReadOptions) -> Ready | Distinct:
    """`first` holds the column's first cells, and `kind` is set if the column must be of that kind."""
    missing = ALWAYS_MISSING.union(options.missing or ())
    if ready := _typed(column, kind) or (kind in (None, "number") and _bare(column, first, missing, options)):
        return ready
    distinct = _distinct(column, missing)
    if kind != "category":
        _find_quantities(distinct, kind, options)
    return distinct


def _typed(column: Column, kind: str | None) -> Ready | None:
    """A column that its format stores as numbers or dates."""
    if pa.types.is_temporal(column.type) and kind in (None, "date"):
        return Ready(column.to_numpy().astype(DATE_TYPE))
    if not (pa.types.is_integer(column.type) or pa.types.is_floating(column.type)) or kind not in (None, "number"):
        return None
    values = column.to_numpy()
    if values.dtype.kind != "f" and values.max() < 2**63:
        return Ready(values.astype(np.int64))
    values = values.astype(np.float64, copy=False)
    lossy = pa.types.is_integer(column.type) and (np.abs(values) >= EXACT_LIMIT).any()
    return None if lossy else Ready(values)


def _bare(column: Column, first: Row, missing: frozenset[str], options: ReadOptions) -> Ready | None:
    """A column of bare numbers and markers, which can be cast without listing its distinct texts."""
    odd = {cell for cell in first if not _BARE_NUMBER.fullmatch(cell) or is_marker(cell)}
    markers = {cell for cell in odd if is_marker(cell)}
    if odd - markers - missing or odd.issuperset(first) or pa.types.is_dictionary(column.type):
        return None
    numbers = None if any(odd) else cast_plain(as_text(column), options.decimal)
    if numbers is None:
        cells = trimmed(column)
        gaps = pc.is_in(cells, pa.array([*missing, *markers], pa.string()))
        numbers = cast_plain(pc.if_else(gaps, None, cells), options.decimal)
    return None if numbers is None else Ready(numbers, markers)


def _distinct(column: Column, missing: frozenset[str]) -> Distinct:
    if _is_all_different(column):
        texts, codes = trimmed(column).combine_chunks(), np.arange(len(column), dtype=np.int32)
    else:
        texts, codes = _encoded(column if pa.types.is_dictionary(column.type) else as_text(column).dictionary_encode())
    return Distinct(texts, codes, flags(pc.is_in(texts, pa.array(list(missing)))))


def _is_all_different(column: Column) -> bool:
    """Whether a long column of text is, by a sample, not worth hashing."""
    if len(column) <= MOST_CATEGORIES or column.type != pa.string() or pc.count_distinct(column[:100]).as_py() < 100:
        return False
    sample = column.filter(np.random.default_rng(0).integers(250, size=len(column), dtype=np.uint8) == 0)
    return bool(pc.count_distinct(sample).as_py() == len(sample))


def _encoded(column: Column) -> tuple[pa.Array, np.ndarray]:
    """The distinct texts without padding, and each row's index into them. Chunks may have their own dictionaries."""
    chunks = column.chunks
    shared = all(chunk.dictionary.equals(chunks[0].dictionary) for chunk in chunks[1:])
    dictionaries = [as_text(chunk.dictionary) for chunk in (chunks[:1] if shared else chunks)]
    every = trimmed(
        pa.concat_arrays([*dictionaries, _EMPTY] if column.null_count else dictionaries)
    ).dictionary_encode()
    places = every.indices.to_numpy().astype(np.min_scalar_type(len(every.dictionary)))
    codes, start = [], 0
    for chunk in chunks:
        indices = chunk.indices
        if indices.null_count:
            indices = indices.cast(pa.int32()).fill_null(len(places) - start - 1)
        codes.append(places[start:].take(indices.to_numpy()))
        start += 0 if shared else len(chunk.dictionary)
    return every.dictionary, np.concatenate(codes)


def _find_quantities(column: Distinct, kind: str | None, options: ReadOptions) -> None:
    """Set `numbers` or `dates` if the column must be, or turns out to be, of that kind."""
    texts = column.texts.filter(~column.absent) if column.absent.any() else column.texts
    numbers = parse_numbers(texts, options.decimal, options.delimiter)
    dates = parse_dates(texts) if kind != "number" else None
    if kind is None and numbers is None and dates is None:
        return
    values = _spread(numbers.values if numbers else np.nan, column.absent, np.array(np.nan))
    if kind == "date" or dates:
        counted = dates_from_numbers(values if kind == "date" else values * np.nan)
        orders = (dates.day_first, dates.month_first) if dates else (np.datetime64("NaT", "us"),) * 2
        spread = [_spread(order, column.absent, np.array("NaT", DATE_TYPE)) for order in orders]
        dates = Dates(*(np.where(np.isnat(order), counted, order) for order in spread))
        if _accept(column, dates.valid(), forced=kind == "date"):
            column.dates = dates
            return
    valid = ~np.isnan(values)
    if kind is None and (not numbers or numbers.are_codes or (numbers.is_measure and not _varied(column, valid))):
        return
    if _accept(column, valid, forced=kind == "number"):
        column.numbers = numbers or Numbers(values, "", False, False, ".", None)
        column.numbers.values = values


def _spread(values: np.ndarray | np.datetime64 | float, absent: np.ndarray, gap: np.ndarray) -> np.ndarray:
    spread = np.full(len(absent), gap)
    spread[~absent] = values
    return spread


def _varied(column: Distinct, valid: np.ndarray) -> bool:
    return bool(valid.sum() > min(10, column.counts()[valid].sum() / 2))


def _accept(column: Distinct, valid: np.ndarray, forced: bool) -> bool:
    """Whether the texts that are not `valid` are only markers and a few strays. If so, the markers become absent."""
    others = np.flatnonzero(~valid & ~column.absent)
    if not forced and (not valid.any() or len(others) > max(1000, valid.sum())):
        return False
    words = dict(zip(others.tolist(), column.texts.take(others).to_pylist(), strict=True))
    markers = {at: word for at, word in words.items() if is_marker(word)}
    strays = {at: word for at, word in words.items() if at not in markers and not _FAILED_SUM.fullmatch(word)}
    if strays and not forced and not _are_few(strays, column, valid):
        return False
    column.absent[list(markers)] = True
    column.markers = set(markers.values())
    return True


def _are_few(strays: dict[int, str], column: Distinct, valid: np.ndarray) -> bool:
    """Typing slips and words such as "unknown" are few. Codes (V57, E909) and labels (5more, 3+) are not slips."""
    counts = column.counts()
    n_strays, n_valid = counts[list(strays)].sum(), counts[valid].sum()
    if sum(bool(_CODE.fullmatch(word)) for word in strays.values()) > 1:
        return False
    if not _varied(column, valid):
        repeated = (word for at, word in strays.items() if counts[at] > 1)
        labels = any(map(_OPEN_RANGE.fullmatch, strays.values())) or re.search(r"\d", "".join(repeated))
        return not labels and n_valid >= 10 and n_strays <= max(1, n_valid / 100)
    if len(strays) <= 3 and valid.sum() > 20:
        return bool(n_strays <= n_valid or valid.sum() > 100)
    return bool(n_strays <= n_valid / (4 if len(strays) <= 10 else 20))
