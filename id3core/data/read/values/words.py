"""A column of text as categories: its gaps, and one spelling for each value."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from id3core.data.matching import match_values
from id3core.data.read.grid import Grid, Row, flags, name_rows, quoted, shown
from id3core.data.read.options import ReadOptions
from id3core.data.read.questions import Choice, Question
from id3core.data.read.values.distinct import MOST_CATEGORIES, Distinct
from id3core.data.schema import Field
from id3core.wording import listed

_SHORT_WORDS = {"yes", "no", "ok", "on", "up", "ja", "si", "sí", "да"}
_CODE = re.compile(r"[A-Z]{2,5}")
_SPACES = str.maketrans("\xa0\u2007\u2009\u202f", "    ", "\u200b\ufeff")


@dataclass
class Categoriser:
    grid: Grid
    asked: ReadOptions  # as the user gave them
    _dtypes: dict[tuple[str, ...], pd.CategoricalDtype] = field(default_factory=dict)  # slow to make, and often alike

    def convert(self, column: Distinct, given: Field) -> tuple[Field, Any]:
        markers, absent = tuple(self._markers_of_text(column, given)), column.absent
        if markers:
            absent = absent | flags(pc.is_in(column.texts, pa.array(markers)))
            self.grid.note_gaps(column.texts.filter(absent & ~column.absent).to_pylist(), given.name)
        cells = pc.if_else(absent, None, column.texts) if absent.any() else column.texts
        if len(cells) > max(MOST_CATEGORIES, len(column.codes) * 0.9):
            return replace(given, kind="category", markers=markers), cells.take(column.codes).to_pandas().array
        written = cells.to_pylist()
        values = self._respelled([normalized(text or "") for text in written], column, given)
        spellings = tuple(pair for pair in zip(written, values, strict=True) if pair[0] and pair[0] != pair[1])
        categories = tuple(sorted(set(filter(None, values))))
        if categories not in self._dtypes:
            self._dtypes[categories] = pd.CategoricalDtype(pd.Index(categories, dtype=str))
        places = {value: place for place, value in enumerate(categories)}
        lookup = np.array([places.get(value, -1) for value in values], np.min_scalar_type(-len(places) - 1))
        cells = pd.Categorical.from_codes(lookup.take(column.codes), dtype=self._dtypes[categories], validate=False)
        known = {str(value): value for value in given.values}
        if known.keys() >= set(categories) and any(isinstance(value, bool) for value in given.values):
            cells = cells.rename_categories(known)
        elif given.ordered and known.keys() >= set(categories):
            cells = cells.set_categories(list(known), ordered=True)
        return replace(given, kind="category", markers=markers, spellings=spellings), cells

    def _markers_of_text(self, column: Distinct, given: Field) -> list[str]:
        """A marker that the file has among numbers is a gap in text too, unless it could be one of the values."""
        if (asked := self.asked.for_column(given.name).missing) is not None:
            return list(asked)
        markers = {*given.markers, *(self.grid.options.missing or ())}.difference(given.values)
        for marker in sorted(markers.intersection(column.sample) if markers and not given.values else ()):
            others = [text for text in column.sample if text != marker]
            if _is_like_codes(marker, others):
                markers.remove(marker)
                self.grid.questions += [_ask_marker(marker, others, given.name, markers)] if marker != "-" else []
        return sorted(markers)

    def _respelled(self, written: list[str], column: Distinct, given: Field) -> list[str]:
        """Texts take the spelling of the known values, or else the commonest one."""
        if given.values:
            matches = zip(written, match_values(given.values, written), strict=True)
            known = dict(given.spellings) | {text: str(given.values[at]) for text, at in matches if at >= 0}
            changes = {text: known[text] for text in written if known.get(text, text) != text}
        else:
            changes = _merged(written, column)
        if changes:
            rows = self.grid.rows[np.array([text in changes for text in written])[column.codes]]
            pairs = listed([f"{shown(old)} as {shown(new)}" for old, new in changes.items()], most=5)
            what = "matched to the known values" if given.values else "merged spellings of one word"
            self.grid.notes.append(f"In {shown(given.name)}, {what}: {pairs} ({name_rows(rows)}).")
        return [changes.get(text, text) for text in written]


def _ask_marker(marker: str, others: Row, name: str, gaps: set[str]) -> Question:
    choices = (
        Choice(f"{marker} is a value", tuple(sorted(gaps)), quoted([marker, *others])),
        Choice(f"{marker} is missing", (*sorted(gaps), marker), quoted(others)),
    )
    doubt = f"{shown(marker)} marks a gap among numbers, but in {shown(name)} it could be a value."
    return Question(doubt, "missing", choices, name)


def normalized(text: str) -> str:
    """Without the differences that nobody can see: no-break spaces, and accents stored as separate characters."""
    return text if text.isascii() else unicodedata.normalize("NFC", text).translate(_SPACES)


def _key(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().removesuffix(".").split())


def _is_word(text: str) -> bool:
    """In short codes, ratings and genotypes (M, Aa, hId, BBB, AaBb, x7Kq), letter case carries meaning."""
    key = _key(text)
    if key in _SHORT_WORDS:
        return True
    if len(key) <= 4 and not (text.islower() or text.isupper() or text.istitle()):
        return False
    code = re.fullmatch(r"((.)\2+)+[-+\d]?|[a-z]*\d+[a-z][a-z\d]*", key)
    return not code and bool(re.search(r"[^\W\d_]{3}", key))


def _merged(texts: list[str], column: Distinct) -> dict[str, str]:
    """The commonest spelling for each other spelling of the same word."""
    groups = defaultdict(list)
    for at, text in enumerate(texts):
        groups[_key(text)].append(at)
    changes: dict[str, str] = {}
    for group in groups.values():
        if len(group) > 1 and all(_is_word(texts[at]) for at in group):
            *_, best = min((-column.counts[at], texts[at].isupper(), texts[at]) for at in group)
            changes |= {texts[at]: best for at in group if texts[at] != best}
    return changes


def _is_like_codes(marker: str, others: Sequence[str]) -> bool:
    """Whether a marker could be one of the values, as NA is beside EU or beside APAC, and - is beside +."""
    is_code = [bool(_CODE.fullmatch(text)) for text in others if _key(text) not in _SHORT_WORDS]
    return "+" in others if marker == "-" else bool(_CODE.fullmatch(marker)) and sum(is_code) > len(is_code) / 2
