"""A class set's answers as a workbook, for marking."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from xlsxwriter import Workbook

from id3core.explain.conditions import rule_texts
from id3core.explain.working import Working
from id3core.export.workbook import HEADING, workbook_bytes, write_cell
from id3core.export.worked.comparison import split_text
from id3core.export.worked.sheet import Sheet
from id3core.summary import summary_of
from id3core.teach.exercise import Exercise
from id3core.teach.links import link_to

Line = dict[str, Any]  # a row of a sheet, by heading
WIDTHS = {"Tree": 64, "Node": 40, "Rule": 56, "Split": 26, "Student": 24}
USUAL_WIDTH, LINE_HEIGHT = 14, 13.5


def answer_key(exercises: Sequence[Exercise], address: str) -> bytes:
    sheets = {
        "Answers": list(map(_answer, exercises)),
        "Figures": [line for exercise in exercises for line in _figures(exercise)],
        "Leaves": [line for exercise in exercises for line in _leaves(exercise)],
        "Links": [{"Exercise": exercise.number, "Link": link_to(exercise, address)} for exercise in exercises],
    }

    def fill(book: Workbook) -> None:
        for name, lines in sheets.items():
            _add_sheet(book, name, lines)

    return workbook_bytes(fill)


def _answer(exercise: Exercise) -> Line:
    model = exercise.model
    return {
        "Exercise": exercise.number,
        "Student": None,
        "Root": model.fitted.column_at(0).name if model.n_nodes > 1 else None,
        "Leaves": model.n_leaves,
        "Tree": model.to_text(),
    }


def _figures(exercise: Exercise) -> list[Line]:
    fitted = exercise.model.fitted
    workings = [exercise.workings.at(node) for node in fitted.tree.walk() if fitted.tree.is_split[node]]
    return [line for working in workings for line in _figures_at(exercise, working)]


def _figures_at(exercise: Exercise, working: Working) -> list[Line]:
    sheet = Sheet(exercise.model.fitted, working)
    notation, lines = sheet.notation, []
    for candidate in sorted(working.candidates, key=lambda each: each.index):
        line = {
            "Exercise": exercise.number,
            "Node": working.rule,
            notation.impurity_name: working.impurity,
            "Column": candidate.column,
            "Split": split_text(sheet, candidate),
            f"{notation.impurity_name} after": candidate.impurity_after,
            notation.gain_name: candidate.gain,
        }
        if sheet.by_ratio:
            line["Net gain"] = candidate.net_gain
            line["Split information"] = candidate.split_information
            line["Gain ratio"] = "dropped" if candidate.ratio is None else candidate.ratio
        lines.append(line | {"Chosen": "chosen" if candidate is working.chosen else None})
    return lines


def _leaves(exercise: Exercise) -> list[Line]:
    fitted = exercise.model.fitted
    summary = summary_of(fitted)
    leaves = [node for node in fitted.tree.walk() if fitted.tree.is_leaf[node]]
    return [
        {"Exercise": exercise.number, "Rule": rule, "Answer": summary.answer(leaf), "Rows": summary.rows.item(leaf)}
        for leaf, rule in zip(leaves, rule_texts(fitted, np.array(leaves)), strict=True)
    ]


def _add_sheet(book: Workbook, name: str, lines: list[Line]) -> None:
    sheet = book.add_worksheet(name)
    headings = list(dict.fromkeys(heading for line in lines for heading in line))
    top = {"valign": "top", "bottom": 1, "bottom_color": "#d9d9d9"}
    plain = book.add_format(top | {"align": "left"})
    figure = book.add_format(top | {"align": "left", "num_format": "0.000"})
    tree = book.add_format(top | {"text_wrap": True, "font_name": "Courier New"})
    for column, heading in enumerate(headings):
        write_cell(sheet, 0, column, heading, book.add_format(HEADING))
        sheet.set_column(column, column, WIDTHS.get(heading, max(USUAL_WIDTH, len(heading) + 4)))
    for row, line in enumerate(lines, 1):
        for column, heading in enumerate(headings):
            value = line.get(heading)
            style = tree if heading == "Tree" else figure if isinstance(value, float) else plain
            write_cell(sheet, row, column, value, style)
        if "Tree" in line:
            sheet.set_row(row, LINE_HEIGHT * (line["Tree"].count("\n") + 2))
    sheet.freeze_panes(1, 1)
    if lines:
        sheet.autofilter(0, 0, len(lines), len(headings) - 1)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(0)
