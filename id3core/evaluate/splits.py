"""Setting rows aside for testing."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from id3core.data.examples import Examples, examples_from
from id3core.data.frames import as_frame
from id3core.errors import DataError
from id3core.evaluate.folds import shuffled_by_class, table_positions
from id3core.evaluate.notes import class_list, unlabelled_note
from id3core.settings import Settings


@dataclass(frozen=True, eq=False)
class Split:
    """Both tables keep their rows' order and index labels."""

    train: pd.DataFrame
    test: pd.DataFrame
    left_out: int = 0  # the surplus rows of a balanced split
    unlabelled: int = 0  # rows without a class
    notes: tuple[str, ...] = ()


def holdout(table: pd.DataFrame, target: Any, test_share: float = 0.25, seed: int = 0) -> Split:
    """Each class gives about `test_share` of its rows to the test, and keeps at least one for training."""
    if not (isinstance(test_share, Real) and 0 < test_share < 1):
        raise DataError(f"test_share cannot be {test_share!r}. Use a number between 0 and 1, such as 0.25.")
    examples = _labels_only(table, target)
    sizes = np.bincount(examples.labels)
    if sizes.max() < 2:
        raise DataError(
            f"Every class in {examples.schema.target!r} has only one row, so none can be held out for testing. "
            "Add rows, choose another target, or test on the training rows."
        )
    n_test = _test_sizes(sizes, test_share)
    notes = []
    if not n_test.all():
        notes.append(f"No test row is of {class_list(examples.classes, n_test == 0)}: there are too few to share.")
    return _split(table, examples, sizes - n_test, n_test, seed, notes)


def balanced_split(table: pd.DataFrame, target: Any, seed: int = 0) -> Split:
    """Each class gives as many rows as the smallest has. Three quarters of them, rounded down, are for training."""
    examples = _labels_only(table, target)
    sizes = np.bincount(examples.labels)
    each = int(sizes.min())
    if each < 2:
        raise DataError(
            f"A balanced split needs two rows of every class, and there is only one of "
            f"{class_list(examples.classes, sizes < 2)}. Use a hold-out, or remove or merge the rare classes."
        )
    notes = []
    if surplus := len(examples) - each * len(sizes):
        notes.append(
            f"{surplus:,} of {len(examples):,} rows are left out, so that every class has {each:,}. "
            "Accuracy on equal classes may differ from accuracy on the real mix."
        )
    n_train = np.full(len(sizes), each * 3 // 4)
    return _split(table, examples, n_train, each - n_train, seed, notes)


def _labels_only(table: pd.DataFrame, target: Any) -> Examples:
    return examples_from(table, target, Settings(features=()), check=False)


def _test_sizes(sizes: np.ndarray, share: float) -> np.ndarray:
    """Each class's due, rounded down. The rows still wanted come from the classes that are furthest short."""
    due = sizes * share
    n_test = np.minimum(due.astype(int), sizes - 1)
    wanted = min(max(int(due.sum() + 0.5), 1), int(sizes.sum()) - len(sizes))
    for _ in range(wanted - int(n_test.sum())):
        n_test[np.where(n_test < sizes - 1, due - n_test, -np.inf).argmax()] += 1
    return n_test


def _split(
    table: pd.DataFrame, examples: Examples, n_train: np.ndarray, n_test: np.ndarray, seed: int, notes: list[str]
) -> Split:
    """`n_train` and `n_test` say how many rows each class gives."""
    order = shuffled_by_class(examples.labels, seed)
    labels = examples.labels[order]
    rank = np.arange(len(order)) - labels.searchsorted(np.arange(len(n_test)))[labels]
    testing, used = rank < n_test[labels], rank < (n_test + n_train)[labels]
    positions = table_positions(examples)[order]
    table = as_frame(table)
    train, test = (table.take(np.sort(positions[mask])) for mask in (used & ~testing, testing))
    if unlabelled := examples.unlabelled:
        notes = [*notes, unlabelled_note(unlabelled)]
    return Split(train, test, int((~used).sum()), unlabelled, tuple(notes))
