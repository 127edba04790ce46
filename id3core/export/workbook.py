"""Tables as Excel workbooks, made in memory. Text is always written as text, never as a formula, link or number."""

import io
import math
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from id3core.errors import DataError

MAX_ROWS = 1_048_575  # Excel's limit, less the heading
MAX_CELLS = 3_000_000  # The whole sheet is held in memory, at about 200 bytes a cell.
MAX_TEXT = 32_767  # Excel's limit on one cell
EXACT_BELOW = 10**15  # Excel keeps 15 digits of a number.
LONGEST_CODE = 10**20
# Every system has Arial or its twin. A font that is swapped for another changes the widths, and stretches pictures.
FONT: dict[str, Any] = {"font_name": "Arial", "font_size": 10}
HEADING = {"bold": True, "font_color": "#ffffff", "bg_color": "#24415f", "valign": "vcenter"}
_FIRST_MONTH = (1900, 3)  # Spreadsheets disagree about earlier days, or have none.
_CELLS_THAT_SET_A_WIDTH = 200


def to_xlsx(frame: pd.DataFrame, sheet_name: str = "Rows") -> bytes:
    """One sheet without the index, under a heading that stays in view and has filters."""
    if len(frame) > MAX_ROWS or frame.size > MAX_CELLS:
        raise DataError(
            f"The table has {len(frame):,} rows and {frame.size:,} cells, and a workbook takes at most {MAX_ROWS:,} "
            f"rows and {MAX_CELLS:,} cells. Save it as CSV."
        )
    return workbook_bytes(lambda book: _add_table(book, sheet_name, pd.DataFrame(frame, copy=False)))


def workbook_bytes(fill: Callable[[Workbook], None]) -> bytes:
    """The file of a new workbook, once `fill` has added its sheets."""
    file = io.BytesIO()
    # Without `in_memory`, the rows would pass through temporary files.
    book = Workbook(file, {"in_memory": True, "default_format_properties": FONT})
    fill(book)
    book.close()
    return file.getvalue()


def write_cell(sheet: Worksheet, row: int, column: int, value: Any, style: Format | None = None) -> None:
    """Write a value as what it is. One that a spreadsheet would change, such as a 19-digit number, becomes text."""
    if isinstance(value, np.number | np.bool_):
        value = value.item()
    if isinstance(value, float) and EXACT_BELOW <= abs(value) < LONGEST_CODE and value.is_integer():
        value = int(value)  # a long code, which one gap in its column has made a float
    if isinstance(value, bool):
        sheet.write_boolean(row, column, value, style)
    elif _is_exact_number(value):
        sheet.write_number(row, column, value, style)
    elif value is None or pd.isna(value) is True:
        sheet.write_blank(row, column, None, style)
    elif sheet.write_string(row, column, str(value), style):
        raise DataError(
            f"The cell in row {row + 1:,}, column {column + 1:,} is longer than the {MAX_TEXT:,} characters that a "
            "workbook's cell takes. Save the table as CSV."
        )


def _is_exact_number(value: Any) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    if isinstance(value, Decimal):
        return value.is_finite() and len(value.as_tuple().digits) <= 15
    return isinstance(value, int) and abs(value) < EXACT_BELOW


def _time_pattern(value: Any) -> str | None:
    """How to show a date, time or duration. None for other values, and for those that a spreadsheet cannot hold."""
    if value is pd.NaT or not isinstance(value, date | time | timedelta) or getattr(value, "tzinfo", None):
        return None
    if isinstance(value, timedelta):
        return "[h]:mm:ss" if value >= timedelta(0) else None
    if isinstance(value, time):
        return "hh:mm:ss"
    if (value.year, value.month) < _FIRST_MONTH:
        return None
    return "yyyy-mm-dd hh:mm:ss" if isinstance(value, datetime) and value.time() != time() else "yyyy-mm-dd"


def _decimal_pattern(value: Any) -> str | None:
    """A Decimal shows the places that it has: 1.10, and not 1.1."""
    if not isinstance(value, Decimal):
        return None
    places = len(f"{value:f}".partition(".")[2])
    return "0." + "0" * places if places else None


def _add_table(book: Workbook, name: str, frame: pd.DataFrame) -> None:
    sheet, heading = book.add_worksheet(name), book.add_format(HEADING)
    style_of = cache(lambda pattern: book.add_format({"num_format": pattern}) if pattern else None)
    for column, (label, series) in enumerate(frame.items()):
        # By way of text, a float32 0.3 stays 0.3 and does not become 0.30000001.
        values = (series.astype(str).astype(float) if series.dtype == np.float32 else series).tolist()
        write_cell(sheet, 0, column, str(label), heading)
        for row, value in enumerate(values, 1):
            if pattern := _time_pattern(value):
                sheet.write_datetime(row, column, value, style_of(pattern))
            else:
                write_cell(sheet, row, column, value, style_of(_decimal_pattern(value)))
        longest = max((len(str(value)) for value in values[:_CELLS_THAT_SET_A_WIDTH]), default=0)
        sheet.set_column(column, column, min(max(longest + 2, len(str(label)) + 4), 60))
    sheet.freeze_panes(1, 0)
    sheet.repeat_rows(0)
    if len(frame.columns):
        sheet.autofilter(0, 0, len(frame), len(frame.columns) - 1)
