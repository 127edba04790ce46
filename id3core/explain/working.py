"""The arithmetic behind each node, redone by the functions that made the decision."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from id3core.data.examples import Examples
from id3core.errors import DataError
from id3core.explain.candidates import BranchWorking, Candidate
from id3core.explain.comparing import compare_columns
from id3core.explain.conditions import Wording, child_labelled
from id3core.explain.empty_branches import empty_branch_labelled, empty_branch_numbered
from id3core.explain.given import GivenSplit, GivenTree
from id3core.explain.pruning_sums import Losses, PruningSums
from id3core.explain.reasons import EMPTY_BRANCH, leaf_reason
from id3core.explain.replay import Replay
from id3core.explain.row_groups import RowGroup, classes_of, groups_in, one_split_test, row_groups
from id3core.learn.split.significance import ChiSquared, SignificanceTest
from id3core.tree.fitted import FittedTree, HoldsTree, fitted_of

__all__ = ["BranchWorking", "Candidate", "Working", "Workings"]


@dataclass(frozen=True)
class Working:
    node: int
    rule: str
    rows: RowGroup  # with any extra rows that growth used
    leaf_reason: str
    candidates: list[Candidate] = field(default_factory=list)  # best first
    # For each column that cannot be chosen: "one value", "too few rows" or "penalty".
    ruled_out: dict[str, str] = field(default_factory=dict)
    average_gain: float | None = None  # under a gain ratio
    chosen: Candidate | None = None  # the split that was made, even if pruning then cut it
    forced: bool = False
    children: list[RowGroup] = field(default_factory=list)  # that split's branches, without any extra rows
    test: SignificanceTest | None = None  # of those
    empty_under: int | None = None  # for an empty branch, the node above, whose answer it takes
    given: GivenSplit | None = None  # in place of `chosen`, in a tree that another program made
    pruning: PruningSums | None = field(default=None, repr=False)

    @property
    def impurity(self) -> float:
        """Entropy, Gini impurity, majority error, variance or standard deviation, as the criterion has it."""
        return self.rows.impurity

    @property
    def counts(self) -> np.ndarray:
        """The rows of each class."""
        return classes_of(self.rows).counts

    @property
    def chi_squared(self) -> ChiSquared | None:
        return self.test if isinstance(self.test, ChiSquared) else None

    @property
    def gains(self) -> pd.Series:
        return pd.Series({candidate.column: candidate.gain for candidate in self.candidates}, name="gain", dtype=float)

    def candidate(self, column: str) -> Candidate | None:
        """None if that column cannot divide the node."""
        return next((candidate for candidate in self.candidates if candidate.column == column), None)

    @property
    def tie(self) -> list[str]:
        """The columns that tied for best, leftmost first. Empty when one was best alone."""
        best = [candidate.column for candidate in self.candidates if candidate.tied_for_best]
        return best if len(best) > 1 else []

    @property
    def looked_ahead(self) -> bool:
        """Whether the split beat a better-scoring one because of what grew below it."""
        return self.chosen is not None and not self.forced and self.chosen is not self.candidates[0]

    @property
    def costs(self) -> tuple[float, float] | None:
        """As a leaf and with the split, whether or not post-pruning is on."""
        return self.pruning.costs(self.node) if self.pruning else None

    @property
    def validation(self) -> Losses | None:
        """The validation rows that reach the node, and their loss as a leaf and with the split."""
        return self.pruning.on_validation(self.node) if self.pruning else None


class Workings:
    """The working at every node. A model holds no rows, so `table` must be the rows that it was trained on.

    Give `validation` too if the tree was pruned on such a table. A tree from another program takes any table.
    """

    def __init__(self, model: FittedTree | HoldsTree, table: Any, validation: Any = None) -> None:
        self.model = fitted_of(model)
        self._wording = Wording(self.model, exact=True)
        self._source = GivenTree(self.model, table) if self.model.origin else Replay(self.model, table)
        self._pruning = None if self.model.origin else PruningSums(self.model, self._replay.prepared, validation)

    @property
    def _replay(self) -> Replay:
        if isinstance(self._source, GivenTree):
            raise DataError(f"This tree was made by {self.model.origin}, so its growth cannot be redone here.")
        return self._source

    @property
    def examples(self) -> Examples:
        """The table as training read it."""
        return self._replay.prepared.examples

    @property
    def validation_totals(self) -> Losses | None:
        """How the whole tree does on the validation rows, before post-pruning and after it."""
        return self._pruning.validation_totals if self._pruning else None

    @cached_property
    def is_held_back(self) -> np.ndarray | None:
        """A mask of the table's rows that reduced-error pruning kept from growth, or None if it kept none."""
        held = None if self.model.origin else self._replay.prepared.held_back
        if held is None:
            return None
        examples = self.examples
        mask = np.zeros(len(examples) + examples.unlabelled + examples.weightless, bool)
        mask[held.rows if examples.positions is None else examples.positions[held.rows]] = True
        return mask

    def at(self, node: int = 0) -> Working:
        """Nodes are numbered breadth first from the root, 0. Empty branches come after all the others.

        `node_at` finds a node by its branches.
        """
        n_stored = len(self.model.tree)
        n_numbered = n_stored + int(self.model.n_empty_branches.sum())
        if not 0 <= node < n_numbered:
            raise DataError(f"There is no node {node}. The tree's nodes run from 0 to {n_numbered - 1}.")
        if node >= n_stored:
            return self._empty_branch_at(node)
        return self._given_at(self._source, node) if isinstance(self._source, GivenTree) else self._grown_at(node)

    def node_at(self, *labels: str) -> int:
        """The node reached from the root by the branches with these labels, such as `node_at("Sunny", "High")`."""
        node = 0
        for label in labels:
            if node >= len(self.model.tree):
                raise DataError(f"Node {node} has no branch {label!r}. It is an empty branch's leaf.")
            empty = empty_branch_labelled(self.model, node, label)
            node = child_labelled(self.model, node, label) if empty is None else empty
        return node

    def rows_at(self, node: int) -> dict[int, float]:
        """The weight at a node of each row that reaches it, by its place among the `examples`."""
        block = self._replay.block_at(node)
        return dict(sorted(zip(block.rows.tolist(), block.each_weight.tolist(), strict=True)))

    def _grown_at(self, node: int) -> Working:
        model, tree = self.model, self.model.tree
        block = self._replay.block_at(node)
        comparison = compare_columns(model, self._replay, node, block)
        split_on = int(tree.column[node])
        children = tree.stats.take(np.array(tree.children(node))) if tree.children(node) else None
        is_edited = tree.branch_numbers(node) in (wish.path for wish in model.settings.wishes)
        return Working(
            node=node,
            rule=str(self._wording.rule(node)),
            rows=groups_in(block, self._replay.splitter)[0],
            leaf_reason=leaf_reason(model, node),
            candidates=comparison.candidates,
            ruled_out=comparison.ruled_out,
            average_gain=comparison.average_gain,
            chosen=next((each for each in comparison.candidates if each.index == split_on), None),
            forced=split_on >= 0 and is_edited,
            children=row_groups(children, model.settings.criterion) if children else [],
            test=one_split_test(children) if children else None,
            pruning=self._pruning,
        )

    def _given_at(self, tree: GivenTree, node: int) -> Working:
        rule = str(self._wording.rule(node))
        return Working(node, rule, tree.rows_at(node), leaf_reason(self.model, node), given=tree.split_at(node))

    def _empty_branch_at(self, node: int) -> Working:
        parent, branch = empty_branch_numbered(self.model, node)
        rule = self._wording.after(self._wording.rule(parent), parent, branch)
        no_rows = self.model.tree.stats.take(np.array([parent])).scaled(0)
        rows = row_groups(no_rows, self.model.settings.criterion)[0]
        return Working(node, str(rule), rows, EMPTY_BRANCH, empty_under=parent)
