"""What every way of finding splits gives: the best split of each column at each node."""

from typing import NamedTuple, Protocol, Self

import numpy as np

from id3core.tree.counts import ranges

THRESHOLD_ENTRIES = 3


class Branches(NamedTuple):
    """Which branch some codes lead to, for each of some splits. A split's codes rise, and its first takes branch 0.

    A split of values lists each value that is present. A threshold lists the codes just below and just above its cut,
    and then a last one, which is the gap if there is one.
    """

    n_branches: np.ndarray  # (splits,)
    lengths: np.ndarray  # (splits,) how many codes each lists
    codes: np.ndarray
    branch: np.ndarray

    @property
    def starts(self) -> np.ndarray:
        """(splits,) Where each one's codes begin."""
        return self.lengths.cumsum() - self.lengths

    @property
    def first_children(self) -> np.ndarray:
        """(splits,) With the children of all the splits numbered from 0."""
        return self.n_branches.cumsum() - self.n_branches

    @property
    def children(self) -> np.ndarray:
        """The child that each code leads to."""
        return self.first_children.astype(self.branch.dtype).repeat(self.lengths) + self.branch

    @classmethod
    def of_thresholds(cls, codes: np.ndarray, last_branch: np.ndarray | int) -> Self:
        """`codes` is (3, splits)."""
        n_splits = codes.shape[1]
        branch = np.zeros((n_splits, THRESHOLD_ENTRIES), np.intp)
        branch[:, 1] = 1
        branch[:, 2] = last_branch
        ones = np.ones(n_splits, np.intp)
        return cls(2 * ones, THRESHOLD_ENTRIES * ones, codes.T.ravel(), branch.ravel())

    def narrowed(self) -> Self:
        """In half the memory, for keeping."""
        return type(self)(*(part.astype(np.int32) for part in self))

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        return parts[0] if len(parts) == 1 else cls(*map(np.concatenate, zip(*parts, strict=True)))


class BestSplits(Protocol):
    """Of one group of columns. Segments run through a node's columns, and then the next node's."""

    @property
    def impurity(self) -> np.ndarray:
        """(segments,) Rows times impurity after the split. It is infinite where no split is allowed."""

    def branches(self, segments: np.ndarray) -> Branches: ...

    def size_terms(self) -> np.ndarray:
        """(segments,) The sum of n log n over the sizes of the branches, for a gain ratio."""

    def n_cuts_tried(self) -> np.ndarray:
        """(segments,) The thresholds that a gain ratio pays for."""


def first_at_most(values: np.ndarray, starts: np.ndarray, lengths: np.ndarray, bars: np.ndarray) -> np.ndarray:
    """For each run of the flattened `values`, the place in that run of the first value that is at most its bar."""
    passing = (values.take(ranges(starts, lengths)) <= bars.repeat(lengths)).nonzero()[0]
    run_starts = lengths.cumsum() - lengths
    return passing.take(passing.searchsorted(run_starts)) - run_starts
