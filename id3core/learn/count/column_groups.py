"""Columns that are counted together, and the way of counting that suits a block of nodes."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from id3core.learn.coded import Coded
from id3core.learn.count.block import LONG_RUN, Block
from id3core.learn.count.cells import PACK_WIDTH, Cells, Packs, Weighed
from id3core.learn.count.tally import Tally

LARGEST_DENSE_TABLE = 2**22
# Nodes with this many rows for each class are counted several columns at a time.
ROWS_WORTH_PACKING = 400
# Columns with few values are counted apart from the rest, as a dense table suits them for longer.
FEW_VALUES, FEW_THRESHOLDS = 24, 512


class ColumnGroup:
    """Columns that are split in the same style, so that one count serves them all."""

    def __init__(self, coded: Sequence[Coded], indexes: list[int]) -> None:
        self.indexes, self.style = np.array(indexes), coded[indexes[0]].style
        self._codes, self.widths = [coded[at].codes for at in indexes], [coded[at].width for at in indexes]
        self.width = sum(self.widths)
        self.has_gaps = any(coded[at].has_gaps for at in indexes)
        self.is_narrow = max(self.widths) <= FEW_THRESHOLDS
        self._can_pack = len(self._codes[0]) > 24 * ROWS_WORTH_PACKING and 2 * max(self.widths) <= PACK_WIDTH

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
