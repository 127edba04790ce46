"""One node's working, from its rows to the verdict on its split."""

import numpy as np

from id3core.explain.answers import answer_note
from id3core.explain.working import EmptyBranchWorking, Working
from id3core.export.worked.comparison import comparison_on_screen
from id3core.export.worked.markup import figure, heading, paragraph, remark, sums
from id3core.export.worked.pruning import post_pruning_html, post_pruning_rule, pre_pruning_html
from id3core.export.worked.sheet import Sheet
from id3core.tree.fitted import FittedTree
from id3core.wording import amount, count, sentences


def node_html(model: FittedTree, working: Working, tried: bool = False) -> str:
    """A fragment that needs STYLE. With `tried`, each column lists every cut or grouping that was tried."""
    if isinstance(working, EmptyBranchWorking):
        answer = f"It answers {model.class_at(working.answering)}."
        return f'<div class="working">{paragraph(f"{working.leaf_reason} {answer}")}</div>'
    sheet = Sheet(model, working)
    post_pruning = post_pruning_html(sheet)
    parts = [
        f'<div class="in-line">{rows_html(sheet)}</div>',
        comparison_on_screen(sheet, tried) if working.candidates else "",
        pre_pruning_html(sheet),
        post_pruning_rule(model.settings) + post_pruning if post_pruning else "",
        heading("Why it is a leaf") + leaf_html(sheet) if working.leaf_reason else "",
    ]
    return f'<div class="working">{"".join(parts)}</div>'


def rows_html(sheet: Sheet) -> str:
    """The node's rows by class, and how mixed they are."""
    working = sheet.working
    rarer = int(np.count_nonzero(working.counts)) - len(sheet.present)
    unlisted = f", and {count(rarer, 'class')} more, which the sums include" if rarer else ""
    notes = [f"{count(working.counts.sum(), 'row')} ({sheet.by_class(working.counts)}{unlisted})."]
    if (extra := working.counts.sum() - sheet.model.tree.counts.totals[working.node]) > 1e-6:
        notes.append(f"Of these, {amount(extra)} are made-up extra rows, which count in gains and post-pruning.")
    if sheet.weighs_classes:
        notes.append(f"The sums go by the classes' weights ({sheet.by_class(working.weighted_counts)}).")
    if (held := working.held_back) is not None and held.any():
        notes.append(f"Kept apart for pruning: {count(held.sum(), 'row')} more.")
    html = paragraph(sentences(notes))
    if sheet.by_test or np.count_nonzero(working.counts) < 2:
        return html
    return html + sums(f"{sheet.measure} = {sheet.impurity_sum(working.weighted_counts)} = {figure(working.impurity)}")


def leaf_html(sheet: Sheet) -> str:
    model, node = sheet.model, sheet.working.node
    counts = model.tree.counts[node]
    wrong = counts.sum() - counts[model.tree.answers[node]]
    errors = f", with {amount(wrong)} of {count(counts.sum(), 'training row')} wrong" if wrong > 1e-9 else ""
    answer = f"It answers {model.class_at(node)}{errors}."
    return paragraph(f"{sheet.working.leaf_reason} {answer}") + remark(answer_note(model, node, held_back=False))
