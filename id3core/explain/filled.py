"""Which of some rows' cells were empty on the way to a node, and what the tree made of them."""

import numpy as np
import pandas as pd

from id3core.data.columns import Column
from id3core.explain.conditions import fill_text
from id3core.tree.fitted import FittedTree
from id3core.wording import listed

FILLED, GAPS = "filled", "gaps"


def filled_cells(fitted: FittedTree, node: int, rows: pd.DataFrame) -> pd.Series:
    """For each row, the gaps that the node's rule does not account for: "workclass as Private; age as 38.6".

    The name of the series is the heading to show it under.
    """
    shares_gaps = fitted.settings.missing == "share"
    labels = fitted.find_columns(rows)
    marks = np.full(len(rows), "", object)
    for column in _columns_asked(fitted, node):
        if column.fill is not None:
            mark = f"{column.name} as {fill_text(column)}"
        elif shares_gaps:
            mark = f"{column.name} is empty"
        else:
            continue  # the rule itself says where gaps go
        is_gap = column.gaps_in(rows[labels[column.name]])
        marks[is_gap] += f"; {mark}"
    heading = GAPS if shares_gaps else FILLED
    return pd.Series(marks, rows.index, dtype=str, name=heading).str.removeprefix("; ")


def shared_rows_note(fitted: FittedTree, node: int) -> str:
    """Why the rows that reach a node are not as many as the tree counts there. Empty if no row was shared."""
    names = [column.name for column in _columns_asked(fitted, node) if column.gaps]
    if fitted.settings.missing != "share" or not names:
        return ""
    return (
        f"The tree's own count differs, as training shared each row with no {listed(names, 'or')} among the branches, "
        "in fractions. Here such a row goes whole down the heaviest branch, as it does when it is predicted. "
        f"Any that came this way are marked under “{GAPS}”."
    )


def _columns_asked(fitted: FittedTree, node: int) -> list[Column]:
    above = fitted.tree.path(node)[:-1]
    return [fitted.columns[index] for index in dict.fromkeys(fitted.tree.column[above].tolist())]
