"""Telling the table from the sums and other tables that people put under it, past an empty row."""

import re
from itertools import groupby

import numpy as np

from id3core.data.read.grid import Grid, Row, texts
from id3core.data.read.layout.header import columns_of, header_odds, is_quantity_column, is_word
from id3core.data.read.values.kinds import is_quantity

_FEWEST_ROWS = 5  # of a table, with its header
_MOST_GAPS = 3  # a file with more empty rows than this between its rows of data uses them as spacing
_MOST_WORKINGS = 50  # rows. More than this may be data, so skipping them deserves a warning
_ROWS_COMPARED, _COLUMNS_COMPARED = 50, 50
_SUMMARY = re.compile(
    r"(?i)(total|sum|average|mean|median|min(imum)?|max(imum)?|count|sd|st(d|andard)?[. ]*(dev\w*)?|variance)\.?:?"
)


def end_of_first_table(rows: list[Row]) -> int:
    """Where a file's first rows stop being its first table and the titles above that. It may be their end.

    A small table above a far longer one only describes it.
    """
    runs = groupby(range(len(rows)), key=lambda at: any(rows[at]))
    blocks = [list(places) for is_filled, places in runs if is_filled]
    for place, block in enumerate(blocks[:-1]):
        longest_below = max(map(len, blocks[place + 1 :]))
        own = [rows[at] for at in block if sum(map(bool, rows[at])) > 1]
        if len(own) >= _FEWEST_ROWS and longest_below <= 3 * len(own) and _is_table(own):
            return block[-1] + 1
    return len(rows)


def _is_table(rows: list[Row]) -> bool:
    """Two columns may be a list of details, such as the author and the date, unless one holds numbers under a name."""
    if len(set(map(len, rows))) > 1 or header_odds(rows[0], rows[1:]) <= 3:
        return False
    columns = [column for column in columns_of(rows[1:]) if any(column)]
    return len(columns) > 2 or any(all(map(is_quantity, column)) for column in columns)


def drop_workings(grid: Grid) -> None:
    """Drop all that follows an empty row, if it is not more of the same table. The empty rows are already gone."""
    starts = np.flatnonzero(np.diff(grid.rows) > 1) + 1
    for start in starts[starts >= _FEWEST_ROWS - 1][:_MOST_GAPS].tolist():
        above = _cells(grid, max(start - _ROWS_COMPARED, 0), start)
        below = _cells(grid, start, start + _ROWS_COMPARED)
        if _are_workings(below, columns_of(above), grid.header or []):
            dropped = np.arange(start, len(grid.rows))
            grid.drop_rows(dropped, "what stands below the table")
            grid.has_workings = True
            if len(dropped) > _MOST_WORKINGS:
                grid.losses.append(f"{grid.notes.pop()} If those rows are data, remove the empty row above them.")
            return


def _cells(grid: Grid, start: int, stop: int) -> list[Row]:
    columns = [texts(column[start:stop]) for column in grid.columns[:_COLUMNS_COMPARED]]
    return [list(row) for row in zip(*columns, strict=True)]


def _are_workings(rows: list[Row], table: list[tuple[str, ...]], header: Row) -> bool:
    """Whether they start with another header, or most of them do not fit the table's columns."""
    named = [bool(name) for name in header] or [False] * len(table)
    kinds = [_kind(column, is_named) for column, is_named in zip(table, named, strict=False)]
    own_names = {name.casefold() for name in header} - {""}
    for row in rows[:2]:
        if own_names == {cell.casefold() for cell in row} - {""}:  # files that were joined
            return False
        names = [
            cell.casefold() for cell, kind in zip(row, kinds, strict=True) if cell and kind in ("quantity", "empty")
        ]
        if len(set(names)) == len(names) > 1 and all(map(is_word, names)):
            return True
    misfits = [_is_misfit(row, kinds, table[0]) for row in rows]
    return misfits[0] and sum(misfits) > len(rows) / 2


def _kind(column: tuple[str, ...], is_named: bool) -> str:
    if not any(column):
        return "unknown" if is_named else "empty"
    if is_quantity_column(column):
        return "quantity"
    return "unknown" if any(map(is_quantity, column)) else "word"


def _is_misfit(row: Row, kinds: list[str], first_column: tuple[str, ...]) -> bool:
    """One odd cell in a full row is only a slip, unless it stands first, as a label does."""
    is_odd = {"quantity": is_word, "word": is_quantity, "empty": bool, "unknown": lambda cell: False}
    odd = [is_odd[kind](cell) for cell, kind in zip(row, kinds, strict=True)]
    if odd[0] or (_SUMMARY.fullmatch(row[0]) and row[0] not in first_column):
        return True
    n_filled, width = sum(map(bool, row)), len(kinds) - kinds.count("empty")
    is_new_label = bool(row[0]) and row[0] not in first_column
    if is_new_label and n_filled == 1 < width - 1:  # a title
        return True
    labels_repeat = kinds[0] == "word" and len(set(first_column)) <= len(first_column) / 2
    n_odd = sum(odd) + (is_new_label and labels_repeat)
    return n_odd > 1 or (n_odd == 1 and n_filled < width)
