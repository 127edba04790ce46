"""Finding the column that says when, in a table whose later rows are unlike its earlier ones."""

from math import isqrt, sqrt

import numpy as np
import pandas as pd

from id3core.data.counters import name_words, names_an_event
from id3core.data.splitting.glance import Glance, Glanced
from id3core.data.splitting.ties import starts_with_year, times_in

FEWEST_TIMES = 4
MOSTLY, ROUGHLY = 0.98, 0.75  # of the steps from row to row, that must go one way in a sorted table
SMOOTH = 0.8  # the likeness of neighbours in a column that wanders, as prices and temperatures do
WANDERING = 8  # times as unlike as neighbours, for rows that are further apart
IN_BLOCKS = 0.5  # the agreement of neighbours in a column that only changes from one block of rows to the next
FEWEST_SWINGS = 3  # one is a trend and two are a hump, as a date of birth can give
BEYOND_LUCK = 4.0  # standard errors
STRETCHES = (6, 24)  # slow changes show in a few long stretches of time, and spells in many short ones
MOST_OUTCOMES = 5
TIME_WORDS = {"date", "datetime", "timestamp", "time", "t", "period", "year", "yr", "quarter", "month", "week", "day"}


def names_a_time(name: str) -> bool:
    return not TIME_WORDS.isdisjoint(name_words(name))


def find_order(glance: Glance) -> str | None:
    """A table may be sorted by a date that makes no difference. Then its latest rows are no newer than any others."""
    finest_first = sorted(filter(_could_be_time, glance.columns), key=lambda column: -column.n_values)
    for column in finest_first:
        times = times_in(column.cells)
        is_sorted = _is_sorted(times)
        if column.kind == "number" and not _dates_each_row(column, is_sorted, str(glance.target.name)):
            continue
        rows = _in_order_of(times, glance)
        others = [other for other in glance.columns if other is not column]
        if (is_sorted or _is_a_series(others, rows)) and _changes_with_time(others, glance.outcomes, rows):
            return column.name
    return find_swinging_date(glance)


def find_swinging_date(glance: Glance) -> str | None:
    """A date along which the target rises and falls again and again. A tree could only learn those dates by heart."""
    for column in glance.columns:
        if column.kind == "date" and column.n_values >= FEWEST_TIMES:
            rows = _in_order_of(times_in(column.cells), glance)
            if len(rows) >= 2 * STRETCHES[-1] and any(map(_swings, _indicators(glance.outcomes[rows]))):
                return column.name
    return None


def _in_order_of(times: np.ndarray, glance: Glance) -> np.ndarray:
    """The rows with a target. Within one date they are shuffled, since a file may list them class by class."""
    shuffled = np.random.default_rng(0).permutation(np.flatnonzero(glance.outcomes >= 0))
    return shuffled[times[shuffled].argsort(kind="stable")]


def _swings(series: np.ndarray) -> bool:
    """Whether the means of its stretches turn back several times, each time by more than luck."""
    means = [stretch.mean() for stretch in np.array_split(series, STRETCHES[-1])]
    variance = np.square(np.diff(series)).mean() / 2  # about the mean of the moment, however that moves
    beyond_luck = BEYOND_LUCK * sqrt(2 * variance * len(means) / len(series))
    n_swings, direction = 0, 0
    lowest = highest = means[0]
    for mean in means:
        lowest, highest = min(lowest, mean), max(highest, mean)
        has_risen = direction <= 0 and mean - lowest > beyond_luck
        has_fallen = direction >= 0 and highest - mean > beyond_luck
        if has_risen or has_fallen:
            n_swings += 1
            direction = 1 if has_risen else -1
            lowest = highest = mean
    return n_swings >= FEWEST_SWINGS


def wanders_by_row(glance: Glance) -> bool:
    """Whether the rows look like a series in time as they stand, though no column says when.

    Half the measurements must wander, apart from those that only rise or fall. In a list of places just a few do.
    """
    rows = np.flatnonzero(glance.outcomes >= 0)
    if not len(rows) or not _comes_in_spells(glance.outcomes[rows]):
        return False
    unsorted = [column for column in _measurements(glance.columns, rows) if not _is_sorted(column.numbers, ROUGHLY)]
    n_wandering = sum(_wanders(column, rows) for column in unsorted)
    return n_wandering >= max(1, len(unsorted) / 2)


def _wanders(column: Glanced, rows: np.ndarray) -> bool:
    """In a table that is only sorted, a row differs from the next about as much as from one a little further on."""
    lag = isqrt(len(rows))
    neighbours = rows[:-1], rows[1:]
    if column.agreement(*neighbours) >= IN_BLOCKS:
        return False
    return 1 - column.likeness(rows[:-lag], rows[lag:]) > WANDERING * (1 - column.likeness(*neighbours))


def _could_be_time(column: Glanced) -> bool:
    if column.n_values < FEWEST_TIMES:
        return False
    if column.kind == "category":
        return starts_with_year(column.cells.iloc[:1].astype(str)) and starts_with_year(
            column.cells.dropna().astype(str)
        )
    return column.kind == "date" or (column.kind == "number" and names_a_time(column.name))


def _dates_each_row(column: Glanced, is_sorted: bool, target: str) -> bool:
    """Whether numbers say when, unlike a "year built", or the time for which a patient was followed."""
    words = name_words(column.name)
    if words in (["year"], ["date"], ["period"], ["t"], ["day"], ["week"], ["month"]):
        return True
    return is_sorted and not names_an_event(target)


def _is_sorted(times: np.ndarray, mostly: float = MOSTLY) -> bool:
    steps = np.diff(times[np.isfinite(times)])
    steps = steps[steps != 0]
    rising = np.count_nonzero(steps > 0)
    return bool(max(rising, len(steps) - rising) >= mostly * len(steps))


def _is_a_series(columns: list[Glanced], rows: np.ndarray) -> bool:
    """Whether half the measurements, and at least two, change little from each of these rows to the next."""
    measured = _measurements(columns, rows)
    if len(measured) < 2:
        return False
    neighbours = rows[:-1], rows[1:]
    moving = [column for column in measured if column.agreement(*neighbours) < IN_BLOCKS]
    n_smooth = sum(column.likeness(*neighbours) >= SMOOTH for column in moving)
    return n_smooth >= max(2, len(measured) / 2)


def _measurements(columns: list[Glanced], rows: np.ndarray) -> list[Glanced]:
    return [column for column in columns if column.kind == "number" and column.n_values > sqrt(len(rows))]


def _changes_with_time(columns: list[Glanced], outcomes: np.ndarray, rows: np.ndarray) -> bool:
    """Whether the target drifts along these rows, or the way in which it goes with some column does."""
    outcomes = outcomes[rows]
    if len(rows) < 2 * STRETCHES[0]:
        return False
    if _comes_in_spells(outcomes):
        return True
    targets = _indicators(outcomes)
    products = [targets * column.scores[rows] for column in columns]
    return any(_differs_by_stretch(series) for series in (targets, *products))


def _comes_in_spells(outcomes: np.ndarray) -> bool:
    """Whether neighbours share their target more often than chance would have it."""
    shares = np.bincount(outcomes) / len(outcomes)
    chance = shares @ shares
    variance = chance + chance**2 - 2 * (shares**3).sum()  # of one pair, in the test of runs
    excess = np.mean(outcomes[1:] == outcomes[:-1]) - chance
    return bool(excess * sqrt(len(outcomes)) > BEYOND_LUCK * sqrt(max(variance, 1e-12)))


def _indicators(outcomes: np.ndarray) -> np.ndarray:
    """(outcomes, rows) Whether each row has each of the commonest outcomes, less the mean."""
    sizes = pd.Series(outcomes).value_counts()
    commonest = sizes.index.to_numpy()[: min(MOST_OUTCOMES, max(len(sizes) - 1, 1))]
    indicators = (outcomes == commonest[:, None]).astype(float)
    return indicators - indicators.mean(axis=1, keepdims=True)


def _differs_by_stretch(series: np.ndarray) -> bool:
    """Whether any of the (series, rows) has means in stretches of rows that differ by more than luck."""
    n_rows = series.shape[1]
    centred = series - series.mean(axis=1, keepdims=True)
    variances = np.maximum(centred.var(axis=1), 1e-12)
    for n_stretches in (number for number in STRETCHES if 2 * number <= n_rows):
        starts = np.arange(n_stretches) * n_rows // n_stretches
        sums = np.add.reduceat(centred, starts, axis=1)
        chi_squared = (sums**2 / np.diff(starts, append=n_rows)).sum(axis=1) / variances
        if _standard_errors(chi_squared.max(), n_stretches - 1) > BEYOND_LUCK:
            return True
    return False


def _standard_errors(chi_squared: float, freedom: int) -> float:
    """Wilson and Hilferty's normal approximation."""
    variance = 2 / (9 * freedom)
    return ((chi_squared / freedom) ** (1 / 3) - (1 - variance)) / sqrt(variance)
