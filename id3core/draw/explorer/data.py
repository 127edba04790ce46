"""The part of a tree that is sent to the explorer, as JSON."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from id3core.draw.palette import class_colours
from id3core.explain.conditions import Conditions, branch_label, condition_text, condition_texts, narrowed
from id3core.explain.reasons import EMPTY_BRANCH, cut_summary, leaf_reason
from id3core.learn.best_first import split_gains, split_order
from id3core.tree.fitted import Branch, FittedTree
from id3core.tree.tree import Tree

NODE_BUDGET = 1_000
FETCH_BUDGET = 100
MAX_BRANCHES = 2_000
MAX_STEPS = 500

Record = dict[str, Any]


def explorer_json(
    fitted: FittedTree,
    *,
    budget: int = NODE_BUDGET,
    wanted: Sequence[int] = (),
    lit: int | None = None,
    test_counts: np.ndarray | None = None,
    with_rules: bool = False,
) -> str:
    """About `budget` nodes from the top of the tree, and the way to and a little below each `wanted` or `lit` node.

    `test_counts` is (nodes, classes): the test rows that pass through each node.
    """
    tree = fitted.tree
    part = _Part(fitted)
    part.add_levels(np.zeros(1, int), tree.is_split, budget)
    has_children = np.diff(tree.first_child) > 0
    part.add_levels(part.nodes(), has_children & ~tree.is_split, budget // 2)
    steps = part.add(islice(split_order(tree, fitted.settings.criterion), MAX_STEPS), budget // 2)
    for node in [*wanted, *([] if lit is None else [lit])]:
        part.add_path(node)
        part.add_levels(np.array([node]), has_children, FETCH_BUDGET)
    records = _records(part, with_rules)
    _add_sizes(fitted, records)
    _add_steps(fitted, records, steps)
    if test_counts is not None:
        _add_test_errors(tree, records, np.asarray(test_counts))
    data = {
        "target": fitted.target,
        "classes": [str(label) for label in fitted.classes],
        "colours": class_colours(len(fitted.classes)),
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
                self.size += len(self.tree.children(node)) + int(self.fitted.n_empty_branches[node])
        return taken

    def add_path(self, node: int) -> None:
        self.add(self.tree.path(node)[:-1], np.inf)
        self.needed.add(node)

    def add_levels(self, nodes: np.ndarray, may_open: np.ndarray, budget: int) -> None:
        self.add(self._largest_by_level(nodes, may_open), budget)

    def _largest_by_level(self, nodes: np.ndarray, may_open: np.ndarray) -> Iterator[int]:
        while len(nodes := nodes[may_open[nodes]]):
            parents = nodes[np.argsort(-self.tree.counts[nodes].sum(axis=1), kind="stable")].tolist()
            yield from parents
            nodes = np.array([child for node in parents for child in self.tree.children(node)])

    def branches(self, node: int) -> list[Branch]:
        kept = set(largest_branches(self.tree, branches := self.fitted.branches(node), MAX_BRANCHES))
        return [branch for branch in branches if branch in kept or branch.child in self.needed]


def largest_branches(tree: Tree, branches: list[Branch], limit: int) -> list[Branch]:
    """The branches with most rows, in their own order."""
    if len(branches) <= limit:
        return branches
    rows = np.array([0 if branch.child is None else tree.counts[branch.child].sum() for branch in branches])
    return [branches[at] for at in np.sort(np.argsort(-rows, kind="stable")[:limit])]


def _records(part: _Part, with_rules: bool) -> dict[int | str, Record]:
    """By id, parents first. An empty branch has no node number, so its id is a string."""
    fitted = part.fitted
    records: dict[int | str, Record] = {0: _node_record(fitted, 0)}
    rules: dict[int | str, Conditions] = {0: {}}
    for parent in sorted(part.parents):
        column = fitted.column_at(parent)
        for child, codes in part.branches(parent):
            record = _empty_record(records[parent], codes) if child is None else _node_record(fitted, child)
            record |= {"parent": parent, "label": branch_label(column, codes)}
            if with_rules:
                rule = rules[record["id"]] = narrowed(rules[parent], int(fitted.tree.column[parent]), codes)
                record["rule"] = condition_texts(fitted, rule)
            else:
                record["condition"] = condition_text(column, codes)
            records[record["id"]] = record
    return records


def _node_record(fitted: FittedTree, node: int) -> Record:
    """`counts` pairs each class that is present with its rows, and `best` is the class predicted."""
    tree = fitted.tree
    counts = [(label, count) for label, count in enumerate(tree.counts[node].tolist()) if count]
    record = {"id": node, "counts": counts, "rows": sum(count for _, count in counts), "best": int(tree.answers[node])}
    if children := tree.children(node):
        record["column"] = fitted.column_at(node).name
        record["branches"] = len(children) + int(fitted.n_empty_branches[node])
    if not tree.live[node]:
        record["ghost"] = True
    if children and not tree.is_split[node] and (cut := cut_summary(fitted, node)):
        record["cut"] = cut
    if tree.is_leaf[node] or "cut" in record:
        record["why"] = leaf_reason(fitted, node)
    return record


def _empty_record(parent: Record, codes: Sequence[int]) -> Record:
    name = f"{parent['id']}:{codes[0]}"
    return {"id": name, "counts": [], "rows": 0, "best": parent["best"], "empty": True, "why": EMPTY_BRANCH}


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


def _add_steps(fitted: FittedTree, records: dict[int | str, Record], steps: list[int]) -> None:
    """Each split's turn, its gain, and how many more training rows are right after it."""
    tree = fitted.tree
    gains = split_gains(tree, fitted.settings.criterion)
    for step, node in enumerate(steps, 1):
        family = np.array([node, *tree.children(node)])
        right = tree.counts[family, tree.answers[family]]
        gain = abs(gains[node]) / tree.weighted_counts[node].sum()
        records[node] |= {"step": step, "gain": f"{gain:.3f}", "mended": int(right[1:].sum() - right[0])}


def _add_test_errors(tree: Tree, records: dict[int | str, Record], passing: np.ndarray) -> None:
    """The test rows through each real node, and how many of them the tree goes on to get wrong."""
    nodes = np.arange(len(tree))
    right = passing[nodes, tree.answers] * tree.live
    # At a split, only the rows that find no branch are answered there.
    passed_on = passing[nodes[1:], tree.answers[tree.parent[1:]]] * tree.live[1:]
    right = tree.summed_upwards(right - np.bincount(tree.parent[1:], passed_on, len(tree)).astype(int))
    rows = passing.sum(axis=1)
    _add_fields(records, test=np.column_stack([rows, rows - right]))
    for record in records.values():
        if "ghost" in record:
            del record["test"]
