"""Recognising the columns and values of the training table in another table."""

from collections.abc import Iterable, Sequence
from typing import Any

from id3core.data.written.categories import UNSEEN, Categories
from id3core.data.written.text import match_names, name_key
from id3core.errors import DataError

__all__ = ["find_columns", "is_unnamed", "match_columns", "match_labels", "match_values", "name_key"]


def match_values(known: Sequence[Any], incoming: Iterable[Any]) -> list[int]:
    """The index in `known` of each incoming value, or -1."""
    return [max(index, UNSEEN) for index in map(Categories(known).index_of, incoming)]


def find_columns(wanted: Iterable[str], layout: Sequence[str], role: str) -> list[str]:
    """The names that were given for a role, once each is known to be a column."""
    exact = set(layout)
    for name in wanted:
        if name not in exact:
            raise no_such_column(name, layout, role)
    return list(wanted)


def no_such_column(name: str, layout: Sequence[str], role: str) -> DataError:
    close = [other for other in layout if name_key(other) == name_key(name)]
    hint = f"Did you mean {close[0]!r}?" if close else f"The columns are: {', '.join(layout[:30])}."
    return DataError(f"The table has no column {name!r}, which was given for {role}. {hint}")


def is_unnamed(labels: Sequence[Any]) -> bool:
    """Whether columns only have the numbers that `read_table` or pandas gives to those of a file with no header."""
    return all(label in (at, f"column_{at + 1}") for at, label in enumerate(labels))


def match_columns(layout: Sequence[str], target: str, labels: Sequence[Any]) -> dict[str, Any]:
    """As `match_labels`, but unnamed columns match by position, with the target among them or not."""
    if is_unnamed(labels):
        for names in (layout, [name for name in layout if name != target]):
            if len(names) == len(labels) and set(names) != set(map(str, labels)):
                return dict(zip(names, labels, strict=True))
    return match_labels(layout, labels)


def match_labels(layout: Sequence[str], labels: Sequence[Any]) -> dict[str, Any]:
    """The label of each of the training table's columns, `layout`, that is among `labels`."""
    texts = list(map(str, labels))
    if len(set(texts)) < len(texts):
        repeated = next(text for text in texts if texts.count(text) > 1)
        raise DataError(f"Two columns are called {repeated!r}. Rename one of them.")
    return match_names(layout, labels)
