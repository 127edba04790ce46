"""The two ways to add up rows by node, column and value: into a dense table, or by sorting."""

from collections.abc import Sequence

import numpy as np

from id3core.learn.count.block import key_type_for
from id3core.learn.count.contributions import Contributions, Layer
from id3core.tree.counts import first_of_each

CELLS_AT_ONCE = 2**16  # so that they stay in cache
ROWS_AT_ONCE = 2**14


class Cells:
    """Columns of codes side by side, so that all of a row's can be fetched at once.

    A cell is a code plus its column's offset, which names the column too. A slot is `node * width + cell`.
    """

    def __init__(self, codes: Sequence[np.ndarray], widths: Sequence[int]) -> None:
        self.n_columns = len(codes)
        self.width = sum(widths)
        self.code_bits = (max(widths) - 1).bit_length()
        self.offsets = np.cumsum([0, *widths[:-1]])
        self._tiled_offsets = self.offsets.astype(np.min_scalar_type(self.width))
        self.matrix = np.empty((len(codes[0]), len(codes)), np.min_scalar_type(max(widths) - 1))
        for start in range(0, len(self.matrix), ROWS_AT_ONCE):
            piece = slice(start, start + ROWS_AT_ONCE)
            self.matrix[piece] = np.array([column[piece] for column in codes], self.matrix.dtype).T

    def codes_of(self, rows: np.ndarray, key_type: type) -> np.ndarray:
        """(columns, rows)"""
        return self.matrix.take(rows, axis=0).T.astype(key_type, order="C")

    def add_up_densely(self, rows: np.ndarray, tables: np.ndarray, n_tables: int, layers: list[Layer]) -> np.ndarray:
        """(layers, tables * width) Each row is added to the table named for it."""
        sums = np.zeros((len(layers), n_tables * self.width), np.result_type(*layers))
        rows_at_once = CELLS_AT_ONCE // self.n_columns + 1
        for start in range(0, len(rows), rows_at_once):
            piece = slice(start, start + rows_at_once)
            keys = self._for_each_cell(tables[piece] * self.width)
            keys += self._cells_of(rows[piece])
            for layer, layer_sums in zip(layers, sums, strict=True):
                np.add.at(layer_sums, keys, layer if isinstance(layer, int) else self._for_each_cell(layer[piece]))
        return sums

    def add_up_by_sorting(self, contributions: Contributions) -> tuple[np.ndarray, np.ndarray]:
        """The slots that have rows, and their (channels, slots) sums. For nodes too small to fill a dense table."""
        block, classes, layers = contributions.block, contributions.classes, contributions.layers
        own_weights = contributions.own_weights
        # A cell carries a tag through the sort: its row's class if that says all that it adds, and else its row.
        cell_classes: np.ndarray | None
        if classes is not None and contributions.is_plain:
            slots, entries, tags = self._sorted(contributions, classes, contributions.n_classes)
            cell_classes = tags
        else:
            slots, entries, tags = self._sorted(contributions, np.arange(len(block.rows)), len(block.rows))
            cell_classes = None if classes is None else classes.take(tags)

        sums = np.zeros((len(contributions.totals), len(slots)), contributions.totals.dtype)
        if own_weights is not None:
            np.add.at(sums[-1], entries, own_weights.take(tags))
        if cell_classes is not None:
            entries += cell_classes * len(slots)
        for number, layer in enumerate(layers):
            channels = sums[number * contributions.n_classes :]
            np.add.at(channels.ravel(), entries, layer if isinstance(layer, int) else layer.take(tags))
        return slots, sums

    def _sorted(
        self, contributions: Contributions, row_tags: np.ndarray, n_tags: int
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The slots that have rows. Then, for the cells in order of their slots, each one's entry and its tag."""
        block = contributions.block
        tag_bits = (n_tags - 1).bit_length()
        key_type = key_type_for(len(block) * self.width << tag_bits)
        row_keys = block.node_of_row * (self.width << tag_bits) + row_tags
        keys = np.left_shift(self._cells_of(block.rows), tag_bits, dtype=key_type)
        keys += self._for_each_cell(row_keys.astype(key_type))
        keys.sort()

        tags = np.bitwise_and(keys, (1 << tag_bits) - 1, dtype=np.intp)
        keys >>= tag_bits
        is_first = first_of_each(keys)
        slots = keys.take(is_first.nonzero()[0]).astype(np.intp, copy=False)
        is_first[0] = False  # so that entries count from 0
        return slots, is_first.cumsum(), tags

    def _cells_of(self, rows: np.ndarray) -> np.ndarray:
        """(rows * columns,) One row's after another's."""
        codes = self.matrix.take(rows, axis=0).ravel()
        offsets = self._tiled_offsets
        if len(offsets) < len(codes):
            offsets = self._tiled_offsets = np.tile(offsets[: self.n_columns], len(rows))
        return codes + offsets[: len(codes)]

    def _for_each_cell(self, per_row: np.ndarray) -> np.ndarray:
        return per_row.repeat(self.n_columns)
