"""The arithmetic behind each node, redone by the functions that made the decision."""

from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from id3core.errors import DataError
from id3core.explain.candidates import BranchWorking, Candidate
from id3core.explain.conditions import Wording, child_labelled, rule_text
from id3core.explain.empty_branches import empty_branch_labelled, empty_branch_numbered
from id3core.explain.pruning_sums import LeafCost, PruningSums
from id3core.explain.reasons import EMPTY_BRANCH, leaf_reason, split_test
from id3core.explain.replay import Replay
from id3core.learn.count.block import Block
from id3core.learn.split.criteria import LOOSE_TIE, TIE, impurity
from id3core.learn.split.significance import ChiSquared
from id3core.learn.split.splitter import AVERAGE_SLACK, Scores
from id3core.tree.fitted import FittedTree, HoldsTree, fitted_of

__all__ = ["BranchWorking", "Candidate", "Working", "Workings"]


@dataclass(frozen=True)
class Working:
    node: int
    rule: str
    counts: np.ndarray  # rows of each class, with any extra rows that growth used
    weighted_counts: np.ndarray
    impurity: float  # entropy, unless the criterion is Gini impurity or majority error
    candidates: list[Candidate]  # best first
    ruled_out: dict[str, str]  # for each column that cannot be chosen: "one value", "too few rows" or "penalty"
    average_gain: float | None  # under a gain ratio
    chosen: Candidate | None  # the split that was made, even if pruning then cut it
    forced: bool
    chi_squared: ChiSquared | None
    leaf_reason: str
    _sums: PruningSums = field(repr=False)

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
        return self._sums.costs(self.node)

    @property
    def leaf_errors(self) -> tuple[float, float] | None:
        """The rows and errors that the first of the costs came from."""
        return self._sums.leaf_errors(self.node)

    @cached_property
    def subtree_leaves(self) -> list[LeafCost]:
        """The leaves that the second of the costs adds up."""
        return self._sums.leaves_below(self.node)

    @property
    def subtree_errors(self) -> float:
        """The training errors of all that grew below, which is what C4.5's collapse goes by."""
        return sum(leaf.errors for leaf in self._sums.leaves_below(self.node, unpruned=True))

    @property
    def held_back(self) -> np.ndarray | None:
        """The validation rows of each class that reach the node."""
        return None if self._sums.validation is None else self._sums.validation[self.node]

    @property
    def validation(self) -> tuple[float, float, float] | None:
        """How many validation rows reach the node, and are right as a leaf and with the split."""
        return self._sums.on_validation(self.node)


@dataclass(frozen=True)
class EmptyBranchWorking(Working):
    """A leaf for a value that no row has. There is nothing to add up."""

    answering: int  # the node above, whose answer it takes

    costs = leaf_errors = held_back = validation = None
    subtree_errors = 0.0

    @cached_property
    def subtree_leaves(self) -> list[LeafCost]:
        return []


class Workings:
    """The working at every node. A model holds no rows, so `table` must be the rows that it was trained on.

    Give `validation` too if the tree was pruned on such a table.
    """

    def __init__(self, model: FittedTree | HoldsTree, table: Any, validation: Any = None) -> None:
        self.model = fitted_of(model)
        self._replay = Replay(self.model, table)
        self._sums = PruningSums(self.model, self._replay.prepared, validation)

    @property
    def validation_totals(self) -> tuple[float, float, float] | None:
        """How many validation rows there are, and are right before pruning and after it."""
        return self._sums.validation_totals

    @cached_property
    def is_held_back(self) -> np.ndarray | None:
        """A mask of the table's rows that reduced-error pruning kept from growth, or None if it kept none."""
        examples, held = self._replay.prepared.examples, self._replay.prepared.held_back
        if held is None:
            return None
        mask = np.zeros(len(examples) + examples.unlabelled + examples.weightless, bool)
        mask[held.rows if examples.positions is None else examples.positions[held.rows]] = True
        return mask

    def at(self, node: int = 0) -> Working:
        """Nodes are numbered breadth first from the root, 0. Empty branches come after all the others.

        `node_at` finds a node by its branches.
        """
        model, tree, splitter = self.model, self.model.tree, self._replay.splitter
        n_numbered = len(tree) + int(model.n_empty_branches.sum())
        if not 0 <= node < n_numbered:
            raise DataError(f"There is no node {node}. The tree's nodes run from 0 to {n_numbered - 1}.")
        if node >= len(tree):
            return self._empty_branch_at(node)
        block = self._replay.block_at(node)
        counts = block.counts().whole_if_possible()[0]
        weighted = counts if splitter.class_weights is None else counts * splitter.class_weights
        is_mixed = np.count_nonzero(tree.counts[node]) > 1 and len(model.columns) > 0
        scores = splitter.score(block, alone=True) if is_mixed else None
        candidates = [] if scores is None else self._candidates(node, block, scores)
        split_on = int(tree.column[node])
        return Working(
            node=node,
            rule=rule_text(model, node),
            counts=counts,
            weighted_counts=weighted,
            impurity=float(impurity(weighted[:, None], model.settings.criterion)[0]),
            candidates=candidates,
            ruled_out={} if scores is None else self._ruled_out(block, candidates),
            average_gain=None if scores is None else _figure(scores, "average", 0),
            chosen=next((candidate for candidate in candidates if candidate.index == split_on), None),
            forced=split_on >= 0 and any(wish.path == tree.branch_numbers(node) for wish in model.settings.wishes),
            chi_squared=split_test(model, node),
            leaf_reason=leaf_reason(model, node),
            _sums=self._sums,
        )

    def node_at(self, *labels: str) -> int:
        """The node reached from the root by the branches with these labels, such as `node_at("Sunny", "High")`."""
        node = 0
        for label in labels:
            if node >= len(self.model.tree):
                raise DataError(f"Node {node} has no branch {label!r}. It is an empty branch's leaf.")
            empty = empty_branch_labelled(self.model, node, label)
            node = child_labelled(self.model, node, label) if empty is None else empty
        return node

    def _empty_branch_at(self, node: int) -> Working:
        parent, branch = empty_branch_numbered(self.model, node)
        wording = Wording(self.model)
        rule = wording.after(wording.rule(parent), parent, branch)
        no_rows = np.zeros(len(self.model.classes), int)
        return EmptyBranchWorking(
            node=node,
            rule=str(rule),
            counts=no_rows,
            weighted_counts=no_rows,
            impurity=0.0,
            candidates=[],
            ruled_out={},
            average_gain=None,
            chosen=None,
            forced=False,
            chi_squared=None,
            leaf_reason=EMPTY_BRANCH,
            _sums=self._sums,
            answering=parent,
        )

    def _candidates(self, node: int, block: Block, scores: Scores) -> list[Candidate]:
        gain, merit, best = scores.gain[0], scores.merit[0], scores.tied_for_best()[0]
        ranked = np.lexsort((np.where(best, 0, -gain.round(9)), np.where(best, -np.inf, -merit.round(9))))
        # A cut or a grouping made by hand takes the place of its column's best.
        split_on, path = int(self.model.tree.column[node]), self.model.tree.branch_numbers(node)
        by_hand = split_on if any(wish.path == path and wish.is_exact for wish in self.model.settings.wishes) else -1
        return [
            self._candidate(node, block, index, self._replay.split(node, index, block).scores, 0, False)
            if index == by_hand
            else self._candidate(node, block, index, scores, index, bool(best[index]))
            for index in ranked.tolist()
            if gain[index] > -np.inf or index == by_hand
        ]

    def _candidate(self, node: int, block: Block, index: int, scores: Scores, place: int, is_best: bool) -> Candidate:
        """`place` is the column's in `scores`."""
        gain, figure = max(float(scores.gain[0, place]), 0.0), partial(_figure, scores, place=place)
        penalty, information, n_tried = figure("penalty"), figure("split_information"), figure("cuts_tried")
        ratio, below_average, is_c45 = None, False, self.model.settings.criterion == "c4.5"
        if penalty is not None and information and not (is_c45 and n_tried and gain - penalty < LOOSE_TIE):
            ratio = (gain - penalty) / information
            below_average = gain - penalty < float(scores.figures["average"][0, 0]) - (AVERAGE_SLACK if is_c45 else TIE)
        return Candidate(
            column=self.model.columns[index].name,
            index=index,
            gain=gain,
            tied_for_best=is_best,
            penalty=penalty,
            n_tried=int(n_tried) if n_tried else None,
            split_information=information,
            ratio=ratio,
            below_average=below_average,
            in_average=ratio is not None and (not is_c45 or bool(self._replay.splitter.in_average[index])),
            log_p=figure("log_p"),
            log_adjustment=figure("log_adjustment"),
            _find_split=partial(self._replay.split, node, index, block),
        )

    def _ruled_out(self, block: Block, candidates: list[Candidate]) -> dict[str, str]:
        able, found = {candidate.index: candidate for candidate in candidates}, {}
        for index, coded in enumerate(self._replay.splitter.data.coded):
            if index not in able:
                codes = coded.codes.take(block.rows)
                codes = codes[codes != coded.gap_code] if self.model.settings.missing == "share" else codes
                found[coded.column.name] = "too few rows" if (codes != codes[:1]).any() else "one value"
            elif able[index].penalty is not None and able[index].ratio is None:
                found[coded.column.name] = "penalty"
        return found


def _figure(scores: Scores, name: str, place: int) -> float | None:
    return float(scores.figures[name][0, place]) if name in scores.figures else None
