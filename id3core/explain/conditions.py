"""Branches and rules in words. Every view and export that words one does it here.

A condition names gaps wherever training rows had them and they go its way, so the words account for the rows counted.
Where rows with gaps are shared, every branch has a part of them, and none names them.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, pairwise, product
from typing import NamedTuple

import numpy as np

from id3core.data.columns import Column
from id3core.data.spoken import with_unit
from id3core.errors import DataError
from id3core.explain.intervals import Interval, Style, style_of
from id3core.explain.intervals import value_text as value_text
from id3core.tree.branches import MOST_EMPTY, Branch, Branches, Runs, absent, below, codes_in, common, holds, n_codes
from id3core.tree.fitted import FittedTree
from id3core.wording import listed

MISSING = "(missing)"
ALL_ROWS = "all rows"
VALUES_ON_SCREEN = 20  # a good `most` for a page, where a file should name every value


def fill_text(column: Column) -> str:
    return with_unit(column.field, column.fill_text)


def takes_gaps(column: Column, runs: Runs) -> bool:
    """Whether the words for these codes name gaps."""
    return holds(runs, column.gap_code) and (column.gaps > 0 or runs[0][0] == column.missing_code)


def branch_label(
    column: Column, runs: Runs, most: int | None = None, *, gaps: bool = True, style: Style = Style.EXACT
) -> str:
    """What a branch says under its column's name: `Sunny`, `≤ 2.5`, `> 2.5, ≤ 7` or `red, blue`.

    Categories past `most` are only counted. Without `gaps`, they are named only on a branch of their own.
    """
    if _takes_new_values(column, runs):
        return f"not {listed(_values_refused(column, runs, most, gaps), 'or')}"
    known = below(runs, column.missing_code)
    gap = [MISSING] * (takes_gaps(column, runs) and (gaps or not known))
    if column.kind == "category":
        return ", ".join(_values(column, known, most) + gap)
    return " or ".join([Interval.of_bins(column, *run).label(style) for run in known] + gap)


def condition_text(
    column: Column, runs: Runs, most: int | None = None, *, gaps: bool = True, style: Style = Style.EXACT
) -> str:
    """A condition that stands alone: `Outlook = Sunny`, `2.5 < age ≤ 7` or `colour is red or blue`."""
    name, known = column.name, below(runs, column.missing_code)
    if _takes_new_values(column, runs):
        return f"{name} is {branch_label(column, runs, most, gaps=gaps)}"
    if not known:
        return f"{name} is missing"
    has_gap = gaps and takes_gaps(column, runs)
    if column.kind == "category":
        values = _values(column, known, most) + [MISSING] * has_gap
        return f"{name} = {values[0]}" if n_codes(known) + has_gap == 1 else f"{name} is {listed(values, 'or')}"
    parts = [Interval.of_bins(column, *run).condition(style) for run in known]
    parts += [f"{name} is missing"] * has_gap
    return parts[0] if len(parts) == 1 else f"({' or '.join(parts)})"


def _takes_new_values(column: Column, runs: Runs) -> bool:
    """As a branch of a tree from another program can. It is then worded by what it does not take."""
    return column.kind == "category" and runs[-1][1] == column.unseen_code


def _values_refused(column: Column, runs: Runs, most: int | None, gaps: bool) -> list[str]:
    names = _values(column, absent(runs, column.missing_code), most)
    refuses_gaps = not holds(runs, column.gap_code) and ((gaps and column.gaps > 0) or not names)
    return names + [MISSING] * refuses_gaps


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
    """The words for one tree's branches and rules. Each distinct condition is worded once.

    They are those that people say, unless they must be `exact`.
    """

    def __init__(self, fitted: FittedTree, most: int | None = None, *, exact: bool = False) -> None:
        self.branches = Branches.of(fitted)
        self.style = Style.EXACT if exact else style_of(fitted)
        self._fitted, self._most = fitted, most
        self._texts: dict[tuple[int, Runs, bool], str] = {}
        self._gaps_reach: dict[int, np.ndarray] = {}

    def label(self, node: int, branch: Branch) -> str:
        """One of the branches at `node`, as it reads under the column's name."""
        column, gaps = self._fitted.column_at(node), self._names_gaps(node)
        others = self._other_values(node, branch)
        return others or branch_label(column, branch.runs, self._most, gaps=gaps, style=self.style)

    def condition(self, node: int, branch: Branch) -> str:
        """One of the branches at `node`, with the column's name."""
        index, gaps = self.branches.column[node], self._names_gaps(node)
        column = self._fitted.columns[index]
        if branch.child is None and (others := self._other_values(node, branch)):
            return f"{column.name} is {others}"
        key = (index, branch.runs, gaps)
        if key not in self._texts:
            self._texts[key] = condition_text(column, branch.runs, self._most, gaps=gaps, style=self.style)
        return self._texts[key]

    def _names_gaps(self, node: int) -> bool:
        """Not where they are shared, nor below a split on the same column that sent them another way."""
        index = self.branches.column[node]
        if not self._fitted.columns[index].gaps or self._fitted.settings.missing == "share":
            return False
        if index not in self._gaps_reach:
            self._gaps_reach[index] = self._fitted.tree.reached_by(index, self._fitted.columns[index].gap_code)
        return self._gaps_reach[index].item(node)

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


def rule_text(fitted: FittedTree, node: int, most: int | None = None, *, exact: bool = False) -> str:
    """The conditions that lead to a node."""
    return str(Wording(fitted, most, exact=exact).rule(node))


def rule_texts(
    fitted: FittedTree, nodes: Sequence[int] | np.ndarray, most: int | None = None, *, exact: bool = False
) -> list[str]:
    rules = Wording(fitted, most, exact=exact).rules(nodes)
    return [str(rules[node]) for node in np.asarray(nodes).tolist()]


def child_labelled(fitted: FittedTree, node: int, label: str) -> int:
    """The child along the branch with this label, in any style. It need not name the unit or the gaps."""
    wording, labels = Wording(fitted), []
    for child in wording.branches.children(node):
        column, runs = fitted.column_at(node), wording.branches.runs[child]
        bare = replace(column, field=replace(column.field, unit=""))
        ways = product((column, bare), (True, False), Style)
        if any(label == branch_label(one, runs, gaps=gaps, style=style) for one, gaps, style in ways):
            return child
        labels.append(wording.label(node, Branch(child, runs)))
    raise DataError(f"Node {node} has no branch {label!r}. It has: {', '.join(labels) or 'none'}.")
