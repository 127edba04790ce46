"""A column of times of day or durations. 09:30:00 becomes the number 93000, which sorts as times do."""

import math
import re
from collections.abc import Iterator

from id3core.data.cells import time_text
from id3core.data.columns import Column
from id3core.export.code.sql.cleaning import Cleaned, Steps
from id3core.export.code.sql.dialects import Dialect
from id3core.export.code.sql.gaps import gap_test
from id3core.export.code.sql.layout import Arm, all_of, case
from id3core.export.code.sql.numbers import runs_as_one

READABLE_FORM = re.compile(r"-?1+:11(:11)?(\.1+)?( ?[ap]m)?", re.IGNORECASE)
ZONE = re.compile(r":.*(z|utc|gmt|[-+]11)", re.IGNORECASE)
TWELVE_HOURS = 120_000


def clean_times(column: Column, steps: Steps) -> Cleaned:
    dialect = steps.dialect
    text = plain = steps.text_of(column, timestamps_as="HH:mm:ss.SSSSSS")
    has_halves = any(form.lower().endswith(("am", "pm")) for form in column.field.forms)
    if has_halves:
        without_half = dialect.replaced(f"LOWER({text})", {"am": "", "pm": ""})
        plain = steps.define("plain", f"{column.name} plain", f"RTRIM({without_half})")
    # S stands for a colon and two digits.
    marked = dialect.replaced(dialect.shape(f"LOWER({plain})"), {":99": "S"})
    shape = steps.define("checks", f"{column.name} shape", runs_as_one(dialect, marked))
    readings = list(_readings(dialect, plain, shape, column.field.minutes_first))
    if has_halves:
        number = steps.define("readings", f"{column.name} number", case(readings))
        readings = _in_24_hours(f"LOWER({text})", number)
    has_zones = any(map(ZONE.search, column.field.forms))
    if has_zones and (is_stored := dialect.was_converted(steps.raw(column), "1:00:00")):
        readings.insert(0, (is_stored, "NULL"))  # an import has moved it into the session's zone
    return Cleaned(readings, gap_test(column, dialect, text, plain), _literal, limit=_limit(column))


def _readings(dialect: Dialect, plain: str, shape: str, minutes_first: bool) -> Iterator[Arm]:
    def has_shape(*shapes: str) -> str:
        return dialect.among(shape, [*shapes, *(f"-{one}" for one in shapes)])

    number = dialect.as_float(dialect.replaced(plain, {":": ""}))
    within_an_hour = case([(f"ABS({number}) < 6000", number)])  # 75:30 would sort before 1:00:00
    yield " OR ".join(f"{plain} LIKE '%:{tens}%'" for tens in "6789"), "NULL"
    if minutes_first:
        # An import takes 12:30 for hours and minutes, and adds these seconds.
        yield f"{plain} LIKE '__:__:00' OR {plain} LIKE '__:__:00.000000'", "NULL"
    yield has_shape("9SS", "9SS.9"), number
    yield has_shape("9S"), within_an_hour if minutes_first else f"{number} * 100"
    yield has_shape("9S.9"), within_an_hour


def _in_24_hours(text: str, number: str) -> list[Arm]:
    is_from_twelve = f"{number} >= {TWELVE_HOURS}"
    return [
        (all_of(f"{text} LIKE '%am'", is_from_twelve), f"{number} - {TWELVE_HOURS}"),
        (all_of(f"{text} LIKE '%pm'", f"NOT {is_from_twelve}"), f"{number} + {TWELVE_HOURS}"),
        ("TRUE", number),
    ]


def _literal(microseconds: float) -> str:
    clock = time_text(math.floor(microseconds), always_seconds=True)
    number = re.sub(r"^(-?)0+(?=\d)", r"\1", clock.replace(":", ""))
    return f"{number} /* {clock} */"


def _limit(column: Column) -> str:
    forms = column.field.forms
    if forms and all(map(READABLE_FORM.fullmatch, forms)):
        return ""
    return "only times written with colons are read, and others give NULL. Store them as text such as 26:05:00."
