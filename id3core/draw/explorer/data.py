"""The part of a tree that is sent to the explorer, as JSON."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from id3core.draw.legend import legend_entries, legend_title
from id3core.draw.nodes import NodeFigures, largest_branches, leaves_per_empty_branch, n_drawn_branches
from id3core.draw.palette import class_colours
from id3core.explain.answers import answer_note
from id3core.explain.conditions import ROOT_RULE, VALUES_ON_SCREEN, Wording
from id3core.explain.reasons import EMPTY_BRANCH, cut_summary, leaf_reason
from id3core.learn.grow.best_first import split_gains, split_order
from id3core.tree.branches import Branch, Branches
from id3core.tree.counts import NodeCounts
from id3core.tree.fitted import FittedTree
from id3core.tree.tree import Tree
from id3core.wording import class_name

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
    test_counts: NodeCounts | None = None,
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
    steps = part.add(islice(split_order(tree, fitted.settings.criterion), MAX_STEPS), budget // 2)
    for node in [*wanted, *([] if lit is None else [lit])]:
        part.add_path(node)
        part.add_levels(np.array([node]), has_children, FETCH_BUDGET)
    figures = NodeFigures(fitted)
    records = _records(part, figures, with_rules)
    _add_sizes(fitted, records)
    _add_steps(fitted, records, steps)
    if test_counts is not None:
        _add_test_errors(tree, records, test_counts)
    data = {
        "fingerprint": fitted.fingerprint,
        "target": fitted.target,
        "classes": [str(label) for label in fitted.classes],
        "names": [class_name(label) for label in fitted.classes],  # to stand beside a figure
        "colours": class_colours(len(fitted.classes)),
        "interest": _interest(fitted),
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
            parents = nodes[np.argsort(-self.tree.counts.totals[nodes], kind="stable")].tolist()
            yield from parents
            nodes = np.array([child for node in parents for child in self.tree.children(node)])

    def branches(self, node: int) -> list[Branch]:
        branches = Branches.of(self.fitted).at(node)
        kept = set(largest_branches(self.tree, branches, MAX_BRANCHES))
        return [branch for branch in branches if branch in kept or branch.child in self.needed]


def _interest(fitted: FittedTree) -> Record | None:
    """The class of interest, and the legend of its rates."""
    if (positive := fitted.tree.rule.positive) is None:
        return None
    colours, marks = zip(*legend_entries(fitted), strict=True)
    return {"class": positive, "title": legend_title(fitted), "colours": colours, "marks": marks}


def _records(part: _Part, figures: NodeFigures, with_rules: bool) -> dict[int | str, Record]:
    """By id, parents first. An empty branch has no node number, so its id is a string."""
    fitted = part.fitted
    wording = Wording(fitted, VALUES_ON_SCREEN)
    records: dict[int | str, Record] = {0: _node_record(fitted, figures, 0)}
    rules = {0: ROOT_RULE}
    for parent in sorted(part.parents):
        for branch in part.branches(parent):
            child = branch.child
            record = _empty_record(fitted, parent, branch) if child is None else _node_record(fitted, figures, child)
            record |= {"parent": parent, "label": wording.label(parent, branch)}
            if with_rules:
                rule = rules[record["id"]] = wording.after(rules[parent], parent, branch)
                record["rule"] = rule.conditions
            else:
                record["condition"] = wording.condition(parent, branch)
            records[record["id"]] = record
    return records


def _node_record(fitted: FittedTree, figures: NodeFigures, node: int) -> Record:
    """`counts` pairs classes with their rows, and `best` is the class predicted."""
    tree = fitted.tree
    record = {"id": node, "counts": figures.counts(node), "rows": figures.rows.item(node)}
    record["best"] = tree.answers.item(node)
    if figures.scale:
        record |= {"colour": figures.scale.colour(figures.rates.item(node)), "lift": figures.lift(node)}
    if probability := figures.probability(node):
        record["probability"] = probability
    if (probability or record["best"] != tree.majorities[node]) and (note := answer_note(fitted, node)):
        record["note"] = note
    if node in figures.edited:
        record["edited"] = True
    if children := tree.children(node):
        record["column"] = fitted.column_at(node).name
        record["branches"] = n_drawn_branches(fitted, node)
    if not tree.live[node]:
        record["ghost"] = True
    if children and not tree.is_split[node] and (cut := cut_summary(fitted, node)):
        record["cut"] = cut
    if tree.is_leaf[node] or "cut" in record:
        record["why"] = leaf_reason(fitted, node)
    return record


def _empty_record(fitted: FittedTree, parent: int, branch: Branch) -> Record:
    """`empty` is the number of leaves that it stands for."""
    return {
        "id": f"{parent}:{branch.runs[0][0]}",
        "counts": [],
        "rows": 0,
        "best": fitted.tree.answers.item(parent),
        "empty": leaves_per_empty_branch(fitted, parent),
        "why": EMPTY_BRANCH,
    }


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
    right = tree.counts.of_class(tree.answers)
    for step, node in enumerate(steps, 1):
        children = tree.children(node)
        records[node] |= {"step": step, "mended": (right[children.start : children.stop].sum() - right[node]).item()}
        # The counts hold rows that were shared among branches, which the working leaves out of a gain.
        if fitted.settings.missing != "share":
            records[node]["gain"] = f"{abs(gains[node]) / tree.weighted_counts.totals[node]:.3f}"


def _add_test_errors(tree: Tree, records: dict[int | str, Record], passing: NodeCounts) -> None:
    """The test rows through each real node, and how many of them the tree goes on to get wrong."""
    right = passing.of_class(tree.answers) * tree.live
    # At a split, only the rows that find no branch are answered there.
    passed_on = (passing.of_class(tree.answers[tree.parent]) * tree.live)[1:]
    right = tree.summed_upwards(right - np.bincount(tree.parent[1:], passed_on, len(tree)))
    _add_fields(records, test=np.column_stack([passing.totals, passing.totals - right]).round(6).clip(0))
    for record in records.values():
        if "ghost" in record:
            del record["test"]
