"""The nodes of a regression tree: a mean, and the spread about it."""

import numpy as np

from id3core.data.schema import Field, Value
from id3core.data.spoken import amount_text
from id3core.lazy import lazy
from id3core.summary.base import Output, Summary, ratio
from id3core.tree.moments import NodeMoments
from id3core.wording import count

SHRINKAGE = "a mean of few rows is pulled towards the node above (shrinkage)"


class AmountSummary(Summary):
    noun = "amount"
    losses_name = "squared errors"
    pure_reason = "Pure: all of its training rows have the same amount."

    @lazy
    def means(self) -> np.ndarray:
        """(nodes,) Those of the training rows. Shrinkage moves the answers away from them."""
        return self.tree.moments.means

    @lazy
    def spreads(self) -> np.ndarray:
        """(nodes,) The standard deviation of the training rows."""
        return self.tree.moments.deviations

    @lazy
    def _cause(self) -> str:
        """Why the answers are not the means, to follow "since". Empty if they are."""
        if self.tree.given_answers is None:
            return SHRINKAGE if self.tree.rule.shrinkage else ""
        are_means = np.allclose(self.tree.given_answers, self.means, rtol=1e-9, atol=0)
        return "" if are_means else f"{self.fitted.origin} goes by another rule"

    def text(self, answer: float) -> str:
        """An amount in the target's unit, with the digits that tell this tree's nodes apart."""
        return amount_text(self.fitted.schema[self.fitted.target], float(answer), self.spreads.item(0))

    def spread_text(self, node: int) -> str:
        return f"SD {self.text(self.spreads[node])}"

    def answer(self, node: int) -> Value:
        return self.tree.answers.item(node)

    def predictions(self, nodes: np.ndarray) -> np.ndarray:
        return self.tree.answers.take(nodes)

    def probabilities(self, node: int) -> dict[Value, float]:
        return {}

    def outputs(self) -> list[Output]:
        return [Output("spread", "spread", self.spreads)]

    def figure_text(self, name: str, figure: float) -> str:
        is_in_unit = name in ("mean", "spread", "test mean", "test error")
        return self.text(figure) if is_in_unit else super().figure_text(name, figure)

    def figures(self, node: int) -> str:
        rows = self.split_figures(node) if self._cause else count(self.rows[node], "row")
        return f"{rows}, {self.spread_text(node)}"

    def split_figures(self, node: int) -> str:
        return f"{count(self.rows[node], 'row')}, mean {self.text(self.means[node])}"

    def support(self, node: int) -> str:
        mean = self.text(self.means[node])
        if self.rows[node] == 1 and not self.spreads[node]:
            return f"The one training row that got this far had {mean}."
        rows = count(self.rows[node], "training row")
        spread = self.text(self.spreads[node])
        return f"The {rows} that got this far had a mean of {mean}, with a standard deviation of {spread}."

    def tree_note(self) -> str:
        return f"Answers differ from the means, since {self._cause}." if self._cause else ""

    def own_note(self, node: int) -> str:
        mean, answer = self.text(self.means[node]), self.answer_text(node)
        if mean == answer or not self._cause:
            return ""
        rows = count(self.rows[node], "row")
        return f"The mean of its {rows} is {mean}, but it answers {answer}, since {self._cause}."

    def loss_texts(self, losses: list[float]) -> list[str]:
        difference = max(max(losses) - min(losses), 1e-6 * max(losses))
        return [amount_text(Field(""), loss, difference) for loss in losses]

    def training_figures(self, leaves: np.ndarray, groups: np.ndarray, answering: np.ndarray) -> dict[str, np.ndarray]:
        wanted = groups >= 0
        pooled = self.tree.moments.take(leaves[wanted]).pooled(groups[wanted], len(answering))
        has_rows = pooled.totals > 0
        figures = {"mean": np.where(has_rows, pooled.means, np.nan)} if self._cause else {}
        return figures | {"spread": np.where(has_rows, pooled.deviations, np.nan)}

    def test_figures(
        self, labels: np.ndarray, weights: np.ndarray | None, groups: np.ndarray, answering: np.ndarray
    ) -> dict[str, np.ndarray]:
        """The test error is the typical error: the root of the mean squared distance from the answer."""
        tested = NodeMoments.summed(len(answering), groups, labels, weights)
        return {
            "test mean": np.where(tested.totals > 0, tested.means, np.nan),
            "test error": np.sqrt(ratio(tested.losses(self.tree.answers[answering]), tested.totals)),
        }

    def row_errors(self, stops: np.ndarray, labels: np.ndarray) -> np.ndarray:
        return np.square(self.tree.answers.take(stops) - labels)
