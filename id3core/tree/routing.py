"""Sending rows through a tree, a level at a time."""

from collections.abc import Callable, Sequence

import numpy as np

from id3core.data.columns import Column
from id3core.threads import map_in_threads
from id3core.tree.counts import ranges
from id3core.tree.tree import Tree

# A table from (node, code) to child is the quickest look-up. Past this size the spans are searched instead.
LARGEST_TABLE = 8_000_000
ROWS_AT_ONCE = 65_536


class Router:
    """Each (split, code) pair has a slot, and a slot holds a child, or 0 where that code has no branch."""

    def __init__(self, tree: Tree, columns: Sequence[Column]) -> None:
        self._tree = tree
        n_codes = np.array([*(column.unseen_code + 1 for column in columns), 0])
        self._code_type = np.min_scalar_type(n_codes.max())
        widths = n_codes[tree.column] * tree.is_split
        self._first_slot = widths.cumsum() - widths
        self.used = np.unique(tree.column[tree.is_split]).tolist()
        self._row_of_column = np.zeros(len(n_codes), np.intp)
        self._row_of_column[self.used] = np.arange(len(self.used))

        self._children, low, high = tree.spans[:, tree.live[tree.spans[0]]]
        base = self._first_slot[tree.parent[self._children]]
        self._low, self._high = base + low, base + high
        self._table = None
        if widths.sum() <= LARGEST_TABLE:
            self._table = np.zeros(widths.sum(), np.int32)
            self._table[ranges(self._low, high - low + 1)] = np.repeat(self._children, high - low + 1)

    def route(self, codes_of: Callable[[int], np.ndarray], n_rows: int) -> np.ndarray:
        """The node at which each row stops: a leaf, or a split with no branch for its value."""
        codes = np.empty((len(self.used), n_rows), self._code_type)
        for row, column_codes in enumerate(map_in_threads(codes_of, self.used, n_rows)):
            codes[row] = column_codes
        pieces = [np.arange(start, min(start + ROWS_AT_ONCE, n_rows)) for start in range(0, n_rows, ROWS_AT_ONCE)]
        stops = map_in_threads(lambda rows: self._route_many(codes, rows), pieces, n_rows)
        return np.concatenate([np.empty(0, np.int32), *stops])

    def _step(self, nodes: np.ndarray | int, codes: np.ndarray | int) -> np.ndarray:
        slots = self._first_slot.take(nodes) + codes
        if self._table is not None:
            return self._table.take(slots)
        span = self._low.searchsorted(slots, "right") - 1
        return np.where((span >= 0) & (slots <= self._high[span]), self._children[span], 0)

    def route_one(self, code_of: Callable[[int], int]) -> int:
        """Reads only the columns on the row's own path."""
        node, codes = 0, {}
        while self._tree.is_split.item(node):
            column = self._tree.column.item(node)
            if column not in codes:
                codes[column] = code_of(column)
            if not (child := int(self._step(node, codes[column]))):
                break
            node = child
        return node

    def _route_many(self, codes: np.ndarray, rows: np.ndarray) -> np.ndarray:
        tree, flat = self._tree, codes.ravel()
        stops = np.zeros(len(rows), np.int32)
        moving = np.arange(len(rows) if tree.is_split[0] else 0)
        nodes = np.zeros(len(moving), np.int32)
        column_start = self._row_of_column * codes.shape[1] + rows[0]
        while len(moving):
            children = self._step(nodes, flat.take(column_start.take(tree.column.take(nodes)) + moving))
            stops[moving] = np.maximum(children, nodes)
            going_on = np.flatnonzero(tree.is_split.take(children) & (children > 0))
            moving, nodes = moving.take(going_on), children.take(going_on)
        return stops
