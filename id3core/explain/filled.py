"""Which of some rows' cells were empty on the way to a node, and what the tree made of them."""

import numpy as np
import pandas as pd

from id3core.explain.conditions import fill_text
from id3core.tree.fitted import FittedTree


def filled_cells(fitted: FittedTree, node: int, rows: pd.DataFrame) -> pd.Series:
    """For each row, the fills in the columns that the node's rule names: "workclass as Private; age as 38.6"."""
    labels, texts = fitted.find_columns(rows), np.full(len(rows), "", object)
    for index in dict.fromkeys(fitted.tree.column[fitted.tree.path(node)[:-1]].tolist()):
        if (column := fitted.columns[index]).fill is not None:
            texts[column.gaps_in(rows[labels[column.name]])] += f"; {column.name} as {fill_text(column)}"
    return pd.Series(texts, rows.index, dtype=str, name="filled").str.removeprefix("; ")
