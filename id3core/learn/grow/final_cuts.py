"""From the codes that growth used to a model's own. Exact thresholds and cuts by hand become their columns' cuts."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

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
    needs_cuts = {index for index, one in enumerate(coded) if one.numbers is not None}
    needs_cuts |= {hand.source for hand in hand_columns if hand.group_of is None}
    if not (needs_cuts or hand_columns):
        return tree, tuple(columns)

    grown_columns = [*coded, *(hand.coded for hand in hand_columns)]
    sources = [*range(len(coded)), *(hand.source for hand in hand_columns)]
    column_of_span = tree.column.take(tree.span_parents)
    places_by_column = _places_of_each(column_of_span, len(grown_columns))
    spans = tree.spans.copy()
    for source in needs_cuts:
        made_from_it = [source, *(at for at in range(len(coded), len(sources)) if sources[at] == source)]
        used = [at for at in made_from_it if len(places_by_column[at])]
        if used:
            bounds = [span_bounds(grown_columns[at], tree.spans[:, places_by_column[at]], cut_at) for at in used]
            places = np.concatenate([places_by_column[at] for at in used])
            columns[source], spans[1:, places] = with_cuts(columns[source], np.concatenate(bounds, axis=1))

    groupings = {at: hand.group_of for at, hand in enumerate(hand_columns, len(coded)) if hand.group_of is not None}
    if groupings:
        by_value = [ungrouped(spans[:, places_by_column[at]], group_of) for at, group_of in groupings.items()]
        others = spans[:, ~np.isin(column_of_span, list(groupings))]
        spans = np.concatenate([others, *by_value], axis=1, dtype=np.int32)
        spans = spans[:, np.lexsort((spans[1], tree.parent[spans[0]]))]
    table_columns = np.array([*sources, -1], np.int32)[tree.column]
    return replace(tree, column=table_columns, spans=spans), tuple(columns)


def _places_of_each(values: np.ndarray, n_values: int) -> list[np.ndarray]:
    order = values.astype(np.min_scalar_type(n_values)).argsort(kind="stable")
    ends = np.bincount(values, minlength=n_values).cumsum().tolist()
    return [order[start:stop] for start, stop in pairwise([0, *ends])]


def span_bounds(coded: Coded, spans: np.ndarray, cut_at: str) -> np.ndarray:
    """(2, spans) The cuts below and above each span of a column of numbers. Ends are infinite, and a gap's are NaN."""
    _, first, last = spans
    is_gap = first == coded.gap_code
    if coded.numbers is None:
        edges = np.array([-np.inf, *coded.column.cuts, np.inf, np.nan])
        bounds = np.array([edges.take(first), edges.take(last + 1)])
    else:  # a threshold's upper span follows its lower one, and they end at the two numbers that the cut lies between
        lower = (last < coded.gap_code - 1).nonzero()[0]
        cuts = cuts_between(coded.numbers, last[lower], first[lower + 1], coded.column.kind, cut_at)
        bounds = np.array([[-np.inf], [np.inf]]).repeat(len(first), axis=1)
        bounds[1, lower] = cuts
        bounds[0, lower + 1] = cuts
    bounds[:, is_gap] = np.nan
    return bounds


def with_cuts(column: Column, bounds: np.ndarray) -> tuple[Column, np.ndarray]:
    """The column with every bound among its cuts, and the (2, spans) first and last code of each span."""
    is_cut = np.isfinite(bounds)
    cuts, places = np.unique(np.concatenate([bounds[is_cut], column.cuts]), return_inverse=True)
    codes = np.array([[-1], [len(cuts)]]).repeat(bounds.shape[1], axis=1)  # as if the two ends were cuts
    codes[is_cut] = places[: len(places) - len(column.cuts)]
    codes[0] += 1  # a span begins with the bin above its lower cut
    codes[:, np.isnan(bounds[0])] = len(cuts) + 1
    return replace(column, cuts=tuple(cuts.tolist())), codes


def ungrouped(spans: np.ndarray, group_of: np.ndarray) -> np.ndarray:
    """A span for each value, from one for each group of values."""
    span, code = (spans[1][:, None] == group_of).nonzero()
    return np.array([spans[0][span], code, code])
