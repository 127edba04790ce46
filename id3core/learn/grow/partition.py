"""Carrying out chosen splits: sending each row of a node to its child."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from id3core.lazy import lazy
from id3core.learn.count.block import Block
from id3core.learn.split.best_splits import THRESHOLD_ENTRIES, Branches
from id3core.learn.split.splitter import Scores, Splitter
from id3core.learn.target import Target
from id3core.tree.counts import first_of_each
from id3core.tree.tree import NodeStats

SLOTS_WORTH_A_TABLE = 32  # for each row; with more, searching is quicker than filling a table


@dataclass(frozen=True, eq=False)
class SharedRows:
    """Children that each have a share of their parent's rows with gaps, as in C4.5.

    Copies of those rows multiply at every level, so they are made only for the children that are taken.
    """

    parts: Block  # each child's known rows, and then each split's rows with gaps
    split: np.ndarray  # (children,) the split that made each
    shares: np.ndarray  # (children,)

    def __len__(self) -> int:
        return len(self.split)

    @lazy
    def lengths(self) -> np.ndarray:
        return self.parts.lengths[: len(self)] + self.parts.lengths.take(len(self) + self.split)

    def take(self, children: np.ndarray) -> Block:
        places, shares = self._pairs(children)
        pairs = self.parts.take(places)
        return Block(pairs.rows, pairs.each_weight * pairs.per_row(shares), self.lengths.take(children))

    def stats(self, target: Target, only: np.ndarray | None) -> NodeStats:
        places, shares = self._pairs(np.arange(len(self)))
        pairs = target.stats(self.parts, only).take(places)
        return target.pooled(pairs, np.arange(len(places)) // 2, len(self), shares)

    def _pairs(self, children: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each child in turn: the places of its two parts, and its share of each."""
        places = np.array([children, len(self) + self.split.take(children)])
        shares = np.array([np.ones(len(children)), self.shares.take(children)])
        return places.T.ravel(), shares.T.ravel()


@dataclass(frozen=True, eq=False)
class Children:
    """They are numbered from 0, in the order of their splits."""

    branches: Branches
    split: np.ndarray  # (children,) the split that made each
    rows: Block | SharedRows

    def stats(self, target: Target, only: np.ndarray | None = None) -> NodeStats:
        return self.rows.stats(target, only) if isinstance(self.rows, SharedRows) else target.stats(self.rows, only)


def partition(splitter: Splitter, block: Block, scores: Scores, places: np.ndarray, columns: np.ndarray) -> Children:
    """Split the nodes at these places on these columns. Splits on one group of columns must be neighbours."""
    parents = block.take(places)
    group_numbers = splitter.group_of.take(columns)
    places_in_group = splitter.place_in_group.take(columns)
    gap_codes = splitter.rules.gap_codes.take(columns)

    branches_by_group, codes = [], []
    child_of_row = np.empty(len(parents.rows), np.intp)
    for start, stop in pairwise([*first_of_each(group_numbers).nonzero()[0].tolist(), len(columns)]):
        number = group_numbers.item(start)
        group, in_group = splitter.groups[number], places_in_group[start:stop]
        branches = scores.splits[number].branches(places[start:stop] * len(group) + in_group)
        rows, lengths = slice(parents.starts[start], parents.ends[stop - 1]), parents.lengths[start:stop]
        codes.append(group.codes_at(parents.rows[rows], lengths, in_group))
        if group.style == "threshold":
            child_of_row[rows] = _side_of_row(branches, codes[-1], lengths)
        else:
            child_of_row[rows] = _branch_of_row(branches, codes[-1], lengths, gap_codes[start:stop] + 1)
        branches_by_group.append(branches)

    branches = Branches.joined(branches_by_group)
    child_of_row += parents.per_row(branches.first_children)
    split = np.arange(len(places)).repeat(branches.n_branches)
    if splitter.sets_gaps_aside and (is_gap := np.concatenate(codes) == parents.per_row(gap_codes)).any():
        return Children(branches, split, _shared(parents, child_of_row, is_gap, split))
    return Children(branches, split, Block.sorted_by_node(parents.rows, parents.weights, child_of_row, len(split)))


def _side_of_row(thresholds: Branches, codes: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Whether each row is on the upper side. `lengths` says how many of the rows each threshold has."""
    below, _, last = thresholds.codes.reshape(-1, THRESHOLD_ENTRIES).T.astype(codes.dtype)
    is_upper = codes > below.repeat(lengths)
    gap_is_upper = thresholds.branch[THRESHOLD_ENTRIES - 1 :: THRESHOLD_ENTRIES].astype(bool)
    if np.count_nonzero(gap_is_upper) < len(lengths):
        is_upper &= (codes != last.repeat(lengths)) | gap_is_upper.repeat(lengths)
    return is_upper


def _branch_of_row(branches: Branches, codes: np.ndarray, lengths: np.ndarray, n_codes: np.ndarray) -> np.ndarray:
    """Each split has a slot for each code of its column."""
    first_slots = n_codes.cumsum() - n_codes
    n_slots = first_slots[-1] + n_codes[-1]
    listed_slots = first_slots.repeat(branches.lengths) + branches.codes
    row_slots = first_slots.repeat(lengths) + codes
    if n_slots > SLOTS_WORTH_A_TABLE * len(codes):
        return branches.branch.take(listed_slots.searchsorted(row_slots), mode="clip")
    table = np.zeros(n_slots, np.int32)
    table[listed_slots] = branches.branch
    return table.take(row_slots)


def _shared(parents: Block, child_of_row: np.ndarray, is_gap: np.ndarray, split: np.ndarray) -> SharedRows:
    """A child's share of the gaps is its share of the known rows."""
    part_of_row = np.where(is_gap, len(split) + parents.node_of_row, child_of_row)
    parts = Block.sorted_by_node(parents.rows, parents.weights, part_of_row, len(split) + len(parents))
    known = parts.totals[: len(split)]
    return SharedRows(parts, split, known / np.bincount(split, known).take(split))
