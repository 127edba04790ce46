"""How well a tree answers rows whose classes are known."""

from dataclasses import dataclass, field
from functools import cached_property
from math import sqrt
from statistics import NormalDist

import numpy as np
import pandas as pd

from id3core.data.cells import Value, to_sorted_codes
from id3core.errors import DataError
from id3core.evaluate import ranking
from id3core.evaluate.notes import class_list, unlabelled_note
from id3core.explain.conditions import rule_texts
from id3core.tree.fitted import NEW_LABEL, NO_LABEL, FittedTree, HoldsTree, Rows, as_table, fitted_of
from id3core.wording import count

Z_95 = NormalDist().inv_cdf(0.975)
# A test is called too small when it has fewer rows than this, or its interval is wider.
FEWEST_ROWS, WIDEST_INTERVAL = 30, 0.2


@dataclass(frozen=True, eq=False)
class Roc:
    """Points run from (0, 0) to (1, 1). Each calls a row positive when its share is at least the threshold."""

    positive: Value
    false_positive_rate: np.ndarray
    true_positive_rate: np.ndarray
    thresholds: np.ndarray
    auc: float


@dataclass(frozen=True, eq=False)
class Score:
    """Arrays have one item per row given. Rows without a class are in no figure, and a row counts by its weight."""

    fitted: FittedTree
    stops: np.ndarray = field(repr=False)  # the node that answers
    actual: np.ndarray = field(repr=False)  # an index into `fitted.classes`, NO_LABEL or NEW_LABEL
    new_labels: pd.Series = field(repr=False)  # the class cells of the rows that have NEW_LABEL
    weights: np.ndarray | None = field(default=None, repr=False)

    @cached_property
    def predicted(self) -> np.ndarray:
        """Indexes into `fitted.classes`."""
        return self.fitted.tree.answers.take(self.stops)

    @cached_property
    def amounts(self) -> np.ndarray:
        """What each row counts for: its weight or 1, and 0 without a class."""
        labelled = self.actual != NO_LABEL
        return labelled if self.weights is None else labelled * self.weights

    def total(self, rows: np.ndarray) -> float:
        """The amount of the rows under a mask. It is an int where it is whole."""
        amount = np.count_nonzero(rows & self.amounts) if self.weights is None else round(self.amounts @ rows, 9)
        return int(amount) if amount == int(amount) else float(amount)

    @cached_property
    def n(self) -> float:
        return self.total(self.actual != NO_LABEL)

    @cached_property
    def n_rows(self) -> int:
        """The rows that count, whatever their weights."""
        return int(np.count_nonzero(self.amounts))

    @cached_property
    def effective_rows(self) -> float:
        """How many rows of equal weight would say as much as these (Kish's effective sample size)."""
        return self.n if self.weights is None else self.n**2 / float(np.square(self.amounts).sum())

    @cached_property
    def right(self) -> float:
        return self.total(self.actual == self.predicted)

    @cached_property
    def wrong(self) -> float:
        return self.total(self.actual != self.predicted)

    @property
    def accuracy(self) -> float:
        return self.right / self.n

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self.accuracy * self.effective_rows, self.effective_rows)

    @property
    def is_too_small(self) -> bool:
        low, high = self.interval
        return self.effective_rows < FEWEST_ROWS or high - low > WIDEST_INTERVAL

    @cached_property
    def commonest(self) -> int:
        """The index of the commonest training class."""
        return int(self.fitted.tree.counts[0].argmax())

    @cached_property
    def baseline(self) -> float:
        """The accuracy of always guessing the commonest training class."""
        return self.total(self.actual == self.commonest) / self.n

    @property
    def balanced_accuracy(self) -> float:
        """The mean recall of the classes that these rows hold."""
        return float(self.per_class["recall"].mean())

    @cached_property
    def confusion(self) -> pd.DataFrame:
        """Actual classes down, predicted across. Classes never trained on follow the others, as rows only."""
        classes, labelled = self.fitted.classes, self.actual != NO_LABEL
        new_codes, new_classes = to_sorted_codes(self.new_labels)
        used, new_codes = np.unique(new_codes, return_inverse=True)
        names = [*classes, *(new_classes[code] for code in used)]
        actual = self.actual.astype(np.intp)
        actual[actual == NEW_LABEL] = len(classes) + new_codes
        cells, weights = (
            actual * len(classes) + self.predicted,
            None if self.weights is None else self.weights[labelled],
        )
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
        """One class against the rest. `positive` is the model's own unless given, or else the second of two."""
        classes = self.fitted.classes
        if positive is None and self.fitted.tree.rule.positive is None:
            if len(classes) != 2:
                raise DataError("An ROC curve needs a tree with two classes, or a class to set against the rest.")
            positive = classes[1]
        number = ranking.interest_number(self.fitted, positive)
        segments = self._segments(number, self.actual >= 0)
        if (auc := ranking.auc(segments)) is None:
            raise DataError(f"An ROC curve needs test rows of both {classes[number]!r} and another class.")
        return Roc(classes[number], *ranking.roc_points(segments), auc)

    def auc(self, positive: Value | None = None) -> float | None:
        """The chance that a row of the class ranks above another row. None unless these rows hold both."""
        return ranking.auc(self._segments(ranking.interest_number(self.fitted, positive), self.actual >= 0))

    def segments(self, positive: Value | None = None) -> pd.DataFrame:
        """`gains`, without the rules in words."""
        return self._segments(ranking.interest_number(self.fitted, positive), self.actual != NO_LABEL)

    def _segments(self, number: int, rows: np.ndarray) -> pd.DataFrame:
        def by_node(rows: np.ndarray) -> np.ndarray:
            weights = None if self.weights is None else self.weights[rows]
            return np.bincount(self.stops[rows], weights, len(self.fitted.tree))

        return ranking.segments(self.fitted, number, by_node(rows), by_node(self.actual == number))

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

    @cached_property
    def fallbacks(self) -> int:
        """How many rows stopped at a split that has no branch for their value."""
        return int(np.count_nonzero(self.fitted.tree.is_split.take(self.stops) & (self.actual != NO_LABEL)))

    @cached_property
    def notes(self) -> tuple[str, ...]:
        table, (low, high), notes = self.per_class, self.interval, []
        names, is_new = table.index.tolist(), np.arange(len(table)) >= len(self.fitted.classes)
        if self.is_too_small:
            notes.append(
                f"A test of {count(self.n_rows, 'row')} is too small to trust: the true accuracy could be anywhere "
                f"from {low:.0%} to {high:.0%}. Cross-validation tests every row."
            )
        if (missed := ((table["predicted"] == 0) & (table["rows"] > 0)).to_numpy() & ~is_new).any():
            notes.append(f"The tree never predicts {class_list(names, missed)} for these rows.")
        if is_new.any():
            notes.append(
                f"Training had no row of {class_list(names, is_new)}, which makes {count(len(self.new_labels), 'row')} "
                "wrong whatever the tree says."
            )
        if self.fallbacks:
            notes.append(
                f"{count(self.fallbacks, 'row')} reached a split with no branch for the value, and took its majority."
            )
        if unlabelled := int(np.count_nonzero(self.actual == NO_LABEL)):
            notes.append(unlabelled_note(unlabelled))
        return tuple(notes)


def score(model: FittedTree | HoldsTree, rows: Rows) -> Score:
    """How well a model answers rows that hold their true classes: `accuracy`, `confusion`, `gains()` and more.

    Give rows that it did not train on. A model with `weights` counts each row by that column, if the rows have it.
    """
    fitted = fitted_of(model)
    table = as_table(rows)
    actual = fitted.label_codes(table)
    labels = table[fitted.find_columns(table)[fitted.target]]
    return Score(fitted, fitted.route(table), actual, labels[actual == NEW_LABEL], fitted.row_weights(table))


def training_accuracy(fitted: FittedTree) -> float:
    """From the tree's own counts, for where its training rows are not at hand."""
    tree = fitted.tree
    return float(tree.counts.of_class(tree.answers)[tree.is_leaf].sum() / tree.counts.totals[0])


def wilson_interval(right: float, n: float) -> tuple[float, float]:
    """The 95% interval for a share. Unlike the plain normal one, it stays honest near 0 and 1."""
    middle = (right + Z_95**2 / 2) / (n + Z_95**2)
    half = Z_95 * sqrt(right * (n - right) / n + Z_95**2 / 4) / (n + Z_95**2)
    return 0.0 if right == 0 else middle - half, 1.0 if right == n else middle + half
