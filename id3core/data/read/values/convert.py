"""From examined columns to final ones, using what the whole file shows, and noting every change."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from id3core.data.read.grid import Column, Row, flags, listed, name_rows, shown, texts
from id3core.data.read.options import ReadOptions
from id3core.data.read.questions import Choice, Question
from id3core.data.read.schema import Field, Schema
from id3core.data.read.values.dates import Dates
from id3core.data.read.values.kinds import MOST_CATEGORIES, Distinct, Ready, examine
from id3core.data.read.values.numbers import Numbers, guess_decimal, narrowed
from id3core.data.read.values.words import merged, normalized, respelled
from id3core.errors import DataError
from id3core.threads import map_in_threads
from id3core.wording import count

_FIRST_CELLS = 30


def _file_decimal(columns: list[Column], firsts: list[Row]) -> str | None:
    """The decimal mark in the first cells, or else in those a little further down."""
    written = [
        at for at, column in enumerate(columns) if column.type == pa.string() or pa.types.is_dictionary(column.type)
    ]
    further = (texts(columns[at][_FIRST_CELLS : 10_000 // len(columns)]) for at in written)
    return guess_decimal(firsts[at] for at in written) or guess_decimal(further)


@dataclass
class Converter:
    """Converts one file's columns. `options` ends up holding what was guessed."""

    options: ReadOptions
    known: Schema
    rows: np.ndarray
    notes: list[str]
    losses: list[str] = field(default_factory=list)  # the notes about values that became missing
    questions: list[Question] = field(default_factory=list)
    ambiguous_dates: list[str] = field(default_factory=list)
    _changes: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    _dtypes: dict[tuple[str, ...], pd.CategoricalDtype] = field(default_factory=dict)

    def convert(self, columns: list[Column], fields: Sequence[Field]) -> dict[str, Any]:
        """Empties `columns` as it goes, so that the text and the table are never both whole in memory."""
        firsts = [texts(column[:_FIRST_CELLS]) for column in columns]
        self.options = replace(self.options, decimal=self.options.decimal or _file_decimal(columns, firsts))

        def examine_one(at: int) -> Ready | Distinct:
            column, columns[at] = columns[at], None
            return examine(column, firsts[at], fields[at].kind, self.options)

        examined = map_in_threads(examine_one, range(len(fields)), len(self.rows))
        self._settle(examined)
        table = {spec.name: self._finish(examined.pop(0), spec) for spec in fields}
        self.notes += [f"{change} in {listed(map(shown, names))}." for change, names in self._changes.items()]
        return table

    def _settle(self, examined: list[Ready | Distinct]) -> None:
        """Markers and the order of day and month carry over from the columns that show them."""
        markers = {marker for column in examined for marker in column.markers}.union(self.known.missing)
        dated = [column.dates for column in examined if isinstance(column, Distinct) and column.dates]
        orders = {order for dates in dated for order in dates.orders_shown()}
        order = self.options.day_first
        if order is None:
            order = next(iter(orders)) if len(orders) == 1 else self.known.day_first
        missing = sorted(markers) if self.options.missing is None else self.options.missing
        self.options = replace(self.options, missing=missing, day_first=order)

    def _finish(self, column: Ready | Distinct, spec: Field) -> Any:
        for marker in sorted(column.markers):
            self._changes[f"Read {shown(marker)} as missing"].append(spec.name)
        if isinstance(column, Ready):
            return self._without_markers(column.values)
        if column.dates and (dates := self._dates(column, column.dates, spec.name)) is not None:
            return dates
        # Labels that are no numbers at all are a mismatch to show, not gaps.
        if column.numbers and (spec.name != self.known.target or not np.isnan(column.numbers.values).all()):
            return self._numbers(column, column.numbers, spec.name)
        categories = self._categories(column, spec)
        if spec.is_flag and set(categories.dropna().unique()) <= set(spec.values):
            return categories.rename_categories({"False": False, "True": True})
        return categories

    def _without_markers(self, values: np.ndarray) -> np.ndarray:
        """Markers that are numbers, such as -999, match however they are written."""
        if values.dtype.kind == "M":
            return values
        for marker in self.options.missing or ():
            with suppress(ValueError):
                if (found := values == float(marker)).any():
                    values = np.where(found, np.nan, values)
        return narrowed(values) if values.dtype.kind == "f" else values

    def _numbers(self, column: Distinct, numbers: Numbers, name: str) -> np.ndarray:
        self._report_strays(column, np.isnan(numbers.values), name, "number")
        if numbers.unit:
            self._changes[f"Dropped {shown(numbers.unit)} from the numbers"].append(name)
        if numbers.unsure:
            doubt = f"In {shown(name)}, the mark in {shown(numbers.unsure)} could be for decimals or for thousands."
            marks = ((".", "The decimal mark is a point"), (",", "The decimal mark is a comma"))
            choices = tuple(Choice(label, mark, numbers.unsure) for mark, label in marks)
            self.questions.append(Question(doubt, "decimal", choices, required=True))
            taken = "decimals" if numbers.decimal in numbers.unsure else "thousands"
            self.notes.append(f"{doubt} It was read as {taken}. If that is wrong, set the decimal mark.")
        elif numbers.decimal != (self.options.decimal or "."):
            self._changes[f"Took {shown(numbers.decimal)} as the decimal mark"].append(name)
        return self._without_markers(numbers.values).take(column.codes)

    def _dates(self, column: Distinct, dates: Dates, name: str) -> np.ndarray | None:
        orders, differing = dates.orders_shown(), dates.differing()
        order = next(iter(orders)) if len(orders) == 1 else self.options.day_first
        if order is None and len(differing):
            both = differing[~np.isnat(dates.day_first[differing]) & ~np.isnat(dates.month_first[differing])]
            at = both[0] if len(both) else differing[0]
            where = f"In {shown(name)}, {shown(column.texts[at].as_py())} (row {self.rows[column.codes == at][0]})"
            doubt = "is among dates written both ways" if orders else "could have the day or the month first"
            choices = (
                Choice("The day comes first", True, str(dates.day_first[at])[:10]),
                Choice("The month comes first", False, str(dates.month_first[at])[:10]),
            )
            self.questions.append(Question(f"{where} {doubt}.", "day_first", choices, required=True))
            self.notes.append(f"{where} {doubt}, so the column stays text until you say which.")
            self.ambiguous_dates.append(name)
            return None
        if len(differing):
            self._changes[f"Read dates with the {'day' if order else 'month'} first"].append(name)
        values = dates.day_first if order else dates.month_first
        self._report_strays(column, np.isnat(values), name, "date")
        return values[column.codes]

    def _report_strays(self, column: Distinct, unread: np.ndarray, name: str, kind: str) -> None:
        strays = unread & ~column.absent
        if strays.any():
            if unread.all() and name in dict(self.options.kinds or ()):
                raise DataError(f"No value in {shown(name)} is a {kind}. Make the column a category.")
            rows = self.rows[strays[column.codes]]
            words = listed(map(shown, column.texts.filter(strays)[:5].to_pylist()), int(strays.sum()))
            are = f"is not a {kind}" if len(rows) == 1 else f"are not {kind}s"
            cells = count(len(rows), "cell")
            self.losses.append(f"In {shown(name)}, {cells} {are} and became missing: {words} ({name_rows(rows)}).")
            self.notes.append(self.losses[-1])

    def _categories(self, column: Distinct, spec: Field) -> Any:
        absent = column.absent | self._markers_in(column, spec)
        if len(column.texts) > max(MOST_CATEGORIES, len(column.codes) * 0.9):
            cells = pc.if_else(absent, None, column.texts) if absent.any() else column.texts
            return cells.take(column.codes).to_pandas().array
        values = [normalized(text) for text in column.texts.to_pylist()]
        present = [value for value, gone in zip(values, absent.tolist(), strict=True) if not gone]
        if spec.values:
            changes = respelled(present, spec.values, spec.name == self.known.target)
            values = self._respell(values, changes, column, f"In {shown(spec.name)}, matched to the known values:")
        if changes := merged(values, column.counts, set(spec.values), absent):
            values = self._respell(values, changes, column, f"In {shown(spec.name)}, merged spellings of one word:")
        categories = tuple(sorted({value for value, gone in zip(values, absent.tolist(), strict=True) if not gone}))
        if categories not in self._dtypes:
            self._dtypes[categories] = pd.CategoricalDtype(pd.Index(categories, dtype=str))
        places = {value: place for place, value in enumerate(categories)}
        lookup = np.where(absent, -1, [places.get(value, -1) for value in values])
        codes = lookup.astype(np.min_scalar_type(-len(categories) - 1)).take(column.codes)
        return pd.Categorical.from_codes(codes, dtype=self._dtypes[categories], validate=False)

    def _markers_in(self, column: Distinct, spec: Field) -> np.ndarray | bool:
        markers = set(self.options.missing or ()).difference(spec.values)
        if not markers:
            return False
        if pc.any(pc.equal(column.texts, "+")).as_py():
            markers.discard("-")
        found = flags(pc.is_in(column.texts, pa.array(list(markers), pa.string()))) & ~column.absent
        for marker in column.texts.filter(found).to_pylist():
            self._changes[f"Read {shown(marker)} as missing"].append(spec.name)
        return found

    def _respell(self, values: list[str], changes: dict[str, str], column: Distinct, opening: str) -> list[str]:
        if changes:
            rows = self.rows[np.array([value in changes for value in values])[column.codes]]
            pairs = listed((f"{shown(old)} as {shown(new)}" for old, new in list(changes.items())[:5]), len(changes))
            self.notes.append(f"{opening} {pairs} ({name_rows(rows)}).")
        return [changes.get(value, value) for value in values]
