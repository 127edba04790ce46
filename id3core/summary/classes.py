"""The nodes of a classification tree: a class, and how sure it is."""

import numpy as np

from id3core.data.schema import Value
from id3core.lazy import lazy
from id3core.summary.base import Output, Summary, ratio
from id3core.wording import amount, class_name, count, listed, sentences

COST_PLACES = 3
MOST_SHARES = 5_000_000  # groups times classes


def share_column(label: object) -> str:
    return f"share of {label}"


class ClassSummary(Summary):
    noun = "class"
    losses_name = "errors"
    pure_reason = "Pure: all of its training rows have one class."

    @lazy
    def _class_array(self) -> np.ndarray:
        classes = self.fitted.classes
        return np.array(classes, dtype=object if isinstance(classes[0], str) else None)

    @lazy
    def _right(self) -> np.ndarray:
        """(nodes,) The training rows of the class that each node answers."""
        return self.tree.counts.of_class(self.tree.answers)

    @lazy
    def _shown_probabilities(self) -> np.ndarray:
        """(nodes,) Of the class of interest, or else of the answer."""
        positive = self.tree.rule.positive
        return self.tree.share_of(self.tree.answers if positive is None else positive)

    @lazy
    def _is_adjusted(self) -> bool:
        return bool(self.tree_note())

    def answer(self, node: int) -> Value:
        return self.fitted.classes[self.tree.answers.item(node)]

    def predictions(self, nodes: np.ndarray) -> np.ndarray:
        return self._class_array.take(self.tree.answers.take(nodes))

    def probabilities(self, node: int) -> dict[Value, float]:
        return dict(zip(self.fitted.classes, self.tree.shares(node).tolist(), strict=True))

    def outputs(self) -> list[Output]:
        tree, positive = self.tree, self.tree.rule.positive
        outputs = [Output("probability", "probability", tree.share_of(tree.answers))]
        if positive is not None:
            name = f"probability of {self.fitted.classes[positive]}"
            outputs.append(Output("positive", name, tree.share_of(positive)))
        return outputs

    def text(self, answer: Value) -> str:
        return str(answer)

    def figures(self, node: int) -> str:
        return f"{amount(self._right.item(node))} of {amount(self.rows.item(node))}{self._more_figures(node)}"

    def split_figures(self, node: int) -> str:
        more = "" if self.tree.rule.positive is None else self._more_figures(node)
        return count(self.rows.item(node), "row") + more

    def _more_figures(self, node: int) -> str:
        """The class of interest's rate, and a probability that the counts do not give."""
        text = "" if self.tree.rule.positive is None else f"; {self.rate_text(node)}"
        return f"{text}; probability {self._shown_probabilities[node]:.1%}" if self._is_adjusted else text

    def rate_text(self, node: int) -> str:
        """The class of interest's share of a node's training rows, as in "47.0% Yes, lift 1.8". Empty without one."""
        positive, counts = self.tree.rule.positive, self.tree.counts
        if positive is None or not self.rows[node]:
            return ""
        rate = counts[node][positive] / self.rows[node]
        overall = counts[0][positive] / self.rows[0]
        lift = f", lift {rate / overall:.1f}" if overall else ""
        return f"{rate:.1%} {class_name(self.fitted.classes[positive])}{lift}"

    def support(self, node: int) -> str:
        counts = self.tree.counts[node]
        right, rows = counts[self.tree.answers[node]], counts.sum()
        if rows == 1 and counts.max() == 1:
            return f"The one training row that got this far was {self.fitted.classes[counts.argmax()]}."
        verb = "was" if right == 1 else "were"
        label = class_name(self.answer(node))
        support = f"Of the {count(rows, 'training row')} that got this far, {amount(right)} {verb} {label}"
        rate = self.rate_text(node)
        return f"{support} ({rate})." if rate else f"{support}."

    def tree_note(self) -> str:
        rule, causes = self.tree.rule, self._causes()
        notes = [f"Probabilities differ from the counts, since {causes}."] if causes else []
        if rule.positive is not None and rule.cutoff is not None:
            label, cutoff = self.fitted.classes[rule.positive], amount(100 * rule.cutoff)
            notes.append(f"The answer is {label} only where its probability is at least {cutoff}%.")
        return sentences(notes)

    def own_note(self, node: int) -> str:
        return sentences([self._probability_note(node), self._choice_note(node)])

    def loss_texts(self, losses: list[float]) -> list[str]:
        return [amount(loss, COST_PLACES) for loss in losses]

    def _causes(self) -> str:
        """Why this tree's probabilities are not the shares of its rows, to follow "since". Empty if they are."""
        causes = []
        if self.tree.class_weights is not None:
            balanced = self.fitted.settings.class_weight == "balanced"
            causes.append("every class is weighted to the same total" if balanced else "the classes are weighted")
        if self.tree.rule.shrinkage:
            causes.append("a share of few rows is pulled towards the node above (shrinkage)")
        return listed(causes)

    def _probability_note(self, node: int) -> str:
        tree, causes, rows = self.tree, self._causes(), self.rows[node]
        if not causes or not rows:
            return ""
        code = tree.answers[node] if tree.rule.positive is None else tree.rule.positive
        own = tree.counts[node][code]
        share, probability = f"{own / rows:.1%}", f"{tree.shares(node)[code]:.1%}"
        if share == probability:
            return ""
        return (
            f"{amount(own)} of {count(rows, 'row')} ({share}) are {class_name(self.fitted.classes[code])}, "
            f"but its probability is {probability}, since {causes}."
        )

    def _choice_note(self, node: int) -> str:
        """Why the answer is not simply the likeliest class."""
        classes, rule = self.fitted.classes, self.tree.rule
        shares, answer = self.tree.shares(node), self.tree.answers[node]
        likeliest = np.flatnonzero(shares >= shares.max() * (1 - 1e-12)).tolist()
        if likeliest == [answer]:
            return ""
        if rule.positive is not None and rule.cutoff is not None and rule.positive in (answer, *likeliest):
            verdict = "reaches" if answer == rule.positive else "is under"
            return (
                f"The answer is {classes[answer]}, since {classes[rule.positive]}'s probability of "
                f"{shares[rule.positive]:.1%} {verdict} the cut-off of {amount(100 * rule.cutoff)}%."
            )
        if self.tree.given_answers is not None:
            return f"The answer is {classes[answer]}, as {self.fitted.origin} gave it."
        tied = listed([classes[code] for code in likeliest], most=4)
        why = "was chosen to win ties" if answer == rule.tie else "is the first in order"
        return f"{tied} tie, and {classes[answer]} {why}."

    def training_figures(self, leaves: np.ndarray, groups: np.ndarray, answering: np.ndarray) -> dict[str, np.ndarray]:
        leaves, groups = leaves[groups >= 0], groups[groups >= 0]
        counts, positive = self.tree.counts, self.tree.rule.positive
        rows = np.bincount(groups, self.rows[leaves], len(answering))

        def share_of_rows(per_node: np.ndarray) -> np.ndarray:
            return ratio(np.bincount(groups, per_node[leaves], len(answering)), rows)

        figures = {"training accuracy": share_of_rows(self._right)}
        if positive is not None:
            figures["rate"] = share_of_rows(counts.of_class(positive))
            figures["lift"] = ratio(figures["rate"], counts[0][positive] / self.rows[0])
        if self._is_adjusted:
            mean = share_of_rows(self._shown_probabilities * self.rows)
            figures[self.outputs()[-1].name] = np.where(rows > 0, mean, self._shown_probabilities[answering])
        return figures | self._shares(leaves, groups, rows)

    def _shares(self, leaves: np.ndarray, groups: np.ndarray, rows: np.ndarray) -> dict[str, np.ndarray]:
        classes = self.fitted.classes
        if len(rows) * len(classes) > MOST_SHARES:
            return {}
        counts = self.tree.counts.take(leaves)
        table = np.zeros((len(classes), len(rows)))
        np.add.at(table, (counts.classes, groups[counts.nodes]), counts.amounts)
        return dict(zip(map(share_column, classes), ratio(table, rows), strict=True))

    def test_figures(
        self, labels: np.ndarray, weights: np.ndarray | None, groups: np.ndarray, answering: np.ndarray
    ) -> dict[str, np.ndarray]:
        rows = np.bincount(groups, weights, len(answering))

        def share_of_rows(mask: np.ndarray) -> np.ndarray:
            return ratio(np.bincount(groups, mask if weights is None else mask * weights, len(answering)), rows)

        figures = {"test accuracy": share_of_rows(labels == self.tree.answers[answering][groups])}
        if self.tree.rule.positive is not None:
            figures["test rate"] = share_of_rows(labels == self.tree.rule.positive)
        return figures

    def row_errors(self, stops: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """Probabilities show the worth of a split whose sides answer alike, which accuracy cannot."""
        tree = self.tree
        # With a class of interest only its probability counts, as one class against the rest.
        judged = slice(None) if tree.rule.positive is None else [tree.rule.positive]
        truth = labels[:, None] == np.arange(len(self.fitted.classes))[judged]
        misses = tree.shares(stops)[:, judged] - truth
        errors = np.einsum("rc,rc->r", misses, misses)
        return errors if tree.class_weights is None else errors * tree.class_weights[labels]
