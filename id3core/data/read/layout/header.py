"""Telling a header from a first row of data, and giving every column a clear name."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from id3core.data.matching import name_key
from id3core.data.read.grid import Row, is_marker, shown
from id3core.data.read.values.kinds import is_quantity
from id3core.data.read.values.numbers import looks_like_number
from id3core.data.read.values.words import normalized
from id3core.data.schema import Schema
from id3core.data.written import date_parts
from id3core.data.written.text import GAPS
from id3core.wording import listed

_MOST_COLUMNS = 200
_USUAL_NAMES = {"class", "target", "label", "id", "name", "type", "value", "result", "outcome", "category"}
_USUAL_VALUES = {"yes", "no", "true", "false"}
_YEARS = range(1900, 2101)


def is_word(text: str) -> bool:
    return text not in GAPS and not is_marker(text) and not is_quantity(text)


def is_quantity_column(cells: Sequence[str]) -> bool:
    known = [cell for cell in cells[:25] if cell not in GAPS and not is_marker(cell)]
    return bool(known) and sum(map(is_quantity, known)) >= 0.8 * len(known)


def columns_of(rows: list[Row]) -> list[tuple[str, ...]]:
    return list(zip(*rows, strict=True))


def header_odds(first: Row, body: list[Row], expected: Schema | None = None) -> float:
    """The log odds that `first` names the columns of `body`. Each column adds how odd its first cell is as data."""
    keys = [name_key(cell) for cell in first]
    if expected:
        values = {name_key(value) for field in expected.fields for value in field.values[:1000]}
        names = {name_key(field.name) for field in expected.fields} - values
        named = [key for key in keys if key in names]
        if len(named) >= min(len(keys), len(expected.fields)) / 2 or not all(map(is_quantity, named)):
            return 10 * len(named)
        if sum(key.removesuffix(".") in values for key in keys) > len(keys) / 2:
            return -10
    columns = columns_of([row[:_MOST_COLUMNS] for row in _without_repeats(first, body)] or [[""] * len(first)])
    if _counts_up(first, body):
        return 3
    odds = 0.5 - (len(set(keys) - {""}) < len(keys) - keys.count(""))
    return odds + sum(map(cell_odds, first, columns))


def _without_repeats(first: Row, body: list[Row]) -> list[Row]:
    """Joined files repeat their header now and then. A row of words that comes often is data."""
    others = [row for row in body if row != first]
    often = len(others) < 0.8 * len(body) and not any(map(is_quantity_column, columns_of(others)))
    return body if often else others


def cell_odds(cell: str, column: Sequence[str]) -> float:
    if not cell:
        return 0
    if cell == "?":
        return -4
    known = [text.casefold() for text in column if text not in GAPS]
    if is_quantity_column(known):
        return 5 if is_word(cell) or (date_parts(cell) and not any(map(date_parts, known[:40]))) else -3
    if cell.casefold() in known or (cell.casefold() in _USUAL_VALUES and not _has_digits(known)):
        return -3.5
    if is_quantity(cell):
        return -2
    if cell.casefold() in _USUAL_NAMES:
        return 8
    counts = Counter(known)
    # Good and Turing: the share of values seen once is the chance that one more row brings a new value.
    novelty = (sum(n == 1 for n in counts.values()) + 1) / (len(known) + 1)
    odds = min(-math.log(novelty), 4)
    if _has_digits(known):
        return odds + (-3 if _shape(cell) in map(_shape, known[:40]) else 3)
    return odds


def _has_digits(cells: Sequence[str]) -> bool:
    return bool(cells) and all(any(map(str.isdigit, cell)) for cell in cells[:40])


def _shape(text: str) -> str:
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "9", text))


def _counts_up(first: Row, body: list[Row]) -> bool:
    """Whether a row's numbers are names, as 0, 1, 2 or a run of years are over columns that hold other numbers."""
    cells = {at: cell for at, cell in enumerate(first[:_MOST_COLUMNS]) if looks_like_number(cell)}
    if len(cells) < 2 or not all(cell.isdecimal() and len(cell) < 6 for cell in cells.values()):
        return False
    numbers = [int(cell) for cell in cells.values()]
    steps = {high - low for low, high in pairwise(numbers)}
    if numbers[0] in _YEARS and steps in ({1}, {5}, {10}):
        return not all(row[at].isdecimal() and int(row[at]) in _YEARS for row in body for at in cells)
    unlike = any(
        all(len(row[at]) != len(cell) or not row[at].isdecimal() for row in body) for at, cell in cells.items()
    )
    return steps == {1} and numbers[0] <= 1 and len(numbers) > 2 and unlike


def clear_names(header: Row, notes: list[str]) -> list[str]:
    """Names without padding or line breaks, none empty and none repeated."""
    given = [" ".join(normalized(name).split()) for name in header]
    taken, names, changes = set(given), [], []
    seen: Counter[str] = Counter()
    for position, name in enumerate(given, 1):
        seen[name] += 1
        if not name or seen[name] > 1:
            name = f"{name}_{seen[name]}" if name else f"column_{position}"
            while name in taken:
                name += "_"
            taken.add(name)
            changes.append(f"column {position} is {shown(name)}")
        names.append(name)
    if changes:
        notes.append(f"Some names were empty or repeated, so {listed(changes, most=5)}.")
    return names
