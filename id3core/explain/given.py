"""A table's rows in a tree that another program made. Nothing was chosen here, so there is nothing to redo."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from id3core.data.columns import Column
from id3core.explain.candidates import BranchWorking
from id3core.explain.conditions import branch_label
from id3core.explain.row_groups import RowGroup, row_groups
from id3core.tree.branches import Branches
from id3core.tree.fitted import FittedTree, as_table


@dataclass(frozen=True)
class GivenSplit:
    """With the figures that a `Candidate` has for its gain."""

    column: str
    described: Column
    known: RowGroup
    branches: list[BranchWorking]
    known_share: float = 1.0

    @property
    def impurity_after(self) -> float:
        return sum(branch.weight * branch.impurity for branch in self.branches)

    @property
    def gain(self) -> float:
        return max(self.known.impurity - self.impurity_after, 0.0)


class GivenTree:
    def __init__(self, model: FittedTree, table: Any) -> None:
        rows = as_table(table)
        self._model = model
        self._stats = model.tree.tallied(model.route(rows), model.labels_in(rows), model.row_weights(rows))

    def rows_at(self, node: int) -> RowGroup:
        return self._groups([node])[0]

    def split_at(self, node: int) -> GivenSplit | None:
        """None at a leaf, and where the branches do not hold the node's rows."""
        tree, rows = self._model.tree, self.rows_at(node)
        if not (tree.is_split[node] and rows.size):
            return None
        children = list(tree.children(node))
        groups = self._groups(children)
        if not np.isclose(sum(group.size for group in groups), rows.size):
            return None
        column, runs = self._model.column_at(node), Branches.of(self._model).runs
        branches = [
            BranchWorking(branch_label(column, runs[child]), runs[child], group, group, group.size / rows.size)
            for child, group in zip(children, groups, strict=True)
        ]
        return GivenSplit(column.name, column, rows, branches)

    def _groups(self, nodes: list[int]) -> list[RowGroup]:
        stats = self._stats.take(np.array(nodes))
        return row_groups(stats, self._model.settings.criterion, self._model.tree.class_weights)
