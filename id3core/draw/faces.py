"""What a drawn node shows: its classes, the rate of a class of interest, or a mean with its spread."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np

from id3core.data.schema import Field
from id3core.data.spoken import amount_text
from id3core.draw.colouring import ByAmount, colouring_of
from id3core.draw.nodes import MOST_CLASSES, percent
from id3core.draw.palette import INK, ORDERED_COLOURS, TRACK
from id3core.summary import AmountSummary, summary_of
from id3core.tree.fitted import FittedTree
from id3core.wording import class_name, count

_LONGEST_NAME = 20
_TICK = 0.02  # half the width of the mark of a mean, as a share of its bar

Record = dict[str, Any]  # for the explorer, as JSON holds it


class Face(NamedTuple):
    """A node in a picture. A split shows its question in place of the `title`."""

    title: str
    figures: str
    remark: str
    bar: list[tuple[str, float]]  # colours and their shares of its length, which may leave some over


class Faces(ABC):
    has_remarks = False
    key = ""  # a sentence on how to read the faces
    tile_key: str  # how a tile's colour reads, to follow "and"

    def __init__(self, fitted: FittedTree) -> None:
        self.fitted, self.tree = fitted, fitted.tree
        self.summary, self.colouring = summary_of(fitted), colouring_of(fitted)
        self.rows = self.summary.rows
        self.edited = {fitted.tree.follow(wish.path) for wish in fitted.settings.wishes}

    @abstractmethod
    def face(self, node: int) -> Face: ...

    @abstractmethod
    def brief(self, node: int) -> str:
        """The one figure that a tile has room for."""

    def strength(self, node: int) -> float:
        """How much of its colour a tile takes, from 0 to 1."""
        return 1.0

    @abstractmethod
    def tree_record(self) -> Record: ...

    @abstractmethod
    def node_record(self, node: int) -> Record: ...

    @abstractmethod
    def empty_record(self, parent: int) -> Record:
        """For a branch without rows, which answers as its parent does."""

    @abstractmethod
    def test_record(self, rows: float, loss: float) -> Record:
        """For the test rows through a node, and the tree's errors or squared error on them."""

    @abstractmethod
    def gain_text(self, node: int, total_gain: float) -> str:
        """A split's gain, from rows times gain."""

    def _rows_text(self, node: int) -> str:
        return count(self.rows.item(node), "row")


class ClassFaces(Faces):
    """The figures are about the class of interest if there is one, and else about a node's answer."""

    tile_key = "paler if mixed"

    def __init__(self, fitted: FittedTree) -> None:
        super().__init__(fitted)
        tree, positive = fitted.tree, fitted.tree.rule.positive
        self.about = tree.answers if positive is None else np.full(len(tree), positive)
        self.rates = tree.counts.of_class(self.about) / np.where(self.rows > 0, self.rows, 1)
        self.has_remarks = bool(tree.rule.shrinkage) or tree.class_weights is not None
        self._probabilities = tree.share_of(self.about) if self.has_remarks else self.rates

    def face(self, node: int) -> Face:
        share = self._rate_text(node) if self.tree.is_split[node] else percent(self.rates[node])
        colours, rows = self.colouring.class_colours, self.rows[node]
        bar = [(colours[code], amount / rows) for code, amount in self._counts(node)]
        return Face(self.summary.answer_text(node), f"{self._rows_text(node)} · {share}", self._probability(node), bar)

    def brief(self, node: int) -> str:
        return f"{percent(self.rates[node])} {class_name(self.fitted.classes[self.about[node]])}"

    def strength(self, node: int) -> float:
        return self.rates.item(node) ** 2

    def tree_record(self) -> Record:
        classes = self.fitted.classes
        return {
            "kind": "class",
            "classes": [str(label) for label in classes],
            "names": [class_name(label) for label in classes],  # to stand beside a figure
            "colours": self.colouring.class_colours,
            "interest": None,
        }

    def node_record(self, node: int) -> Record:
        """`counts` pairs classes with their rows, and `best` is the class predicted."""
        record: Record = {"counts": self._counts(node), "best": self.tree.answers.item(node)}
        if probability := self._probability(node):
            record["probability"] = probability
        if (probability or record["best"] != self.tree.majorities[node]) and (note := self.summary.note(node)):
            record["note"] = note
        return record

    def empty_record(self, parent: int) -> Record:
        return {"counts": [], "best": self.tree.answers.item(parent)}

    def test_record(self, rows: float, loss: float) -> Record:
        return {"test": [round(rows, 6), round(loss, 6)]}

    def gain_text(self, node: int, total_gain: float) -> str:
        return f"{total_gain / self.tree.weighted_counts.totals[node]:.3f}"

    def _rate_text(self, node: int) -> str:
        return f"{percent(self.rates[node])} {self._short_name(self.about[node])}"

    def _short_name(self, code: int) -> str:
        name = class_name(self.fitted.classes[code])
        return name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME].rstrip()}…"

    def _probability(self, node: int) -> str:
        """Empty where it would only repeat the rate in the counts."""
        text = percent(self._probabilities[node])
        return "" if text == percent(self.rates[node]) else f"probability {text}"

    def _counts(self, node: int) -> list[tuple[int, float]]:
        """The classes at a node with their rows. Of many, the largest, its answer and the class of interest."""
        counts = self.tree.counts
        items = slice(counts.starts[node], counts.starts[node + 1])
        classes, amounts = counts.classes[items], counts.amounts[items]
        if len(classes) > MOST_CLASSES:
            is_named = (classes == self.tree.answers[node]) | (classes == self.about[node])
            kept = np.sort(np.lexsort((-amounts, ~is_named))[:MOST_CLASSES])
            classes, amounts = classes[kept], amounts[kept]
        return list(zip(classes.tolist(), amounts.tolist(), strict=True))


class RateFaces(ClassFaces):
    key = "Lift is a node's rate divided by the overall rate."
    tile_key = "coloured by its rate"

    def __init__(self, fitted: FittedTree) -> None:
        super().__init__(fitted)
        self.has_remarks = True

    def face(self, node: int) -> Face:
        rate, lift = self._rate_text(node), self._lift(node)
        if self.tree.is_split[node]:
            figure, remark = rate, lift
        else:
            figure, remark = lift, f"answers {self._short_name(self.tree.answers[node])}"
        remarks = " · ".join(filter(None, [self._probability(node), remark]))
        bar = [(self.colouring.colour(node), self.rates.item(node))]
        return Face(rate, f"{self._rows_text(node)} · {figure}", remarks, bar)

    def strength(self, node: int) -> float:
        return 1.0

    def tree_record(self) -> Record:
        colours, marks = zip(*self.colouring.legend(), strict=True)
        interest = {"class": self.about.item(0), "title": self.colouring.title, "colours": colours, "marks": marks}
        return super().tree_record() | {"interest": interest}

    def node_record(self, node: int) -> Record:
        return super().node_record(node) | {"colour": self.colouring.colour(node), "lift": self._lift(node)}

    def _lift(self, node: int) -> str:
        return f"lift {self.rates[node] / self.rates[0]:.1f}"


class AmountFaces(Faces):
    """Every node's bar is the same stretch of amounts, and shows its mean with a standard deviation on each side."""

    tile_key = "coloured by its mean"
    summary: AmountSummary
    colouring: ByAmount

    def __init__(self, fitted: FittedTree) -> None:
        super().__init__(fitted)
        summary, leaves = self.summary, fitted.tree.is_leaf
        usual_spread = np.average(summary.spreads[leaves], weights=self.rows[leaves])
        mean, spread = summary.means[0], summary.spreads[0]
        low = min(self.colouring.low - usual_spread, mean - spread)
        high = max(self.colouring.high + usual_spread, mean + spread)
        self._ends = (max(low, 0) if summary.means.min() >= 0 else low), high
        ends = " to ".join(map(summary.text, self._ends))
        self.key = f"Each bar runs from {ends}, and shows the mean with a standard deviation (SD) on each side."

    def face(self, node: int) -> Face:
        answer, colour = self.summary.answer_text(node), self.colouring.colour(node)
        figure = answer if self.tree.is_split[node] else self.summary.spread_text(node)
        low, mean, high = self._band(node)
        mean = min(max(mean, _TICK), 1 - _TICK)
        ends = [0, min(low, mean - _TICK), mean - _TICK, mean + _TICK, max(high, mean + _TICK)]
        bar = list(zip((TRACK, colour, INK, colour), np.diff(ends).tolist(), strict=True))
        return Face(answer, f"{self._rows_text(node)} · {figure}", "", bar)

    def brief(self, node: int) -> str:
        return self.summary.answer_text(node)

    def tree_record(self) -> Record:
        marks = [words for _, words in self.colouring.legend()]
        scale = {"colours": ORDERED_COLOURS, "marks": marks, "key": self.key}
        return {"kind": "amount", "scale": scale, "guessing": self.summary.text(self.summary.spreads[0])}

    def node_record(self, node: int) -> Record:
        spread = self.summary.text(self.summary.spreads[node])
        record = self.empty_record(node) | {"spread": spread, "band": self._band(node)}
        return record | ({"note": note} if (note := self.summary.own_note(node)) else {})

    def empty_record(self, parent: int) -> Record:
        return {"answer": self.summary.answer_text(parent), "colour": self.colouring.colour(parent)}

    def test_record(self, rows: float, loss: float) -> Record:
        """`badness` is the typical miss as a share of the spread of all rows, which is the miss of guessing."""
        miss = (loss / rows) ** 0.5 if rows else 0.0
        badness = miss / (self.summary.spreads.item(0) or 1)
        return {"test": [round(rows, 6), loss], "miss": self.summary.text(miss), "badness": round(badness, 3)}

    def gain_text(self, node: int, total_gain: float) -> str:
        return amount_text(Field(""), total_gain / self.rows.item(node))

    def _band(self, node: int) -> list[float]:
        """Where the mean less a standard deviation, the mean, and the mean plus one lie along the bar."""
        low, high = self._ends
        if low == high:
            return [0.5] * 3
        amounts = self.summary.means[node] + self.summary.spreads[node] * np.array([-1, 0, 1])
        return ((amounts - low) / (high - low)).clip(0, 1).round(3).tolist()


def faces_of(fitted: FittedTree) -> Faces:
    if fitted.target_kind == "amount":
        return AmountFaces(fitted)
    return ClassFaces(fitted) if fitted.tree.rule.positive is None else RateFaces(fitted)
