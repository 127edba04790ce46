"""How rows, their impurity and their losses are written: one way for classes, and one for an amount."""

import re
from abc import ABC, abstractmethod
from math import floor, log10

import numpy as np

from id3core.data.cells import number_text
from id3core.explain.pruning_sums import Losses
from id3core.explain.row_groups import AmountRows, ClassRows, RowGroup, amounts_of, classes_of, row_groups
from id3core.export.worked.markup import MOST_TERMS, PLACES, figure, fraction, terms
from id3core.summary.classes import COST_PLACES
from id3core.tree.fitted import FittedTree
from id3core.wording import amount, count

MOST_CLASSES = 26
CLASSES_WRITTEN_OUT = 3  # with more, only the node's own formula is written, and not each branch's
MOST_PLACES, LARGEST_IN_FULL = 12, 1e9  # beyond these, a figure has an exponent
IMPURITY_NAMES = {"gini": "Gini impurity", "majority-error": "Majority error"}


def notation_for(model: FittedTree, rows: RowGroup) -> "Notation":
    """For the working at a node with these rows."""
    return AmountNotation(model, rows) if isinstance(rows, AmountRows) else ClassNotation(model, classes_of(rows))


def root_notation(model: FittedTree) -> "Notation":
    """For what is said of the whole tree."""
    root = model.tree.stats.take(np.zeros(1, np.intp))
    return notation_for(model, row_groups(root, model.settings.criterion)[0])


class Notation(ABC):
    impurity_name: str
    gain_name: str
    loss_name: str
    validation_name: str  # of what `on_validation` gives
    validation_verb: str  # to stand before it
    headings: list[str]  # of `cells`

    @property
    def impurity_noun(self) -> str:
        """Its name within a sentence."""
        return self.impurity_name.lower().replace("gini", "Gini")

    @abstractmethod
    def figure(self, number: float) -> str:
        """An impurity or a gain."""

    @abstractmethod
    def loss(self, number: float) -> str:
        """Errors, a squared error or a cost."""

    @abstractmethod
    def described(self, rows: RowGroup) -> str:
        """As in "14 rows (No: 5, Yes: 9)"."""

    @abstractmethod
    def counted(self, rows: RowGroup) -> str:
        """The same, without anything that has to be worked out."""

    @abstractmethod
    def in_brief(self, rows: RowGroup) -> str:
        """For one cell of a table."""

    @abstractmethod
    def cells(self, rows: RowGroup) -> list[str]: ...

    @abstractmethod
    def node_lines(self, rows: RowGroup, of: str = "") -> list[str]:
        """The sums that lead to the impurity. `of` follows each figure's name, as in " of the known rows"."""

    @abstractmethod
    def branch_lines(self, rows: RowGroup, label: str) -> list[str]:
        """The same for a branch, where they are worth their room."""

    @abstractmethod
    def leaf_errors(self, node: int) -> str:
        """What follows a leaf's answer in a sentence."""

    @abstractmethod
    def on_validation(self, loss: float, rows: float) -> str:
        """As in "5 of 7 (71.4%)"."""

    @abstractmethod
    def leaf_price(self, price: float) -> str:
        """What cost-complexity pruning adds for each leaf."""

    @abstractmethod
    def whole_tree(self) -> str:
        """A sentence on what the leaves leave of the root's loss, where books give that."""

    def split_on_validation(self, losses: Losses) -> str:
        as_leaf, with_split = (self.on_validation(loss, losses.rows) for loss in (losses.before, losses.after))
        return f"{self.validation_name}: {as_leaf} as a leaf, and {with_split} with the split."


class ClassNotation(Notation):
    gain_name, loss_name = "Gain", "Errors"
    validation_name, validation_verb = "Right answers", "is right on"

    def __init__(self, model: FittedTree, rows: ClassRows) -> None:
        self._model = model
        self.impurity_name = IMPURITY_NAMES.get(model.settings.criterion, "Entropy")
        commonest = np.argsort(-rows.counts, kind="stable")[:MOST_CLASSES]
        self.present = np.sort(commonest[rows.counts[commonest] > 0])
        self.headings = [str(model.classes[code]) for code in self.present]

    def figure(self, number: float) -> str:
        return figure(number)

    def loss(self, number: float) -> str:
        return amount(number, COST_PLACES)

    def by_class(self, counts: np.ndarray) -> str:
        named = zip(self.headings, counts[self.present].tolist(), strict=True)
        return ", ".join(f"{label}: {amount(own)}" for label, own in named)

    def described(self, rows: RowGroup) -> str:
        counts = classes_of(rows).counts
        n_rarer = int(np.count_nonzero(np.delete(counts, self.present)))
        unlisted = f", and {count(n_rarer, 'class')} more, which the sums include" if n_rarer else ""
        return f"{count(rows.n_rows, 'row')} ({self.by_class(counts)}{unlisted})"

    def counted(self, rows: RowGroup) -> str:
        return self.described(rows)

    def in_brief(self, rows: RowGroup) -> str:
        return self.by_class(classes_of(rows).weighted_counts)

    def cells(self, rows: RowGroup) -> list[str]:
        return [amount(own) for own in classes_of(rows).counts[self.present].tolist()]

    def node_lines(self, rows: RowGroup, of: str = "") -> list[str]:
        weighted = classes_of(rows).weighted_counts
        if np.count_nonzero(weighted > 1e-9) < 2:
            return []
        return [f"{self.impurity_name}{of} = {self._formula(weighted)} = {figure(rows.impurity)}"]

    def branch_lines(self, rows: RowGroup, label: str) -> list[str]:
        return self.node_lines(rows, f" for {label}") if len(self.present) <= CLASSES_WRITTEN_OUT else []

    def leaf_errors(self, node: int) -> str:
        tree = self._model.tree
        rows = tree.counts.totals[node]
        wrong = rows - tree.counts[node][tree.answers[node]]
        return f", with {amount(wrong)} of {count(rows, 'training row')} wrong" if wrong > 1e-9 else ""

    def on_validation(self, loss: float, rows: float) -> str:
        return f"{amount(rows - loss)} of {amount(rows)} ({(rows - loss) / rows:.1%})"

    def leaf_price(self, price: float) -> str:
        return f"{price:g}"

    def whole_tree(self) -> str:
        return ""

    def _formula(self, weighted: np.ndarray) -> str:
        criterion = self._model.settings.criterion
        if criterion == "majority-error":
            return f"1 − {fraction(weighted.max(), weighted.sum())}"
        if criterion == "gini":
            return "1 " + terms([f"− {share}²" for share in _shares(weighted)])
        return entropy_formula(weighted)


def entropy_formula(parts: np.ndarray) -> str:
    return terms([f"− {share} log₂{share}" for share in _shares(parts)])


def _shares(parts: np.ndarray) -> list[str]:
    """Enough of them for `terms`."""
    first_parts = parts[parts > 1e-9][: MOST_TERMS + 1].tolist()
    return [f"({fraction(part, parts.sum())})" for part in first_parts]


class AmountNotation(Notation):
    """Figures are bare numbers, as a squared one has no unit that people use."""

    gain_name, loss_name = "Reduction", "Squared error"
    validation_name, validation_verb = "Squared error on the validation rows", "has a squared error of"

    def __init__(self, model: FittedTree, rows: AmountRows) -> None:
        self._model, self._rows = model, rows
        self._by_deviation = model.settings.criterion == "standard-deviation"
        self.impurity_name = "Standard deviation" if self._by_deviation else "Variance"
        self.headings = ["Rows", "Mean", "Squared error"]

    def figure(self, number: float) -> str:
        return _beside(number, self._rows.impurity)

    def loss(self, number: float) -> str:
        return _beside(number, self._rows.squared_error)

    def plain(self, number: float) -> str:
        """A mean or a standard deviation."""
        return _beside(number, self._rows.deviation or abs(self._rows.mean))

    def described(self, rows: RowGroup) -> str:
        own = amounts_of(rows)
        mean, deviation = self.plain(own.mean), self.plain(own.deviation)
        return f"{count(own.n_rows, 'row')} (mean {mean}, standard deviation {deviation})"

    def counted(self, rows: RowGroup) -> str:
        return count(rows.n_rows, "row")

    def in_brief(self, rows: RowGroup) -> str:
        return f"{count(rows.n_rows, 'row')}, mean {_beside(amounts_of(rows).mean, self._rows.deviation, 3)}"

    def cells(self, rows: RowGroup) -> list[str]:
        own = amounts_of(rows)
        return [amount(own.n_rows), self.plain(own.mean), self.loss(own.squared_error)]

    def node_lines(self, rows: RowGroup, of: str = "") -> list[str]:
        own = amounts_of(rows)
        if not own.squared_error:
            return []
        mean, squared_error, n_rows = self.plain(own.mean), self.loss(own.squared_error), amount(own.n_rows, 4)
        lines, squares = [], "the sum of (amount − mean)²"
        if own.listed:
            cells = [(_times(weight), _signed(number_text(number))) for number, weight in own.listed]
            total = " + ".join(f"{times}{number}" for times, number in cells)
            short_mean = _signed(re.sub(r"\.0+$|(\.\d*[1-9])0+$", r"\1", mean))  # without zeros at its end
            squares = " + ".join(f"{times}({number} − {short_mean})²" for times, number in cells)
            lines.append(f"Mean{of} = ({total}) / {n_rows} = {mean}")
        lines.append(f"Squared error{of} = {squares} = {squared_error}")
        formula = f"√({squared_error} / {n_rows})" if self._by_deviation else f"{squared_error} / {n_rows}"
        return [*lines, f"{self.impurity_name}{of} = {formula} = {self.figure(own.impurity)}"]

    def branch_lines(self, rows: RowGroup, label: str) -> list[str]:
        lines = self.node_lines(rows, f" for {label}")
        return lines if amounts_of(rows).listed else lines[-1:]

    def leaf_errors(self, node: int) -> str:
        moments = self._model.tree.moments
        rows, error = count(moments.totals[node], "training row"), moments.squared_errors[node]
        return f", with a squared error of {self.loss(error)} on {rows}" if error else ""

    def on_validation(self, loss: float, rows: float) -> str:
        return self.loss(loss)

    def leaf_price(self, price: float) -> str:
        at_root = self._model.tree.moments.squared_errors[0]
        return f"{price:g} × the root's squared error, which is {self.loss(price * at_root)}"

    def whole_tree(self) -> str:
        tree = self._model.tree
        errors = tree.moments.squared_errors
        if not tree.is_split[0]:
            return ""
        left = errors[tree.is_leaf].sum()
        share = f"{left / errors[0]:.4f} of the root's {self.loss(errors[0])}"
        return f"The whole tree leaves a squared error of {self.loss(left)} in training, which is {share}."


def _beside(number: float, scale: float, digits: int = PLACES + 1) -> str:
    """With the decimal places that give `scale` so many significant digits."""
    places = max(digits - 1 - floor(log10(scale)), 0) if scale > 0 else 0
    if places > MOST_PLACES or scale >= LARGEST_IN_FULL:
        return f"{number:.{digits}g}".replace("-", "−")
    return figure(number, places)


def _times(weight: float) -> str:
    return "" if weight == 1 else f"{amount(weight, 4)} × "


def _signed(text: str) -> str:
    """A negative number in brackets, so that it can follow a sign."""
    return f"({text.replace('-', '−')})" if text[0] in "-−" else text
