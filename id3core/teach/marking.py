"""Marking a number that a student has typed."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from id3core.export.worked.markup import figure
from id3core.teach.figures import Figure
from id3core.teach.rounding import HALF_A_PLACE, Span
from id3core.teach.slips import Slip

SPARE = HALF_A_PLACE + 1e-9  # for steps taken in another order than the working's
FEWEST_PLACES, FEWEST_DIGITS = 2, 4  # an entry with either is precise enough to be right when rounded
MOST_SLIPS = 2
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)"


@dataclass(frozen=True)
class Feedback:
    verdict: Literal["right", "wrong", "unmarked"]
    text: str
    slips: tuple[str, ...] = ()  # the names of those that would explain a wrong figure

    @property
    def is_right(self) -> bool:
        return self.verdict == "right"


class _Reading(NamedTuple):
    number: float
    half_unit: float  # of its last digit
    is_precise: bool

    def fits(self, span: Span) -> bool:
        return self.number in span.widened(SPARE)

    def is_rounded_from(self, exact: float) -> bool:
        return abs(self.number - exact) <= self.half_unit * (1 + 1e-9)


def marked(entry: object, right: Sequence[Figure], slips: Iterable[Slip] = ()) -> Feedback:
    """Any of the `right` figures will do."""
    readings = _readings(str(entry))
    if not readings:
        return Feedback("unmarked", "Type one number, such as 0.247.")
    for reading in readings:
        for exact, span in right:
            if reading.fits(span) or (reading.is_precise and reading.is_rounded_from(exact)):
                return Feedback("right", f"Right: {figure(exact, 3)}.")

    fitting = {slip.name: slip.text for slip in slips if any(_explains(slip, reading) for reading in readings)}
    if fitting:
        names = tuple(fitting)[:MOST_SLIPS]
        return Feedback("wrong", " Or: ".join(fitting[name] for name in names), names)
    if any(reading.number and reading.is_rounded_from(exact) for reading in readings for exact, _ in right):
        return Feedback("unmarked", "That is near. Give it to three decimals.")
    return Feedback("wrong", "That is not it. Check your counts, or take a hint.")


def _explains(slip: Slip, reading: _Reading) -> bool:
    return reading.fits(slip.span.widened(reading.half_unit if reading.is_precise else 0))


def _readings(text: str) -> list[_Reading]:
    """A comma may be a decimal mark or a thousands mark. A fraction such as 5/14 is read too."""
    text = "".join(text.replace("−", "-").split())
    if fraction := re.fullmatch(rf"({_NUMBER})/({_NUMBER})", text):
        top, bottom = map(float, fraction.groups())
        return [_Reading(top / bottom, 0, True)] if bottom else []
    texts = [text.replace(",", ".")]
    if re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text):
        texts.append(text.replace(",", ""))
    return [_reading(each) for each in texts if re.fullmatch(rf"{_NUMBER}(?:[eE][-+]?\d{{1,2}})?", each)]


def _reading(text: str) -> _Reading:
    digits, _, exponent = text.lower().partition("e")
    n_places = len(digits.partition(".")[2]) - int(exponent or 0)
    n_digits = len(re.sub(r"\D", "", digits).lstrip("0"))
    return _Reading(float(text), 10.0**-n_places / 2, n_places >= FEWEST_PLACES or n_digits >= FEWEST_DIGITS)
