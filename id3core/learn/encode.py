"""Learning each column's fill, cuts and values from the training rows."""

from dataclasses import replace

import numpy as np
import pandas as pd

from id3core.data import bins
from id3core.data.cells import to_numbers
from id3core.data.columns import Column, SplitStyle
from id3core.data.examples import Examples, Feature
from id3core.data.matching import match_values
from id3core.data.schema import Kind, Value
from id3core.errors import DataError
from id3core.learn.coded import Coded, Encoded
from id3core.learn.mdl import mdl_positions
from id3core.limits import MAX_BINS
from id3core.settings import Settings
from id3core.threads import map_in_threads
from id3core.tree.counts import first_of_each

# The settings that `encode` reads.
ENCODING_SETTINGS = ("bins", "binning", "cut_at", "cuts", "missing", "category_splits", "empty_branches")
# A pass for each of a few values beats a bincount, which also keeps other threads waiting.
FEW_VALUES, MANY_ROWS = 16, 20_000


def encode(examples: Examples, settings: Settings) -> Encoded:
    def learn(feature: Feature) -> Coded:
        if feature.kind == "category":
            return _categories(feature, examples.weights, settings)
        return _numbers(feature, examples, settings)

    coded = map_in_threads(learn, examples.features, len(examples))
    return Encoded(tuple(coded), examples.labels, len(examples.classes))


def encode_feature(column: Column, feature: Feature) -> np.ndarray:
    if column.kind != "category":
        return column.encode_numbers(feature.cells)
    if column.values == feature.values:
        return column.recode(feature.cells, list(range(len(column.values))))
    code_of = {value: code for code, value in enumerate(column.values)}
    return column.recode(feature.cells, [code_of.get(value, -1) for value in feature.values])


def _is_filled(gaps: int, settings: Settings) -> bool:
    """A column without gaps in training can teach nothing about a branch for them, so a later gap is filled."""
    return settings.missing == "fill" or (settings.missing == "branch" and not gaps)


def _style(n_values: int, gaps: int, settings: Settings) -> str:
    """Two values can be divided in only one way."""
    return settings.category_splits if n_values + (gaps > 0 and settings.missing == "branch") > 2 else "each"


def _coded(column: Column, style: str, feature: Feature) -> Coded:
    shown: SplitStyle = "each" if style == "each" else "threshold" if style == "threshold" else "groups"
    column = replace(column, style=shown)
    return Coded(column, style, encode_feature(column, feature))


def _categories(feature: Feature, weights: np.ndarray | None, settings: Settings) -> Coded:
    if feature.name in dict(settings.cuts):
        raise DataError(
            f"Cuts were given for {feature.name!r}, which holds categories. Give cuts for numbers or dates."
        )
    gaps = int(np.count_nonzero(feature.cells < 0))
    counts = _value_counts(feature, weights)
    values = [feature.values[code] for code in np.flatnonzero(counts)]
    fill = feature.values[counts.argmax()] if values and _is_filled(gaps, settings) else None
    style = _style(len(values), gaps, settings)
    if feature.ordered and style in ("groups", "subsets"):
        style = "threshold"
    if settings.empty_branches and values:
        values = _with_declared(values, feature)
    column = Column(feature.name, "category", "each", fill, gaps, values=tuple(values), field=feature.field)
    return _coded(column, style, feature)


def _with_declared(values: list[Value], feature: Feature) -> list[Value]:
    """In the column's own order if it has one, and else sorted."""
    matches = match_values(values, feature.declared)
    absent = [value for value, at in zip(feature.declared, matches, strict=True) if at < 0]
    rank = {value: at for at, value in enumerate(feature.values)} if feature.ordered else {}
    return sorted({*values, *absent}, key=lambda value: (rank.get(value, len(rank)), isinstance(value, str), value))


def _value_counts(feature: Feature, weights: np.ndarray | None) -> np.ndarray:
    if weights is None and len(feature.values) <= FEW_VALUES and len(feature.cells) >= MANY_ROWS:
        return np.array([np.count_nonzero(feature.cells == code) for code in range(len(feature.values))])
    return np.bincount(np.add(feature.cells, 1, dtype=np.intp), weights, len(feature.values) + 1)[1:]


def _numbers(feature: Feature, examples: Examples, settings: Settings) -> Coded:
    typed = dict(settings.cuts).get(feature.name)
    is_exact = settings.binning == "exact" and typed is None
    # Sorting the numbers alone is several times quicker than finding their order.
    is_weighted = examples.weights is not None
    needs_order = is_exact or is_weighted or settings.binning == "mdl"
    order = _order_of(feature.cells, is_weighted) if needs_order else np.empty(0, np.intp)
    everything = feature.cells.take(order) if needs_order else np.sort(feature.cells)
    n_known = int(everything.searchsorted(np.nan))
    gaps = len(everything) - n_known
    # Infinities land in the outer bins, and take no part in the mean or the cuts.
    finite = slice(everything.searchsorted(-np.inf, "right"), everything.searchsorted(np.inf))
    ordered = everything[finite]
    rows = order[finite]
    column = Column(feature.name, feature.kind, "each", None, gaps, field=feature.field)
    if not len(ordered):
        return _coded(replace(column, fill=0.0 if _is_filled(gaps, settings) else None), "each", feature)

    column = replace(column, span=(float(ordered[0]) + 0.0, float(ordered[-1]) + 0.0))  # adding 0.0 turns -0.0 into 0.0
    if _is_filled(gaps, settings):
        weights = None if examples.weights is None else examples.weights.take(rows)
        fill = _mean(ordered, weights, feature.kind) + 0.0
        column = replace(column, fill=fill)
        if gaps:
            place = ordered.searchsorted(fill)
            ordered = np.insert(ordered, place, np.full(gaps, fill))
            rows = np.insert(rows, place, order[n_known:]) if needs_order else rows
    if is_exact:
        return _exact(replace(column, style="threshold"), feature.cells, ordered, rows)
    cuts = _cuts(feature.kind, ordered, rows, examples, settings) if typed is None else typed_cuts(feature, typed)
    style = "threshold" if settings.binning in ("threshold", "exact") else _style(len(cuts) + 1, gaps, settings)
    return _coded(replace(column, cuts=tuple(cuts.tolist())), style, feature)


def _order_of(numbers: np.ndarray, is_weighted: bool) -> np.ndarray:
    """With gaps last. They are set aside, as one NaN makes NumPy fall back on a sort that is several times slower.

    The quicker sort puts equal numbers in another order, which would change the last digit of a weighted mean.
    """
    is_gap = np.isnan(numbers)
    if is_weighted or not is_gap.any():
        return numbers.argsort()
    known = (~is_gap).nonzero()[0]
    return np.concatenate([known.take(numbers.take(known).argsort()), is_gap.nonzero()[0]])


def _exact(column: Column, cells: np.ndarray, ordered: np.ndarray, rows: np.ndarray) -> Coded:
    is_first = first_of_each(ordered)
    numbers = ordered.compress(is_first)
    codes = np.full(len(cells), len(numbers), np.min_scalar_type(len(numbers)))
    codes[rows] = is_first.cumsum() - 1
    if len(rows) < len(cells):
        codes[cells == -np.inf] = 0
        codes[cells == np.inf] = len(numbers) - 1
    return Coded(column, "threshold", codes, numbers)


def _mean(ordered: np.ndarray, weights: np.ndarray | None, kind: Kind) -> float:
    """Summed in sorted order, so that the order of rows cannot change the last digit."""
    largest = max(abs(ordered[0]), abs(ordered[-1]))
    if weights is not None:
        mean = float((ordered * (weights / weights.sum())).sum())
    else:
        mean = float(ordered.mean() if largest < 1e290 else (ordered / len(ordered)).sum())
    if kind != "number":
        unit = bins.finest_unit(ordered, kind)
        return float(np.clip(round(mean / unit) * unit, ordered[0], ordered[-1]))
    # The mean of 0.1, 0.2 and 0.3 must be the value 0.2, and not a new value beside it.
    noise = 4 * np.spacing(largest)
    near = ordered[min(ordered.searchsorted(mean - noise), len(ordered) - 1)]
    return float(near) if abs(near - mean) <= noise else mean


def _cuts(kind: Kind, ordered: np.ndarray, rows: np.ndarray, examples: Examples, settings: Settings) -> np.ndarray:
    """`rows` are those of the `ordered` numbers, where weights or classes are needed."""
    weights = None if examples.weights is None else examples.weights.take(rows)
    if settings.binning == "equal-width":
        return bins.equal_width_cuts(ordered, settings.bins, kind)
    if settings.binning == "mdl":
        positions = mdl_positions(ordered, examples.labels.take(rows), weights, len(examples.classes))
    elif settings.binning == "threshold":
        positions = bins.equal_count_positions(ordered, MAX_BINS, weights, exact=False)
    else:
        positions = bins.equal_count_positions(ordered, settings.bins, weights)
    return bins.cuts_at(ordered, positions, kind, settings.cut_at)


def typed_cuts(feature: Feature, typed: tuple[float | str, ...]) -> np.ndarray:
    examples = {"date": "dates, written as 2024-01-31", "time": "times, such as 09:30"}
    problem = DataError(
        f"The cuts for {feature.name!r} must be at most {MAX_BINS - 1} "
        f"{examples.get(feature.kind, 'numbers, such as 6, 12, 24')}."
    )
    try:
        cuts = np.unique(to_numbers(pd.Series(typed, dtype=object), replace(feature.field, decimal=".")))
    except DataError:
        raise problem from None
    if len(cuts) >= MAX_BINS or not np.isfinite(cuts).all():
        raise problem
    return cuts
