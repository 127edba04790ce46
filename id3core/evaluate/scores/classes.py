"""How often a tree gives the right class, and how well it ranks the rows."""

from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from typing import Any

import numpy as np
import pandas as pd

from id3core.data.cells import Value, to_sorted_codes
from id3core.errors import DataError
from id3core.evaluate import ranking
from id3core.evaluate.notes import class_list, percent
from id3core.evaluate.scores.base import FEWEST_ROWS, Score
from id3core.evaluate.scores.spread import wilson_interval
from id3core.explain.conditions import rule_texts
from id3core.tree.fitted import NEW_LABEL, FittedTree
from id3core.wording import amount, count

WIDEST_INTERVAL = 0.2


@dataclass(frozen=True, eq=False)
class Roc:
    """Points run from (0, 0) to (1, 1). Each calls a row positive when its share is at least the threshold."""

    positive: Value
    false_positive_rate: np.ndarray
    true_positive_rate: np.ndarray
    thresholds: np.ndarray
    auc: float


class ClassScore(Score):
    """The loss is 1 for a wrong answer. `actual` holds an index into `fitted.classes`, NO_LABEL or NEW_LABEL."""

    measure = "accuracy"
    guess = "the majority"
    higher_is_better = True
    least_overfit = 0.03
    own_figures = "The tree predicts classes, so use accuracy, confusion or auc()."

    def losses_of(self, answers: np.ndarray | float) -> np.ndarray:
        return (self.actual != answers) & self.labelled

    def figure_of(self, losses: np.ndarray) -> float:
        return self.total(~losses) / self.n

    def text(self, figure: float) -> str:
        return percent(figure)

    @cached_property
    def guessed(self) -> int:
        """The index of the commonest training class."""
        return int(self.fitted.tree.counts[0].argmax())

    @property
    def detail(self) -> str:
        return f"{amount(self.right)} right, {amount(self.wrong)} wrong"

    @property
    def against_guessing(self) -> str:
        if self._favours_a_class:
            guess = 1 / int(np.count_nonzero(self.per_class["rows"]))
            own = f"{percent(self.balanced_accuracy)} of the test rows right with every class counting equally"
            return f"gets {own}, where guessing gets {percent(guess)}"
        rival = "guessing" if self._rival == self.guessed else f"always answering {self.fitted.classes[self._rival]!r}"
        guess = self.total(self.actual == self._rival) / self.n
        return f"gets {percent(self.accuracy)} of the test rows right, where {rival} gets {percent(guess)}"

    @property
    def against_training(self) -> str:
        in_training = percent(training_accuracy(self.fitted))
        return f"it gets {in_training} of its training rows right, but only {percent(self.accuracy)} of the test rows"

    @property
    def _favours_a_class(self) -> bool:
        """Such a tree gives up accuracy on purpose, so it is judged with every class counting equally."""
        return self.fitted.settings.class_weight is not None or self.fitted.settings.cutoff is not None

    @cached_property
    def _rival(self) -> int:
        """The one answer to beat. A few groups or months can have a majority of their own, which luck may hit on."""
        if self.clusters is None:
            return self.guessed
        rows = self.per_class["rows"].to_numpy()[: len(self.fitted.classes)]
        return self.guessed if rows[self.guessed] == rows.max() else int(rows.argmax())

    @property
    def lead(self) -> tuple[float, float]:
        """In accuracy, from the difference that the tree makes to each row."""
        worth = self.worth.astype(float)
        if self._favours_a_class:
            classes = np.unique(self.actual, return_inverse=True)[1]
            worth /= np.maximum(np.bincount(classes, worth), 1e-300)[classes]
        gains = self.losses_of(self._rival).astype(float) - self.losses
        return round(float(worth @ gains / worth.sum()), 9), self.error_of(gains, worth)

    @property
    def fall(self) -> tuple[float, float]:
        """In accuracy."""
        error = sqrt(self.accuracy * (1 - self.accuracy) / self.effective_rows)
        return training_accuracy(self.fitted) - self.accuracy, error

    def figures(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("accuracy", "right", "wrong", "interval", "baseline")}

    @cached_property
    def new_labels(self) -> pd.Series:
        """The cells of the rows whose class training never saw."""
        return self.rows[self.fitted.find_columns(self.rows)[self.fitted.target]][self.actual == NEW_LABEL]

    @cached_property
    def right(self) -> float:
        return self.total(self.actual == self.predicted)

    @cached_property
    def wrong(self) -> float:
        return self.total(self.actual != self.predicted)

    @property
    def accuracy(self) -> float:
        return self.headline

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self.accuracy * self.effective_rows, self.effective_rows)

    @property
    def is_too_small(self) -> bool:
        low, high = self.interval
        return self.effective_rows < FEWEST_ROWS or high - low > WIDEST_INTERVAL

    @property
    def balanced_accuracy(self) -> float:
        """The mean recall of the classes that these rows hold."""
        return float(self.per_class["recall"].mean())

    @cached_property
    def confusion(self) -> pd.DataFrame:
        """Actual classes down, predicted across. Classes never trained on follow the others, as rows only."""
        classes, labelled = self.fitted.classes, self.labelled
        new_codes, new_classes = to_sorted_codes(self.new_labels)
        used, new_codes = np.unique(new_codes, return_inverse=True)
        names = [*classes, *(new_classes[code] for code in used)]
        actual = self.actual.astype(np.intp)
        actual[actual == NEW_LABEL] = len(classes) + new_codes
        cells = actual * len(classes) + self.predicted
        weights = None if self.weights is None else self.weights[labelled]
        counts = np.bincount(cells[labelled], weights, len(names) * len(classes))
        index, columns = pd.Index(names, name="actual"), pd.Index(classes, name="predicted")
        return pd.DataFrame(counts.reshape(len(names), -1), index=index, columns=columns)

    @cached_property
    def per_class(self) -> pd.DataFrame:
        """`rows`, `predicted`, `right`, `precision`, `recall` and `f1`. A share of no rows is NaN."""
        counts = self.confusion.to_numpy()
        counts = np.pad(counts, [(0, 0), (0, len(counts) - counts.shape[1])])
        totals = {"rows": counts.sum(axis=1), "predicted": counts.sum(axis=0), "right": counts.diagonal()}
        table = pd.DataFrame(totals, index=self.confusion.index.rename("class"))
        return table.assign(
            precision=table["right"] / table["predicted"],
            recall=table["right"] / table["rows"],
            f1=2 * table["right"] / (table["rows"] + table["predicted"]),
        )

    @property
    def has_roc(self) -> bool:
        return len(self.fitted.classes) == 2 and bool((self.actual == 0).any() and (self.actual == 1).any())

    def roc(self, positive: Value | None = None) -> Roc:
        """One class against the rest. `positive` is the model's own unless given, or else the rarest."""
        segments, positive = self.segments(positive), ranking.class_of_interest(self.fitted, positive)
        if (auc := ranking.auc(segments)) is None:
            raise DataError(f"An ROC curve needs test rows of both {positive!r} and another class.")
        return Roc(positive, *ranking.roc_points(segments), auc)

    def auc(self, positive: Value | None = None) -> float | None:
        """The chance that a row of the class ranks above another row. None unless these rows hold both."""
        return ranking.auc(self.segments(positive))

    def segments(self, positive: Value | None = None) -> pd.DataFrame:
        """`gains`, without the rules in words. A row of a class that training never saw is not a case."""
        number = ranking.interest_number(self.fitted, positive)
        return ranking.segments(self.fitted, number, self._by_node(self.labelled), self._by_node(self.actual == number))

    def _by_node(self, rows: np.ndarray) -> np.ndarray:
        weights = None if self.weights is None else self.weights[rows]
        return np.bincount(self.stops[rows], weights, len(self.fitted.tree))

    def gains(self, positive: Value | None = None) -> pd.DataFrame:
        """These rows by segment, likeliest first, with each one's rate, its lift and the running shares.

        `positive` is the class to find: the model's own unless given, or else the rarest. The model's `probability`
        sets the order. `rows`, `cases`, `rate`, `lift`, `share of rows` and `share found` come from these rows.
        """
        table = self.segments(positive)
        table.insert(2, "if", rule_texts(self.fitted, table["node"].tolist()))
        return table

    def calibration(self, positive: Value | None = None) -> pd.DataFrame:
        """The `predicted` and the `observed` rate of the class, in at most ten groups of `rows`."""
        return ranking.calibration(self.segments(positive))

    def at_cutoff(self, cutoff: float | None = None, positive: Value | None = None) -> ranking.Outcomes:
        """The cases `found` and `missed`, the `false_alarms` and the rows `rightly_passed`, and their `cost`.

        A row is picked where its probability is at least `cutoff`, or without one, where the model answers the class.
        """
        table, number = self.segments(positive), ranking.interest_number(self.fitted, positive)
        picked = self.fitted.tree.answers[table["node"]] == number if cutoff is None else table["probability"] >= cutoff
        return ranking.outcomes(table, np.asarray(picked))

    def brier(self, positive: Value | None = None) -> float:
        """The mean squared error of the class's probability. Lower is better."""
        table = self.segments(positive)
        chance, cases = table["probability"], table["cases"]
        return float((cases * (1 - chance) ** 2 + (table["rows"] - cases) * chance**2).sum() / self.n)

    def _own_notes(self) -> list[str]:
        table, notes = self.per_class, []
        names, is_new = table.index.tolist(), np.arange(len(table)) >= len(self.fitted.classes)
        missed = ((table["predicted"] == 0) & (table["rows"] > 0)).to_numpy() & ~is_new
        if missed.any():
            notes.append(f"The tree never predicts {class_list(names, missed)} for these rows.")
        if is_new.any():
            notes.append(
                f"Training had no row of {class_list(names, is_new)}, which makes {count(len(self.new_labels), 'row')} "
                "wrong whatever the tree says."
            )
        return notes


def training_accuracy(fitted: FittedTree) -> float:
    """From the tree's own counts, for where its training rows are not at hand."""
    tree = fitted.tree
    return float(tree.counts.of_class(tree.answers)[tree.is_leaf].sum() / tree.counts.totals[0])
