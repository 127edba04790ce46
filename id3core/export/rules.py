"""The tree as a table of if-then rules."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from id3core.data.second_table import cell_reader
from id3core.explain.conditions import condition_text, narrowed
from id3core.export.code.branching import Branching, Codes
from id3core.export.spreadsheet import to_csv
from id3core.learn.extra.rows import extra_rows_note
from id3core.tree.branches import rule_numbers, runs_of
from id3core.tree.fitted import NO_LABEL, FittedTree, Rows, as_table

FALLBACK_NOTE = (
    "A row that meets no rule, as with a new category, gets the most common class of the last node that it reached, "
    "and is marked as a fallback."
)


class Rule(NamedTuple):
    text: str
    answering: int  # the node whose class it gives
    roots: tuple[int, ...]  # the nodes that it covers, with all that is under them
    empty: Codes = ()  # the codes of the empty branches that it covers
    parent: int = 0  # whose branches these are


class Wording:
    """Conditions in words, built up branch by branch. Each distinct condition is worded once."""

    def __init__(self, fitted: FittedTree) -> None:
        columns = fitted.columns
        self._text = cache(lambda index, codes: condition_text(columns[index], runs_of(codes)))

    def after(self, asked: "Asked", index: int, codes: Codes) -> "Asked":
        if index in asked.codes:
            codes = narrowed({index: asked.codes[index]}, index, codes)[index] or codes
        return Asked(asked.codes | {index: codes}, asked.texts | {index: self._text(index, codes)})


class Asked(NamedTuple):
    codes: dict[int, Codes]
    texts: dict[int, str]

    def __str__(self) -> str:
        return " and ".join(self.texts.values()) or "all rows"


def node_texts(fitted: FittedTree, nodes: np.ndarray) -> list[str]:
    """The conditions that lead to each of some nodes, worded as in the rules."""
    wanted = np.zeros(len(fitted.tree), np.int64)
    wanted[nodes] = 1
    branching, wording, parents = Branching(fitted), Wording(fitted), fitted.tree.parent.tolist()
    asked = {0: Asked({}, {})}
    for node in np.flatnonzero(fitted.tree.summed_upwards(wanted))[1:].tolist():
        asked[node] = wording.after(asked[parents[node]], branching.column[parents[node]], branching.codes[node])
    return [str(asked[node]) for node in nodes.tolist()]


def rules(fitted: FittedTree, test: Rows | None = None, merge: bool = False) -> pd.DataFrame:
    """One row per leaf, depth first, and then one per empty branch. `notes` says what becomes of other rows.

    `merge` joins siblings that give one class, level after level. A merged rule keeps its lowest number.
    """
    tree = fitted.tree
    found = list(_find_rules(fitted, merge))
    owners = np.repeat(np.arange(len(found)), [len(rule.roots) for rule in found])
    roots = np.array([root for rule in found for root in rule.roots], np.intp)
    answers = tree.answers[[rule.answering for rule in found]]

    def summed(counts: np.ndarray) -> np.ndarray:
        totals = np.zeros((len(found), counts.shape[1]), np.int64)
        np.add.at(totals, owners, counts[roots])
        return totals

    counts = summed(tree.counts)
    rows = counts.sum(axis=1)
    shares = counts / np.where(rows > 0, rows, np.nan)[:, None]
    table: dict[str, Any] = {
        "rule": _numbers(fitted, found),
        "if": [rule.text for rule in found],
        "then": pd.Series(fitted.classes).array.take(answers),
        "rows": rows,
        "coverage": rows / rows.sum(),
        "training accuracy": shares[np.arange(len(found)), answers],
    }
    table |= {share_column(label): shares[:, at] for at, label in enumerate(fitted.classes)}
    if test is not None:
        through, fallbacks = _test_counts(fitted, as_table(test))
        tested = summed(through)
        for at, rule in enumerate(found):
            for code in rule.empty:
                tested[at] += fallbacks[rule.parent, code, True] + fallbacks[rule.parent, code, False], 0
                tested[at, 1] += fallbacks[rule.parent, code, True]
        table["test rows"] = tested[:, 0]
        table["test accuracy"] = tested[:, 1] / np.where(tested[:, 0] > 0, tested[:, 0], np.nan)
    table["nodes"] = [_leaves(fitted, rule.roots) if merge else rule.roots for rule in found]
    return pd.DataFrame(table).sort_values("rule", ignore_index=True)


def share_column(label: object) -> str:
    return f"share of {label}"


def notes(fitted: FittedTree) -> list[str]:
    """What the rules leave unsaid: how gaps are filled, what a row gets that meets no rule, and any extra rows."""
    used = fitted.used_columns
    fills = [f"{column.name} as {column.fill_text}" for column in used if column.fill is not None]
    filling = f"An empty cell is filled first: {'; '.join(fills)}."
    return list(filter(None, [filling * bool(fills), FALLBACK_NOTE * bool(used), extra_rows_note(fitted.settings)]))


def rules_csv(fitted: FittedTree, table: pd.DataFrame) -> bytes:
    """A table from `rules` as a file that stands alone, with the notes beside its first row."""
    return to_csv(table.drop(columns="nodes").assign(note=pd.Series(" ".join(notes(fitted)), index=table.index[:1])))


def _find_rules(fitted: FittedTree, merge: bool) -> Iterator[Rule]:
    branching, wording, majority = Branching(fitted), Wording(fitted), fitted.tree.answers.tolist()
    goes_on = _mixed(fitted).tolist() if merge else branching.is_split
    if not goes_on[0]:
        yield Rule(str(Asked({}, {})), 0, (0,))
    waiting = [(0, Asked({}, {}))] if goes_on[0] else []
    while waiting:
        node, asked = waiting.pop()
        index = branching.column[node]
        groups: dict[int, list[tuple[int | None, Codes]]] = {}
        for position, (child, codes) in enumerate(branching.with_empty(node)):
            if child is not None and goes_on[child]:
                waiting.append((child, wording.after(asked, index, codes)))
            else:
                groups.setdefault(majority[child or node] if merge else position, []).append((child, codes))
        for group in groups.values():
            codes = group[0][1] if len(group) == 1 else tuple(sorted(code for _, own in group for code in own))
            roots = tuple(child for child, _ in group if child is not None)
            empty = tuple(code for child, own in group if child is None for code in own)
            yield Rule(str(wording.after(asked, index, codes)), roots[0] if roots else node, roots, empty, node)


def _mixed(fitted: FittedTree) -> np.ndarray:
    """(nodes,) Where some node below gives another class."""
    tree = fitted.tree
    changes = tree.live & (tree.answers != tree.answers[np.maximum(tree.parent, 0)])
    return tree.summed_upwards(changes.astype(np.int64)) > changes


def _numbers(fitted: FittedTree, found: list[Rule]) -> list[int]:
    """Empty branches come after the leaves, so that showing them renumbers nothing."""
    of_node = rule_numbers(fitted.tree).tolist()
    n_empty = fitted.n_empty_branches.astype(np.int64)
    next_empty = (fitted.tree.is_leaf.sum() + 1 + n_empty.cumsum() - n_empty).tolist()
    numbers = []
    for rule in found:
        numbers.append(of_node[rule.roots[0]] if rule.roots else next_empty[rule.parent])
        next_empty[rule.parent] += not rule.roots
    return numbers


def _leaves(fitted: FittedTree, roots: tuple[int, ...]) -> tuple[int, ...]:
    tree = fitted.tree
    return tuple(node for root in roots for node in tree.walk(root) if tree.is_leaf.item(node))


def _test_counts(fitted: FittedTree, table: pd.DataFrame) -> tuple[np.ndarray, Counter[tuple[int, int, bool]]]:
    """The labelled rows and right answers through each node, and the fallbacks by node, code and rightness."""
    tree, actual = fitted.tree, fitted.label_codes(table)
    table, actual = table[actual != NO_LABEL], actual[actual != NO_LABEL]
    stops = fitted.route(table)
    right = tree.answers[stops] == actual
    ending = np.column_stack([np.bincount(nodes, minlength=len(tree)) for nodes in (stops, stops[right])])
    fallbacks: Counter[tuple[int, int, bool]] = Counter()
    stuck, labels = fitted.n_empty_branches[stops] > 0, fitted.find_columns(table)
    for index in np.unique(tree.column[stops[stuck]]):
        column, here = fitted.columns[index], stuck & (tree.column[stops] == index)
        codes = column.encode(cell_reader(table, labels)(column)[here])
        fallbacks.update(zip(stops[here].tolist(), codes.tolist(), right[here].tolist(), strict=True))
    return tree.summed_upwards(ending), fallbacks
