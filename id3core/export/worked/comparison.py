"""The columns of a node side by side, each with its own arithmetic, and why one of them won."""

from collections.abc import Callable
from html import escape

from id3core.explain.comparing import ONE_VALUE, TOO_FEW_ROWS
from id3core.explain.working import Candidate
from id3core.export.worked.gains import average_line, gain_html
from id3core.export.worked.markup import MOST_TERMS, figure, heading, paragraph, remark, sums, table
from id3core.export.worked.sheet import Sheet
from id3core.export.worked.significance import adjusted_log_p, chaid_html, statistic_name, statistic_text, ways_text
from id3core.export.worked.tried import tried_html
from id3core.wording import count, listed, log_p_text

MOST_COLUMNS, COLUMNS_IN_BRIEF = 100, 15
Cells = dict[str, Callable[[Candidate], str]]  # what each column's line has under each heading
RULED_OUT = {
    ONE_VALUE: "Only one value here",
    TOO_FEW_ROWS: "No split leaves enough rows in its branches",
}


def comparison_on_screen(sheet: Sheet, tried: bool) -> str:
    """Each column is one line of figures, which opens to its arithmetic."""

    def line(cells: list[str]) -> str:
        # On a narrow screen each figure stands under its own heading.
        headed = zip(head, cells, strict=True)
        return "".join(f'<span title="{escape(heading)}">{escape(cell)}</span>' for heading, cell in headed)

    head, rows = _figures(sheet, MOST_COLUMNS)
    head[0] += " (click to open)"
    lines = [
        f'<details class="{"marked" * (each is sheet.working.chosen)}"><summary>{line(row)}</summary>'
        f"<div>{_arithmetic(sheet, each, tried)}</div></details>"
        for each, row in zip(sheet.working.candidates, rows, strict=False)
    ]
    grid = f'<div class="columns figures-{len(head) - 2}"><div class="head">{line(head)}</div>{"".join(lines)}</div>'
    return f'<div class="scroll wide">{grid}</div>{_choice(sheet, MOST_COLUMNS)}'


def comparison_on_paper(sheet: Sheet, tried: bool, every_column: bool) -> str:
    """The arithmetic of every column or only of the chosen one, and then the table that compares them."""
    most = MOST_COLUMNS if every_column else COLUMNS_IN_BRIEF
    candidates, chosen = sheet.working.candidates[:most], sheet.working.chosen
    written = [
        f'<div class="column">{heading(each.column)}{_arithmetic(sheet, each, tried)}</div>'
        for each in sorted(candidates if every_column else filter(None, [chosen]), key=lambda each: each.index)
    ]
    marked = next((at for at, each in enumerate(candidates) if each is chosen), None)
    compared = heading("The columns compared") + table(*_figures(sheet, most), 2, marked) + _choice(sheet, most)
    return f'{"".join(written)}<div class="together">{compared}</div>'


def _arithmetic(sheet: Sheet, candidate: Candidate, tried: bool) -> str:
    if sheet.by_test:
        return chaid_html(sheet, candidate)
    return (tried_html(sheet, candidate) if tried else "") + gain_html(sheet, candidate)


def _figures(sheet: Sheet, most: int) -> tuple[list[str], list[list[str]]]:
    """The headings, and a row for each column."""
    cells: Cells = {
        "Column": lambda each: each.column + (" ✓" if each is sheet.working.chosen else ""),
        "Split": lambda each: split_text(sheet, each),
    }
    cells |= _test_cells(sheet) if sheet.by_test else _gain_cells(sheet)
    rows = [[cell(each) for cell in cells.values()] for each in sheet.working.candidates[:most]]
    return list(cells), rows


def _test_cells(sheet: Sheet) -> Cells:
    return {
        statistic_name(sheet.working.candidates[0].test): lambda each: statistic_text(each.test),
        "p": lambda each: log_p_text(each.log_p or 0),
        "Multiplier": ways_text,
        "Adjusted p": lambda each: log_p_text(adjusted_log_p(each)),
    }


def _gain_cells(sheet: Sheet) -> Cells:
    notation = sheet.notation
    cells: Cells = {
        f"{notation.impurity_name} after": lambda each: notation.figure(each.impurity_after),
        notation.gain_name: lambda each: notation.figure(each.gain),
    }
    if sheet.by_squared_error:
        cells["Squared error removed"] = lambda each: notation.loss(sheet.squared_error_removed(each))
        cells["Share of the root's"] = lambda each: figure(sheet.share_of_root(sheet.squared_error_removed(each)))
    if sheet.has_penalties:
        cells["Net gain"] = lambda each: figure(each.net_gain)
    if sheet.by_ratio:
        cells["Split information"] = lambda each: figure(each.split_information or 0)
        cells["Gain ratio"] = _ratio_text
    return cells


def _ratio_text(candidate: Candidate) -> str:
    if candidate.ratio is None:
        return "dropped"
    return f"* {figure(candidate.ratio)}" if candidate.below_average else figure(candidate.ratio)


def split_text(sheet: Sheet, candidate: Candidate) -> str:
    n_branches = len(candidate.branches)
    return " | ".join(sheet.labels(candidate)) if n_branches == 2 else count(n_branches, "branch")


def _choice(sheet: Sheet, most: int) -> str:
    working, notes = sheet.working, []
    if any(each.below_average for each in working.candidates):
        notes.append(f"A column with * cannot win: its {sheet.compared_gain} is below the average.")
    if outside := [each.column for each in working.candidates if each.ratio is not None and not each.in_average]:
        notes.append(f"Too many values for so few rows, so not in the average: {listed(outside, most=MOST_TERMS)}.")
    if len(working.candidates) > most:
        notes.append(f"{count(len(working.candidates) - most, 'column')} more scored lower.")
    for code, why in RULED_OUT.items():
        if names := [name for name, own in working.ruled_out.items() if own == code]:
            notes.append(f"{why}: {listed(names, most=MOST_TERMS)}.")
    return sums(average_line(sheet)) + paragraph(winner_text(sheet), "verdict") + remark(" ".join(notes))


def merit_name(sheet: Sheet) -> str:
    if sheet.by_test:
        return "lowest adjusted p"
    return "highest gain ratio" if sheet.by_ratio else f"highest {sheet.notation.gain_name.lower()}"


def winner_text(sheet: Sheet) -> str:
    working, merit = sheet.working, merit_name(sheet)
    if working.chosen is None:
        return ""
    best = working.candidates[0]
    name = working.chosen.column
    if working.forced:
        return f"{name} was chosen here by hand."
    if working.looked_ahead:
        return (
            f"{name} won by looking ahead. {best.column} has the {merit}, but within the limit of "
            f"{count(sheet.settings.max_leaves or 0, 'leaf')}, the tree below {name} did better on the training rows."
        )
    if working.tie:
        return f"{listed(working.tie, most=MOST_TERMS)} tie for the {merit}. {name} wins, as it is furthest left."
    passed_over = any(each.below_average and (each.ratio or 0) > (best.ratio or 0) for each in working.candidates)
    among = " of the columns that can be chosen" if passed_over else ""
    return f"{name} has the {merit}{among}."
