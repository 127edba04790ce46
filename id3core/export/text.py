"""The tree as indented text."""

from id3core.explain.conditions import condition_text
from id3core.export.code.branching import Branching
from id3core.learn.extra.rows import extra_rows_note
from id3core.tree.branches import runs_of
from id3core.tree.fitted import FittedTree


def to_text(fitted: FittedTree, max_depth: int | None = None) -> str:
    """One line per node, depth first. A split at `max_depth` says how many nodes it hides."""
    tree, branching = fitted.tree, Branching(fitted)
    rows, right = tree.counts.sum(axis=1).tolist(), tree.counts[range(len(tree)), tree.answers].tolist()
    majority, labels = tree.answers.tolist(), [one_line(str(label)) for label in fitted.classes]
    hidden = fitted.subtree_sizes - 1
    worded: dict[tuple[int, tuple[int, ...]], str] = {}
    lines = []
    # Each is a node (None for an empty branch), its parent, its depth, its line's start and its children's indent.
    waiting: list[tuple[int | None, int, int, str, str]] = [(0, 0, 0, one_line(fitted.target), "")]
    while waiting:
        node, parent, depth, start, indent = waiting.pop()
        if node is None:
            lines.append(f"{start} → {labels[majority[parent]]} (no rows; fallback)")
            continue
        answer = f"{start} → {labels[majority[node]]} ({right[node]:,} of {rows[node]:,})"
        if not branching.is_split[node]:
            lines.append(answer)
        elif max_depth is not None and depth >= max_depth:
            lines.append(f"{answer} … {hidden[node]:,} more nodes")
        else:
            lines.append(f"{start} ({rows[node]:,} rows)")
            index, fork, stem = branching.column[node], "└─ ", "   "
            for child, codes in reversed(branching.with_empty(node)):
                if (index, codes) not in worded:
                    column = fitted.columns[index]
                    worded[index, codes] = one_line(condition_text(column, runs_of(codes)))
                waiting.append((child, node, depth + 1, indent + fork + worded[index, codes], indent + stem))
                fork, stem = "├─ ", "│  "
    return "\n".join(filter(None, [*lines, extra_rows_note(fitted.settings)]))


def one_line(text: str) -> str:
    """Line breaks and other control characters as escapes, so that users' text cannot leave its line."""
    return text if text.isprintable() else "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
