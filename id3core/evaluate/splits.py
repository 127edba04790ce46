"""Setting rows aside for testing."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from id3core.data.examples import Examples, examples_from, target_kind_of
from id3core.data.frames import as_frame
from id3core.data.splitting import dealing
from id3core.data.splitting.finding import with_structure
from id3core.data.splitting.folds import table_positions
from id3core.data.splitting.structure import Asked, Structure, structure_of
from id3core.data.splitting.ties import Columns
from id3core.data.target import check_target
from id3core.errors import DataError
from id3core.evaluate.notes import class_list, unlabelled_notes_of
from id3core.settings import AUTO, Settings
from id3core.settings.vocabulary import names_our_words


@dataclass(frozen=True, eq=False)
class Split:
    """Both tables keep their rows' order and index labels. `train, test = split` gives them."""

    train: pd.DataFrame
    test: pd.DataFrame
    left_out: int = 0  # the surplus rows of a balanced split
    unlabelled: int = 0  # rows without a target
    notes: tuple[str, ...] = ()

    def __iter__(self) -> Iterator[pd.DataFrame]:
        return iter((self.train, self.test))

    @property
    def structure(self) -> Structure:
        """The `group`, `order`, `copies` or `counts` that the split kept to."""
        return structure_of(self.train)


@names_our_words
def holdout(
    table: pd.DataFrame,
    target: Any,
    test_share: float = 0.25,
    seed: int = 0,
    *,
    group: Asked = AUTO,
    order: Asked = AUTO,
    weights: str | None = None,
    target_kind: str = "auto",
) -> Split:
    """Set about `test_share` of the rows aside, so that they are really new to a tree that is trained on the others.

    Parameters
    ----------
    group
        The column that names a person, a shop or the like, whose rows all go to one side.
    order
        The column of dates by which the latest rows are tested. Unless one of the two is given, both are looked for,
        and so are copies of rows. None for both gives a random split, in which each class keeps its share.
    weights
        The column of row weights. If it counts the cases of a cross-table, each row's cases are divided.
    target_kind
        "class" or "amount", where the target could be either.
    """
    settings = Settings(seed=seed, weights=weights, target_kind=target_kind)
    table = _marked_if_need_be(table, target, settings, group, order)
    return _with_finding(holdout_of(table, target, settings, test_share))


@names_our_words
def balanced_split(
    table: pd.DataFrame, target: Any, seed: int = 0, *, group: Asked = AUTO, order: Asked = AUTO
) -> Split:
    """Each class gives as many rows as the smallest has. Three quarters of them, rounded down, are for training.

    `group` and `order` are as for `holdout`. Rows that are tied are first held out, and then each side is balanced.
    """
    settings = Settings(seed=seed)
    table = _marked_if_need_be(table, target, settings, group, order)
    return _with_finding(balanced_split_of(table, target, settings))


def _marked_if_need_be(table: Any, target: Any, settings: Settings, group: Asked, order: Asked) -> pd.DataFrame:
    """An ordinary table's parts keep their attrs as they are."""
    marked = with_structure(table, target, settings, group, order)
    return as_frame(table) if structure_of(marked) == Structure() else marked


def _with_finding(split: Split) -> Split:
    return replace(split, notes=(split.structure.sentence, *split.notes)) if split.structure else split


def holdout_of(table: pd.DataFrame, target: Any, settings: Settings, test_share: float) -> Split:
    """`holdout`, for a table that is marked with its structure."""
    if not (isinstance(test_share, Real) and 0 < test_share < 1):
        raise DataError(f"test_share cannot be {test_share!r}. Use a number between 0 and 1, such as 0.25.")
    examples = _targets_only(table, target, settings)
    if examples.ties.counts and examples.weights is not None:
        tested = dealing.cases_held_out(examples.weights, test_share, settings.seed)
        return _split_cases(table, examples, str(settings.weights), examples.weights - tested, tested)
    is_tested = dealing.held_out(examples, test_share, settings.seed)
    if not is_tested.any():
        if examples.classes:  # a date or an identifier as the target has a better explanation
            check_target(Columns(table)[str(target)])
        raise DataError(
            f"{_why_none_is_spare(examples)}, so none can be held out for testing. "
            "Add rows, choose another target, or test on the training rows."
        )
    if examples.classes and not np.isin(examples.labels[is_tested], examples.labels[~is_tested]).any():
        raise DataError(
            f"{structure_of(table).sentence} That leaves no test row of a class that training has. Choose another "
            "target, or say that new rows will be more of the same, which splits them at random."
        )
    return _split(table, examples, ~is_tested, is_tested, _untested_classes(examples, is_tested))


def balanced_split_of(table: pd.DataFrame, target: Any, settings: Settings) -> Split:
    """`balanced_split`, for a table that is marked with its structure."""
    examples = _targets_only(table, target, settings)
    if not examples.classes:
        raise DataError(f"A balanced split is for classes, and {str(target)!r} is an amount. Use a hold-out.")
    if examples.ties.counts:
        raise DataError("A balanced split takes rows, and these rows count cases. Use a hold-out and class weights.")
    sizes = np.bincount(examples.labels)
    if sizes.min() < 2:
        raise DataError(
            f"A balanced split needs two rows of every class, and there is only one of "
            f"{class_list(examples.classes, sizes < 2)}. Use a hold-out, or remove or merge the rare classes."
        )
    if structure_of(table):
        is_held = dealing.held_out(examples, 0.25, settings.seed)
        trains, tests = (_balanced(examples, side, settings.seed) for side in (~is_held, is_held))
    else:
        ranks = dealing.ranks_in_stratum(examples.labels, settings.seed)
        tests = ranks < sizes.min() - sizes.min() * 3 // 4
        trains = ~tests & (ranks < sizes.min())
    notes = []
    if surplus := int(np.count_nonzero(~trains & ~tests)):
        each = (len(examples) - surplus) // len(sizes)
        notes.append(
            f"{surplus:,} of {len(examples):,} rows are left out, so that every class has {each:,}. "
            "Accuracy on equal classes may differ from accuracy on the real mix."
        )
    return _split(table, examples, trains, tests, notes)


def _targets_only(table: pd.DataFrame, target: Any, settings: Settings) -> Examples:
    kind = target_kind_of(table, target, settings)
    structure = structure_of(table)
    weights = settings.weights if structure.counts else None
    needed = {str(target), weights, *structure.columns}
    narrow = table.iloc[:, [str(label) in needed for label in table.columns]]
    return examples_from(narrow, target, Settings(features=(), weights=weights, target_kind=kind), check=False)


def _why_none_is_spare(examples: Examples) -> str:
    if examples.ties.groups is not None:
        return "All the rows belong to one group"
    if examples.classes:
        return f"Every class in {examples.schema.target!r} has only one row"
    return f"Only one row has an amount in {examples.schema.target!r}"


def _untested_classes(examples: Examples, is_tested: np.ndarray) -> list[str]:
    if not examples.classes:
        return []
    is_absent = np.bincount(examples.labels[is_tested], minlength=len(examples.classes)) == 0
    why = ": there are too few to share" if examples.ties.times is None else ""
    return [f"No test row is of {class_list(examples.classes, is_absent)}{why}."] if is_absent.any() else []


def _balanced(examples: Examples, side: np.ndarray, seed: int) -> np.ndarray:
    """A mask of equally many rows of each class, from those of one side."""
    sizes = np.bincount(examples.labels[side], minlength=len(examples.classes))
    if not sizes.all():
        raise DataError(
            f"With rows that belong together kept on one side, the other has no row of "
            f"{class_list(examples.classes, sizes == 0)}. Use a hold-out."
        )
    chosen = side.copy()
    chosen[side] = dealing.ranks_in_stratum(examples.labels[side], seed) < sizes.min()
    return chosen


def _split(table: pd.DataFrame, examples: Examples, trains: np.ndarray, tests: np.ndarray, notes: list[str]) -> Split:
    """The masks are of the examples."""
    positions = table_positions(examples)
    notes = notes + unlabelled_notes_of(examples)
    left_out = int(np.count_nonzero(~trains & ~tests))
    train, test = table.take(positions[trains]), table.take(positions[tests])
    return Split(train, test, left_out, examples.unlabelled, tuple(notes))


def _split_cases(table: pd.DataFrame, examples: Examples, weights: str, train: np.ndarray, test: np.ndarray) -> Split:
    """`train` and `test` are each row's cases on that side."""
    if not (train.any() and test.any()):
        raise DataError(f"{weights!r} counts too few cases to hold any out. Test on the training rows.")
    split = _split(table, examples, train > 0, test > 0, [])
    label = next(label for label in table.columns if str(label) == weights)
    split.train[label] = train[train > 0].astype(np.int64)
    split.test[label] = test[test > 0].astype(np.int64)
    return split
