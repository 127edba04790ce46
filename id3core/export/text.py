"""The tree as indented text."""

from id3core.explain.conditions import Wording
from id3core.learn.extra.rows import extra_rows_note
from id3core.summary import summary_of
from id3core.tree.fitted import FittedTree
from id3core.wording import count


def to_text(fitted: FittedTree, max_depth: int | None = None) -> str:
    """One line per node, depth first. A split at `max_depth` says how many nodes it hides."""
    summary, wording = summary_of(fitted), Wording(fitted)
    is_split = wording.branches.is_split
    lines = []
    # Each is a node (None for an empty branch), its parent, its depth, its line's start and its children's indent.
    waiting: list[tuple[int | None, int, int, str, str]] = [(0, 0, 0, fitted.target, "")]
    while waiting:
        node, parent, depth, start, indent = waiting.pop()
        if node is None:
            lines.append(f"{start} → {summary.answer_text(parent)} (no rows; fallback)")
        elif is_split[node] and (max_depth is None or depth < max_depth):
            lines.append(f"{start} ({summary.split_figures(node)})")
            fork, stem = "└─ ", "   "
            for branch in reversed(wording.branches.at(node)):
                condition = wording.condition(node, branch)
                waiting.append((branch.child, node, depth + 1, indent + fork + condition, indent + stem))
                fork, stem = "├─ ", "│  "
        else:
            hidden = f" … {count(fitted.subtree_sizes[node] - 1, 'more node')}" if is_split[node] else ""
            lines.append(f"{start} → {summary.answer_text(node)} ({summary.figures(node)}){hidden}")
    notes = [summary.tree_note(), summary.held_back_note(), extra_rows_note(fitted.settings)]
    return "\n".join(map(one_line, [*lines, *filter(None, notes)]))


def one_line(text: str) -> str:
    """Line breaks and other control characters as escapes, so that users' text cannot leave its line."""
    return text if text.isprintable() else "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
