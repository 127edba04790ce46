"""How well a tree answers rows whose classes are known."""

from dataclasses import dataclass, field
from functools import cached_property
from math import sqrt
from statistics import NormalDist

import numpy as np
import pandas as pd

from id3core.data.cells import Value, to_sorted_codes
from id3core.errors import DataError
from id3core.evaluate.notes import class_list, unlabelled_note
from id3core.tree.fitted import NEW_LABEL, NO_LABEL, FittedTree, Rows, as_table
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
    """Arrays have one item per row given. Rows without a class are in no figure."""

    fitted: FittedTree
    stops: np.ndarray = field(repr=False)  # the node that answers
    actual: np.ndarray = field(repr=False)  # an index into `fitted.classes`, NO_LABEL or NEW_LABEL
    new_labels: pd.Series = field(repr=False)  # the class cells of the rows that have NEW_LABEL

    @cached_property
    def predicted(self) -> np.ndarray:
        """Indexes into `fitted.classes`."""
        return self.fitted.tree.answers.take(self.stops)

    @cached_property
    def n(self) -> int:
        return int(np.count_nonzero(self.actual != NO_LABEL))

    @cached_property
    def right(self) -> int:
        return int(np.count_nonzero(self.actual == self.predicted))

    @property
    def wrong(self) -> int:
        return self.n - self.right

    @property
    def accuracy(self) -> float:
        return self.right / self.n

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self.right, self.n)

    @cached_property
    def baseline(self) -> float:
        """The accuracy of always guessing the commonest training class."""
        return int(np.count_nonzero(self.actual == self.fitted.tree.counts[0].argmax())) / self.n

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
        counts = np.bincount((actual * len(classes) + self.predicted)[labelled], minlength=len(names) * len(classes))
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
        """`positive` is the second class unless given. Rows of classes never trained on take no part."""
        classes = self.fitted.classes
        if not self.has_roc:
            raise DataError("An ROC curve needs a tree with two classes, and test rows of both.")
        if positive is not None and positive not in classes:
            raise DataError(f"{positive!r} is not a class. Use {classes[0]!r} or {classes[1]!r}.")
        code, known = 1 if positive is None else classes.index(positive), self.actual >= 0
        shares, rank = np.unique(-self.fitted.tree.shares(self.stops[known])[:, code], return_inverse=True)
        is_positive = self.actual[known] == code
        false, true = (
            np.append(0, np.bincount(rank[rows], minlength=len(shares)).cumsum() / rows.sum())
            for rows in (~is_positive, is_positive)
        )
        return Roc(classes[code], false, true, np.append(np.inf, -shares), float(np.trapezoid(true, false)))

    @cached_property
    def fallbacks(self) -> int:
        """How many rows stopped at a split that has no branch for their value."""
        return int(np.count_nonzero(self.fitted.tree.is_split.take(self.stops) & (self.actual != NO_LABEL)))

    @cached_property
    def notes(self) -> tuple[str, ...]:
        table, (low, high), notes = self.per_class, self.interval, []
        names, is_new = table.index.tolist(), np.arange(len(table)) >= len(self.fitted.classes)
        if self.n < FEWEST_ROWS or high - low > WIDEST_INTERVAL:
            notes.append(
                f"A test of {count(self.n, 'row')} is too small to trust: the true accuracy could be anywhere from "
                f"{low:.0%} to {high:.0%}. Cross-validation tests every row."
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
        if unlabelled := len(self.actual) - self.n:
            notes.append(unlabelled_note(unlabelled))
        return tuple(notes)


def score(fitted: FittedTree, rows: Rows) -> Score:
    table = as_table(rows)
    actual = fitted.label_codes(table)
    labels = table[fitted.find_columns(table)[fitted.target]]
    return Score(fitted, fitted.route(table), actual, labels[actual == NEW_LABEL])


def wilson_interval(right: int, n: int) -> tuple[float, float]:
    """The 95% interval for a share. Unlike the plain normal one, it stays honest near 0 and 1."""
    middle = (right + Z_95**2 / 2) / (n + Z_95**2)
    half = Z_95 * sqrt(right * (n - right) / n + Z_95**2 / 4) / (n + Z_95**2)
    return 0.0 if right == 0 else middle - half, 1.0 if right == n else middle + half
