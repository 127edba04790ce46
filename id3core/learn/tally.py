"""Counting rows by node, column, value and class: the only pass that growth makes over the cells."""

from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

KEYS_AT_ONCE = 2**17
LARGEST_DENSE_TABLE = 2**22
# Nodes with this many rows for each class are counted several columns at a time, in packs of up to PACK_WIDTH values.
ROWS_WORTH_PACKING = 150
PACK_WIDTH = 128


@dataclass(frozen=True)
class Tally:
    """One segment per (node, column), and in it one entry per value, in the order of their codes."""

    counts: np.ndarray  # (classes, entries)
    starts: np.ndarray  # (segments,) each segment's first entry
    ends_with_gap: np.ndarray | None = None  # (segments,) whether the last entry is the missing value
    own: np.ndarray | None = None  # (entries,) the user's own rows, when `counts` holds extra rows too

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
    own: np.ndarray | None = None  # the places in `rows` of the user's own, when there are extra rows too

    @cached_property
    def node_of_row(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)


class Cells:
    """Columns of codes side by side. A cell is a code plus its column's offset, so that it names the column too."""

    def __init__(self, codes: list[np.ndarray], widths: list[int]) -> None:
        self.width, self.offsets = sum(widths), np.cumsum([0, *widths[:-1]])
        self.matrix = np.empty((len(codes[0]), len(codes)), np.min_scalar_type(self.width))
        for start in range(0, len(self.matrix), 2**14):
            piece = np.array([column[start : start + 2**14] for column in codes], self.matrix.dtype)
            self.matrix[start : start + 2**14] = (piece + self.offsets[:, None].astype(piece.dtype)).T

    def count_densely(self, block: Block) -> np.ndarray:
        """(classes, nodes, width)"""
        counts = np.zeros((*block.counts.shape, self.width), np.intp)
        bases = (block.labels * np.intp(len(block.sizes)) + block.node_of_row) * self.width
        step = KEYS_AT_ONCE // len(self.offsets) + 1
        for start in range(0, len(bases), step):
            keys = self.matrix.take(block.rows[start : start + step], axis=0).astype(np.intp)
            keys += bases[start : start + step, None]
            np.add.at(counts.ravel(), keys.ravel(), 1)
        return counts

    def count_by_sorting(self, block: Block) -> tuple[np.ndarray, np.ndarray]:
        """As `count_sorted`, where a slot is node * width + cell. For nodes too small to fill a dense table."""
        class_bits = (len(block.counts) - 1).bit_length()
        key_type = np.int32 if len(block.sizes) * self.width << class_bits < 2**31 else np.int64
        keys: np.ndarray = self.matrix.take(block.rows, axis=0).astype(key_type)
        keys <<= class_bits
        keys += ((block.node_of_row * self.width << class_bits) + block.labels).astype(key_type)[:, None]
        keys = keys.ravel()
        keys.sort()
        return count_sorted(keys >> class_bits, keys & (1 << class_bits) - 1, len(block.counts))


class Packs:
    """Neighbouring narrow columns combined into one code. Its counts sum back to theirs, from fewer cells."""

    def __init__(self, codes: list[np.ndarray], widths: list[int]) -> None:
        packed: list[np.ndarray] = []
        shapes: list[list[int]] = []
        for column, width in zip(codes, widths, strict=True):
            if shapes and prod(shapes[-1]) * width <= PACK_WIDTH:
                packed[-1] = packed[-1] * width + column
                shapes[-1].append(width)
            else:
                packed.append(column)
                shapes.append([width])
        self.cells = Cells(packed, [prod(shape) for shape in shapes])
        # For each value of each column, the packed cells that hold it.
        holders = [
            np.moveaxis(offset + np.arange(prod(shape)).reshape(shape), axis, 0).reshape(shape[axis], -1)
            for offset, shape in zip(self.cells.offsets, shapes, strict=True)
            for axis in range(len(shape))
        ]
        self._holders = np.concatenate(holders, axis=None)
        lengths = np.repeat([held.shape[1] for held in holders], widths)
        self._starts = lengths.cumsum() - lengths

    def count_densely(self, block: Block) -> np.ndarray:
        return np.add.reduceat(self.cells.count_densely(block).take(self._holders, axis=2), self._starts, axis=2)


class ColumnGroup:
    """Columns that are split in the same style, so that one count serves them all."""

    def __init__(
        self, indexes: list[int], style: str, codes: list[np.ndarray], widths: list[int], gaps: list[bool]
    ) -> None:
        self.indexes, self.style, self.cells = np.array(indexes), style, Cells(codes, widths)
        self._gap_cell = np.where(gaps, self.cells.offsets + widths - 1, -1)
        self._column_of_cell = np.repeat(np.arange(len(widths)), widths)
        packable = len(codes[0]) > 64 * ROWS_WORTH_PACKING and 2 * max(widths) <= PACK_WIDTH
        self._packs = Packs(codes, widths) if packable else None

    def tally(self, block: Block) -> Tally:
        (n_classes, n_nodes), width = block.counts.shape, self.cells.width
        n_slots = n_nodes * width
        if n_slots <= 2 * len(block.rows) * len(self.indexes) and n_slots * n_classes <= LARGEST_DENSE_TABLE:
            large = len(block.rows) > ROWS_WORTH_PACKING * block.counts.size
            counts = (self._packs if large and self._packs else self.cells).count_densely(block).reshape(n_classes, -1)
            if self.style == "each":  # entries without rows add nothing to its sums
                starts = (np.arange(0, n_slots, width)[:, None] + self.cells.offsets).ravel()
                return Tally(counts, starts, own=self._own_rows(block, range(n_slots)))
            slots = np.flatnonzero(counts.any(axis=0))
            counts = counts.take(slots, axis=1)
        else:
            slots, counts = self.cells.count_by_sorting(block)
        node = slots // width
        cell = slots - node * width
        segment = self._column_of_cell.take(cell) + node * len(self.indexes)
        starts = np.flatnonzero(_changes(segment))
        if self.style != "threshold" or self._gap_cell.max() < 0:
            return Tally(counts, starts, own=self._own_rows(block, slots))
        last_cells = np.append(cell[starts[1:] - 1], cell[-1]).reshape(n_nodes, -1)
        return Tally(counts, starts, (last_cells == self._gap_cell).ravel(), self._own_rows(block, slots))

    def _own_rows(self, block: Block, slots: np.ndarray | range) -> np.ndarray | None:
        if block.own is None:
            return None
        cells = self.cells.matrix.take(block.rows.take(block.own), axis=0)
        keys = (cells + (block.node_of_row.take(block.own) * self.cells.width)[:, None]).ravel()
        return np.bincount(
            keys if isinstance(slots, range) else slots.searchsorted(np.sort(keys)), minlength=len(slots)
        )


def _changes(values: np.ndarray) -> np.ndarray:
    is_new = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=is_new[1:])
    return is_new


def count_sorted(slots: np.ndarray, labels: np.ndarray, n_classes: int) -> tuple[np.ndarray, np.ndarray]:
    """The distinct values of sorted `slots`, and their (classes, slots) counts."""
    is_new = _changes(slots)
    firsts = np.flatnonzero(is_new)
    keys = np.multiply(labels, len(firsts), dtype=np.intp)
    is_new[0] = False
    keys += is_new.cumsum(dtype=np.int32)
    counts = np.zeros(n_classes * len(firsts), np.intp)
    np.add.at(counts, keys, 1)
    return slots.take(firsts), counts.reshape(n_classes, -1)
