"""What ties a table's rows together, and the mark by which that travels with the table."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self, TypeAlias

import pandas as pd

from id3core.data.schema import frozen
from id3core.wording import listed

# What a user may give as `group` or `order`: "auto", None, a column, or for a group several.
Asked: TypeAlias = str | Sequence[str] | None
ROW_ORDER = "(row order)"  # as `order`, for a table whose rows run from the earliest to the latest
MARK = "structure"


@dataclass(frozen=True)
class Structure:
    """It is false for an ordinary table, whose rows have nothing to do with each other."""

    group: tuple[str, ...] = ()  # the columns that name a person; the last counts within the others
    order: str | None = None  # the column that says when
    copies: tuple[str, ...] = ()  # the columns in which copies of a row agree
    counts: bool = False  # whether each row is a cell of a cross-table, and its weight the number of cases
    is_measured: bool = False  # whether the group is only known by a measurement, which stays a feature
    is_undated_series: bool = False  # whether the rows seem to run in time, though no column says so
    has_near_copies: bool = False  # whether rows seem to be the same people's, though no column says whose
    is_given: bool = False  # whether the user said what the new rows will be

    def __bool__(self) -> bool:
        return bool(self.group or self.order or self.copies or self.counts)

    @property
    def is_in_doubt(self) -> bool:
        """Whether the rows seem to be tied in a way that the split cannot keep to without being told."""
        return self.is_undated_series or self.has_near_copies

    @property
    def left_out(self) -> tuple[str, ...]:
        """The column that names a group. A new group's name means nothing to a tree."""
        return () if self.is_measured else self.group[-1:]

    @property
    def reasons(self) -> dict[str, str]:
        """`left_out`, with why."""
        return dict.fromkeys(self.left_out, "It names the group that a row belongs to, and new rows have other groups.")

    @property
    def columns(self) -> set[str]:
        return {*self.group, *self.copies, self.order or ROW_ORDER} - {ROW_ORDER}

    @property
    def group_name(self) -> str:
        """As in "'id' within 'center'"."""
        *outer, inner = map(repr, self.group)
        return f"{inner} within {listed(outer)}" if outer else inner

    @property
    def order_name(self) -> str:
        return "the order of the rows" if self.order == ROW_ORDER else repr(self.order)

    @property
    def sentence(self) -> str:
        """What was found, and what is done about it."""
        if self.group and self.order:
            return (
                f"Rows with the same {self.group_name} stay together, and the latest by {self.order_name} are tested."
            )
        if self.group:
            return f"Rows with the same {self.group_name} belong together, so each group is kept on one side."
        if self.order:
            return f"The rows follow {self.order_name} in time, so the latest are tested."
        if self.copies:
            return "Many rows are copies of others, so each set of copies is kept on one side."
        if self.counts:
            return "Each row counts several cases, so its cases are divided between training and testing."
        return ""

    def record(self) -> dict[str, Any]:
        """As JSON holds it."""
        return asdict(self)

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        structure = cls(**{name: frozen(value) for name, value in record.items()})
        if not all(isinstance(name, str) for name in structure.columns):
            raise TypeError("Columns are named by text.")
        return structure


def marked(table: pd.DataFrame, structure: Structure) -> pd.DataFrame:
    """A view of the table that carries its structure, as do any rows taken from it."""
    view = table.copy(deep=False)
    view.attrs[MARK] = json.dumps(structure.record())
    return view


def mark_of(table: pd.DataFrame) -> Structure | None:
    """None if nobody has looked, or if the columns that the mark names have since been dropped."""
    try:
        structure = Structure.from_record(json.loads(table.attrs[MARK]))
    except (KeyError, TypeError, ValueError, AttributeError):  # none, or somebody else's use of the key
        return None
    return structure if structure.columns <= set(map(str, table.columns)) else None


def structure_of(table: pd.DataFrame) -> Structure:
    mark = mark_of(table)
    return Structure() if mark is None else mark
