"""The rows and errors that a tree's pruning went by."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from id3core.learn.fit import validation_counts
from id3core.learn.prune.pruning import post_prune, sizes_and_errors
from id3core.learn.training_rows import TrainingRows
from id3core.tree.counts import NodeCounts
from id3core.tree.fitted import FittedTree
from id3core.tree.tree import NodeStats, Reason, Tree

# The reasons of nodes that were splits before any pruning that acts on a grown tree.
GROWN = (Reason.SPLIT, Reason.POST_PRUNED, Reason.COLLAPSED, Reason.NO_BETTER)


class LeafCost(NamedTuple):
    node: int
    rows: float
    errors: float
    cost: float


class Losses(NamedTuple):
    """Some rows, and their errors or squared error in two cases."""

    rows: float
    before: float
    after: float


class PruningSums:
    def __init__(self, model: FittedTree, prepared: TrainingRows, validation: Any) -> None:
        self._tree, self._settings = model.tree, model.settings
        has_rows = model.settings.needs_validation and (prepared.held_back is not None or validation is not None)
        # The validation rows through every node, ghosts too.
        self.validation = validation_counts(model.uncut(), prepared, validation) if has_rows else None

    def costs(self, node: int) -> tuple[float, float] | None:
        """As a leaf and with the split."""
        if self._costs is None or self._tree.reason[node] not in GROWN:
            return None
        return float(self._costs[0, node]), float(self._costs[1, node])

    def validation_rows(self, node: int) -> float:
        return 0.0 if self.validation is None else float(self.validation.totals[node])

    def as_leaf(self, node: int) -> LeafCost | None:
        """The node's cost as a leaf, with the rows and errors that it came from, where those are known."""
        if self._figures is None or self._costs is None:
            return None
        sizes, errors = self._figures
        return LeafCost(node, float(sizes[node]), float(errors[node]), float(self._costs[0, node]))

    def leaves_below(self, node: int, unpruned: bool = False) -> list[LeafCost]:
        """Those that the node's cost with its split adds up: what pruning leaves under it, or else all that grew."""
        tree = self._tree
        if tree.reason[node] not in GROWN:
            return []
        opens = np.isin(tree.reason, GROWN) if unpruned else self._stays
        leaves = []
        waiting = list(reversed(tree.children(node)))
        while waiting:
            below = waiting.pop()
            if opens[below] and tree.children(below):
                waiting.extend(reversed(tree.children(below)))
            elif leaf := self.as_leaf(below):
                leaves.append(leaf)
        return leaves

    def on_validation(self, node: int) -> Losses | None:
        """On the validation rows that reach the node, as a leaf and with its split.

        Pre-pruning takes the split's children as leaves, and post-pruning takes what it left of them.
        """
        tree, settings, costs = self._tree, self._settings, self.costs(node)
        if self.validation is None or costs is None:
            return None
        sizes, errors = sizes_and_errors(tree, self.validation)
        size, as_leaf = float(sizes[node]), float(errors[node])
        are_other_costs = settings.post_prune and settings.prune_rule != "reduced-error"
        if are_other_costs and tree.reason[node] != Reason.NO_BETTER:
            rows = self.validation
            weighted = rows.times(tree.class_weights) if isinstance(rows, NodeCounts) else rows
            saved = _savings(tree, weighted)[tree.children(node)].sum()
            return Losses(size, as_leaf, as_leaf - float(saved))
        return Losses(size, as_leaf, costs[1])

    @cached_property
    def validation_totals(self) -> Losses | None:
        """On all the validation rows, before post-pruning and after it."""
        if self.validation is None:
            return None
        tree = self._tree
        unpruned = tree.cut(np.isin(tree.reason, GROWN) & (tree.column >= 0), Reason.SPLIT)
        before, after = _loss(unpruned, self.validation), _loss(tree, self.validation)
        return Losses(float(self.validation.totals[0]), before, after)

    @cached_property
    def _figures(self) -> tuple[np.ndarray, np.ndarray] | None:
        if self._settings.prune_rule == "reduced-error":
            return None if self.validation is None else sizes_and_errors(self._tree, self.validation)
        return None if self._settings.extra_rows else sizes_and_errors(self._tree, None)

    @cached_property
    def _pruned(self) -> Tree:
        """The tree, with the post-pruning that it could have if it has none."""
        can_price = self._settings.prune_rule != "reduced-error" and not self._settings.extra_rows
        return post_prune(self._tree, self._settings) if self._tree.costs is None and can_price else self._tree

    @property
    def _costs(self) -> np.ndarray | None:
        return self._pruned.costs

    @cached_property
    def _stays(self) -> np.ndarray:
        return self._pruned.reason == Reason.SPLIT


def _savings(tree: Tree, passing: NodeStats) -> np.ndarray:
    """(nodes,) How much less the rows at each node lose by its answer than by its parent's."""
    answers = tree.own_answers
    savings = passing.losses(answers.take(tree.parent)) - passing.losses(answers)
    savings[0] = 0
    return savings


def _loss(tree: Tree, passing: NodeStats) -> float:
    """A split hands rows to its children, who answer them in its place."""
    at_root = passing.losses(tree.own_answers)[0]
    return float(at_root - _savings(tree, passing)[tree.live].sum())
