"""Counting rows by node, column, value and class: the only pass that growth makes over the cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import prod

import numpy as np

from id3core.lazy import lazy
from id3core.learn.count.block import Block, key_type_for
from id3core.tree.counts import first_of_each

KEYS_AT_ONCE, CELLS_AT_ONCE = 2**16, 2**19
CELLS_WORTH_SCIPY = 2**21  # Importing it takes longer than growing a tree from fewer.
PACK_WIDTH = 128  # the most values that a pack of columns may have


@dataclass(frozen=True, eq=False)
class Weighed:
    """A block's rows as they are to be counted."""

    block: Block
    labels: np.ndarray  # (runs,) the row of the table in which each run's class is counted
    totals: np.ndarray  # (classes, nodes)
    weights: np.ndarray | None = None  # (rows,)
    support: np.ndarray | None = None  # (rows,) what each counts towards limits on size, if not its weight
    plain_totals: np.ndarray | None = None  # as in Tally


@cache
def _ones(length: int) -> np.ndarray:
    return np.ones(length, np.int32)


class Cells:
    """Columns of codes side by side, so that all of a row's can be fetched at once.

    A cell is a code plus its column's offset, which names the column too. A slot is `node * width + cell`.
    """

    def __init__(self, codes: Sequence[np.ndarray], widths: Sequence[int]) -> None:
        self.width, self.offsets = sum(widths), np.cumsum([0, *widths[:-1]])
        self._is_large = len(codes[0]) * len(codes) >= CELLS_WORTH_SCIPY
        # NumPy fetches a short row faster when its length is a power of two, unless the table outgrows the cache.
        padded = len(codes) if len(codes) > 32 or self._is_large else 1 << (len(codes) - 1).bit_length()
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
        """(tables, width) Each row is counted in the table named for it. A table's rows must be neighbours."""
        if self._is_large:
            return self._count_as_sparse(rows, tables, n_tables, weights)
        counts = np.zeros(n_tables * self.width, np.intp if weights is None else np.float64)
        n_columns = len(self.offsets)
        step = KEYS_AT_ONCE // n_columns + 1
        for start in range(0, len(rows), step):
            piece = slice(start, start + step)
            keys = self.of(rows[piece], np.intp)
            keys += tables[piece] * self.width
            np.add.at(counts, keys.ravel(), 1 if weights is None else np.tile(weights[piece], n_columns))
        return counts.reshape(n_tables, -1)

    def _count_as_sparse(
        self, rows: np.ndarray, tables: np.ndarray, n_tables: int, weights: np.ndarray | None
    ) -> np.ndarray:
        """A table's cells are one row of a sparse matrix, whose repeats SciPy adds up while other threads run."""
        from scipy.sparse import csr_array

        counts, n_columns = np.zeros((n_tables, self.width), np.intp if weights is None else float), len(self.offsets)
        step = len(self._tiled_offsets) // n_columns
        for start in range(0, len(rows), step):
            piece = slice(start, start + step)
            codes = self.matrix.take(rows[piece], axis=0).ravel()
            cells = np.add(codes, self._tiled_offsets[: len(codes)], dtype=np.int32, casting="unsafe")
            starts = first_of_each(tables[piece]).nonzero()[0]
            bounds = np.append(starts * n_columns, len(cells)).astype(np.int32)
            amounts = _ones(CELLS_AT_ONCE)[: len(cells)] if weights is None else weights[piece].repeat(n_columns)
            sums = csr_array((amounts, cells, bounds), (len(starts), self.width)).toarray()
            own = tables[piece].take(starts)
            counts[own[0]] += sums[0]  # which may go on from the piece before
            counts[own[1:]] = sums[1:]
        return counts

    @lazy
    def _tiled_offsets(self) -> np.ndarray:
        return np.tile(self.offsets.astype(np.int32), CELLS_AT_ONCE // len(self.offsets))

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
