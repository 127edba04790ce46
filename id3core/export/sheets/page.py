"""The look that the summary workbook's sheets share, and a sheet of text."""

import math
import re
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from id3core.export.workbook import FONT, HEADING, write_cell
from id3core.summary import summary_of
from id3core.tree.fitted import FittedTree

NAVY = HEADING["bg_color"]
TITLE: dict[str, Any] = {"bold": True, "font_size": 18, "font_color": NAVY}
ASIDE: dict[str, Any] = {"font_color": "#5b6372"}
CELL: dict[str, Any] = {"bottom": 1, "bottom_color": "#dfe2e8", "valign": "vcenter"}
_WRAPPED: dict[str, Any] = {"text_wrap": True, "valign": "vcenter"}
_LONGEST_TEXT = 2_000  # characters. Excel shows no more in its tallest row.


class Page:
    """A sheet that is written from the top down, and prints one page wide."""

    def __init__(self, book: Workbook, name: str, widths: list[int]) -> None:
        self.book, self.widths, self.row = book, widths, 0
        self.sheet: Worksheet = book.add_worksheet(name)
        for column, width in enumerate(widths):
            self.sheet.set_column(column, column, width)
        self.sheet.hide_gridlines(2)
        self.sheet.fit_to_pages(1, 0)
        self.sheet.set_margins(0.5, 0.5, 0.6, 0.7)
        self.sheet.set_footer("&L&A&RPage &P of &N")

    def paragraph(self, text: str, style: dict[str, Any]) -> None:
        """Text across all the columns."""
        cell_format = self.book.add_format(_WRAPPED | style)
        self.sheet.merge_range(self.row, 0, self.row, len(self.widths) - 1, "", cell_format)
        write_cell(self.sheet, self.row, 0, shortened(text), cell_format)
        self.next_row(row_height(text, sum(self.widths), (FONT | style)["font_size"]))

    def cells(self, texts: list[str], style: dict[str, Any]) -> None:
        cell_format = self.book.add_format(_WRAPPED | style)
        for column, text in enumerate(texts):
            write_cell(self.sheet, self.row, column, shortened(text), cell_format)
        size = (FONT | style)["font_size"]
        self.next_row(max(row_height(text, width, size) for text, width in zip(texts, self.widths, strict=True)))

    def next_row(self, height: float) -> None:
        self.sheet.set_row(self.row, height)
        self.row += 1


def shortened(value: Any) -> Any:
    return f"{value[:_LONGEST_TEXT]}…" if isinstance(value, str) and len(value) > _LONGEST_TEXT else value


def row_height(text: str, width: float, font_size: float = FONT["font_size"]) -> float:
    """A row's height in points. Spreadsheets do not all fit a row to its text by themselves."""
    per_line = 1.12 * width * FONT["font_size"] / font_size
    lengths = (len(line) + sum(character > "\u2e7f" for character in line) for line in shortened(text).split("\n"))
    n_lines = sum(max(1, math.ceil(length / per_line)) for length in lengths)  # East Asian letters count twice.
    return min(1.3 * font_size * n_lines + 6, 409)


def amount_pattern(fitted: FittedTree) -> str | None:
    """The number format for the target's amounts, with its unit and the decimals of the tree's own words for them."""
    if fitted.classes:
        return None
    text = summary_of(fitted).answer_text(0)
    if fitted.schema[fitted.target].kind == "time":
        return '#,##0" s"'
    if not (found := re.fullmatch(r"-?(\D*)[\d,]+(?:\.(\d+))?(\D*[23]?)", text)):
        return "General"
    before, decimals, after = found.groups("")
    digits = "#,##0" + ("." + "0" * len(decimals) if decimals else "")
    return _literal(before) + digits + _literal(after)


def _literal(text: str) -> str:
    return "".join(f"\\{letter}" for letter in text[:20])
