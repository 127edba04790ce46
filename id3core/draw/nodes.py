"""What the explorer, the pictures and the overview all show of a node."""

import numpy as np

from id3core.draw.palette import RateScale
from id3core.tree.branches import MOST_EMPTY, Branch
from id3core.tree.fitted import FittedTree
from id3core.tree.tree import Tree

MOST_CLASSES = 30  # A node or a legend names this many classes, and counts the others together.


def percent(share: float) -> str:
    """A whole percentage. Only all rows read 100%, and only none 0%."""
    text = f"{share:.0%}"
    if text == "100%" and share < 1 - 1e-9:
        return ">99%"
    return "<1%" if text == "0%" and share > 1e-9 else text


def rate_scale(tree: Tree) -> RateScale | None:
    """None without a class of interest."""
    positive = tree.rule.positive
    return None if positive is None else RateScale(float(tree.counts[0][positive] / tree.counts.totals[0]))


class NodeFigures:
    """The figures of each node. They are about the class of interest if there is one, and else about its answer."""

    def __init__(self, fitted: FittedTree) -> None:
        tree = self._tree = fitted.tree
        self.positive = tree.rule.positive
        about = tree.answers if self.positive is None else self.positive
        self.rows = tree.counts.totals
        self.rates = tree.counts.of_class(about) / np.where(self.rows > 0, self.rows, 1)
        self.is_adjusted = bool(tree.rule.shrinkage) or tree.class_weights is not None
        self._probabilities = tree.share_of(about) if self.is_adjusted else self.rates
        self.scale = rate_scale(tree)
        self.edited = {tree.follow(wish.path) for wish in fitted.settings.wishes}

    def lift(self, node: int) -> str:
        return f"lift {self.rates[node] / self.rates[0]:.1f}"

    def probability(self, node: int) -> str:
        """Empty where it would only repeat the rate in the counts."""
        if not self.is_adjusted:
            return ""
        text = percent(self._probabilities[node])
        return "" if text == percent(self.rates[node]) else f"probability {text}"

    def counts(self, node: int) -> list[tuple[int, float]]:
        """The classes at a node with their amounts. Of many, the largest, its answer and the class of interest."""
        counts = self._tree.counts
        items = slice(counts.starts[node], counts.starts[node + 1])
        classes, amounts = counts.classes[items], counts.amounts[items]
        if len(classes) > MOST_CLASSES:
            is_named = (classes == self._tree.answers[node]) | (classes == self.positive)
            kept = np.sort(np.lexsort((-amounts, ~is_named))[:MOST_CLASSES])
            classes, amounts = classes[kept], amounts[kept]
        return list(zip(classes.tolist(), amounts.tolist(), strict=True))


def largest_branches(tree: Tree, branches: list[Branch], limit: int) -> list[Branch]:
    """The branches with most rows, in their own order."""
    if len(branches) <= limit:
        return branches
    children = np.array([-1 if branch.child is None else branch.child for branch in branches])
    rows = np.where(children < 0, 0, tree.counts.totals[children])
    return [branches[at] for at in np.sort(np.argsort(-rows, kind="stable")[:limit])]


def leaves_per_empty_branch(fitted: FittedTree, node: int) -> int:
    """Very many empty branches are drawn as one."""
    n_empty = int(fitted.n_empty_branches[node])
    return n_empty if n_empty > MOST_EMPTY else 1


def n_drawn_branches(fitted: FittedTree, node: int) -> int:
    n_empty = int(fitted.n_empty_branches[node]) // leaves_per_empty_branch(fitted, node)
    return len(fitted.tree.children(node)) + n_empty
