"""Tables and charts, described so that a page and a spreadsheet can each draw them."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

MOST_BARS = 10  # in a chart of importances

Kind = Literal["text", "number", "rows", "share", "ratio", "amount"]  # an amount is in the target's unit


class Column(NamedTuple):
    heading: str
    kind: Kind
    values: list


class Listing(NamedTuple):
    """A table, with the sentences that go under it."""

    columns: list[Column]
    notes: list[str]


class Series(NamedTuple):
    name: str
    look: Literal["reference", "other", "main", "dots"]  # all but the last are lines
    x: Sequence[float]
    y: Sequence[float]
    spread: Sequence[float] = ()  # how far a whisker reaches on each side of a dot


class Chart(NamedTuple):
    """Both axes have the same scale, so that the reference is their diagonal."""

    title: str
    description: str
    x_title: str
    y_title: str
    kind: Kind
    ticks: Sequence[float]
    tick_text: Callable[[float], str]
    series: list[Series]
    mark: tuple[float, float] | None = None
