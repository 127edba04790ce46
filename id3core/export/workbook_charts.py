"""The summary's charts. They are the spreadsheet's own, so that they can be restyled or pasted into slides."""

from typing import Any

import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.chart import Chart
from xlsxwriter.worksheet import Worksheet

from id3core.export.handover import MOST_BARS, Handover
from id3core.export.workbook import FONT, HEADING, write_cell

_DATA = "Chart data"
_MAIN, _OTHER = "#1a8a7a", "#8b8f98"
_FONT = {"name": FONT["font_name"], "size": 8, "bold": False}
_SIZE = {"width": 355, "height": 310}
_GRID = {"visible": True, "line": {"color": "#e6e8ec"}}
_BARS_COLUMN = 5  # where the importances stand on the sheet of data, beside the curves


def add_charts(book: Workbook, summary: Worksheet, row: int, handover: Handover) -> None:
    """Draw the charts on `summary` from `row` down, and add a sheet with their figures."""
    data = book.add_worksheet(_DATA)
    data.set_column(0, _BARS_COLUMN + 1, 14)
    data.fit_to_pages(1, 1)
    curves = handover.gains_curves()
    curves.insert(0, "At random", curves.index)
    _write_shares(book, data, 0, curves.rename_axis("Rows picked"))
    summary.insert_chart(row, 0, _gains_chart(book, curves), {"description": "Gains chart"})
    if len(shares := handover.importances.head(MOST_BARS)):
        _write_shares(book, data, _BARS_COLUMN, shares.rename_axis("Column").to_frame("Importance"))
        summary.insert_chart(row, 2, _importance_chart(book, len(shares)), {"description": "Importances"})


def _write_shares(book: Workbook, sheet: Worksheet, first_column: int, table: pd.DataFrame) -> None:
    heading, share = book.add_format(HEADING), book.add_format({"num_format": "0.0%"})
    for column, (name, values) in enumerate(table.reset_index().items(), first_column):
        write_cell(sheet, 0, column, name, heading)
        for row, value in enumerate(values, 1):
            write_cell(sheet, row, column, value, share)


def _chart(book: Workbook, title: str, **kind: str) -> Chart:
    """A title must never be users' text, since one that starts with = is taken for a formula."""
    chart = book.add_chart(kind)
    chart.set_title({"name": title, "name_font": _FONT | {"size": 12, "bold": True, "color": HEADING["bg_color"]}})
    chart.set_chartarea({"border": {"none": True}})
    chart.set_size(_SIZE)
    return chart


def _gains_chart(book: Workbook, curves: pd.DataFrame) -> Chart:
    chart = _chart(book, "How many cases you find", type="scatter", subtype="straight")
    lines: list[dict[str, Any]] = [{"color": _OTHER, "width": 1.25} for _ in curves.columns]
    lines[0]["dash_type"], lines[-1] = "dash", {"color": _MAIN, "width": 2.5}
    for column, line in enumerate(lines, 1):
        cells = {"categories": [_DATA, 1, 0, len(curves), 0], "values": [_DATA, 1, column, len(curves), column]}
        chart.add_series(cells | {"name": [_DATA, 0, column], "line": line})
    axis = {"min": 0, "max": 1, "major_unit": 0.2, "num_format": "0%", "name_font": _FONT, "num_font": _FONT}
    chart.set_x_axis(axis | {"name": "Rows picked, best segments first"})
    chart.set_y_axis(axis | {"name": "Cases found", "major_gridlines": _GRID})
    chart.set_legend({"position": "bottom", "font": _FONT})
    return chart


def _importance_chart(book: Workbook, n_bars: int) -> Chart:
    chart = _chart(book, "Which columns matter", type="bar")
    names, shares = ([_DATA, 1, column, n_bars, column] for column in (_BARS_COLUMN, _BARS_COLUMN + 1))
    labels = {"value": True, "num_format": "0.0%", "font": _FONT}
    chart.add_series(
        {"categories": names, "values": shares, "fill": {"color": _MAIN}, "gap": 50, "data_labels": labels}
    )
    chart.set_x_axis({"visible": False, "major_gridlines": {"visible": False}, "min": 0})
    chart.set_y_axis({"reverse": True, "num_font": _FONT})
    chart.set_legend({"none": True})
    return chart
