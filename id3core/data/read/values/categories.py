"""A column of text as categories: its gaps, and one spelling for each value."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from id3core.data.matching import match_values
from id3core.data.read.grid import Grid, Row, flags, listed, name_rows, shown
from id3core.data.read.questions import Choice, Question
from id3core.data.read.values.distinct import MOST_CATEGORIES, Distinct
from id3core.data.read.values.words import is_like_codes, merged, normalized
from id3core.data.schema import Field


@dataclass
class Categoriser:
    grid: Grid
    asked: Sequence[str] | None  # the user's markers for a gap
    _dtypes: dict[tuple[str, ...], pd.CategoricalDtype] = field(default_factory=dict)  # slow to make, and often alike

    def convert(self, column: Distinct, given: Field) -> tuple[Field, Any]:
        markers = self._markers_of_text(column, given)
        absent = column.absent | flags(pc.is_in(column.texts, pa.array(markers, pa.string())))
        self.grid.note_gaps(column.texts.filter(absent & ~column.absent).to_pylist(), given.name)
        rule = replace(given, kind="category", markers=tuple(markers))
        if len(column.texts) > max(MOST_CATEGORIES, len(column.codes) * 0.9):
            return rule, pc.if_else(absent, None, column.texts).take(column.codes).to_pandas().array
        written = [
            None if gone else normalized(text) for text, gone in zip(column.texts.to_pylist(), absent, strict=True)
        ]
        changes = self._respellings(written, column, given)
        values = [changes.get(text, text) if text else None for text in written]
        categories = tuple(sorted(set(filter(None, values))))
        if categories not in self._dtypes:
            self._dtypes[categories] = pd.CategoricalDtype(pd.Index(categories, dtype=str))
        places = {value: place for place, value in enumerate(categories)}
        lookup = np.array([places[value] if value else -1 for value in values], np.min_scalar_type(-len(places) - 1))
        cells = pd.Categorical.from_codes(lookup.take(column.codes), dtype=self._dtypes[categories], validate=False)
        known = {str(value): value for value in given.values}
        if known.keys() >= set(categories) and any(isinstance(value, bool) for value in given.values):
            cells = cells.rename_categories(known)
        elif given.ordered and known.keys() >= set(categories):
            cells = cells.set_categories(list(known), ordered=True)
        return replace(rule, spellings=given.spellings or tuple(changes.items())), cells

    def _markers_of_text(self, column: Distinct, given: Field) -> list[str]:
        """A marker that the file has among numbers is a gap in text too, unless it could be one of the values."""
        if self.asked is not None:
            return list(self.asked)
        markers = {*given.markers, *(self.grid.options.missing or ())}.difference(given.values)
        for marker in sorted(markers.intersection(column.sample) if markers and not given.values else ()):
            others = [text for text in column.sample if text != marker]
            if is_like_codes(marker, others):
                markers.remove(marker)
                self.grid.questions += [_ask_marker(marker, others, given.name, markers)] if marker != "-" else []
        return sorted(markers)

    def _respellings(self, written: list[str | None], column: Distinct, given: Field) -> dict[str, str]:
        """Texts take the spelling of the known values, or else the commonest one."""
        counts: Counter[str] = Counter()
        for text, n_rows in zip(written, column.counts.tolist(), strict=True):
            counts[text or ""] += n_rows
        del counts[""]
        if given.values:
            matches = zip(counts, match_values(given.values, counts), strict=True)
            known = dict(given.spellings) | {text: str(given.values[at]) for text, at in matches if at >= 0}
            changes = {text: known[text] for text in counts if known.get(text, text) != text}
        else:
            changes = merged(counts)
        if changes:
            rows = self.grid.rows[np.array([text in changes for text in written])[column.codes]]
            pairs = listed(f"{shown(old)} as {shown(new)}" for old, new in changes.items())
            what = "matched to the known values" if given.values else "merged spellings of one word"
            self.grid.notes.append(f"In {shown(given.name)}, {what}: {pairs} ({name_rows(rows)}).")
        return changes


def _ask_marker(marker: str, others: Row, name: str, gaps: set[str]) -> Question:
    choices = (
        Choice(f"{marker} is a value in text", tuple(sorted(gaps)), listed(map(shown, [marker, *others]))),
        Choice(f"{marker} is always missing", (*sorted(gaps), marker), listed(map(shown, others))),
    )
    doubt = f"{shown(marker)} marks a gap among numbers, but in {shown(name)} it could be a value."
    return Question(doubt, "missing", choices)
