"""The tree as a table of if-then rules."""

from typing import Any

import numpy as np
import pandas as pd

from id3core.data.labels import is_labelled
from id3core.data.weights import as_rows
from id3core.explain.conditions import VALUES_ON_SCREEN, fill_text
from id3core.explain.rule_set import NO_RULE, RuleSet
from id3core.export.spreadsheet import to_csv
from id3core.learn.extra.rows import extra_rows_note
from id3core.summary import summary_of
from id3core.tree.fitted import FittedTree, HoldsTree, Rows, as_table, fitted_of

FALLBACK_NOTE = (
    "A row that meets no rule, as with a new category, gets the answer of the last node that it reached, "
    "and is marked as a fallback."
)
SHARED_NOTE = (
    "In training, a row with an empty cell was shared among the branches, so counts can be fractions. "
    "In prediction it takes the branch with the most training rows."
)


def rules(fitted: FittedTree, test: Rows | None = None, merge: bool = False, most: int | None = None) -> pd.DataFrame:
    """One row per rule. `notes` says what becomes of other rows, and `attrs["n_rules"]` how many rules there are.

    `merge` joins siblings that give one class. `most` is for a page: it keeps that many of the largest rules, and
    counts a long list of values in place of naming them.
    """
    summary, rule_set = summary_of(fitted), RuleSet(fitted, merge)
    rows = rule_set.per_rule(summary.rows)
    kept = np.sort(np.argsort(-rows, kind="stable")[:most])
    endings = [rule_set.endings[place] for place in kept.tolist()]
    answering = np.array([ending.answering for ending in endings])
    places = np.full(len(rule_set) + 1, NO_RULE)  # the last is for NO_RULE itself
    places[kept] = np.arange(len(kept))
    leaves = np.flatnonzero(fitted.tree.is_leaf)
    columns: dict[str, Any] = {
        "rule": [ending.number for ending in endings],
        "if": rule_set.texts(endings, None if most is None else VALUES_ON_SCREEN),
        "then": summary.predictions(answering),
        "rows": rows[kept],
        "coverage": rows[kept] / rows.sum(),
        **summary.training_figures(leaves, places[rule_set.of_node[leaves]], answering),
        **({} if test is None else _test_figures(fitted, rule_set, places, answering, as_table(test))),
        "nodes": [rule_set.leaves(ending) if merge else ending.children for ending in endings],
    }
    table = pd.DataFrame(columns)
    table.attrs["n_rules"] = len(rule_set)
    return table


def notes(model: FittedTree | HoldsTree) -> list[str]:
    """What the rules leave unsaid: what becomes of gaps and of rows that meet no rule, and what the figures count."""
    fitted = fitted_of(model)
    summary, used = summary_of(fitted), fitted.used_columns
    fills = [f"{column.name} as {fill_text(column)}" for column in used if column.fill is not None]
    found = [
        f"An empty cell is filled first: {'; '.join(fills)}." if fills else "",
        SHARED_NOTE if fitted.settings.missing == "share" and bool(used) else "",
        FALLBACK_NOTE if used else "",
        summary.tree_note(),
        summary.held_back_note(),
        extra_rows_note(fitted.settings),
    ]
    return list(filter(None, found))


def rules_csv(fitted: FittedTree, table: pd.DataFrame) -> bytes:
    """A table from `rules` as a file that stands alone, with the notes beside its first row."""
    return to_csv(table.drop(columns="nodes").assign(note=pd.Series(" ".join(notes(fitted)), index=table.index[:1])))


def _test_figures(
    fitted: FittedTree, rule_set: RuleSet, places: np.ndarray, answering: np.ndarray, table: pd.DataFrame
) -> dict[str, np.ndarray]:
    """`places` gives each rule its row in the table of rules."""
    labels, weights = fitted.labels_in(table), fitted.row_weights(table)
    if weights is not None:
        weights = as_rows(weights * is_labelled(labels), fitted.settings.weight_kind)
    groups = places[rule_set.of_rows(table, fitted.route(table))]
    counted = is_labelled(labels) & (groups != NO_RULE)
    labels, groups = labels[counted], groups[counted]
    weights = None if weights is None else weights[counted]
    figures = summary_of(fitted).test_figures(labels, weights, groups, answering)
    return {"test rows": np.bincount(groups, weights, len(answering))} | figures
