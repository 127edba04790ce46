"""Dealing rows into folds, and reading the folds that a user gives."""

from math import ceil

import numpy as np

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


def _by_id(ids: np.ndarray) -> list[Fold]:
    return [(np.flatnonzero(ids != fold), np.flatnonzero(ids == fold)) for fold in np.unique(ids)]
