"""A small tree drawn as nested boxes. It is plain HTML, so it prints, follows the theme and needs no Graphviz."""

from collections.abc import Mapping
from html import escape
from typing import NamedTuple

import numpy as np

from id3core.explain.conditions import Wording
from id3core.summary import summary_of
from id3core.tree.branches import Branch
from id3core.tree.fitted import FittedTree
from id3core.wording import count

MOST_ACROSS = 8  # a tree with more leaves is drawn on its side
MOST_LEAVES, MOST_LEVELS = 40, 5  # what fits a page that way
MOST_VALUES = 3  # named in one label


class Box(NamedTuple):
    title: str
    detail: str
    style: str  # a class in drawing.css


def drawing_html(fitted: FittedTree, stand_ins: Mapping[int, Box]) -> str:
    """A node in `stand_ins` is drawn as that box, with nothing below it."""
    drawing = _Drawing(fitted, stand_ins)
    tree = drawing.node_html(0, "")
    layout = "downwards" if drawing.n_ends <= MOST_ACROSS else "sideways"
    return f'<div class="scroll"><div class="drawing {layout}">{tree}</div></div>'


def top_of_tree_html(fitted: FittedTree) -> str:
    """As many levels as fit a page. Empty if the first does not."""
    tree = fitted.tree
    n_branches = np.diff(tree.first_child) + fitted.n_empty_branches
    added_by_level = np.bincount(tree.depths, (n_branches - 1) * tree.is_split)
    n_ends = 1 + added_by_level.cumsum()  # with the splits down to each level opened
    n_levels = min(int(n_ends.searchsorted(MOST_LEAVES, "right")), MOST_LEVELS)
    if not n_levels:
        return ""
    closed = np.flatnonzero(tree.is_split & (tree.depths == n_levels)).tolist()
    boxes = {node: Box("…", count(fitted.subtree_sizes[node], "node"), "hidden") for node in closed}
    return drawing_html(fitted, boxes)


class _Drawing:
    def __init__(self, fitted: FittedTree, stand_ins: Mapping[int, Box]) -> None:
        self._fitted, self._stand_ins = fitted, stand_ins
        self._wording = Wording(fitted, MOST_VALUES, exact=True)
        self._summary = summary_of(fitted)
        self.n_ends = 0

    def node_html(self, node: int, label: str) -> str:
        if node in self._stand_ins:
            return self._end_html(label, self._stand_ins[node])
        if not self._fitted.tree.is_split[node]:
            return self._end_html(label, Box(self._summary.answer_text(node), self._summary.figures(node), "leaf"))
        question = Box(self._fitted.column_at(node).name, self._summary.split_figures(node), "split")
        branches = "".join(self._branch_html(node, branch) for branch in self._wording.branches.at(node))
        return f'<div class="subtree">{_box_html(label, question)}<div class="branches">{branches}</div></div>'

    def _branch_html(self, node: int, branch: Branch) -> str:
        label = self._wording.label(node, branch)
        if branch.child is None:
            return self._end_html(label, Box(self._summary.answer_text(node), "no rows", "leaf empty"))
        return self.node_html(branch.child, label)

    def _end_html(self, label: str, box: Box) -> str:
        self.n_ends += 1
        return f'<div class="subtree">{_box_html(label, box)}</div>'


def _box_html(label: str, box: Box) -> str:
    words = f"<strong>{escape(box.title)}</strong><small>{escape(box.detail)}</small>"
    return f'<div class="node"><div class="label">{escape(label)}</div><div class="box {box.style}">{words}</div></div>'
