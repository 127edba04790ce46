"""The labelled rows of a DataFrame as plain arrays. Nothing has been learned from them yet."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from id3core import limits
from id3core.data.amounts import amount_field, amounts_in, holds_amounts
from id3core.data.cells import DAY, as_integers, to_numbers, to_sorted_codes
from id3core.data.frames import as_frame, attached, columns_of, schema_of, typed
from id3core.data.labels import TargetKind, classes_in, is_labelled
from id3core.data.matching import find_columns, match_labels
from id3core.data.schema import Field, Kind, Schema, Value
from id3core.data.screening import unfit_columns
from id3core.data.splitting.finding import with_structure
from id3core.data.splitting.structure import Structure, structure_of
from id3core.data.splitting.ties import NO_TIES, Ties, ties_of
from id3core.data.target import check_is_a_name, check_target
from id3core.data.weights import WeightKind, as_rows, weight_kind_of
from id3core.errors import DataError
from id3core.settings import Settings
from id3core.threads import map_in_threads


@dataclass(frozen=True)
class Feature:
    field: Field
    cells: np.ndarray  # numbers with NaN for a gap, or codes into `values` with -1 for a gap
    values: tuple[Value, ...] = ()  # sorted, unless `ordered`

    @property
    def name(self) -> str:
        return self.field.name

    @property
    def kind(self) -> Kind:
        return self.field.kind or "category"

    @property
    def ordered(self) -> bool:
        """Whether it has categories with an order of their own."""
        return self.field.ordered

    @property
    def declared(self) -> tuple[Value, ...]:
        return self.field.values


@dataclass(frozen=True)
class Examples:
    schema: Schema
    features: tuple[Feature, ...]
    classes: tuple[Value, ...]  # none for an amount
    labels: np.ndarray  # codes into `classes`, or finite amounts
    positions: np.ndarray | None = None  # where each row is in the DataFrame; None when all are there, in order
    weights: np.ndarray | None = None  # all above zero
    unlabelled: int = 0  # the DataFrame's rows that were left out for having no class or amount
    weightless: int = 0  # and for having a weight of zero
    ties: Ties = NO_TIES  # which rows must stay on one side when they are divided
    weight_kind: WeightKind | None = None

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def target_kind(self) -> TargetKind:
        return "class" if self.classes else "amount"

    def take(self, rows: np.ndarray) -> "Examples":
        """Some of the rows, by position. Class codes keep their meaning."""
        features = tuple(replace(feature, cells=feature.cells[rows]) for feature in self.features)
        positions = rows if self.positions is None else self.positions[rows]
        weights = None if self.weights is None else self.weights[rows]
        labels, ties = self.labels[rows], self.ties.take(rows)
        return replace(self, features=features, labels=labels, positions=positions, weights=weights, ties=ties)

    def with_weights_as_rows(self) -> "Examples":
        """Relative weights then add up to the number of rows, whichever rows were taken."""
        return replace(self, weights=as_rows(self.weights, self.weight_kind))


def examples_from(table: Any, target: Any, settings: Settings, check: bool = True) -> Examples:
    """With `check=False` the target is taken as classes whatever it looks like, unless the settings say otherwise."""
    check_is_a_name(target)
    table = as_frame(table)
    limits.check_shape(*table.shape)
    layout = tuple(map(str, table.columns))
    label_of = match_labels(layout, table.columns.tolist())
    (target_name,) = find_columns([str(target)], layout, "the target")
    as_codes = find_columns(settings.categorical, layout, "categorical")
    as_given = columns_of(table)
    schema = schema_of(table, as_given)
    held = {label: typed(cells, schema[str(label)]) for label, cells in as_given.items()}
    target_kind = _target_kind(held[label_of[target_name]], settings, by_look=check)
    if check and target_kind == "class" and settings.target_kind == "auto" and target_name not in as_codes:
        check_target(held[label_of[target_name]])

    weights = None
    if settings.weights is not None:
        (name,) = find_columns([settings.weights], layout, "weights")
        weights = row_weights(held[label_of[name]], schema[name])
    cells, counted = as_given[label_of[target_name]], None if weights is None else weights > 0
    if target_kind == "amount":
        schema = schema.with_fields(amount_field(schema[target_name]))
        labels, classes = _amounts(cells, schema[target_name], counted), tuple[Value, ...]()
    else:
        labels, classes = classes_in(cells, counted, keep_order=bool(schema[target_name].cuts))
        if float not in map(type, whole := as_integers(classes)) and (attached(table) or labels.min() < 0):
            classes = whole  # they were floats only to make room for a gap

    structure = structure_of(with_structure(table, target, settings) if settings.needs_validation else table)
    names, reasons = _chosen(held, label_of, replace(schema, target=target_name), settings, weights, structure)
    columns = [(schema[name], (as_given if name in as_codes else held)[label_of[name]]) for name in names]
    features = map_in_threads(lambda pair: _feature(*pair, pair[0].name in as_codes), columns, len(table))
    unused = (replace(schema[name], left_out=reasons.get(name, "")) for name in set(layout).difference(names))
    schema = schema.with_fields(*unused, *(feature.field for feature in features))
    schema = replace(schema, target=target_name, features=tuple(names))

    labelled = is_labelled(labels)
    dropped = len(labels) - int(np.count_nonzero(labelled))
    weightless = 0 if weights is None else len(weights) - int(np.count_nonzero(weights))
    examples = Examples(schema, tuple(features), classes, labels, None, weights, dropped - weightless, weightless)
    examples = replace(examples, ties=ties_of(table, structure))
    if dropped:
        examples = examples.take(np.flatnonzero(labelled))
    weight_kind = weight_kind_of(examples.weights, settings.weight_kind)
    return replace(examples, weight_kind=weight_kind).with_weights_as_rows()


def target_kind_of(table: Any, target: Any, settings: Settings) -> TargetKind:
    """What `train` would take the target for."""
    table = as_frame(table)
    layout = tuple(map(str, table.columns))
    (name,) = find_columns([str(target)], layout, "the target")
    column = table.iloc[:, [layout.index(name)]]
    return _target_kind(typed(column.iloc[:, 0], schema_of(column)[name]), settings, by_look=True)


def _target_kind(cells: pd.Series, settings: Settings, by_look: bool) -> TargetKind:
    if settings.target_kind != "auto":
        return "amount" if settings.target_kind == "amount" else "class"
    is_measured = by_look and str(cells.name) not in settings.categorical and holds_amounts(cells)
    return "amount" if is_measured else "class"


def _amounts(cells: pd.Series, field: Field, counted: np.ndarray | None) -> np.ndarray:
    """NaN where a row has no amount, or is not `counted`."""
    amounts = amounts_in(cells, field)
    if counted is None:
        return amounts
    if np.isnan(amounts[counted]).all():
        raise DataError(f"No row has both an amount in {field.name!r} and a weight. Give some of them a weight.")
    return np.where(counted, amounts, np.nan)


def row_weights(series: pd.Series, field: Field) -> np.ndarray:
    weights = to_numbers(series, replace(field, kind="number"))
    if len(bad := np.flatnonzero(~(np.isfinite(weights) & (weights >= 0)))):
        found = "an empty cell" if np.isnan(weights[bad[0]]) else f"{weights[bad[0]]:g}"
        raise DataError(
            f"The weights in {field.name!r} must be numbers of 0 or more, but row {bad[0] + 1:,} has {found}."
        )
    if len(weights) and not weights.any():
        raise DataError(f"Every weight in {field.name!r} is zero. Give some rows a weight.")
    return weights


def _chosen(
    columns: dict[Hashable, pd.Series],
    label_of: dict[str, Any],
    schema: Schema,
    settings: Settings,
    weights: np.ndarray | None,
    structure: Structure,
) -> tuple[list[str], dict[str, str]]:
    """The features' names, and the reason for each column that is left out unasked."""
    layout, target = schema.layout, str(schema.target)
    if target == settings.weights:
        raise DataError(f"The target {target!r} cannot also hold the weights. Choose another column for them.")
    if target in (settings.features or ()):
        raise DataError(f"The target {target!r} cannot also be a feature. Remove it from the features.")
    unwanted = {*find_columns(settings.exclude, layout, "exclude"), settings.weights} - {None, target}
    asked_for = {*settings.categorical, *find_columns(dict(settings.cuts), layout, "cuts")}
    if settings.features is not None:
        return [name for name in find_columns(settings.features, layout, "features") if name not in unwanted], {}
    reasons = dict(schema.left_out) | structure.reasons
    skipped = {*unwanted, *reasons} - {target}
    screened = {label: cells for label, cells in columns.items() if str(label) not in skipped}
    reasons |= {str(label): reason for label, reason in unfit_columns(screened, label_of[target], weights).items()}
    reasons = {name: reason for name, reason in reasons.items() if name not in {*asked_for, *unwanted, target}}
    return [name for name in layout if name != target and name not in unwanted and name not in reasons], reasons


def _feature(field: Field, series: pd.Series, as_codes: bool) -> Feature:
    if field.left_out:
        field = replace(field, left_out="")
    if field.kind != "category" and not as_codes and not field.cuts:
        numbers = to_numbers(series, field)
        is_whole = series.dtype.kind in "iu" or _are_whole(numbers, DAY if field.kind == "date" else 1)
        return Feature(replace(field, is_whole=is_whole and field.kind != "time"), numbers)
    codes, values = to_sorted_codes(series, keep_order=field.ordered)
    if field.kind != "category" or field.values:
        field = replace(field, kind="category", cuts=(), values=as_integers(field.values))
    return Feature(field, codes, as_integers(values))


def _are_whole(numbers: np.ndarray, unit: float) -> bool:
    """Gaps aside. The first rows rule out most columns."""

    def has_fraction(some: np.ndarray) -> bool:
        steps = some if unit == 1 else some / unit
        return bool((steps > np.floor(steps)).any())

    return not (has_fraction(numbers[:100]) or has_fraction(numbers))
