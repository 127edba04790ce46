"""The nodes that wait to be expanded, with their rows."""

from typing import NamedTuple

import numpy as np

from id3core.learn.count.block import Block
from id3core.learn.grow.partition import SharedRows


class Batch(NamedTuple):
    """Some of the children that were made together."""

    rows: Block | SharedRows  # of them all
    places: np.ndarray  # in `rows`, of those that wait
    first_node: int  # the number of the one at place 0

    @property
    def nodes(self) -> np.ndarray:
        return self.places + self.first_node


class Frontier:
    """It hands out a bounded number of rows at a time, the newest first.

    Where each row is at one node, that is a whole level. Where rows are shared among branches a level can be thousands
    of times the table, and going deep first keeps only a few such batches alive.
    """

    def __init__(self, most_rows: int) -> None:
        self._most_rows = most_rows
        self._batches: list[Batch] = []

    def add(self, rows: Block | SharedRows, places: np.ndarray, first_node: int) -> None:
        if len(places):
            self._batches.append(Batch(rows, places, first_node))

    def nodes(self) -> np.ndarray:
        return np.concatenate([np.empty(0, np.intp), *(batch.nodes for batch in self._batches)])

    def n_rows(self) -> int:
        return sum(int(batch.rows.lengths.take(batch.places).sum()) for batch in self._batches)

    def pop(self, is_wanted: np.ndarray | None = None) -> list[Batch]:
        """Takes out waiting nodes, in the order of their numbers. `is_wanted` is a mask over all nodes."""
        taken, left = [], []
        room = self._most_rows
        for batch in reversed(self._batches):
            wanted = np.arange(len(batch.places)) if is_wanted is None else is_wanted.take(batch.nodes).nonzero()[0]
            if room <= 0 or not len(wanted):
                left.append(batch)
                continue
            rows_so_far = batch.rows.lengths.take(batch.places.take(wanted)).cumsum()
            wanted = wanted[: rows_so_far.searchsorted(room) + 1]
            room -= rows_so_far[len(wanted) - 1]
            taken.append(batch._replace(places=batch.places.take(wanted)))
            if len(wanted) < len(batch.places):
                is_left = np.ones(len(batch.places), bool)
                is_left[wanted] = False
                left.append(batch._replace(places=batch.places[is_left]))
        self._batches = left[::-1]
        return taken[::-1]


def block_of(batches: list[Batch], places: np.ndarray | None = None) -> Block:
    """The rows of the batches' nodes, or of those at some rising places among them."""
    if places is None:
        return Block.joined([batch.rows.take(batch.places) for batch in batches])
    blocks = []
    start = 0
    for batch in batches:
        stop = start + len(batch.places)
        own = places[places.searchsorted(start) : places.searchsorted(stop)] - start
        if len(own):
            blocks.append(batch.rows.take(batch.places.take(own)))
        start = stop
    return Block.joined(blocks)
