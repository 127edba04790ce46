"""Parts of a node's summary, for callers that need only one."""

from id3core.summary import ClassSummary, summary_of
from id3core.tree.fitted import FittedTree


def rate_text(fitted: FittedTree, node: int) -> str:
    return ClassSummary(fitted).rate_text(node) if fitted.tree.rule.positive is not None else ""


def answer_note(fitted: FittedTree, node: int, held_back: bool = True) -> str:
    summary = summary_of(fitted)
    return summary.note(node) if held_back else summary.own_note(node)


def probability_note(fitted: FittedTree) -> str:
    return summary_of(fitted).tree_note()
