"""A table with the model's answers beside each row."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from id3core.data.frames import without_attrs
from id3core.data.matching import name_key
from id3core.errors import DataError
from id3core.explain.conditions import rule_texts
from id3core.tree.branches import rule_numbers
from id3core.tree.fitted import FittedTree, Rows, as_table
from id3core.tree.tree import Tree


def added_columns(fitted: FittedTree, taken: Iterable[object]) -> dict[str, str]:
    """The name of each added column by its role, in order. One that would clash with a `taken` name gets a number.

    The roles are prediction, probability, positive (only with a class of interest), rule, fallback and reason.
    """
    plain = {role: role for role in ("prediction", "probability", "positive", "rule", "fallback", "reason")}
    if (positive := fitted.tree.rule.positive) is None:
        del plain["positive"]
    else:
        plain["positive"] = f"probability of {fitted.classes[positive]}"
    keys, names = set(map(name_key, taken)), dict(plain)
    for role, base in plain.items():
        number = 1
        while name_key(names[role]) in keys:
            number += 1
            names[role] = f"{base}_{number}"
    return names


def probabilities(tree: Tree) -> dict[str, np.ndarray]:
    """At every node, the probability of its answer and of any class of interest, by role."""
    classes = {"probability": tree.answers, "positive": tree.rule.positive}
    return {role: tree.share_of(which) for role, which in classes.items() if which is not None}


def score_rows(fitted: FittedTree, rows: Rows, cells: pd.DataFrame | None = None) -> pd.DataFrame:
    """Every row in its order, followed by the `added_columns`. `cells` holds the same rows as the file wrote them.

    `rule` is the number in the table of rules, and is empty for a fallback. `reason` is the rule in words.
    """
    table, tree = as_table(rows), fitted.tree
    own = table if cells is None else as_table(cells)
    if len(own) != len(table):
        raise DataError(f"There are {len(table):,} rows to score, but cells for {len(own):,}. Pass the same rows.")
    at, nodes = pd.factorize(fitted.route(table))
    fallback, reasons = tree.is_split[nodes], rule_texts(fitted, nodes)
    for position in np.flatnonzero(fallback):
        stop = f"no branch for this {fitted.column_at(nodes[position]).name}"
        reasons[position] = f"{reasons[position]}, then {stop}" if nodes[position] else stop
    reason_codes, distinct = pd.factorize(np.array(reasons, object))
    added = {role: shares[nodes][at] for role, shares in probabilities(tree).items()} | {
        "prediction": pd.Series(fitted.classes).array.take(tree.answers[nodes][at]),
        "rule": pd.arrays.IntegerArray(rule_numbers(tree)[nodes][at], fallback[at]),
        "fallback": fallback[at],
        "reason": pd.Categorical.from_codes(reason_codes[at], distinct),
    }
    named = {name: added[role] for role, name in added_columns(fitted, own.columns).items()}
    return pd.concat([without_attrs(own), pd.DataFrame(named, index=own.index)], axis=1)
