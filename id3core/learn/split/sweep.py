"""Thresholds scored by moving one row at a time from the upper side to the lower, without a tally.

It suits columns with about as many values as rows. It is for rows that each count once, and columns without gaps.
"""

from typing import Protocol

import numpy as np

from id3core.learn.count.block import key_type_for
from id3core.learn.count.cells import Cells
from id3core.learn.count.contributions import Contributions
from id3core.learn.split.best_splits import Branches, first_at_most
from id3core.learn.split.criteria import n_log_n

REFUSED = 1e300  # added to the impurity of a cut between equal values, as adding is quicker than masking


class Moves(Protocol):
    """What moving each of a block's rows changes, for all columns alike."""

    def codes(self, cells: Cells) -> np.ndarray:
        """(columns, rows) Each node's codes, in an order in which move number i is that of the row at place i."""

    def impurities(self, order: np.ndarray) -> np.ndarray:
        """(columns, rows) The total impurity after each move. `order` says which move comes when, for each column."""


class Sweep:
    def __init__(self, cells: Cells, contributions: Contributions, moves: Moves, min_leaf: float, tie: float) -> None:
        block = self._block = contributions.block
        self._n_columns = cells.n_columns
        self._slack = tie * contributions.sizes
        self._code_bits = cells.code_bits

        # The bits of a key are: node, code, move.
        move_bits = len(block.rows).bit_length()
        key_type = key_type_for(len(block) << self._code_bits + move_bits)
        row_keys = (block.node_of_row << self._code_bits + move_bits) + np.arange(len(block.rows))
        keys: np.ndarray = moves.codes(cells).astype(key_type, order="C")
        keys <<= move_bits
        keys |= row_keys.astype(key_type)
        keys.sort(axis=1)
        self._tried = moves.impurities(np.bitwise_and(keys, (1 << move_bits) - 1, dtype=np.intp))
        keys >>= move_bits
        self._keys = keys

        if (is_repeat := keys[:, 1:] == keys[:, :-1]).any():
            self._tried[:, :-1] += is_repeat * REFUSED
        self._tried[:, block.ends - 1] = np.inf
        if min_leaf > 1:
            n_lower, n_upper = _sides(contributions)
            self._tried += (np.minimum(n_lower, n_upper) < min_leaf) * REFUSED
        self.impurity = np.minimum.reduceat(self._tried, block.starts, axis=1).T.ravel()
        self._lowest = self.impurity.copy()
        np.putmask(self.impurity, self._lowest >= REFUSED / 2, np.inf)

    def branches(self, segments: np.ndarray) -> Branches:
        starts, n_lower = self._best_cuts(segments)
        above = starts + n_lower
        keys = self._keys.take(np.array([above - 1, above, above]))
        return Branches.of_thresholds(keys.astype(np.intp) & (1 << self._code_bits) - 1, last_branch=1)

    def size_terms(self) -> np.ndarray:
        n_lower = self._best_cuts(np.arange(len(self.impurity)))[1]
        return n_log_n(n_lower) + n_log_n(self._block.lengths.repeat(self._n_columns) - n_lower)

    def n_cuts_tried(self) -> np.ndarray:
        return np.add.reduceat(self._tried < REFUSED / 2, self._block.starts, axis=1, dtype=np.intp).T.ravel()

    def _best_cuts(self, segments: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where each segment starts in the flattened (columns, rows) arrays, and the rows below its best cut."""
        block = self._block
        nodes, columns = np.divmod(segments, self._n_columns)
        starts = columns * len(block.rows) + block.starts.take(nodes)
        bars = self._lowest.take(segments) + self._slack.take(nodes)
        return starts, first_at_most(self._tried, starts, block.lengths.take(nodes), bars) + 1


class ClassMoves:
    """Entropy and Gini impurity are sums over the classes, and a moving row changes only its own class's term.

    So this takes no longer with a thousand classes than with two. The moves are listed by node and then by class.
    """

    def __init__(self, contributions: Contributions, is_gini: bool) -> None:
        block = self._block = contributions.block
        self._is_gini = is_gini
        self._n_runs = contributions.totals.size
        self._run_of_row = block.node_of_row * contributions.n_classes + contributions.classes
        run_lengths = contributions.totals.T.ravel()
        still_upper = run_lengths.cumsum().repeat(run_lengths) - np.arange(len(block.rows))  # of its class, with it
        already_lower = run_lengths.repeat(run_lengths) - still_upper

        # Terms are whole numbers, so that a running sum over many nodes stays exact.
        counts = np.arange(run_lengths.max() + 1)
        self._scale = 2.0 ** (56 - len(block.rows).bit_length())
        terms = counts * counts if is_gini else (n_log_n(counts) * self._scale).astype(np.int64)
        term_steps = terms[1:] - terms[:-1]
        self._lower_gains = term_steps.take(already_lower)
        self._upper_losses = term_steps.take(still_upper - 1)
        self._node_terms = terms.take(contributions.totals).sum(axis=0)
        self._n_lower, self._n_upper = _sides(contributions)

    def codes(self, cells: Cells) -> np.ndarray:
        """Sorted within each class of each node."""
        code_bits = cells.code_bits
        keys = cells.codes_of(self._block.rows, key_type_for(self._n_runs << code_bits))
        keys |= (self._run_of_row << code_bits).astype(keys.dtype)
        keys.sort(axis=1)
        keys &= (1 << code_bits) - 1
        return keys

    def impurities(self, order: np.ndarray) -> np.ndarray:
        return self._gini(order) if self._is_gini else self._entropy(order)

    def _entropy(self, order: np.ndarray) -> np.ndarray:
        node_terms = self._block.per_row(self._node_terms / self._scale)
        impurities = _running(self._lower_gains - self._upper_losses, order) * (-1 / self._scale)
        impurities += n_log_n(self._n_lower) + n_log_n(self._n_upper) - node_terms
        return impurities

    def _gini(self, order: np.ndarray) -> np.ndarray:
        """Rows less, for each side, the sum of the squared counts over that side's rows."""
        through_node = self._node_terms.cumsum()
        lower_squares = _running(self._lower_gains, order)
        lower_squares -= self._block.per_row(through_node - self._node_terms)
        upper_squares = _running(self._upper_losses, order)
        np.subtract(self._block.per_row(through_node), upper_squares, out=upper_squares)
        impurities = lower_squares * (-1 / self._n_lower)
        impurities -= upper_squares * (1 / np.maximum(self._n_upper, 1))
        impurities += (self._n_lower + self._n_upper).astype(np.float64)
        return impurities


class AmountMoves:
    """Squared error needs only the sum of the amounts on each side. Each row has its own move."""

    def __init__(self, contributions: Contributions) -> None:
        self._contributions = contributions
        self._n_lower, self._n_upper = _sides(contributions)

    def codes(self, cells: Cells) -> np.ndarray:
        return cells.matrix.take(self._contributions.block.rows, axis=0).T

    def impurities(self, order: np.ndarray) -> np.ndarray:
        contributions, block = self._contributions, self._contributions.block
        amounts, node_sums = np.asarray(contributions.layers[1]), contributions.totals[1]
        per_row = -1 / contributions.row_size
        sums = _running(amounts, order)
        sums -= block.per_row(node_sums.cumsum() - node_sums)
        impurities = np.square(sums, dtype=np.float64)
        impurities *= per_row / self._n_lower
        sums -= block.per_row(node_sums)
        upper = np.square(sums, dtype=np.float64)
        upper *= per_row / np.maximum(self._n_upper, 1)
        impurities += upper
        return impurities


def _sides(contributions: Contributions) -> tuple[np.ndarray, np.ndarray]:
    """(rows,) How many rows are on the lower side after each move, and how many on the upper."""
    block = contributions.block
    n_moved = np.arange(1, len(block.rows) + 1)
    return n_moved - block.per_row(block.starts), block.per_row(block.ends) - n_moved


def _running(steps: np.ndarray, order: np.ndarray) -> np.ndarray:
    sums = steps.take(order)
    return sums.cumsum(axis=1, out=sums)
