"""A table with the model's answers beside each row."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from id3core.data.matching import name_key
from id3core.errors import DataError
from id3core.export.code.branching import confidences, rule_numbers
from id3core.export.rules import node_texts
from id3core.tree.fitted import FittedTree, Rows, as_table

ADDED = ("prediction", "probability", "rule", "fallback", "reason")


def added_names(taken: Iterable[object]) -> list[str]:
    """Names for the added columns. One that would clash with a column of the user's gets a number."""
    keys, names, number = set(map(name_key, taken)), list(ADDED), 1
    while clashing := keys.intersection(names):
        number += 1
        names = [f"{base}_{number}" if name in clashing else name for base, name in zip(ADDED, names, strict=True)]
    return names


def score_rows(fitted: FittedTree, rows: Rows, cells: pd.DataFrame | None = None) -> pd.DataFrame:
    """Every row in its order, followed by the columns in `ADDED`. `cells` holds the same rows as the file wrote them.

    `rule` is the number in the table of rules, and is empty for a fallback. `reason` is the rule in words.
    """
    table, tree = as_table(rows), fitted.tree
    own = table if cells is None else cells
    if len(own) != len(table):
        raise DataError(f"There are {len(table):,} rows to score, but cells for {len(own):,}. Pass the same rows.")
    at, nodes = pd.factorize(fitted.route(table))
    answers, fallback = tree.answers[nodes], tree.is_split[nodes]
    reasons = node_texts(fitted, nodes)
    for position in np.flatnonzero(fallback):
        stop = f"no branch for this {fitted.column_at(nodes[position]).name}"
        reasons[position] = f"{reasons[position]}, then {stop}" if nodes[position] else stop
    reason_codes, distinct = pd.factorize(np.array(reasons, object))
    added = (
        pd.Series(fitted.classes).array.take(answers[at]),
        confidences(tree, nodes)[at],
        pd.arrays.IntegerArray(rule_numbers(tree)[nodes][at], fallback[at]),
        fallback[at],
        pd.Categorical.from_codes(reason_codes[at], distinct),
    )
    named = dict(zip(added_names(own.columns), added, strict=True))
    return pd.concat([pd.DataFrame(own, copy=False), pd.DataFrame(named, index=own.index)], axis=1)
