"""What the summary of a tree's nodes gives, for classes and for an amount alike."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np

from id3core.data.schema import Value
from id3core.tree.fitted import FittedTree
from id3core.wording import amount, sentences

HELD_BACK_NOTE = "The counts are of the rows that the tree grew on, without those that were kept for pruning."


class Output(NamedTuple):
    """A column of numbers that stands after the prediction in a scored file, and in generated code."""

    role: str
    name: str
    values: np.ndarray  # (nodes,)


class Summary(ABC):
    noun: str  # what a row's target is called
    losses_name: str  # what pruning adds up
    pure_reason: str  # why a node whose rows all agree is a leaf

    def __init__(self, fitted: FittedTree) -> None:
        self.fitted = fitted
        self.tree = fitted.tree
        self.rows = fitted.tree.stats.totals  # (nodes,) the training rows

    @abstractmethod
    def answer(self, node: int) -> Value:
        """The class or the number that a node predicts."""

    @abstractmethod
    def predictions(self, nodes: np.ndarray) -> np.ndarray:
        """The answers of many nodes."""

    @abstractmethod
    def probabilities(self, node: int) -> dict[Value, float]:
        """Each class's probability. An amount has none."""

    @abstractmethod
    def outputs(self) -> list[Output]: ...

    @abstractmethod
    def text(self, answer: Any) -> str:
        """A class or an amount as it is shown: "Yes" or "$180,921"."""

    def answer_text(self, node: int) -> str:
        return self.text(self.answer(node))

    def figure_text(self, name: str, figure: float) -> str:
        """A cell of a table of rules, by its column's name."""
        if name in ("rows", "test rows"):
            return amount(figure)
        return f"{figure:.1f}" if name == "lift" else f"{figure:.1%}"

    @abstractmethod
    def figures(self, node: int) -> str:
        """What follows a node's answer: "3 of 4" or "14 rows, SD 9.321"."""

    @abstractmethod
    def split_figures(self, node: int) -> str:
        """The same for a node whose answer is not shown: "14 rows" or "14 rows, mean 39.79"."""

    @abstractmethod
    def support(self, node: int) -> str:
        """A sentence about the training rows that got this far."""

    @abstractmethod
    def tree_note(self) -> str:
        """Why the tree's answers are not those that its rows suggest. Empty if they are."""

    @abstractmethod
    def own_note(self, node: int) -> str:
        """The same for one node, with its figures."""

    @abstractmethod
    def loss_texts(self, losses: list[float]) -> list[str]:
        """Errors or squared errors that are to be compared."""

    def held_back_note(self) -> str:
        return HELD_BACK_NOTE if self.fitted.settings.needs_validation else ""

    def note(self, node: int) -> str:
        """All that a reader must know to square a node's answer with its rows."""
        return sentences([self.own_note(node), self.held_back_note()])

    @abstractmethod
    def training_figures(self, leaves: np.ndarray, groups: np.ndarray, answering: np.ndarray) -> dict[str, np.ndarray]:
        """Columns for a table of groups of leaves, such as rules.

        `groups` gives each of the `leaves` its group, or -1. `answering` gives each group a node that answers for it.
        """

    @abstractmethod
    def test_figures(
        self, labels: np.ndarray, weights: np.ndarray | None, groups: np.ndarray, answering: np.ndarray
    ) -> dict[str, np.ndarray]:
        """The same columns for test rows, which all have a label and a group."""

    @abstractmethod
    def row_errors(self, stops: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """(rows,) The squared error of the answer, or of the probabilities, that each labelled row gets."""


def ratio(part: np.ndarray, whole: np.ndarray | float) -> np.ndarray:
    """NaN where there is no whole."""
    return part / np.where(whole > 0, whole, np.nan)
