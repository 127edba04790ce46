"""A column as the tree asks about it, once it has been cleaned."""

from collections.abc import Iterable
from dataclasses import replace

from id3core.data.columns import Column
from id3core.export.code.branching import told_apart
from id3core.export.code.sql.categories import clean_categories
from id3core.export.code.sql.cleaning import Cleaned, Steps
from id3core.export.code.sql.dates import clean_dates
from id3core.export.code.sql.layout import case
from id3core.export.code.sql.numbers import clean_numbers
from id3core.export.code.sql.times import clean_times
from id3core.tree.branches import Runs, below, holds


class Questions:
    """Making one adds the column's cleaning to the steps. `asked` are the branches that it will be asked about."""

    def __init__(self, column: Column, steps: Steps, asked: Iterable[Runs]) -> None:
        self._column, self._dialect = column, steps.dialect
        self._cleaned = cleaned = _cleaned(column, steps, asked)
        self.limit = cleaned.limit
        self._is_empty = steps.define("checks", f"{column.name} is empty", cleaned.is_empty)
        value = case([(self._is_empty, self._fill()), *cleaned.readings], cleaned.otherwise)
        self._cell = steps.define(
            "cells", column.name, self._dialect.exact(value) if cleaned.literal is None else value
        )
        if column.fill is None:
            steps.keep(self._is_empty)

    def _fill(self) -> str:
        fill, literal = self._column.fill, self._cleaned.literal
        if fill is None:
            return "NULL"
        return literal(float(fill)) if literal else self._dialect.literal(str(fill))

    def is_unreadable(self) -> str | None:
        """None if every cell can be read."""
        results = [self._cleaned.otherwise or "NULL", *(result for _, result in self._cleaned.readings)]
        if self._cleaned.literal is None and "NULL" not in results:
            return None
        test = f"{self._cell} IS NULL"
        return f"{test} AND {self._is_empty} IS NOT TRUE" if self._column.fill is None else test

    def condition(self, runs: Runs) -> str:
        """It holds for exactly the cells that the model sends along that branch."""
        column = self._column
        if column.kind == "category":
            parts = self._among(runs)
        else:
            parts = [self._between(first, last) for first, last in below(runs, column.missing_code)]
        if column.fill is None and holds(runs, column.missing_code):
            parts.append(self._is_empty)
        return " OR ".join(parts) or "FALSE"

    def _among(self, runs: Runs) -> list[str]:
        codes, negated = told_apart(self._column, runs)
        if not codes:
            return [f"{self._cell} IS NOT NULL"] if negated else []
        convert = float if self._cleaned.literal else str
        values = [convert(self._column.values[code]) for code in codes]
        return [self._dialect.among(self._cell, values, negated)]

    def _between(self, first: int, last: int) -> str:
        cuts, literal = self._column.cuts, self._cleaned.literal
        assert literal is not None
        ends = [f"> {literal(cuts[first - 1])}"] if first else []
        if last < len(cuts):
            ends.append(f"<= {literal(cuts[last])}")
        return " AND ".join(f"{self._cell} {end}" for end in ends or ["IS NOT NULL"])


def _cleaned(column: Column, steps: Steps, asked: Iterable[Runs]) -> Cleaned:
    if column.kind == "date":
        return clean_dates(column, steps, _asked_cuts(column, asked))
    if column.kind != "category":
        return {"number": clean_numbers, "time": clean_times}[column.kind](column, steps)
    if {type(value) for value in column.values} in ({float}, {int, float}):
        # Each database writes fractions in its own way, so codes that have them are compared as numbers.
        return clean_numbers(replace(column, field=replace(column.field, kind="number")), steps)
    named = {code for runs in asked for code in told_apart(column, runs)[0]}
    return clean_categories(column, steps, named)


def _asked_cuts(column: Column, asked: Iterable[Runs]) -> list[float]:
    ends = {end for runs in asked for first, last in runs for end in (first - 1, last)}
    return [cut for at, cut in enumerate(column.cuts) if at in ends]
