"""A column laid along one side of a plot."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from id3core.data.cells import DAY, SECOND
from id3core.data.columns import Column
from id3core.explain.conditions import MISSING
from id3core.explain.intervals import Style, value_text
from id3core.tree.branches import Runs, below, holds

MOST_CATEGORIES = 24
_MOST_TICKS = 8
_GAP_SLOT = 0.1  # the end of an axis of numbers that is kept for empty cells
_TAIL = 0.005  # of the rows, at each end, which may be drawn at the edge
_SECONDS_BETWEEN_TICKS = (1, 5, 15, 60, 300, 900, 3600, 3 * 3600, 12 * 3600)

Span = tuple[float, float]
Tick = tuple[float, str]


class Axis(ABC):
    note = ""  # what it leaves out

    def __init__(self, column: Column) -> None:
        self.column = column

    @abstractmethod
    def places(self, cells: np.ndarray, scatter: np.ndarray | float = 0.0) -> np.ndarray:
        """NaN for a cell that is not shown. `scatter`, from -1 to 1, parts rows that would share a place."""

    @abstractmethod
    def spans(self, runs: Runs) -> list[Span]:
        """The stretches that some of the column's codes take up."""

    @abstractmethod
    def bar_edges(self) -> np.ndarray: ...

    @abstractmethod
    def ticks(self) -> list[Tick]: ...

    def record(self) -> dict[str, Any]:
        ticks = [(round(place, 4), text) for place, text in self.ticks()]
        return {"title": self.column.name, "ticks": ticks, "named": self.column.kind == "category"}


class CategoryAxis(Axis):
    """A slot for each of the commonest values. `groups` gives codes that should stand together a number in common."""

    def __init__(self, column: Column, codes: np.ndarray, groups: np.ndarray | None = None) -> None:
        super().__init__(column)
        rows = np.bincount(codes, minlength=column.unseen_code + 1)[: column.unseen_code]
        n_present = np.count_nonzero(rows)
        self.codes = np.sort(np.argsort(-rows, kind="stable")[: min(n_present, MOST_CATEGORIES)])
        if groups is not None:
            self.codes = self.codes[np.argsort(groups[self.codes], kind="stable")]
        if n_present > MOST_CATEGORIES:
            self.note = f"These are the {MOST_CATEGORIES} commonest of {n_present:,} values of {column.name}."

    def places(self, cells: np.ndarray, scatter: np.ndarray | float = 0.0) -> np.ndarray:
        slots = np.full(self.column.unseen_code + 1, np.nan)
        slots[self.codes] = np.arange(len(self.codes))
        return (slots[cells] + 0.5 + 0.38 * scatter) / len(self.codes)

    def spans(self, runs: Runs) -> list[Span]:
        is_held = np.array([False, *(holds(runs, code) for code in self.codes.tolist()), False])
        ends = np.flatnonzero(is_held[1:] != is_held[:-1]) / len(self.codes)
        return list(zip(ends[::2].tolist(), ends[1::2].tolist(), strict=True))

    def bar_edges(self) -> np.ndarray:
        return np.linspace(0, 1, len(self.codes) + 1)

    def ticks(self) -> list[Tick]:
        values = self.column.values
        names = [str(values[code]) if code < len(values) else MISSING for code in self.codes.tolist()]
        return list(zip(self.places(self.codes).tolist(), names, strict=True))


class NumberAxis(Axis):
    """It spans the numbers and the `cuts`. A few extreme numbers are drawn at its ends, and do not stretch it."""

    def __init__(self, column: Column, numbers: np.ndarray, cuts: Sequence[float] = (), n_bars: int = 36) -> None:
        super().__init__(column)
        self._cuts, self._n_bars = cuts, n_bars
        # Each whole number, or whole day, is given a width of its own.
        self.unit = (DAY if column.kind == "date" else 1.0) if column.field.is_whole else 0.0
        self.length = 1 - _GAP_SLOT if np.isnan(numbers).any() else 1.0
        finite = numbers[np.isfinite(numbers)]
        low, high = self._usual_range(finite) if len(finite) else (0.0, 0.0)
        low, high = min(low, *cuts, math.inf), max(high, *cuts, -math.inf)
        margin = max(self.unit / 2, (high - low) / 100) or max(abs(low) / 100, 1)
        self.low, self.high = low - margin, high + margin

    def _usual_range(self, numbers: np.ndarray) -> Span:
        least, most = float(numbers.min()), float(numbers.max())
        some = numbers[:: len(numbers) // 50_000 + 1]
        low, high = np.quantile(some, [_TAIL, 1 - _TAIL], method="nearest").tolist()
        reach = (high - low) / 2 or math.inf
        low, high = (least if low - least <= reach else low), (most if most - high <= reach else high)
        if (low, high) != (least, most):
            self.note = f"The most extreme values of {self.column.name} are drawn at the edge."
        return low, high

    def places(self, cells: np.ndarray, scatter: np.ndarray | float = 0.0) -> np.ndarray:
        shares = (cells + 0.38 * self.unit * scatter - self.low) / (self.high - self.low)
        among_gaps = 1 - _GAP_SLOT * (0.4 + 0.3 * scatter) if self.length < 1 else np.nan
        return np.where(np.isnan(cells), among_gaps, shares.clip(0, 1 - 1e-9) * self.length)

    def cut_places(self, cuts: Sequence[float] | np.ndarray) -> np.ndarray:
        """Among whole numbers, a cut is drawn just after the last one that it takes."""
        numbers = np.asarray(cuts, float)
        return self.places((np.floor(numbers / self.unit) + 0.5) * self.unit if self.unit else numbers)

    def spans(self, runs: Runs) -> list[Span]:
        cuts, spans = self.column.cuts, []
        for first, last in below(runs, self.column.missing_code):
            low = cuts[first - 1] if first else -math.inf
            high = cuts[last] if last < len(cuts) else math.inf
            start, stop = self.cut_places([low, high]).tolist()
            if start < stop:
                spans.append((start, stop))
        if self.length < 1 and holds(runs, self.column.missing_code):
            spans.append((1 - 0.8 * _GAP_SLOT, 1.0))
        return spans

    def bar_edges(self) -> np.ndarray:
        """Bars are of one width, and one of them ends at the first cut."""
        extent = self.high - self.low
        width = math.ceil(extent / self._n_bars / self.unit) * self.unit if self.unit else extent / self._n_bars
        step = width / extent * self.length
        anchor = self.cut_places(self._cuts[:1] or [self.low + self.unit]).item(0)
        inner = np.arange(anchor % step, self.length, step)
        inner = inner[(inner > step / 4) & (inner < self.length - step / 4)]
        gap_bar = [1 - 0.8 * _GAP_SLOT, 1.0] if self.length < 1 else []
        return np.array([0, *inner, self.length, *gap_bar])

    def ticks(self) -> list[Tick]:
        if self.column.kind == "date":
            numbers, texts = _date_ticks(self.low, self.high)
        else:
            numbers = round_numbers(self.low, self.high, self._step())
            texts = [value_text(self.column, number, Style.READABLE) for number in numbers.tolist()]
        gap = [(1 - 0.4 * _GAP_SLOT, "missing")] if self.length < 1 else []
        return [*zip(self.places(numbers).tolist(), texts, strict=True), *gap]

    def _step(self) -> float:
        least = max((self.high - self.low) / _MOST_TICKS, self.unit)
        if self.column.kind == "number":
            return round_step(least)
        steps = (seconds * SECOND for seconds in _SECONDS_BETWEEN_TICKS if seconds * SECOND >= least)
        return next(steps, round_step(least / DAY) * DAY)


def round_step(least: float) -> float:
    """The first of 1, 2 and 5 times a power of ten that is at least this."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)


def round_numbers(low: float, high: float, step: float) -> np.ndarray:
    """The multiples of `step` from `low` to `high`, without the noise that makes 0.3 into 0.30000000000000004."""
    multiples = range(math.ceil(low / step), math.floor(high / step) + 1)
    return np.array([float(f"{multiple * step:.15g}") for multiple in multiples])


def _date_ticks(low: float, high: float) -> tuple[np.ndarray, list[str]]:
    """The starts of the longest period of the calendar that the range holds a few of."""
    ends = np.array([low, high]).astype("datetime64[us]")
    for unit in ("Y", "M", "D", "m", "s"):
        first, last = ends.astype(f"datetime64[{unit}]").astype(np.int64).tolist()
        if last - first >= 3 or unit == "s":
            break
    step = max(1, math.ceil((last - first) / _MOST_TICKS))
    moments = np.arange(first + 1, last + 1, step).astype(f"datetime64[{unit}]")
    texts = [text.replace("T", " ") for text in np.datetime_as_string(moments).tolist()]
    return moments.astype("datetime64[us]").astype(float), texts


def axis_for(column: Column, cells: np.ndarray) -> Axis:
    return CategoryAxis(column, cells) if column.kind == "category" else NumberAxis(column, cells)
