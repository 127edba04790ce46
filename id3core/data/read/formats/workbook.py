"""xlsx, xls and ods workbooks."""

import io
import zipfile
import zlib
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import ParseError

import numpy as np
import python_calamine as calamine

from id3core import limits
from id3core.data.matching import name_key
from id3core.data.read.formats.sheet_xml import ods_merged_cells, percent_columns, survey
from id3core.data.read.formats.typed import column_of, text_of
from id3core.data.read.grid import Grid, name_rows, quoted, shown
from id3core.data.read.layout.top import find_layout, sample_size
from id3core.data.read.options import ReadOptions
from id3core.data.schema import Schema
from id3core.errors import DataError
from id3core.wording import listed

Cells = list[list[Any]]
Sheet = tuple[str, tuple[int, int], Cells]  # its name, the row and column at which its cells start, and the cells


def read_workbook(data: bytes, options: ReadOptions, expected: Schema | None) -> Grid:
    try:
        surveyed = survey(data) if data.startswith(b"PK") else []
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        tabs = [tab for tab in book.sheets_metadata if tab.typ == calamine.SheetTypeEnum.WorkSheet]
        name, (top, left), cells = _choose_sheet(data, book, tabs, options.sheet)
        wants_signs = surveyed and expected and any(field.unit == "%" for field in expected.fields)
        percentages = percent_columns(data, book.sheet_names.index(name)) if wants_signs else set()
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, ParseError, KeyError) as error:
        raise DataError(
            f"The file cannot be opened as a workbook ({error}). If it has a password, remove it; or save it again."
        ) from None
    skipped = max(options.skip_rows or 0, top)
    cells = cells[skipped - top :]
    if not cells:
        raise DataError(f"The sheet {shown(name)} is empty. Choose another sheet or file.")
    notes = [*dict(zip(book.sheet_names, surveyed, strict=False)).get(name, []), *_clear_errors(cells, skipped)]
    head = [[text_of(cell) for cell in row] for row in cells[: sample_size(len(cells[0]))]]
    layout = find_layout(head, options, expected, skipped)
    body = cells[layout.body :]
    if expected and percentages:
        _write_percentages(body, layout.header, {at - left for at in percentages}, expected)
    columns = [column_of(column) for column in zip(*body, strict=True)]
    rows = np.arange(len(body)) + skipped + layout.body + 1
    options, sheets = replace(layout.options, sheet=name), [tab.name for tab in tabs]
    return Grid(layout.header, columns, rows, options, f"the sheet {shown(name)}", layout.notes + notes, sheets)


def _write_percentages(body: Cells, header: list[str] | None, shown_so: set[int], training: Schema) -> None:
    """Where training had 12%, a cell that the sheet shows as 12% becomes that text, so its scale is plain."""
    with_sign = {name_key(field.name) for field in training.fields if field.unit == "%"}
    for at, name in enumerate(header or ()):
        if at in shown_so and name_key(name) in with_sign:
            for row in body:
                if type(row[at]) is float:
                    row[at] = f"{text_of(round(row[at] * 100, 8))}%"


def _clear_errors(cells: Cells, skipped: int) -> list[str]:
    """Empties each cell that holds an error such as #DIV/0!, and gives a note if there were any."""
    faulty = [at for at, row in enumerate(cells) if calamine.CellError in map(type, row)]
    errors = sorted({cell.value for at in faulty for cell in cells[at] if type(cell) is calamine.CellError})
    for at in faulty:
        cells[at] = ["" if type(cell) is calamine.CellError else cell for cell in cells[at]]
    rows = name_rows([skipped + at + 1 for at in faulty])
    return [f"Cells with the error {listed(errors, most=5)} are missing ({rows})."] if faulty else []


def _choose_sheet(data: bytes, book: Any, tabs: list[Any], wanted: str | int | None) -> Sheet:
    """The default is the one with most filled cells."""
    names = [tab.name for tab in tabs]
    if wanted is None:
        choices = [tab.name for tab in tabs if tab.visible == calamine.SheetVisibleEnum.Visible] or names
    elif isinstance(wanted, int):
        choices = names[wanted : wanted + 1]
    else:
        choices = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
    if not choices:
        raise DataError(f"There is no sheet {shown(wanted)}. Choose from {quoted(names, most=20)}.")
    loaded = (_load(data, book, name) for name in choices)
    return max(loaded, key=lambda sheet: sum(len(row) - row.count("") for row in sheet[2]))


def _load(data: bytes, book: Any, name: str) -> Sheet:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges or []
    except calamine.MergedCellsNotSupported:  # ods
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        merged = ods_merged_cells(data, book.sheet_names.index(name))
    limits.check_shape(sheet.height, min(sheet.width, limits.MAX_COLUMNS))
    cells = sheet.to_python(preserve_errors=True)
    top, left = sheet.start or (0, 0)
    tall = sorted((first - top, last - top, at - left) for (first, at), (last, end) in merged if at == end)
    wide = {first - top for (first, at), (_, end) in merged if at < end}
    if tall and tall[0][0] >= 0 and tall[0][0] in wide:
        _lower_names(cells, *tall[0][:2])
    for first, last, column in tall:  # A cell merged down several rows is the value of each.
        if first > 0 and 0 <= column < sheet.width:
            for row in cells[first + 1 : last + 1]:
                row[column] = row[column] or cells[first][column]
    return name, (top, left), cells


def _lower_names(cells: Cells, first: int, last: int) -> None:
    """A header of several rows, with cells merged across and down, becomes one row of each column's lowest name."""
    columns = list(zip(*cells[first : last + 1], strict=True))
    at_top = all(row.count("") > len(row) / 2 for row in cells[:first])
    has_group = any(column[-1] and not column[0] for column in columns)
    if at_top and has_group and last < len(cells) and all(type(cell) is str for cell in cells[first]):
        names = [next(filter(None, reversed(column)), "") for column in columns]
        cells[first : last + 1] = [*([""] * len(names) for _ in range(first, last)), names]
