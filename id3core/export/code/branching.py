"""The tree as if-then blocks, for the generated Python and SQL."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from id3core.data.columns import Column
from id3core.tree.branches import Branches, Runs, absent, below, codes_in, holds, n_codes
from id3core.tree.fitted import FittedTree

# Generated code nests as the tree does up to this depth. SQLite's parser gives up at about 15 nested CASEs, and
# reading a cell takes some of those.
NESTING = 6


# A column, the codes to test for, whether the test is negated, and what follows if it holds.
Case = tuple[int, Runs, bool, "Block | int"]


class Block(NamedTuple):
    """The first case that holds decides. A number is the node that answers, which is a fallback if it is a split."""

    cases: list[Case]
    otherwise: "Block | int"


def nested_cases(fitted: FittedTree) -> Block | int:
    """The tree as if-then blocks that nest only a few deep, whatever its depth.

    Where a subtree is too deep to nest, its bushiest branch is not nested: once the other branches are ruled out, its
    cases follow in the same block. Nesting then grows at most with the logarithm of the number of leaves.
    """
    branches = Branches.of(fitted)
    heights, needs = _heights_and_needs(fitted, branches)
    takes_every_cell = cache(lambda index, *runs: _takes_every_cell(fitted.columns[index], runs))

    def block(node: int, room: int) -> Block | int:
        cases: list[Case] = []
        while branches.is_split[node]:
            index, children = branches.column[node], branches.children(node)
            column, too_deep = fitted.columns[index], heights[node] > room
            complete = takes_every_cell(index, *branches.runs[children.start : children.stop])
            last = children[-1] if complete else None
            if too_deep:
                last = max(children, key=lambda child: (needs[child], heights[child]))
            n_taken = 0  # of the lowest bins, by the cases so far. The next bin needs no lower end
            for child in children:
                if child != last:
                    runs = branches.runs[child]
                    if column.kind != "category" and runs[0][0] == n_taken < column.missing_code:
                        runs, n_taken = ((0, runs[0][1]), *runs[1:]), runs[0][1] + 1
                    cases.append((index, runs, False, block(child, room - 1) if heights[child] else child))
            if last is None or not too_deep:
                return Block(cases, node if last is None else block(last, room - 1))
            if not complete:
                cases.append((index, branches.runs[last], True, node))
            node = last
        return Block(cases, node) if cases else node

    return block(0, NESTING)


def asked_branches(plan: Block | int) -> dict[int, set[Runs]]:
    """The branches that the blocks test for, by the index of their column."""
    asked: dict[int, set[Runs]] = {}
    waiting = [plan]
    while waiting:
        if isinstance(block := waiting.pop(), Block):
            waiting.append(block.otherwise)
            for index, runs, _, then in block.cases:
                asked.setdefault(index, set()).add(runs)
                waiting.append(then)
    return asked


def told_apart(column: Column, runs: Runs) -> tuple[list[int], bool]:
    """The categories that a branch names, and whether it takes all but those, new ones included."""
    takes_new = holds(runs, column.unseen_code)
    named = absent(runs, column.missing_code) if takes_new else below(runs, column.missing_code)
    return list(codes_in(named)), takes_new


def _takes_every_cell(column: Column, branches: Sequence[Runs]) -> bool:
    if column.kind == "category" and not any(holds(runs, column.unseen_code) for runs in branches):
        return False
    n_possible = column.missing_code + (column.fill is None)
    return sum(n_codes(below(runs, n_possible)) for runs in branches) == n_possible


def _heights_and_needs(fitted: FittedTree, branches: Branches) -> tuple[list[int], list[int]]:
    """For each node, the levels below it, and the least nesting that they can be written in."""
    heights, needs = [0] * len(fitted.tree), [0] * len(fitted.tree)
    for node in np.flatnonzero(fitted.tree.is_split)[::-1].tolist():
        children = branches.children(node)
        heights[node] = 1 + max(heights[children.start : children.stop])
        *_, second, first = 0, *sorted(needs[children.start : children.stop])
        needs[node] = max(first, second + 1)
    return heights, needs
