"""The tree as a table of if-then rules."""

from typing import Any

import numpy as np
import pandas as pd

from id3core.evaluate.metrics import score
from id3core.explain.answers import held_back_note, probability_note
from id3core.explain.conditions import VALUES_ON_SCREEN, fill_text
from id3core.explain.rule_set import NO_RULE, RuleSet
from id3core.export.spreadsheet import to_csv
from id3core.learn.extra.rows import extra_rows_note
from id3core.tree.fitted import NO_LABEL, FittedTree, HoldsTree, Rows, as_table, fitted_of

MOST_SHARES = 5_000_000  # rules times classes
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
    tree, rule_set = fitted.tree, RuleSet(fitted, merge)
    answering = np.array([ending.answering for ending in rule_set.endings])
    figures = _training_figures(fitted, rule_set)
    if probability_note(fitted):
        figures |= _probabilities(fitted, rule_set, answering, figures["rows"])
    kept = np.sort(np.argsort(-figures["rows"], kind="stable")[:most])
    endings = [rule_set.endings[place] for place in kept.tolist()]
    tested = {} if test is None else _test_figures(fitted, rule_set, tree.answers[answering], as_table(test))
    columns: dict[str, Any] = {
        "rule": [ending.number for ending in endings],
        "if": rule_set.texts(endings, None if most is None else VALUES_ON_SCREEN),
        "then": pd.Series(fitted.classes).array.take(tree.answers[answering[kept]]),
        **{name: values[kept] for name, values in figures.items()},
        **_shares(fitted, rule_set, kept, figures["rows"][kept]),
        **{name: values[kept] for name, values in tested.items()},
        "nodes": [rule_set.leaves(ending) if merge else ending.children for ending in endings],
    }
    table = pd.DataFrame(columns)
    table.attrs["n_rules"] = len(rule_set)
    return table


def share_column(label: object) -> str:
    return f"share of {label}"


def notes(model: FittedTree | HoldsTree) -> list[str]:
    """What the rules leave unsaid: what becomes of gaps and of rows that meet no rule, and what the figures count."""
    fitted = fitted_of(model)
    used = fitted.used_columns
    fills = [f"{column.name} as {fill_text(column)}" for column in used if column.fill is not None]
    found = [
        f"An empty cell is filled first: {'; '.join(fills)}." if fills else "",
        SHARED_NOTE if fitted.settings.missing == "share" and bool(used) else "",
        FALLBACK_NOTE if used else "",
        probability_note(fitted),
        held_back_note(fitted),
        extra_rows_note(fitted.settings),
    ]
    return list(filter(None, found))


def rules_csv(fitted: FittedTree, table: pd.DataFrame) -> bytes:
    """A table from `rules` as a file that stands alone, with the notes beside its first row."""
    return to_csv(table.drop(columns="nodes").assign(note=pd.Series(" ".join(notes(fitted)), index=table.index[:1])))


def _ratio(part: np.ndarray, whole: np.ndarray | float) -> np.ndarray:
    return part / np.where(whole > 0, whole, np.nan)


def _training_figures(fitted: FittedTree, rule_set: RuleSet) -> dict[str, np.ndarray]:
    tree = fitted.tree
    rows = rule_set.per_rule(tree.counts.totals)
    figures = {
        "rows": rows,
        "coverage": rows / rows.sum(),
        "training accuracy": _ratio(rule_set.per_rule(tree.counts.of_class(tree.answers)), rows),
    }
    if tree.rule.positive is not None:
        cases = rule_set.per_rule(tree.counts.of_class(tree.rule.positive))
        figures["rate"] = _ratio(cases, rows)
        figures["lift"] = _ratio(figures["rate"], cases.sum() / rows.sum())
    return figures


def _probabilities(
    fitted: FittedTree, rule_set: RuleSet, answering: np.ndarray, rows: np.ndarray
) -> dict[str, np.ndarray]:
    """Of the class of interest, or else of the answer. A merged rule has the mean over its training rows."""
    tree, positive = fitted.tree, fitted.tree.rule.positive
    of_node = tree.share_of(tree.answers if positive is None else positive)
    mean = _ratio(rule_set.per_rule(of_node * tree.counts.totals), rows)
    name = "probability" if positive is None else f"probability of {fitted.classes[positive]}"
    return {name: np.where(rows > 0, mean, of_node[answering])}


def _shares(fitted: FittedTree, rule_set: RuleSet, kept: np.ndarray, rows: np.ndarray) -> dict[str, np.ndarray]:
    if len(kept) * len(fitted.classes) > MOST_SHARES:
        return {}
    counts, place = fitted.tree.counts, np.full(len(rule_set), NO_RULE)
    place[kept] = np.arange(len(kept))
    places = np.where(fitted.tree.is_leaf, place[rule_set.of_node], NO_RULE)[counts.nodes]
    wanted, table = places != NO_RULE, np.zeros((len(fitted.classes), len(kept)))
    np.add.at(table, (counts.classes[wanted], places[wanted]), counts.amounts[wanted])
    return dict(zip(map(share_column, fitted.classes), _ratio(table, rows), strict=True))


def _test_figures(
    fitted: FittedTree, rule_set: RuleSet, answers: np.ndarray, table: pd.DataFrame
) -> dict[str, np.ndarray]:
    tested = score(fitted, table)
    actual, places = tested.actual, rule_set.of_rows(table, tested.stops)
    counted = (actual != NO_LABEL) & (places != NO_RULE)

    def per_rule(mask: np.ndarray) -> np.ndarray:
        return np.bincount(places[mask], None if tested.weights is None else tested.weights[mask], len(rule_set))

    rows = per_rule(counted)
    figures = {"test rows": rows, "test accuracy": _ratio(per_rule(counted & (actual == answers[places])), rows)}
    if fitted.tree.rule.positive is not None:
        figures["test rate"] = _ratio(per_rule(counted & (actual == fitted.tree.rule.positive)), rows)
    return figures
