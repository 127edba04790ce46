"""Counting rows by node, column, value and class: the only pass that growth makes over the cells."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import prod

import numpy as np

from id3core.learn.block import LONG_RUN, Block, key_type_for
from id3core.learn.coded import Coded
from id3core.learn.tally import Tally
from id3core.tree.counts import first_of_each

KEYS_AT_ONCE = 2**16
LARGEST_DENSE_TABLE = 2**22
# Nodes with this many rows for each class are counted several columns at a time, in packs of up to PACK_WIDTH values.
ROWS_WORTH_PACKING = 150
PACK_WIDTH = 128
# Columns with few values are counted apart from the rest, as a dense table suits them for longer.
FEW_VALUES, FEW_THRESHOLDS = 24, 512


@dataclass(frozen=True, eq=False)
class Weighed:
    """A block's rows as they are to be counted."""

    block: Block
    labels: np.ndarray  # (runs,) the row of the table in which each run's class is counted
    totals: np.ndarray  # (classes, nodes)
    weights: np.ndarray | None = None  # (rows,)
    support: np.ndarray | None = None  # (rows,) what each counts towards limits on size, if not its weight
    plain_totals: np.ndarray | None = None  # as in Tally


class Cells:
    """Columns of codes side by side, so that all of a row's can be fetched at once.

    A cell is a code plus its column's offset, which names the column too. A slot is `node * width + cell`.
    """

    def __init__(self, codes: Sequence[np.ndarray], widths: Sequence[int]) -> None:
        self.width, self.offsets = sum(widths), np.cumsum([0, *widths[:-1]])
        # NumPy fetches a short row several times faster when its length is a power of two.
        padded = len(codes) if len(codes) > 32 else 1 << (len(codes) - 1).bit_length()
        self.matrix = np.empty((len(codes[0]), padded), np.min_scalar_type(max(widths) - 1))
        for start in range(0, len(self.matrix), 2**14):
            piece = np.array([column[start : start + 2**14] for column in codes], self.matrix.dtype)
            self.matrix[start : start + 2**14, : len(codes)] = piece.T

    def codes_of(self, rows: np.ndarray, kind: type) -> np.ndarray:
        """(columns, rows)"""
        return self.matrix.take(rows, axis=0)[:, : len(self.offsets)].T.astype(kind, order="C")

    def of(self, rows: np.ndarray, kind: type) -> np.ndarray:
        """(columns, rows) Their cells."""
        cells = self.codes_of(rows, kind)
        cells += self.offsets[:, None].astype(kind)
        return cells

    def count_densely(
        self, rows: np.ndarray, tables: np.ndarray, n_tables: int, weights: np.ndarray | None
    ) -> np.ndarray:
        """(tables, width) Each row is counted in the table named for it."""
        counts = np.zeros(n_tables * self.width, np.intp if weights is None else np.float64)
        n_columns = len(self.offsets)
        step = KEYS_AT_ONCE // n_columns + 1
        for start in range(0, len(rows), step):
            piece = slice(start, start + step)
            keys = self.of(rows[piece], np.intp)
            keys += tables[piece] * self.width
            np.add.at(counts, keys.ravel(), 1 if weights is None else np.tile(weights[piece], n_columns))
        return counts.reshape(n_tables, -1)

    def count_by_sorting(self, weighed: Weighed) -> tuple[np.ndarray, np.ndarray]:
        """The slots that have rows, and their (classes, slots) counts. For nodes too small to fill a dense table."""
        block, labels, n_classes = weighed.block, weighed.labels, len(weighed.totals)
        # A key is a slot and then a tag. The tag is the row's class, or its place if its weight is needed too.
        tag_bits = (n_classes - 1 if weighed.weights is None else len(block.rows)).bit_length()
        key_type = key_type_for(len(block) * self.width << tag_bits)
        bases = block.runs.nodes.astype(key_type) * self.width << tag_bits
        keys = self.of(block.rows, key_type)
        keys <<= tag_bits
        if weighed.weights is None:
            keys += block.per_row(bases + labels.astype(key_type))
        else:
            keys += block.per_row(bases) + np.arange(len(block.rows), dtype=key_type)
        keys = keys.ravel()
        keys.sort()
        tags = keys & (1 << tag_bits) - 1
        keys >>= tag_bits
        is_first = first_of_each(keys)
        slots = keys.take(np.flatnonzero(is_first)).astype(np.intp, copy=False)
        is_first[0] = False
        places = is_first.cumsum()
        if weighed.weights is None:
            places += np.multiply(tags, len(slots), dtype=np.intp)
        else:
            places += block.per_row(labels * np.intp(len(slots))).take(tags)
        weights = None if weighed.weights is None else weighed.weights.take(tags)
        return slots, np.bincount(places, weights, n_classes * len(slots)).reshape(n_classes, -1)


class Packs:
    """Neighbouring narrow columns combined into one code. Its counts sum back to theirs, from fewer cells."""

    def __init__(self, codes: Sequence[np.ndarray], widths: Sequence[int]) -> None:
        packed: list[np.ndarray] = []
        shapes: list[list[int]] = []
        for column, width in zip(codes, widths, strict=True):
            if shapes and prod(shapes[-1]) * width <= PACK_WIDTH:
                packed[-1] = packed[-1] * width + column
                shapes[-1].append(width)
            else:
                packed.append(column)
                shapes.append([width])
        self._cells = Cells(packed, [prod(shape) for shape in shapes])
        # For each value of each column, the packed cells that hold it.
        holders = [
            np.moveaxis(offset + np.arange(prod(shape)).reshape(shape), axis, 0).reshape(shape[axis], -1)
            for offset, shape in zip(self._cells.offsets, shapes, strict=True)
            for axis in range(len(shape))
        ]
        self._holders = np.concatenate(holders, axis=None)
        lengths = np.repeat([held.shape[1] for held in holders], widths)
        self._starts = lengths.cumsum() - lengths

    def count_densely(
        self, rows: np.ndarray, tables: np.ndarray, n_tables: int, weights: np.ndarray | None
    ) -> np.ndarray:
        packed = self._cells.count_densely(rows, tables, n_tables, weights)
        return np.add.reduceat(packed.take(self._holders, axis=1), self._starts, axis=1)


class ColumnGroup:
    """Columns that are split in the same style, so that one count serves them all."""

    def __init__(self, coded: Sequence[Coded], indexes: list[int]) -> None:
        self.indexes, self.style = np.array(indexes), coded[indexes[0]].style
        self._codes, self.widths = [coded[at].codes for at in indexes], [coded[at].width for at in indexes]
        self.width = sum(self.widths)
        self.has_gaps = any(coded[at].has_gaps for at in indexes)
        self.is_narrow = max(self.widths) <= FEW_THRESHOLDS
        self._can_pack = len(self._codes[0]) > 64 * ROWS_WORTH_PACKING and 2 * max(self.widths) <= PACK_WIDTH

    @cached_property
    def cells(self) -> Cells:
        return Cells(self._codes, self.widths)

    @cached_property
    def packs(self) -> Cells | Packs:
        return Packs(self._codes, self.widths) if self._can_pack else self.cells

    def count_densely(
        self, rows: np.ndarray, tables: np.ndarray, n_tables: int, weights: np.ndarray | None
    ) -> np.ndarray:
        counter = self.packs if len(rows) > ROWS_WORTH_PACKING * n_tables else self.cells
        return counter.count_densely(rows, tables, n_tables, weights)

    def codes_at(self, block: Block, places: np.ndarray) -> np.ndarray:
        """Each row's code in the column of its node, which is given by its place in this group."""
        if len(block.rows) < LONG_RUN * len(block):
            matrix = self.cells.matrix
            return matrix.ravel().take(block.rows * np.intp(matrix.shape[1]) + places.repeat(block.sizes))
        parts = zip(places.tolist(), pairwise(block.bounds.tolist()), strict=True)
        return np.concatenate([self._codes[place].take(block.rows[start:stop]) for place, (start, stop) in parts])

    def fills_a_table(self, weighed: Weighed, per_cell: float = 2) -> bool:
        """Whether a dense count would have no more than that many slots for each cell, and would not be too large."""
        n_slots, n_cells = len(weighed.block) * self.width, len(weighed.block.rows) * len(self.indexes)
        return n_slots <= per_cell * n_cells and n_slots * len(weighed.totals) <= LARGEST_DENSE_TABLE

    def tally(self, weighed: Weighed, counted: np.ndarray | None = None) -> Tally:
        """Segments run through a node's columns, and then the next node's. `counted` is a dense count made earlier."""
        block, n_classes = weighed.block, len(weighed.totals)
        n_slots = len(block) * self.width
        if counted is None and self.fills_a_table(weighed):
            tables = block.per_row(weighed.labels * np.intp(len(block)) + block.runs.nodes)
            counted = self.count_densely(block.rows, tables, n_classes * len(block), weighed.weights)
        starts = first_slots = (np.arange(0, n_slots, self.width)[:, None] + self._offsets).ravel()
        if counted is None:
            slots, counts = self.cells.count_by_sorting(weighed)
        elif self.style == "each":  # entries without rows add nothing to its sums
            slots, counts = np.arange(n_slots), counted.reshape(n_classes, -1)
        else:
            slots = np.flatnonzero(counted.reshape(n_classes, -1).any(axis=0))
            counts = counted.reshape(n_classes, -1).take(slots, axis=1)
        if len(slots) < n_slots:
            starts = slots.searchsorted(first_slots)
        totals, columns = weighed.totals.repeat(len(self.indexes), axis=1), np.tile(self.indexes, len(block))
        plain = None if weighed.plain_totals is None else weighed.plain_totals.repeat(len(self.indexes), axis=1)
        return Tally(counts, starts, totals, columns, slots, first_slots, self._support(weighed, slots), plain)

    @cached_property
    def _offsets(self) -> np.ndarray:
        return np.cumsum([0, *self.widths[:-1]])

    def _support(self, weighed: Weighed, slots: np.ndarray) -> np.ndarray | None:
        if weighed.support is None:
            return None
        block, places = weighed.block, np.flatnonzero(weighed.support)
        rows, nodes = block.rows.take(places), block.bounds.searchsorted(places, "right") - 1
        weights = weighed.support.take(places)
        if len(block) * self.width <= 16 * len(slots):
            return self.cells.count_densely(rows, nodes, len(block), weights).take(slots)
        keys = self.cells.of(rows, np.intp) + nodes * self.width
        return np.bincount(slots.searchsorted(keys.ravel()), np.tile(weights, len(self.indexes)), len(slots))


def column_groups(coded: Sequence[Coded], n_classes: int) -> Iterator[ColumnGroup]:
    batches: dict[tuple[str, bool, bool], list[list[int]]] = {}
    room: dict[tuple[str, bool, bool], int] = {}
    for index, column in enumerate(coded):
        is_wide = column.width > (FEW_THRESHOLDS if column.style == "threshold" else FEW_VALUES)
        key = (column.style, is_wide, is_wide and column.has_gaps)
        if room.get(key, 0) < column.width:
            batches.setdefault(key, []).append([])
            room[key] = LARGEST_DENSE_TABLE // 4 // n_classes
        batches[key][-1].append(index)
        room[key] -= column.width
    return (ColumnGroup(coded, indexes) for batch in batches.values() for indexes in batch)
