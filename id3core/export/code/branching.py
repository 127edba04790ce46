"""The tree as plain lists, for exports that visit every node."""

from functools import cache
from typing import NamedTuple

import numpy as np

from id3core.data.columns import Column
from id3core.tree.fitted import Branch, FittedTree
from id3core.tree.tree import Tree

Codes = tuple[int, ...]

# Generated code nests as the tree does up to this depth. SQLite's parser gives up at about 15 nested CASEs.
NESTING = 10


class Branching:
    """`FittedTree.branches` for all nodes at once, without NumPy's cost for each."""

    def __init__(self, fitted: FittedTree) -> None:
        tree = fitted.tree
        self.fitted = fitted
        self.is_split: list[bool] = tree.is_split.tolist()
        self.column: list[int] = tree.column.tolist()
        self._first_child: list[int] = tree.first_child.tolist()
        self.codes: list[Codes] = [()] * len(tree)  # those that lead to each node
        run = cache(lambda low, high: tuple(range(low, high + 1)))
        for child, low, high in zip(*tree.spans[:, tree.live[tree.spans[0]]].tolist(), strict=True):
            self.codes[child] += run(low, high)

    def children(self, node: int) -> range:
        return range(self._first_child[node], self._first_child[node + 1])

    def with_empty(self, node: int) -> list[Branch]:
        if self.fitted.n_empty_branches[node]:
            return self.fitted.branches(node)
        return [Branch(child, self.codes[child]) for child in self.children(node)]


def shown_codes(column: Column, codes: Codes) -> Codes:
    """With the gap added where filled training rows went this way, so that the words account for the row counts."""
    filled_here = column.gaps and column.fill is not None and column.gap_code in codes
    return (*codes, column.missing_code) if filled_here else codes


def rule_numbers(tree: Tree) -> np.ndarray:
    """(nodes,) The leaves numbered from 1, depth first. A split has the number of its first leaf."""
    leaves = tree.summed_upwards(tree.is_leaf.astype(np.int64))
    before = leaves.cumsum() - leaves
    numbers = np.ones(len(tree), np.int64)
    for level in tree.levels[1:]:
        parents = tree.parent[level]
        numbers[level] = numbers[parents] + before[level] - before[tree.first_child[parents]]
    return numbers


def confidences(tree: Tree, nodes: np.ndarray | None = None) -> np.ndarray:
    """The probability of the class that each node gives."""
    nodes = np.arange(len(tree)) if nodes is None else nodes
    return tree.shares(nodes)[np.arange(len(nodes)), tree.answers[nodes]]


class Case(NamedTuple):
    column: int
    codes: Codes
    negated: bool
    then: "Block | int"


class Block(NamedTuple):
    """The first case that holds decides. A number is the node that answers, which is a fallback if it is a split."""

    cases: list[Case]
    otherwise: "Block | int"


def nested_cases(fitted: FittedTree) -> Block | int:
    """The tree as if-then blocks that nest only a few deep, whatever its depth.

    Where a subtree is too deep to nest, its bushiest branch is not nested: once the other branches are ruled out, its
    cases follow in the same block. Nesting then grows at most with the logarithm of the number of leaves.
    """
    branching = Branching(fitted)
    heights, needs = _heights_and_needs(branching)

    def block(node: int, room: int) -> Block | int:
        cases: list[Case] = []
        while branching.is_split[node]:
            index, children = branching.column[node], branching.children(node)
            column, too_deep = fitted.columns[index], heights[node] > room
            complete = _takes_every_cell(column, [branching.codes[child] for child in children])
            last = None
            if too_deep:
                last = max(children, key=lambda child: (needs[child], heights[child]))
            elif complete:
                last = next(child for child in children if column.gap_code in branching.codes[child])
            cases += [
                Case(index, branching.codes[child], False, block(child, room - 1))
                for child in children
                if child != last
            ]
            if last is None or not too_deep:
                return Block(cases, node if last is None else block(last, room - 1))
            if not complete:
                cases.append(Case(index, branching.codes[last], True, node))
            node = last
        return Block(cases, node) if cases else node

    return block(0, NESTING)


def _takes_every_cell(column: Column, branches: list[Codes]) -> bool:
    if column.kind == "category":
        return False
    covered = sum(len(codes) - (column.fill is not None and codes[-1] == column.missing_code) for codes in branches)
    return covered == column.missing_code + (column.fill is None)


def _heights_and_needs(branching: Branching) -> tuple[list[int], list[int]]:
    """For each node, the levels below it, and the least nesting that they can be written in."""
    heights, needs = [0] * len(branching.is_split), [0] * len(branching.is_split)
    for node in np.flatnonzero(branching.fitted.tree.is_split)[::-1].tolist():
        children = branching.children(node)
        heights[node] = 1 + max(heights[children.start : children.stop])
        *_, second, first = 0, *sorted(needs[children.start : children.stop])
        needs[node] = max(first, second + 1)
    return heights, needs
