"""A node's card: its rule, its answer, and the rows that reach it."""

from html import escape

import numpy as np

from id3app.state.shown import Shown
from id3core.draw.colouring import colouring_of
from id3core.explain.conditions import VALUES_ON_SCREEN, rule_text
from id3core.explain.reasons import leaf_reason
from id3core.summary import AmountSummary, ClassSummary, summary_of
from id3core.tree.counts import NodeCounts
from id3core.tree.fitted import FittedTree
from id3core.tree.moments import NodeMoments
from id3core.wording import amount

CLASSES_IN_SIGHT = 5  # a longer list scrolls, so its largest classes come first

Line = list[str]  # the cells of a table's row, as HTML


def card_html(shown: Shown, node: int) -> str:
    fitted = shown.model.fitted
    summary = summary_of(fitted)
    rule = f"If {rule_text(fitted, node, VALUES_ON_SCREEN)}" if node else "All rows"
    answer = summary.answer_text(node)
    if fitted.tree.is_split[node]:
        outcome = f"Asks about {fitted.column_at(node).name}. As a leaf it would answer {answer}."
    else:
        outcome = f"Answers {answer}. {leaf_reason(fitted, node)}"
    rate = summary.rate_text(node) if node and isinstance(summary, ClassSummary) else ""
    notes = "".join(f'<p class="quiet">{escape(note)}</p>' for note in (rate, summary.note(node)) if note)
    return (
        f'<div class="working card"><p class="rule">{escape(rule)}</p><p>{escape(outcome)}</p>'
        f'<div class="scroll">{_table(shown, node)}</div>{notes}</div>'
    )


def _table(shown: Shown, node: int) -> str:
    fitted = shown.model.fitted
    stats = {"Training": fitted.tree.stats, "Test": shown.test_stats}
    counts = [own for own in stats.values() if isinstance(own, NodeCounts)]
    moments = [own for own in stats.values() if isinstance(own, NodeMoments)]
    lines = _class_lines(fitted, counts, node) if counts else _amount_lines(fitted, moments, node)
    head = "".join(f"<th>{name}</th>" for name, own in stats.items() if own is not None)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in line) + "</tr>" for line in lines)
    return f"<table><tr><th>{escape(fitted.target)}</th>{head}</tr>{body}</table>"


def _class_lines(fitted: FittedTree, stats: list[NodeCounts], node: int) -> list[Line]:
    counts, colours = [own[node] for own in stats], colouring_of(fitted).class_colours
    present = np.flatnonzero(sum(counts))
    if len(present) > CLASSES_IN_SIGHT:
        present = present[np.argsort(-counts[0][present], kind="stable")]

    def line(code: int) -> Line:
        swatch = f'<span class="swatch" style="background:{colours[code]}"></span>'
        return [swatch + escape(str(fitted.classes[code])), *(amount(own[code]) for own in counts)]

    return [line(code) for code in present.tolist()]


def _amount_lines(fitted: FittedTree, stats: list[NodeMoments], node: int) -> list[Line]:
    summary = AmountSummary(fitted)

    def cell(own: NodeMoments, figures: np.ndarray) -> str:
        return escape(summary.text(figures[node])) if own.totals[node] else "–"

    return [
        ["Rows", *(amount(own.totals[node]) for own in stats)],
        ["Mean", *(cell(own, own.means) for own in stats)],
        ["Standard deviation", *(cell(own, own.deviations) for own in stats)],
    ]
