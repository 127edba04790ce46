"""The one account of a table's columns, and of how their cells are read.

The reader makes it for a file, a DataFrame gets one from what it holds, and a model saves it. Prediction, scoring and
the generated Python and SQL all follow it.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Literal, Self

from id3core.data import written
from id3core.data.written.quantities import Quantities

Kind = Literal["number", "date", "time", "category"]  # a time is a time of day or a duration
Value = str | int | float | bool

# The function that reads each kind of quantity, and the parts of a Field that it takes.
PARSERS: dict[str, tuple[Any, tuple[str, ...]]] = {
    "number": (written.number, ("decimal", "unit", "span")),
    "date": (written.date, ("day_first", "last_year", "date_format")),
    "time": (written.time, ("minutes_first",)),
}


@dataclass(frozen=True)
class Field:
    """One column's rule."""

    name: str
    kind: Kind | None = None
    markers: tuple[str, ...] = ()  # texts that are gaps here, beyond those that always are
    decimal: str = "."
    unit: str | None = ""  # what stands around the digits, without spaces; None where that is not known
    span: tuple[float, float] | None = None  # roughly the training numbers' range, which tells 12 from 0.12 for 12%
    forms: tuple[str, ...] = ()  # how training wrote them, with 1 for each digit, as in $1,111. The SQL reads these
    has_remarks: bool = False  # whether words stood in place of some values. They are gaps, and are never kept
    cuts_in_32_bits: bool = False  # whether each cut is the last number that rounds to some 32-bit one
    is_whole: bool = False  # whether training had only whole numbers, or whole days
    day_first: bool | None = None
    last_year: int = 2049  # the latest year that two digits can mean
    date_format: str | None = None  # a declared one, for strptime
    minutes_first: bool = False  # whether 45:30 is minutes and seconds
    values: tuple[Value, ...] = ()  # the declared or known categories
    ordered: bool = False
    spellings: tuple[tuple[str, str], ...] = ()  # texts as written, each with the category that it means
    cuts: tuple[float, ...] = ()  # where a target is cut into classes
    left_out: str = ""  # why it is not a feature

    @cached_property
    def quantities(self) -> Quantities:
        """What reads a cell, where the column holds numbers, dates or times."""
        parse, keywords = PARSERS[str(self.kind)]
        return Quantities(parse, self.markers, self.has_remarks, **{name: getattr(self, name) for name in keywords})

    def spanning(self, low: float, high: float) -> Self:
        """With the range of its training numbers, widened to round ones so that an export holds nobody's value."""
        return replace(self, span=(_rounded(low, math.floor), _rounded(high, math.ceil)))

    def record(self) -> dict[str, Any]:
        """What differs from the defaults."""
        own = vars(self)
        return {name: own[name] for name, default in _DEFAULTS.items() if own[name] != default}


def _rounded(number: float, direction: Callable[[float], int]) -> float:
    """To one significant digit."""
    finite = min(max(number, -1e300), 1e300)
    digits, _, exponent = f"{finite:e}".partition("e")
    return float(f"{direction(float(digits))}e{exponent}")


_DEFAULTS = {part.name: part.default for part in fields(Field)}


@dataclass(frozen=True)
class Schema:
    fields: tuple[Field, ...]  # every column's, in order
    target: str | None = None
    features: tuple[str, ...] = ()
    options: tuple[tuple[str, Any], ...] = ()  # the file's reading options, which a second file starts from

    def __getitem__(self, name: str) -> Field:
        return self.by_name[name]

    @cached_property
    def by_name(self) -> dict[str, Field]:
        return {field.name: field for field in self.fields}

    @cached_property
    def layout(self) -> tuple[str, ...]:
        return tuple(field.name for field in self.fields)

    @property
    def left_out(self) -> tuple[tuple[str, str], ...]:
        """Each column that was left out unasked, with the reason."""
        return tuple((field.name, field.left_out) for field in self.fields if field.left_out)

    def with_fields(self, *changed: Field) -> Self:
        by_name = {field.name: field for field in changed}
        return replace(self, fields=tuple(by_name.get(field.name, field) for field in self.fields))

    def record(self) -> dict[str, Any]:
        """As JSON holds it."""
        fields = [field.record() for field in self.fields]
        return {"target": self.target, "features": self.features, "options": self.options, "fields": fields}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        fields = tuple(Field(**{name: frozen(part) for name, part in field.items()}) for field in record["fields"])
        return cls(fields, record["target"], frozen(record["features"]), frozen(record["options"]))


def frozen(value: Any) -> Any:
    """With JSON's lists as tuples."""
    return tuple(map(frozen, value)) if isinstance(value, list | tuple) else value
