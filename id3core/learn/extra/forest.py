"""A forest of very random trees. It makes and labels extra rows, and shows what a single tree costs.

Each split takes two of the node's rows that differ in the target, and is the best of a few random tests that part them.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from id3core.learn.extra.labelling import Labelling
from id3core.limits import MAX_COLUMNS

# A row's neighbourhood in a tree is the deepest node on its path that holds this many rows.
NEIGHBOURHOOD = 6
STEPS_AT_ONCE = 4  # down a tree, before the rows that have reached a leaf are set aside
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
    labelling: Labelling


@dataclass(frozen=True)
class Forest:
    """Tree t has its root at node t."""

    tests: Tests
    child: np.ndarray  # where a row that fails the test goes; one that passes goes to the next node
    is_split: np.ndarray  # a leaf's test always passes, and leads back to the leaf
    label: np.ndarray  # each leaf's answer
    neighbourhoods: np.ndarray  # (trees, rows) a node

    def answers(self, matrix: np.ndarray, rows: np.ndarray, trees: np.ndarray) -> np.ndarray:
        """What each of these rows of the matrix is given by the tree named for it."""
        stops, moving = np.empty_like(trees), np.arange(len(rows))
        nodes, row_starts = trees, rows * matrix.shape[1]
        while len(moving):
            for _ in range(STEPS_AT_ONCE):
                nodes = self.child.take(nodes) + self.tests.passed(matrix.ravel(), row_starts, nodes)
            stops[moving] = nodes
            going_on = np.flatnonzero(self.is_split.take(nodes))
            moving, nodes, row_starts = moving.take(going_on), nodes.take(going_on), row_starts.take(going_on)
        return self.label.take(stops)


def grow_forest(sample: Sample, n_trees: int, random: np.random.Generator) -> Forest:
    """All the trees grow together, a level at a time. A slot is one row in one tree."""
    n_rows, n_columns = sample.matrix.shape
    slots = np.arange(n_trees * n_rows)
    nodes, rows = np.divmod(slots, n_rows)  # a node is numbered within its level
    neighbourhoods = nodes.copy()
    tests, is_split, labels = [], [], []
    first, n_nodes = 0, n_trees
    while n_nodes:
        sizes = np.bincount(nodes)
        large = np.flatnonzero((sizes >= NEIGHBOURHOOD).take(nodes))
        neighbourhoods[slots.take(large)] = first + nodes.take(large)

        one, other = _differing_pair(sample, rows, nodes, n_nodes, random)
        labels.append(sample.labelling.node_labels(sample.labels.take(rows), nodes, sample.labels.take(one)))
        splits = (other >= 0) & (sizes >= sample.labelling.fewest_to_split)
        is_split.append(splits)

        kept = np.flatnonzero(splits.take(nodes))
        slots, rows = slots.take(kept), rows.take(kept)
        nodes = (splits.cumsum() - 1).take(nodes.take(kept))
        tests.append(_best_tests(sample, rows, nodes, one[splits], other[splits], random))
        nodes = 2 * nodes + tests[-1].passed(sample.matrix.ravel(), rows * n_columns, nodes)
        first += n_nodes
        n_nodes = 2 * len(tests[-1].column)
    return _joined(tests, np.concatenate(is_split), np.concatenate(labels), neighbourhoods.reshape(n_trees, n_rows))


def _joined(levels: list[Tests], is_split: np.ndarray, labels: np.ndarray, neighbourhoods: np.ndarray) -> Forest:
    """The children of the splits follow the roots, two by two."""
    of_splits = Tests(*(np.concatenate(part) for part in zip(*levels, strict=True)))
    tests = Tests(*(np.zeros(len(is_split), part.dtype) for part in of_splits))
    tests.width[:] = np.iinfo(tests.width.dtype).max
    for part, own in zip(tests, of_splits, strict=True):
        part[is_split] = own
    child = np.arange(len(is_split)) - 1
    child[is_split] = len(neighbourhoods) + 2 * np.arange(len(of_splits.column))
    return Forest(tests, child, is_split, labels, neighbourhoods)


def _differing_pair(
    sample: Sample, rows: np.ndarray, nodes: np.ndarray, n_nodes: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """A random row of each node, and another with a different label and different codes, or -1 if there is none."""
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
    labels = sample.labels
    purity_of = sample.labelling.purity(labels.take(rows), nodes, labels.take(one), labels.take(other))
    options = _random_tests(sample, one, other, random)
    row_starts = rows * sample.matrix.shape[1]
    purity = np.empty(options.column.shape)
    for number, test in enumerate(map(Tests, *options)):
        purity[number] = purity_of(test.passed(sample.matrix.ravel(), row_starts, nodes))
    purity[sample.matrix[one, options.column] == sample.matrix[other, options.column]] = -1
    best = purity.argmax(axis=0)
    return Tests(*(part[best, np.arange(len(one))] for part in options))


def _random_tests(sample: Sample, one: np.ndarray, other: np.ndarray, random: np.random.Generator) -> Tests:
    """(options, nodes) On columns where the two rows differ, as far as there are enough of those."""
    matrix, n_columns = sample.matrix, sample.matrix.shape[1]
    keys = random.integers(2**16, size=(len(one), n_columns), dtype=np.uint16).astype(np.int32)
    keys += (matrix.take(one, axis=0) == matrix.take(other, axis=0)).astype(np.int32) << 16
    keys = (keys << COLUMN_BITS) + np.arange(n_columns, dtype=np.int32)
    keys.sort(axis=1)
    columns = (keys[:, : sample.labelling.n_tests(n_columns)] & 2**COLUMN_BITS - 1).T.astype(np.intp, order="C")
    own, others, ordered = matrix[one, columns], matrix[other, columns], sample.ordered[columns]
    lower = np.minimum(own, others)
    cut = lower + (random.random(columns.shape) * (np.maximum(own, others) - lower)).astype(matrix.dtype)
    return Tests(columns, own * ~ordered, cut * ordered)
