"""Dividing the nodes of a round into blocks, each small enough for its scratch arrays to stay in cache."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from id3core.learn.count.column_groups import ColumnGroup
from id3core.tree.counts import first_of_each

BLOCK_SIZE = 2**21  # scratch numbers
SCRATCH_PER_ROW = 4
MANY_CHANNELS = 8


def fits_one_block(n_rows: int, n_columns: int, n_channels: int) -> bool:
    """Even if every cell had a value of its own."""
    return n_rows * n_columns * (n_channels // 2 + 5) <= BLOCK_SIZE // (4 if n_channels >= MANY_CHANNELS else 1)


def blocks_of_small_nodes(
    lengths: np.ndarray, channels_used: np.ndarray, groups: Sequence[ColumnGroup], n_channels: int
) -> list[np.ndarray]:
    """Places among the nodes, which have these many rows and need these many channels."""
    scratch = SCRATCH_PER_ROW * lengths + n_channels
    for group in groups:
        n_cells = lengths * len(group)
        n_entries = np.minimum(n_cells, group.width)
        scratch = np.maximum(scratch, n_cells + n_entries * (channels_used // 2 + 4))
    if n_channels < MANY_CHANNELS or scratch.sum() <= BLOCK_SIZE / 8:
        return _runs(np.arange(len(lengths)), first_of_each(scratch.cumsum() // BLOCK_SIZE))
    # A block's work grows with the most classes at any of its nodes, so those with many are kept from those with few.
    bands = np.ceil(np.log2(channels_used)).astype(np.uint8)
    order = bands.argsort(kind="stable")
    is_first = first_of_each(scratch.take(order).cumsum() // BLOCK_SIZE) | first_of_each(bands.take(order))
    return _runs(order, is_first)


def blocks_of_large_nodes(
    lengths: np.ndarray, origins: np.ndarray, groups: Sequence[ColumnGroup], n_channels: int
) -> list[np.ndarray]:
    """Siblings stay together where they can, so that one can be found by subtraction."""
    scratch = SCRATCH_PER_ROW * lengths
    for group in groups:
        n_cells = lengths * len(group)
        n_entries = np.minimum(n_cells, group.width)
        scratch = np.maximum(scratch, (0 if group.is_narrow else n_cells) + n_entries * (n_channels // 2 + 4))
    families = first_of_each(origins).nonzero()[0]
    family_scratch = np.add.reduceat(scratch, families) if len(families) else scratch
    is_first = np.zeros(len(lengths), bool)
    is_first[families] = first_of_each(family_scratch.cumsum() // BLOCK_SIZE)
    if not all(group.is_narrow for group in groups):  # the wide columns' scratch matters more
        is_first |= first_of_each(scratch.cumsum() // BLOCK_SIZE)
    return _runs(np.arange(len(lengths)), is_first)


def _runs(places: np.ndarray, is_first: np.ndarray) -> list[np.ndarray]:
    starts = is_first.nonzero()[0].tolist()
    return [places[start:stop] for start, stop in pairwise([*starts, len(places)])]
