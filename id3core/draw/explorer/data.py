"""The part of a tree that is sent to the explorer, as JSON."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from id3core.draw.faces import Faces, Record, faces_of
from id3core.draw.nodes import largest_branches, leaves_per_empty_branch, n_drawn_branches, question
from id3core.explain.conditions import ROOT_RULE, VALUES_ON_SCREEN, Wording
from id3core.explain.reasons import EMPTY_BRANCH, cut_summary, leaf_reason
from id3core.learn.grow.best_first import split_gains, split_order
from id3core.tree.branches import Branch, Branches
from id3core.tree.fitted import FittedTree
from id3core.tree.tree import NodeStats

NODE_BUDGET = 1_000
FETCH_BUDGET = 100
MAX_BRANCHES = 2_000
MAX_STEPS = 500


class Remark(NamedTuple):
    """Something more to say about a node."""

    brief: str  # a line on its card
    full: str  # a sentence among its details


def explorer_json(
    fitted: FittedTree,
    *,
    budget: int = NODE_BUDGET,
    wanted: Sequence[int] = (),
    lit: int | None = None,
    test_counts: NodeStats | None = None,
    remarks: Mapping[int, Remark] | None = None,
    with_rules: bool = False,
) -> str:
    """About `budget` nodes from the top of the tree, and the way to and a little below each `wanted` or `lit` node.

    `test_counts` are the test rows that pass through each node.
    """
    tree = fitted.tree
    part = _Part(fitted)
    part.add_levels(np.zeros(1, int), tree.is_split, budget)
    has_children = np.diff(tree.first_child) > 0
    part.add_levels(part.nodes(), has_children & ~tree.is_split, budget // 2)
    gains = split_gains(tree, fitted.settings.criterion)
    steps = part.add(islice(split_order(tree, gains), MAX_STEPS), budget // 2)
    for node in [*wanted, *([] if lit is None else [lit])]:
        part.add_path(node)
        part.add_levels(np.array([node]), has_children, FETCH_BUDGET)
    faces = faces_of(fitted)
    records = _records(part, faces, with_rules)
    _add_sizes(fitted, records)
    _add_steps(faces, records, steps, gains)
    if test_counts is not None:
        _add_test_errors(faces, records, test_counts)
    for node, remark in (remarks or {}).items():
        if node in records:
            records[node]["remark"] = remark
    data = faces.tree_record() | {
        "fingerprint": fitted.fingerprint,
        "target": fitted.target,
        "nodes": list(records.values()),
        "steps": steps,
        "splits": int(tree.is_split.sum()),
        "ghosts": int(len(tree) - tree.live.sum()),
        "tested": test_counts is not None,
        "lit": lit,
    }
    # Without a "<", the text is safe inside a script element.
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


class _Part:
    """The nodes whose branches are sent."""

    def __init__(self, fitted: FittedTree) -> None:
        self.fitted, self.tree = fitted, fitted.tree
        self.parents: set[int] = set()
        self.needed: set[int] = set()  # sent even if they are among the smallest of very many branches
        self.size = 0

    def nodes(self) -> np.ndarray:
        return np.array([0, *(child for node in sorted(self.parents) for child in self.tree.children(node))])

    def add(self, parents: Iterable[int], budget: float) -> list[int]:
        """Takes parents until they have brought `budget` new nodes, and gives those taken."""
        taken, limit = [], self.size + budget
        for node in parents:
            if self.size >= limit:
                break
            taken.append(node)
            if node not in self.parents:
                self.parents.add(node)
                self.needed.add(node)
                self.size += n_drawn_branches(self.fitted, node)
        return taken

    def add_path(self, node: int) -> None:
        self.add(self.tree.path(node)[:-1], np.inf)
        self.needed.add(node)

    def add_levels(self, nodes: np.ndarray, may_open: np.ndarray, budget: int) -> None:
        self.add(self._largest_by_level(nodes, may_open), budget)

    def _largest_by_level(self, nodes: np.ndarray, may_open: np.ndarray) -> Iterator[int]:
        while len(nodes := nodes[may_open[nodes]]):
            parents = nodes[np.argsort(-self.tree.stats.totals[nodes], kind="stable")].tolist()
            yield from parents
            nodes = np.array([child for node in parents for child in self.tree.children(node)])

    def branches(self, node: int) -> list[Branch]:
        branches = Branches.of(self.fitted).at(node)
        kept = set(largest_branches(self.tree, branches, MAX_BRANCHES))
        return [branch for branch in branches if branch in kept or branch.child in self.needed]


def _records(part: _Part, faces: Faces, with_rules: bool) -> dict[int | str, Record]:
    """By id, parents first. An empty branch has no node number, so its id is a string."""
    fitted = part.fitted
    wording = Wording(fitted, VALUES_ON_SCREEN)
    records: dict[int | str, Record] = {0: _node_record(faces, 0)}
    rules = {0: ROOT_RULE}
    for parent in sorted(part.parents):
        for branch in part.branches(parent):
            child = branch.child
            record = _empty_record(faces, parent, branch) if child is None else _node_record(faces, child)
            record |= {"parent": parent, "label": wording.label(parent, branch)}
            if with_rules:
                rule = rules[record["id"]] = wording.after(rules[parent], parent, branch)
                record["rule"] = rule.conditions
            else:
                record["condition"] = wording.condition(parent, branch)
            records[record["id"]] = record
    return records


def _node_record(faces: Faces, node: int) -> Record:
    fitted, tree = faces.fitted, faces.tree
    record = {"id": node, "rows": faces.rows.item(node)} | faces.node_record(node)
    if node in faces.edited:
        record["edited"] = True
    if children := tree.children(node):
        name = fitted.column_at(node).name
        record |= {"column": name, "question": question(name), "branches": n_drawn_branches(fitted, node)}
    if not tree.live[node]:
        record["ghost"] = True
    if children and not tree.is_split[node] and (cut := cut_summary(fitted, node)):
        record["cut"] = cut
    if tree.is_leaf[node] or "cut" in record:
        record["why"] = leaf_reason(fitted, node)
    return record


def _empty_record(faces: Faces, parent: int, branch: Branch) -> Record:
    """`empty` is the number of leaves that it stands for."""
    n_leaves = leaves_per_empty_branch(faces.fitted, parent)
    record = {"id": f"{parent}:{branch.runs[0][0]}", "rows": 0, "empty": n_leaves, "why": EMPTY_BRANCH}
    return record | faces.empty_record(parent)


def _add_fields(records: dict[int | str, Record], **arrays: np.ndarray) -> None:
    """Copy each node's entry from arrays over the whole tree."""
    nodes = [node for node in records if isinstance(node, int)]
    for name, array in arrays.items():
        for node, value in zip(nodes, array[nodes].tolist(), strict=True):
            records[node][name] = value


def _add_sizes(fitted: FittedTree, records: dict[int | str, Record]) -> None:
    """How many real nodes, and how many ghosts, lie under each node."""
    tree = fitted.tree
    ghost = (~tree.live).astype(np.int32)
    _add_fields(records, below=fitted.subtree_sizes - tree.live, ghosts=tree.summed_upwards(ghost) - ghost)


def _add_steps(faces: Faces, records: dict[int | str, Record], steps: list[int], gains: np.ndarray) -> None:
    """Each split's turn, its gain, and the training errors or the squared error that it mends."""
    tree, settings = faces.tree, faces.fitted.settings
    losses = tree.answer_losses(tree.stats)
    records[0]["loss"] = losses.item(0)
    for step, node in enumerate(steps, 1):
        children = tree.children(node)
        mended = losses[node] - losses[children.start : children.stop].sum()
        records[node] |= {"step": step, "mended": mended.item()}
        # The nodes hold rows that were shared among branches, which the working leaves out of a gain.
        if settings.missing != "share":
            records[node]["gain"] = faces.gain_text(node, abs(gains[node]))


def _add_test_errors(faces: Faces, records: dict[int | str, Record], passing: NodeStats) -> None:
    """The test rows through each real node, and how wrong the tree goes on to be about them."""
    losses = faces.tree.subtree_losses(passing)
    for node, record in records.items():
        if isinstance(node, int) and "ghost" not in record:
            record |= faces.test_record(passing.totals.item(node), losses.item(node))
