"""The tree as one SELECT statement."""

import math
import re
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from id3core.data.cells import Value, number_text
from id3core.data.columns import Column
from id3core.data.matching import match_values, spelling
from id3core.errors import DataError
from id3core.explain.conditions import runs
from id3core.export.branching import Block, Codes, nested_cases, rule_numbers
from id3core.export.rules import notes
from id3core.export.scoring import added_names
from id3core.export.text import one_line
from id3core.tree.fitted import FittedTree

PORTABLE = ("sqlite", "duckdb", "postgres", "postgresql")
TRANSLATED = ("mysql", "spark")


def to_sql(fitted: FittedTree, table_name: str, dialect: str | None = None, details: bool = False) -> str:
    """Every column of the table plus `prediction`. `details` adds `probability`, `rule` and `fallback`."""
    writer, tree = _Writer(fitted, _dialect(dialect)), fitted.tree
    labels, numbers = [writer.translate(_literal(label)) for label in fitted.classes], rule_numbers(tree)
    answers: list[Callable[[int], str]] = [lambda node: labels[tree.majority[node]]]
    if details:
        probabilities = tree.shares(np.arange(len(tree)))[np.arange(len(tree)), tree.majority]
        answers += [
            lambda node: f"{probabilities[node]:.6f}",
            lambda node: "NULL" if tree.is_split[node] else str(numbers[node]),
            lambda node: "TRUE" if tree.is_split[node] else "FALSE",
        ]
    plan = nested_cases(fitted)
    selected = [
        "\n".join(writer.lines(plan, answer, "  ", "")) + f" AS {writer.translate(_quoted(name))}"
        for name, answer in zip(added_names(fitted.source.layout), answers, strict=False)
    ]
    table = ".".join(writer.translate(_quoted(part)) for part in _name_parts(table_name))
    heading = [f"-- {_comment(line)}" for line in (f"Predicts {fitted.target}.", *notes(fitted))]
    return "\n".join([*heading, "SELECT", ",\n".join(["  t.*", *selected]), f"FROM {table} AS t", ""])


def _dialect(dialect: str | None) -> str | None:
    name = None if dialect is None else str(dialect).lower()
    if name not in (None, *PORTABLE, *TRANSLATED):
        raise DataError(f"There is no SQL dialect {dialect!r}. Use one of: {', '.join(PORTABLE + TRANSLATED)}.")
    return name if name in TRANSLATED else None


def _name_parts(table_name: str) -> list[str]:
    if not table_name.strip():
        raise DataError("The SQL needs the name of the table to score. Give one, such as customers.")
    return table_name.split(".") if re.fullmatch(r"\w+(\.\w+){1,2}", table_name) else [table_name]


def _comment(text: str) -> str:
    """Some clients look for semicolons and quotes even in comments, and Spark lets a backslash join two lines."""
    return one_line(text).translate({ord(";"): ",", ord("'"): "’", ord('"'): "”", ord("`"): "’"})


class _Writer:
    def __init__(self, fitted: FittedTree, dialect: str | None) -> None:
        self._is_split, self._dialect = fitted.tree.is_split.tolist(), dialect
        tests = cache(lambda index: _tests_for(fitted.columns[index], dialect))
        self._condition = cache(lambda index, codes: self.translate(tests(index)(codes)))

    def translate(self, expression: str) -> str:
        """CASE is the same in every dialect, so only the small expressions in it go through sqlglot."""
        if self._dialect is None:
            return expression
        import sqlglot

        return sqlglot.transpile(expression, read="duckdb", write=self._dialect)[0]

    def lines(self, block: Block | int, answer: Callable[[int], str], indent: str, start: str) -> Iterator[str]:
        if not isinstance(block, Block):
            yield f"{indent}{start}{answer(block)}{' -- fallback' if self._is_split[block] else ''}"
            return
        yield f"{indent}{start}CASE"
        for index, codes, negated, then in block.cases:
            condition = self._condition(index, codes)
            when = f"WHEN ({condition}) IS NOT TRUE THEN " if negated else f"WHEN {condition} THEN "
            yield from self.lines(then, answer, indent + "  ", when)
        yield from self.lines(block.otherwise, answer, indent + "  ", "ELSE ")
        yield f"{indent}END"


def _tests_for(column: Column, dialect: str | None) -> Callable[[Codes], str]:
    """What writes the condition for a set of codes. The alias stops SQLite from taking a lacking column for text."""
    cell = f"t.{_quoted(column.name)}"
    if column.kind == "category":
        return _category_tests(column, cell, dialect)
    if column.kind == "date":
        return _date_tests(column, cell)
    return _number_tests(column, cell, dialect)


def _number_tests(column: Column, cell: str, dialect: str | None) -> Callable[[Codes], str]:
    """The cast makes every engine compare doubles, as the model does. Where NaN exists, it is above all numbers."""
    number, cuts = f"CAST({cell} AS FLOAT8)", [_literal(cut) for cut in column.cuts]
    known = f"{cell} IS NOT NULL" if dialect == "mysql" else f"{number} <> 'NaN'"

    def between(first: int, last: int) -> str:
        above = [f"{number} > {cuts[first - 1]}"] if first else []
        return " AND ".join([*above, f"{number} <= {cuts[last]}" if last < len(cuts) else known])

    return lambda codes: _any_of(column, codes, between, _number_gap(cell, dialect))


def _number_gap(cell: str, dialect: str | None) -> str:
    return f"{cell} IS NULL" + ("" if dialect == "mysql" else f" OR CAST({cell} AS FLOAT8) = 'NaN'")


def _date_tests(column: Column, cell: str) -> Callable[[Codes], str]:
    """SQLite has no dates, so ISO text is compared. Ending just after the cut takes in every way to write the cut."""
    text = f"REPLACE(REPLACE(CAST({cell} AS TEXT), 'T', ' '), 'Z', '')"
    ends = [_literal(str(np.datetime64(math.floor(cut) + 1, "us")).replace("T", " ")) for cut in column.cuts]

    def between(first: int, last: int) -> str:
        above = f"{text} >= {ends[first - 1]}" if first else f"{text} <> ''"
        return f"{above} AND {text} < {ends[last]}" if last < len(ends) else above

    return lambda codes: _any_of(column, codes, between, _text_gap(cell))


def _text_gap(cell: str) -> str:
    return f"COALESCE(LENGTH(CAST({cell} AS TEXT)), 0) = 0"


def _any_of(column: Column, codes: Codes, between: Callable[[int, int], str], gap: str) -> str:
    parts = [between(*run) for run in runs(code for code in codes if code < column.missing_code)]
    parts += [gap] * (column.gap_code in codes)
    return " OR ".join(f"({part})" if " AND " in part and len(parts) > 1 else part for part in parts) or "FALSE"


def _category_tests(column: Column, cell: str, dialect: str | None) -> Callable[[Codes], str]:
    spellings = _spellings(column)
    subject, gap = cell, f"{cell} IS NULL" if "" in column.values else _text_gap(cell)
    if not any(isinstance(value, str | bool) for value in column.values):
        subject = f"CAST({cell} AS FLOAT8)" if any(isinstance(value, float) for value in column.values) else cell
        gap = _number_gap(cell, dialect)
    else:
        if any(len(own) > 1 for own in spellings):
            subject = f"CAST({cell} AS TEXT)"
        if dialect == "mysql":  # which otherwise ignores letter case, accents and padding
            subject = f"CAST({subject} AS BINARY)"

    def test(codes: Codes) -> str:
        values = [_literal(value) for code in codes if code < column.missing_code for value in spellings[code]]
        found = f"{subject} = {values[0]}" if len(values) == 1 else f"{subject} IN ({', '.join(values)})"
        return " OR ".join([found] * bool(values) + [gap] * (column.gap_code in codes)) or "FALSE"

    return test


def _spellings(column: Column) -> list[list[Value]]:
    """What a database may hold for each value: the text 1 may have become 1.0, and True may have become 1."""
    if all(isinstance(value, bool) for value in column.values):
        return [[str(value), str(value).lower(), str(int(value))] for value in column.values]
    spellings = [[value] for value in column.values]
    wholes = [spelling(value) for value in column.values if isinstance(value, str)]
    others = [whole + zeros for whole in wholes if re.fullmatch("-?[0-9]+", whole) for zeros in ("", ".0", ".00")]
    for other, code in zip(others, match_values(column.values, others), strict=True):
        if code >= 0 and other not in spellings[code]:
            spellings[code].append(other)
    return spellings


def _literal(value: Value) -> str:
    if isinstance(value, str):
        return _quoted(value, "'")
    if not isinstance(value, float):
        return str(value).upper()
    if math.isinf(value):
        raise DataError("The tree holds an infinite value, which SQL cannot. Empty those cells, and train again.")
    # With an exponent, a long number is read as a double, and not as a decimal that is then rounded again.
    return text if len(text := number_text(value)) <= 15 else np.format_float_scientific(value, trim="-")


def _quoted(text: str, mark: str = '"') -> str:
    if "\0" in text:
        raise DataError(f"{text!r} holds a zero byte, which SQL cannot. Remove it, and train again.")
    return mark + text.replace(mark, mark * 2) + mark
