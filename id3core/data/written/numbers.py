"""Numbers as people write them: with either decimal mark, thousands marks, a sign or unit, and bounds such as <5."""

import math
import re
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


def number(text: str, decimal: str = ".", unit: str | None = "") -> float | None:
    """None unless the text is a number, with the column's `unit` or without. A `unit` of None allows any."""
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
    value = float(f"{'-' * negative}{digits}e{int(exponent[:9] or 0) + power}")
    if math.isinf(value):  # a code such as 12E345
        return None
    margin = (abs(value) or 1) * BOUND_MARGIN
    return value - margin if bound == "<" else value + margin if bound == ">" else value


def _power(written: str, unit: str | None) -> int | None:
    """The power of ten that a cell's own unit stands for in its column, or None if it does not belong there."""
    if written in ("", unit):
        return 0
    if written == "%" and unit == "":
        return -2
    if written[-1] in _POWERS and (written[:-1] in ("", unit) or (unit is None and not written[:-1].isalpha())):
        return _POWERS[written[-1]]
    return 0 if unit is None or _is_same_word(written, unit) else None


def _is_same_word(one: str, other: str) -> bool:
    """As kg and Kgs are, or year and years."""
    short, long = sorted((one.casefold(), other.casefold()), key=len)
    return len(short) > 1 and long.isalpha() and long.startswith(short) and len(long) <= len(short) + 2
