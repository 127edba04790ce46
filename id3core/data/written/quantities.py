"""A cell of a column of numbers, dates or times, as a float."""

import math
import re
from collections.abc import Callable, Sequence
from numbers import Number
from typing import Any

from id3core.data.written.numbers import has_other_unit, number
from id3core.data.written.text import GAPS, is_empty, tidy

# What means "missing" among numbers, dates or times, in lower case.
MARKERS = {"na", "n/a", "n.a.", "n.a", "#n/a", "#na", "<na>", "nan", "-nan", "nat", "null", "(null)", "nil", "\\n"}
MARKERS |= {"<null>", "missing", "-", "--", "---", "–", "—", "."}


class Quantities:
    """`parse` is `number`, `date` or `time`, and `rule` holds its keywords. `markers` are the column's own gaps.

    In a column that `has_remarks`, people typed words in place of some values, so any remark is a gap.
    """

    def __init__(
        self, parse: Callable[..., float | None], markers: Sequence[str] = (), has_remarks: bool = False, **rule: Any
    ) -> None:
        self._parse, self._rule, self._has_remarks = parse, rule, has_remarks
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
                if self._has_remarks and self._is_remark(text):
                    return math.nan
                raise ValueError(f"{text!r} is not a {self._parse.__name__}")
            value = parsed
        return math.nan if value in self.gap_numbers else value

    def _is_remark(self, text: str) -> bool:
        """A value in a form that cannot be read is no remark: a whole file could be written that way."""
        if self._parse is number:
            return not has_other_unit(text, self._rule.get("unit", ""))
        # A date or a time is mostly numbers.
        words, numbers = re.findall(r"[^\W\d]{3,}", text), re.findall(r"\d+", text)
        return not numbers or len(words) >= max(len(numbers), 2)


def _is_float(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True
