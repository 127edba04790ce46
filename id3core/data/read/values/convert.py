"""From a grid's columns to the table's, using what the whole file shows, and noting every change."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from id3core.data.cells import NUMPY_TYPES
from id3core.data.read.grid import ALWAYS_MISSING, Grid, is_marker, listed, name_rows, shown, texts
from id3core.data.read.options import ReadOptions
from id3core.data.read.values.categories import Categoriser
from id3core.data.read.values.distinct import Distinct, Guess, distinct_texts
from id3core.data.read.values.kinds import guess_kind, unread_texts
from id3core.data.read.values.numbers import shown_decimal
from id3core.data.read.values.plain import bare_numbers, narrowed, stored_values
from id3core.data.schema import Field, Schema
from id3core.data.texts import in_training_units
from id3core.errors import DataError
from id3core.threads import map_in_threads
from id3core.wording import count

_FIRST_CELLS = 30


@dataclass
class _Examined:
    given: Field
    guess: Guess  # without `distinct`, it has a value for each row
    distinct: Distinct | None
    markers: set[str]  # such as NA, found among its numbers, dates or times


class Converter:
    """Converts one file's columns. The grid's notes, losses, questions and options gain what is found."""

    def __init__(self, grid: Grid, training: Schema | None) -> None:
        self.grid, self.asked, self.training = grid, grid.options, training or Schema(())
        self._firsts = [texts(column[:_FIRST_CELLS]) for column in grid.columns]
        self._decimal = self.asked.decimal or self._decimal_shown() or self._decimal_of_training()
        self._categoriser = Categoriser(grid, self.asked.missing)
        self.ambiguous_dates: list[str] = []

    def convert(self, fields: Sequence[Field]) -> list[tuple[Field, Any]]:
        """Each column's rule and values. Empties the grid, so that the text and the table are never both in memory."""
        columns = map_in_threads(lambda at: self._examine(at, fields[at]), range(len(fields)), len(self.grid.rows))
        # Markers and the order of day and month carry over from the columns that show them.
        before = dict(self.training.options)
        markers = sorted(set(before.get("missing", ())).union(*(column.markers for column in columns)))
        orders = {column.guess.field.day_first for column in columns if column.guess.values is not None} - {None}
        order = orders.pop() if len(orders) == 1 else before.get("day_first")
        self.grid.options = replace(
            self.asked,
            decimal=self._decimal,
            missing=markers if self.asked.missing is None else self.asked.missing,
            day_first=order if self.asked.day_first is None else self.asked.day_first,
        )
        return [self._finish(columns.pop(0)) for _ in fields]

    def _decimal_shown(self) -> str | None:
        """The mark that most columns show in their first cells, or else in those a little further down."""
        columns = self.grid.columns
        written = [at for at, column in enumerate(columns) if not pa.types.is_primitive(column.type)][:200]
        further = (texts(columns[at][_FIRST_CELLS : 10_000 // len(columns)]) for at in written)
        for samples in ((self._firsts[at] for at in written), further):
            if votes := Counter(filter(None, map(shown_decimal, samples))):
                return max(".,", key=votes.__getitem__)
        return None

    def _decimal_of_training(self) -> str | None:
        """Another delimiter means that another program saved the file, perhaps with another mark."""
        before = dict(self.training.options)
        return before.get("decimal") if before.get("delimiter") == self.asked.delimiter else None

    def _examine(self, at: int, field: Field) -> _Examined:
        column, self.grid.columns[at] = self.grid.columns[at], None
        gaps = ALWAYS_MISSING.union(self.asked.missing or ())
        values = stored_values(column, field.kind)
        if values is None and field.kind in (None, "number"):
            values = bare_numbers(column, self._firsts[at], gaps, self._decimal)
        if values is not None:
            rule = Field(field.name, "date" if values.dtype.kind == "M" else "number", decimal=self._decimal or ".")
            return _Examined(field, Guess(rule, values), None, set(filter(is_marker, self._firsts[at])) - gaps)
        distinct = distinct_texts(column, gaps)
        guess = self._guess(distinct, field, self.asked)
        unread = {} if guess.values is None else unread_texts(distinct, guess.values)
        return _Examined(field, guess, distinct, set(filter(is_marker, unread.values())))

    def _guess(self, column: Distinct, field: Field, options: ReadOptions) -> Guess:
        """What the training table's column settled is not asked again."""
        if known := self.training.by_name.get(field.name):
            options = replace(options, last_year=options.last_year or known.last_year)
            if known.decimal == "," and dict(self.training.options).get("delimiter") == options.delimiter:
                options = replace(options, decimal=options.decimal or ",")
        return guess_kind(column, field, options, self._decimal)

    def _finish(self, column: _Examined) -> tuple[Field, Any]:
        given, guess, distinct = column.given, column.guess, column.distinct
        self.grid.note_gaps(column.markers, given.name)
        if distinct and guess.question and guess.question.option == "day_first":
            order = given.day_first if self.grid.options.day_first is None else self.grid.options.day_first
            guess = self._guess(distinct, given, replace(self.asked, day_first=order))
        if question := guess.question:
            self.grid.questions.append(question)
            self.grid.notes += [question.text] if question.required else []
        undated = question is not None and question.option == "day_first"
        self.ambiguous_dates += [given.name] if undated else []
        # Classes that are no numbers at all are a mismatch to show, not gaps.
        mismatch = given.name == self.training.target and guess.values is not None and pd.isna(guess.values).all()
        if guess.values is None or (distinct and (undated or mismatch)):
            assert distinct is not None
            return self._categoriser.convert(distinct, given)
        markers = {*(self.grid.options.missing or ()), *given.markers}
        if distinct:
            markers |= self._report(distinct, guess.field, guess.values, markers)
        rule = replace(guess.field, markers=tuple(sorted(markers)), left_out=given.left_out)
        values = self._numbers(guess.values, rule) if rule.kind == "number" else _moments(guess.values, rule)
        return rule, values.take(distinct.codes) if distinct else values

    def _numbers(self, values: np.ndarray, rule: Field) -> np.ndarray:
        """Markers that are numbers, such as -999, match however they are written."""
        if rule.markers and (gaps := list(rule.quantities.gap_numbers)) and (found := np.isin(values, gaps)).any():
            values = np.where(found, np.nan, values)
        if known := self.training.by_name.get(rule.name):
            if (scaled := in_training_units(values, rule, known)) is not values:
                self.grid.note_change("Scaled percentages to the training table's", rule.name)
            elif rule.unit and known.unit and rule.unit != known.unit:
                units = f"{shown(rule.unit)}, but the training table's are in {shown(known.unit)}"
                self.grid.losses.append(f"The numbers in {shown(rule.name)} are in {units}. They were not converted.")
            values = scaled
        return narrowed(values) if values.dtype.kind == "f" else values

    def _report(self, column: Distinct, rule: Field, values: np.ndarray, markers: set[str]) -> set[str]:
        """Note how the column was read. Gives the stray texts that became gaps."""
        if rule.kind == "number" and rule.unit:
            self.grid.note_change(f"Dropped {shown(rule.unit)} from the numbers", rule.name)
        if rule.kind == "number" and rule.decimal != (self._decimal or "."):
            self.grid.note_change(f"Took {shown(rule.decimal)} as the decimal mark", rule.name)
        if rule.day_first is not None:
            self.grid.note_change(f"Read dates with the {'day' if rule.day_first else 'month'} first", rule.name)
        unread = unread_texts(column, values)
        strays = {at: text for at, text in unread.items() if text not in markers and not is_marker(text)}
        if strays and np.isnan(values).all() and rule.name in dict(self.asked.kinds or ()):
            raise DataError(f"No value in {shown(rule.name)} is a {rule.kind}. Make the column a category.")
        if strays:
            rows = self.grid.rows[np.isin(column.codes, list(strays))]
            cells = (
                f"1 cell is not a {rule.kind}" if len(rows) == 1 else f"{count(len(rows), 'cell')} are not {rule.kind}s"
            )
            words = f"{listed(map(shown, strays.values()))} ({name_rows(rows)})"
            self.grid.losses.append(f"In {shown(rule.name)}, {cells} and became missing: {words}.")
        return set(strays.values())


def _moments(values: np.ndarray, rule: Field) -> np.ndarray:
    with np.errstate(invalid="ignore"):
        return values.astype(NUMPY_TYPES[str(rule.kind)])
