"""Numbers for a tree's empty branches, which it counts and draws but does not store. They follow its stored nodes."""

from id3core.explain.conditions import Wording
from id3core.tree.branches import Branch, Branches
from id3core.tree.fitted import FittedTree


def empty_branch_numbered(fitted: FittedTree, number: int) -> tuple[int, Branch]:
    """The node above it, and the branch."""
    ends = fitted.n_empty_branches.cumsum(dtype=int) + len(fitted.tree)
    parent = int(ends.searchsorted(number, "right"))
    place = number - _first_number(fitted, parent)
    branches = _empty_branches(fitted, parent)
    return parent, branches[min(place, len(branches) - 1)]  # very many are given as one


def empty_branch_labelled(fitted: FittedTree, node: int, label: str) -> int | None:
    """The number of the node's empty branch with this label, if it has one."""
    wording = Wording(fitted)
    labels = [wording.label(node, branch) for branch in _empty_branches(fitted, node)]
    return _first_number(fitted, node) + labels.index(label) if label in labels else None


def _first_number(fitted: FittedTree, node: int) -> int:
    return len(fitted.tree) + int(fitted.n_empty_branches[:node].sum())


def _empty_branches(fitted: FittedTree, node: int) -> list[Branch]:
    return [branch for branch in Branches.of(fitted).at(node) if branch.child is None]
