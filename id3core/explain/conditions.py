"""Branches and rules in words. Every view and export that words one does it here.

A condition names gaps wherever training rows had them and they go its way, so the words account for the rows counted.
Where rows with gaps are shared, every branch has a part of them, and none names them.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from id3core.data.columns import Column
from id3core.data.schema import Value
from id3core.errors import DataError
from id3core.tree.branches import MOST_EMPTY, Branch, Branches, Runs, below, codes_in, common, holds, n_codes
from id3core.tree.fitted import FittedTree
from id3core.wording import listed

MISSING = "(missing)"
ALL_ROWS = "all rows"
VALUES_ON_SCREEN = 20  # a good `most` for a page, where a file should name every value


def value_text(column: Column, value: Value) -> str:
    """A cut or a cell, with its column's unit: `$500`, `12%` or `2.5 kg`."""
    return _with_unit(column, column.text(value))


def fill_text(column: Column) -> str:
    return _with_unit(column, column.fill_text)


def _with_unit(column: Column, number: str) -> str:
    if column.kind != "number" or not (unit := column.field.unit):
        return number
    if unicodedata.category(unit[0]) == "Sc":  # a currency sign
        return f"{'-' * number.startswith('-')}{unit[0]}{number.removeprefix('-')}{unit[1:]}"
    return f"{number} {unit}" if unit[0].isalpha() else number + unit


def takes_gaps(column: Column, runs: Runs) -> bool:
    """Whether the words for these codes name gaps."""
    return holds(runs, column.gap_code) and (column.gaps > 0 or runs[0][0] == column.missing_code)


def branch_label(column: Column, runs: Runs, most: int | None = None, *, gaps: bool = True) -> str:
    """What a branch says under its column's name: `Sunny`, `≤ 2.5`, `> 2.5, ≤ 7` or `red, blue`.

    Categories past `most` are only counted. Without `gaps`, they are named only on a branch of their own.
    """
    known = below(runs, column.missing_code)
    gap = [MISSING] * (takes_gaps(column, runs) and (gaps or not known))
    if column.kind == "category":
        return ", ".join(_values(column, known, most) + gap)
    parts = [
        ", ".join([*([f"> {low}"] if low else []), *([f"≤ {high}"] if high else [])]) or "any value"
        for low, high in _intervals(column, known)
    ]
    return " or ".join(parts + gap)


def condition_text(column: Column, runs: Runs, most: int | None = None, *, gaps: bool = True) -> str:
    """A condition that stands alone: `Outlook = Sunny`, `2.5 < age ≤ 7` or `colour is red or blue`."""
    name, known = column.name, below(runs, column.missing_code)
    if not known:
        return f"{name} is missing"
    has_gap = gaps and takes_gaps(column, runs)
    if column.kind == "category":
        values = _values(column, known, most) + [MISSING] * has_gap
        return f"{name} = {values[0]}" if n_codes(known) + has_gap == 1 else f"{name} is {listed(values, 'or')}"
    parts = [_interval_text(name, low, high) for low, high in _intervals(column, known)]
    parts += [f"{name} is missing"] * has_gap
    return parts[0] if len(parts) == 1 else f"({' or '.join(parts)})"


def _values(column: Column, runs: Runs, most: int | None) -> list[str]:
    """Three or more neighbours among ordered categories are named by their ends."""

    def name(code: int) -> str:
        return column.text(column.values[code])

    if column.ordered:
        return [
            text
            for first, last in runs
            for text in (
                [f"{name(first)} through {name(last)}"] if last - first > 1 else map(name, range(first, last + 1))
            )
        ]
    size = n_codes(runs)
    if most is None or size <= most + 1:
        return [name(code) for code in codes_in(runs)]
    return [*map(name, islice(codes_in(runs), most)), f"{size - most:,} more"]


def _intervals(column: Column, runs: Runs) -> list[tuple[str | None, str | None]]:
    """The open lower and closed upper end of each run of bins, with None where there is no end."""
    cuts = column.cuts
    return [
        (
            value_text(column, cuts[first - 1]) if first else None,
            value_text(column, cuts[last]) if last < len(cuts) else None,
        )
        for first, last in runs
    ]


def _interval_text(name: str, low: str | None, high: str | None) -> str:
    if low and high:
        return f"{low} < {name} ≤ {high}"
    if low or high:
        return f"{name} > {low}" if low else f"{name} ≤ {high}"
    return f"{name} is known"


class Rule(NamedTuple):
    """The conditions on the way to a node, one for each column, by its index and in the order first asked."""

    runs: dict[int, Runs]
    texts: dict[int, str]

    @property
    def conditions(self) -> list[str]:
        return list(self.texts.values())

    def __str__(self) -> str:
        return " and ".join(self.texts.values()) or ALL_ROWS


ROOT_RULE = Rule({}, {})


class Wording:
    """The words for one tree's branches and rules. Each distinct condition is worded once."""

    def __init__(self, fitted: FittedTree, most: int | None = None, *, exact: bool = False) -> None:
        self.branches = Branches.of(fitted)
        self._fitted, self._most = fitted, most
        self._gaps = fitted.settings.missing != "share"
        self._texts: dict[tuple[int, Runs], str] = {}

    def label(self, node: int, branch: Branch) -> str:
        """One of the branches at `node`, as it reads under the column's name."""
        return self._other_values(node, branch) or branch_label(
            self._fitted.column_at(node), branch.runs, self._most, gaps=self._gaps
        )

    def condition(self, node: int, branch: Branch) -> str:
        """One of the branches at `node`, with the column's name."""
        index = self.branches.column[node]
        if branch.child is None and (others := self._other_values(node, branch)):
            return f"{self._fitted.columns[index].name} is {others}"
        if (text := self._texts.get((index, branch.runs))) is None:
            text = self._texts[index, branch.runs] = condition_text(
                self._fitted.columns[index], branch.runs, self._most, gaps=self._gaps
            )
        return text

    def _other_values(self, node: int, branch: Branch) -> str:
        """Very many values that no row here has are counted, and not named."""
        if branch.child is None and self._fitted.column_at(node).kind == "category":
            size = n_codes(branch.runs)
            return f"any of {size:,} other values" if size > MOST_EMPTY else ""
        return ""

    def after(self, rule: Rule, node: int, branch: Branch) -> Rule:
        """The rule of `node`, followed along one of its branches."""
        index = self.branches.column[node]
        if index in rule.runs:
            # An empty branch may hold only values that an earlier split has ruled out.
            branch = Branch(branch.child, common(rule.runs[index], branch.runs) or branch.runs)
        return Rule(rule.runs | {index: branch.runs}, rule.texts | {index: self.condition(node, branch)})

    def rule(self, node: int) -> Rule:
        rule = ROOT_RULE
        for parent, child in pairwise(self._fitted.tree.path(node)):
            rule = self.after(rule, parent, Branch(child, self.branches.runs[child]))
        return rule

    def rules(self, nodes: Sequence[int] | np.ndarray) -> dict[int, Rule]:
        """The rules of many nodes and of those above them, which share the work on the way down."""
        tree = self._fitted.tree
        wanted = np.zeros(len(tree), np.int64)
        wanted[nodes] = 1
        on_the_way = np.flatnonzero(tree.summed_upwards(wanted))[1:]
        rules = {0: ROOT_RULE}
        for node, parent in zip(on_the_way.tolist(), tree.parent[on_the_way].tolist(), strict=True):
            rules[node] = self.after(rules[parent], parent, Branch(node, self.branches.runs[node]))
        return rules


def rule_text(fitted: FittedTree, node: int, most: int | None = None) -> str:
    """The conditions that lead to a node."""
    return str(Wording(fitted, most).rule(node))


def rule_texts(fitted: FittedTree, nodes: Sequence[int] | np.ndarray, most: int | None = None) -> list[str]:
    rules = Wording(fitted, most).rules(nodes)
    return [str(rules[node]) for node in np.asarray(nodes).tolist()]


def child_labelled(fitted: FittedTree, node: int, label: str) -> int:
    """The child along the branch with this label, which need not name the unit or the gaps that go with it."""
    branches, labels = Branches.of(fitted), []
    for child in branches.children(node):
        column, runs = fitted.column_at(node), branches.runs[child]
        bare = replace(column, field=replace(column.field, unit=""))
        labels.append(branch_label(column, runs))
        if label in (labels[-1], branch_label(column, runs, gaps=False), branch_label(bare, runs, gaps=False)):
            return child
    raise DataError(f"Node {node} has no branch {label!r}. It has: {', '.join(labels) or 'none'}.")
