"""What every part of one node's working needs to know."""

import numpy as np

from id3core.explain.conditions import branch_label
from id3core.explain.working import Candidate, Working
from id3core.export.worked.markup import MOST_TERMS, fraction, remark, terms
from id3core.tree.fitted import FittedTree
from id3core.wording import amount, count

MOST_BRANCHES = 60
MOST_CLASSES = 26
MOST_VALUES = 8  # named in one label
MEASURES = {"gini": "Gini impurity", "majority-error": "Majority error"}


class Sheet:
    def __init__(self, model: FittedTree, working: Working) -> None:
        self.model, self.working, self.settings = model, working, model.settings
        self.criterion = model.settings.criterion
        self.measure = MEASURES.get(self.criterion, "Entropy")
        self.by_ratio, self.by_test = self.criterion in ("gain-ratio", "c4.5"), self.criterion == "chi-squared"
        self.has_penalties = any(each.penalty for each in working.candidates)
        self.compared_gain = "net gain" if self.has_penalties else "gain"  # what a gain ratio's average is of
        self.weighs_classes = model.tree.class_weights is not None and not self.by_test  # a test counts plain rows
        self.size = float(working.weighted_counts.sum())
        commonest = np.argsort(-working.counts, kind="stable")[:MOST_CLASSES]
        self.present = np.sort(commonest[working.counts[commonest] > 0])
        self.classes = [model.classes[index] for index in self.present]

    def amounts(self, counts: np.ndarray) -> list[str]:
        """One for each of `classes`."""
        return [amount(each) for each in counts[self.present].tolist()]

    def by_class(self, counts: np.ndarray) -> str:
        return ", ".join(f"{label}: {text}" for label, text in zip(self.classes, self.amounts(counts), strict=True))

    def weighted(self, counts: np.ndarray) -> np.ndarray:
        return counts * self.model.tree.class_weights if self.weighs_classes else counts

    def impurity_sum(self, weighted: np.ndarray) -> str:
        """The formula with its fractions written out."""
        if self.criterion == "majority-error":
            return f"1 − {fraction(weighted.max(), weighted.sum())}"
        if self.criterion == "gini":
            return "1 " + terms([f"− {share}²" for share in _fractions(weighted)])
        return entropy_sum(weighted)

    def labels(self, candidate: Candidate) -> list[str]:
        """Those of its branches that are written out."""
        column, gaps = candidate.described, self.settings.missing != "share"
        return [branch_label(column, each.runs, MOST_VALUES, gaps=gaps) for each in candidate.branches[:MOST_BRANCHES]]


def entropy_sum(parts: np.ndarray) -> str:
    return terms([f"− {share} log₂{share}" for share in _fractions(parts)])


def _fractions(parts: np.ndarray) -> list[str]:
    """Enough of them for `terms`."""
    return [f"({fraction(part, parts.sum())})" for part in parts[parts > 1e-9][: MOST_TERMS + 1].tolist()]


def unlisted_branches(candidate: Candidate) -> str:
    hidden = len(candidate.branches) - MOST_BRANCHES
    return remark(f"The sums include {count(hidden, 'branch')} more.") if hidden > 0 else ""
