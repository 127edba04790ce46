"""Turning a measurement into classes, so that it can be a target."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from id3core.data.bins import cuts_at, equal_count_positions
from id3core.data.cells import to_numbers, value_text
from id3core.data.frames import as_frame, attach, schema_of
from id3core.data.schema import Field
from id3core.errors import DataError


def bin_target(table: Any, target: Any, n_classes: int, like: Any = None) -> pd.DataFrame:
    """A copy whose target is cut into classes of equal count. For test rows, `like` is the unbinned training table.

    A model trained on the copy keeps the cuts, and bins the target of any table that it is tested on.
    """
    table = as_frame(table)
    source = table if like is None else as_frame(like)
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
    """Numbered, so that sorting the classes as text keeps them in order."""
    texts = [value_text(cut, target.kind or "number") for cut in target.cuts]
    spans = [f"up to {texts[0]}", *map("{} to {}".format, texts, texts[1:]), f"over {texts[-1]}"]
    return [f"{number:0{len(str(len(spans)))}}: {span}" for number, span in enumerate(spans, 1)]


def bin_codes(target: Field, numbers: np.ndarray) -> np.ndarray:
    """Each number's index into `class_names`, with -1 for a gap."""
    return np.where(np.isnan(numbers), -1, np.searchsorted(target.cuts, numbers))
