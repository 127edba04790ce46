"""A model's columns, taken from a table to be tested or scored."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from id3core.data.columns import Column
from id3core.data.read.values.words import respelled


def cell_reader(table: pd.DataFrame, labels: dict[str, Any]) -> Callable[[Column], pd.Series]:
    """Gives each column's cells. `labels` says what the table calls them.

    A table from `read_table` holds words as someone saved them, such as TRUE for True. They get their training
    spelling, as if the file had been read with `like`. Any other DataFrame is taken as it is.
    """
    from_file = "declared" in table.attrs
    plain = pd.DataFrame(table, copy=False) if table.attrs else table  # pandas copies attrs for each column

    def cells_of(column: Column) -> pd.Series:
        cells = plain[labels[column.name]]
        return _as_in_training(cells, column) if from_file and isinstance(cells.dtype, pd.CategoricalDtype) else cells

    return cells_of


def _as_in_training(cells: pd.Series, column: Column) -> pd.Series:
    values = cells.dtype.categories.tolist()
    if column.kind != "category" or set(column.values).issuperset(values):
        return cells
    changes = respelled(list(map(str, values)), list(map(str, column.values)), is_target=False)
    return cells.map(lambda value: changes.get(value, value), na_action="ignore") if changes else cells
