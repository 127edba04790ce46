"""xlsx, xls and ods workbooks."""

import datetime
import io
import re
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np
import pyarrow as pa
import python_calamine as calamine

from id3core import limits
from id3core.data.read.grid import Column, Grid, listed, shown
from id3core.data.read.layout.top import find_layout, sample_size
from id3core.data.read.options import ReadOptions
from id3core.data.read.schema import Schema
from id3core.errors import DataError

_BYTES_PER_CELL = 32


def read_workbook(data: bytes, options: ReadOptions, expected: Schema | None) -> Grid:
    try:
        _check_extents(data)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        tabs = [tab for tab in book.sheets_metadata if tab.typ == calamine.SheetTypeEnum.WorkSheet]
        name, top, cells = _choose_sheet(book, tabs, options.sheet)
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        raise DataError(
            f"The file cannot be opened as a workbook ({error}). If it has a password, remove it; or save it again."
        ) from None
    skipped = max(options.skip_rows or 0, top)
    cells = cells[skipped - top :]
    if not cells:
        raise DataError(f"The sheet {shown(name)} is empty. Choose another sheet or file.")
    head = [[_text(cell) for cell in row] for row in cells[: sample_size(len(cells[0]))]]
    layout = find_layout(head, options, expected, skipped)
    body = cells[layout.body :]
    columns = [_column(column) for column in zip(*body, strict=True)]
    rows = np.arange(len(body)) + skipped + layout.body + 1
    options, sheets = replace(layout.options, sheet=name), [tab.name for tab in tabs]
    return Grid(layout.header, columns, rows, options, f"the sheet {shown(name)}", layout.notes, sheets)


def _check_extents(data: bytes) -> None:
    """A sheet is loaded as one rectangle, so a single cell in its far corner would take gigabytes."""
    if not data.startswith(b"PK"):
        return
    archive = zipfile.ZipFile(io.BytesIO(data))
    for path in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
        with archive.open(path) as sheet:
            stated = re.findall(rb'<dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"', sheet.read(4096))
            if stated and _fits(stated):
                continue
            # The stated size counts cells that are only formatted.
            sheet.seek(0)
            corners = []
            while block := sheet.read(1 << 22):
                if cells := re.findall(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)>', block):
                    corners += [cells[-1], max(cells, key=lambda cell: (len(cell[0]), cell[0]))]
        if corners and not _fits(corners):
            raise DataError(
                "A sheet spans more cells than the limit of "
                f"{limits.MAX_UNPACKED_BYTES // _BYTES_PER_CELL:,}. Delete any stray cells far from the table, "
                "or save it as CSV."
            )


def _fits(cells: list[tuple[bytes, bytes]]) -> bool:
    width = max(reduce(lambda number, letter: number * 26 + letter - 64, letters, 0) for letters, _ in cells)
    return width * max(int(row) for _, row in cells) * _BYTES_PER_CELL <= limits.MAX_UNPACKED_BYTES


def _choose_sheet(book: Any, tabs: list[Any], wanted: str | int | None) -> tuple[str, int, list[list[Any]]]:
    """A sheet's name, the number of empty rows above its cells, and the cells. The default has most filled cells."""
    names = [tab.name for tab in tabs]
    if wanted is None:
        choices = [tab.name for tab in tabs if tab.visible == calamine.SheetVisibleEnum.Visible] or names
    elif isinstance(wanted, int):
        choices = names[wanted : wanted + 1]
    else:
        choices = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
    if not choices:
        raise DataError(f"There is no sheet {shown(wanted)}. Choose from {listed(map(shown, names), most=20)}.")
    loaded = (_load(book, name) for name in choices)
    return max(loaded, key=lambda sheet: sum(len(row) - row.count("") for row in sheet[2]))


def _load(book: Any, name: str) -> tuple[str, int, list[list[Any]]]:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges or []
    except calamine.MergedCellsNotSupported:  # ods
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
    limits.check_shape(sheet.height, min(sheet.width, limits.MAX_COLUMNS))
    cells = sheet.to_python()
    top, left = sheet.start or (0, 0)
    # A cell merged down several rows is the value of each.
    for (first, column), (last, last_column) in merged:
        if column == last_column and first > top and 0 <= column - left < sheet.width:
            for row in cells[first - top + 1 : last - top + 1]:
                row[column - left] = cells[first - top][column - left]
    return name, top, cells


def _column(cells: Sequence[Any]) -> Column:
    types = set(map(type, cells))
    if types == {str}:
        return pa.chunked_array([cells], pa.string())
    if types <= {float, int, str} and not any(cell for cell in cells if type(cell) is str):
        return pa.chunked_array([[None if cell == "" else float(cell) for cell in cells]], pa.float64())
    return pa.chunked_array([[_text(cell) for cell in cells]], pa.string())


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        # A fourth decimal keeps the number 1.234 from being taken for text with a thousands point.
        return re.sub(r"^(-?[1-9]\d{0,2}\.\d{3})$", r"\g<1>0", repr(cell).removesuffix(".0"))
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    return str(cell)
