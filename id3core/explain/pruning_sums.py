"""The rows and errors that a tree's pruning went by."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from id3core.learn.fit import validation_counts
from id3core.learn.prune.pruning import post_prune, sizes_and_errors
from id3core.learn.training_rows import TrainingRows
from id3core.tree.counts import NodeCounts
from id3core.tree.fitted import FittedTree
from id3core.tree.tree import Reason, Tree

# The reasons of nodes that were splits before any pruning that acts on a grown tree.
GROWN = (Reason.SPLIT, Reason.POST_PRUNED, Reason.COLLAPSED, Reason.NO_BETTER)


class LeafCost(NamedTuple):
    node: int
    rows: float
    errors: float
    cost: float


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

    def leaf_errors(self, node: int) -> tuple[float, float] | None:
        """The rows and the errors that the node's cost as a leaf came from."""
        return None if self._figures is None else (float(self._figures[0][node]), float(self._figures[1][node]))

    def leaves_below(self, node: int, unpruned: bool = False) -> list[LeafCost]:
        """Those that the node's cost with its split adds up: what pruning leaves under it, or else all that grew."""
        tree = self._tree
        if self._figures is None or self._costs is None or tree.reason[node] not in GROWN:
            return []
        opens = np.isin(tree.reason, GROWN) if unpruned else self._stays
        leaves, waiting = [], list(tree.children(node))[::-1]
        while waiting:
            if opens[at := waiting.pop()] and tree.children(at):
                waiting.extend(reversed(tree.children(at)))
            else:
                leaves.append(LeafCost(at, *(float(part[at]) for part in (*self._figures, self._costs[0]))))
        return leaves

    def on_validation(self, node: int) -> tuple[float, float, float] | None:
        """The validation rows that reach the node, and how many are right as a leaf and with its split.

        Pre-pruning takes the split's children as leaves, and post-pruning takes what it left of them.
        """
        tree, costs = self._tree, self.costs(node)
        if self.validation is None or costs is None:
            return None
        sizes, errors = sizes_and_errors(tree, self.validation)
        by_post_pruning = self._settings.post_prune and self._settings.prune_rule == "reduced-error"
        if by_post_pruning or not self._settings.post_prune or tree.reason[node] == Reason.NO_BETTER:
            return float(sizes[node]), float(sizes[node] - errors[node]), float(sizes[node] - costs[1])
        children, weighted = np.array(tree.children(node), np.intp), self.validation.times(tree.class_weights)
        table, places = weighted[children], np.arange(len(children))
        gained = (table[places, tree.majorities[children]] - table[:, tree.majorities[node]]).sum()
        return float(sizes[node]), float(sizes[node] - errors[node]), float(sizes[node] - errors[node] + gained)

    @cached_property
    def validation_totals(self) -> tuple[float, float, float] | None:
        """All the validation rows, and how many are right before pruning and after it."""
        if self.validation is None:
            return None
        unpruned = self._tree.cut(np.isin(self._tree.reason, GROWN) & (self._tree.column >= 0), Reason.SPLIT)
        return float(self.validation.totals[0]), _right(unpruned, self.validation), _right(self._tree, self.validation)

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


def _right(tree: Tree, passing: NodeCounts) -> float:
    """A split hands rows to its children, who answer them in its place."""
    own, inherited = passing.of_class(tree.majorities), passing.of_class(tree.majorities.take(tree.parent))
    return float(own[0] + (own - inherited)[1:][tree.live[1:]].sum())
