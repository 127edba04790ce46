"""Finding a column's distinct values, quickly."""

from typing import Any

import numpy as np
import pandas as pd


def factorize(series: pd.Series) -> tuple[np.ndarray, Any]:
    """Each row's index into an array of values, with -1 for a gap."""
    array = series.array
    if isinstance(array, pd.Categorical):
        return array.codes, array.categories
    if series.dtype != object:
        return array.factorize()
    # Text that pandas has parsed repeats a few objects, and their addresses hash several times faster than they do.
    cells = np.asarray(array)
    if len(cells) < 10_000 or len(set(map(id, cells[:1000]))) > 500:
        return pd.factorize(cells)
    by_address, addresses = pd.factorize(np.frombuffer(cells.tobytes(), np.intp))
    some_row = np.empty(len(addresses), np.intp)
    some_row[by_address] = np.arange(len(cells))
    codes, values = pd.factorize(cells[some_row])
    return codes.take(by_address), values
