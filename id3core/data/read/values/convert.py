"""From a grid's columns to the table's, using what the whole file shows, and noting every change."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from id3core.data.cells import NUMPY_TYPES
from id3core.data.read.grid import Grid, is_marker, name_rows, quoted, shown, texts
from id3core.data.read.options import ReadOptions
from id3core.data.read.values.conflicts import checked_against_training
from id3core.data.read.values.distinct import Distinct, Guess, distinct_texts
from id3core.data.read.values.kinds import guess_kind
from id3core.data.read.values.numbers import shown_decimal
from id3core.data.read.values.plain import bare_numbers, narrowed, stored_values
from id3core.data.read.values.units import read_in_one_unit, rescaled
from id3core.data.read.values.words import Categoriser
from id3core.data.schema import Field, Kind, Schema
from id3core.data.texts import with_forms
from id3core.data.written.text import GAPS
from id3core.errors import DataError
from id3core.threads import map_in_threads

Examined = tuple[Guess, Distinct | None, set[str]]  # with the markers, such as NA, that stand among its quantities


class Converter:
    """Converts one file's columns. The grid's notes, losses, questions and options gain what is found."""

    def __init__(self, grid: Grid, training: Schema) -> None:
        self.grid, self.asked, self.training, self.before = grid, grid.options, training, dict(training.options)
        self.ambiguous_dates: list[str] = []
        self._n_first = 30 if len(grid.columns) < 1000 else 5
        self._firsts = [texts(column[: self._n_first]) for column in grid.columns]
        self._decimal = self.asked.decimal or self._decimal_shown()
        self._categoriser = Categoriser(grid, self.asked)

    def convert(self, fields: list[Field]) -> list[tuple[Field, Any]]:
        """Each column's rule and values. Empties the grid, so that the text and the table are never both in memory."""
        columns = map_in_threads(lambda at: self._examine(at, fields[at]), range(len(fields)), len(self.grid.rows))
        # Markers and the order of day and month carry over from the columns that show them.
        markers = sorted(set(self.before.get("missing", ())).union(*(found for _, _, found in columns)))
        rules = (guess.field for guess, _, _ in columns if guess.values is not None)
        orders = {rule.day_first for rule in rules if not self._has_own_order(rule.name)} - {None}
        order = orders.pop() if len(orders) == 1 else self.before.get("day_first")
        order = order if self.asked.day_first is None else self.asked.day_first
        missing = markers if self.asked.missing is None else self.asked.missing
        self.grid.options = replace(self.asked, decimal=self._decimal, missing=missing, day_first=order)
        return [self._finish(field, *columns.pop(0)) for field in fields]

    def _has_own_order(self, name: str) -> bool:
        return "day_first" in self.asked.own_options.get(name, ())

    def _order_for(self, field: Field) -> bool | None:
        """For dates that fit either order: the file's, unless this column had one of its own in training."""
        stood_apart = field.day_first not in (None, self.before.get("day_first"))
        return field.day_first if stood_apart else self.grid.options.day_first

    def _as_trained(self, name: str) -> Field:
        """A training column's rule. Where its dates showed no order, they take that of the training file."""
        field = self.training[name]
        return replace(field, day_first=self.before.get("day_first")) if field.day_first is None else field

    def _decimal_shown(self) -> str | None:
        """The mark that most columns show in their first cells, or else in those a little further down."""
        columns = self.grid.columns
        written = [at for at, column in enumerate(columns) if not pa.types.is_primitive(column.type)][:100]
        further = (texts(columns[at][self._n_first : 10_000 // len(written)]) for at in written)
        for samples in ((self._firsts[at] for at in written), further):
            if votes := Counter(filter(None, map(shown_decimal, samples))):
                return max(".,", key=votes.__getitem__)
        return None

    def _options_for(self, field: Field) -> ReadOptions:
        """What training settled is not asked again. Another delimiter means another program, and perhaps mark."""
        asked = self.asked.for_column(field.name)
        if field.name not in self.training.by_name:
            return asked
        mark = field.decimal if {".", ","} & set("".join(field.forms)) else self.before.get("decimal")
        decimal = mark if self.before.get("delimiter") == self.asked.delimiter else None
        return replace(asked, decimal=asked.decimal or decimal, last_year=asked.last_year or field.last_year)

    def _examine(self, at: int, field: Field) -> Examined:
        column, self.grid.columns[at] = self.grid.columns[at], None
        options = self._options_for(field)
        gaps = {*GAPS, *(options.missing or ())}
        markers = set(filter(is_marker, self._firsts[at])) - gaps
        values, decimal = stored_values(column, field.kind), options.decimal or self._decimal
        has_other_mark = field.name in self.training.by_name and field.decimal != (decimal or ".")
        if values is None and field.kind in (None, "number") and not has_other_mark:
            values = bare_numbers(column, self._firsts[at], gaps | markers, decimal)
        if values is not None:
            kind: Kind = "date" if values.dtype.kind == "M" else "number"
            return (
                Guess(Field(field.name, kind, decimal=decimal or ".", left_out=field.left_out), values),
                None,
                markers,
            )
        distinct = distinct_texts(column, pa.array(list(gaps)))
        guess = guess_kind(distinct, field, options, self._decimal)
        return guess, distinct, set(filter(is_marker, distinct.unread(guess.values).values()))

    def _finish(self, given: Field, guess: Guess, column: Distinct | None, markers: set[str]) -> tuple[Field, Any]:
        self.grid.note_gaps(markers, given.name)
        if column and guess.question and guess.question.option == "day_first":
            order = self._order_for(given)
            guess = guess_kind(column, given, replace(self._options_for(given), day_first=order), None)
            self.ambiguous_dates += [given.name] if order is None else []
        if column and given.name in self.training.by_name:
            guess = checked_against_training(guess, column, self._as_trained(given.name), self.asked)
        if guess.question:
            self.grid.questions.append(guess.question)
            self.grid.notes += [guess.question.text] if guess.question.required else []
        # Classes that are no numbers at all are a mismatch to show, not gaps.
        mismatch = column and given.name == self.training.target and np.all(pd.isna(guess.values))
        if guess.values is None or mismatch or given.name in self.ambiguous_dates:
            assert column is not None
            return self._categoriser.convert(column, given)
        rule, values = guess.field, guess.values
        # A model gives no range for a column that it never asks about, and there the unit does not matter.
        is_trained = rule.kind == "number" and given.span is not None
        if column and is_trained:
            rule, values = read_in_one_unit(self.grid, column, rule, given)
        if column and given.name in self.training.by_name and column.is_mostly_unread(values):
            # As gaps they would all be scored alike. As text, a tree that needs them refuses them.
            self.grid.notes.append(f"{shown(given.name)} stays text, as it is not written as the training table's is.")
            return self._categoriser.convert(column, given)
        if gaps := {*(self.grid.options.for_column(given.name).missing or ()), *given.markers}:
            rule = replace(rule, markers=tuple(sorted(gaps)))
        if column:
            rule = self._reported(column, rule, values)
        if rule.kind == "number" and rule.markers and rule.quantities.gap_numbers:
            # Markers that are numbers, such as -999, match however they are written.
            values = np.where(np.isin(values, list(rule.quantities.gap_numbers)), np.nan, values)
        if is_trained and "%" in (rule.unit, given.unit):
            rule, values = replace(rule, unit=given.unit), rescaled(self.grid, column, values, given)
        if rule.kind != "number":
            values = values.astype(NUMPY_TYPES[str(rule.kind)])
        elif values.dtype.kind == "f":
            values = narrowed(values)
        return rule, values.take(column.codes) if column else values

    def _reported(self, column: Distinct, rule: Field, values: np.ndarray) -> Field:
        """Note how the column was read. Its rule gains the forms of its cells, but never a stray cell's text."""
        if rule.kind == "number" and rule.unit:
            self.grid.note_change(f"Dropped {shown(rule.unit)} from the numbers", rule.name)
        if rule.kind == "number" and rule.decimal != (self._decimal or "."):
            self.grid.note_change(f"Took {shown(rule.decimal)} as the decimal mark", rule.name)
        if rule.day_first is not None:
            self.grid.note_change(f"Read dates with the {'day' if rule.day_first else 'month'} first", rule.name)
        unread = column.unread(values).items()
        if strays := {at: text for at, text in unread if text not in rule.markers and not is_marker(text)}:
            if np.isnan(values).all() and rule.name in dict(self.asked.kinds or ()):
                raise DataError(f"No value in {shown(rule.name)} is a {rule.kind}. Make the column a category.")
            rows = self.grid.rows[np.isin(column.codes, list(strays))]
            cells = f"1 cell is not a {rule.kind}" if len(rows) == 1 else f"{len(rows):,} cells are not {rule.kind}s"
            words = f"{quoted(strays.values())} ({name_rows(rows)})"
            self.grid.losses.append(f"In {shown(rule.name)}, {cells} and became missing: {words}.")
            rule = replace(rule, has_remarks=True)
        return with_forms(rule, column.texts.filter(~np.isnan(values)))
