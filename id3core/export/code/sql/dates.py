"""A column of dates. SQLite has no type for them, so each becomes ISO text of one length, which sorts as dates do."""

import math
import re
from collections.abc import Iterator
from itertools import accumulate, product

import numpy as np

from id3core.data import written
from id3core.data.cells import date_text
from id3core.data.columns import Column
from id3core.data.schema import Field
from id3core.export.code.sql.cleaning import Cleaned, Steps
from id3core.export.code.sql.dialects import Dialect
from id3core.export.code.sql.gaps import gap_test
from id3core.export.code.sql.layout import Arm, all_of, case, hanging

ISO_FORM = re.compile(r"1111-11(?:-11(?:[T ]11:11(?::11(?:\.1+)?)? ?(?P<zone>Z|[-+]11:?(?:11)?)?)?)?")
LOCAL_FORM = re.compile(r"11?(?P<mark>[-/.])11?(?P=mark)(?P<year>1111|11)")
SHAPES = ["9999-99", "9999-99-99", "9999-99-99 99:99", "9999-99-99 99:99:99"]
ZONE_SHAPES = ["", "Z", *(sign + digits for sign in "+-" for digits in ("99", "9999", "99:99"))]
EXAMPLE = "2000-1-1"  # prints in another way once it is stored as a date
EARLIEST = "0000-01-01 00:00:00.000000"
UTC_ZONES = ["", "+00", "+00:00"]
NO_SUCH_DAYS = ["02-30", "02-31", "04-31", "06-31", "09-31", "11-31"]
DAYS_BEFORE_MONTH = list(accumulate([0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30]))
DAYS_BEFORE_1970 = 719_528  # from the year 0


def clean_dates(column: Column, steps: Steps, cuts: list[float]) -> Cleaned:
    """`cuts` are those that the tree asks about."""
    cleaned = _with_zones(column, steps) if any(_zones(column.field)) else _without_zones(column, steps)
    doubts = [_may_be_reordered(column, steps), cuts and steps.dialect.hangs_on_a_zone(steps.raw(column), cuts)]
    return cleaned._replace(readings=[*((test, "NULL") for test in doubts if test), *cleaned.readings])


def _zones(field: Field) -> list[str | None]:
    """The zone of each ISO form that training had."""
    return [found["zone"] for form in field.forms if (found := ISO_FORM.fullmatch(form))]


def _local_forms(field: Field) -> list[re.Match[str]]:
    return [found for form in field.forms if (found := LOCAL_FORM.match(form))]


def _has_short_years(field: Field) -> bool:
    return any(len(form["year"]) == 2 for form in _local_forms(field))


def _may_be_reordered(column: Column, steps: Steps) -> str | None:
    """A test for a stored date that DuckDB's import may have made of another one, written as in training.

    Where the whole column allows it, that import puts a short year first, or else the day, unless there is an AM or PM.
    """
    field, dialect = column.field, steps.dialect
    is_stored = dialect.was_converted(steps.raw(column), EXAMPLE)
    if not (is_stored and dialect.guesses_date_order):
        return None
    if _has_short_years(field):
        return is_stored
    orders = _day_is_first(field)
    if all(orders.get(form["mark"]) and not form.string.lower().endswith("m") for form in _local_forms(field)):
        return None
    day = f"SUBSTR({dialect.as_text('other.' + dialect.identifier(column.name))}, 9, 2)"
    shows_the_order = hanging(f"SELECT 1 FROM {steps.table} AS other", f"WHERE {day} > '12'")
    return all_of(
        is_stored, hanging("NOT EXISTS (  -- a day that it cannot have taken for a month", f"{shows_the_order})")
    )


def _without_zones(column: Column, steps: Steps) -> Cleaned:
    dialect, text = steps.dialect, steps.text_of(column)
    in_utc = dialect.replaced(text, {"T": " ", "Z": "", "+00:00": "", "+00": ""})
    plain = steps.define("plain", f"{column.name} plain", case(_reorderings(column.field, dialect, text), in_utc))
    moment = _in_full(column, steps, plain)
    readings = [(_exists(column.field, dialect, moment), moment)]
    return Cleaned(readings, gap_test(column, dialect, text, plain), _text_literal, limit=_limit(column.field))


def _text_literal(microseconds: float) -> str:
    return f"'{np.datetime64(math.floor(microseconds), 'us')}'".replace("T", " ")


def _day_is_first(field: Field) -> dict[str, bool]:
    """For each mark that stood between day and month in training, if their order is known."""
    if field.date_format:
        return {}
    marks = {form["mark"] for form in _local_forms(field)}
    orders = {mark: True if mark == "." else field.day_first for mark in sorted(marks)}
    return {mark: order for mark, order in orders.items() if order is not None}


def _reorderings(field: Field, dialect: Dialect, text: str) -> Iterator[Arm]:
    """From 31/1/2024 to 2024-01-31."""

    def part(start: int, width: int) -> list[str]:
        return ["'-0'" if width == 1 else "'-'", f"SUBSTR({text}, {start}, {width})"]

    orders, year_widths = _day_is_first(field), (2, 4) if _has_short_years(field) else (4,)
    for year_width, mark, width, other_width in product(year_widths, orders, (2, 1), (2, 1)):
        pattern = mark.join(["_" * width, "_" * other_width, "_" * year_width])
        if not written.date_parts(pattern.replace("_", "1")):  # 1.2.10 is no date
            continue
        first, other = part(1, width), part(width + 2, other_width)
        month, day = (other, first) if orders[mark] else (first, other)
        year = f"SUBSTR({text}, {width + other_width + 3}, {year_width})"
        rest = f"SUBSTR({text}, {len(pattern) + 1})"
        if year_width == 4:
            yield f"{text} LIKE '{pattern}%'", dialect.joined(year, *month, *day, rest)
        else:
            test = f"{text} LIKE '{pattern}' OR {text} LIKE '{pattern} %'"
            yield test, dialect.joined(_century(year, field.last_year), year, *month, *day, rest)


def _century(short_year: str, last_year: int) -> str:
    century, ending = divmod(last_year, 100)
    return case([(f"{short_year} <= '{ending:02}'", f"'{century}'")], f"'{century - 1}'")


def _in_full(column: Column, steps: Steps, plain: str) -> str:
    """Down to the microsecond, or NULL if the text is not ISO."""
    dialect = steps.dialect
    shape = steps.define("checks", f"{column.name} shape", dialect.shape(plain))
    has_fraction = f"{dialect.without_trailing(shape, '9')} = '{SHAPES[-1]}.'"
    is_iso = hanging(dialect.among(shape, SHAPES), f"OR {has_fraction}")
    padded = dialect.joined(plain, f"SUBSTR('{EARLIEST}', {dialect.length(plain)} + 1)")
    in_full = case([(is_iso, f"SUBSTR({padded}, 1, {len(EARLIEST)})")])
    return steps.define("readings", f"{column.name} in full", in_full)


def _exists(field: Field, dialect: Dialect, moment: str) -> str:
    if _hides_as_iso(field):
        return "FALSE"
    return all_of(
        f"SUBSTR({moment}, 6, 2) BETWEEN '01' AND '12'",
        f"SUBSTR({moment}, 9, 2) BETWEEN '01' AND '31'",
        dialect.among(f"SUBSTR({moment}, 6, 5)", NO_SUCH_DAYS, negated=True),
        f"SUBSTR({moment}, 12, 2) < '24' AND SUBSTR({moment}, 15, 2) < '60'",
    )


def _hides_as_iso(field: Field) -> bool:
    """Whether a declared format, such as %Y-%d-%m, gives ISO text another meaning."""
    return written.date("2024-01-02", date_format=field.date_format) != written.date("2024-01-02")


def _with_zones(column: Column, steps: Steps) -> Cleaned:
    """A zone needs arithmetic, so these dates become microseconds since 1970 in UTC."""
    dialect, name = steps.dialect, column.name
    text = steps.text_of(column, timestamps_as="yyyy-MM-dd HH:mm:ss.SSSSSSxxx")
    zone = steps.define("zones", f"{name} zone", dialect.without_leading(f"SUBSTR({text}, 17)", "0123456789:. "))
    before_zone = f"SUBSTR({text}, 1, {dialect.length(text)} - {dialect.length(zone)})"
    plain = steps.define("plain", f"{name} plain", f"RTRIM(REPLACE({before_zone}, 'T', ' '))")
    moment = _in_full(column, steps, plain)
    zone_shape = steps.define("checks", f"{name} zone shape", dialect.shape(zone))
    is_valid = all_of(dialect.among(zone_shape, ZONE_SHAPES), _exists(column.field, dialect, moment))
    readings = [(is_valid, _microseconds(dialect, moment, zone))]
    if not all(_zones(column.field)) and (is_stored := dialect.was_converted(steps.raw(column), EXAMPLE)):
        # Among dates with zones, an import gives the session's to one that had none.
        readings.insert(0, (all_of(is_stored, dialect.among(zone, UTC_ZONES, negated=True)), "NULL"))
    return Cleaned(readings, gap_test(column, dialect, text, plain), _number_literal, limit=_limit(column.field))


def _number_literal(microseconds: float) -> str:
    return f"{math.floor(microseconds)} /* {date_text(math.floor(microseconds))} UTC */"


def _microseconds(dialect: Dialect, moment: str, zone: str) -> str:
    def digits(start: int, length: int) -> str:
        return dialect.as_whole(f"SUBSTR({moment}, {start}, {length})")

    year, month = digits(1, 4), digits(6, 2)
    leap_year = f"({year} - CASE WHEN {month} < 3 THEN 1 ELSE 0 END)"  # the last whose 29 February could have passed

    def leaps(every: int) -> str:
        """The division is exact, since each database rounds one in its own way."""
        return hanging(f"({leap_year}", f"- {leap_year} % {every}) / {every}")

    months = [(f"{month} = {number}", str(days)) for number, days in enumerate(DAYS_BEFORE_MONTH, 1)]
    days = hanging(
        f"365 * {year} + {digits(9, 2)} - {DAYS_BEFORE_1970}",
        f"+ {leaps(4)}",
        f"- {leaps(100)}",
        f"+ {leaps(400)}",
        f"+ {case(months)}",
    )
    zone_digits = dialect.joined(dialect.replaced(zone, {":": "", "Z": ""}), "'00000'")
    offset = dialect.as_whole(f"SUBSTR({zone_digits}, 1, 5)")
    # The offset +05:30 is the number 530, and this makes it 330 minutes.
    zone_minutes = hanging(f"({offset} * 3", f"+ {offset} % 100 * 2) / 5")
    minutes = hanging(
        f"{dialect.as_float(days)} * 1440", f"+ {digits(12, 2)} * 60 + {digits(15, 2)}", f"- {zone_minutes}"
    )
    return hanging(f"({minutes}) * 60000000", f"+ {digits(18, 2)} * 1000000 + {digits(21, 6)}")


def _limit(field: Field) -> str:
    if _hides_as_iso(field):
        return "its dates look like ISO dates and are not, so they give NULL. Rewrite them, and train again."
    marks = _day_is_first(field)
    for form in field.forms:
        local = LOCAL_FORM.fullmatch(form)
        if not (ISO_FORM.fullmatch(form) or (local and local["mark"] in marks)):
            remedy = "text such as 2024-01-31" if _has_short_years(field) else "dates, or as text such as 2024-01-31"
            return f"dates written as in training can give NULL. Store them as {remedy}."
    if _has_short_years(field):
        return "DuckDB's import may take 31/01/24 for 2031, so there a stored date gives NULL. Import it as text."
    return ""
