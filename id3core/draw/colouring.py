"""The colour of each node, and what the colours mean: a class, the rate of a class of interest, or an amount."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from id3core.draw.nodes import MOST_CLASSES, percent
from id3core.draw.palette import (
    ORDERED_COLOURS,
    RATE_COLOURS,
    RateScale,
    class_colours,
    interest_colours,
    ordered_colour,
    ordered_colours,
)
from id3core.summary import AmountSummary
from id3core.tree.fitted import FittedTree

_SHADES = 17  # of the scale of amounts, for drawing rows
_OUTER_SHARE = 0.02  # of the rows, whose leaves may lie beyond each end of the scale of amounts

Legend = list[tuple[str, str]]  # colours with their words


class Colouring(ABC):
    key = ""  # what the colour of an area means, where the legend of its rows does not say
    is_scale = True  # whether the legend's colours are points on one scale

    def __init__(self, fitted: FittedTree) -> None:
        self.fitted = fitted
        self.title = fitted.target
        self.class_colours = colours_of_classes(fitted)

    @abstractmethod
    def colour(self, node: int) -> str: ...

    def answer_colour(self, answer: Any) -> str:
        """The colour of a class, or of an amount."""
        return self.class_colours[self.fitted.classes.index(answer)]

    def row_colours(self, labels: np.ndarray) -> tuple[list[str], np.ndarray]:
        """Some colours, and each row's index into them."""
        return self.class_colours, labels

    def row_legend(self, labels: np.ndarray) -> Legend:
        """For those rows. Of many classes, it names the commonest."""
        rows = np.bincount(labels)
        named = np.sort(np.argsort(-rows, kind="stable")[: min(np.count_nonzero(rows), MOST_CLASSES)])
        return [(self.class_colours[code], str(self.fitted.classes[code])) for code in named.tolist()]

    @abstractmethod
    def legend(self, drawn: Sequence[int] = ()) -> Legend:
        """Of very many classes, it names those that the largest of the `drawn` nodes answer."""


class ByClass(Colouring):
    is_scale = False

    def colour(self, node: int) -> str:
        return self.class_colours[self.fitted.tree.answers[node]]

    def legend(self, drawn: Sequence[int] = ()) -> Legend:
        tree, classes = self.fitted.tree, self.fitted.classes
        if len(classes) <= MOST_CLASSES:
            return list(zip(self.class_colours, map(str, classes), strict=True))
        largest_first = sorted(drawn, key=lambda node: -tree.stats.totals[node])
        answered = list(dict.fromkeys(tree.answers[largest_first].tolist()))
        named = [(self.class_colours[code], str(classes[code])) for code in sorted(answered[:MOST_CLASSES])]
        return [*named, (RATE_COLOURS[1], f"{len(classes) - len(named):,} more classes")]


class ByRate(Colouring):
    def __init__(self, fitted: FittedTree, positive: int) -> None:
        super().__init__(fitted)
        self._positive = positive
        self.title = f"{fitted.target} = {fitted.classes[positive]}"
        self.key = f"A region is red above the overall rate of {fitted.classes[positive]}, and blue below it."
        self.class_colours = interest_colours(len(fitted.classes), positive)

    @cached_property
    def rates(self) -> np.ndarray:
        counts = self.fitted.tree.counts
        return counts.of_class(self._positive) / np.where(counts.totals > 0, counts.totals, 1)

    @property
    def scale(self) -> RateScale:
        return RateScale(self.rates.item(0))

    def colour(self, node: int) -> str:
        return self.scale.colour(self.rates.item(node))

    def legend(self, drawn: Sequence[int] = ()) -> Legend:
        overall, top = percent(self.scale.overall), percent(self.scale.top)
        marks = ["0%", f"{overall} overall", top if self.scale.top == 1 else f"{top} or more"]
        return list(zip(RATE_COLOURS, marks, strict=True))


class ByAmount(Colouring):
    """The scale runs between the leaves' answers. A few extreme rows do not take it all up."""

    def __init__(self, fitted: FittedTree) -> None:
        super().__init__(fitted)
        tree = fitted.tree
        answers, rows = tree.answers[tree.is_leaf], tree.stats.totals[tree.is_leaf]
        ends = np.quantile(answers, [_OUTER_SHARE, 1 - _OUTER_SHARE], weights=rows, method="inverted_cdf")
        self._extremes = answers.min(), answers.max()
        self.low, self.high = map(float, ends if ends[0] < ends[1] else self._extremes)

    def place(self, amounts: np.ndarray) -> np.ndarray:
        """Where amounts lie on the scale, from 0 to 1."""
        if self.low == self.high:
            return np.full(np.shape(amounts), 0.5)
        return np.clip((amounts - self.low) / (self.high - self.low), 0, 1)

    def colour(self, node: int) -> str:
        return self.answer_colour(self.fitted.tree.answers[node])

    def answer_colour(self, answer: Any) -> str:
        return ordered_colour(float(self.place(answer)))

    def row_colours(self, labels: np.ndarray) -> tuple[list[str], np.ndarray]:
        return ordered_colours(_SHADES), np.round(self.place(labels) * (_SHADES - 1))

    def row_legend(self, labels: np.ndarray) -> Legend:
        return self._scale_legend(labels.min(), labels.max())

    def legend(self, drawn: Sequence[int] = ()) -> Legend:
        return self._scale_legend(*self._extremes)

    def _scale_legend(self, lowest: float, highest: float) -> Legend:
        text = AmountSummary(self.fitted).text
        if self.low == self.high:
            return [(ordered_colour(0.5), text(self.low))]
        return [
            (ORDERED_COLOURS[0], text(self.low) + " or less" * bool(lowest < self.low)),
            (ordered_colour(0.5), text((self.low + self.high) / 2)),
            (ORDERED_COLOURS[-1], text(self.high) + " or more" * bool(highest > self.high)),
        ]


def colouring_of(fitted: FittedTree) -> Colouring:
    if fitted.target_kind == "amount":
        return ByAmount(fitted)
    positive = fitted.tree.rule.positive
    return ByClass(fitted) if positive is None else ByRate(fitted, positive)


def colours_of_classes(fitted: FittedTree) -> list[str]:
    """Without regard to a class of interest. The ranges of a measurement are in order, and so are their colours."""
    is_ranges = bool(fitted.schema[fitted.target].cuts)
    return (ordered_colours if is_ranges else class_colours)(len(fitted.classes))
