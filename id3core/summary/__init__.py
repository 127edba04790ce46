"""What a node answers, with the words and figures for it. Text, rules, code and pictures read a node through here."""

from id3core.summary.amount import AmountSummary
from id3core.summary.base import Output, Summary
from id3core.summary.classes import ClassSummary
from id3core.tree.fitted import FittedTree

__all__ = ["AmountSummary", "ClassSummary", "Output", "Summary", "summary_of"]


def summary_of(fitted: FittedTree) -> Summary:
    """It is cheap to make, since the tree keeps the arrays that it reads."""
    return AmountSummary(fitted) if fitted.target_kind == "amount" else ClassSummary(fitted)
