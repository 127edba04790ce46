"""A whole tree's working as one page, in the order in which it is done by hand: growth, pruning, and the result."""

from html import escape

import numpy as np

from id3core.explain.conditions import VALUES_ON_SCREEN, Wording, fill_text, value_text
from id3core.explain.settings_text import describe
from id3core.explain.working import Workings
from id3core.export.text import to_text
from id3core.export.worked.comparison import MOST_COLUMNS, comparison_on_paper
from id3core.export.worked.data_table import data_table_html
from id3core.export.worked.drawing import top_of_tree_html
from id3core.export.worked.markup import MOST_TERMS, page, paragraph, remark, table
from id3core.export.worked.node import given_html, leaf_html, rows_html
from id3core.export.worked.notation import root_notation
from id3core.export.worked.pruning import post_pruning_html, post_pruning_rule, pre_pruning_html, validation_totals
from id3core.export.worked.sheet import Sheet
from id3core.summary import summary_of
from id3core.tree.fitted import FittedTree
from id3core.tree.tree import Reason, Tree
from id3core.wording import count, listed, sentences

MOST_NODES = 300
NODES_IN_FULL = 60  # in a larger tree, only the chosen column's arithmetic is written out
MOST_ROWS, MOST_PRINTED_COLUMNS = 200, 20  # a larger table is no exercise, and is not printed
CUT_LATER = (Reason.POST_PRUNED, Reason.COLLAPSED)


def worked_solution(workings: Workings, root: int = 0, tried: bool = False, title: str | None = None) -> str:
    """One HTML page with the working from `root` down. A large tree gives its top levels.

    The page holds the training rows, if they are no more than 200. With `tried`, each column lists every cut or
    grouping that was tried.
    """
    model = workings.model
    nodes, n_nodes = _nodes_to_write(model.tree, root)
    wording = Wording(model, VALUES_ON_SCREEN, exact=True)
    growth, pruning = [], {}
    if len(nodes) < n_nodes:
        growth.append(remark(f"These are the top {len(nodes):,} of {n_nodes:,} nodes."))
    for step, node in enumerate(nodes, 1):
        sheet = Sheet(model, workings.at(node))
        rule = str(wording.rule(node)) if node else "All rows"
        html = _growth(sheet, tried, every_column=len(nodes) <= NODES_IN_FULL)
        growth.append(_step(f"Step {step}. {rule} → {_outcome(model, node)}", html))
        if html := post_pruning_html(sheet):
            pruning[node] = _step(f"Step {step} again. {rule}", html)
    upwards = [pruning[node] for node in sorted(pruning, key=lambda node: (-model.tree.depths[node], node))]
    parts = {
        "The table": _table(workings),
        "The method": _method(model),
        "Growing the tree": "".join(growth),
        "Pruning, from the leaves up": post_pruning_rule(model) + "".join(upwards) if upwards else "",
        "The finished tree": _result(workings),
    }
    title = title or f"Worked solution: predicting {model.target}"
    sections = "".join(f"<section><h2>{name}</h2>{html}</section>" for name, html in parts.items() if html)
    return page(title, f"<h1>{escape(title)}</h1>{sections}")


def whole_tree_text(workings: Workings) -> str:
    """How the finished tree does on the rows that it was grown and pruned on, where the working speaks of that."""
    return sentences([root_notation(workings.model).whole_tree(), validation_totals(workings)])


def _table(workings: Workings) -> str:
    if workings.model.origin:
        return ""
    examples = workings.examples
    if len(examples) > MOST_ROWS or len(examples.features) > MOST_PRINTED_COLUMNS:
        size = f"{count(len(examples), 'row')} and {count(len(examples.features), 'column')} to split on"
        return remark(f"It has {size}, which is too large to print here.")
    return data_table_html(examples)


def _nodes_to_write(tree: Tree, root: int) -> tuple[list[int], int]:
    """Depth first, and how many there would be without a limit. Where there is room, with those that pruning cut."""
    grown = tree.cut(np.isin(tree.reason, CUT_LATER) & (tree.column >= 0), Reason.SPLIT)
    under = tree.below(root)
    whole = grown if np.count_nonzero(grown.live & under) <= MOST_NODES else tree
    nodes = np.flatnonzero(whole.live & under)
    return sorted(nodes[:MOST_NODES].tolist(), key=tree.branch_numbers), len(nodes)


def _step(title: str, html: str) -> str:
    return f'<div class="step"><h3>{escape(title)}</h3>{html}</div>'


def _outcome(model: FittedTree, node: int) -> str:
    was_split = model.tree.reason[node] in (Reason.SPLIT, *CUT_LATER) and model.tree.column[node] >= 0
    return f"split on {model.column_at(node).name}" if was_split else summary_of(model).answer_text(node)


def _growth(sheet: Sheet, tried: bool, every_column: bool) -> str:
    working = sheet.working
    reason = sheet.model.tree.reason[working.node]
    parts = [rows_html(sheet), given_html(sheet)]
    if working.chosen or (working.candidates and reason == Reason.MIN_GAIN):
        parts += [comparison_on_paper(sheet, tried, every_column), pre_pruning_html(sheet)]
    if working.chosen and reason in CUT_LATER:
        parts.append(remark("Pruning cuts this split later."))
    elif reason != Reason.SPLIT:
        parts.append(leaf_html(sheet))
    return "".join(parts)


def _method(model: FittedTree) -> str:
    """The settings that matter to this table, and what became of its columns before growth."""
    if model.origin:
        return paragraph(f"Its splits were made by {model.origin}. The figures are those of the table that was given.")
    columns = model.columns[:MOST_COLUMNS]
    idle = {
        "Numbers": all(column.kind == "category" for column in model.columns),
        "Gaps": not any(column.gaps for column in model.columns),
    }
    rows = [(topic, text) for topic, text in describe(model.settings) if not idle.get(topic)]
    rows += [
        (f"Gaps in {column.name}", f"{count(column.gaps, 'cell')} filled with {fill_text(column)}.")
        for column in columns
        if column.gaps and column.fill is not None
    ]
    rows += [
        (
            f"Bins of {column.name}",
            f"Cut at {listed([value_text(column, cut) for cut in column.cuts], most=MOST_TERMS)}.",
        )
        for column in columns
        if column.cuts and column.style != "threshold"
    ]
    return f'<div class="method">{table([], rows, 2)}</div>'


def _result(workings: Workings) -> str:
    model = workings.model
    size = f"It has {count(model.n_nodes, 'node')}, of which {model.n_leaves:,} are leaves."
    figures = sentences([size if model.n_nodes > 1 else "", whole_tree_text(workings)])
    nodes_by_depth = np.bincount(model.tree.depths, model.tree.live).cumsum()
    deepest = int(nodes_by_depth.searchsorted(MOST_NODES, "right")) - 1  # whose nodes still fit the page
    text = to_text(model, None if nodes_by_depth[-1] <= MOST_NODES else deepest)
    return f"{paragraph(figures)}{top_of_tree_html(model)}<pre>{escape(text)}</pre>"
