"""Turning a measurement into classes, so that it can be a target."""

from typing import Any

import numpy as np
import pandas as pd

from id3core.data.bins import cuts_at, equal_count_positions
from id3core.data.cells import date_text, kind_of, number_text, to_numbers
from id3core.errors import DataError


def bin_target(table: pd.DataFrame, target: Any, n_classes: int, like: pd.DataFrame | None = None) -> pd.DataFrame:
    """A copy whose target is cut into classes of equal count. For test rows, `like` is the unbinned training table."""
    source = (table if like is None else like)[target]
    kind = kind_of(source)
    numbers = to_numbers(source, kind) if kind != "category" else np.empty(0)
    ordered = np.sort(numbers[np.isfinite(numbers)])
    if not len(ordered) or ordered[0] == ordered[-1] or n_classes < 2:
        raise DataError(f"{target!r} cannot be cut into {n_classes} classes. That needs a column of different numbers.")
    cuts = cuts_at(ordered, equal_count_positions(ordered, n_classes), kind)
    texts = [date_text(cut) if kind == "date" else number_text(cut) for cut in cuts]
    spans = [f"up to {texts[0]}", *map("{} to {}".format, texts, texts[1:]), f"over {texts[-1]}"]
    # Numbered, so that sorting the classes as text keeps them in order.
    names = [f"{number:0{len(str(len(spans)))}}: {span}" for number, span in enumerate(spans, 1)]
    cells = to_numbers(table[target], kind)
    binned = table.copy(deep=False)
    binned[target] = pd.Categorical.from_codes(np.where(np.isnan(cells), -1, cuts.searchsorted(cells)), names)
    return binned
