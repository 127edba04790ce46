"""Thresholds scored by moving one row at a time from the upper side to the lower, without a tally.

It suits columns with about as many values as rows. It is for rows that each count once, and columns without gaps.
"""

import numpy as np

from id3core.learn.count.block import key_type_for
from id3core.learn.count.cells import Cells
from id3core.learn.count.contributions import Contributions
from id3core.learn.split.best_splits import Branches, first_at_most
from id3core.learn.split.criteria import n_log_n
from id3core.learn.split.moves import Moves

REFUSED = 1e300  # added to the impurity of a cut that is not allowed, as adding is quicker than masking


class Sweep:
    def __init__(self, cells: Cells, contributions: Contributions, moves: Moves, min_leaf: float, tie: float) -> None:
        block = self._block = contributions.block
        self._n_columns = cells.n_columns
        self._code_bits = cells.code_bits
        self._slack = tie * contributions.sizes

        # The bits of a key are: node, code, move.
        move_bits = (moves.n_kinds - 1).bit_length()
        key_type = key_type_for(len(block) << cells.code_bits + move_bits)
        row_keys = (block.node_of_row << cells.code_bits + move_bits) + moves.kinds
        keys = moves.codes(cells, key_type)
        keys <<= move_bits
        keys |= row_keys.astype(key_type, copy=False)
        keys.sort(axis=1)
        self._tried = moves.impurities(np.bitwise_and(keys, (1 << move_bits) - 1, dtype=np.intp))
        keys >>= move_bits
        self._keys = keys

        is_repeat = keys[:, 1:] == keys[:, :-1]
        if np.count_nonzero(is_repeat):
            self._tried[:, :-1] += is_repeat * REFUSED
        self._tried[:, block.ends - 1] = REFUSED
        if min_leaf > 1:
            self._tried += (np.minimum(moves.n_lower, moves.n_upper) < min_leaf) * REFUSED
        self._lowest = block.lowest(self._tried).T.ravel()
        self.impurity = np.where(self._lowest < REFUSED / 2, self._lowest, np.inf)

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
