"""A few thousand of a table's rows as plain arrays, which is enough to see what ties its rows together."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from math import isqrt

import numpy as np
import pandas as pd

from id3core.data.cells import kind_of, to_numbers
from id3core.data.counters import are_whole, names_a_code
from id3core.data.factorize import factorize
from id3core.data.schema import Kind
from id3core.data.splitting.ties import Columns
from id3core.data.target import outcome_codes

FEWEST_ROWS = 4000
N_STRETCHES = 50
MOST_COLUMNS = 60  # of a wide table, the first and the last are looked at, and those with a code's name


@dataclass(frozen=True, eq=False)
class Glanced:
    """One column."""

    name: str
    cells: pd.Series
    kind: Kind
    codes: np.ndarray  # equal for equal cells, and -1 for a gap

    @cached_property
    def sizes(self) -> np.ndarray:
        """How many rows have each value."""
        sizes = np.bincount(self.codes + 1)[1:]
        return sizes[sizes > 0]

    @property
    def n_values(self) -> int:
        return len(self.sizes)

    @property
    def share_repeated(self) -> float:
        """Of the rows, those whose value another row has too."""
        return float(self.sizes[self.sizes > 1].sum() / len(self.codes))

    @cached_property
    def numbers(self) -> np.ndarray:
        return to_numbers(self.cells, self.kind)

    @cached_property
    def could_be_codes(self) -> bool:
        return self.kind == "category" or (self.kind == "number" and are_whole(self.numbers))

    @cached_property
    def scores(self) -> np.ndarray:
        """Ranks with a mean of 0 and a spread of 1. Categories go by their codes, which says little past two."""
        values = self.codes if self.kind == "category" else self.numbers
        ranks = pd.Series(values).rank().to_numpy()
        centred = np.nan_to_num(ranks - (np.count_nonzero(ranks == ranks) + 1) / 2)
        return centred / (centred.std() or 1)

    def likeness(self, one: np.ndarray, other: np.ndarray) -> float:
        """How alike these pairs of rows are: 0 if no more than any two rows, and 1 if equal."""
        if self.kind == "category" or self.n_values <= 2 or not len(one):
            return self.agreement(one, other)
        return float(1 - np.square(self.scores[one] - self.scores[other]).mean() / 2)

    def agreement(self, one: np.ndarray, other: np.ndarray) -> float:
        """How often these pairs of rows are equal, from 0 for chance to 1 for always (Cohen's kappa)."""
        if not len(one):
            return 0.0
        equal = np.count_nonzero(self.codes[one] == self.codes[other]) / len(one)
        return (equal - self.chance) / (1 - self.chance) if self.chance < 0.95 else 0.0

    @cached_property
    def chance(self) -> float:
        """That any two rows are equal."""
        shares = np.bincount(self.codes + 1) / len(self.codes)
        return float(shares @ shares)


@dataclass(frozen=True, eq=False)
class Glance:
    columns: list[Glanced]  # all but the target and the weights, and those with a single value
    target: pd.Series
    outcomes: np.ndarray  # each row's class, or the band of its amount, and -1 without one
    share: float  # of the table's rows

    def __len__(self) -> int:
        return len(self.outcomes)


def glance_at(features: Columns, target: pd.Series) -> Glance:
    rows = _stretches(len(target))
    columns = []
    for name in _some_of(list(features)):
        cells = features[name].iloc[rows]
        with suppress(TypeError, NotImplementedError):  # nested values, which training reports
            columns.append(Glanced(name, cells, kind_of(cells), factorize(cells)[0].astype(np.intp)))
    varied = [column for column in columns if column.chance < 1]
    seen = target.iloc[rows]
    return Glance(varied, seen, outcome_codes(seen), len(seen) / len(target))


def _stretches(n_rows: int) -> np.ndarray | slice:
    """Runs of neighbouring rows from all over the table, so that both near and far repeats are seen.

    The number of far pairs in a sample grows as its square, so the sample grows as the root of the table.
    """
    wanted = max(FEWEST_ROWS, 15 * isqrt(n_rows))
    if n_rows <= 2 * wanted:
        return slice(None)
    length, spacing = wanted // N_STRETCHES, n_rows // N_STRETCHES
    # Random, so that no rhythm in the table can fall between the stretches.
    offsets = np.random.default_rng(0).integers(spacing - length, size=N_STRETCHES)
    starts = np.arange(N_STRETCHES) * spacing + offsets
    return (starts[:, None] + np.arange(length)).ravel()


def _some_of(names: list[str]) -> list[str]:
    if len(names) <= MOST_COLUMNS:
        return names
    half = MOST_COLUMNS // 2
    named = [name for name in names[half:-half] if names_a_code(name)]
    return [*names[:half], *named[:half], *names[-half:]]
