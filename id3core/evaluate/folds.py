"""Dealing rows into folds, and reading the folds that a user gives."""

from collections.abc import Iterable
from math import ceil
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from id3core.data.examples import Examples
from id3core.errors import DataError
from id3core.settings import Settings

# The positions, in some `Examples`, of the rows to train on and of those to test on.
Fold = tuple[np.ndarray, np.ndarray]

ENOUGH_TESTED = 20_000


def table_positions(examples: Examples) -> np.ndarray:
    return np.arange(len(examples)) if examples.positions is None else examples.positions


def shuffled_by_class(labels: np.ndarray, seed: int, repeat: int = 0) -> np.ndarray:
    """Row positions, one class after another, each in a seeded order."""
    order = np.random.default_rng([Settings(seed=seed).seed, repeat]).permutation(len(labels))
    return order[labels[order].argsort(kind="stable")]


def stratified_folds(labels: np.ndarray, n_folds: int, seed: int, repeat: int = 0) -> list[Fold]:
    """Folds differ by at most one row, in all and in each class."""
    fold_of_row = np.empty(len(labels), np.intp)
    fold_of_row[shuffled_by_class(labels, seed, repeat)] = np.arange(len(labels)) % n_folds
    return _by_id(fold_of_row)


def inner_folds(labels: np.ndarray, seed: int, most: int = 10) -> list[Fold]:
    """Folds for comparing settings. A large table needs fewer for a steady figure."""
    if len(labels) < 2:
        raise DataError("Comparing settings needs at least two rows with a class. Add rows.")
    folds = stratified_folds(labels, min(len(labels), most, 10 if len(labels) <= 500 else 5), seed)
    return folds[: max(2, ceil(ENOUGH_TESTED / len(folds[0][1])))]


def one_fold(labels: np.ndarray, seed: int) -> list[Fold]:
    """For a very large table: nearly all the rows to train on, and a tenth or `ENOUGH_TESTED` to test on."""
    is_tested = np.random.default_rng([seed, 1]).random(len(labels)) < min(max(0.1, ENOUGH_TESTED / len(labels)), 0.25)
    return [(np.flatnonzero(~is_tested), np.flatnonzero(is_tested))]


def sample_of(examples: Examples, most_rows: int, seed: int) -> Examples:
    if len(examples) <= most_rows:
        return examples
    return examples.take(np.sort(np.random.default_rng(seed).choice(len(examples), most_rows, replace=False)))


def given_folds(examples: Examples, folds: Any, seed: int) -> list[Fold]:
    """`folds` is a count, a fold id for each row of the table, or (train, test) pairs of positions in the table."""
    if isinstance(folds, Integral):
        if not 2 <= int(folds) <= len(examples):
            raise DataError(
                f"{folds} folds cannot be made from the rows that have a class ({len(examples):,}). "
                "Use at least 2 folds, and at most one for each row."
            )
        return stratified_folds(examples.labels, int(folds), seed)
    if not isinstance(folds, Iterable):
        raise DataError(f"folds cannot be {folds!r}. Give a whole number, a fold for each row, or (train, test) pairs.")
    items = list(folds)
    n_rows = len(examples) + examples.unlabelled + examples.weightless
    if items and pd.api.types.is_list_like(items[0]):
        return [_from_pair(pair, table_positions(examples), n_rows) for pair in items]
    ids = pd.factorize(pd.Series(items, dtype=object), sort=True)[0]
    if len(ids) != n_rows:
        raise DataError(f"folds has {len(ids):,} entries, and the table has {n_rows:,} rows. Give one for each row.")
    ids = ids[table_positions(examples)]
    if ids.min() < 0 or ids.min() == ids.max():
        raise DataError("folds must give every row a fold, and use at least two different ones.")
    return _by_id(ids)


def _by_id(ids: np.ndarray) -> list[Fold]:
    return [(np.flatnonzero(ids != fold), np.flatnonzero(ids == fold)) for fold in np.unique(ids)]


def _from_pair(pair: Any, positions: np.ndarray, n_rows: int) -> Fold:
    example_of_row = np.full(n_rows, -1)
    example_of_row[positions] = np.arange(len(positions))
    try:
        train, test = (example_of_row[list(part)] for part in pair)
    except (IndexError, TypeError, ValueError) as error:
        raise DataError(f"Each fold must be a (train, test) pair of row positions, from 0 to {n_rows - 1}.") from error
    train, test = train[train >= 0], test[test >= 0]
    if not (len(train) and len(test)):
        raise DataError("A fold has no training row or no test row with a class. Give each fold some of both.")
    if np.isin(test, train).any():
        raise DataError("A fold has the same row in training and in testing. Keep the two apart.")
    return train, test
