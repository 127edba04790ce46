"""Columns that are tallied together."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from id3core.lazy import lazy
from id3core.learn.coded import Coded
from id3core.learn.count.block import LONG_RUN, Block
from id3core.learn.count.cells import Cells
from id3core.learn.count.contributions import Contributions
from id3core.learn.count.tally import Tally

LARGEST_DENSE_TABLE = 2**22
# Columns with few values are tallied apart from the rest, as a dense table suits them for longer.
FEW_VALUES, FEW_THRESHOLDS = 24, 512
# In a table of fewer cells, each further group costs more in calls than it saves in counting.
SMALL_TABLE = 2**18


class ColumnGroup:
    """Columns that are split in the same style, so that one tally serves them all."""

    def __init__(self, coded: Sequence[Coded], indexes: list[int], style: str) -> None:
        self.indexes = np.array(indexes)
        self.style = style
        self.widths = [coded[index].width for index in indexes]
        self.width = sum(self.widths)
        self.has_gaps = any(coded[index].has_gaps for index in indexes)
        self.is_narrow = max(self.widths) <= FEW_THRESHOLDS
        self._codes = [coded[index].codes for index in indexes]

    def __len__(self) -> int:
        return len(self.widths)

    @lazy
    def cells(self) -> Cells:
        return Cells(self._codes, self.widths)

    def codes_at(self, rows: np.ndarray, lengths: np.ndarray, places: np.ndarray) -> np.ndarray:
        """Each row's code in its node's column. For each node, give its number of rows and its column's place here."""
        if len(rows) < LONG_RUN * len(lengths):
            cells = rows * np.intp(len(self)) + places.repeat(lengths)
            return self.cells.matrix.ravel().take(cells)
        rows_by_node = np.split(rows, lengths.cumsum()[:-1])
        parts = zip(places.tolist(), rows_by_node, strict=True)
        return np.concatenate([self._codes[place].take(node_rows) for place, node_rows in parts])

    def fills_a_table(self, contributions: Contributions, slots_per_cell: float = 2) -> bool:
        """Whether a dense table would have no more than that many slots for each cell, and would not be too large."""
        n_slots = len(contributions.block) * self.width
        n_cells = len(contributions.block.rows) * len(self)
        return n_slots <= slots_per_cell * n_cells and n_slots * len(contributions.totals) <= LARGEST_DENSE_TABLE

    def tally(self, contributions: Contributions, dense: np.ndarray | None = None) -> Tally:
        """Segments run through a node's columns, and then the next node's. `dense` holds sums that were made ahead."""
        n_nodes = len(contributions.block)
        n_slots = n_nodes * self.width
        if dense is None and self.fills_a_table(contributions):
            dense = self._dense_sums(contributions)
        if dense is not None and contributions.own_weights is not None:
            dense = np.concatenate([dense, self._own_sums(contributions.block, contributions.own_weights)])

        first_slots = (np.arange(0, n_slots, self.width)[:, None] + self.cells.offsets).ravel()
        if dense is None:
            slots, sums = self.cells.add_up_by_sorting(contributions)
            starts = slots.searchsorted(first_slots)
        elif self.style == "each":  # entries without rows add nothing to its sums
            slots, sums, starts = np.arange(n_slots), dense, first_slots
        else:
            has_rows = np.logical_or.reduce(dense[: contributions.n_classes])
            slots = has_rows.nonzero()[0]
            sums = dense.take(slots, axis=1)
            starts = has_rows.cumsum().take(first_slots) - has_rows.take(first_slots)

        plain_totals = contributions.plain_totals
        return Tally(
            sums=sums,
            starts=starts,
            totals=contributions.totals.repeat(len(self), axis=1),
            columns=self.indexes[None].repeat(n_nodes, axis=0).ravel(),
            slots=slots,
            first_slots=first_slots,
            n_classes=contributions.n_classes,
            row_size=contributions.row_size,
            has_own_channel=contributions.own_weights is not None,
            plain_totals=None if plain_totals is None else plain_totals.repeat(len(self), axis=1),
        )

    def _dense_sums(self, contributions: Contributions) -> np.ndarray:
        """(channels, slots)"""
        block, classes = contributions.block, contributions.classes
        tables = block.node_of_row if classes is None else classes * len(block) + block.node_of_row
        n_tables = contributions.n_classes * len(block)
        sums = self.cells.add_up_densely(block.rows, tables, n_tables, contributions.layers)
        return sums.reshape(-1, len(block) * self.width)

    def _own_sums(self, block: Block, own_weights: np.ndarray) -> np.ndarray:
        """(1, slots)"""
        own = own_weights.nonzero()[0]
        nodes = block.node_of_row.take(own)
        return self.cells.add_up_densely(block.rows.take(own), nodes, len(block), [own_weights.take(own)])


class ColumnKind(NamedTuple):
    style: str
    is_wide: bool = False
    is_wide_with_gaps: bool = False  # gaps rule out the sweep, which only wide columns need


def kind_of(column: Coded) -> ColumnKind:
    is_wide = column.width > (FEW_THRESHOLDS if column.style == "threshold" else FEW_VALUES)
    return ColumnKind(column.style, is_wide, is_wide and column.has_gaps)


def column_groups(coded: Sequence[Coded], n_channels: int) -> list[ColumnGroup]:
    is_small = sum(len(column.codes) for column in coded) <= SMALL_TABLE
    kinds = _fewest_kinds(coded) if is_small else [kind_of(column) for column in coded]
    widest = LARGEST_DENSE_TABLE // 4 // n_channels
    groups = []
    for kind in dict.fromkeys(kinds):
        indexes = [index for index, own in enumerate(kinds) if own == kind]
        groups += [ColumnGroup(coded, batch, kind.style) for batch in _batches(coded, indexes, widest)]
    return groups


def _fewest_kinds(coded: Sequence[Coded]) -> list[ColumnKind]:
    """Where some values are grouped, "each" is the style of columns with two values. Grouping divides those alike."""
    grouping = next((column.style for column in coded if column.style in ("groups", "subsets", "merged")), "each")
    return [ColumnKind(grouping if column.style == "each" else column.style) for column in coded]


def _batches(coded: Sequence[Coded], indexes: list[int], widest: int) -> list[list[int]]:
    batches: list[list[int]] = []
    room = 0
    for index in indexes:
        if not batches or coded[index].width > room:
            batches.append([])
            room = widest
        batches[-1].append(index)
        room -= coded[index].width
    return batches
