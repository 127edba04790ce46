"""One exercise: a small table, what to predict, and by which method."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from id3core.data.cells import NUMPY_TYPES, kind_of
from id3core.data.examples import Feature, examples_from, target_kind_of
from id3core.data.schema import Value
from id3core.errors import DataError
from id3core.explain.working import Workings
from id3core.model import Model, train
from id3core.settings import Settings
from id3core.teach.methods import TaughtMethod, method_named
from id3core.teach.textbooks import EXERCISE_ROWS

MOST_COLUMNS = 20


@dataclass(frozen=True, eq=False)
class Exercise:
    """A small table to grow a tree from by hand. `make_exercises` gives them, and `Exercise.of` takes your own.

    Attributes
    ----------
    table
        The columns to split on, and then the target.
    target
        The name of the column to predict.
    method
        "id3", "c4.5", "cart", "regression" or "regression-sd".
    story
        What the rows are about.
    number
        Its place in its set, from 1.
    """

    table: pd.DataFrame
    target: str
    method: str
    story: str = ""
    number: int | None = None

    @classmethod
    def of(cls, table: pd.DataFrame, target: str, method: str = "id3", columns: list[str] | None = None) -> Self:
        """From any small table. Without `columns`, it has all that `train` would use."""
        plain = plain_table(table, target, method_named(method), columns)
        check_size(*plain.shape)
        return cls(plain, str(target), method.lower())

    @property
    def taught(self) -> TaughtMethod:
        return method_named(self.method)

    @property
    def title(self) -> str:
        return "Practice" if self.number is None else f"Exercise {self.number}"

    @property
    def columns(self) -> list[str]:
        """Those that can be split on."""
        return [name for name in self.table.columns if name != self.target]

    @property
    def settings(self) -> dict[str, Any]:
        """The keywords with which `train` gives the answer."""
        return {**self.taught.settings, "features": self.columns}

    @cached_property
    def model(self) -> Model:
        """The answer."""
        return train(self.table, self.target, **self.settings)

    @cached_property
    def workings(self) -> Workings:
        return Workings(self.model, self.table)

    @property
    def task(self) -> str:
        return f"{self.story} Grow a tree that predicts {self.target}.".strip()

    @cached_property
    def rules(self) -> list[str]:
        """The method's rules, as far as this table needs them."""
        cells, taught = self.table[self.columns], self.taught
        is_category = [kind_of(column) == "category" for _, column in cells.items()]
        needed = {
            taught.choice: True,
            taught.categories: any(is_category),
            taught.numbers: not all(is_category),
            taught.gaps: cells.isna().any(axis=None),
            taught.stopping: True,
        }
        return [rule for rule, is_needed in needed.items() if is_needed]


def check_size(n_rows: int, n_columns: int) -> None:
    """`n_columns` includes the target."""
    if n_rows > EXERCISE_ROWS or n_columns - 1 > MOST_COLUMNS:
        raise DataError(
            f"Practice is for a table of up to {EXERCISE_ROWS} rows and {MOST_COLUMNS} columns to split on. "
            f"This one has {n_rows:,} and {n_columns - 1:,}. Draw a small exercise from it instead."
        )


def plain_table(table: pd.DataFrame, target: str, method: TaughtMethod, columns: list[str] | None) -> pd.DataFrame:
    """The rows that have a target, as training reads them: only numbers, dates, times and text, with no other rule."""
    examples = examples_from(table, target, Settings(target_kind=method.target_kind, features=columns))
    if method.target_kind == "class" and target_kind_of(table, target, Settings()) == "amount":
        raise DataError(
            f"{target!r} holds amounts, and {method.title} exercises predict a class. Choose the method 'regression'."
        )
    if not examples.features:
        raise DataError(f"The table has no column to predict {target!r} from.")
    plain = {feature.name: _plain_column(feature) for feature in examples.features}
    if method.target_kind == "amount":
        plain[str(target)] = column_of("number", examples.labels)
    else:
        plain[str(target)] = _texts(examples.classes, examples.labels)
    return pd.DataFrame(plain)


def _plain_column(feature: Feature) -> pd.Series:
    if feature.kind == "category":
        return _texts(feature.values, feature.cells)
    return column_of(feature.kind, feature.cells)


def _texts(values: Sequence[Value], codes: np.ndarray) -> pd.Series:
    return column_of("category", [None if code < 0 else str(values[code]) for code in codes.tolist()])


def column_of(kind: str, cells: Any) -> pd.Series:
    """From texts, or from numbers as `to_numbers` gives them. None is a gap."""
    if kind == "category":
        return pd.Series(cells, dtype=object)
    return pd.Series(np.array(cells, float).astype(NUMPY_TYPES[kind]))
