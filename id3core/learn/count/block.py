"""Where the rows of some nodes lie."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from id3core.lazy import lazy
from id3core.tree.counts import NodeCounts, first_of_each, ranges

LONG_RUN = 256  # rows, from which slicing a run is quicker than listing its places


@dataclass(frozen=True, eq=False)
class Block:
    """Rows are listed one node after another, and within a node one class after another.

    A row can be at several nodes, with a part of its weight at each.
    """

    nodes: np.ndarray  # their numbers in the growing tree
    rows: np.ndarray
    weights: np.ndarray | None  # (rows,) None when each weighs 1
    runs: NodeCounts  # how many rows of each class each node lists, whatever their weights

    @classmethod
    def sorted_from(
        cls, rows: np.ndarray, weights: np.ndarray | None, nodes: np.ndarray, labels: np.ndarray, shape: tuple[int, int]
    ) -> Self:
        """From rows in any order, each with its node and class. `shape` is the number of nodes and of classes."""
        # One sort of packed keys is several times quicker than an argsort. The bits are: node, class, place in `rows`.
        class_bits, place_bits = (shape[1] - 1).bit_length(), len(rows).bit_length()
        key_type = key_type_for(shape[0] << class_bits + place_bits)
        keys: np.ndarray = nodes.astype(key_type)
        keys <<= class_bits
        keys |= labels.astype(key_type)
        keys <<= place_bits
        keys |= np.arange(len(rows), dtype=key_type)
        keys.sort()
        places = keys & (1 << place_bits) - 1
        keys >>= place_bits
        starts = np.flatnonzero(first_of_each(keys))
        pairs = keys.take(starts)
        node_of_run, class_of_run = pairs >> class_bits, pairs & (1 << class_bits) - 1
        runs = NodeCounts(shape, node_of_run.astype(np.int32), class_of_run.astype(np.int16), steps(starts, len(rows)))
        return cls(np.arange(shape[0]), rows.take(places), None if weights is None else weights.take(places), runs)

    @classmethod
    def joined(cls, blocks: list[Self]) -> Self:
        if len(blocks) == 1:
            return blocks[0]
        weighted = any(block.weights is not None for block in blocks)
        return cls(
            np.concatenate([block.nodes for block in blocks]),
            np.concatenate([block.rows for block in blocks]),
            np.concatenate([block.each_weight for block in blocks]) if weighted else None,
            NodeCounts.joined([block.runs for block in blocks]),
        )

    def __len__(self) -> int:
        return len(self.nodes)

    @lazy
    def bounds(self) -> np.ndarray:
        """(nodes + 1,) A node's rows end where the next node's begin."""
        return self._run_bounds.take(self.runs.starts)

    @lazy
    def sizes(self) -> np.ndarray:
        """(nodes,) How many rows each lists."""
        return self.bounds[1:] - self.bounds[:-1]

    @lazy
    def _run_bounds(self) -> np.ndarray:
        bounds = np.zeros(len(self.runs.amounts) + 1, np.intp)
        self.runs.amounts.cumsum(out=bounds[1:])
        return bounds

    @property
    def each_weight(self) -> np.ndarray:
        return np.ones(len(self.rows)) if self.weights is None else self.weights

    def per_row(self, per_run: np.ndarray) -> np.ndarray:
        return per_run.repeat(self.runs.amounts)

    def counts(self, only: np.ndarray | None = None) -> NodeCounts:
        """The sums of the weights. `only` is a mask, over the whole table, of the rows to count."""
        weights = self.weights
        if only is not None:
            weights = only.take(self.rows) * (1 if weights is None else weights)
        if weights is None:
            return self.runs
        amounts = np.add.reduceat(weights, self._run_bounds[:-1])
        kept = np.flatnonzero(amounts)
        return NodeCounts(self.runs.shape, self.runs.nodes.take(kept), self.runs.classes.take(kept), amounts.take(kept))

    def take(self, places: np.ndarray) -> Self:
        """Some nodes, by their places in this block, which may repeat."""
        if len(places) == len(self) and (places == np.arange(len(self))).all():
            return self
        starts, sizes = self.bounds.take(places), self.sizes.take(places)
        parts = [self.rows] if self.weights is None else [self.rows, self.weights]
        if len(places) and (starts[1:] == (starts + sizes)[:-1]).all():
            parts = [part[starts[0] : starts[-1] + sizes[-1]] for part in parts]
        elif sizes.sum() > LONG_RUN * len(places):
            slices = list(map(slice, starts.tolist(), (starts + sizes).tolist()))
            parts = [np.concatenate([part[run] for run in slices]) for part in parts]
        else:
            listed = ranges(starts, sizes)
            parts = [part.take(listed) for part in parts]
        weights = None if self.weights is None else parts[1]
        return type(self)(self.nodes.take(places), parts[0], weights, self.runs.take(places))


def key_type_for(largest: int) -> type:
    """Narrow keys sort twice as fast."""
    return np.uint32 if largest < 2**32 else np.int64


def steps(starts: np.ndarray, end: int) -> np.ndarray:
    """The lengths of runs with these starts. It is np.diff, which is slow on small arrays."""
    lengths = np.empty(len(starts), np.intp)
    np.subtract(starts[1:], starts[:-1], out=lengths[:-1])
    lengths[-1:] = end - starts[-1:]
    return lengths
