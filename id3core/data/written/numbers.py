"""Numbers as people write them: with either decimal mark, thousands marks, a sign or unit, and bounds such as <5."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from id3core.data.written.text import tidy


def _digits(decimal: str, thousands: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} ']\d{{3}})+|[1-9]\d?(?:[{thousands}]\d\d)+[{thousands}]\d{{3}}"
    return rf"(?:(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"


# What an unsigned number looks like under each decimal mark.
DIGITS = {".": _digits(".", ","), ",": _digits(",", ".")}
_FITS = {mark: re.compile(pattern, re.ASCII).fullmatch for mark, pattern in DIGITS.items()}
_NUMBER = re.compile(
    r"(?P<bound>[<>≤≥]=?)?(?P<before>\D*?)"
    r"(?P<digits>(?:(?<![^\W\d])[.,])?\d(?:[\d.,' ]*\d)?\.?(?:[eE][-+]?\d+)?)"  # the point in Rs.5 is the unit's
    r"(?P<after>\D*(?:(?<=[^\W\d])[23])?)"  # as in 40 m2
)
_NO_CENTS = re.compile(r"(?<=\d)[,./]--?(?=\D*$)")  # as in 8 572,- and 420/-
_POWERS = {"k": 3, "K": 3, "M": 6}
LARGEST_FRACTION = 2  # a column that goes no higher holds 12% as 0.12
BOUND_MARGIN = 0.001  # how far beyond its number <5 or >200 lies, as a share of that number


class NumberParts(NamedTuple):
    bound: str  # such as "<". 60+ has ">="
    negative: bool
    digits: str
    before: str  # the unit, on either side of the digits and without spaces
    after: str

    @property
    def unit(self) -> str:
        return self.before + self.after


def number_parts(text: str) -> NumberParts | None:
    if not (found := _NUMBER.fullmatch(_NO_CENTS.sub("", tidy(text)))):
        return None
    before, after = found["before"].replace(" ", ""), found["after"].replace(" ", "")
    if negative := "(" in before and ")" in after:
        before, after = before.replace("(", ""), after.replace(")", "")
    negative = negative or "-" in (before[:1], before[-1:], after[-1:])
    bound = found["bound"] or ">=" * ("+" in after)
    return NumberParts(bound, negative, found["digits"], before.strip("+-"), after.removesuffix("-").strip("+"))


def number(text: str, decimal: str = ".", unit: str | None = "", span: Sequence[float] | None = None) -> float | None:
    """None unless the text is a number, with the column's `unit` or without. A `unit` of None allows any.

    `span` is the range of a column that was trained on plain numbers. It decides whether 85% is 85 or 0.85.
    """
    if not (parts := number_parts(text)):
        text = tidy(text).replace(" ", "")
        if unit and text in (f"{unit}-", f"-{unit}"):  # an accountant's zero
            return 0.0
        infinite = re.fullmatch(r"(?i)([-+]?)(inf|infinity|∞)", text)
        return float(f"{infinite[1]}inf") if infinite else None
    bound, negative, digits, *_ = parts
    mark = next((mark for mark in (decimal, ".", ",") if _FITS[mark](digits)), None)
    power = _power(parts.unit, unit)
    if mark is None or power is None:
        return None
    digits, _, exponent = re.sub(rf"[^-+\deE{mark}]", "", digits).replace(",", ".").lower().partition("e")
    signed, own_power = "-" * negative + digits, int(exponent[:9] or 0)
    if span and parts.unit == "%" and unit == "":
        if (scale := percent_scale(float(f"{signed}e{own_power}"), *span)) is None:
            return None
        power = 0 if scale == "points" else -2
    value = float(f"{signed}e{own_power + power}")
    if math.isinf(value):  # a code such as 12E345
        return None
    margin = (abs(value) or 1) * BOUND_MARGIN
    return value - margin if bound == "<" else value + margin if bound == ">" else value


def percent_scale(points: float, low: float, high: float) -> str | None:
    """Whether a column of plain numbers from `low` to `high` holds 12% as "points" or as "fractions". None if unsure.

    Its size says which, unless this value is near the range only on the other scale. Sizes in between go by the value.
    """
    if points == 0:
        return "points"
    floor, ceiling = min(low / 3, low * 3), max(high / 3, high * 3)
    readings = {"points": points, "fractions": points / 100}
    near = [scale for scale, value in readings.items() if floor <= value <= ceiling]
    size = max(abs(low), abs(high))
    if LARGEST_FRACTION < size <= 10:
        return near[0] if len(near) == 1 else None
    usual = "fractions" if size <= LARGEST_FRACTION else "points"
    return usual if usual in near or not near else None


def has_other_unit(text: str, unit: str | None) -> bool:
    """Whether a text is a number with a sign or a short word that is not the column's, as 110 lb is among kg."""
    parts = number_parts(text)
    if not parts or len(parts.before) > 3 or len(parts.unit) > 6:
        return False
    return parts.unit == "%" != unit or _power(parts.unit, unit) is None


def _power(written: str, unit: str | None) -> int | None:
    """The power of ten that a cell's own unit stands for in its column, or None if it does not belong there."""
    if written in ("", unit):
        return 0
    if written == "%" and unit == "":
        return -2
    if written in _POWERS and unit and (written.lower() == unit or unit.startswith("°")):
        return None  # it may be the unit itself, as M is among metres, or another one, as K is among degrees
    if written[-1] in _POWERS and (written[:-1] in ("", unit) or (unit is None and not written[:-1].isalpha())):
        return _POWERS[written[-1]]
    return 0 if unit is None or _is_same_word(written, unit) else None


def _is_same_word(one: str, other: str) -> bool:
    """As kg and Kgs are, or Tag and Tagen. A symbol's only ending is an s, since kWh is not kW."""
    short, long = sorted((one.casefold(), other.casefold()), key=len)
    if len(short) < 2 or not long.isalpha() or not long.startswith(short):
        return False
    ending = long.removeprefix(short)
    return ending in ("", "s") if len(short) == 2 else len(ending) <= 2
