"""Learning each column's fill, cuts and values from the training rows."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from id3core.data import bins
from id3core.data.cells import DAY, SECOND, Kind, to_numbers
from id3core.data.columns import Column, SplitStyle
from id3core.data.examples import Examples, Feature
from id3core.data.matching import match_values
from id3core.errors import DataError
from id3core.learn.mdl import mdl_positions
from id3core.limits import MAX_BINS
from id3core.settings import Settings
from id3core.threads import map_in_threads


@dataclass(frozen=True)
class Encoded:
    columns: tuple[Column, ...]
    codes: list[np.ndarray]  # one array of small integers per column
    labels: np.ndarray
    n_classes: int
    n_extra: int = 0  # how many rows, at the end, are made up; see extra_rows.py

    @property
    def n_own(self) -> int:
        """How many rows, at the start, are the user's own."""
        return len(self.labels) - self.n_extra

    def row_hashes(self, random: np.random.Generator) -> np.ndarray:
        """Equal for rows with equal codes. Sorting by them gives an order that does not depend on the table's."""
        hashes = np.zeros(len(self.labels), np.uint64)
        for column, codes in zip(self.columns, self.codes, strict=True):
            hashes += random.integers(2**63, size=column.unseen_code, dtype=np.uint64)[codes]
        return hashes

    def take(self, rows: np.ndarray) -> "Encoded":
        """Some of the user's own rows."""
        return replace(self, codes=[codes[rows] for codes in self.codes], labels=self.labels[rows], n_extra=0)


def encode(examples: Examples, settings: Settings) -> Encoded:
    def learn(feature: Feature) -> tuple[Column, np.ndarray]:
        if feature.kind == "category":
            column = _category_column(feature, settings)
        else:
            column = _number_column(feature, examples, settings)
        return column, encode_feature(column, feature)

    learned = map_in_threads(learn, examples.features, len(examples))
    columns = tuple(column for column, _ in learned)
    return Encoded(columns, [codes for _, codes in learned], examples.labels, len(examples.classes))


def encode_feature(column: Column, feature: Feature) -> np.ndarray:
    if column.kind == "category":
        return column.recode(feature.cells, match_values(column.values, feature.values))
    return column.encode_numbers(feature.cells)


def _is_filled(gaps: int, settings: Settings) -> bool:
    """A column without gaps in training can teach nothing about them, so a later gap is always filled."""
    return settings.missing == "fill" or not gaps


def _category_style(n_values: int, settings: Settings) -> SplitStyle:
    return "groups" if settings.category_splits == "groups" and n_values > 2 else "each"


def _category_column(feature: Feature, settings: Settings) -> Column:
    if feature.name in dict(settings.cuts):
        raise DataError(
            f"Cuts were given for {feature.name!r}, which holds categories. Give cuts for numbers or dates."
        )
    counts = np.bincount(feature.cells + 1, minlength=len(feature.values) + 1)
    gaps, counts = int(counts[0]), counts[1:]
    values = [feature.values[code] for code in np.flatnonzero(counts)]
    fill = feature.values[counts.argmax()] if values and _is_filled(gaps, settings) else None
    style = _category_style(len(values) + (fill is None and gaps > 0), settings)
    if settings.empty_branches and values:
        matches = match_values(values, feature.declared, loosely=True)
        values += [value for value, at in zip(feature.declared, matches, strict=True) if at < 0]
        values = sorted(set(values), key=lambda value: (isinstance(value, str), value))
    return Column(feature.name, "category", style, fill, gaps, values=tuple(values))


def _number_column(feature: Feature, examples: Examples, settings: Settings) -> Column:
    everything = np.sort(feature.cells)
    gaps = len(everything) - int(everything.searchsorted(np.nan))
    # Infinities land in the outer bins, and take no part in the mean or the cuts.
    ordered = everything[everything.searchsorted(-np.inf, "right") : everything.searchsorted(np.inf)]
    if not len(ordered):
        return Column(feature.name, feature.kind, "each", 0.0 if _is_filled(gaps, settings) else None, gaps)
    fill = _mean(ordered, feature.kind) if _is_filled(gaps, settings) else None
    if fill is not None and gaps:
        ordered = np.insert(ordered, ordered.searchsorted(fill), np.full(gaps, fill))
    cuts = _cuts(feature, ordered, fill, examples, settings)
    n_values = len(cuts) + 1 + (fill is None and gaps > 0)
    style = "threshold" if settings.binning == "threshold" else _category_style(n_values, settings)
    span = (float(ordered[0]), float(ordered[-1]))
    return Column(feature.name, feature.kind, style, fill, gaps, cuts=tuple(cuts.tolist()), span=span)


def _mean(ordered: np.ndarray, kind: Kind) -> float:
    """Summed in sorted order, so that the order of rows cannot change the last digit."""
    largest = max(abs(ordered[0]), abs(ordered[-1]))
    mean = float(ordered.mean() if largest < 1e290 else (ordered / len(ordered)).sum())
    if kind == "date":
        unit = SECOND if (ordered % DAY).any() else DAY
        return float(np.clip(round(mean / unit) * unit, ordered[0], ordered[-1]))
    # The mean of 0.1, 0.2 and 0.3 must be the value 0.2, and not a new value beside it.
    noise = 4 * np.spacing(largest)
    near = ordered[min(ordered.searchsorted(mean - noise), len(ordered) - 1)]
    return float(near) if abs(near - mean) <= noise else mean


def _cuts(
    feature: Feature, ordered: np.ndarray, fill: float | None, examples: Examples, settings: Settings
) -> np.ndarray:
    if (typed := dict(settings.cuts).get(feature.name)) is not None:
        return _typed_cuts(feature, typed)
    if settings.binning == "equal-width":
        return bins.equal_width_cuts(ordered, settings.bins, feature.kind)
    if settings.binning == "mdl":
        filled = feature.cells if fill is None else np.where(np.isnan(feature.cells), fill, feature.cells)
        known = np.isfinite(filled)
        positions = mdl_positions(ordered, examples.labels[known][filled[known].argsort()], len(examples.classes))
    elif settings.binning == "threshold":
        positions = bins.equal_count_positions(ordered, MAX_BINS, exact=False)
    else:
        positions = bins.equal_count_positions(ordered, settings.bins)
    return bins.cuts_at(ordered, positions, feature.kind)


def _typed_cuts(feature: Feature, typed: tuple[float | str, ...]) -> np.ndarray:
    problem = DataError(
        f"The cuts for {feature.name!r} must be at most {MAX_BINS - 1} "
        + ("dates, written as 2024-01-31." if feature.kind == "date" else "numbers, such as 6, 12, 24.")
    )
    try:
        cuts = np.unique(to_numbers(pd.Series(typed, dtype=object), feature.kind))
    except DataError:
        raise problem from None
    if len(cuts) >= MAX_BINS or not np.isfinite(cuts).all():
        raise problem
    return cuts
