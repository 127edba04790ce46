"""Every cut or grouping that was tried on a column, as a table."""

import numpy as np

from id3core.explain.conditions import branch_label, value_text
from id3core.explain.tried import Tried
from id3core.explain.working import Candidate
from id3core.export.worked.cut_chart import cut_chart_html
from id3core.export.worked.markup import remark, table
from id3core.export.worked.sheet import MOST_VALUES, Sheet
from id3core.tree.branches import holds
from id3core.wording import count, sentences

MOST_TRIED, BEST_OF_MANY = 100, 15
FIGURES_IN_A_CELL = 4


def tried_html(sheet: Sheet, candidate: Candidate) -> str:
    tries, notation = candidate.tried, sheet.notation
    if len(tries) < 2:
        return ""
    best_first = np.argsort(-tries.gains, kind="stable").tolist()
    shown = sorted(best_first if len(tries) <= MOST_TRIED else best_first[:BEST_OF_MANY])
    is_cut = tries.cuts is not None
    side_names = ["At or below", "Above"] if is_cut else ["First group", "Second group"]
    has_room = len(notation.headings) <= FIGURES_IN_A_CELL
    head = ["Cut" if is_cut else "Groups", *(side_names if has_room else [])]
    rows = []
    for at in shown:
        tried = tries[at]
        sides = map(notation.in_brief, tried.sides if has_room else [])
        rows.append([tried_name(tried), *sides, notation.figure(tried.impurity_after), notation.figure(tried.gain)])

    notes = [f"{count(len(tries), 'cut' if is_cut else 'grouping')} were tried."]
    if len(shown) < len(tries):
        notes.append(f"These are the best {len(shown)}.")
    if is_cut and _moves_down(sheet):
        notes.append("The best then moves down to the nearest value in the table.")
    marked = shown.index(tries.chosen) if tries.chosen in shown else None
    listing = table([*head, f"{notation.impurity_name} after", notation.gain_name], rows, len(head), marked)
    chart = cut_chart_html(candidate, notation.gain_name.lower())
    return f'<div class="tried">{remark(sentences(notes))}{chart}{listing}{remark("The best of them:")}</div>'


def _moves_down(sheet: Sheet) -> bool:
    return sheet.settings.binning == "exact" and sheet.settings.cut_at == "observed"


def tried_name(tried: Tried) -> str:
    column = tried.column
    if tried.cut is None:
        return " | ".join(branch_label(column, runs, MOST_VALUES) for runs in tried.runs)
    sides = [
        side for side, runs in zip(("below", "above"), tried.runs, strict=True) if holds(runs, column.missing_code)
    ]
    return value_text(column, tried.cut) + "".join(f", gaps {side}" for side in sides)
