"""What is known of a table's columns before it is read: from a names file, an ARFF header or the training table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from pandas.api.types import is_bool_dtype, is_datetime64_any_dtype, is_numeric_dtype

from id3core.errors import DataError


@dataclass(frozen=True)
class Field:
    name: str
    kind: str | None = None
    values: Sequence[str] = ()
    is_flag: bool = False  # the values stand for False and True


@dataclass(frozen=True)
class Schema:
    fields: Sequence[Field]
    target: str | None = None
    features: Sequence[str] = ()
    missing: Sequence[str] = ()
    day_first: bool | None = None


def schema_like(like: Any) -> Schema:
    """The schema of a training table, or of anything whose `template()` gives one."""
    table = like if isinstance(like, pd.DataFrame) or not hasattr(like, "template") else like.template()
    if not isinstance(table, pd.DataFrame):
        raise DataError("`like` must be the training table or a model.")
    attrs = table.attrs
    target = None if attrs.get("target") is None else str(attrs["target"])
    return Schema(
        fields=[_field(str(name), column, str(name) == target) for name, column in table.items()],
        target=target,
        features=[str(name) for name in attrs.get("features") or ()],
        missing=tuple(attrs.get("missing") or ()),
        day_first=attrs.get("day_first"),
    )


def _field(name: str, column: pd.Series, is_target: bool) -> Field:
    values = column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else column
    if is_bool_dtype(values.dtype):
        return Field(name, "category", ["False", "True"], is_flag=True)
    if is_datetime64_any_dtype(values.dtype):
        return Field(name, "date")
    # Numbers that are codes stay text, so that a new code is not lost. Labels must compare equal to predictions.
    if is_numeric_dtype(values.dtype) and (is_target or values is column):
        return Field(name, "number")
    return Field(name, "category", [str(value) for value in values.dropna().unique().tolist()])
