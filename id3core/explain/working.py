"""The arithmetic behind each node, redone by the functions that made the decision."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from id3core.data.examples import examples_from
from id3core.errors import DataError
from id3core.explain.conditions import branch_label, rule_text
from id3core.explain.reasons import leaf_reason, split_test
from id3core.learn.fit import prepare, route_encoded
from id3core.learn.measures import ChiSquared, impurity
from id3core.learn.prune import post_prune
from id3core.learn.search import Search
from id3core.learn.tally import Block
from id3core.tree.fitted import FittedTree
from id3core.tree.tree import Reason


@dataclass(frozen=True)
class BranchWorking:
    label: str
    counts: np.ndarray  # rows of each class
    size: float  # rows, or their weight when classes are weighted
    weight: float  # its share of the node
    impurity: float


@dataclass(frozen=True)
class Candidate:
    """A column that could split the node. `penalty`, `split_information` and `ratio` are for gain ratio."""

    column: str
    gain: float
    penalty: float | None
    split_information: float | None
    ratio: float | None  # None also when the gain is below average
    tied_for_best: bool
    _index: int = field(repr=False)
    _search: Search = field(repr=False)
    _block: Block = field(repr=False)

    @cached_property
    def branches(self) -> list[BranchWorking]:
        search = self._search
        children = search.divide(self._block, np.array([self._index]))
        codes: list[list[int]] = [[] for _ in children.parent]
        for child, low, high in children.spans.T.tolist():
            codes[child].extend(range(low, high + 1))
        weighted = search.divider.weighted(children.counts)
        sizes, impurities = weighted.sum(axis=0), impurity(weighted, search.settings.criterion)
        column, total = search.data.columns[self._index], sizes.sum()
        return [
            BranchWorking(branch_label(column, own), counts, float(size), float(size / total), float(mixed))
            for own, counts, size, mixed in zip(codes, children.counts.T, sizes, impurities, strict=True)
        ]


@dataclass(frozen=True)
class Working:
    node: int
    rule: str
    counts: np.ndarray  # rows of each class, with any extra rows that growth used
    weighted_counts: np.ndarray
    impurity: float  # entropy, or Gini impurity under that criterion
    candidates: list[Candidate]  # best first
    chosen: Candidate | None  # the split that was made, even if pruning then cut it
    forced: bool
    chi_squared: ChiSquared | None
    costs: tuple[float, float] | None  # as a leaf and with the split, whether or not post-pruning is on
    leaf_reason: str

    @property
    def gains(self) -> pd.Series:
        return pd.Series({candidate.column: candidate.gain for candidate in self.candidates}, name="gain", dtype=float)

    @property
    def tie(self) -> list[str]:
        """The columns that tied for best, leftmost first. Empty when one was best alone."""
        best = [candidate.column for candidate in self.candidates if candidate.tied_for_best]
        return best if len(best) > 1 else []


class Workings:
    """The working at every node. A model holds no rows, so `table` must be the rows that it was trained on."""

    def __init__(self, model: FittedTree, table: pd.DataFrame) -> None:
        self.model = model
        settings = model.settings.but(features=[column.name for column in model.columns])
        material = prepare(examples_from(table, model.target, settings, check=False), settings)
        data = material.growing
        alike = data.columns == model.columns and data.n_classes == len(model.classes)
        self._stops = route_encoded(model.uncut(), data) if alike else np.empty(0, np.intp)
        own = slice(data.n_own)
        if not (alike and np.array_equal(model.counts_through(self._stops[own], data.labels[own]), model.tree.counts)):
            raise DataError("These are not the rows that the tree was trained on. Pass the training table.")
        self._search = Search(data, settings, material.class_weights)
        self._costs = model.tree.costs
        if self._costs is None and settings.prune_rule != "reduced-error" and not settings.extra_rows:
            self._costs = post_prune(model.tree, settings).costs

    def at(self, node: int = 0) -> Working:
        """Nodes are numbered breadth first from the root, 0. `node_at` finds one by its branches."""
        model, tree = self.model, self.model.tree
        if not 0 <= node < len(tree):
            raise DataError(f"There is no node {node}. The tree's nodes run from 0 to {len(tree) - 1}.")
        rows = np.flatnonzero(tree.below(node)[self._stops])
        counts = np.bincount(self._search.data.labels[rows], minlength=len(model.classes))
        weighted = self._search.divider.weighted(counts[:, None])[:, 0]
        candidates = self._candidates(rows, counts) if np.count_nonzero(tree.counts[node]) > 1 else []
        split_on = model.column_at(node).name if tree.column[node] >= 0 else None
        was_weighed = tree.reason[node] in (Reason.SPLIT, Reason.POST_PRUNED)
        return Working(
            node=node,
            rule=rule_text(model, node),
            counts=counts,
            weighted_counts=weighted,
            impurity=float(impurity(weighted, model.settings.criterion)),
            candidates=candidates,
            chosen=next((candidate for candidate in candidates if candidate.column == split_on), None),
            forced=split_on is not None and tree.branch_numbers(node) in dict(model.settings.edits),
            chi_squared=split_test(model, node),
            costs=tuple(self._costs[:, node].tolist()) if self._costs is not None and was_weighed else None,
            leaf_reason=leaf_reason(model, node),
        )

    def node_at(self, *labels: str) -> int:
        """The node reached from the root by the branches with these labels, such as `node_at("Sunny", "High")`."""
        node = 0
        for label in labels:
            branches = [branch for branch in self.model.branches(node) if branch.child is not None]
            children = {branch_label(self.model.column_at(node), codes): child for child, codes in branches}
            if (child := children.get(label)) is None:
                raise DataError(f"Node {node} has no branch {label!r}. It has: {', '.join(children) or 'none'}.")
            node = child
        return node

    def _candidates(self, rows: np.ndarray, counts: np.ndarray) -> list[Candidate]:
        search = self._search
        if not search.data.columns:
            return []
        block = search.block(rows, counts[:, None])
        scores = search.score(block)
        gain, merit, best = scores.gain[0], scores.merit[0], scores.tied_for_best()[0]
        by_ratio = scores.split_information is not None
        ranked = np.lexsort((np.where(best, 0, -gain.round(9)), np.where(best, -np.inf, -merit.round(9))))
        return [
            Candidate(
                search.data.columns[index].name,
                max(float(gain[index]), 0.0),
                None if scores.penalty is None else float(scores.penalty[0, index]),
                None if scores.split_information is None else float(scores.split_information[0, index]),
                float(merit[index]) if by_ratio and merit[index] > -np.inf else None,
                bool(best[index]),
                index,
                search,
                block,
            )
            for index in ranked.tolist()
            if gain[index] > -np.inf
        ]
