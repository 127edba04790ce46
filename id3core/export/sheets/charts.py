"""The summary's charts. They are the spreadsheet's own, so that they can be restyled or pasted into slides."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.chart import Chart
from xlsxwriter.utility import xl_range_abs
from xlsxwriter.worksheet import Worksheet

from id3core.export.handover import Handover, parts
from id3core.export.handover.parts import MOST_BARS, Kind
from id3core.export.workbook import FONT, HEADING, write_cell

_DATA = "Chart data"
_MAIN, _OTHER = "#1a8a7a", "#8b8f98"
_FONT = {"name": FONT["font_name"], "size": 8, "bold": False}
_SIZE = {"width": 355, "height": 310}
_GRID = {"visible": True, "line": {"color": "#e6e8ec"}}
_DOT = {"type": "circle", "size": 6, "fill": {"color": _MAIN}, "border": {"color": _MAIN}}
_LOOKS: dict[str, dict[str, Any]] = {
    "reference": {"line": {"color": _OTHER, "width": 1.25, "dash_type": "dash"}},
    "other": {"line": {"color": _OTHER, "width": 1.25}},
    "main": {"line": {"color": _MAIN, "width": 2.5}},
    "dots": {"line": {"none": True}, "marker": _DOT},
}


def add_charts(book: Workbook, summary: Worksheet, row: int, handover: Handover, patterns: dict[Kind, str]) -> None:
    """Draw the charts on `summary` from `row` down, and add a sheet with their figures."""
    figures, chart = _Figures(book), handover.chart()
    scatter = _scatter_chart(book, chart, figures, patterns[chart.kind])
    summary.insert_chart(row, 0, scatter, {"description": chart.description})
    if len(shares := handover.importances.head(MOST_BARS)):
        summary.insert_chart(row, 2, _importance_chart(book, shares, figures), {"description": "Importances"})


class _Figures:
    """The sheet that holds what the charts draw."""

    def __init__(self, book: Workbook) -> None:
        self._book, self._sheet, self._n_columns = book, book.add_worksheet(_DATA), 0
        self._sheet.fit_to_pages(1, 1)
        self._sheet.set_row(0, 42)

    def add(self, heading: str, values: Sequence[Any], pattern: str = "General") -> str:
        """A reference to the cells that now hold the values."""
        column, style = self._n_columns, self._book.add_format({"num_format": pattern})
        self._n_columns += 1
        self._sheet.set_column(column, column, 18)
        write_cell(self._sheet, 0, column, heading, self._book.add_format(HEADING | {"text_wrap": True}))
        for row, value in enumerate(values, 1):
            write_cell(self._sheet, row, column, value, style)
        return f"='{_DATA}'!{xl_range_abs(1, column, len(values), column)}"


def _chart(book: Workbook, title: str, **kind: str) -> Chart:
    """A title must never be users' text, since one that starts with = is taken for a formula."""
    chart = book.add_chart(kind)
    chart.set_title({"name": title, "name_font": _FONT | {"size": 12, "bold": True, "color": HEADING["bg_color"]}})
    chart.set_chartarea({"border": {"none": True}})
    chart.set_size(_SIZE)
    return chart


def _scatter_chart(book: Workbook, described: parts.Chart, figures: _Figures, pattern: str) -> Chart:
    chart = _chart(book, described.title, type="scatter", subtype="straight")
    for series in described.series:
        options = _LOOKS[series.look] | {
            "name": series.name,
            "categories": figures.add(f"{series.name}: {described.x_title}", series.x, pattern),
            "values": figures.add(f"{series.name}: {described.y_title}", series.y, pattern),
        }
        if series.spread:
            spread = figures.add(f"{series.name}: Spread", series.spread, pattern)
            whiskers = {"type": "custom", "plus_values": spread, "minus_values": spread, "end_style": 0}
            options["y_error_bars"] = whiskers | {"line": {"color": _MAIN}}
        chart.add_series(options)
    low, second, high = described.ticks[0], described.ticks[1], described.ticks[-1]
    axis = {"min": low, "max": high, "major_unit": second - low, "crossing": low, "name_font": _FONT, "num_font": _FONT}
    axis["num_format"] = "0%" if described.kind == "share" else pattern
    chart.set_x_axis(axis | {"name": described.x_title})
    chart.set_y_axis(axis | {"name": described.y_title, "major_gridlines": _GRID})
    chart.set_legend({"position": "bottom", "font": _FONT})
    return chart


def _importance_chart(book: Workbook, shares: pd.Series, figures: _Figures) -> Chart:
    chart = _chart(book, "Which columns matter", type="bar")
    chart.add_series(
        {
            "categories": figures.add("Column", shares.index.tolist()),
            "values": figures.add("Importance", shares.tolist(), "0.0%"),
            "fill": {"color": _MAIN},
            "gap": 50,
            "data_labels": {"value": True, "num_format": "0.0%", "font": _FONT},
        }
    )
    chart.set_x_axis({"visible": False, "major_gridlines": {"visible": False}, "min": 0})
    chart.set_y_axis({"reverse": True, "num_font": _FONT})
    chart.set_legend({"none": True})
    return chart
