"""A table's structure, row by row."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from id3core.data.cells import kind_of, to_codes, to_numbers
from id3core.data.frames import without_attrs
from id3core.data.splitting.structure import ROW_ORDER, Structure
from id3core.errors import DataError

ODD = np.uint64(0x9E3779B97F4A7C15)  # multiplying by it mixes the bits of a hash


@dataclass(frozen=True, eq=False)
class Ties:
    """Arrays have an item for each row, and are None where the rows are not tied in that way."""

    groups: np.ndarray | None = None  # a code for each person, or each set of copies
    times: np.ndarray | None = None  # later rows have larger numbers
    counts: bool = False

    def take(self, rows: np.ndarray) -> Self:
        groups = None if self.groups is None else self.groups[rows]
        times = None if self.times is None else self.times[rows]
        return type(self)(groups, times, self.counts)

    def divisible(self) -> Self:
        """Without a tie that binds all the rows, as when those left for training are all of one year."""
        groups, times = (None if tie is None or (tie == tie[0]).all() else tie for tie in (self.groups, self.times))
        return type(self)(groups, times, self.counts)

    def clusters(self, n_stretches: int) -> np.ndarray | None:
        """Codes from 0 for rows that rise and fall together: each group, or else each stretch of time."""
        if self.groups is not None:
            return pd.factorize(self.groups)[0]
        if self.times is None:
            return None
        n_earlier = self.times.argsort(kind="stable").argsort()
        return pd.factorize(n_earlier * n_stretches // len(self.times))[0]


NO_TIES = Ties()


class Columns(Mapping[str, pd.Series]):
    """A table's columns by name. Each is taken only when asked for, since a wide table has thousands."""

    def __init__(self, table: pd.DataFrame, but: Collection[str | None] = ()) -> None:
        self._table = without_attrs(table)
        self._places = {name: at for at, name in enumerate(map(str, table.columns)) if name not in but}

    def __getitem__(self, name: str) -> pd.Series:
        return self._table.iloc[:, self._places[name]]

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)


def ties_of(table: pd.DataFrame, structure: Structure) -> Ties:
    if not structure:
        return NO_TIES
    columns = Columns(table)
    groups = times = None
    if structure.group:
        groups = _groups([columns[name] for name in structure.group])
    elif structure.copies:
        groups = pd.factorize(row_hashes([columns[name] for name in structure.copies]))[0]
    if structure.order == ROW_ORDER:
        times = np.arange(len(table), dtype=float)
    elif structure.order:
        times = times_in(columns[structure.order])
    return Ties(groups, times, structure.counts)


def _groups(columns: Sequence[pd.Series]) -> np.ndarray:
    """A row that names no group is a group of its own."""
    groups = pd.factorize(row_hashes(columns))[0]
    is_nameless = columns[-1].isna().to_numpy()
    groups[is_nameless] = groups.max() + 1 + np.arange(is_nameless.sum())
    return groups


def row_hashes(columns: Sequence[pd.Series]) -> np.ndarray:
    """Equal for the rows of one table that agree in all these columns."""
    hashes = np.zeros(len(columns[0]), np.uint64)
    for cells in columns:
        is_plain = isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "iufb"
        with suppress(DataError):  # nested values, which no tree can ask about
            keys = cells.to_numpy() + 0 if is_plain else to_codes(cells)[0]  # adding 0 turns -0.0 into 0.0
            hashes = hashes * ODD + pd.util.hash_array(keys)
    return hashes


def share_with_twin(hashes: np.ndarray) -> float:
    sizes = np.bincount(pd.factorize(hashes)[0])
    return float(sizes[sizes > 1].sum() / len(hashes))


def times_in(cells: pd.Series) -> np.ndarray:
    """A row without a time counts as the earliest, so it is never tested on."""
    kind = kind_of(cells)
    times = _times_in_text(cells) if kind == "category" else to_numbers(cells, kind)
    return np.where(np.isnan(times), -np.inf, times)


def _times_in_text(cells: pd.Series) -> np.ndarray:
    """Ordered categories keep their order. Text that starts with the year, as 2024-03 and 2024Q1 do, is sorted."""
    codes, values = to_codes(cells)
    if isinstance(cells.dtype, pd.CategoricalDtype) and cells.dtype.ordered:
        return np.where(codes < 0, np.nan, codes)
    texts = pd.Series(values, dtype=str)
    if not starts_with_year(texts):
        raise DataError(
            f"The column {str(cells.name)!r} holds text, which gives the rows no order in time. Choose a column of "
            f"dates or numbers, or {ROW_ORDER!r} if the rows run from the earliest to the latest."
        )
    padded = texts.str.replace(r"\b(\d)\b", r"0\1", regex=True)  # so that 2024-9 comes before 2024-10
    return np.append(padded.rank(method="dense").to_numpy(), np.nan)[codes]


def starts_with_year(texts: pd.Series) -> bool:
    return bool(texts.str.match(r"(1[6-9]|2[01])\d\d[-/ .]?[QWM]?\d").all())
