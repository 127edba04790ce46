"""The sheet that predicts: type or paste rows, and formulas walk each one down the tree.

From the left, a row holds the answer, hidden steps, the reason, and then the user's own cells. So filling down from the
answer to the reason takes the steps along, and a pasted table of any width covers no formula. Columns are found by
their headings, so they may come in any order.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name

from id3core.data.columns import Column
from id3core.explain.conditions import VALUES_ON_SCREEN
from id3core.export.scoring import reasons
from id3core.export.sheets.formulas import NO_COLUMN, UNREADABLE, Lists, code_formula, content_formula
from id3core.export.sheets.lookups import TreeLookup
from id3core.export.sheets.page import ASIDE, CELL, NAVY, TITLE, Page, amount_pattern, row_height, shortened
from id3core.export.workbook import HEADING, MAX_TEXT, write_cell
from id3core.summary import summary_of
from id3core.tree.branches import rule_numbers
from id3core.tree.fitted import FittedTree

NAME = "Predict"
NO_ANSWER = "Cannot read"
MOST_NODES, MOST_LEVELS, MOST_COLUMNS, MOST_CATEGORIES = 20_000, 100, 200, 10_000
_READY_ROWS, _READY_FORMULAS = 100, 6_000  # the rows that come filled in, unless they would take more formulas
_REASON_WIDTH, _TALLEST_ROW = 50, 66  # in characters, and in points
_LAST_ROW_WITH_LISTS = 10_000
_WIDEST_TABLE = 500  # columns that are searched for a heading
_LOOK_AHEAD = 5  # An empty row has only gaps if the table goes on within this many rows, and else it is unused.
_HINT_ROW, _HEADING_ROW, _FIRST_ROW = 3, 4, 5  # from 0
_ROW = "{row}"  # stands in a formula for the number of its row

_HOW_TO = (
    "Type or choose values in a yellow row, or paste a table with its headings over the yellow headings. Its columns "
    "may come in any order. Leave a cell empty or type ? if you do not know. For more rows, select the last row from "
    "Answer to Reason and fill down."
)
_WANTED = {"number": "a number", "date": "a date", "time": "a time, as 1:05:20", "category": "a choice from its list"}
_INPUT = CELL | {"bg_color": "#fffbea", "right": 1, "right_color": "#dfe2e8", "align": "left"}


def add_predict_sheet(book: Workbook, fitted: FittedTree, questions: Mapping[str, str]) -> None:
    """`questions` has the user's own words for some columns."""
    fitted = fitted.compact()
    if why_not := _why_no_formulas(fitted):
        page = Page(book, NAME, [25] * 4)
        page.paragraph(f"Predict {fitted.target}", TITLE)
        page.paragraph(why_not, {})
    else:
        _PredictSheet(book, fitted, questions).write()


def _why_no_formulas(fitted: FittedTree) -> str:
    used = fitted.used_columns
    if not used:
        return f"The tree has one leaf, so it answers {summary_of(fitted).answer_text(0)} for every row."
    categories = [str(value) for column in used for value in column.values]
    sizes = {
        "nodes": (len(fitted.tree), MOST_NODES),
        "levels": (int(fitted.tree.depths.max()), MOST_LEVELS),
        "columns": (len(used), MOST_COLUMNS),
        "categories": (len(categories), MOST_CATEGORIES),
        "letters in one category": (max(map(len, categories), default=0), MAX_TEXT // 2),
    }
    for what, (size, most) in sizes.items():
        if size > most:
            return (
                f"This tree is too large for formulas: it has {size:,} {what}, and this sheet takes up to {most:,}. "
                "Grow a smaller tree, or score rows with the saved model, its SQL or its Python."
            )
    return ""


@dataclass(frozen=True)
class _Formula:
    """One column of the sheet. Those with no style are hidden."""

    heading: str
    text: str
    style: dict[str, Any] | None = None
    width: int = 12


class _PredictSheet:
    def __init__(self, book: Workbook, fitted: FittedTree, questions: Mapping[str, str]) -> None:
        self.book, self.fitted, self.questions = book, fitted, questions
        self.sheet = book.add_worksheet(NAME)
        self.lists = Lists(book, "Predict data")
        self.lookup = TreeLookup(fitted)
        self.columns = [one.column for one in self.lookup.columns]
        self.outputs = summary_of(fitted).outputs()

        # Where each group of columns starts.
        self.in_use_at = len(self.outputs) + 2
        self.contents_at = self.in_use_at + 1
        self.codes_at = self.contents_at + len(self.columns)
        self.nodes_at = self.codes_at + len(self.columns)
        self.reason_at = self.nodes_at + int(fitted.tree.depths.max()) + 1
        self.margin_at = self.reason_at + 1  # Ranges start in this empty column, so deleting an input spoils none.
        self.inputs_at = self.margin_at + 1

        self.in_use = _cell(self.in_use_at)
        self.codes = f"{_cell(self.codes_at)}:{_cell(self.nodes_at - 1)}"
        self.reasons = reasons(fitted, np.arange(len(fitted.tree)), VALUES_ON_SCREEN)
        self.stop = _cell(self.reason_at - 1)  # the node at which the row stops, or 0 for no answer

    def write(self) -> None:
        formulas = [*self._answers(), self._in_use(), *self._reading(), *self._walk(), self._reason()]
        n_rows = min(_READY_ROWS, max(_READY_FORMULAS // len(formulas), 5))
        self._write_top()
        # Spreadsheets do not fit a row to a formula's new text.
        height = min(row_height(max(self.reasons, key=len), _REASON_WIDTH, 9), _TALLEST_ROW)
        for row in range(_FIRST_ROW, _FIRST_ROW + n_rows):
            self.sheet.set_row(row, height)
        for at, formula in enumerate(formulas):
            self._write_formula(at, formula, n_rows)
        self.sheet.set_column(self.margin_at, self.margin_at, 1)
        for at, column in enumerate(self.columns, self.inputs_at):
            self._write_input(at, column, n_rows)
        warning = self.book.add_format({"font_color": "#b3261e", "bg_color": "#fdecea"})
        rule = {"type": "cell", "criteria": "==", "value": f'"{NO_ANSWER}"', "format": warning}
        self.sheet.conditional_format(_FIRST_ROW, 0, _LAST_ROW_WITH_LISTS, 0, rule)
        self.sheet.freeze_panes(_FIRST_ROW, 0)
        self.sheet.set_selection(_FIRST_ROW, self.inputs_at, _FIRST_ROW, self.inputs_at)
        self.sheet.hide_gridlines(2)
        self.sheet.set_landscape()
        self.sheet.fit_to_pages(1, 0)

    def _answers(self) -> list[_Formula]:
        tree = self.fitted.tree
        predictions = summary_of(self.fitted).predictions(np.arange(len(tree)))
        amounts = amount_pattern(self.fitted)
        answer = f"INDEX({self.lists.add('Answer', predictions)},{self.stop})"
        style = {"bold": True, "font_color": NAVY, "align": "left", "num_format": amounts or "General"}
        text = f'IF({self.stop}>0,{answer},IF({self.in_use}>0,"{NO_ANSWER}",""))'
        formulas = [_Formula("Answer", text, style | {"text_wrap": True}, width=16)]
        for output in self.outputs:
            heading = output.name[0].upper() + output.name[1:]
            formulas.append(self._of_stop(heading, output.values, {"num_format": amounts or "0.0%"}, width=12))
        numbers = zip(rule_numbers(tree).tolist(), tree.is_split, strict=True)
        rules = ["fallback" if is_split else number for number, is_split in numbers]
        return [*formulas, self._of_stop("Rule", rules, {}, width=8)]

    def _of_stop(self, heading: str, by_node: Any, style: dict[str, Any], width: int) -> _Formula:
        text = f'IF({self.stop}>0,INDEX({self.lists.add(heading, by_node)},{self.stop}),"")'
        return _Formula(heading, text, style | {"align": "center"}, width)

    def _in_use(self) -> _Formula:
        return _Formula("Cells filled", f"COUNTA({self._inputs(_ROW, '{ahead}')})")

    def _inputs(self, first_row: str, last_row: str) -> str:
        first, last = xl_col_to_name(self.margin_at), xl_col_to_name(self.margin_at + _WIDEST_TABLE)
        return f"${first}{first_row}:${last}{last_row}"

    def _reading(self) -> list[_Formula]:
        contents, codes = [], []
        for at, lookup in enumerate(self.lookup.columns):
            place = self._place_of(lookup.column, at)
            content = content_formula(lookup, f"INDEX({self._inputs(_ROW, _ROW)},1,{place})")
            contents.append(_Formula(f"Cell {at + 1}", f'IF({self.in_use}*{place}>0,{content},"")'))
            code = f"IFERROR({code_formula(lookup, _cell(self.contents_at + at), self.lists)},{UNREADABLE})"
            codes.append(_Formula(f"Code {at + 1}", f"IF({self.in_use}=0,0,IF({place}=0,{NO_COLUMN},{code}))"))
        return contents + codes

    def _place_of(self, column: Column, at: int) -> str:
        """A cell that finds a column among the headings. It gives 0 unless exactly one has that name."""
        row = f"${_HEADING_ROW + 1}"
        headings = f"{NAME}!{self._inputs(row, row)}"
        matches = f"EXACT({headings},{self.lists.add('Name', [column.name])})"
        place = f"SUMPRODUCT({matches}*COLUMN({headings}))-SUMPRODUCT(MIN(COLUMN({headings})))+1"
        return self.lists.add_formula("Place", f"IF(SUMPRODUCT(--{matches})=1,{place},0)", at + 2)

    def _walk(self) -> list[_Formula]:
        """The node that a row has reached at each level."""
        steps = self.lookup.steps()
        asked = self.lists.add("Column asked", self.lookup.asked_columns())
        keys, nodes = self.lists.add("From", steps), self.lists.add("To", steps.values())
        formulas = [_Formula("Level 0", f"IF(AND({self.in_use}>0,MIN({self.codes})>=0),1,0)")]
        for level, at in enumerate(range(self.nodes_at, self.reason_at - 1), 1):
            node = _cell(at)
            key = f"{node}*{self.lookup.stride}+INDEX({self.codes},1,INDEX({asked},{node}))"
            formulas.append(_Formula(f"Level {level}", f"IF({node}=0,0,INDEX({nodes},MATCH({key},{keys},1)))"))
        return formulas

    def _reason(self) -> _Formula:
        unreadable = self.lists.add("Unreadable", (f"{one.name} must be {_wanted(one)}." for one in self.columns))
        lacking = self.lists.add("Lacking", (f"Exactly one heading must be {one.name}." for one in self.columns))
        worst = f"MIN({self.codes})"
        culprit = f"MATCH({worst},{self.codes},0)"
        problem = f"IF({worst}={NO_COLUMN},INDEX({lacking},{culprit}),INDEX({unreadable},{culprit}))"
        reason = f"INDEX({self.lists.add('Reason', map(shortened, self.reasons))},{self.stop})"
        text = f'IF({self.stop}>0,{reason},IF({self.in_use}>0,{problem},""))'
        return _Formula("Reason", text, ASIDE | {"font_size": 9, "text_wrap": True}, width=_REASON_WIDTH)

    def _write_top(self) -> None:
        last = self.inputs_at + min(len(self.columns), 3) - 1
        texts = [(f"Predict {self.fitted.target}", TITLE, 30), (_HOW_TO, ASIDE, 42)]
        texts.append((summary_of(self.fitted).tree_note(), ASIDE, 28))
        for row, (text, style, height) in enumerate(texts):
            cell_format = self.book.add_format(style | {"text_wrap": True, "valign": "top"})
            self.sheet.merge_range(row, 0, row, last, "", cell_format)
            write_cell(self.sheet, row, 0, shortened(text), cell_format)
            self.sheet.set_row(row, height if text else 4)
        self.sheet.set_row(_HEADING_ROW, 30)

    def _write_formula(self, at: int, formula: _Formula, n_rows: int) -> None:
        is_hidden = formula.style is None
        self.sheet.set_column(at, at, formula.width, None, {"hidden": is_hidden})
        align = {"align": (formula.style or {}).get("align", "left"), "text_wrap": True}
        write_cell(self.sheet, _HEADING_ROW, at, shortened(formula.heading), self.book.add_format(HEADING | align))
        cell_format = None if is_hidden else self.book.add_format(CELL | (formula.style or {}))
        for row in range(_FIRST_ROW, _FIRST_ROW + n_rows):
            text = formula.text.format(row=row + 1, ahead=row + 1 + _LOOK_AHEAD)
            self.sheet.write_formula(row, at, text, cell_format, "")

    def _write_input(self, at: int, column: Column, n_rows: int) -> None:
        pattern = {"num_format": _input_pattern(column)}
        longest = max(len(str(text)) for text in (column.name, *column.values))
        self.sheet.set_column(at, at, min(max(longest + 3, 14), 30), self.book.add_format(pattern))
        hint = self.questions.get(column.name) or _wanted(column)
        small = ASIDE | {"font_size": 8, "text_wrap": True, "valign": "bottom"}
        write_cell(self.sheet, _HINT_ROW, at, shortened(hint), self.book.add_format(small))
        heading = HEADING | {"bg_color": "#f6dd8b", "font_color": "#262b36", "text_wrap": True}
        write_cell(self.sheet, _HEADING_ROW, at, column.name, self.book.add_format(heading))
        cell_format = self.book.add_format(_INPUT | pattern)
        for row in range(_FIRST_ROW, _FIRST_ROW + n_rows):
            self.sheet.write_blank(row, at, None, cell_format)
        if column.kind == "category":
            choices = self.lists.add("Choices", map(str, column.values))
            rule = {"validate": "list", "source": f"={choices}", "show_error": False}  # a new value is allowed
            self.sheet.data_validation(_FIRST_ROW, at, _LAST_ROW_WITH_LISTS, at, rule)


def _cell(column: int) -> str:
    return f"${xl_col_to_name(column)}{_ROW}"


def _input_pattern(column: Column) -> str:
    """Text only for categories such as 007 or 1-2, since that format also turns pasted numbers into text."""
    if any(re.search(r"\d|^[-+=]", str(value)) for value in column.values):
        return "@"
    return {"date": "yyyy-mm-dd", "time": "[h]:mm:ss"}.get(column.kind, "General")


def _wanted(column: Column) -> str:
    if column.kind != "number" or not column.field.unit:
        return _WANTED[column.kind]
    return "a number, as 12 for 12%" if column.field.unit == "%" else f"a number, without {column.field.unit}"
