"""How near a tree's answers come to an amount."""

from functools import cached_property
from math import exp, sqrt
from typing import Any

import numpy as np
import pandas as pd

from id3core.data.spoken import amount_text
from id3core.evaluate.scores import spread
from id3core.evaluate.scores.base import FEWEST_ROWS, Score
from id3core.tree.branches import rule_numbers
from id3core.tree.moments import NodeMoments
from id3core.wording import count

WIDEST_INTERVAL = 3  # its upper end over its lower
FEW_EXTREMES, FEWEST_FOR_EXTREMES = 0.01, 20  # a share of the rows, and a number of them


class AmountScore(Score):
    """The loss is the squared error. Figures are in the target's own unit."""

    measure = "typical error"
    guess = "the mean"
    higher_is_better = False
    least_overfit = 0.1
    own_figures = "The tree predicts an amount, so use rmse, mae or r2."

    def losses_of(self, answers: np.ndarray | float) -> np.ndarray:
        return np.where(self.labelled, np.square(answers - self.actual), 0)

    def figure_of(self, losses: np.ndarray) -> float:
        return sqrt(self.mean(losses))

    def text(self, figure: float) -> str:
        return amount_text(self.fitted.schema[self.fitted.target], figure)

    @property
    def guessed(self) -> float:
        return float(self.fitted.tree.moments.means[0])

    @cached_property
    def errors(self) -> np.ndarray:
        """Each answer less the actual amount, and NaN without one."""
        return self.predicted - self.actual

    @property
    def rmse(self) -> float:
        """The root of the mean squared error."""
        return self.headline

    @cached_property
    def mae(self) -> float:
        """The mean absolute error."""
        return self.mean(np.sqrt(self.losses))

    @cached_property
    def r2(self) -> float:
        """The share of these rows' squared distance from their own mean that the tree removes. It can be below 0."""
        if not self._variance:
            return float(not self.headline)
        return 1 - self.headline**2 / self._variance

    @cached_property
    def _variance(self) -> float:
        own_mean = self.guessed + self.mean(np.where(self.labelled, self.actual - self.guessed, 0))
        return self.mean(self.losses_of(own_mean))

    @cached_property
    def interval(self) -> tuple[float, float]:
        """Squared errors are skewed, so it is taken on a logarithmic scale."""
        if not self.headline:
            return 0.0, 0.0
        # A few rows can agree by luck, so the spread is taken to be at least that of normal errors.
        relative_error = max(self._error_of_mean_loss, sqrt(2 / self.effective_rows))
        factor = exp(spread.student(spread.Z_95, self.n_observations) * relative_error / 2)
        return self.headline / factor, self.headline * factor

    @cached_property
    def _error_of_mean_loss(self) -> float:
        """As a share of it, which keeps the squares of huge amounts finite."""
        return self.error_of(self.losses / self.headline**2) if self.headline else 0.0

    @property
    def is_too_small(self) -> bool:
        low, high = self.interval
        return self.effective_rows < FEWEST_ROWS or high > WIDEST_INTERVAL * low

    @property
    def detail(self) -> str:
        return f"R² {self.r2:.3f}, average miss {self.text(self.mae)}"

    @property
    def against_guessing(self) -> str:
        own = f"is typically off by {self.text(self.headline)} on the test rows"
        # Later rows or other groups can have a mean of their own, which beats a tree that the training mean does not.
        if self.r2 <= 0 and self.headline < self.baseline:
            rival, error = "their own mean", sqrt(self._variance)
        else:
            rival, error = "the mean", self.baseline
        return f"{own}, where guessing {rival} is off by {self.text(error)} (R² {self.r2:z.2f})"

    @property
    def against_training(self) -> str:
        in_training, here = self.text(sqrt(self._training_loss)), self.text(self.headline)
        return f"it is typically off by {in_training} on its training rows, but by {here} on the test rows"

    @cached_property
    def _training_loss(self) -> float:
        tree = self.fitted.tree
        return float(tree.moments.losses(tree.answers)[tree.is_leaf].sum() / tree.moments.totals[0])

    @property
    def lead(self) -> tuple[float, float]:
        """Whether higher answers go with higher amounts. It goes by ranks, since one huge amount can drown the rest."""
        if min(self.r2, self.baseline - self.headline) <= 0:
            return 0.0, 0.0
        products = self._centred_ranks(self.predicted) * self._centred_ranks(self.actual)
        return self.mean(products), self.error_of(products)

    def _centred_ranks(self, values: np.ndarray) -> np.ndarray:
        ranks = pd.Series(values).rank(pct=True).fillna(0).to_numpy()
        return ranks - self.mean(ranks)

    @property
    def fall(self) -> tuple[float, float]:
        """In R²."""
        if not self._variance:
            return 0.0, 0.0
        loss = self.headline**2
        return (loss - self._training_loss) / self._variance, self._error_of_mean_loss * loss / self._variance

    def figures(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("rmse", "mae", "r2", "interval", "baseline")}

    def segments(self) -> pd.DataFrame:
        """A row for each `node` at which some rows stop, by the tree's `mean` there, highest first.

        `rows`, their `observed` mean and the typical `error` come from these rows.
        """
        tree, known = self.fitted.tree, self.labelled
        weights = None if self.weights is None else self.weights[known]
        stopping = NodeMoments.summed(len(tree), self.stops[known], self.actual[known], weights)
        nodes = np.flatnonzero(stopping.totals)
        nodes = nodes[np.argsort(-tree.answers[nodes], kind="stable")]
        own, answers = stopping.take(nodes), tree.answers[nodes]
        rules = pd.Series(rule_numbers(tree)[nodes], dtype="Int64").where(tree.is_leaf[nodes])
        observed = {"rows": own.totals, "observed": own.means, "error": np.sqrt(own.losses(answers) / own.totals)}
        return pd.DataFrame({"node": nodes, "rule": rules, "mean": answers} | observed)

    def worst(self, most: int) -> np.ndarray:
        """The positions of the rows with the largest misses, worst first."""
        counted = np.flatnonzero(self.worth)
        return counted[np.argsort(-self.losses[counted], kind="stable")[:most]]

    @cached_property
    def extremes_note(self) -> str:
        """Says if a few of these rows hold most of the squared error that a tree would set out to remove."""
        shares = self.worth * self.baseline_losses
        if self.n_rows < FEWEST_FOR_EXTREMES or not shares.any():
            return ""
        most = max(min(3, self.n_rows // FEWEST_FOR_EXTREMES), int(FEW_EXTREMES * self.n_rows))
        largest = np.argpartition(-shares, most)[:most]
        largest = largest[np.argsort(-shares[largest])]
        held = shares[largest].cumsum() / shares.sum()
        n_extreme = int(held.searchsorted(0.5)) + 1
        if n_extreme > most or self.worth[largest[:n_extreme]].sum() > self.n / FEWEST_FOR_EXTREMES:
            return ""
        return (
            f"A few extreme amounts drive this tree: {held[n_extreme - 1]:.0%} of the squared error comes from "
            f"{count(n_extreme, 'training row')} of {self.n_rows:,}, such as {self.text(self.actual[largest[0]])} "
            f"where the mean is {self.text(self.guessed)}. Check those rows, or cut the target into ranges."
        )
