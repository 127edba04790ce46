"""Folds, samples and resamples of a table's examples."""

from dataclasses import replace
from math import ceil, isqrt

import numpy as np

from id3core.data.examples import Examples
from id3core.data.splitting import dealing
from id3core.data.splitting.dealing import TRAINING_ONLY, Units, has_counts
from id3core.errors import DataError

# The positions, in some `Examples`, of the rows to train on and of those to test on.
Fold = tuple[np.ndarray, np.ndarray]

ENOUGH_TESTED = 20_000


def table_positions(examples: Examples) -> np.ndarray:
    return np.arange(len(examples)) if examples.positions is None else examples.positions


def folds_of(examples: Examples, n_folds: int, seed: int) -> tuple[Examples, list[Fold]]:
    """At most this many folds, and the examples that they are positions in.

    Those are the examples given, except that each row of a table of counts is cut into a piece for each fold.
    """
    if has_counts(examples):
        assert examples.weights is not None
        examples, fold_of_row = _in_pieces(examples, dealing.cases_in_folds(examples.weights, n_folds, seed))
    else:
        fold_of_row = dealing.fold_of_rows(examples, n_folds, seed)
    folds = folds_by_id(fold_of_row) if examples.ties.times is None else _forward(fold_of_row)
    if not len(folds[0][0]):
        raise DataError("All the rows belong to one group, so none can be tested as new. Choose another group.")
    return examples, folds


def inner_folds(examples: Examples, seed: int, most: int = 10) -> tuple[Examples, list[Fold]]:
    """Folds for comparing settings. A large table needs fewer for a steady figure."""
    if len(examples) < 2:
        raise DataError("Comparing settings needs at least two rows with a target. Add rows.")
    examples = replace(examples, ties=examples.ties.divisible())
    examples, folds = folds_of(examples, min(most, 10 if len(examples) <= 500 else 5), seed)
    if examples.ties.times is not None:
        folds.reverse()  # the latest are most like what is to come
    return examples, folds[: max(2, ceil(ENOUGH_TESTED / len(folds[0][1])))]


def one_fold(examples: Examples, seed: int) -> tuple[Examples, list[Fold]]:
    """For a very large table: nearly all the rows to train on, and a tenth or `ENOUGH_TESTED` to test on."""
    share = float(np.clip(ENOUGH_TESTED / len(examples), 0.1, 0.25))
    if has_counts(examples):
        examples, folds = folds_of(examples, round(1 / share), seed)
        return examples, folds[:1]
    examples = replace(examples, ties=examples.ties.divisible())
    is_tested = dealing.held_out(examples, share, seed)
    return examples, [(np.flatnonzero(~is_tested), np.flatnonzero(is_tested))]


def folds_by_id(ids: np.ndarray) -> list[Fold]:
    return [(np.flatnonzero(ids != fold), np.flatnonzero(ids == fold)) for fold in np.unique(ids)]


def sample_of(examples: Examples, most_rows: int, seed: int) -> Examples:
    """Small groups are taken whole, since what a tree can learn by heart depends on their size."""
    if len(examples) <= most_rows:
        return examples
    random = np.random.default_rng(seed)
    if examples.ties.groups is not None:
        units = Units.of(examples)
        if len(examples) / len(units) < most_rows / 1000:
            rows_in_turn = units.to_rows(random.permutation(len(units))).argsort(kind="stable")
            return examples.take(np.sort(rows_in_turn[:most_rows]))
    return examples.take(np.sort(random.choice(len(examples), most_rows, replace=False)))


def resample(examples: Examples, random: np.random.Generator) -> Examples:
    """A bootstrap of whole groups, stretches of time, cases or rows. A row that is drawn twice has twice the weight."""
    weights = np.ones(len(examples)) if examples.weights is None else examples.weights
    if has_counts(examples):
        weights = random.multinomial(int(weights.sum()), weights / weights.sum()).astype(float)
    else:
        clusters = examples.ties.clusters(n_stretches=isqrt(len(examples)))
        clusters = np.arange(len(examples)) if clusters is None else clusters
        n_clusters = clusters.max() + 1
        draws = np.bincount(random.integers(n_clusters, size=n_clusters), minlength=n_clusters)
        weights = weights * draws[clusters]
    return replace(examples, weights=weights).take(np.flatnonzero(weights))


def independent_rows(examples: Examples, rows: np.ndarray, worth: np.ndarray | None = None) -> float:
    """How many rows of equal worth, with nothing to do with each other, would test as steadily as these do.

    `worth` is what each of the examples counts for. A group is taken to say no more than one row.
    """
    own = np.ones(len(rows)) if worth is None else worth[rows]
    if has_counts(examples):
        assert examples.weights is not None
        return float(own.sum() ** 2 / (own**2 / examples.weights[rows]).sum())
    if examples.ties.groups is not None:
        own = np.bincount(examples.ties.groups[rows], own)
    return float(own.sum() ** 2 / np.square(own).sum())


def _in_pieces(examples: Examples, cases: np.ndarray) -> tuple[Examples, np.ndarray]:
    """A row for each of the (rows, folds) numbers of cases that is not zero, and its fold."""
    rows, folds = np.nonzero(cases)
    return replace(examples.take(rows), weights=cases[rows, folds].astype(float)), folds


def _forward(fold_of_row: np.ndarray) -> list[Fold]:
    """Each fold is trained on what came before it."""
    tested = np.unique(fold_of_row[fold_of_row != TRAINING_ONLY])
    return [(np.flatnonzero(fold_of_row < fold), np.flatnonzero(fold_of_row == fold)) for fold in tested]
