"""A forest of very random trees. It only serves to make and label extra rows, and is then thrown away.

Each split takes two of the node's rows that differ in class, and is the best of a few random tests that part them.
"""

from dataclasses import dataclass
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np

from id3core.limits import MAX_COLUMNS

# A row's neighbourhood in a tree is the deepest node on its path that holds this many rows.
NEIGHBOURHOOD = 6
COLUMN_BITS = MAX_COLUMNS.bit_length()


class Tests(NamedTuple):
    """Whether a column's code is from `low` to `low + width`: a threshold, or one category."""

    column: np.ndarray
    low: np.ndarray
    width: np.ndarray

    def passed(self, cells: np.ndarray, row_starts: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        """`cells` is a flat matrix of unsigned codes, so one below `low` wraps round to a large number."""
        return cells.take(row_starts + self.column.take(nodes)) - self.low.take(nodes) <= self.width.take(nodes)


@dataclass(frozen=True)
class Sample:
    matrix: np.ndarray  # (rows, columns) codes
    labels: np.ndarray
    hashes: np.ndarray  # equal for rows with equal codes
    ordered: np.ndarray  # (columns,) whether the codes have an order


@dataclass(frozen=True)
class Forest:
    """Tree t has its root at node t."""

    tests: Tests
    child: np.ndarray  # where a row that fails the test goes; one that passes goes to the next node. 0 at a leaf
    label: np.ndarray  # the class of one of the node's rows
    neighbourhoods: np.ndarray  # (trees, rows) a node

    def answers(self, matrix: np.ndarray, trees: np.ndarray) -> np.ndarray:
        """The class that each row is given by the tree named for it."""
        stops, moving, nodes = trees.copy(), np.arange(len(trees)), trees
        while len(moving):
            children = self.child.take(nodes)
            going_on = np.flatnonzero(children)
            moving, nodes = moving.take(going_on), nodes.take(going_on)
            nodes = children.take(going_on) + self.tests.passed(matrix.ravel(), moving * matrix.shape[1], nodes)
            stops[moving] = nodes
        return self.label.take(stops)


def grow_forest(sample: Sample, n_trees: int, random: np.random.Generator) -> Forest:
    """All the trees grow together, a level at a time. A slot is one row in one tree."""
    n_rows, n_columns = sample.matrix.shape
    slots = np.arange(n_trees * n_rows)
    nodes, rows = np.divmod(slots, n_rows)
    neighbourhoods, levels = nodes.copy(), []
    first, n_nodes = 0, n_trees
    while n_nodes:
        large = np.flatnonzero((np.bincount(nodes) >= NEIGHBOURHOOD).take(nodes))
        neighbourhoods[slots.take(large)] = first + nodes.take(large)
        one, other = _differing_pair(sample, rows, nodes, n_nodes, random)
        splits = other >= 0
        rank = splits.cumsum() - 1
        kept = np.flatnonzero(splits.take(nodes))
        slots, rows, nodes = slots.take(kept), rows.take(kept), rank.take(nodes.take(kept))
        tests = _best_tests(sample, rows, nodes, one[splits], other[splits], random)
        nodes = 2 * nodes + tests.passed(sample.matrix.ravel(), rows * n_columns, nodes)
        first, n_nodes = first + n_nodes, 2 * len(tests.column)
        levels.append((*tests, np.where(splits, first + 2 * rank, 0), sample.labels.take(one)))
    *parts, child, label = (np.concatenate(part) for part in zip(*levels, strict=True))
    test_of_node = np.maximum((child > 0).cumsum() - 1, 0)
    tests = Tests(*(part.take(test_of_node) if len(part) else part for part in parts))
    return Forest(tests, child, label, neighbourhoods.reshape(n_trees, n_rows))


def _differing_pair(
    sample: Sample, rows: np.ndarray, nodes: np.ndarray, n_nodes: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """A random row of each node, and another with a different class and different codes, or -1 if there is none."""
    tickets = (random.integers(2**30, size=len(rows)) << 32) + rows

    def winners(entered: np.ndarray) -> np.ndarray:
        highest = np.full(n_nodes, -1)
        np.maximum.at(highest, nodes, entered)
        return np.where(highest < 0, -1, highest & 2**32 - 1)

    one = winners(tickets)
    differs = sample.labels.take(rows) != sample.labels.take(one).take(nodes)
    differs &= sample.hashes.take(rows) != sample.hashes.take(one).take(nodes)
    return one, winners(np.where(differs, tickets, -1))


def _best_tests(
    sample: Sample, rows: np.ndarray, nodes: np.ndarray, one: np.ndarray, other: np.ndarray, random: np.random.Generator
) -> Tests:
    """By Gini impurity over three classes, whatever their number: that of `one`, that of `other`, and the rest."""
    n_nodes, labels = len(one), sample.labels.take(rows)
    is_one, is_other = (labels == sample.labels.take(row).take(nodes) for row in (one, other))
    keys = nodes + n_nodes * (is_one + 2 * is_other)
    totals = np.bincount(keys, minlength=3 * n_nodes).reshape(3, n_nodes)
    options, row_starts = _random_tests(sample, one, other, random), rows * sample.matrix.shape[1]
    purity = np.empty(options.column.shape)
    for number, test in enumerate(map(Tests, *options)):
        passing = np.bincount(keys, test.passed(sample.matrix.ravel(), row_starts, nodes), 3 * n_nodes)
        sides = np.array([passing.reshape(3, n_nodes), totals - passing.reshape(3, n_nodes)])
        purity[number] = (np.square(sides).sum(axis=1) / np.maximum(sides.sum(axis=1), 1)).sum(axis=0)
    purity[sample.matrix[one, options.column] == sample.matrix[other, options.column]] = -1
    best = purity.argmax(axis=0)
    return Tests(*(part[best, np.arange(n_nodes)] for part in options))


def _random_tests(sample: Sample, one: np.ndarray, other: np.ndarray, random: np.random.Generator) -> Tests:
    """(options, nodes) On columns where the two rows differ, as far as there are enough of those."""
    matrix, n_columns = sample.matrix, sample.matrix.shape[1]
    keys = random.integers(2**16, size=(len(one), n_columns), dtype=np.uint16).astype(np.int32)
    keys += (matrix.take(one, axis=0) == matrix.take(other, axis=0)).astype(np.int32) << 16
    keys = (keys << COLUMN_BITS) + np.arange(n_columns, dtype=np.int32)
    keys.sort(axis=1)
    columns = (keys[:, : ceil(sqrt(n_columns))] & 2**COLUMN_BITS - 1).T.astype(np.intp, order="C")
    own, others, ordered = matrix[one, columns], matrix[other, columns], sample.ordered[columns]
    lower = np.minimum(own, others)
    cut = lower + (random.random(columns.shape) * (np.maximum(own, others) - lower)).astype(matrix.dtype)
    return Tests(columns, own * ~ordered, cut * ordered)
