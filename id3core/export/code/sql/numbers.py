"""A column of numbers, whether the database holds it typed or as the file's text.

A cell is read only if it has the shape of a number, once the units and marks that training had are taken out.
"""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from id3core.data import written
from id3core.data.columns import Column
from id3core.data.schema import Field
from id3core.data.written.numbers import BOUND_MARGIN
from id3core.export.code.sql.cleaning import Cleaned, Steps
from id3core.export.code.sql.dialects import Dialect
from id3core.export.code.sql.gaps import gap_test
from id3core.export.code.sql.layout import Arm, all_of, case

# What stands before a form's digits, the digits with their marks, and what stands after them.
FORM = re.compile(r"([^1]*?)((?:(?<![^\W\d])[.,])?1(?:[1.,'’\s]*1)?(?:[eE][-+]?1+)?)(.*)", re.DOTALL)
# With one 9 for a run of digits.
SHAPES = ["9", "-9", "9.9", "-9.9", ".9", "-.9"]
EXPONENTS = [f"{number}e{sign}9" for number in SHAPES[:4] for sign in ("", "+", "-")]
BEFORE_THREE_DIGITS = re.compile(r"(?<=1)[.,'’\s](?=111(?!1))")
LOOKS_LIKE_A_FRACTION = re.compile(r"-?1{1,3}\.111")


class Wrapping(NamedTuple):
    """What a training cell had around its digits, and what that makes of them."""

    before: str
    after: str
    sign: str  # "-" as in (5) and 5-, or ""
    exponent: str  # "e3" as in 5K, or ""


def clean_numbers(column: Column, steps: Steps) -> Cleaned:
    field, dialect = column.field, steps.dialect
    text = plain = steps.text_of(column)
    if unwrapping := list(_unwrapping(field, dialect, text)):
        plain = steps.define("plain", f"{column.name} plain", case(unwrapping, text))
    shape = steps.define("checks", f"{column.name} shape", dialect.shape(f"LOWER({plain})"))
    readings = list(_readings(field, dialect, steps.raw(column), plain, shape))
    if any(form.startswith(("<", ">")) for form in field.forms):
        readings = _beyond_bounds(text, steps.define("readings", f"{column.name} number", case(readings)))
    return Cleaned(readings, gap_test(column, dialect, text, plain), dialect.literal, limit=_limit(field))


def runs_as_one(dialect: Dialect, shape: str) -> str:
    """With one 9 for each run of digits. A shape is in lower case, so it has no A or B of its own."""
    return dialect.replaced(shape, {"9": "AB", "BA": "", "AB": "9"})


def _unwrapping(field: Field, dialect: Dialect, text: str) -> Iterator[Arm]:
    if field.unit:
        is_dash = dialect.among(dialect.replaced(text, {" ": ""}), [f"{field.unit}-", f"-{field.unit}"])
        yield is_dash, "'0'"  # an accountant's zero
    for before, after, sign, exponent in _wrappings(field):
        changes = {before: sign, after: exponent}
        changes.pop("", None)
        plain = dialect.replaced(text, changes)
        yield dialect.surrounded(text, before, after), dialect.joined("'-'", plain) if sign and not before else plain


def _wrappings(field: Field) -> list[Wrapping]:
    """The longest first, since a shorter one may be a part of it."""
    found = set()
    for before, _, after in _parts_of_forms(field):
        before = before.removesuffix("-")  # a plain sign stays with the digits
        size = written.number(f"{before}1{after}", field.decimal, field.unit)
        if size and (before or after):
            power = round(math.log10(abs(size)))
            found.add(Wrapping(before, after, "-" if size < 0 else "", f"e{power}" if power else ""))
    return sorted(found, key=lambda one: (-len(one.before + one.after), one))


def _parts_of_forms(field: Field) -> list[tuple[str, ...]]:
    return [found.groups() for form in field.forms if (found := FORM.fullmatch(form))]


def _thousands_marks(field: Field) -> list[str]:
    marks = {mark for _, digits, _ in _parts_of_forms(field) for mark in BEFORE_THREE_DIGITS.findall(digits)}
    marks.discard(field.decimal)
    # The model takes 1.234 for thousands wherever the decimal mark is a comma.
    return sorted(marks | {"."} if field.decimal == "," else marks)


def _readings(field: Field, dialect: Dialect, raw: str, plain: str, shape: str) -> Iterator[Arm]:
    """Each shape that can be read, with its value."""
    point = {",": "."} if field.decimal == "," else {}

    def fits(changes: dict[str, str]) -> str:
        return dialect.among(runs_as_one(dialect, dialect.replaced(shape, changes)), [*SHAPES, *EXPONENTS])

    for mark in _thousands_marks(field):
        groups = {f"{mark}999": ""}
        tests = _grouping_tests(dialect, plain, shape, mark, field.decimal)
        if any(f"{mark}11{mark}" in form for form in field.forms):
            groups = {f"{mark}99{mark}99{mark}": mark, f"{mark}99{mark}": mark} | groups  # as in 12,34,567
            tests.append(f"{shape} NOT LIKE {dialect.literal(f'%999{mark}99{mark}%')}")
        if mark == ".":
            tests.append(_is_held_as_text(dialect, raw, plain))
        yield all_of(*tests, fits(groups | point)), dialect.as_float(dialect.replaced(plain, {mark: ""} | point))
    if _may_lose_thousands(field):
        yield f"{shape} LIKE '%.%' AND {shape} NOT LIKE '%9999.%' AND {plain} NOT LIKE '0.%'", "NULL"
    if loses_digits := dialect.loses_digits(raw, plain):
        yield loses_digits, dialect.as_float(raw)
    yield fits(point), dialect.as_float(dialect.replaced(plain, point))


def _grouping_tests(dialect: Dialect, plain: str, shape: str, mark: str, decimal: str) -> list[str]:
    """The mark stands between groups of three digits, before any decimal mark and not after a lone 0."""

    def has(piece: str) -> str:
        return f"LIKE {dialect.literal(f'%{piece}%')}"

    misplaced = " AND ".join(f"{shape} NOT {has(piece)}" for piece in (f"9999{mark}", f"{mark}9999"))
    return [
        f"{shape} {has(f'9{mark}999')} AND {shape} NOT {has(f'{decimal}%{mark}')}",
        misplaced,
        f"{plain} NOT LIKE '0%' AND {plain} NOT LIKE '-0%'",
    ]


def _is_held_as_text(dialect: Dialect, raw: str, plain: str) -> str:
    """The text 1.234 is thousands, and the stored number 1.234 is not. Only texts sort as these tests need."""
    sorts_as_text = f"{raw} > '01000' OR {raw} BETWEEN '-1' AND '-999999'"
    return f"({dialect.as_text(raw)} <> {plain} OR {sorts_as_text}) /* held as text */"


def _may_lose_thousands(field: Field) -> bool:
    """A database that imports 40.500 stores 40.5, so no stored fraction can be trusted in such a column."""
    return field.decimal == "," and any(map(LOOKS_LIKE_A_FRACTION.fullmatch, field.forms))


def _beyond_bounds(text: str, number: str) -> list[Arm]:
    margin = f"COALESCE(NULLIF(ABS({number}), 0), 1) * {BOUND_MARGIN}"
    return [
        (f"{text} NOT LIKE '<%' AND {text} NOT LIKE '>%' OR {text} LIKE '%=%'", number),
        (f"{text} LIKE '<%'", f"{number} - {margin}"),
        (f"{text} LIKE '>%'", f"{number} + {margin}"),
    ]


def _limit(field: Field) -> str:
    if _may_lose_thousands(field):
        return "a stored 40.5 may once have been 40.500, so it gives NULL. Import it as text, or as whole numbers."
    if any(re.search(r"[^\D1]", form.replace(field.unit or "1", "")) for form in field.forms):
        return "digits of other scripts give NULL. Store them as numbers."
    has_decimal_commas = any(re.search(r",(1|11|1{4,})$", digits) for _, digits, _ in _parts_of_forms(field))
    if field.decimal == "." and has_decimal_commas:
        return "decimal commas among decimal points give NULL. Store them as numbers."
    return ""
