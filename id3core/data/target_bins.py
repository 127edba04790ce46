"""Cutting a measurement into ranges, to predict them as classes."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from id3core.data.bins import cuts_at, equal_count_positions
from id3core.data.cells import to_numbers, value_text
from id3core.data.frames import as_frame, attach, schema_of
from id3core.data.matching import no_such_column
from id3core.data.schema import Field, Value
from id3core.data.spoken import with_marks, with_unit
from id3core.errors import DataError


def bin_target(table: Any, target: Any, n_classes: int, like: Any = None) -> pd.DataFrame:
    """A copy whose target is cut into classes of equal count. For test rows, `like` is the unbinned training table.

    A model trained on the copy keeps the cuts, and bins the target of any table that it is tested on.
    """
    table = as_frame(table)
    source = table if like is None else as_frame(like)
    if not isinstance(n_classes, Integral):
        raise DataError(f"The number of classes must be a whole number, not {n_classes!r}.")
    for frame in (table, source):
        if target not in frame.columns:
            raise no_such_column(str(target), list(map(str, frame.columns)), "the target")
    field = schema_of(source[[target]]).fields[0]
    numbers = to_numbers(source[target], field) if field.kind != "category" else np.empty(0)
    ordered = np.sort(numbers[np.isfinite(numbers)])
    if not len(ordered) or ordered[0] == ordered[-1] or n_classes < 2:
        raise DataError(f"{target!r} cannot be cut into {n_classes} classes. That needs a column of different numbers.")
    cuts = cuts_at(ordered, equal_count_positions(ordered, n_classes), field.kind or "number")
    field = replace(field, cuts=tuple(cuts.tolist()))
    binned = table.copy(deep=False)
    binned[target] = pd.Categorical.from_codes(bin_codes(field, to_numbers(table[target], field)), class_names(field))
    attach(binned, schema_of(table).with_fields(field))
    return binned


def class_names(target: Field) -> list[str]:
    """Lowest first, as in "up to $1,200", "$1,200 to $2,500" and "over $2,500". A cut belongs to the range below it."""
    if target.kind in (None, "number"):
        return _ranges([with_unit(target, with_marks(cut)) for cut in target.cuts])
    return _ranges([value_text(cut, target.kind or "number") for cut in target.cuts])


def numbered_names(target: Field) -> list[str]:
    """What the models of format versions 1 and 2 call the same ranges, as in "1: up to 1200"."""
    ranges = _ranges([value_text(cut, target.kind or "number") for cut in target.cuts])
    digits = len(str(len(ranges)))
    return [f"{number:0{digits}}: {text}" for number, text in enumerate(ranges, 1)]


def names_in_use(target: Field, classes: Sequence[Value]) -> list[str]:
    """Every range's name, in the style of a model's own classes."""
    numbered = numbered_names(target)
    return numbered if classes[0] in numbered else class_names(target)


def _ranges(cuts: list[str]) -> list[str]:
    between = [f"{low} to {high}" for low, high in pairwise(cuts)]
    return [f"up to {cuts[0]}", *between, f"over {cuts[-1]}"]


def bin_codes(target: Field, numbers: np.ndarray) -> np.ndarray:
    """Each number's index into `class_names`, with -1 for a gap."""
    return np.where(np.isnan(numbers), -1, np.searchsorted(target.cuts, numbers))
