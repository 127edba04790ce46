"""What a model knows about one column, and how that turns cells into codes."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from id3core.data.bin_lookup import bin_numbers
from id3core.data.cells import Kind, Value, date_text, number_text, plain, to_codes, to_number, to_numbers
from id3core.data.matching import Matcher

SplitStyle = Literal["each", "threshold", "groups"]


@dataclass(frozen=True)
class Column:
    """Codes count the bins or the values from 0. After them come `missing_code` and then `unseen_code`."""

    name: str
    kind: Kind
    style: SplitStyle
    fill: Value | None  # None when a gap keeps a code of its own
    gaps: int  # among the training rows
    cuts: tuple[float, ...] = ()
    values: tuple[Value, ...] = ()  # sorted; those seen in training, and any declared ones
    span: tuple[float, float] | None = None  # the lowest and highest training number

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
        return date_text(float(value)) if self.kind == "date" else number_text(float(value))

    @property
    def fill_text(self) -> str:
        """A mean is cut to six digits, unless that would move it to another bin."""
        if self.fill is None:
            return ""
        if self.kind != "number":
            return self.text(self.fill)
        short = float(f"{self.fill:.6g}")
        return self.text(short if self.code_of(short) == self.gap_code else self.fill)

    def encode(self, series: pd.Series) -> np.ndarray:
        if self.kind != "category":
            return self.encode_numbers(to_numbers(series, self.kind))
        codes, values = to_codes(series)
        return self._code_table([self.code_of(value) for value in values]).take(codes)

    def code_of(self, cell: Any) -> int:
        """As `encode`, for one cell."""
        if self._is_gap(cell):
            return self.gap_code
        if self.kind != "category":
            number = to_number(cell, self.kind, self.name)
            return bisect_left(self.cuts, number) if number == number else self.gap_code
        index = self._matcher.index_of(plain(cell))
        return self.unseen_code if index < 0 else index

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self.values)

    def _is_gap(self, cell: Any) -> bool:
        """Empty text is how a CSV row or a form says nothing, unless training had it as a category."""
        return cell == "" and "" not in self.values if isinstance(cell, str) else pd.isna(cell) is True

    def gaps_in(self, series: pd.Series) -> np.ndarray:
        """A mask of the cells that count as empty."""
        if self.kind != "category":
            return np.isnan(to_numbers(series, self.kind))
        codes, values = to_codes(series)
        return np.array([*map(self._is_gap, values), True]).take(codes)

    def encode_numbers(self, numbers: np.ndarray) -> np.ndarray:
        codes = bin_numbers(numbers, self._cut_array)
        codes[np.isnan(numbers)] = self.gap_code
        return codes

    def recode(self, codes: np.ndarray, indexes: list[int]) -> np.ndarray:
        """Translate codes, with -1 for a gap, given the index in `values` (or -1) that each stands for."""
        return self._code_table([self.unseen_code if index < 0 else index for index in indexes]).take(codes)

    def _code_table(self, codes: list[int]) -> np.ndarray:
        return np.array([*codes, self.gap_code], dtype=np.min_scalar_type(self.unseen_code))
