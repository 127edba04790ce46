"""Carrying out chosen splits: which codes lead to which child, and which rows end up there."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from id3core.learn.count.block import Block, steps
from id3core.learn.count.tally import Tally
from id3core.learn.split.splitter import Scores, Splitter
from id3core.tree.counts import first_of_each, ranges

# In place of a child: gaps go to the heaviest child in prediction, and in training are shared among all.
HEAVIEST = -1


@dataclass(frozen=True)
class Children:
    """Children are numbered from 0, in the order of their splits."""

    split: np.ndarray  # (children,) the split that made each
    spans: np.ndarray  # (3, spans) as in Tree
    block: Block


class Partitioner:
    def __init__(self, search: Splitter) -> None:
        self._search, coded = search, search.data.coded
        self._gap_codes = search.divider.gap_codes
        self._keeps_gaps = np.array([column.column.fill is None for column in coded])
        self._is_exact = np.array([column.numbers is not None for column in coded])
        self._shares = search.settings.missing == "share"

    def children(self, block: Block, scores: Scores, places: np.ndarray, columns: np.ndarray) -> Children:
        """Split the nodes at these places on these columns. Splits on one group of columns must be neighbours."""
        n_children, split, branch, first, last = self._branches(scores, places, columns)
        first_child = n_children.cumsum() - n_children
        child = np.where(branch == HEAVIEST, HEAVIEST, first_child.take(split) + branch)
        parents = block.take(places)
        child_of_row = self._child_of_row(parents, columns, split, first, child)
        rows, weights, labels = parents.rows, parents.weights, parents.per_row(parents.runs.classes)
        if (to_heaviest := np.flatnonzero(child == HEAVIEST)).size:
            known = np.bincount(child_of_row + 1, weights, n_children.sum() + 1)[1:]
            child[to_heaviest] = _heaviest(known, first_child).take(split.take(to_heaviest))
            if self._shares and child_of_row.min() == HEAVIEST:
                shares = known / np.add.reduceat(known, first_child).repeat(n_children)
                source, child_of_row, parts = _shared(parents, child_of_row, first_child, n_children, shares)
                rows, weights, labels = rows.take(source), parents.each_weight.take(source) * parts, labels.take(source)
        shape = (int(n_children.sum()), self._search.data.n_classes)
        divided = Block.sorted_from(rows, weights, child_of_row, labels, shape)
        return Children(np.arange(len(places)).repeat(n_children), np.array([child, first, last], np.int32), divided)

    def _branches(self, scores: Scores, places: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, ...]:
        """Each split's number of children. Then the split, branch, first code and last code of each span, in order."""
        search, groups = self._search, self._search.group_of.take(columns)
        n_children, spans, needs_gap_span = [], [], []
        for start, stop in _runs(groups):
            group, own = search.groups[groups[start]], columns[start:stop]
            segments = places[start:stop] * len(group.indexes) + search.place_in_group.take(own)
            tally = scores.tallies[groups[start]].take(segments)
            if group.style == "each":
                tally = tally.only(tally.sizes > 0)
                branch = np.arange(len(tally.slots)) - tally.spread(tally.starts)
            else:
                branch = np.asarray(search.divider.divide(group.style, tally, detail=True).branch, np.intp)
            n_children.append(np.maximum.reduceat(branch, tally.starts) + 1)
            spans.append(self._spans(group.style, tally, branch))
            spans[-1][0] += start
            wanted = self._keeps_gaps.take(own) & (self._shares or group.style == "threshold")
            needs_gap_span.append(wanted & ~search.divider.gapped(tally))
        if (lacking := np.flatnonzero(np.concatenate(needs_gap_span))).size:
            gap = self._gap_codes.take(columns.take(lacking))
            spans.append(np.array([lacking, np.full(len(gap), HEAVIEST), gap, gap]))
        joined = np.concatenate(spans, axis=1)
        return np.concatenate(n_children), *(joined[:, joined[0].argsort(kind="stable")] if lacking.size else joined)

    def _spans(self, style: str, tally: Tally, branch: np.ndarray) -> np.ndarray:
        """(4, spans) A category leads to a child only if it was present. Ordered values all lead somewhere."""
        segments, codes, gap = np.arange(len(tally)), tally.codes, self._gap_codes.take(tally.columns)
        if style == "threshold":
            uppers = np.flatnonzero(branch)
            step = uppers.take(uppers.searchsorted(tally.starts))
            below, above = codes.take(step - 1), codes.take(step)
            # Of the candidate cuts that divide these rows alike, take the middle one. An exact cut is placed later.
            is_exact, only_gaps = self._is_exact.take(tally.columns), above == gap
            below = np.where(only_gaps, gap - 1, np.where(is_exact, below, (below + above - 1) // 2))
            above, none = np.where(is_exact, above, below + 1), 0 * gap
            three = [
                [segments] * 3,
                [none, none + 1, branch.take(tally.lasts)],
                [none, above, gap],
                [below, gap - 1, gap],
            ]
            exists = np.array([none == 0, ~only_gaps, codes.take(tally.lasts) == gap])
            return np.array(three).transpose(0, 2, 1)[:, exists.T]
        first = last = codes
        if style == "merged":  # an absent bin goes with the one before it
            is_value = (codes < tally.spread(gap)) & tally.spread(self._search.divider.ordered.take(tally.columns))
            following = np.append(codes[1:], 0)
            following[tally.lasts] = gap
            last = np.where(is_value, following - 1, codes)
            first = np.where(is_value & first_of_each(tally.spread(segments)), 0, codes)
        return np.array([tally.spread(segments), branch, first, last])

    def _child_of_row(
        self, parents: Block, columns: np.ndarray, split: np.ndarray, first: np.ndarray, child: np.ndarray
    ) -> np.ndarray:
        """Each split has a slot for each code of its column, and a span fills the slots up to the next span."""
        widths = self._gap_codes.take(columns) + 1
        first_slot = widths.cumsum() - widths
        slots, bounds = first_slot.repeat(parents.sizes), parents.bounds
        groups = self._search.group_of.take(columns)
        for start, stop in _runs(groups):
            own, places = parents.take(np.arange(start, stop)), self._search.place_in_group.take(columns[start:stop])
            slots[bounds[start] : bounds[stop]] += self._search.groups[groups[start]].codes_at(own, places)
        lows, n_slots = first_slot.take(split) + first, int(widths.sum())
        lows[0] = 0
        if n_slots > 32 * len(slots):
            return child.take(lows.searchsorted(slots, "right") - 1)
        return child.astype(np.int32).repeat(steps(lows, n_slots)).take(slots)


def _runs(values: np.ndarray) -> list[tuple[int, int]]:
    return list(pairwise([*np.flatnonzero(first_of_each(values)).tolist(), len(values)]))


def _heaviest(weights: np.ndarray, first_child: np.ndarray) -> np.ndarray:
    """Each split's heaviest child, and the first of equals."""
    most = np.maximum.reduceat(weights, first_child).repeat(steps(first_child, len(weights)))
    heaviest = np.flatnonzero(weights >= most * (1 - 1e-12))
    return heaviest.take(heaviest.searchsorted(first_child))


def _shared(
    parents: Block, child_of_row: np.ndarray, first_child: np.ndarray, n_children: np.ndarray, shares: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """With a copy of each gap's row in every child: each row's place in `parents`, child and part of its weight."""
    known, gaps = np.flatnonzero(child_of_row != HEAVIEST), np.flatnonzero(child_of_row == HEAVIEST)
    split = parents.bounds.searchsorted(gaps, "right") - 1
    copies = ranges(first_child.take(split), n_children.take(split))
    return (
        np.concatenate([known, gaps.repeat(n_children.take(split))]),
        np.concatenate([child_of_row.take(known), copies]),
        np.concatenate([np.ones(len(known)), shares.take(copies)]),
    )
