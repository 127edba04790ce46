"""The arithmetic of one column at one node."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from id3core.data.columns import Column
from id3core.explain.conditions import branch_label
from id3core.explain.tried import Merge, Tries, merges
from id3core.learn.column_split import Children, ColumnSplit
from id3core.learn.grow.final_cuts import span_bounds, ungrouped, with_cuts
from id3core.learn.split.criteria import impurity
from id3core.learn.split.significance import ChiSquared, chi_squared
from id3core.tree.branches import Runs, below, runs_by_child


@dataclass(frozen=True)
class BranchWorking:
    """Where rows with gaps are shared, `size`, `weight` and `impurity` are those of the known rows."""

    label: str
    runs: Runs  # codes of its candidate's `described`
    counts: np.ndarray  # rows of each class
    known_counts: np.ndarray  # the same, before any gaps are shared out
    size: float  # rows, or their weight when classes are weighted
    weight: float  # its share of the node
    impurity: float


@dataclass(frozen=True)
class Candidate:
    """A column that could split the node. Its gain is `known_share * (known_impurity - impurity_after)`."""

    column: str
    index: int  # among the model's columns
    gain: float
    tied_for_best: bool
    # For a gain ratio, which is (gain - penalty) / split_information. It is None where C4.5 drops the column.
    penalty: float | None
    n_tried: int | None  # the cuts that the penalty pays for
    split_information: float | None
    ratio: float | None
    below_average: bool
    in_average: bool  # C4.5 leaves a category with many values out of the average gain
    # For the chi-squared criterion, as natural logarithms. The adjusted p's is their sum.
    log_p: float | None
    log_adjustment: float | None
    _find_split: Callable[[], ColumnSplit] = field(repr=False)

    @property
    def net_gain(self) -> float:
        """The gain, less any penalty for the cuts tried."""
        return self.gain - (self.penalty or 0)

    @cached_property
    def branches(self) -> list[BranchWorking]:
        split, block = self._split, self._children.block
        shares_gaps, (column, spans) = split.splitter.settings.missing == "share", self._in_words
        counts = known = block.counts()[:]
        if shares_gaps:
            known = block.counts(split.coded.codes != split.coded.gap_code)[:]
        weighted = known if split.splitter.class_weights is None else known * split.splitter.class_weights
        sizes, impurities = weighted.sum(axis=1), impurity(weighted.T, split.splitter.settings.criterion)
        runs = [below(own, column.missing_code) if shares_gaps else own for own in runs_by_child(spans, len(block))]
        return [
            BranchWorking(branch_label(column, own, gaps=not shares_gaps), own, counts[at], known[at], *figures)
            for at, (own, *figures) in enumerate(
                zip(runs, sizes.tolist(), (sizes / sizes.sum()).tolist(), impurities.tolist(), strict=True)
            )
        ]

    @property
    def described(self) -> Column:
        """The column with the cuts that this split has. The runs of its branches and merges are codes of this."""
        return self._in_words[0]

    @cached_property
    def known_counts(self) -> np.ndarray:
        """The node's rows of each class, without any that are shared for having a gap here."""
        return np.sum([branch.known_counts for branch in self.branches], axis=0)

    @property
    def known_share(self) -> float:
        return self._split.known_share

    @property
    def known_impurity(self) -> float:
        return self._split.known_impurity

    @property
    def impurity_after(self) -> float:
        """The branches' impurities, each times its share."""
        return max(self.known_impurity - self.gain / self.known_share, 0.0)

    @cached_property
    def tried(self) -> Tries:
        """Every cut or grouping that was allowed. It is empty where each value has a branch, or values are merged."""
        return Tries(self._split)

    @cached_property
    def chi_squared(self) -> ChiSquared:
        return chi_squared(np.array([branch.known_counts for branch in self.branches]).T, np.zeros(1, np.intp))

    @property
    def n_values(self) -> int:
        """How many values or bins the node's rows have."""
        return int(np.count_nonzero(self._split.tally.sizes))

    @property
    def merges(self) -> list[Merge]:
        return self._merges[0]

    @property
    def unmerged_p(self) -> float | None:
        return self._merges[1]

    @cached_property
    def _merges(self) -> tuple[list[Merge], float | None]:
        return merges(self._split)

    @cached_property
    def _split(self) -> ColumnSplit:
        return self._find_split()

    @cached_property
    def _children(self) -> Children:
        return self._split.children()

    @cached_property
    def _in_words(self) -> tuple[Column, np.ndarray]:
        coded, hand, spans = self._split.coded, self._split.hand, self._children.spans
        if hand is not None and hand.group_of is not None:
            return hand.source_column, ungrouped(spans, hand.group_of)
        if coded.numbers is None:
            return coded.column, spans
        column, codes = with_cuts(coded.column, span_bounds(coded, spans, self._split.splitter.settings.cut_at))
        return column, np.vstack([spans[0], codes])
