"""A target column as classes: those of a training table, and those of a table to be tested."""

from typing import Literal

import numpy as np
import pandas as pd

from id3core import limits
from id3core.data.cells import kind_of, to_codes, to_numbers, to_sorted_codes
from id3core.data.matching import match_values
from id3core.data.schema import Field, Value
from id3core.data.target_bins import bin_codes, class_names, names_in_use
from id3core.data.written.categories import GAP, UNSEEN, Categories
from id3core.errors import DataError

TargetKind = Literal["class", "amount"]
NO_LABEL, NEW_LABEL = -1, -2


def is_labelled(labels: np.ndarray) -> np.ndarray:
    """A mask of the rows that have an amount or a class, even a class that training never saw."""
    return ~np.isnan(labels) if labels.dtype.kind == "f" else labels != NO_LABEL


def is_learnable(labels: np.ndarray) -> np.ndarray:
    """A mask of the rows that have an amount, or a class that training saw."""
    return ~np.isnan(labels) if labels.dtype.kind == "f" else labels >= 0


def classes_in(
    series: pd.Series, counted: np.ndarray | None, keep_order: bool = False
) -> tuple[np.ndarray, tuple[Value, ...]]:
    """Each row's class code, and the sorted classes. A row gets NO_LABEL if it has no class or is not `counted`."""
    labels, values = to_sorted_codes(series, keep_order)
    if counted is not None:
        labels = np.where(counted, labels, NO_LABEL)
    for some in (labels[:1000], labels):  # the first rows mostly show that every value is in use
        if (used := np.bincount(some + 1, minlength=len(values) + 1)[1:] > 0).all():
            break
    n_classes = int(used.sum())
    if not n_classes:
        raise DataError(f"No row has a class in {series.name!r}. Choose another target, or fill that column in.")
    if n_classes > limits.MAX_CLASSES or n_classes * len(labels) > limits.MAX_CELLS:
        most = min(limits.MAX_CLASSES, limits.MAX_CELLS // len(labels))
        raise DataError(
            f"The target {series.name!r} has {n_classes:,} classes, and the limit for this many rows is {most:,}. "
            "Choose another target, or merge rare classes."
        )
    if not used.all():
        labels = np.append(used.cumsum() - 1, NO_LABEL).astype(labels.dtype)[labels]
    return labels, tuple(value for value, is_used in zip(values, used, strict=True) if is_used)


def label_codes(series: pd.Series, target: Field, classes: tuple[Value, ...]) -> np.ndarray:
    """Each row's class as an index into `classes`, or NO_LABEL, or NEW_LABEL for one that is not among them."""
    if target.cuts and (numbers := _measurements(series, target)) is not None:
        codes, values = bin_codes(target, numbers), list[Value](names_in_use(target, classes))
        found = match_values(classes, values)
    else:
        is_written = target.kind == "number" and kind_of(series) == "category"  # as in "3 stars"
        numbers = _measurements(series, target) if is_written else None
        codes, values = to_codes(series if numbers is None else pd.Series(numbers))
        if target.cuts:
            own_names = dict[Value, Value](zip(class_names(target), names_in_use(target, classes), strict=True))
            values = [own_names.get(value, value) for value in values]
        found = list(map(Categories(classes, target.markers, target.spellings).index_of, values))
    actual = np.array([*({UNSEEN: NEW_LABEL, GAP: NO_LABEL}.get(at, at) for at in found), NO_LABEL])[codes]
    if (actual == NO_LABEL).all():
        raise DataError(f"No row has a class in {target.name!r}, so there is nothing to check against.")
    if (actual < 0).all():
        raise DataError(
            f"No class in {target.name!r} matches the tree's: the table has {values[codes[actual.argmin()]]!r}, and "
            f"the tree has {', '.join(map(repr, classes[:10]))}. Spell the classes as in the training table."
        )
    return actual


def _measurements(series: pd.Series, target: Field) -> np.ndarray | None:
    """None where the column holds other text, such as the names of the bins."""
    try:
        return to_numbers(series, target)
    except DataError:
        return None
