"""Rows along an axis: stacked by class, or as points against their amount."""

from abc import ABC, abstractmethod

import numpy as np

from id3core.data.bin_lookup import bin_numbers
from id3core.data.cells import SECOND
from id3core.data.columns import Column
from id3core.data.schema import Field
from id3core.data.spoken import amount_text
from id3core.draw.colouring import colouring_of
from id3core.draw.faces import Record
from id3core.draw.palette import RATE_COLOURS
from id3core.draw.plots.axes import Axis, NumberAxis, round_numbers, round_step
from id3core.explain.node_rows import NodeRows
from id3core.tree.moments import NodeMoments
from id3core.tree.tree import NodeStats
from id3core.wording import amount, sentences

MOST_POINTS = 1_200
MOST_STACKED = 8  # classes


def rounded(places: np.ndarray) -> list:
    """To a tenth of a pixel."""
    return places.round(4).tolist()


def scatter(size: int, seed: int = 0) -> np.ndarray:
    return np.random.default_rng(seed).uniform(-1, 1, size)


def sample_note(n_drawn: int, n_rows: int) -> str:
    return f"The points are a random {n_drawn:,} of the {n_rows:,} rows." if n_drawn < n_rows else ""


class Marks(ABC):
    def __init__(self, rows: NodeRows) -> None:
        self.rows, self.colouring = rows, colouring_of(rows.fitted)

    @abstractmethod
    def record(self, axis: Axis, cells: np.ndarray) -> Record:
        """The upright axis `y`, the `legend`, the `colours`, a `note`, and either `bars` or `points`."""

    @abstractmethod
    def levels(self, groups: NodeStats) -> list[float] | None:
        """The height of a line across each group of rows, where there is one."""

    @abstractmethod
    def gain_text(self, gain: float, impurity: float) -> str:
        """`impurity` is the node's, which is the most that could be gained."""


class StackedClasses(Marks):
    def record(self, axis: Axis, cells: np.ndarray) -> Record:
        stack_of_class, legend = self._stacks()
        edges, places = axis.bar_edges(), axis.places(cells)
        bars = bin_numbers(places, edges[1:-1]).astype(np.intp)
        bars[np.isnan(places)] = len(edges) - 1  # after the last, and not drawn
        keys = bars * len(legend) + stack_of_class[self.rows.labels]
        heights = np.bincount(keys, self.rows.weights, len(edges) * len(legend)).reshape(len(edges), -1)[:-1]
        top = float(heights.sum(axis=1).max())
        step = round_step(top / 4 if self.rows.weights is not None else max(top / 4, 1))
        ticks = [(rows / top, amount(rows)) for rows in round_numbers(0, top, step).tolist()]
        return {
            "y": {"title": "Training rows", "ticks": ticks},
            "legend": legend,
            "colours": [colour for colour, _ in legend],
            "bars": {"edges": rounded(edges), "rows": rounded(heights), "top": top},
            "note": "",
        }

    def _stacks(self) -> tuple[np.ndarray, list[tuple[str, str]]]:
        """Each class's place in a stack, and the legend. The smallest of many classes share the last place."""
        classes = self.rows.fitted.classes
        totals = np.bincount(self.rows.labels, self.rows.weights, len(classes))
        n_present = np.count_nonzero(totals)
        named = np.sort(np.argsort(-totals, kind="stable")[: min(n_present, MOST_STACKED)])
        legend = [(self.colouring.class_colours[code], str(classes[code])) for code in named.tolist()]
        if n_present > MOST_STACKED:
            legend.append((RATE_COLOURS[1], f"{n_present - MOST_STACKED:,} more"))
        stack_of_class = np.full(len(classes), len(legend) - 1)
        stack_of_class[named] = np.arange(len(named))
        return stack_of_class, legend

    def levels(self, groups: NodeStats) -> None:
        return None

    def gain_text(self, gain: float, impurity: float) -> str:
        return f"{gain:.3f}" if gain >= 0.01 else f"{gain:.4f}"


class AmountPoints(Marks):
    def __init__(self, rows: NodeRows) -> None:
        super().__init__(rows)
        field = rows.fitted.schema[rows.fitted.target]
        self._factor = SECOND if field.kind == "time" else 1.0
        column = Column(field.name, field.kind or "number", "each", None, 0, field=field)
        self._axis = NumberAxis(column, rows.labels * self._factor)

    def record(self, axis: Axis, cells: np.ndarray) -> Record:
        drawn = self.rows.sample(MOST_POINTS)
        amounts = self.rows.labels[drawn]
        colours, shades = self.colouring.row_colours(amounts)
        points = np.column_stack([axis.places(cells[drawn], scatter(len(drawn))), self._heights(amounts), shades])
        return {
            "y": self._axis.record(),
            "legend": [],
            "colours": colours,
            "points": rounded(points[~np.isnan(points[:, 0])]),
            "note": sentences([sample_note(len(drawn), len(self.rows)), self._axis.note]),
        }

    def levels(self, groups: NodeStats) -> list[float]:
        assert isinstance(groups, NodeMoments)
        return rounded(self._heights(groups.means))

    def gain_text(self, gain: float, impurity: float) -> str:
        return f"{amount_text(Field(''), gain)} ({gain / impurity:.1%})"

    def _heights(self, amounts: np.ndarray) -> np.ndarray:
        return self._axis.places(amounts * self._factor)


def marks_of(rows: NodeRows) -> Marks:
    return AmountPoints(rows) if rows.fitted.target_kind == "amount" else StackedClasses(rows)
