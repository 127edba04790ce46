"""`make_exercises`: a request is checked, and handed to a source of tables and a search among them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from numbers import Integral
from random import Random
from typing import Any

import pandas as pd

from id3core.errors import DataError
from id3core.progress import Progress
from id3core.teach.exercise import Exercise
from id3core.teach.invented import N_COLUMNS, InventedTables
from id3core.teach.methods import method_named
from id3core.teach.sampled import Columns, SampledTables, column_choices, pool_of, source_table
from id3core.teach.search import ExerciseSearch, Tables, first_fruitful
from id3core.wording import count

MOST_EXERCISES = 500
LARGEST_SEED = 2**32 - 1
FEWEST_ROWS, USUAL_ROWS, MOST_ROWS = 8, 14, 20
ROWS_TO_SPARE = 4  # of a short table, so that it has enough different parts


def make_exercises(
    n: int = 1,
    *,
    method: str = "id3",
    seed: int = 0,
    rows: int | None = None,
    numeric: int | None = None,
    gaps: bool = False,
    table: pd.DataFrame | None = None,
    target: str | None = None,
    progress: Progress | None = None,
) -> list[Exercise]:
    """Small tables that each have one clear tree, and take about the same work by hand.

    The same request gives the same exercises, and a larger `n` only adds to them.

    Parameters
    ----------
    n
        How many, up to 500.
    method
        "id3", "c4.5", "cart", "regression" (by squared error) or "regression-sd" (by standard deviation).
    seed
        Another seed gives another set.
    rows
        The rows of each table, from 8 to 20. Without it 14, or fewer from a short table of your own.
    numeric
        How many of the four columns hold numbers. Without it, none for "id3" and "regression-sd", and otherwise one.
    gaps
        Whether each table has some unknown cells.
    table, target
        Your own table to draw the rows from, and its column to predict. Without them the tables are invented.
    progress
        A function that is called with the share of the work that is done.
    """
    taught = method_named(method)
    _check_whole("The number of exercises", n, 1, MOST_EXERCISES)
    _check_whole("The seed", seed, 0, LARGEST_SEED)
    if rows is not None:
        _check_whole("The rows of an exercise", rows, FEWEST_ROWS, MOST_ROWS)
    if numeric is not None:
        _check_whole("The number of numeric columns", numeric, 0, N_COLUMNS)
    if (table is None) != (target is None):
        raise DataError("To draw exercises from your own table, give both the table and its target.")

    random = Random(int(seed))
    tables: Tables
    if table is None:
        usual_numeric = 0 if taught.settings["method"] == "id3" else 1
        tables = InventedTables(taught, rows or USUAL_ROWS, usual_numeric if numeric is None else numeric, random)
    else:
        source = source_table(table, str(target), taught, random)
        choices = column_choices(source, str(target), taught, numeric)
        ways = _sampled(source, str(target), choices, n, rows, gaps)
        tables = first_fruitful(ways, method.lower(), gaps, random, progress)
    found = ExerciseSearch(tables, method.lower(), gaps, random).find(n, progress)
    return [replace(exercise, number=number) for number, exercise in enumerate(found, 1)]


def _check_whole(what: str, value: Any, low: int, high: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise DataError(f"{what} must be a whole number from {low} to {high:,}, not {value!r}.")


def _sampled(
    source: pd.DataFrame, target: str, choices: Iterable[list[Columns]], n: int, rows: int | None, gaps: bool
) -> Iterator[SampledTables]:
    """For each choice of columns that leaves rows enough. The first must."""
    for place, columns in enumerate(choices):
        pool = pool_of(source, target, columns, gaps)
        rows = rows or max(min(USUAL_ROWS, len(pool) - ROWS_TO_SPARE), FEWEST_ROWS)
        tables = SampledTables(pool, target, columns, rows)
        if place == 0 and tables.n_different < n:
            usable, different = count(len(pool), "usable row"), count(tables.n_different, "different table")
            raise DataError(
                f"The table has {usable}, which give {different} of {rows} rows, and not {n}. "
                "Ask for fewer rows or exercises, allow gaps, or use a longer table."
            )
        if tables.n_different:
            yield tables
