"""A cell of a column of numbers, dates or times, as a float."""

import math
from collections.abc import Callable, Sequence
from numbers import Number
from typing import Any

from id3core.data.written.numbers import number
from id3core.data.written.text import GAPS, is_empty, tidy

# What means "missing" among numbers, dates or times, in lower case.
MARKERS = {"na", "n/a", "n.a.", "n.a", "#n/a", "#na", "<na>", "nan", "-nan", "nat", "null", "(null)", "nil", "\\n"}
MARKERS |= {"<null>", "missing", "-", "--", "---", "–", "—", "."}


class Quantities:
    """`parse` is `number`, `date` or `time`, and `rule` holds its keywords. `markers` are the column's own gaps."""

    def __init__(self, parse: Callable[..., float | None], markers: Sequence[str] = (), **rule: Any) -> None:
        self._parse, self._rule = parse, rule
        self.markers = {*GAPS, *map(tidy, markers)}
        # A marker such as -999 is a gap however it is written.
        self.gap_numbers = {float(text) for text in self.markers if parse is number and _is_float(text)}

    def read(self, cell: Any) -> float:
        """NaN for a gap. Text that fits no rule raises a ValueError."""
        if isinstance(cell, Number) and self._parse is number:
            # By way of its text, a float32 0.3 is 0.3 and not 0.30000001.
            value = float(cell if isinstance(cell, (int, float)) else str(cell))
        elif is_empty(cell):
            return math.nan
        else:
            text = tidy(str(getattr(cell, "start_time", cell)))  # a pandas Period counts as its start
            if text in self.markers or text.lower() in MARKERS:
                return math.nan
            if (parsed := self._parse(text, **self._rule)) is None:
                raise ValueError(f"{text!r} is not a {self._parse.__name__}")
            value = parsed
        return math.nan if value in self.gap_numbers else value


def _is_float(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True
