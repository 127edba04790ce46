"""The labelled rows of a DataFrame as plain arrays. Nothing has been learned from them yet."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from id3core import limits
from id3core.data.cells import Kind, Value, kind_of, to_numbers, to_sorted_codes
from id3core.data.matching import match_columns, name_key
from id3core.data.spoilers import left_out
from id3core.data.target import check_target
from id3core.errors import DataError
from id3core.settings import Settings
from id3core.threads import map_in_threads


@dataclass(frozen=True)
class Feature:
    name: str
    kind: Kind
    cells: np.ndarray  # numbers with NaN for a gap, or codes into `values` with -1 for a gap
    values: tuple[Value, ...] = ()
    declared: tuple[Value, ...] = ()


@dataclass(frozen=True)
class Source:
    """What a model remembers of its table, so that a second one is read the same way."""

    target: str
    layout: tuple[str, ...]  # every column's name, in order
    left_out: tuple[tuple[str, str], ...] = ()  # each with its reason
    unlabelled: int = 0  # rows left out for having no class
    missing: tuple[str, ...] | None = None  # the file's markers for a gap
    day_first: bool | None = None


@dataclass(frozen=True)
class Examples:
    source: Source
    features: tuple[Feature, ...]
    classes: tuple[Value, ...]
    labels: np.ndarray  # codes into `classes`
    positions: np.ndarray | None = None  # where each row is in the DataFrame; None when all are there, in order

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: np.ndarray) -> "Examples":
        """Some of the rows, by position. Class codes keep their meaning."""
        features = tuple(replace(feature, cells=feature.cells[rows]) for feature in self.features)
        positions = rows if self.positions is None else self.positions[rows]
        return replace(self, features=features, labels=self.labels[rows], positions=positions)


def examples_from(table: pd.DataFrame, target: Any, settings: Settings, check: bool = True) -> Examples:
    """`check=False` takes the target as classes even when it looks like a measurement."""
    if not isinstance(table, pd.DataFrame):
        raise DataError(f"Expected a DataFrame, and got a {type(table).__name__}. read_table makes one from a file.")
    limits.check_shape(*table.shape)
    layout = tuple(map(str, table.columns))
    label_of = match_columns(layout, "", table)
    (target_name,) = _find([str(target)], layout, "the target")
    if check and target_name not in settings.categorical:
        check_target(table[label_of[target_name]])
    labels, classes = _classes(table[label_of[target_name]])

    spoilers = left_out(table, label_of[target_name]) if settings.features is None else {}
    codes = _find(settings.categorical, layout, "categorical")
    asked_for = {*codes, *_find(dict(settings.cuts), layout, "cuts")}
    reasons = {str(label): reason for label, reason in spoilers.items() if str(label) not in asked_for}
    names = _feature_names(layout, target_name, settings, reasons)
    declared = table.attrs.get("declared")
    plain = pd.DataFrame(table, copy=False)  # without attrs, which pandas would copy for each column
    features = map_in_threads(
        lambda series: _feature(series, str(series.name) in codes, declared),
        [plain[label_of[name]] for name in names],
        len(table),
    )
    unlabelled = int(np.count_nonzero(labels < 0))
    missing = None if table.attrs.get("missing") is None else tuple(table.attrs["missing"])
    source = Source(target_name, layout, tuple(reasons.items()), unlabelled, missing, table.attrs.get("day_first"))
    examples = Examples(source, tuple(features), classes, labels)
    return examples.take(np.flatnonzero(labels >= 0)) if unlabelled else examples


def _find(wanted: Iterable[str], layout: tuple[str, ...], role: str) -> list[str]:
    exact = set(layout)
    for name in wanted:
        if name not in exact:
            close = [other for other in layout if name_key(other) == name_key(name)]
            hint = f"Did you mean {close[0]!r}?" if close else f"The columns are: {', '.join(layout[:30])}."
            raise DataError(f"The table has no column {name!r}, which was given for {role}. {hint}")
    return list(wanted)


def _feature_names(layout: tuple[str, ...], target: str, settings: Settings, spoilers: dict[str, str]) -> list[str]:
    if settings.features is None:
        return [name for name in layout if name != target and name not in spoilers]
    if target in settings.features:
        raise DataError(f"The target {target!r} cannot also be a feature. Remove it from the features.")
    return _find(settings.features, layout, "features")


def _classes(series: pd.Series) -> tuple[np.ndarray, tuple[Value, ...]]:
    labels, values = to_sorted_codes(series)
    used = np.bincount(labels + 1, minlength=len(values) + 1)[1:] > 0
    n_classes = int(used.sum())
    if not n_classes:
        raise DataError(f"No row has a class in {series.name!r}. Choose another target, or fill that column in.")
    if n_classes > limits.MAX_CLASSES or n_classes * len(labels) > limits.MAX_CELLS:
        most = min(limits.MAX_CLASSES, limits.MAX_CELLS // len(labels))
        raise DataError(
            f"The target {series.name!r} has {n_classes:,} classes, and the limit for this many rows is {most:,}. "
            "Choose another target, or merge rare classes."
        )
    if not used.all():
        labels = np.append(used.cumsum() - 1, -1).astype(labels.dtype)[labels]
    return labels, tuple(value for value, is_used in zip(values, used, strict=True) if is_used)


def _feature(series: pd.Series, as_codes: bool, declared: dict[str, list[Value]] | None) -> Feature:
    name, kind = str(series.name), kind_of(series)
    if kind != "category" and not as_codes:
        return Feature(name, kind, to_numbers(series, kind))
    codes, values = to_sorted_codes(series)
    values = tuple(int(value) if isinstance(value, float) and value.is_integer() else value for value in values)
    if declared is not None:  # from read_table, whose categories are only what the file held, test rows included
        return Feature(name, "category", codes, values, tuple(declared.get(name, ())))
    return Feature(name, "category", codes, values, values if isinstance(series.dtype, pd.CategoricalDtype) else ())
