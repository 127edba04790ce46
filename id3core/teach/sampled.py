"""Small tables drawn from a teacher's own."""

from collections.abc import Iterator
from itertools import combinations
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
FEWEST_COLUMNS = 2
MOST_COLUMNS_KEPT = 6  # a table with no more keeps them all
MOST_VALUES = 5  # in a category; more would leave a branch to every row or two

Columns = tuple[str, ...]


class SampledTables:
    """Each has some of the pool's rows, and one of the `choices` of columns."""

    n_splits: int | None = None  # whatever the rows usually give

    def __init__(self, pool: pd.DataFrame, target: str, choices: list[Columns], n_rows: int) -> None:
        self.target, self._choices, self._n_rows = target, choices, n_rows
        self.story = ""
        self._n_pooled = len(pool)
        self._cells = pool.astype(object).where(pool.notna(), None).to_dict("list")

    @property
    def n_different(self) -> int:
        return comb(self._n_pooled, self._n_rows)

    def draw(self, random: Random) -> Cells:
        names = (*random.choice(self._choices), self.target)
        rows = sorted(random.sample(range(self._n_pooled), self._n_rows))
        return {name: [column[row] for row in rows] for name, column in self._cells.items() if name in names}


def source_table(table: pd.DataFrame, target: str, method: TaughtMethod, random: Random) -> pd.DataFrame:
    table = as_frame(table)
    if len(table) > POOL_ROWS:
        table = table.iloc[sorted(random.sample(range(len(table)), POOL_ROWS))]
    plain = plain_table(table, target, method, None)
    if plain[target].nunique() < 2:
        raise DataError(f"Every row has the same {target!r}, so there is no tree to grow. Choose another target.")
    return plain


def pool_of(source: pd.DataFrame, target: str, choices: list[Columns], gaps: bool) -> pd.DataFrame:
    """The rows and columns to draw from."""
    wanted = {target}.union(*choices)
    pool = source[[name for name in source.columns if name in wanted]]
    return pool if gaps else pool.dropna()


def column_choices(
    source: pd.DataFrame, target: str, method: TaughtMethod, n_numeric: int | None
) -> Iterator[list[Columns]]:
    """The best columns. Then, as two that say the same would always tie, any as many, and then ever fewer."""
    ranked = _best_first(source, target, method)
    numbers = [name for name in ranked if kind_of(source[name]) != "category"]
    usable = [name for name in ranked if name in numbers or source[name].nunique() <= MOST_VALUES]
    best = _best_columns(usable, numbers, n_numeric)
    yield [best]

    near_best = list(dict.fromkeys([*best, *usable]))[:MOST_COLUMNS_KEPT]
    for size in range(len(best), FEWEST_COLUMNS - 1, -1):
        choices = combinations(near_best, size)
        fitting = [names for names in choices if n_numeric in (None, sum(name in numbers for name in names))]
        if set(fitting) - {best}:
            yield fitting


def _best_columns(usable: list[str], numbers: list[str], n_numeric: int | None) -> Columns:
    if n_numeric is None:
        chosen = usable if len(usable) <= MOST_COLUMNS_KEPT else usable[:N_COLUMNS]
    elif n_numeric > len(numbers):
        raise DataError(f"The table has {count(len(numbers), 'numeric column')} to split on, not {n_numeric}.")
    else:
        categories = [name for name in usable if name not in numbers]
        chosen = numbers[:n_numeric] + categories[: N_COLUMNS - n_numeric]
    if len(chosen) < FEWEST_COLUMNS:
        raise DataError(
            f"An exercise needs two columns to choose between, and this would have {len(chosen)}. "
            f"Numbers count, and categories of up to {MOST_VALUES} values."
        )
    return tuple(chosen)


def _best_first(source: pd.DataFrame, target: str, method: TaughtMethod) -> list[str]:
    """By how much each tells about the target."""
    names = [name for name in source.columns if name != target]
    stump = train(source, target, **{**method.settings, "features": names, "max_depth": 1})
    return [candidate.column for candidate in Workings(stump, source).at(0).candidates]
