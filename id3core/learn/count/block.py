"""The rows of some nodes."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from id3core.lazy import lazy
from id3core.tree.counts import ranges

LONG_RUN = 256  # rows, from which slicing a node's rows is quicker than listing their places
# NumPy's `reduceat` pays for every node, so with many nodes of few rows it is quicker to go by each row's node.
MANY_RUNS, SHORT_RUN = 100, 16


@dataclass(frozen=True, eq=False)
class Block:
    """Rows are listed one node after another. A row can be at several nodes, with a part of its weight at each."""

    rows: np.ndarray  # positions in the table
    weights: np.ndarray | None  # (rows,) None when each weighs 1
    lengths: np.ndarray  # (nodes,) how many rows each lists, whatever their weights

    @classmethod
    def sorted_by_node(cls, rows: np.ndarray, weights: np.ndarray | None, nodes: np.ndarray, n_nodes: int) -> Self:
        """From rows in any order, each with its node."""
        # One sort of packed keys is quicker than an argsort. A key is the node, and then the row or its place.
        tags = rows if weights is None else np.arange(len(rows))
        tag_bits = int(tags.max(initial=0)).bit_length()
        key_type = key_type_for(n_nodes + 1 << tag_bits)
        keys = np.left_shift(nodes, tag_bits, dtype=key_type, casting="unsafe")
        np.bitwise_or(keys, tags, out=keys, dtype=key_type, casting="unsafe")
        keys.sort()
        bounds = keys.searchsorted(np.arange(n_nodes + 1, dtype=key_type) << tag_bits)
        lengths = bounds[1:] - bounds[:-1]
        keys &= (1 << tag_bits) - 1
        if weights is None:
            return cls(keys.astype(np.intp, copy=False), None, lengths)
        return cls(rows.take(keys), weights.take(keys), lengths)

    @classmethod
    def joined(cls, blocks: list[Self]) -> Self:
        if len(blocks) == 1:
            return blocks[0]
        rows = np.concatenate([block.rows for block in blocks])
        lengths = np.concatenate([block.lengths for block in blocks])
        if all(block.weights is None for block in blocks):
            return cls(rows, None, lengths)
        return cls(rows, np.concatenate([block.each_weight for block in blocks]), lengths)

    def __len__(self) -> int:
        return len(self.lengths)

    @lazy
    def ends(self) -> np.ndarray:
        return self.lengths.cumsum()

    @lazy
    def starts(self) -> np.ndarray:
        return self.ends - self.lengths

    @lazy
    def node_of_row(self) -> np.ndarray:
        return np.arange(len(self.lengths)).repeat(self.lengths)

    @property
    def each_weight(self) -> np.ndarray:
        return np.ones(len(self.rows)) if self.weights is None else self.weights

    @lazy
    def totals(self) -> np.ndarray:
        """(nodes,) The weight of each one's rows."""
        return self.lengths if self.weights is None else self.per_node(self.weights)

    def per_row(self, per_node: np.ndarray) -> np.ndarray:
        return per_node.repeat(self.lengths)

    def per_node(self, per_row: np.ndarray) -> np.ndarray:
        """The sum over each node's rows."""
        if self.lengths.all():
            return np.add.reduceat(per_row, self.starts)
        return np.bincount(self.node_of_row, per_row, len(self))

    def lowest(self, tables: np.ndarray) -> np.ndarray:
        """(tables, nodes) From (tables, rows). Every node must have a row."""
        if len(self) < MANY_RUNS or len(self.rows) > SHORT_RUN * len(self):
            return np.minimum.reduceat(tables, self.starts, axis=1)
        lowest = tables.take(self.starts, axis=1)
        for per_node, per_row in zip(lowest, tables, strict=True):
            np.minimum.at(per_node, self.node_of_row, per_row)
        return lowest

    def only(self, is_kept: np.ndarray) -> Self:
        """With the rows in a mask over the whole table. A node may be left with none."""
        places = is_kept.take(self.rows).nonzero()[0]
        lengths = places.searchsorted(self.ends) - places.searchsorted(self.starts)
        weights = None if self.weights is None else self.weights.take(places)
        return type(self)(self.rows.take(places), weights, lengths)

    def take(self, nodes: np.ndarray) -> Self:
        """Some nodes, by their places in this block, which may repeat."""
        starts = self.starts.take(nodes)
        lengths = self.lengths.take(nodes)
        if lengths.sum() <= LONG_RUN * len(nodes):
            places = ranges(starts, lengths)
            weights = None if self.weights is None else self.weights.take(places)
            return type(self)(self.rows.take(places), weights, lengths)
        runs = list(map(slice, starts.tolist(), (starts + lengths).tolist()))
        weights = None if self.weights is None else _joined_runs(self.weights, runs)
        return type(self)(_joined_runs(self.rows, runs), weights, lengths)


def _joined_runs(per_row: np.ndarray, runs: list[slice]) -> np.ndarray:
    return per_row[runs[0]] if len(runs) == 1 else np.concatenate([per_row[run] for run in runs])


def key_type_for(largest: int) -> type:
    """Narrow keys sort twice as fast."""
    return np.uint32 if largest < 2**32 else np.int64


def run_lengths(starts: np.ndarray, end: int) -> np.ndarray:
    """The lengths of runs with these starts. It is np.diff, which is slow on small arrays."""
    return np.concatenate((starts[1:], (end,))) - starts
