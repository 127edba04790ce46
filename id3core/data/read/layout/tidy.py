"""Dropping the rows and columns of a grid that are not data."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from id3core.data.read.grid import Column, Grid, flags, shown, texts, trimmed
from id3core.data.read.layout.blocks import drop_workings
from id3core.data.read.layout.header import is_word
from id3core.data.read.layout.top import is_comment, is_labelled, is_remark
from id3core.data.schema import Field
from id3core.data.texts import read_texts
from id3core.wording import count

_TOTAL = re.compile(
    r"(?i)((grand|sub) ?)?(totals?|totale|totaal|sum|summe|suma|gesamt|average|mean|итого|合计|合計)( général)?:?"
)
_ROW_NUMBER_NAME = re.compile(r"(?i)|#|unnamed: 0|rownames|__index_level_0__")
_MOST_GAPS_IN_TABLE = 0.3


def drop_other_rows(grid: Grid, is_whole: bool = True) -> None:
    """Drop empty rows, comments, repeats of the header, and totals, workings or remarks at the end."""
    thin = rows_equal_to(grid.columns[1:], [""] * (len(grid.columns) - 1), len(grid.rows))
    firsts = dict(zip(thin.tolist(), texts(grid.columns[0].take(thin)) if len(thin) else [], strict=True))
    empty = [at for at, text in firsts.items() if not text]
    remarks = _remarks(grid, firsts) if len(grid.columns) > 1 else []
    what = " and ".join(name for name, found in (("empty rows", empty), ("remarks", remarks)) if found)
    grid.drop_rows(sorted(empty + remarks), what)
    drop_workings(grid)
    if grid.header and len(grid.header) > 1:
        grid.drop_rows(rows_equal_to(grid.columns, grid.header, len(grid.rows)), "repeats of the header")
    while len(grid.rows) > 2 and _ends_in_total(grid, is_whole):
        grid.drop_rows([len(grid.rows) - 1], "a row of totals")


def rows_equal_to(columns: Sequence[Column], cells: Sequence[str], n_rows: int) -> np.ndarray:
    """Positions of the rows with these cells. Each column is searched only where the ones before it matched."""
    found = np.arange(n_rows, dtype=np.int32)
    pairs = sorted(zip(columns, cells, strict=True), key=lambda pair: not pa.types.is_dictionary(pair[0].type))
    for column, cell in pairs:  # packed columns first, as they are the quickest to search
        if len(found):
            found = found[_equals(column if len(found) == n_rows else column.take(found), cell)]
    return found


def _equals(column: Column, text: str) -> np.ndarray:
    """Which cells hold a text, padding aside."""
    if pa.types.is_dictionary(column.type) and not column.null_count:
        found = [flags(pc.equal(trimmed(chunk.dictionary), text)).take(chunk.indices) for chunk in column.chunks]
        return np.concatenate([np.zeros(0, bool), *found])
    if pa.types.is_floating(column.type):
        return flags(column.is_null()) & (text == "")
    return flags(pc.equal(trimmed(column), text))


def _remarks(grid: Grid, firsts: dict[int, str]) -> list[int]:
    """Of the rows with only a first cell, the comments and the notes below the table."""
    last = len(grid.rows) - 1
    while last in firsts:
        last -= 1
    sample = [text for at, text in enumerate(texts(grid.columns[0][:200])) if at not in firsts] if firsts else []
    if any(map(is_remark, sample)):
        return []
    apart = min((at for at, text in firsts.items() if at > last and not text), default=len(grid.rows))
    below = [at for at, text in firsts.items() if at > last >= 0 and text and (at > apart or is_labelled(text))]
    return sorted({at for at, text in firsts.items() if is_comment(text)}.union(below))


def _ends_in_total(grid: Grid, is_whole: bool) -> bool:
    """Whether the last row's only word is "Total" or the like, and its gaps or its sums bear that out."""
    columns = grid.columns[:50]
    cells = [texts(column[-1:])[0] for column in columns]
    words = [at for at, cell in enumerate(cells) if is_word(cell)]
    if len(words) != 1 or len(cells) == 1 or not _TOTAL.fullmatch(label := cells[words[0]]):
        return False
    if _equals(columns[words[0]], label).sum() > 1:
        return False
    is_mean = label.lower().startswith(("average", "mean"))
    if not is_whole and not is_mean:  # a piece of a file cannot be added up
        return True
    # "Average" is as often a grade as a summary.
    summed = (column for column, cell in zip(columns, cells, strict=True) if cell not in ("", label))
    return (words == [0] and "" in cells and not is_mean) or any(_sums_up(column, is_mean) for column in summed)


def _sums_up(column: Column, is_mean: bool) -> bool:
    numbers = read_texts(Field("", "number", unit=None), trimmed(column).combine_chunks())
    above, last = numbers[:-1][~np.isnan(numbers[:-1])], numbers[-1]
    summary = above.sum() / (max(len(above), 1) if is_mean else 1)
    return bool(last != 0 and last not in above and np.isclose(last, summary, rtol=0.002))


def drop_empty_columns(grid: Grid, keep: int | None) -> None:
    """Drop columns with no name and no cells, as trailing separators leave. A headerless file may `keep` a width."""
    names = grid.header or [""] * len(grid.columns)
    unnamed = (at for at, name in enumerate(names) if not name and not any(texts(grid.columns[at][:5])))
    empty = [at for at in unnamed if _equals(grid.columns[at], "").all()]
    if keep and not grid.header and len(names) - len(empty) < keep:
        empty = [at for at in empty if at >= keep]
    if empty:
        grid.notes.append(f"Skipped {count(len(empty), 'empty column')}.")
        grid.n_beside = _n_beside(grid, empty) if grid.header else 0
        grid.keep_columns(sorted(set(range(len(names))) - set(empty)))


def _n_beside(grid: Grid, empty: list[int]) -> int:
    """How many columns stand past an empty one and fill only some of the rows, as sums beside a table do."""
    n_beside = n_thin = 0
    for at in range(len(grid.columns) - 1, 1, -1):
        if at in empty:
            n_beside = n_thin
        elif _equals(grid.columns[at], "").mean() > _MOST_GAPS_IN_TABLE:
            n_thin += 1
        else:
            break
    return n_beside if len(grid.columns) - len(empty) - n_beside > 1 else 0


def has_row_numbers(grid: Grid) -> bool:
    """Whether the first column is the unnamed index that pandas, R and spreadsheets write."""
    if not grid.header or len(grid.header) < 2 or not _ROW_NUMBER_NAME.fullmatch(grid.header[0]):
        return False
    cells = trimmed(grid.columns[0])
    found = pc.all(pc.ascii_is_decimal(cells)).as_py() and pc.count_distinct(cells).as_py() == len(cells)
    if found:
        name = f", {shown(grid.header[0])}," if grid.header[0] else ""
        grid.notes.append(f"Skipped the first column{name} because it only numbers the rows.")
    return bool(found)
