"""How a table to be scored differs from the training table."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from id3core.data.columns import Column
from id3core.data.frames import without_attrs
from id3core.errors import DataError
from id3core.tree.fitted import NEW_LABEL, FittedTree, Rows, as_table
from id3core.wording import listed

HEADINGS = ["column", "what differs", "examples", "rows affected"]
N_EXAMPLES = 5
UNUSED = " (the tree does not ask about this column)"

# What differs, examples of it, and how many rows have it.
Finding = tuple[str, str, int]


def differences(fitted: FittedTree, rows: Rows) -> pd.DataFrame:
    """One row per difference, those that can change a prediction first. A table that cannot be scored is no error."""
    table = without_attrs(as_table(rows))
    labels, used = fitted.find_columns(table), {column.name for column in fitted.used_columns}
    found = [
        (column.name, "lacking, and the tree needs it", _spare(table, labels.values()), len(table))
        for column in fitted.used_columns
        if column.name not in labels
    ]
    for column in sorted(fitted.columns, key=lambda column: column.name not in used):
        if column.name in labels:
            remark = "" if column.name in used else UNUSED
            findings = _compare(column, table[labels[column.name]])
            found += [(column.name, what + remark, examples, count) for what, examples, count in findings]
        elif column.name not in used:
            found.append((column.name, "lacking" + UNUSED, "", 0))
    if fitted.classes and fitted.target in labels:
        found += [(fitted.target, *finding) for finding in _new_classes(fitted, table, table[labels[fitted.target]])]
    return pd.DataFrame(found, columns=HEADINGS).astype({"rows affected": np.int64})


def unchecked_note(fitted: FittedTree) -> str:
    """A saved model keeps no values of a column that its tree never asks about, so nothing there can look new."""
    used = {column.name for column in fitted.used_columns}
    names = [one.name for one in fitted.columns if not (one.values or one.span or one.name in used)]
    if not names:
        return ""
    return (
        f"The values in {listed(names, most=N_EXAMPLES)} were not compared with training. The tree does not ask about "
        f"{'it' if len(names) == 1 else 'them'}, so the saved model does not know what training had there."
    )


def _spare(table: pd.DataFrame, matched: Iterable[object]) -> str:
    """A lacking column has often been renamed."""
    taken = set(matched)
    spare = [str(label) for label in table.columns if label not in taken]
    return f"the table also has: {_listed(spare)}" if spare else ""


def _compare(column: Column, cells: pd.Series) -> Iterator[Finding]:
    try:
        gaps = column.gaps_in(cells)
    except DataError as error:
        yield f"cannot be read as {column.kind}s", str(error), len(cells)
        return
    if column.kind == "category":
        # A saved model has no values of a column that the tree does not ask about.
        if column.values and (new := column.encode(cells) == column.unseen_code).any():
            yield "new categories", _commonest(cells[new]), int(new.sum())
    elif column.span is not None:
        yield from _out_of_range(column, column.numbers_in(cells), *column.span)
    if gaps.any() and (not column.gaps or (gaps.all() and len(gaps) > 1)):
        what = "every cell is empty" if column.gaps else "empty cells, where training had none"
        yield what, "" if column.fill is None else f"filled with {column.fill_text}", int(gaps.sum())


def _out_of_range(column: Column, numbers: np.ndarray, low: float, high: float) -> Iterator[Finding]:
    if len(below := numbers[numbers < low]):
        examples = _listed([column.text(number) for number in np.unique(below)[: N_EXAMPLES + 1]], count=False)
        yield f"below the lowest training value, {column.text(low)}", examples, len(below)
    if len(above := numbers[numbers > high]):
        examples = _listed([column.text(number) for number in np.unique(above)[::-1][: N_EXAMPLES + 1]], count=False)
        yield f"above the highest training value, {column.text(high)}", examples, len(above)


def _new_classes(fitted: FittedTree, table: pd.DataFrame, cells: pd.Series) -> Iterator[Finding]:
    try:
        new = fitted.label_codes(table) == NEW_LABEL
    except DataError:  # no row has a known class
        new = cells.notna().to_numpy()
    if new.any():
        yield "new classes, which the tree never predicts", _commonest(cells[new]), int(new.sum())


def _commonest(cells: pd.Series) -> str:
    return _listed(cells.astype(str).value_counts().index.tolist())


def _listed(texts: list[str], count: bool = True) -> str:
    more = len(texts) - N_EXAMPLES
    return ", ".join(texts[:N_EXAMPLES]) + ("" if more <= 0 else f" and {more:,} more" if count else ", …")
