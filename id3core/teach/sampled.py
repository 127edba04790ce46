"""Small tables drawn from a teacher's own."""

from math import comb
from random import Random

import pandas as pd

from id3core.data.cells import kind_of
from id3core.data.frames import as_frame
from id3core.errors import DataError
from id3core.explain.working import Workings
from id3core.model import train
from id3core.teach.exercise import plain_table
from id3core.teach.invented import N_COLUMNS, Cells
from id3core.teach.methods import TaughtMethod
from id3core.wording import count

POOL_ROWS = 2_000  # exercises come from a random part of a longer table
MOST_COLUMNS_KEPT = 6  # a table with no more keeps them all
MOST_VALUES = 5  # in a category; more would leave a branch to every row or two


class SampledTables:
    n_splits: int | None = None  # whatever the rows usually give

    def __init__(self, pool: pd.DataFrame, target: str, n_rows: int) -> None:
        self.target, self._n_rows = target, n_rows
        self.story = ""
        self._n_pooled = len(pool)
        self._cells = pool.astype(object).where(pool.notna(), None).to_dict("list")

    @property
    def n_different(self) -> int:
        return comb(self._n_pooled, self._n_rows)

    def draw(self, random: Random) -> Cells:
        rows = sorted(random.sample(range(self._n_pooled), self._n_rows))
        return {name: [column[row] for row in rows] for name, column in self._cells.items()}


def pool_of(
    table: pd.DataFrame, target: str, method: TaughtMethod, n_numeric: int | None, gaps: bool, random: Random
) -> pd.DataFrame:
    """The rows and columns to draw from. Of many columns, those that tell most about the target."""
    table = as_frame(table)
    if len(table) > POOL_ROWS:
        table = table.iloc[sorted(random.sample(range(len(table)), POOL_ROWS))]
    plain = plain_table(table, target, method, None)
    if plain[target].nunique() < 2:
        raise DataError(f"Every row has the same {target!r}, so there is no tree to grow. Choose another target.")
    chosen = _chosen_columns(plain, target, method, n_numeric)
    pool = plain[[name for name in plain.columns if name in (*chosen, target)]]
    return pool if gaps else pool.dropna()


def _chosen_columns(plain: pd.DataFrame, target: str, method: TaughtMethod, n_numeric: int | None) -> list[str]:
    ranked = _best_first(plain, target, method)
    numbers = [name for name in ranked if kind_of(plain[name]) != "category"]
    categories = [name for name in ranked if name not in numbers and plain[name].nunique() <= MOST_VALUES]
    if n_numeric is None:
        usable = [name for name in ranked if name in (*numbers, *categories)]
        chosen = usable if len(usable) <= MOST_COLUMNS_KEPT else usable[:N_COLUMNS]
    elif n_numeric > len(numbers):
        raise DataError(f"The table has {count(len(numbers), 'numeric column')} to split on, not {n_numeric}.")
    else:
        chosen = numbers[:n_numeric] + categories[: N_COLUMNS - n_numeric]
    if len(chosen) < 2:
        raise DataError(
            f"An exercise needs two columns to choose between, and this would have {len(chosen)}. "
            f"Numbers count, and categories of up to {MOST_VALUES} values."
        )
    return chosen


def _best_first(plain: pd.DataFrame, target: str, method: TaughtMethod) -> list[str]:
    names = [name for name in plain.columns if name != target]
    stump = train(plain, target, **{**method.settings, "features": names, "max_depth": 1})
    return [candidate.column for candidate in Workings(stump, plain).at(0).candidates]
