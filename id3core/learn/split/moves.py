"""What moving a row from the upper side of a threshold to the lower does to the impurity, for a sweep."""

from abc import ABC, abstractmethod
from typing import NamedTuple, Self

import numpy as np

from id3core.learn.count.block import Block, key_type_for
from id3core.learn.count.cells import Cells
from id3core.learn.count.contributions import Contributions
from id3core.learn.split.criteria import CRITERIA, n_log_n


class Moves(ABC):
    """Arrays have an item for each of a block's rows, and serve all columns alike."""

    def __init__(self, block: Block, kinds: np.ndarray, n_kinds: int) -> None:
        self.block = block
        self.kinds = kinds  # moves of one kind have the same effect
        self.n_kinds = n_kinds
        # The rows on each side after each move.
        n_moved = np.arange(1, len(block.rows) + 1)
        self.n_lower = n_moved - block.per_row(block.starts)
        self.n_upper = block.per_row(block.ends) - n_moved

    def codes(self, cells: Cells, key_type: type) -> np.ndarray:
        """(columns, rows) The code at which each move is made."""
        return cells.codes_of(self.block.rows, key_type)

    @abstractmethod
    def impurities(self, order: np.ndarray) -> np.ndarray:
        """(columns, rows) The total impurity after each move. `order` has the moves' kinds, in each column's order."""


class Variable(NamedTuple):
    """A number that every row has."""

    values: np.ndarray  # whole numbers, for each kind of move
    node_sums: np.ndarray
    worth: float  # what its squared error is multiplied by


class SquaredErrorMoves(Moves):
    """A cut removes squared error by as much as the sum on its lower side is from that side's fair share.

    Gini impurity is the squared error of variables that tell the classes apart, so this serves a few classes too.
    """

    def __init__(
        self, block: Block, kinds: np.ndarray, n_kinds: int, variables: list[Variable], before: np.ndarray
    ) -> None:
        """`before` is each node's total impurity."""
        super().__init__(block, kinds, n_kinds)
        self._before = block.per_row(before)
        n_rows = self.n_lower + self.n_upper
        lower_share = self.n_lower / n_rows
        gain_per_square = n_rows / (self.n_lower * np.maximum(self.n_upper, 1))
        self._variables = []
        for values, node_sums, worth in variables:
            earlier_nodes = block.per_row(node_sums.cumsum() - node_sums)
            fair_sums = earlier_nodes + lower_share * block.per_row(node_sums)
            self._variables.append((values, fair_sums, gain_per_square * worth))

    @classmethod
    def of_amounts(cls, contributions: Contributions) -> Self:
        block, totals = contributions.block, contributions.totals
        means, remainders = np.divmod(totals[1], block.lengths)  # taken off, so that running sums stay small
        amount = Variable(contributions.layers[1] - block.per_row(means), remainders, 1 / contributions.row_size)
        before = CRITERIA["squared-error"].total_impurity(totals, contributions.sizes)
        return cls(block, np.arange(len(block.rows)), len(block.rows), [amount], before)

    @classmethod
    def of_classes(cls, contributions: Contributions) -> Self:
        """The variables are Helmert's contrasts: each sets one class against all those before it."""
        totals, n_classes = contributions.totals, contributions.n_classes
        variables = []
        for own in range(1, n_classes):
            values = np.array([1] * own + [-own] + [0] * (n_classes - own - 1))
            variables.append(Variable(values, values @ totals, 1 / (own * (own + 1))))
        before = CRITERIA["gini"].total_impurity(totals, contributions.sizes)
        return cls(contributions.block, np.asarray(contributions.classes), n_classes, variables, before)

    def impurities(self, order: np.ndarray) -> np.ndarray:
        impurities = self._before
        for values, fair_sums, gain_per_square in self._variables:
            gains = _running(values, order) - fair_sums
            gains *= gains
            gains *= gain_per_square
            impurities = np.subtract(impurities, gains, out=gains)
        return impurities


class ClassTermMoves(Moves):
    """Entropy and Gini impurity are sums over the classes, and a moving row changes only its own class's term.

    So this takes no longer with a thousand classes than with two. Each move is a kind of its own: the first of its
    class at its node, the second, and so on.
    """

    def __init__(self, contributions: Contributions, is_gini: bool) -> None:
        block = contributions.block
        places = np.arange(len(block.rows))
        super().__init__(block, places, len(places))
        self._is_gini = is_gini
        # A run is the moves of one class at one node.
        self._n_runs = contributions.totals.size
        self._run_of_row = block.node_of_row * contributions.n_classes + contributions.classes
        run_lengths = contributions.totals.T.ravel()
        still_upper = run_lengths.cumsum().repeat(run_lengths) - places
        already_lower = run_lengths.repeat(run_lengths) - still_upper

        # Terms are whole numbers, so that a running sum over many nodes stays exact.
        counts = np.arange(run_lengths.max() + 1)
        self._scale = 2.0 ** (56 - len(places).bit_length())
        terms = counts * counts if is_gini else (n_log_n(counts) * self._scale).astype(np.int64)
        term_steps = terms[1:] - terms[:-1]
        self._lower_gains = term_steps.take(already_lower)
        self._upper_losses = term_steps.take(still_upper - 1)
        self._node_terms = np.add.reduce(terms.take(contributions.totals))

    def codes(self, cells: Cells, key_type: type) -> np.ndarray:
        """Sorted within each run."""
        keys = cells.codes_of(self.block.rows, key_type_for(self._n_runs << cells.code_bits))
        keys |= (self._run_of_row << cells.code_bits).astype(keys.dtype)
        keys.sort(axis=1)
        keys &= (1 << cells.code_bits) - 1
        return keys.astype(key_type, copy=False)

    def impurities(self, order: np.ndarray) -> np.ndarray:
        return self._gini(order) if self._is_gini else self._entropy(order)

    def _entropy(self, order: np.ndarray) -> np.ndarray:
        node_terms = self.block.per_row(self._node_terms / self._scale)
        impurities = _running(self._lower_gains - self._upper_losses, order) * (-1 / self._scale)
        impurities += n_log_n(self.n_lower) + n_log_n(self.n_upper) - node_terms
        return impurities

    def _gini(self, order: np.ndarray) -> np.ndarray:
        """The rows, less each side's sum of squared counts over that side's rows."""
        through_node = self._node_terms.cumsum()
        lower_squares = _running(self._lower_gains, order)
        lower_squares -= self.block.per_row(through_node - self._node_terms)
        upper_squares = _running(self._upper_losses, order)
        np.subtract(self.block.per_row(through_node), upper_squares, out=upper_squares)
        impurities = lower_squares * (-1 / self.n_lower)
        impurities -= upper_squares * (1 / np.maximum(self.n_upper, 1))
        impurities += (self.n_lower + self.n_upper).astype(np.float64)
        return impurities


def _running(steps: np.ndarray, order: np.ndarray) -> np.ndarray:
    sums = steps.take(order)
    return sums.cumsum(axis=1, out=sums)
