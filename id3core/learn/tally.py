"""Counting rows by node, column, value and class: the only pass that growth makes over the cells."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

KEYS_AT_ONCE = 2**18
LARGEST_DENSE_TABLE = 2**22


@dataclass(frozen=True)
class Tally:
    """One segment per (node, column), and in it one entry per value, in the order of their codes."""

    counts: np.ndarray  # (classes, entries)
    starts: np.ndarray  # (segments,) each segment's first entry
    ends_with_gap: np.ndarray | None = None  # (segments,) whether the last entry is the missing value

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.append(self.starts[1:], self.counts.shape[1]) - self.starts

    def summed(self, per_entry: np.ndarray) -> np.ndarray:
        return np.add.reduceat(per_entry, self.starts, axis=-1)

    def spread(self, per_segment: np.ndarray) -> np.ndarray:
        return np.repeat(per_segment, self.lengths, axis=-1)


@dataclass(frozen=True)
class Block:
    """The rows of some nodes, one node after another."""

    rows: np.ndarray
    labels: np.ndarray  # (rows,)
    counts: np.ndarray  # (classes, nodes)
    sizes: np.ndarray  # (nodes,)

    @cached_property
    def node_of_row(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)


class ColumnGroup:
    """Columns that are split in the same style, side by side, so that one count serves them all."""

    def __init__(self, indexes: list[int], style: str, codes: list[np.ndarray], widths: list[int], gaps: list[bool]):
        self.indexes, self.style = np.array(indexes), style
        self.width = sum(widths)
        self.offsets = np.cumsum([0, *widths[:-1]])
        self.has_gaps = np.array(gaps)
        self.last_cell = self.offsets + widths - 1
        # A cell is a code plus its column's offset, so that it names the column too.
        self.cells = np.empty((len(codes[0]), len(codes)), np.min_scalar_type(self.width))
        for start in range(0, len(self.cells), 2**14):
            piece = np.array([column[start : start + 2**14] for column in codes], self.cells.dtype)
            self.cells[start : start + 2**14] = (piece + self.offsets[:, None].astype(piece.dtype)).T

    def tally(self, block: Block) -> Tally:
        n_classes, n_nodes = block.counts.shape
        n_slots = n_nodes * self.width
        first_slots = (np.arange(n_nodes)[:, None] * self.width + self.offsets).ravel()
        n_cells = len(block.rows) * len(self.indexes)
        if n_slots <= 2 * n_cells and n_slots * n_classes <= LARGEST_DENSE_TABLE:
            counts = self._count_densely(block, n_slots)
            if self.style == "each":  # entries without rows add nothing to its sums
                return Tally(counts, first_slots)
            slots = np.flatnonzero(counts.any(axis=0))
            counts = counts.take(slots, axis=1)
        else:
            slots, counts = self._count_by_sorting(block, n_slots)
        opens_segment = np.zeros(len(slots), bool)
        column_slots = self._column_of_cell.take(slots - slots // self.width * self.width) + slots // self.width * 2**20
        np.not_equal(column_slots[1:], column_slots[:-1], out=opens_segment[1:])
        opens_segment[0] = True
        starts = np.flatnonzero(opens_segment)
        if self.style != "threshold" or not self.has_gaps.any():
            return Tally(counts, starts)
        last_cells = (np.append(slots[starts[1:] - 1], slots[-1]) % self.width).reshape(n_nodes, -1)
        return Tally(counts, starts, ((last_cells == self.last_cell) & self.has_gaps).ravel())

    @cached_property
    def _column_of_cell(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.offsets)), self.last_cell + 1 - self.offsets)

    def _count_densely(self, block: Block, n_slots: int) -> np.ndarray:
        n_keys = len(block.counts) * n_slots
        bases = block.labels * np.intp(n_slots) + block.node_of_row * self.width
        step = max(KEYS_AT_ONCE, 2 * n_keys) // len(self.indexes) + 1

        def count(start: int) -> np.ndarray:
            keys = self.cells.take(block.rows[start : start + step], axis=0).astype(np.intp)
            keys += bases[start : start + step, None]
            return np.bincount(keys.ravel(), minlength=n_keys)

        counts = count(0)
        for start in range(step, len(bases), step):
            counts += count(start)
        return counts.reshape(-1, n_slots)

    def _count_by_sorting(self, block: Block, n_slots: int) -> tuple[np.ndarray, np.ndarray]:
        """For nodes with fewer rows than values, where most of a dense table would be empty."""
        class_bits = (len(block.counts) - 1).bit_length()
        key_type = np.int32 if n_slots << class_bits < 2**31 else np.int64
        keys = self.cells.take(block.rows, axis=0).astype(key_type)
        keys <<= class_bits
        keys += ((block.node_of_row * self.width << class_bits) + block.labels).astype(key_type)[:, None]
        keys = keys.ravel()
        keys.sort()
        return count_sorted(keys >> class_bits, keys & (1 << class_bits) - 1, len(block.counts))


def count_sorted(slots: np.ndarray, labels: np.ndarray, n_classes: int) -> tuple[np.ndarray, np.ndarray]:
    """The distinct values of sorted `slots`, and their (classes, slots) counts."""
    is_new = np.ones(len(slots), bool)
    np.not_equal(slots[1:], slots[:-1], out=is_new[1:])
    firsts = np.flatnonzero(is_new)
    keys = np.multiply(labels, len(firsts), dtype=np.intp)
    is_new[0] = False
    keys += is_new.cumsum(dtype=np.int32)
    return slots.take(firsts), np.bincount(keys, minlength=n_classes * len(firsts)).reshape(n_classes, -1)
