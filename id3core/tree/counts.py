"""How much of each class is at each node."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from id3core.lazy import lazy


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The ranges with these starts and lengths, joined end to end."""
    ends = lengths.cumsum()
    return np.arange(ends[-1] if len(ends) else 0) + (starts - ends + lengths).repeat(lengths)


def first_of_each(ordered: np.ndarray) -> np.ndarray:
    """A mask of the first of each run of equal values."""
    is_first = np.empty(len(ordered), bool)
    is_first[:1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
    return is_first


def whole_if_possible(rows: np.ndarray) -> np.ndarray:
    """Sums of weights as integers, if none has a fraction."""
    is_whole = rows.dtype.kind == "f" and not (rows % 1).any() and rows.max() < 2**53
    return rows.astype(np.int64) if is_whole else rows


@dataclass(frozen=True, eq=False)
class NodeCounts:
    """A table of nodes by classes that stores no zeros, since most nodes of a large tree hold few of many classes.

    There is one item for each class that is present at a node, sorted by node and then by class. An amount is a sum of
    row weights: a whole number, unless rows are weighted or shared among branches.
    """

    shape: tuple[int, int]  # nodes, classes
    nodes: np.ndarray
    classes: np.ndarray
    amounts: np.ndarray

    @classmethod
    def from_dense(cls, table: np.ndarray) -> Self:
        """`table` is (nodes, classes)."""
        nodes, classes = table.nonzero()
        return cls((len(table), table.shape[1]), nodes.astype(np.int32), classes.astype(np.int16), table[table != 0])

    @classmethod
    def summed(cls, shape: tuple[int, int], nodes: np.ndarray, classes: np.ndarray, amounts: np.ndarray | None) -> Self:
        """From items in any order, with repeats. Without `amounts` each counts as one."""
        keys, distinct = nodes.astype(np.int64) * shape[1] + classes, None
        if shape[0] * shape[1] > 8 * len(keys):  # too empty for a dense table
            distinct, keys = np.unique(keys, return_inverse=True)
        sums = np.bincount(keys, amounts)
        filled = (sums != 0).nonzero()[0]
        nodes, classes = np.divmod(filled if distinct is None else distinct[filled], shape[1])
        kind = np.int64 if amounts is None or amounts.dtype.kind in "iub" else np.float64
        return cls(shape, nodes.astype(np.int32), classes.astype(np.int16), sums[filled].astype(kind))

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        """The parts' nodes, one part after another."""
        starts = np.cumsum([0, *map(len, parts)]).tolist()
        return cls(
            (starts[-1], parts[0].shape[1]),
            np.concatenate([part.nodes + start for part, start in zip(parts, starts, strict=False)]),
            np.concatenate([part.classes for part in parts]),
            np.concatenate([part.amounts for part in parts]),
        )

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, nodes: Any) -> np.ndarray:
        """Dense: (classes,) for one node, and (nodes, classes) for a slice, a mask or several."""
        if isinstance(nodes, int | np.integer):
            row, items = np.zeros(self.shape[1], self.amounts.dtype), slice(*self.starts[nodes : nodes + 2])
            row[self.classes[items]] = self.amounts[items]
            return row
        some = self.take(np.arange(*nodes.indices(len(self))) if isinstance(nodes, slice) else np.asarray(nodes))
        table = np.zeros(some.shape, self.amounts.dtype)
        table[some.nodes, some.classes] = some.amounts
        return table

    @lazy
    def starts(self) -> np.ndarray:
        """(nodes + 1,) A node's items end where the next node's begin."""
        starts = np.zeros(len(self) + 1, np.intp)
        np.bincount(self.nodes, minlength=len(self)).cumsum(out=starts[1:])
        return starts

    @lazy
    def totals(self) -> np.ndarray:
        """(nodes,) All classes together."""
        return self.per_node(self.amounts).astype(self.amounts.dtype)

    @lazy
    def places(self) -> np.ndarray:
        """(items,) Each item's place among those of its node."""
        return np.arange(len(self.nodes)) - self.starts.take(self.nodes)

    def whole_if_possible(self) -> Self:
        amounts = whole_if_possible(self.amounts)
        return self if amounts is self.amounts else replace(self, amounts=amounts)

    def scaled(self, factor: float) -> Self:
        """With every row's weight multiplied by `factor`."""
        return replace(self, amounts=self.amounts * factor)

    def losses(self, answers: np.ndarray) -> np.ndarray:
        """(nodes,) The errors of giving each node's answer to its rows."""
        return self.totals - self.of_class(answers)

    def per_node(self, per_item: np.ndarray) -> np.ndarray:
        return np.bincount(self.nodes, per_item, len(self))

    def of_class(self, classes: np.ndarray | int) -> np.ndarray:
        """(nodes,) The amount of one class, or of one class for each node."""
        items = np.flatnonzero(self.classes == (np.take(classes, self.nodes) if np.ndim(classes) else classes))
        amounts = np.zeros(len(self), self.amounts.dtype)
        amounts[self.nodes.take(items)] = self.amounts.take(items)
        return amounts

    def largest(self, preferred: int | None = None) -> np.ndarray:
        """(nodes,) The class with the most. A tie goes to `preferred` if that is in it, and else to the first."""
        most = np.zeros(len(self), self.amounts.dtype)
        np.maximum.at(most, self.nodes, self.amounts)
        tied = np.flatnonzero(self.amounts >= most.take(self.nodes) * (1 - 1e-12))  # sums of fractions are inexact
        winners = np.zeros(len(self), np.intp)
        first = tied[first_of_each(self.nodes.take(tied))]
        winners[self.nodes.take(first)] = self.classes.take(first)
        if preferred is not None:
            winners[self.nodes.take(tied[self.classes.take(tied) == preferred])] = preferred
        return winners

    def take(self, nodes: np.ndarray) -> Self:
        """Some nodes, by a mask or by number, renumbered from 0."""
        nodes = np.flatnonzero(nodes) if nodes.dtype == bool else nodes.astype(np.intp, copy=False)
        starts = self.starts.take(nodes)
        lengths = self.starts.take(nodes + 1) - starts
        items, numbers = ranges(starts, lengths), np.repeat(np.arange(len(nodes), dtype=np.int32), lengths)
        return type(self)((len(nodes), self.shape[1]), numbers, self.classes.take(items), self.amounts.take(items))

    def times(self, class_weights: np.ndarray | None) -> Self:
        if class_weights is None:
            return self
        return replace(self, amounts=self.amounts * class_weights.take(self.classes))
