"""What a model knows about one column, and how that turns cells into codes."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from id3core.data.bin_lookup import bin_numbers
from id3core.data.cells import time_text, to_codes, to_number, to_numbers, value_text
from id3core.data.schema import Field, Kind, Value
from id3core.data.written.categories import GAP, Categories

SplitStyle = Literal["each", "threshold", "groups"]
NO_RULE = Field("")


def _short(number: np.float32) -> float:
    """The shortest decimal that it stands for."""
    return float(str(number))


@dataclass(frozen=True)
class Column:
    """Codes count the bins or the values from 0. After them come `missing_code` and then `unseen_code`."""

    name: str
    kind: Kind
    style: SplitStyle
    fill: Value | None  # None when a gap keeps a code of its own
    gaps: int  # among the training rows
    cuts: tuple[float, ...] = ()
    values: tuple[Value, ...] = ()  # those seen in training and any declared ones; sorted, unless `ordered`
    span: tuple[float, float] | None = None  # the lowest and highest training number
    field: Field = NO_RULE  # how its cells are read

    def __post_init__(self) -> None:
        if self.field is NO_RULE:
            object.__setattr__(self, "field", Field(self.name, self.kind))
        if self.kind == "number" and self.span and not self.field.span:
            object.__setattr__(self, "field", self.field.spanning(*self.span))

    @property
    def ordered(self) -> bool:
        """Whether it has categories with an order of their own."""
        return self.field.ordered

    @property
    def missing_code(self) -> int:
        return len(self.values) if self.kind == "category" else len(self.cuts) + 1

    @property
    def unseen_code(self) -> int:
        return self.missing_code + 1

    @property
    def n_known_codes(self) -> int:
        """How many codes training rows could have."""
        return self.missing_code + (self.fill is None and self.gaps > 0)

    @cached_property
    def gap_code(self) -> int:
        """The code that an empty cell gets."""
        if self.fill is None:
            return self.missing_code
        if self.kind == "category":
            return self.values.index(self.fill)
        return int(self._cut_array.searchsorted(self.fill))

    @cached_property
    def _cut_array(self) -> np.ndarray:
        return np.array(self.cuts, dtype=np.float64)

    def text(self, value: Value) -> str:
        """A cut, fill or category of this column as it is shown."""
        if self.kind == "category":
            return str(value)
        if self.field.minutes_first:
            return time_text(float(value), always_seconds=True)
        if self.field.cuts_in_32_bits and self._is_cut(float(value)):
            value = _short(np.float32(value))
        return value_text(float(value), self.kind)

    def _is_cut(self, number: float) -> bool:
        at = bisect_left(self.cuts, number)
        return self.cuts[at : at + 1] == (number,)

    def start_above(self, cut: float) -> float | None:
        """Where the next bin starts, if that is shorter to write: "below 2.45" and not "up to 2.4499998"."""
        if not self.field.cuts_in_32_bits:
            return None
        start = _short(np.nextafter(np.float32(cut), np.float32(np.inf)))
        return start if len(self.text(start)) < len(self.text(cut)) - 1 else None

    @property
    def fill_text(self) -> str:
        """A mean is cut to six digits, unless that would move it to another bin."""
        if self.fill is None:
            return ""
        if self.kind != "number":
            return self.text(self.fill)
        short = float(f"{self.fill:.6g}")
        return self.text(short if self.code_of(short) == self.gap_code else self.fill)

    @cached_property
    def categories(self) -> Categories:
        return Categories(self.values, self.field.markers, self.field.spellings)

    def number_of(self, cell: Any) -> float:
        """A cell of a column of numbers, dates or times. NaN for a gap."""
        return to_number(cell, self.field)

    def numbers_in(self, series: pd.Series) -> np.ndarray:
        return to_numbers(series, self.field)

    def encode(self, series: pd.Series) -> np.ndarray:
        if self.kind != "category":
            return self.encode_numbers(self.numbers_in(series))
        codes, values = to_codes(series)
        return self._code_table([self.code_of(value) for value in values]).take(codes)

    def code_of(self, cell: Any) -> int:
        """As `encode`, for one cell."""
        if self.kind != "category":
            number = self.number_of(cell)
            return bisect_left(self.cuts, number) if number == number else self.gap_code
        index = self.categories.index_of(cell)
        return index if index >= 0 else self.gap_code if index == GAP else self.unseen_code

    def gaps_in(self, series: pd.Series) -> np.ndarray:
        """A mask of the cells that count as empty."""
        if self.kind != "category":
            return np.isnan(self.numbers_in(series))
        codes, values = to_codes(series)
        return np.array([*(self.categories.index_of(value) == GAP for value in values), True]).take(codes)

    def encode_numbers(self, numbers: np.ndarray) -> np.ndarray:
        codes = bin_numbers(numbers, self._cut_array).astype(np.min_scalar_type(self.unseen_code - 1), copy=False)
        codes[np.isnan(numbers)] = self.gap_code
        return codes

    def recode(self, codes: np.ndarray, indexes: list[int]) -> np.ndarray:
        """Translate codes, with -1 for a gap, given the index in `values` (or -1) that each stands for."""
        return self._code_table([self.unseen_code if index < 0 else index for index in indexes]).take(codes)

    def _code_table(self, codes: list[int]) -> np.ndarray:
        return np.array([*codes, self.gap_code], dtype=np.min_scalar_type(self.unseen_code))
