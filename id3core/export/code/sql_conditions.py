"""A branch as an SQL condition that holds for exactly the cells that the model sends that way."""

import math
import re
from bisect import bisect_left
from collections.abc import Callable

import numpy as np

from id3core.data.cells import Value
from id3core.data.columns import Column
from id3core.data.matching import match_values
from id3core.data.written.categories import as_whole
from id3core.explain.conditions import runs
from id3core.export.code.branching import Codes
from id3core.export.code.sql_dialect import Dialect

ALIAS = "t"  # without one, SQLite takes a lacking column's name for text


class ColumnTests:
    def __init__(self, column: Column, dialect: Dialect) -> None:
        self._column, self._dialect = column, dialect
        self._cell = f"{ALIAS}.{dialect.identifier(column.name)}"
        self._as_number, self._as_text = dialect.cast(self._cell, "FLOAT8"), dialect.cast(self._cell, "TEXT")
        writers = {"number": self._number_tests, "date": self._date_tests, "category": self._category_tests}
        self._tests = writers[column.kind]()

    def condition(self, codes: Codes) -> str:
        column = self._column
        parts = self._tests([code for code in codes if code < column.missing_code])
        return " OR ".join(parts + [self._gap_test()] * (column.gap_code in codes)) or "FALSE"

    def _gap_test(self) -> str:
        column = self._column
        if "" in column.values:
            return f"{self._cell} IS NULL"
        if column.kind == "number" or _are_numbers(column.values):
            return f"COALESCE({self._as_text}, '') = ''" + f" OR {self._as_number} = 'NaN'" * self._dialect.has_nan
        return f"COALESCE({self._dialect.exact(self._as_text)}, '') = ''"

    def _number_tests(self) -> Callable[[list[int]], list[str]]:
        """The cast makes every engine compare doubles, as the model does. Where NaN exists, it is above all numbers."""
        number, cuts = self._as_number, list(map(self._dialect.literal, self._column.cuts))
        known = f"{number} <> 'NaN'" if self._dialect.has_nan else f"{self._cell} IS NOT NULL"
        above = [[], *([f"{number} > {cut}"] for cut in cuts)]
        below = [*([f"{number} <= {cut}"] for cut in cuts), [known]]
        # SQLite imports an empty CSV cell as empty text, which it casts to 0.
        zero, not_empty = bisect_left(self._column.cuts, 0), [f"{self._as_text} <> ''"]
        return lambda codes: [
            " AND ".join(above[first] + below[last] + not_empty * (first <= zero <= last))
            for first, last in runs(codes)
        ]

    def _date_tests(self) -> Callable[[list[int]], list[str]]:
        """SQLite has no dates, so ISO text is compared. Ending just after a cut takes in every way to write the cut."""
        text = f"REPLACE(REPLACE({self._as_text}, 'T', ' '), 'Z', '')"
        ends = [str(np.datetime64(math.floor(cut) + 1, "us")).replace("T", " ") for cut in self._column.cuts]
        above = [[f"{text} <> ''"], *([f"{text} >= '{end}'"] for end in ends)]
        below = [*([f"{text} < '{end}'"] for end in ends), []]
        return lambda codes: [" AND ".join(above[first] + below[last]) for first, last in runs(codes)]

    def _category_tests(self) -> Callable[[list[int]], list[str]]:
        values, spellings = self._column.values, _spellings(self._column.values)
        if _are_numbers(values):
            subject = self._as_number if any(isinstance(value, float) for value in values) else self._cell
        else:
            subject = self._dialect.exact(self._as_text if any(len(own) > 1 for own in spellings) else self._cell)

        def tests(codes: list[int]) -> list[str]:
            listed = [self._dialect.literal(value) for code in codes for value in spellings[code]]
            if len(listed) > 1:
                return [f"{subject} IN ({', '.join(listed)})"]
            return [f"{subject} = {value}" for value in listed]

        return tests


def _are_numbers(values: tuple[Value, ...]) -> bool:
    return bool(values) and not any(isinstance(value, str | bool) for value in values)


def _spellings(values: tuple[Value, ...]) -> list[list[Value]]:
    """What a database may hold for each value: the text 1 may have become 1.0, and True may have become 1."""
    if _are_numbers(values):
        return [[value] for value in values]
    if all(isinstance(value, bool) for value in values):
        return [[str(value), str(value).lower(), str(int(value))] for value in values]
    spellings: list[list[Value]] = [[str(value)] for value in values]
    wholes = [whole for whole in map(as_whole, map(str, values)) if re.fullmatch("-?[0-9]+", whole)]
    others = [whole + zeros for whole in wholes for zeros in ("", ".0", ".00")]
    for other, code in zip(others, match_values(values, others), strict=True):
        if code >= 0 and other not in spellings[code]:
            spellings[code].append(other)
    return spellings
