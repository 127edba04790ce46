"""From the codes that a split's training rows had to the spans of a tree, which also lead other codes to a child."""

from collections.abc import Sequence

import numpy as np

from id3core.learn.coded import Coded
from id3core.learn.count.block import run_lengths
from id3core.learn.split.best_splits import Branches


def spans_of(
    branches: Branches, columns: np.ndarray, coded: Sequence[Coded], child_weights: np.ndarray, shares_gaps: bool
) -> np.ndarray:
    """(3, spans) As in Tree, with the children numbered from 0. `columns` has each split's index in `coded`.

    A category leads to a child only if it was present. Ordered values all lead somewhere.
    """

    def for_each_split(by_column: list[bool] | list[int], kind: type = bool) -> np.ndarray:
        return np.array(by_column, kind).take(columns)

    gap_codes = for_each_split([column.gap_code for column in coded], np.intp)
    is_threshold = for_each_split([column.style == "threshold" for column in coded])
    is_exact = for_each_split([column.numbers is not None for column in coded])
    merges_neighbours = for_each_split([column.style == "merged" and column.is_ordered for column in coded])
    keeps_gaps = for_each_split([column.column.fill is None for column in coded])

    split = np.arange(len(columns), dtype=np.int32).repeat(branches.lengths)
    spans = np.array([branches.children, branches.codes, branches.codes], np.int32)
    if merges_neighbours.any():
        _cover_absent_bins(spans, branches, merges_neighbours.take(split), gap_codes.take(split))
    if len(thresholds := is_threshold.nonzero()[0]):
        is_span = _cover_both_sides(spans, branches.starts[thresholds], gap_codes[thresholds], is_exact[thresholds])
        spans, split = spans.compress(is_span, axis=1), split.compress(is_span)

    # Where no gap had a side to teach, a later one goes to the heaviest child.
    has_gap = branches.codes.take(branches.starts + branches.lengths - 1) == gap_codes
    lacking = (keeps_gaps & (is_threshold | shares_gaps) & ~has_gap).nonzero()[0]
    if not len(lacking):
        return spans
    heaviest = _heaviest(child_weights, branches.first_children).take(lacking)
    gap_spans = [heaviest, gap_codes.take(lacking), gap_codes.take(lacking)]
    return np.insert(spans, split.searchsorted(lacking, "right"), gap_spans, axis=1)


def _cover_absent_bins(spans: np.ndarray, branches: Branches, is_merged: np.ndarray, gap_codes: np.ndarray) -> None:
    """Among merged neighbours, an absent bin goes with the one before it. The arrays are by span."""
    _, first, last = spans
    is_value = is_merged & (branches.codes < gap_codes)
    following = np.append(branches.codes[1:], 0)
    lasts = branches.starts + branches.lengths - 1
    following[lasts] = gap_codes[lasts]
    last[is_value] = following[is_value] - 1
    first[branches.starts[is_value[branches.starts]]] = 0


def _cover_both_sides(spans: np.ndarray, lower: np.ndarray, gap_codes: np.ndarray, is_exact: np.ndarray) -> np.ndarray:
    """Stretches each threshold's two spans to the ends of its column, and returns a mask of the spans to keep.

    The arrays are by threshold, and `lower` is the first of its three spans.
    """
    _, first, last = spans
    upper, third = lower + 1, lower + 2
    below, above = last[lower], first[upper]
    # Of the candidate cuts that divide the rows alike, take the middle one. An exact cut is placed later.
    middle = (below + above - 1) // 2
    gaps_stand_alone = above == gap_codes
    first[lower] = 0
    last[lower] = np.where(gaps_stand_alone, gap_codes - 1, np.where(is_exact, below, middle))
    first[upper] = np.where(is_exact, above, middle + 1)
    last[upper] = gap_codes - 1

    is_span = np.ones(len(first), bool)
    is_span[upper] = ~gaps_stand_alone
    is_span[third] = first[third] == gap_codes
    return is_span


def _heaviest(weights: np.ndarray, first_children: np.ndarray) -> np.ndarray:
    """Each split's heaviest child, and the first of equals."""
    most = np.maximum.reduceat(weights, first_children).repeat(run_lengths(first_children, len(weights)))
    heaviest = (weights >= most * (1 - 1e-12)).nonzero()[0]
    return heaviest.take(heaviest.searchsorted(first_children))
