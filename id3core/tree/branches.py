"""The branches of every node. All that draws, words or exports a tree walks it through here.

A branch is the codes that lead along it. A column may have 100,000 cuts, so codes are kept as runs and never listed.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Self
from weakref import WeakKeyDictionary

import numpy as np

from id3core.tree.fitted import FittedTree
from id3core.tree.tree import Tree

# The first and last code of each run, in order. No two runs touch.
Runs = tuple[tuple[int, int], ...]

# A node with more empty branches than this gives them as one, or a column of postcodes would make millions.
MOST_EMPTY = 30


class Branch(NamedTuple):
    child: int | None  # None for an empty branch, whose leaf answers as its parent does
    runs: Runs


def joined(runs: Iterable[tuple[int, int]]) -> Runs:
    """Runs in any order, with those that touch made one."""
    found: list[tuple[int, int]] = []
    for first, last in sorted(runs):
        if found and first <= found[-1][1] + 1:
            found[-1] = (found[-1][0], max(last, found[-1][1]))
        else:
            found.append((first, last))
    return tuple(found)


def runs_of(codes: Iterable[int]) -> Runs:
    return joined((code, code) for code in codes)


def codes_in(runs: Runs) -> Iterator[int]:
    """For categories, whose codes have to be named one by one."""
    return (code for first, last in runs for code in range(first, last + 1))


def n_codes(runs: Runs) -> int:
    return sum(last - first + 1 for first, last in runs)


def holds(runs: Runs, code: int) -> bool:
    return any(first <= code <= last for first, last in runs)


def below(runs: Runs, stop: int) -> Runs:
    """The codes that are less than `stop`. With a column's `missing_code`, those of its values or bins."""
    return tuple((first, min(last, stop - 1)) for first, last in runs if first < stop)


def common(some: Runs, others: Runs) -> Runs:
    """The codes that are in both."""
    found, at, other_at = [], 0, 0
    while at < len(some) and other_at < len(others):
        (first, last), (other_first, other_last) = some[at], others[other_at]
        if first <= other_last and other_first <= last:
            found.append((max(first, other_first), min(last, other_last)))
        at, other_at = (at + 1, other_at) if last < other_last else (at, other_at + 1)
    return tuple(found)


def absent(runs: Runs, stop: int) -> Runs:
    """The codes that are less than `stop` and in no run."""
    starts, ends = [0, *(last + 1 for _, last in runs)], [*(first for first, _ in runs), stop]
    return below(tuple((start, end - 1) for start, end in zip(starts, ends, strict=True) if start < end), stop)


def runs_by_child(spans: np.ndarray, n_nodes: int) -> list[Runs]:
    """The runs that lead to each node, from (3, spans) children and their first and last codes."""
    children, first, last = spans.astype(np.int64)
    # Most nodes have one run and share it with many others, so each distinct run is made once.
    _, example, which = np.unique(first << 32 | last, return_index=True, return_inverse=True)
    distinct = zip(first[example].tolist(), last[example].tolist(), strict=True)
    lone = np.fromiter(((run,) for run in distinct), object, len(example))[which]
    runs = np.empty(n_nodes, object)
    runs.fill(())
    runs[children] = lone
    found: list[Runs] = runs.tolist()
    several = np.bincount(children, minlength=n_nodes)[children] > 1
    parts: dict[int, list[tuple[int, int]]] = {}
    for child, (run,) in zip(children[several].tolist(), lone[several].tolist(), strict=True):
        parts.setdefault(child, []).append(run)
    for child, own in parts.items():
        found[child] = joined(own)
    return found


class Branches:
    """A tree as plain lists by node, which are many times quicker than arrays to read one item at a time."""

    def __init__(self, fitted: FittedTree) -> None:
        tree = fitted.tree
        self.is_split: list[bool] = tree.is_split.tolist()
        self.column: list[int] = tree.column.tolist()
        self.runs = runs_by_child(tree.spans, len(tree))
        self._first_child: list[int] = tree.first_child.tolist()
        self._n_empty: list[int] = fitted.n_empty_branches.tolist()
        self._columns = fitted.columns

    @classmethod
    def of(cls, fitted: FittedTree) -> Self:
        """Made once for each tree, and freed with it."""
        if fitted not in _made:
            _made[fitted] = cls(fitted)
        return _made[fitted]

    def children(self, node: int) -> range:
        """At a pruned leaf these are ghosts; check `is_split` to tell."""
        return range(self._first_child[node], self._first_child[node + 1])

    def at(self, node: int) -> list[Branch]:
        """A branch for each child, and any empty branches, in the order of their codes."""
        branches = [Branch(child, self.runs[child]) for child in self.children(node)]
        if not self._n_empty[node]:
            return branches
        taken = joined(run for branch in branches for run in branch.runs)
        empty = absent(taken, self._columns[self.column[node]].n_known_codes)
        if self._n_empty[node] > MOST_EMPTY:
            return [*branches, Branch(None, empty)]
        groups = [empty] if self._n_empty[node] == 1 else [((code, code),) for code in codes_in(empty)]
        return sorted(branches + [Branch(None, runs) for runs in groups], key=lambda branch: branch.runs)


_made: WeakKeyDictionary = WeakKeyDictionary()


def rule_numbers(tree: Tree) -> np.ndarray:
    """(nodes,) The leaves numbered from 1, depth first. A split has the number of its first leaf."""
    leaves = tree.summed_upwards(tree.is_leaf.astype(np.int64))
    before = leaves.cumsum() - leaves
    numbers = np.ones(len(tree), np.int64)
    for level in tree.levels[1:]:
        parents = tree.parent[level]
        numbers[level] = numbers[parents] + before[level] - before[tree.first_child[parents]]
    return numbers
