"""Recognising the columns and values of the training table in another table."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import pandas as pd

from id3core.errors import DataError


def name_key(name: object) -> str:
    return " ".join(str(name).split()).casefold()


def spelling(value: object) -> str:
    """A value as text, with 1, 1.0 and "1.0" all spelled "1"."""
    text = str(value)
    return text.partition(".")[0] if re.fullmatch(r"-?[0-9]+\.0+", text) else text


def _loose_spelling(value: object) -> str:
    return name_key(spelling(str(value).strip().removesuffix(".")))


class Matcher:
    """An exact match wins, then one that spells the same number.

    `loosely` also forgives letter case, padding and a final period, where only one known value fits.
    """

    def __init__(self, known: Sequence[Any], loosely: bool = False) -> None:
        self._known, self._keys = known, (spelling, _loose_spelling) if loosely else (spelling,)
        self._exact = {str(value): index for index, value in enumerate(known)}

    @cached_property
    def _by_key(self) -> list[dict[str, int]]:
        tables: list[dict[str, int]] = [{} for _ in self._keys]
        for key, table in zip(self._keys, tables, strict=True):
            for index, text in enumerate(map(key, self._known)):
                table[text] = -1 if text in table else index
        return tables

    def index_of(self, value: Any) -> int:
        """-1 where no known value fits."""
        if (index := self._exact.get(str(value), -1)) >= 0:
            return index
        indexes = (table.get(key(value), -1) for key, table in zip(self._keys, self._by_key, strict=True))
        return next((index for index in indexes if index >= 0), -1)


def match_values(known: Sequence[Any], incoming: Iterable[Any], loosely: bool = False) -> list[int]:
    """The index in `known` of each incoming value, or -1."""
    return list(map(Matcher(known, loosely).index_of, incoming))


def match_columns(layout: Sequence[str], target: str, rows: pd.DataFrame) -> dict[str, Any]:
    """The label in `rows` of each training column that it has. `layout` names the training table's columns in order."""
    labels = rows.columns.tolist()
    by_name = match_labels(layout, labels)
    if rows.attrs.get("header") is False or isinstance(rows.columns, pd.RangeIndex):
        for names in (layout, [name for name in layout if name != target]):
            if len(names) == len(labels) and set(names) != set(map(str, labels)):
                return dict(zip(names, labels, strict=True))
    return by_name


def match_labels(layout: Sequence[str], labels: Sequence[Any]) -> dict[str, Any]:
    """By name alone. An exact match wins, and then one that differs only in letter case and padding."""
    found = {str(label): label for label in labels}
    if len(found) < len(labels):
        repeated = next(label for label in found if sum(str(other) == label for other in labels) > 1)
        raise DataError(f"Two columns are called {repeated!r}. Rename one of them.")
    lacking = [name for name in layout if name not in found]
    if lacking:
        taken = set(layout)
        spare = {name_key(text): label for text, label in found.items() if text not in taken}
        found |= {name: spare[name_key(name)] for name in lacking if name_key(name) in spare}
    return {name: found[name] for name in layout if name in found}
