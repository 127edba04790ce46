"""A formatted workbook to hand over: the findings, the picture, the segments, the rules and the settings."""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np
from PIL import Image
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_rowcol_to_cell

from id3core.draw.picture import render
from id3core.errors import DataError, warn
from id3core.export.handover import Handover, handover_of
from id3core.export.handover.findings import findings
from id3core.export.handover.parts import Column, Kind, Listing
from id3core.export.report_questions import checked_questions
from id3core.export.sheets.charts import add_charts
from id3core.export.sheets.page import ASIDE, CELL, NAVY, TITLE, Page, amount_pattern, row_height, shortened
from id3core.export.sheets.predict import add_predict_sheet
from id3core.export.workbook import HEADING, workbook_bytes, write_cell
from id3core.tree.fitted import FittedTree, Rows
from id3core.tree.tree import Tree

MOST_LISTED = 5_000  # segments, and rules
MOST_CARDS_ACROSS = 24  # A wider picture cannot be read on one page.
_SUMMARY_COLUMN, _RULE_COLUMN = 25, 62  # widths, in characters
_WIDTHS = {"number": 7, "amount": 17}
_PICTURE_WIDTH = 1_800  # pixels on the sheet, at most

_SECTION = {"bold": True, "font_size": 12, "font_color": NAVY, "bottom": 1, "bottom_color": "#c5ccd6"}
_VERDICT_TINTS = {"sound": "#e2f3ef", "untested": "#eef2f7"}  # any other is a warning
_TILE = {"bg_color": "#eef2f7", "align": "center", "left": 5, "right": 5, "border_color": "#ffffff"}
_PATTERNS: dict[Kind, str] = {"number": "0", "rows": "#,##0", "share": "0.0%", "ratio": "0.0"}


def summary_workbook(
    fitted: FittedTree,
    *,
    title: str | None = None,
    test: Rows | None = None,
    questions: Mapping[str, str] | None = None,
) -> bytes:
    """`test` is rows that the tree did not grow on. `questions` has words to stand over some columns' input cells."""
    questions = checked_questions(fitted, questions)
    handover = handover_of(fitted, title, test)
    patterns: dict[Kind, str] = {**_PATTERNS, "amount": amount_pattern(fitted) or "General"}

    def fill(book: Workbook) -> None:
        summary = Page(book, "Summary", [_SUMMARY_COLUMN] * 4)
        _write_summary(summary, handover)
        add_predict_sheet(book, fitted, questions)
        _add_picture(book, fitted)
        _add_listing(book, "Segments", handover.segments_title, handover.segments(MOST_LISTED), patterns)
        _add_listing(book, "Rules", "Rules", handover.rules(MOST_LISTED), patterns)
        _add_settings(book, handover)
        add_charts(book, summary.sheet, summary.row + 1, handover, patterns)

    return workbook_bytes(fill)


def _write_summary(page: Page, handover: Handover) -> None:
    page.sheet.fit_to_pages(1, 1)
    page.paragraph(handover.title, TITLE)
    page.paragraph(handover.subtitle, ASIDE)
    page.next_row(8)
    names, values = map(list, zip(*handover.figures(), strict=True))
    page.cells(values, _TILE | TITLE | {"valign": "bottom"})
    page.cells(names, _TILE | ASIDE | {"font_size": 9, "valign": "top"})
    page.sheet.ignore_errors({"number_stored_as_text": "A1:D5"})
    page.next_row(8)
    tint = _VERDICT_TINTS.get(handover.verdict.kind, "#fdf1d8")
    page.paragraph(handover.verdict.sentence, {"bg_color": tint})
    for heading, sentences in findings(handover):
        page.next_row(10)
        page.paragraph(heading, _SECTION)
        for sentence in sentences:
            page.paragraph(sentence, {})


def _add_picture(book: Workbook, fitted: FittedTree) -> None:
    page = Page(book, "Tree", [_SUMMARY_COLUMN] * 4)
    page.sheet.set_landscape()
    page.sheet.fit_to_pages(1, 1)
    page.paragraph("The tree", TITLE)
    try:
        picture = render(fitted, "png", max_depth=_readable_depth(fitted.tree), node_size=130)
    except DataError as error:  # The other sheets are still worth having.
        page.paragraph(message := f"The workbook has no picture. {error}", {})
        warn([message])
        return
    page.paragraph("Start at the top, and follow the branch that fits a row. Thicker branches have more rows.", ASIDE)
    scale = min(0.65, max(0.4, _PICTURE_WIDTH / Image.open(io.BytesIO(picture)).width))
    options = {"image_data": io.BytesIO(picture), "x_scale": scale, "y_scale": scale, "description": "The tree"}
    page.sheet.insert_image(page.row, 0, "tree.png", options)


def _readable_depth(tree: Tree) -> int:
    """The greatest depth at which the tree, cut off there, has few enough ends to fit across a page."""
    depths = tree.depths[tree.live]
    ends = np.bincount(depths, tree.is_leaf[tree.live]).cumsum() + np.bincount(depths, tree.is_split[tree.live])
    return max(1, int(np.count_nonzero(ends <= MOST_CARDS_ACROSS)) - 1)


def _add_listing(book: Workbook, name: str, title: str, listing: Listing, patterns: dict[Kind, str]) -> None:
    page = Page(book, name, [_width(column) for column in listing.columns])
    sheet, n_rows = page.sheet, len(listing.columns[0].values)
    sheet.set_landscape()
    page.paragraph(title, TITLE)
    if listing.notes:
        page.paragraph(" ".join(listing.notes), ASIDE | {"font_size": 9})
    top = page.row
    for place, column in enumerate(listing.columns):
        style = _style(column, patterns.get(column.kind, "General"))
        align = style | {"text_wrap": True, "valign": "top"}
        write_cell(sheet, top, place, shortened(column.heading), book.add_format(HEADING | align))
        cell_format = book.add_format(CELL | style)
        for row, value in enumerate(column.values, top + 1):
            write_cell(sheet, row, place, shortened(value), cell_format)
        if column.heading in ("Rate", "Test rate"):
            bar = {"bar_color": "#f5c6c0", "bar_solid": True, "min_type": "num", "max_type": "num", "max_value": 1}
            sheet.conditional_format(top + 1, place, top + n_rows, place, {"type": "data_bar"} | bar)
    page.next_row(44)  # two lines, and the filter's button under them
    for text in listing.columns[1].values:  # the rule in words, which is by far the longest
        page.next_row(row_height(text, page.widths[1]))
    sheet.autofilter(top, 0, top + n_rows, len(listing.columns) - 1)
    sheet.ignore_errors({"number_stored_as_text": f"A1:{xl_rowcol_to_cell(top + n_rows, len(listing.columns))}"})
    sheet.freeze_panes(top + 1, 0)
    sheet.repeat_rows(top)


def _width(column: Column) -> int:
    if column.kind != "text":
        return _WIDTHS.get(column.kind, 12)
    return min(max(len(str(value)) for value in [column.heading * 2, *column.values]) + 2, _RULE_COLUMN)


def _style(column: Column, pattern: str) -> dict[str, Any]:
    if column.kind == "text":
        return {"text_wrap": True, "align": "left"}
    has_fractions = column.kind == "rows" and any(value % 1 for value in column.values)
    align = {"align": "center"} if column.kind == "number" else {"align": "right"}
    return align | {"num_format": "#,##0.00" if has_fractions else pattern}


def _add_settings(book: Workbook, handover: Handover) -> None:
    page = Page(book, "Settings", [_SUMMARY_COLUMN, 3 * _SUMMARY_COLUMN])
    page.paragraph("How the tree was grown", TITLE)
    page.next_row(8)
    for topic, sentence in handover.settings():
        page.cells([topic, sentence], CELL)
