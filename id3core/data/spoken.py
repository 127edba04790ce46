"""Numbers as people say them: with thousands marks and their unit."""

import math
import unicodedata

from id3core.data.cells import SECOND, number_text, time_text
from id3core.data.schema import Field

DIGITS = 4  # of a mean or an error
SPREAD_DIGITS = 3
_PLAIN_SIZES = (1e-6, 1e16)  # Beyond these a number is written with an exponent.


def with_unit(field: Field, number: str) -> str:
    """As in `$500`, `12%` or `2.5 kg`."""
    unit = field.unit
    if not unit or field.kind != "number":
        return number
    if _is_money(field):
        sign = "-" if number.startswith("-") else ""
        return f"{sign}{unit[0]}{number.removeprefix('-')}{unit[1:]}"
    return f"{number} {unit}" if unit[0].isalpha() else number + unit


def with_marks(number: float) -> str:
    """The exact number, with thousands marks."""
    text = number_text(number)
    if abs(number) < 1000 or "e" in text or math.isinf(number):
        return text
    whole, point, fraction = text.partition(".")
    return f"{int(whole):,}{point}{fraction}"


def amount_text(field: Field, number: float, spread: float = 0.0) -> str:
    """A mean, an error or any other figure in a target's unit: `$180,921`, `9.321` or `1:05:20`.

    Figures that differ by about `spread` get the digits that tell them apart, however far from zero they lie.
    """
    if not math.isfinite(number):
        return str(number)
    if field.kind == "time":
        seconds = round(number, 0 if abs(number) >= 60 else 2)
        return time_text(round(seconds * SECOND), always_seconds=True)
    smallest, largest = _PLAIN_SIZES
    if number and not smallest <= abs(number) < largest:
        return with_unit(field, f"{number:.{DIGITS}g}")
    places = max(_places(number, DIGITS), _places(spread, SPREAD_DIGITS))
    if _is_money(field) and places and abs(number) >= 1 and not 0 < spread < 0.1:
        has_cents = spread < 100 or abs(number) < 10
        return with_unit(field, f"{number:,.{2 * has_cents}f}".removesuffix(".00"))
    return with_unit(field, with_marks(round(number, places)))


def _places(number: float, digits: int) -> int:
    """The decimal places that show so many significant digits."""
    return max(0, digits - 1 - math.floor(math.log10(abs(number)))) if number else 0


def _is_money(field: Field) -> bool:
    return bool(field.unit) and unicodedata.category(str(field.unit)[0]) == "Sc"
