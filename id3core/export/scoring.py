"""A table with the model's answers beside each row."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from id3core.data.frames import without_attrs
from id3core.data.matching import name_key
from id3core.errors import DataError
from id3core.explain.conditions import rule_texts
from id3core.explain.intervals import rows_needing_exact_cuts
from id3core.summary import summary_of
from id3core.tree.branches import rule_numbers
from id3core.tree.fitted import FittedTree, Rows, as_table


def added_columns(fitted: FittedTree, taken: Iterable[object]) -> dict[str, str]:
    """The name of each added column by its role, in order. One that would clash with a `taken` name gets a number.

    The roles are prediction, those of the summary's outputs, rule, fallback and reason.
    """
    outputs = {output.role: output.name for output in summary_of(fitted).outputs()}
    plain = {"prediction": "prediction", **outputs, "rule": "rule", "fallback": "fallback", "reason": "reason"}
    keys = set(map(name_key, taken))
    return {role: _free_name(name, keys) for role, name in plain.items()}


def _free_name(wanted: str, keys: set[str]) -> str:
    name, number = wanted, 1
    while name_key(name) in keys:
        number += 1
        name = f"{wanted}_{number}"
    return name


def score_rows(fitted: FittedTree, rows: Rows, cells: pd.DataFrame | None = None) -> pd.DataFrame:
    """Every row in its order, followed by the `added_columns`. `cells` holds the same rows as the file wrote them.

    `rule` is the number in the table of rules, and is empty for a fallback. `reason` is the rule in words.
    """
    table, tree = as_table(rows), fitted.tree
    own = table if cells is None else as_table(cells)
    if len(own) != len(table):
        raise DataError(f"There are {len(table):,} rows to score, but cells for {len(own):,}. Pass the same rows.")
    at, nodes = pd.factorize(fitted.route(table))  # each node is worded once, however many rows stop there
    summary, fallback = summary_of(fitted), tree.is_split[nodes]
    added = {
        "prediction": pd.Series(summary.predictions(nodes)).array.take(at),
        **{output.role: output.values[nodes][at] for output in summary.outputs()},
        "rule": pd.arrays.IntegerArray(rule_numbers(tree)[nodes][at], fallback[at]),
        "fallback": fallback[at],
        "reason": _reasons_of_rows(fitted, without_attrs(table), nodes, at),
    }
    named = {name: added[role] for role, name in added_columns(fitted, own.columns).items()}
    return pd.concat([without_attrs(own), pd.DataFrame(named, index=own.index)], axis=1)


def _reasons_of_rows(fitted: FittedTree, table: pd.DataFrame, nodes: np.ndarray, at: np.ndarray) -> pd.Categorical:
    """`at` is each row's index into `nodes`. A row with 2.4 gets the exact cuts, and is not told that it has 2."""
    texts, is_odd = reasons(fitted, nodes), rows_needing_exact_cuts(fitted, table)
    if is_odd.any():
        texts += reasons(fitted, nodes, exact=True)
        at = at + len(nodes) * is_odd
    codes, distinct = pd.factorize(np.array(texts, object))
    return pd.Categorical.from_codes(codes[at], distinct)


def reasons(fitted: FittedTree, nodes: np.ndarray, most: int | None = None, *, exact: bool = False) -> list[str]:
    """Why a row stops at each of these nodes. Categories past `most` are only counted."""
    texts = rule_texts(fitted, nodes, most, exact=exact)
    for position in np.flatnonzero(fitted.tree.is_split[nodes]):
        stop = f"no branch for this {fitted.column_at(nodes[position]).name}"
        texts[position] = f"{texts[position]}, then {stop}" if nodes[position] else stop
    return texts
