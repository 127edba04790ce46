"""A cut or a grouping that the user chose, as a column that has just those values."""

from dataclasses import dataclass, replace

import numpy as np

from id3core.data.columns import Column, SplitStyle
from id3core.data.examples import Feature
from id3core.data.matching import match_values
from id3core.errors import DataError
from id3core.learn.coded import Coded
from id3core.learn.encode import typed_cuts
from id3core.settings.edits import Wish


@dataclass(frozen=True)
class HandColumn:
    coded: Coded
    source: int  # the table's column that it is made from
    source_column: Column
    group_of: np.ndarray | None = None  # for a grouping, the code here of each code there


def hand_column(wish: Wish, index: int, source: Coded, feature: Feature) -> HandColumn:
    if (source.column.kind == "category") != (wish.cut is None):
        holds = "categories. Give groups" if wish.cut is not None else "no categories. Give a cut"
        raise DataError(f"An edit does not suit {wish.column!r}, which holds {holds} for it.")
    if wish.cut is not None:
        cuts = typed_cuts(feature, wish.cut if isinstance(wish.cut, tuple) else (wish.cut,))
        return HandColumn(_cut(source, feature, cuts), index, source.column)
    group_of = _group_of(wish, source)
    column = replace(source.column, values=tuple(range(group_of[-1])))
    return HandColumn(Coded(column, "each", group_of.take(source.codes)), index, source.column, group_of)


def _cut(source: Coded, feature: Feature, cuts: np.ndarray) -> Coded:
    """With one cut, gaps take the side that suits them. With more they get a branch, as they do among bins."""
    style: SplitStyle = "threshold" if len(cuts) == 1 else "each"
    column = replace(source.column, style=style, cuts=tuple(cuts.tolist()))
    # Extra rows have no number, so they go by their code.
    if source.numbers is None:
        highest_codes = np.searchsorted(source.column.cuts, cuts)
    else:
        highest_codes = source.numbers.searchsorted(cuts, "right") - 1
    extra_codes = source.codes[len(feature.cells) :]
    extra_ranges = highest_codes.searchsorted(extra_codes)
    extra_ranges[extra_codes == source.gap_code] = column.missing_code
    codes = np.concatenate([column.encode_numbers(feature.cells), extra_ranges.astype(np.uint8)])
    return Coded(column, style, codes, is_by_hand=True)


def _group_of(wish: Wish, source: Coded) -> np.ndarray:
    """Groups are numbered in the order of their first values, and a gap comes after them all."""
    values = source.column.values
    groups = wish.groups or ()
    named = np.full(len(values), len(groups))
    for number, group in enumerate(groups):
        for value, code in zip(group, match_values(values, group), strict=True):
            if code < 0 or named[code] < number:
                problem = "is not one of its values" if code < 0 else "is in two groups"
                raise DataError(f"In the groups for {wish.column!r}, {value!r} {problem}. Correct that edit.")
            named[code] = number
    _, first_values, which = np.unique(named, return_index=True, return_inverse=True)
    group_numbers = first_values.argsort().argsort()
    return np.append(group_numbers[which], len(group_numbers))
