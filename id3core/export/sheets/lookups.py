"""A tree as look-up tables for a spreadsheet's formulas: from a cell to a code, and from a node to the next."""

import math
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from id3core.data.columns import Column
from id3core.data.written import MARKERS
from id3core.data.written.categories import UNSEEN, as_number, without_period
from id3core.data.written.text import tidy
from id3core.tree.branches import Branches
from id3core.tree.fitted import FittedTree

_LARGEST = 1e307  # A spreadsheet has no infinity.
_DIGITS = 15  # that a spreadsheet keeps
_FLAGS = ("true", "false", "1", "0")
_NUMBER_FORMS = ("{}.0", "{}.00", "{}0", "{}00", "0{}", "00{}", "+{}")
_CHARACTERS_WITH_FORMS = range(0x80, 0x1FC00)


@dataclass(frozen=True)
class QuantityLookup:
    """The sheet has only the cuts that the tree uses. A number's code is how many of them lie below it."""

    column: Column
    starts: list[int]  # the model's codes at which a new code of the sheet starts. The last is that of a gap

    @property
    def cuts(self) -> list[float]:
        """Dates and times are in milliseconds, which is as exactly as a spreadsheet holds them."""
        divisor = 1 if self.column.kind == "number" else 1000
        cuts = (self.column.cuts[start - 1] / divisor for start in self.starts[:-1])
        return [_kept_apart(min(max(cut, -_LARGEST), _LARGEST)) for cut in cuts]

    @property
    def gap_texts(self) -> list[str]:
        return sorted({text.lower() for text in (*self.column.field.quantities.markers, *MARKERS)} - {""})

    @property
    def last_code(self) -> int:
        return self.column.missing_code

    def sheet_code(self, code: int) -> int:
        return bisect_right(self.starts, code)


def _kept_apart(cut: float) -> float:
    """A spreadsheet takes 16777218.999999996 for 16777219, which would then go to the lower bin."""
    above = Decimal(math.nextafter(cut, math.inf))
    return cut - abs(cut) * 1e-13 if len(above.as_tuple().digits) <= _DIGITS else cut


@dataclass(frozen=True)
class CategoryLookup:
    """A text is looked up as it stands, and then without the differences that the model forgives."""

    column: Column

    @property
    def exact(self) -> dict[str, int]:
        return {text: self.column.code_of(text) for text in self.column.categories.exact if text}

    @property
    def ignores_case(self) -> bool:
        return str.casefold in self.column.categories.forgiven[0]

    @property
    def loose(self) -> dict[str, int]:
        """The model itself says which of these spellings it takes."""
        spellings = list(_FLAGS)
        for text in self.column.categories.exact:
            plain = without_period(tidy(text))
            spellings += [" ".join(text.split()), plain, f"{plain}.", plain.casefold(), as_number(plain)]
            spellings += [form.format(plain) for form in _NUMBER_FORMS]
        if self.ignores_case:
            spellings = [text.lower() for text in spellings]
        known = (text for text in spellings if text and self.column.categories.index_of(text) != UNSEEN)
        return {text: self.column.code_of(text) for text in known}

    @property
    def look_alikes(self) -> list[str]:
        """Characters that the model may take for those of a known value, such as full-width ones."""
        known = " ".join(tidy(text).casefold() for text in self.column.categories.exact)
        accents = set(filter(unicodedata.combining, unicodedata.normalize("NFD", known))).difference(known)
        return [*sorted(accents), *(letter for letter, meant in _other_forms().items() if meant in known)]

    @property
    def last_code(self) -> int:
        return self.column.unseen_code

    def sheet_code(self, code: int) -> int:
        return code


@cache
def _other_forms() -> dict[str, str]:
    """Each character that the model reads otherwise than LOWER does, with what it reads."""
    letters = map(chr, _CHARACTERS_WITH_FORMS)
    return {letter: meant for letter in letters if (meant := tidy(letter).casefold()) != letter.lower()}


Lookup = QuantityLookup | CategoryLookup


class TreeLookup:
    """Nodes and columns are numbered from 1, as a spreadsheet's INDEX counts. The tree must have no ghosts."""

    def __init__(self, fitted: FittedTree) -> None:
        self._branches = Branches.of(fitted)
        self._splits = [node for node, is_split in enumerate(self._branches.is_split) if is_split]
        starts: dict[int, set[int]] = {}
        for node in self._splits:
            starts.setdefault(self._branches.column[node], set()).update(self._children_by_start(node))
        self._by_index = {index: _lookup(fitted.columns[index], starts[index]) for index in sorted(starts)}
        self.columns = list(self._by_index.values())
        self.stride = 1 + max(one.sheet_code(one.last_code) for one in self.columns)

    def asked_columns(self) -> list[int]:
        """For each node, the column that it asks about. A leaf takes the first, and ignores the reply."""
        places = {index: place for place, index in enumerate(self._by_index, 1)}
        pairs = zip(self._branches.column, self._branches.is_split, strict=True)
        return [places[index] if is_split else 1 for index, is_split in pairs]

    def steps(self) -> dict[int, int]:
        """The next node, by the lowest `node * stride + code` that leads to it. A row that can go no further stays."""
        steps = {}
        for node, is_split in enumerate(self._branches.is_split):
            first_key = (node + 1) * self.stride
            if not is_split:
                steps[first_key] = node + 1
                continue
            lookup = self._by_index[self._branches.column[node]]
            for start, child in sorted(self._children_by_start(node).items()):
                if start <= lookup.last_code:
                    steps[first_key + lookup.sheet_code(start)] = child + 1
        return steps

    def _children_by_start(self, node: int) -> dict[int, int]:
        """Each code at which the way changes, with the child that it leads to, or the node itself if there is none."""
        runs = [(*run, child) for child in self._branches.children(node) for run in self._branches.runs[child]]
        dead_ends = dict.fromkeys([0, *(last + 1 for _, last, _ in runs)], node)
        return dead_ends | {first: child for first, _, child in runs}


def _lookup(column: Column, starts: set[int]) -> Lookup:
    if column.kind == "category":
        return CategoryLookup(column)
    bins = sorted(start for start in starts if 0 < start < column.missing_code)
    return QuantityLookup(column, [*bins, column.missing_code])
