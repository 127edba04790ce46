"""From the codes that growth used to a model's own. Exact thresholds and cuts by hand become their columns' cuts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from id3core.data.bins import cuts_between
from id3core.data.columns import Column
from id3core.learn.coded import Coded
from id3core.learn.grow.by_hand import HandColumn
from id3core.tree.tree import Tree


def with_final_cuts(
    tree: Tree, coded: Sequence[Coded], hand_columns: Sequence[HandColumn], cut_at: str
) -> tuple[Tree, tuple[Column, ...]]:
    """`tree.column` counts through `coded` and on through `hand_columns`."""
    columns = [one.column for one in coded]
    sources = [*range(len(coded)), *(hand.source for hand in hand_columns)]
    unsettled = {index for index, one in enumerate(coded) if one.numbers is not None}
    unsettled |= {hand.source for hand in hand_columns if hand.group_of is None}
    if not (unsettled or hand_columns):
        return tree, tuple(columns)

    every, spans = [*coded, *(hand.coded for hand in hand_columns)], tree.spans.copy()
    used = tree.column.take(tree.span_parents)
    order = used.argsort(kind="stable")
    spans_of = np.split(order, used.take(order).searchsorted(np.arange(1, len(every))))
    for source in unsettled:
        parts = [source, *(at for at in range(len(coded), len(every)) if sources[at] == source)]
        bounds = [span_bounds(every[at], tree.spans[:, spans_of[at]], cut_at) for at in parts]
        places = np.concatenate([spans_of[at] for at in parts])
        columns[source], spans[1:, places] = with_cuts(columns[source], np.concatenate(bounds, axis=1))

    grouped = {at: hand.group_of for at, hand in enumerate(hand_columns, len(coded)) if hand.group_of is not None}
    if grouped:
        members = [ungrouped(spans[:, spans_of[at]], group_of) for at, group_of in grouped.items()]
        spans = np.concatenate([spans[:, ~np.isin(used, list(grouped))], *members], axis=1, dtype=np.int32)
        spans = spans[:, np.lexsort((spans[1], tree.parent[spans[0]]))]
    return replace(tree, column=np.array([*sources, -1], np.int32)[tree.column], spans=spans), tuple(columns)


def span_bounds(coded: Coded, spans: np.ndarray, cut_at: str) -> np.ndarray:
    """(2, spans) The cuts below and above each span of a column of numbers. Ends are infinite, and a gap's are NaN."""
    _, first, last = spans
    is_gap = first == coded.gap_code
    if coded.numbers is None:
        edges = np.array([-np.inf, *coded.column.cuts, np.inf, np.nan])
        bounds = np.array([edges.take(first), edges.take(last + 1)])
    else:  # a threshold's upper span follows its lower one, and they end at the two numbers that the cut lies between
        bounds, lower = np.repeat([[-np.inf], [np.inf]], len(first), axis=1), np.flatnonzero(last < coded.gap_code - 1)
        cuts = cuts_between(coded.numbers, last[lower], first[lower + 1], coded.column.kind, cut_at)
        bounds[1, lower] = bounds[0, lower + 1] = cuts
    bounds[:, is_gap] = np.nan
    return bounds


def with_cuts(column: Column, bounds: np.ndarray) -> tuple[Column, np.ndarray]:
    """The column with every bound among its cuts, and the (2, spans) first and last code of each span."""
    cuts = np.union1d(column.cuts, bounds[np.isfinite(bounds)])
    codes = np.array([cuts.searchsorted(bounds[0], "right"), cuts.searchsorted(bounds[1])])
    codes[:, np.isnan(bounds[0])] = len(cuts) + 1
    return replace(column, cuts=tuple(cuts.tolist())), codes


def ungrouped(spans: np.ndarray, group_of: np.ndarray) -> np.ndarray:
    """A span for each value, from one for each group of values."""
    span, code = (spans[1][:, None] == group_of).nonzero()
    return np.array([spans[0][span], code, code])
