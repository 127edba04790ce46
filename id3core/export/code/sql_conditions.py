"""A branch as an SQL condition that holds for exactly the cells that the model sends that way."""

import re
from collections.abc import Callable, Iterator

from id3core.data.columns import Column
from id3core.data.written.categories import GAP, UNSEEN, as_number, as_whole, without_period
from id3core.data.written.text import tidy
from id3core.export.code.sql_cells import Cell
from id3core.export.code.sql_dialect import Dialect
from id3core.tree.branches import Runs, below, codes_in, holds


def tests_for(column: Column, dialect: Dialect) -> "QuantityTests | CategoryTests":
    """Each database writes fractions in its own way, so codes that have them are compared as numbers."""
    are_numbers = {*map(type, column.values)} in ({float}, {int, float})
    return (
        CategoryTests(column, dialect)
        if column.kind == "category" and not are_numbers
        else QuantityTests(column, dialect)
    )


class QuantityTests:
    def __init__(self, column: Column, dialect: Dialect) -> None:
        cell = Cell(column.field, dialect)
        value, self._literal, self.limit = cell.quantity()
        self.column, self._is_gap = column, cell.gap_test()
        fill = "NULL" if column.fill is None else self._literal(float(column.fill))
        self._value = f"CASE WHEN {self._is_gap} THEN {fill} ELSE {value} END"

    def condition(self, runs: Runs) -> str:
        column, known = self.column, below(runs, self.column.missing_code)
        if column.kind == "category":
            parts = [f"{self._value} = {self._literal(float(column.values[code]))}" for code in codes_in(known)]
        else:
            parts = [self._between(first, last) for first, last in known]
        return " OR ".join(parts + [self._is_gap] * (column.fill is None and holds(runs, column.gap_code))) or "FALSE"

    def _between(self, first: int, last: int) -> str:
        cuts = self.column.cuts
        ends = [f"> {self._literal(cuts[first - 1])}"] if first else []
        ends += [f"<= {self._literal(cuts[last])}"] if last < len(cuts) else []
        return " AND ".join(f"{self._value} {end}" for end in ends or ["IS NOT NULL"])


class CategoryTests:
    """SQL forgives padding, a final period and letter case where the model does. Other spellings are listed."""

    limit = ""

    def __init__(self, column: Column, dialect: Dialect) -> None:
        cell, forgiven = Cell(column.field, dialect), column.categories.forgiven[0]
        self.column, self._dialect, self._cell = column, dialect, cell.raw
        subject = cell.text if "" in column.values else f"COALESCE({cell.text}, '')"
        codes = _codes_of_texts(column)
        if tidy in forgiven and (trimmed := _merged(codes, lambda text: text.strip(" "))):
            subject, codes = f"TRIM({subject})", trimmed
        if without_period in forgiven and (bare := _merged(codes, lambda text: text.rstrip("."))):
            subject, codes = dialect.stripped(subject, ".", "TRAILING"), bare
        self._in_any_case = str.casefold in forgiven and bool(_merged(codes, str.lower))
        self._subject = dialect.exact(f"LOWER({subject})" if self._in_any_case else subject)
        self._texts: dict[int, list[str]] = {}
        for text, code in codes.items():
            self._texts.setdefault(code, []).append(text)

    def condition(self, runs: Runs) -> str:
        takes_gaps = holds(runs, self.column.gap_code)
        codes = [*codes_in(runs), *[GAP] * takes_gaps]
        listed = [self._literal(text) for code in codes for text in self._texts.get(code, ())]
        test = f"IN ({', '.join(listed)})" if len(listed) > 1 else f"= {''.join(listed)}"
        parts = [f"{self._subject} {test}"] * bool(listed)
        if takes_gaps and "" in self.column.values:
            parts.append(f"{self._cell} IS NULL")
        return " OR ".join(parts) or "FALSE"

    def _literal(self, text: str) -> str:
        literal = self._dialect.literal(text)
        return f"LOWER({literal})" if self._in_any_case and text != text.lower() else literal


def _codes_of_texts(column: Column) -> dict[str, int]:
    """Every text to look for, with its value's index or GAP."""
    categories = column.categories
    texts = [text for known in categories.exact for text in _ways_to_write(known)]
    codes = {text: code for text in texts if (code := categories.index_of(text)) != UNSEEN}
    if all(re.fullmatch(r"-?[\d.]+", str(value)) for value in column.values):
        codes |= {"nan": GAP, "NaN": GAP}  # in a typed column
    return codes


def _merged(codes: dict[str, int], loosened: Callable[[str], str]) -> dict[str, int] | None:
    """The codes by their loosened texts, or None if that would give one text two codes."""
    merged = {loosened(text): code for text, code in codes.items()}
    return merged if all(merged[loosened(text)] == code for text, code in codes.items()) else None


def _ways_to_write(text: str) -> Iterator[str]:
    """What a database may hold in place of a text. The model says which of them still mean the same."""
    yield text
    if not text.isascii():  # which not every database can put in lower case
        yield from (text.lower(), text.upper(), text.title())
    if text.startswith(tuple("=+-@")):
        yield f"'{text}"
    if (flag := {"true": "1", "false": "0", "1": "true", "0": "false"}.get(text.lower())) is not None:
        yield flag
    if re.fullmatch(r"[-+]?[\d.]+", text):
        number = as_number(as_whole(text))
        yield from (number, f"{number}.0", f"{number}.00")
