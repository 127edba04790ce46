"""Dealing rows to the test or to folds, so that what is tied together stays together.

Groups are dealt just as single rows are: shuffled within each stratum, which is a class or a band of the amount.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from id3core.data.evidence import bands
from id3core.data.examples import Examples
from id3core.errors import DataError
from id3core.settings import Settings

TRAINING_ONLY = -1  # in place of a fold
N_BANDS = 10
ROWS_IN_A_BAND = 20


@dataclass(frozen=True, eq=False)
class Units:
    """What is dealt whole: each group, or else each row."""

    strata: np.ndarray  # (units,)
    of_row: np.ndarray | None = None  # (rows,) each row's unit; None where the units are the rows

    @classmethod
    def of(cls, examples: Examples) -> Self:
        strata = strata_of(examples)
        if examples.ties.groups is None:
            return cls(strata)
        of_row = pd.factorize(examples.ties.groups)[0]
        # A group goes by the rarest class in it, so that rare classes reach both sides.
        rarity = np.bincount(strata).argsort(kind="stable").argsort()
        rarest = np.full(of_row.max() + 1, rarity.max())
        np.minimum.at(rarest, of_row, rarity[strata])
        return cls(np.unique(rarest, return_inverse=True)[1], of_row)

    def __len__(self) -> int:
        return len(self.strata)

    def to_rows(self, by_unit: np.ndarray) -> np.ndarray:
        return by_unit if self.of_row is None else by_unit[self.of_row]


def has_counts(examples: Examples) -> bool:
    """Whether each row's cases are dealt one by one."""
    return examples.ties.counts and examples.weight_kind == "counts"


def strata_of(examples: Examples) -> np.ndarray:
    if examples.classes:
        return examples.labels
    n_bands = int(np.clip(len(examples) // ROWS_IN_A_BAND, 1, N_BANDS))
    return np.unique(bands(examples.labels, n_bands), return_inverse=True)[1]


def generator(seed: int, repeat: int = 0) -> np.random.Generator:
    return np.random.default_rng([Settings(seed=seed).seed, repeat])  # Settings refuses a bad seed in plain words


def shuffled_by_stratum(strata: np.ndarray, seed: int, repeat: int = 0) -> np.ndarray:
    """Positions, one stratum after another, each in a seeded order."""
    order = generator(seed, repeat).permutation(len(strata))
    return order[strata[order].argsort(kind="stable")]


def ranks_in_stratum(strata: np.ndarray, seed: int) -> np.ndarray:
    """Each item's place, from 0, in a seeded order of its stratum."""
    order = shuffled_by_stratum(strata, seed)
    sizes = np.bincount(strata)
    starts = sizes.cumsum() - sizes
    ranks = np.empty(len(strata), np.intp)
    ranks[order] = np.arange(len(strata)) - starts[strata[order]]
    return ranks


def held_out(examples: Examples, share: float, seed: int) -> np.ndarray:
    """A mask of about this share of the rows: the latest, or else a seeded choice. It can be empty."""
    if examples.ties.times is not None:
        return _latest(times_of(examples), share)
    units = Units.of(examples)
    strata = _apart_if_large(units, share)
    wanted = _sizes_to_hold(np.bincount(strata), share)
    if not wanted.any() and units.of_row is not None:  # each group has a class of its own
        strata = np.zeros(len(units), np.intp)
        wanted = _sizes_to_hold(np.bincount(strata), share)
    return units.to_rows(ranks_in_stratum(strata, seed) < wanted[strata])


def cases_held_out(counts: np.ndarray, share: float, seed: int) -> np.ndarray:
    """How many of each row's cases are held out."""
    return generator(seed).binomial(counts.astype(np.int64), share)


def fold_of_rows(examples: Examples, n_folds: int, seed: int) -> np.ndarray:
    """Folds differ by at most one row or group, in all and in each stratum. In time order, they follow each other."""
    if examples.ties.times is not None:
        return _stretches_of_time(times_of(examples), n_folds)
    units = Units.of(examples)
    return units.to_rows(even_folds(units.strata, n_folds, seed))


def even_folds(strata: np.ndarray, n_folds: int, seed: int) -> np.ndarray:
    folds = np.empty(len(strata), np.intp)
    folds[shuffled_by_stratum(strata, seed)] = np.arange(len(strata)) % n_folds
    return folds


def cases_in_folds(counts: np.ndarray, n_folds: int, seed: int) -> np.ndarray:
    """(rows, folds) How many of each row's cases go to each fold."""
    return generator(seed).multinomial(counts.astype(np.int64), np.full(n_folds, 1 / n_folds))


def times_of(examples: Examples) -> np.ndarray:
    """Each row's time. In a group, it is the time at which the group began."""
    groups, times = examples.ties.groups, examples.ties.times
    assert times is not None
    return times if groups is None else pd.Series(times).groupby(groups).transform("min").to_numpy()


def _latest(times: np.ndarray, share: float) -> np.ndarray:
    """Rows of one time stay together, so the cut falls at the change of time that is nearest to the share."""
    distinct, sizes = np.unique(times, return_counts=True)
    if len(distinct) < 2:
        raise DataError("Every row has the same time, so there are no later rows to test on. Choose another order.")
    n_later = len(times) - sizes.cumsum()[:-1]
    last_to_train = np.abs(n_later - share * len(times)).argmin()
    return times > distinct[last_to_train]


def _stretches_of_time(times: np.ndarray, n_folds: int) -> np.ndarray:
    """The earlier half is only trained on, since a tree from the first few rows would say little."""
    folds = np.full(len(times), TRAINING_ONLY)
    for fold in range(n_folds):
        folds[_latest(times, (n_folds - fold) / (2 * n_folds))] = fold
    return folds


def _apart_if_large(units: Units, share: float) -> np.ndarray:
    """Each of a few groups that would fill the whole test gets a stratum of its own, which keeps it for training."""
    if units.of_row is None:
        return units.strata
    is_large = np.bincount(units.of_row) > share * len(units.of_row)
    if 2 * is_large.sum() >= len(units):
        return units.strata
    strata = np.where(is_large, units.strata.max() + is_large.cumsum(), units.strata)
    return np.unique(strata, return_inverse=True)[1]


def _sizes_to_hold(sizes: np.ndarray, share: float) -> np.ndarray:
    """Each stratum's due, rounded down. Those still wanted come from the strata that are furthest short."""
    due = sizes * share
    most = np.maximum(sizes - 1, 0)  # every stratum keeps one for training
    held = np.minimum(due.astype(int), most)
    wanted = min(max(int(due.sum() + 0.5), 1), int(most.sum()))
    for _ in range(wanted - int(held.sum())):
        shortfall = np.where(held < most, due - held, -np.inf)
        held[shortfall.argmax()] += 1
    return held
