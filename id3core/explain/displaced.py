"""The splits that an edit by hand pushed out of a tree with a limit on leaves."""

from id3core.explain.conditions import rule_text
from id3core.tree.fitted import FittedTree
from id3core.tree.tree import Reason
from id3core.wording import listed

MOST_NAMED = 3


def displaced_splits(before: FittedTree, after: FittedTree) -> list[int]:
    """The nodes of `after` that were splits in `before`, and are now leaves for want of room."""
    if after.settings.max_leaves is None or after.settings.edits == before.settings.edits:
        return []
    found = []
    same_nodes = [(0, 0)]
    while same_nodes:
        old, new = same_nodes.pop()
        if not before.tree.is_split[old]:
            continue
        if after.tree.reason[new] == Reason.MAX_LEAVES:
            found.append(new)
        elif after.tree.is_split[new]:
            children = zip(before.tree.children(old), after.tree.children(new), strict=False)
            same_nodes += [pair for pair in children if _rule(before, pair[0]) == _rule(after, pair[1])]
    return sorted(found)


def displaced_note(before: FittedTree, after: FittedTree) -> str:
    """What to tell someone who has just edited the tree. It is empty if no split was lost."""
    nodes = displaced_splits(before, after)
    if not nodes:
        return ""
    places = listed([f"“{rule_text(after, node)}”" for node in nodes], most=MOST_NAMED)
    what = "the split below" if len(nodes) == 1 else "the splits below"
    return (
        f"To stay within {after.settings.max_leaves} leaves, this edit removed {what} {places}. "
        "Raise the limit on leaves to keep both."
    )


def _rule(fitted: FittedTree, node: int) -> str:
    return rule_text(fitted, node, exact=True)
