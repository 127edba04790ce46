"""Reading the folds that a user gives."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from id3core.data.examples import Examples
from id3core.data.splitting.folds import Fold, folds_by_id, table_positions
from id3core.errors import DataError


def given_folds(table: pd.DataFrame, examples: Examples, folds: Any) -> list[Fold]:
    """`folds` is a splitter, a fold id for each row of the table, or (train, test) pairs of positions in the table."""
    if hasattr(folds, "get_n_splits"):
        return _from_splitter(folds, table, examples)
    if not isinstance(folds, Iterable):
        raise DataError(
            f"folds cannot be {folds!r}. Give a whole number, a fold for each row, (train, test) pairs, or one of "
            "scikit-learn's splitters."
        )
    items = list(folds)
    positions = table_positions(examples)
    if items and pd.api.types.is_list_like(items[0]):
        return [_from_pair(pair, positions, len(table)) for pair in items]
    ids = pd.factorize(pd.Series(items, dtype=object), sort=True)[0]
    if len(ids) != len(table):
        raise DataError(
            f"folds has {len(ids):,} entries, and the table has {len(table):,} rows. Give one for each row."
        )
    ids = ids[positions]
    if ids.min() < 0 or ids.min() == ids.max():
        raise DataError("folds must give every row a fold, and use at least two different ones.")
    return folds_by_id(ids)


def takes_groups(folds: Any) -> bool:
    """As GroupKFold and LeaveOneGroupOut do. The other splitters warn if they are given any."""
    return "Group" in type(folds).__name__


def _from_splitter(splitter: Any, table: pd.DataFrame, examples: Examples) -> list[Fold]:
    """It is given the rows that have a target, and their groups if it is a splitter of groups."""
    rows = table.take(table_positions(examples))
    if takes_groups(splitter) and examples.ties.groups is None:
        raise DataError(f'{type(splitter).__name__} needs groups. Name their column, as in group="patient".')
    try:
        pairs = list(splitter.split(rows, examples.labels, examples.ties.groups if takes_groups(splitter) else None))
    except ValueError as error:
        raise DataError(f"{type(splitter).__name__} cannot divide these rows: {error}") from error
    return [_from_pair(pair, np.arange(len(rows)), len(rows)) for pair in pairs]


def _from_pair(pair: Any, positions: np.ndarray, n_rows: int) -> Fold:
    example_of_row = np.full(n_rows, -1)
    example_of_row[positions] = np.arange(len(positions))
    try:
        train, test = (example_of_row[list(part)] for part in pair)
    except (IndexError, TypeError, ValueError) as error:
        raise DataError(f"Each fold must be a (train, test) pair of row positions, from 0 to {n_rows - 1}.") from error
    train, test = train[train >= 0], test[test >= 0]
    if not (len(train) and len(test)):
        raise DataError("A fold has no training row or no test row with a target. Give each fold some of both.")
    if np.isin(test, train).any():
        raise DataError("A fold has the same row in training and in testing. Keep the two apart.")
    return train, test
