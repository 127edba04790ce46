"""What the explorer, the pictures and the overview all show of a node."""

import numpy as np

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


def question(name: str) -> str:
    """A column's name as a node asks it. A survey's columns are questions already."""
    return name if name.rstrip().endswith(("?", "？", "؟")) else f"{name}?"


def largest_branches(tree: Tree, branches: list[Branch], limit: int) -> list[Branch]:
    """The branches with most rows, in their own order."""
    if len(branches) <= limit:
        return branches
    children = np.array([-1 if branch.child is None else branch.child for branch in branches])
    rows = np.where(children < 0, 0, tree.stats.totals[children])
    return [branches[at] for at in np.sort(np.argsort(-rows, kind="stable")[:limit])]


def leaves_per_empty_branch(fitted: FittedTree, node: int) -> int:
    """Very many empty branches are drawn as one."""
    n_empty = int(fitted.n_empty_branches[node])
    return n_empty if n_empty > MOST_EMPTY else 1


def n_drawn_branches(fitted: FittedTree, node: int) -> int:
    n_empty = int(fitted.n_empty_branches[node]) // leaves_per_empty_branch(fitted, node)
    return len(fitted.tree.children(node)) + n_empty
