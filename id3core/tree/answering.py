"""How a node's counts become its answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from id3core.data.matching import match_values
from id3core.errors import DataError
from id3core.settings import Settings
from id3core.settings.checks import Label

# The dashboard shows these words, and not the settings' names.
ROLES = {"positive": "the class of interest", "tie_class": "the winner of a tie", "class_weight": "a class to weight"}


@dataclass(frozen=True)
class Answering:
    """The settings of the same names, with each class as its number."""

    tie: int | None = None
    positive: int | None = None
    cutoff: float | None = None
    shrinkage: float = 0.0

    @classmethod
    def of(cls, settings: Settings, classes: Sequence[Label]) -> Self:
        """An amount has no `classes`. A trained tree can be given these settings without `settings_for` seeing them."""
        for name in () if classes else ("positive", "cutoff", "tie_class"):
            if getattr(settings, name) is not None:
                raise DataError(
                    f"{name} is about classes, and this tree predicts an amount. "
                    "Leave it out, or cut the target into ranges with bin_target."
                )
        if settings.cutoff is not None and settings.positive is None:
            raise DataError("A cutoff needs a class of interest. Name that class with positive.")
        tie, positive = (
            None if (label := getattr(settings, name)) is None else class_number(label, classes, name)
            for name in ("tie_class", "positive")
        )
        return cls(tie, positive, settings.cutoff, settings.shrinkage)


def class_number(label: Label, classes: Sequence[Label], setting: str) -> int:
    (number,) = match_values(classes, [label])
    if number < 0:
        listed = ", ".join(map(repr, classes[:20]))
        named = f"{setting} names {label!r} as {ROLES[setting]}"
        raise DataError(f"{named}, but it is not a class of the training rows. Use one of: {listed}.")
    return number
