"""Thresholds scored by moving one row at a time from the upper side to the lower.

Entropy and Gini impurity both depend on a sum over the classes, of which a moving row changes only its own class's
term. So this takes no longer with a thousand classes than with two, where a tally holds every class at every value.
"""

from collections.abc import Sequence

import numpy as np

from id3core.learn.count.block import Block, key_type_for
from id3core.learn.count.cells import Weighed
from id3core.learn.count.column_groups import ColumnGroup
from id3core.learn.count.tally import Tally
from id3core.learn.split.best_splits import Division
from id3core.learn.split.criteria import TIE, n_log_n
from id3core.tree.counts import ranges

CRITERIA = ("gain", "gain-ratio", "gini")
REFUSED = 1e300  # added to the mass of a cut between equal values, as adding is quicker than masking


class Moves:
    """What moving each row changes, for all columns alike. A class's rows move in the order in which a block has them.

    Each array has an item for each of the block's rows.
    """

    def __init__(self, block: Block, criterion: str, least: float) -> None:
        self._is_gini, amounts, places = criterion == "gini", block.runs.amounts, np.arange(len(block.rows))
        moved = places - block.per_row(amounts.cumsum() - amounts)  # of the row's class, before it
        staying = block.per_row(amounts) - moved
        n_lower = places + 1 - block.bounds[:-1].repeat(block.sizes)
        n_upper = block.sizes.repeat(block.sizes) - n_lower
        # Terms are whole numbers, so that a running sum over many nodes stays exact.
        counts, self._scale = np.arange(amounts.max() + 1), 2.0 ** (56 - len(places).bit_length())
        terms = counts * counts if self._is_gini else (n_log_n(counts) * self._scale).astype(np.int64)
        steps = np.diff(terms)
        self._gained, self._lost = steps.take(moved), steps.take(staying - 1)
        whole = np.add.reduceat(terms.take(amounts), block.runs.starts[:-1])
        if self._is_gini:
            self._before, self._through = (
                sums.repeat(block.sizes) for sums in (whole.cumsum() - whole, whole.cumsum())
            )
            self._per_lower, self._per_upper = 1 / n_lower, 1 / np.maximum(n_upper, 1)
            self._base = (n_lower + n_upper).astype(np.float64)
        else:
            self._change = self._gained - self._lost
            self._base = n_log_n(n_lower) + n_log_n(n_upper) - (whole / self._scale).repeat(block.sizes)
        self._base[np.minimum(n_lower, n_upper) < least] = np.inf

    def masses(self, order: np.ndarray) -> np.ndarray:
        """(columns, rows) Rows times impurity after each move. `order` says which row moves, for each column."""
        if not self._is_gini:
            mass = _running(self._change, order) * (-1 / self._scale)
        else:
            lower, upper = _running(self._gained, order), _running(self._lost, order)
            lower -= self._before
            upper -= self._through
            mass = upper * self._per_upper
            mass -= lower * self._per_lower
        mass += self._base
        return mass


def _running(steps: np.ndarray, order: np.ndarray) -> np.ndarray:
    sums = steps.take(order)
    return sums.cumsum(axis=1, out=sums)


class Sweep:
    """Stands in for a group's tally. It is for unweighted rows without gaps."""

    def __init__(self, group: ColumnGroup, weighed: Weighed, moves: Moves) -> None:
        self._weighed, self._columns, block = weighed, group.indexes, weighed.block
        # The first sort puts each class's rows in order of their codes. The second merges a node's classes, and
        # carries each row's place from the first, which is what `Moves` knows it by.
        self._code_bits, self._place_bits = (max(group.widths) - 1).bit_length(), len(block.rows).bit_length()
        n_runs, key_type = len(block.runs.nodes), key_type_for(len(block) << self._code_bits + self._place_bits)
        keys = group.cells.codes_of(block.rows, key_type_for(n_runs << self._code_bits))
        keys |= block.per_row(np.arange(n_runs, dtype=keys.dtype) << self._code_bits)
        keys.sort(axis=1)
        keys &= (1 << self._code_bits) - 1
        keys = keys.astype(key_type, copy=False)
        keys <<= self._place_bits
        nodes = (np.arange(len(block), dtype=key_type) << self._code_bits + self._place_bits).repeat(block.sizes)
        keys |= nodes | np.arange(len(block.rows), dtype=key_type)
        keys.sort(axis=1)
        self._order = np.bitwise_and(keys, (1 << self._place_bits) - 1, dtype=np.intp)
        keys >>= self._place_bits
        self._keys, self._mass = keys, moves.masses(self._order)
        if (repeats := keys[:, 1:] == keys[:, :-1]).any():
            self._mass[:, :-1] += repeats * REFUSED
        self.lowest = np.minimum.reduceat(self._mass, block.bounds[:-1], axis=1).T.ravel()  # by segment, as in Tally
        self.lowest[self.lowest >= REFUSED / 2] = np.inf

    def division(self, detail: bool) -> Division:
        """Of every segment. The detail is what a gain ratio needs, and leaves out the branches."""
        if not detail:
            return Division(self.lowest)
        block, n_columns = self._weighed.block, len(self._columns)
        bars = (self.lowest.reshape(-1, n_columns).T + TIE * block.sizes).repeat(block.sizes, axis=1)
        near_best = np.flatnonzero(self._mass <= bars)
        starts = (block.bounds[:-1, None] + np.arange(n_columns) * len(block.rows)).ravel()
        n_lower = near_best.take(near_best.searchsorted(starts)) + 1 - starts
        n_tried = np.add.reduceat(self._mass < REFUSED / 2, block.bounds[:-1], axis=1, dtype=np.intp).T.ravel()
        return Division(self.lowest, n_log_n(n_lower) + n_log_n(block.sizes.repeat(n_columns) - n_lower), n_tried)

    def take(self, segments: np.ndarray) -> Tally:
        """With two entries each, the sides of its best cut. They have the codes that the cut lies between."""
        block, (nodes, columns) = self._weighed.block, np.divmod(segments, len(self._columns))
        sizes, n_classes = block.sizes.take(nodes), len(self._weighed.totals)
        starts = sizes.cumsum() - sizes
        cells = ranges(columns * len(block.rows) + block.bounds.take(nodes), sizes)
        near_best = np.flatnonzero(self._mass.take(cells) <= (self.lowest.take(segments) + TIE * sizes).repeat(sizes))
        n_lower = near_best.take(near_best.searchsorted(starts)) + 1 - starts
        last_lower = cells.take(starts + n_lower - 1)
        codes = self._keys.take(_in_pairs([last_lower, last_lower + 1])).astype(np.intp) & (1 << self._code_bits) - 1
        entries = np.arange(len(codes)).repeat(_in_pairs([n_lower, sizes - n_lower]))
        entries += block.per_row(self._weighed.labels * len(codes)).take(self._order.take(cells))
        counts = np.bincount(entries, minlength=n_classes * len(codes)).reshape(n_classes, -1)
        totals = self._weighed.totals.take(nodes, axis=1)
        return Tally(counts, np.arange(0, len(codes), 2), totals, self._columns.take(columns), codes, 0 * nodes)


def _in_pairs(parts: Sequence[np.ndarray]) -> np.ndarray:
    return np.array(parts).T.ravel()
