"""The tree as indented text."""

from collections.abc import Callable
from functools import cache

from id3core.explain.answers import held_back_note, probability_note, rate_text
from id3core.explain.conditions import Wording
from id3core.learn.extra.rows import extra_rows_note
from id3core.tree.fitted import FittedTree
from id3core.wording import amount, count


def to_text(fitted: FittedTree, max_depth: int | None = None) -> str:
    """One line per node, depth first. A split at `max_depth` says how many nodes it hides."""
    tree, wording, more = fitted.tree, Wording(fitted), _more_figures(fitted)
    rows, right = tree.counts.totals.tolist(), tree.counts.of_class(tree.answers).tolist()
    answers, labels = tree.answers.tolist(), [one_line(str(label)) for label in fitted.classes]
    figure, is_split = cache(amount), wording.branches.is_split
    lines = []
    # Each is a node (None for an empty branch), its parent, its depth, its line's start and its children's indent.
    waiting: list[tuple[int | None, int, int, str, str]] = [(0, 0, 0, one_line(fitted.target), "")]
    while waiting:
        node, parent, depth, start, indent = waiting.pop()
        if node is None:
            lines.append(f"{start} → {labels[answers[parent]]} (no rows; fallback)")
        elif is_split[node] and (max_depth is None or depth < max_depth):
            lines.append(f"{start} ({count(rows[node], 'row')}{more(node)})")
            fork, stem = "└─ ", "   "
            for branch in reversed(wording.branches.at(node)):
                condition = one_line(wording.condition(node, branch))
                waiting.append((branch.child, node, depth + 1, indent + fork + condition, indent + stem))
                fork, stem = "├─ ", "│  "
        else:
            hidden = f" … {count(fitted.subtree_sizes[node] - 1, 'more node')}" if is_split[node] else ""
            figures = f"{figure(right[node])} of {figure(rows[node])}{more(node)}"
            lines.append(f"{start} → {labels[answers[node]]} ({figures}){hidden}")
    notes = [probability_note(fitted), held_back_note(fitted), extra_rows_note(fitted.settings)]
    return "\n".join([*lines, *map(one_line, filter(None, notes))])


def _more_figures(fitted: FittedTree) -> Callable[[int], str]:
    """What follows a node's counts: the class of interest's rate, and a probability that the counts do not give."""
    tree, positive = fitted.tree, fitted.tree.rule.positive
    shares = tree.share_of(tree.answers if positive is None else positive) if probability_note(fitted) else None

    def text(node: int) -> str:
        if positive is None and (shares is None or tree.is_split[node]):
            return ""
        rate = "" if positive is None else f"; {one_line(rate_text(fitted, node))}"
        return rate if shares is None else f"{rate}; probability {shares[node]:.1%}"

    return text


def one_line(text: str) -> str:
    """Line breaks and other control characters as escapes, so that users' text cannot leave its line."""
    return text if text.isprintable() else "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
