"""A column of times of day or durations. 09:30:00 becomes the number 93000, which sorts as times do."""

import math
import re

from id3core.data.cells import time_text
from id3core.data.columns import Column
from id3core.export.code.sql.cleaning import Cleaned, Steps
from id3core.export.code.sql.gaps import gap_test
from id3core.export.code.sql.layout import Arm, all_of, case
from id3core.export.code.sql.numbers import runs_as_one

READABLE_FORM = re.compile(r"-?1+:11(:11)?(\.1+)?( ?[ap]m)?", re.IGNORECASE)
TWELVE_HOURS = 120_000


def clean_times(column: Column, steps: Steps) -> Cleaned:
    field, dialect = column.field, steps.dialect
    text = plain = steps.text_of(column)
    has_halves = any(form.lower().endswith(("am", "pm")) for form in field.forms)
    if has_halves:
        without_half = dialect.replaced(f"LOWER({text})", {"am": "", "pm": ""})
        plain = steps.define("plain", f"{column.name} plain", f"RTRIM({without_half})")
    # S stands for two digits after a colon.
    marked = dialect.replaced(dialect.shape(f"LOWER({plain})"), {":99": "S"})
    shape = steps.define("checks", f"{column.name} shape", runs_as_one(dialect, marked))
    number = dialect.as_float(dialect.replaced(plain, {":": ""}))
    arms = [(" OR ".join(f"{plain} LIKE '%:{tens}%'" for tens in "6789"), "NULL")]
    if field.minutes_first:
        arms.append((f"{plain} LIKE '__:__:00'", "NULL"))  # which is what an import makes of 12:30
    in_seconds = ["9SS", "9SS.9", "9S.9", *["9S"] * field.minutes_first]
    arms.append((dialect.among(shape, [*in_seconds, *(f"-{one}" for one in in_seconds)]), number))
    if not field.minutes_first:
        arms.append((dialect.among(shape, ["9S", "-9S"]), f"{number} * 100"))
    if has_halves:
        arms = _in_24_hours(f"LOWER({text})", steps.define("readings", f"{column.name} number", case(arms)))
    return Cleaned(arms, gap_test(field, dialect, text, plain), _literal, limit=_limit(column))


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
