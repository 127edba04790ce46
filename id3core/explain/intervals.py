"""A stretch of a column of numbers, dates or times, in words."""

import math
from enum import Enum
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from id3core.data.cells import DAY
from id3core.data.columns import Column
from id3core.data.schema import Value
from id3core.data.spoken import with_marks, with_unit
from id3core.tree.fitted import FittedTree

_YEARS = (1000, 2999)  # A column within these is taken for years, which nobody writes with a mark.
_LARGEST_WHOLE = 2**53
_MIRRORED = {">": "<", "≥": "≤"}


class Style(Enum):
    EXACT = "exact"  # "> 1.5, ≤ 2500", for the working and for code
    READABLE = "readable"  # the same cuts with thousands marks, and whole dates without a time of day
    SPOKEN = "spoken"  # that, and whole numbers as in "2 to 2,500"


def style_of(fitted: FittedTree) -> Style:
    """A midpoint or an observed value is what a textbook or another program shows, so it stays in sight."""
    return Style.SPOKEN if fitted.settings.cut_at == "round" and not fitted.origin else Style.READABLE


def is_whole(column: Column) -> bool:
    return column.kind != "category" and column.field.is_whole


def rows_needing_exact_cuts(fitted: FittedTree, rows: pd.DataFrame) -> np.ndarray:
    """A mask of the rows of which a rule in the usual words could be untrue."""
    found, labels = np.zeros(len(rows), bool), fitted.find_columns(rows)
    for column in filter(is_whole, fitted.used_columns):
        found |= needs_exact_cuts(column, column.numbers_in(rows[labels[column.name]]))
    return found


def needs_exact_cuts(column: Column, numbers: Any) -> Any:
    """For a number or an array of them, in a column of whole ones: whether "0 or 1" and its like could be untrue."""
    least, most = column.span or (-math.inf, math.inf)
    steps = numbers / (DAY if column.kind == "date" else 1)
    is_beyond = ((numbers < least) & (least in (0, 1))) | ((numbers > most) & (most == least + 1))
    return is_beyond | (steps > np.floor(steps))


def value_text(column: Column, value: Value, style: Style = Style.EXACT) -> str:
    """A cut or a cell, with its column's unit: `$500`, `12%` or `2.5 kg`."""
    text = column.text(value)
    if style is not Style.EXACT and column.kind == "number" and not _holds_years(column):
        text = with_marks(float(text))
    return with_unit(column.field, text)


def cut_text(column: Column, cut: float, style: Style) -> str:
    """Among whole dates, "up to noon" is "up to that day"."""
    if style is not Style.EXACT and column.kind == "date" and column.field.is_whole:
        cut = math.floor(cut / DAY) * DAY
    return value_text(column, cut, style)


def _holds_years(column: Column) -> bool:
    return (
        not column.field.unit and column.span is not None and _YEARS[0] <= column.span[0] <= column.span[1] <= _YEARS[1]
    )


class Interval(NamedTuple):
    """The values above `low`, up to and including `high`. None is no end."""

    column: Column
    low: float | None
    high: float | None

    @classmethod
    def of_bins(cls, column: Column, first: int, last: int) -> "Interval":
        cuts = column.cuts
        return cls(column, cuts[first - 1] if first else None, cuts[last] if last < len(cuts) else None)

    def label(self, style: Style) -> str:
        """Under the column's name: `> 2.5, ≤ 7` or `3 to 7`."""
        if spoken := self._whole_numbers(style):
            return " ".join(spoken)
        (low, over), (high, under) = self._ends(style)
        return ", ".join(filter(None, [low and f"{over} {low}", high and f"{under} {high}"])) or "any value"

    def condition(self, style: Style) -> str:
        """With the column's name: `2.5 < age ≤ 7` or `age is 3 to 7`."""
        name = self.column.name
        if spoken := self._whole_numbers(style):
            return f"{name} {'=' if len(spoken) == 1 else 'is'} {' '.join(spoken)}"
        (low, over), (high, under) = self._ends(style)
        if low and high:
            return f"{low} {_MIRRORED[over]} {name} {under} {high}"
        if low or high:
            return f"{name} {over} {low}" if low else f"{name} {under} {high}"
        return f"{name} is known"

    def _ends(self, style: Style) -> tuple[tuple[str, str], tuple[str, str]]:
        """The lower and the upper one, each with the sign that says how a value compares to it."""
        return self._end(self.low, ">", "≥", style), self._end(self.high, "≤", "<", style)

    def _end(self, cut: float | None, sign: str, sign_at_start: str, style: Style) -> tuple[str, str]:
        if cut is None:
            return "", sign
        start = self.column.start_above(cut)
        if start is None:
            return cut_text(self.column, cut, style), sign
        return value_text(self.column, start, style), sign_at_start

    def _whole_numbers(self, style: Style) -> list[str]:
        """In words. Empty unless the column is spoken of in whole numbers, and this has an end and holds one."""
        column, low, high = self
        if style is not Style.SPOKEN or column.kind != "number" or not column.field.is_whole or column.span is None:
            return []
        least, most = column.span
        if (low is None and high is None) or max(-least, most) > _LARGEST_WHOLE:
            return []

        def text(number: float) -> str:
            return value_text(column, float(number), style)

        first = least if low is None else math.floor(low) + 1
        if high is None:
            is_other_of_two = first == most == least + 1
            return [text(first)] if is_other_of_two else [text(first), "or more"]
        last = math.floor(high)
        # Only a count or a rank is sure to have nothing below its lowest training value.
        if low is None and not (least in (0, 1) and 0 <= last - first <= 1):
            return [text(last), "or less"]
        if last <= first:
            return [text(first)] if first == last else []
        return [text(first), "or" if last == first + 1 else "to", text(last)]
