"""Screening the columns: identifiers, counters and the like are left out before a tree is grown.

A column with very many values has the highest information gain of all, even when it predicts nothing, so ID3 must not
be offered one. The target counts as evidence here, so these functions take training rows only.
"""

from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from functools import cache

import numpy as np
import pandas as pd

from id3core.data.cells import kind_of, to_numbers
from id3core.data.counters import are_stamps, why_numbering
from id3core.data.evidence import skill, skill_in_bins
from id3core.data.factorize import factorize
from id3core.data.frames import columns_of
from id3core.data.splitting.structure import structure_of
from id3core.data.target import outcome_codes

FEW_VALUES = 20  # a category with no more is never judged by the classes: it may matter only beside another column
FEWEST_ROWS = 4
SAMPLE_ROWS = 300
WORDS_IN_FREE_TEXT = 6


def left_out(table: pd.DataFrame, target: Hashable | None, weights: np.ndarray | None = None) -> dict[Hashable, str]:
    """Identifiers, counters, categories with too many values and a group's name, each with its reason."""
    reasons = unfit_columns(columns_of(table), target, weights)
    group = structure_of(table).reasons
    return reasons | {label: group[str(label)] for label in table.columns if str(label) in group}


def unfit_columns(
    columns: Mapping[Hashable, pd.Series], target: Hashable | None, weights: np.ndarray | None
) -> dict[Hashable, str]:
    """`left_out`, apart from a group's name."""
    copies = weights if weights is not None and (weights % 1 == 0).all() else None
    return _reasons(columns, target, cache(lambda: labels_of(columns, target)), copies)


def depends_on_target(table: pd.DataFrame, target: Hashable) -> bool:
    """Whether the target decides about any column, so that a part of the rows could decide otherwise."""
    columns = columns_of(table)
    labels = cache(lambda: labels_of(columns, target))
    _reasons(columns, target, labels, None)
    return labels.cache_info().misses > 0


def _reasons(
    columns: Mapping[Hashable, pd.Series],
    target: Hashable | None,
    labels: Callable[[], np.ndarray],
    copies: np.ndarray | None,
) -> dict[Hashable, str]:
    """Most tables are settled without their `labels`, so those are only worked out when needed."""
    index = _index_of(columns)
    if len(index) < FEWEST_ROWS:
        return {}
    # Random, so that no order of rows can make a sample unlike its table.
    sample = np.random.default_rng(0).integers(len(index), size=SAMPLE_ROWS)
    n_features = len(columns) - (target in columns)
    reasons: dict[Hashable, str | None] = {}
    for place, (name, column) in enumerate(columns.items()):
        kind = None if name == target else kind_of(column)
        if kind == "category":
            with suppress(TypeError, NotImplementedError):  # nested values, which training reports
                if not _has_few_values(column, sample):
                    reasons[name] = _why_too_many(column, labels, copies, leads=place == 0 and n_features > 2)
        elif kind == "number":
            is_plain = isinstance(column.dtype, np.dtype) and column.dtype.kind in "iuf"
            numbers = column.to_numpy() if is_plain else to_numbers(column, kind)
            reasons[name] = why_numbering(name, numbers, index, labels, place == 0, n_features - 1)
        elif kind == "date" and are_stamps(moments := to_numbers(column, kind), index):
            predicts = skill_in_bins(moments, labels()) > 0
            reasons[name] = None if predicts else "It only records when each row was written."
    found = {name: reason for name, reason in reasons.items() if reason}
    return found if len(found) < n_features else {}


def labels_of(columns: Mapping[Hashable, pd.Series], target: Hashable | None) -> np.ndarray:
    return outcome_codes(columns[target]) if target in columns else np.zeros(len(_index_of(columns)), int)


def _index_of(columns: Mapping[Hashable, pd.Series]) -> pd.Index:
    return next((cells.index for cells in columns.values()), pd.RangeIndex(0))


def _has_few_values(column: pd.Series, sample: np.ndarray) -> bool:
    """A quick test that passes ordinary columns. A sample in which every value repeats has missed hardly any rows."""
    if len(column) <= SAMPLE_ROWS:
        return False
    if isinstance(column.dtype, pd.CategoricalDtype):
        return len(column.dtype.categories) <= FEW_VALUES
    is_short = len(column) <= 5 * SAMPLE_ROWS  # so that coding it all is quicker than taking some
    codes = factorize(column)[0].take(sample) if is_short else column.array.take(sample).factorize()[0]
    sizes = np.bincount(codes + np.intp(1))[1:]
    return bool(0 < np.count_nonzero(sizes) <= FEW_VALUES and not (sizes == 1).any())


def _why_too_many(
    column: pd.Series, labels: Callable[[], np.ndarray], copies: np.ndarray | None, leads: bool
) -> str | None:
    """`leads` says that it stands before several other features, where a name for each row would."""
    codes = factorize(column)[0]
    sizes = np.bincount(codes + np.intp(1))[1:]
    n_known = int(sizes.sum())
    n_values = np.count_nonzero(sizes)
    n_alone = np.count_nonzero(sizes == 1)
    figures = f"{n_values:,} different values in {n_known:,} rows"
    # Among few rows a real category can have nearly as many values as rows.
    fewest_rows = FEWEST_ROWS if leads else 6
    if n_alone == n_known >= fewest_rows or (n_known >= FEW_VALUES and n_alone > n_known / 2):
        some_cells = column.iloc[np.flatnonzero(codes >= 0)[:200]]
        if np.mean([len(str(cell).split()) for cell in some_cells]) >= WORDS_IN_FREE_TEXT:
            return f"It is free text, with {figures}."
        if n_alone == n_known:
            return "It is an identifier: every row has a different value."
        return f"It is close to an identifier, with {figures}."
    if n_values > FEW_VALUES and skill(codes, labels(), copies) <= 0:
        return f"It has too many values to learn from: {figures}, and they do not help to predict the target."
    return None
