"""Tables as callers hand them over, and the Schema of each."""

import json
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa

from id3core.data import written
from id3core.data.cells import NUMPY_TYPES, kind_of, to_numbers, to_sorted_codes
from id3core.data.matching import match_labels
from id3core.data.percentages import POINTS, scale_of_plain_numbers
from id3core.data.schema import Field, Schema
from id3core.errors import DataError

ZONED_FORM = "1111-11-11 11:11:11+11:11"


def as_frame(table: Any) -> pd.DataFrame:
    """A pandas DataFrame from any frame that speaks Arrow, such as those of polars, pyarrow and DuckDB."""
    if isinstance(table, pd.DataFrame):
        return table
    if not speaks_arrow(table):
        raise DataError(
            f"Expected a table such as a pandas or polars DataFrame, and got {type(table).__name__}. "
            "read_table makes one from a file."
        )
    try:
        return pa.table(table).to_pandas(date_as_object=False, split_blocks=True)
    except pa.ArrowException as error:
        raise DataError(f"This {type(table).__name__} is not a table with named columns: {error}") from error


def speaks_arrow(table: Any) -> bool:
    return hasattr(table, "__arrow_c_stream__") and not isinstance(table, pd.Series)


def without_attrs(table: pd.DataFrame) -> pd.DataFrame:
    """pandas copies attrs for each column that is taken."""
    return pd.DataFrame(table, copy=False) if table.attrs else table


def columns_of(table: pd.DataFrame) -> dict[Hashable, pd.Series]:
    """Taking a column out is slow beside the work on a small table, so it pays to do that once."""
    return dict(without_attrs(table).items())


def typed(cells: pd.Series, field: Field) -> pd.Series:
    """With numbers, dates and times that are held as objects, such as Decimals, in NumPy's own types."""
    if cells.dtype.kind != "O" or field.kind not in NUMPY_TYPES or field.cuts:
        return cells
    with np.errstate(invalid="ignore"):
        return pd.Series(to_numbers(cells, field).astype(NUMPY_TYPES[field.kind]), cells.index, name=cells.name)


class _SchemaText(str):
    """A schema as JSON, which remembers what it stands for. A wide table's takes long to parse, and is often wanted."""

    @cached_property
    def schema(self) -> Schema:
        return Schema.from_record(json.loads(self))

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return str, (str(self),)  # so that a pickled table opens without this package


def attach(table: pd.DataFrame, schema: Schema) -> None:
    """Let the schema travel with the table to `train`. As text, pandas can copy it cheaply and save it to Parquet."""
    table.attrs["schema"] = _SchemaText(json.dumps(replace(schema, target=None).record()))
    if schema.target is not None:
        table.attrs["target"] = schema.target


def attached(table: pd.DataFrame) -> Schema | None:
    """What `attach` was given, whatever has been done to the table since."""
    try:
        text = table.attrs["schema"]
        if type(text) is str:  # the table has been saved, or has come from another process
            text = table.attrs["schema"] = _SchemaText(text)
        return text.schema
    except (AttributeError, KeyError, TypeError, ValueError):  # none, or somebody else's use of the key
        return None


def check_units(table: pd.DataFrame, trained: Sequence[Field]) -> None:
    """A file that was read without `like` has lost its units, so only its schema shows that they differ."""
    # Nearly every table is ruled out without parsing its schema.
    has_units = "%" in str(table.attrs.get("schema")) or any(field.unit for field in trained)
    if not has_units or not (read := attached(table)):
        return
    label_of = match_labels([field.name for field in trained], table.columns.tolist())
    for known in trained:
        label = label_of.get(known.name)
        own = read.by_name.get(str(label))
        if own is None or own.unit == known.unit or kind_of(table[label]) != "number":
            continue
        if _is_other_unit(to_numbers(table[label], own), own, known):
            raise DataError(
                f"The numbers in {known.name!r} are in {own.unit or 'no unit'}, but the training table's are in "
                f"{known.unit or 'no unit'}. Read the file with read_table(path, like=model), which converts "
                "percentages. If you have converted the numbers yourself, call table.attrs.clear()."
            )


def _is_other_unit(numbers: np.ndarray, own: Field, known: Field) -> bool:
    """Plain numbers go with any unit, unless they hold percentages on another scale."""
    if own.unit and known.unit:
        return written.number(f"1 {own.unit}", unit=known.unit) != 1
    return "%" in (own.unit, known.unit) and scale_of_plain_numbers(numbers, known) != POINTS


def schema_of(table: pd.DataFrame, columns: Mapping[Hashable, pd.Series] | None = None) -> Schema:
    """A column keeps the rule that it was read by while it holds the same kind. Any other is what it holds.

    `columns` are the table's, if they have been taken out already.
    """
    read = attached(table)
    labelled = (without_attrs(table) if columns is None else columns).items()
    fields = tuple(_field(str(label), cells, read) for label, cells in labelled)
    target = table.attrs.get("target")
    return Schema(fields, None if target is None else str(target), (), read.options if read else ())


def _field(name: str, cells: pd.Series, read: Schema | None) -> Field:
    field = _rule(name, cells, read)
    if field.kind == "date" and getattr(getattr(cells.dtype, "pyarrow_dtype", cells.dtype), "tz", None):
        return replace(field, forms=(*field.forms, ZONED_FORM))
    return field


def _rule(name: str, cells: pd.Series, read: Schema | None) -> Field:
    kind, field = kind_of(cells), read.by_name.get(name) if read else None
    ordered = isinstance(cells.dtype, pd.CategoricalDtype) and bool(cells.dtype.ordered)
    if field is None or (field.kind not in (None, kind) and not field.cuts):
        # A file's categories are only what it happened to hold, test rows included. A caller's are declared.
        declares = isinstance(cells.dtype, pd.CategoricalDtype) and (read is None or ordered)
        return Field(name, kind, values=to_sorted_codes(cells[:0], ordered)[1] if declares else (), ordered=ordered)
    if field.cuts:
        return field if kind == "category" else replace(field, cuts=())
    if (field.kind, field.ordered) != (kind, ordered):
        field = replace(field, kind=kind, ordered=ordered)
    return _number_rule(field, cells) if kind == "number" else field


def _number_rule(field: Field, cells: pd.Series) -> Field:
    if field.markers and (gaps := field.quantities.gap_numbers):
        # The reader emptied every -999, so one that is here was put back on purpose.
        present = set(cells[cells.isin(gaps)].tolist())
        field = replace(field, markers=tuple(text for text in field.markers if written.number(text) not in present))
    return field


def schema_like(like: Any) -> Schema:
    """The schema by which a second file is read: a model's or its training table's, with every known category."""
    if hasattr(fitted := getattr(like, "fitted", like), "known_schema"):  # a Model, or its tree
        return fitted.known_schema()
    if not isinstance(like, pd.DataFrame) and not speaks_arrow(like):
        raise DataError("`like` must be the training table or a model.")
    table = as_frame(like)
    schema, fields = schema_of(table), []
    for field, (_, cells) in zip(schema.fields, without_attrs(table).items(), strict=True):
        if field.kind == "category":
            field = with_values(field, to_sorted_codes(cells, field.ordered)[1], field.name == schema.target)
        elif field.kind == "number" and not field.cuts:
            field = _with_span(field, to_numbers(cells, field))
        fields.append(field)
    return replace(schema, fields=tuple(fields))


def _with_span(field: Field, numbers: np.ndarray) -> Field:
    finite = numbers[np.isfinite(numbers)]
    return field.spanning(finite.min(), finite.max()) if len(finite) else field


def with_values(field: Field, values: tuple[Any, ...], is_target: bool) -> Field:
    """Classes that are numbers are read as numbers, so that they compare equal to predictions."""
    if field.cuts:
        return field
    if is_target and values and all(type(value) in (int, float) for value in values):
        return replace(field, kind="number", values=())
    return replace(field, kind="category", values=values)
