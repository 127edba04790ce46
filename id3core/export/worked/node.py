"""One node's working, from its rows to the verdict on its split."""

from id3core.explain.row_groups import ClassRows
from id3core.explain.working import Working
from id3core.export.worked.comparison import comparison_on_screen
from id3core.export.worked.gains import branches_html
from id3core.export.worked.markup import heading, paragraph, remark, sums
from id3core.export.worked.pruning import post_pruning_html, post_pruning_rule, pre_pruning_html
from id3core.export.worked.sheet import Sheet
from id3core.summary import summary_of
from id3core.tree.fitted import FittedTree
from id3core.wording import amount, count, sentences


def node_html(model: FittedTree, working: Working, tried: bool = False) -> str:
    """A fragment that needs STYLE. With `tried`, each column lists every cut or grouping that was tried."""
    if working.empty_under is not None:
        answer = summary_of(model).answer_text(working.empty_under)
        return f'<div class="working">{paragraph(f"{working.leaf_reason} It answers {answer}.")}</div>'
    sheet = Sheet(model, working)
    parts = [f'<div class="in-line">{rows_html(sheet)}</div>']
    if working.candidates:
        parts.append(comparison_on_screen(sheet, tried))
    parts += [given_html(sheet), pre_pruning_html(sheet)]
    if post_pruning := post_pruning_html(sheet):
        parts += [post_pruning_rule(model), post_pruning]
    if working.leaf_reason:
        parts += [heading("Why it is a leaf"), leaf_html(sheet)]
    return f'<div class="working">{"".join(parts)}</div>'


def rows_html(sheet: Sheet) -> str:
    """The node's rows, and how mixed they are."""
    lines = [] if sheet.by_test else sheet.notation.node_lines(sheet.working.rows)
    return paragraph(_rows_text(sheet)) + sums(*lines)


def _rows_text(sheet: Sheet) -> str:
    working, rows = sheet.working, sheet.working.rows
    if not rows.n_rows:
        return "No row of this table reaches it."
    notes = [f"{sheet.notation.described(rows)}."]
    n_extra = rows.n_rows - sheet.model.tree.stats.totals[working.node]
    if sheet.settings.extra_rows and n_extra > 1e-6:
        notes.append(f"Of these, {amount(n_extra)} are made-up extra rows, which count in gains and post-pruning.")
    if isinstance(rows, ClassRows) and (rows.counts != rows.weighted_counts).any():
        notes.append(f"The sums go by the classes' weights ({sheet.notation.in_brief(rows)}).")
    if working.pruning and (n_held := working.pruning.validation_rows(working.node)):
        notes.append(f"Kept apart for pruning: {count(n_held, 'row')} more.")
    return sentences(notes)


def given_html(sheet: Sheet) -> str:
    """Empty, but at a split of a tree that another program made."""
    model, working = sheet.model, sheet.working
    if not (model.origin and model.tree.is_split[working.node]):
        return ""
    made = f"The split on {model.column_at(working.node).name} was made by {model.origin}, and not here."
    if working.given is None:
        return paragraph(made, "verdict")
    figures = remark("No columns were compared. This is what the split does to this table's rows.")
    return paragraph(made, "verdict") + figures + branches_html(sheet, working.given)


def leaf_html(sheet: Sheet) -> str:
    summary, node = summary_of(sheet.model), sheet.working.node
    answer = f"It answers {summary.answer_text(node)}{sheet.notation.leaf_errors(node)}."
    return paragraph(f"{sheet.working.leaf_reason} {answer}") + remark(summary.own_note(node))
