"""All that the forest needs to know about the target: how to score a split, and how its trees' answers are pooled."""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil, sqrt

import numpy as np

# From a mask of the rows that pass each node's test, to (nodes,) how pure that leaves the two sides.
Purity = Callable[[np.ndarray], np.ndarray]
# From a voter's number and the positions of some rows, to that voter's answer for each.
Voter = Callable[[int, np.ndarray], np.ndarray]


@dataclass(frozen=True)
class ClassLabelling:
    n_classes: int
    class_weights: np.ndarray | None
    fewest_to_split = 2

    def n_tests(self, n_columns: int) -> int:
        return ceil(sqrt(n_columns))

    def node_labels(self, labels: np.ndarray, nodes: np.ndarray, of_one_row: np.ndarray) -> np.ndarray:
        """A leaf holds one class, or else rows that are alike in every column, so any of its rows can speak for it."""
        return of_one_row

    def purity(self, labels: np.ndarray, nodes: np.ndarray, one: np.ndarray, other: np.ndarray) -> Purity:
        """By Gini over three classes, whatever their number: each node's `one`, its `other`, and the rest."""
        n_nodes = len(one)
        kinds = (labels == one.take(nodes)) + 2 * (labels == other.take(nodes))
        keys = nodes + n_nodes * kinds
        totals = np.bincount(keys, minlength=3 * n_nodes).reshape(3, n_nodes)

        def of_side(counts: np.ndarray) -> np.ndarray:
            return np.square(counts).sum(axis=0) / np.maximum(counts.sum(axis=0), 1)

        def of_test(passed: np.ndarray) -> np.ndarray:
            passing = np.bincount(keys, passed, 3 * n_nodes).reshape(3, n_nodes)
            return of_side(passing) + of_side(totals - passing)

        return of_test

    def pooled(self, voter: Voter, n_voters: int, n_rows: int, tie_breaks: np.ndarray) -> np.ndarray:
        """The class with the most votes. A row is asked no further once one class has more than half of them."""
        votes, undecided = tie_breaks, np.arange(n_rows)
        for number in range(n_voters):
            cells = undecided * self.n_classes + voter(number, undecided)
            votes.ravel()[cells] += 1
            if self.class_weights is None and 2 * (number + 1) > n_voters:
                undecided = undecided[2 * np.floor(votes.ravel().take(cells)) <= n_voters]
        return (votes if self.class_weights is None else votes * self.class_weights).argmax(axis=1)

    @property
    def width(self) -> int:
        """How many numbers it takes to pool one row's answers."""
        return self.n_classes


@dataclass(frozen=True)
class AmountLabelling:
    fewest_to_split = 5
    width = 1

    def n_tests(self, n_columns: int) -> int:
        """More than for classes, since a few columns often hold most of what there is to know about an amount."""
        return min(n_columns, 2 * ceil(sqrt(n_columns)))

    def node_labels(self, labels: np.ndarray, nodes: np.ndarray, of_one_row: np.ndarray) -> np.ndarray:
        """The means, summed as distances from one row so that a leaf of equal amounts gives just that amount."""
        return of_one_row + np.bincount(nodes, labels - of_one_row.take(nodes)) / np.bincount(nodes)

    def purity(self, labels: np.ndarray, nodes: np.ndarray, one: np.ndarray, other: np.ndarray) -> Purity:
        """By the fall in squared error."""
        n_nodes, sizes = len(one), np.bincount(nodes)
        centred = labels - self.node_labels(labels, nodes, one).take(nodes)

        def of_test(passed: np.ndarray) -> np.ndarray:
            n_passing = np.bincount(nodes, passed, n_nodes)
            excess = np.bincount(nodes, centred * passed, n_nodes)
            return np.square(excess) / np.maximum(n_passing * (sizes - n_passing), 1)

        return of_test

    def pooled(self, voter: Voter, n_voters: int, n_rows: int, tie_breaks: np.ndarray) -> np.ndarray:
        rows = np.arange(n_rows)
        return np.mean([voter(number, rows) for number in range(n_voters)], axis=0)


Labelling = ClassLabelling | AmountLabelling
