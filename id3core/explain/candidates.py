"""The arithmetic of one column at one node."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from id3core.data.columns import Column
from id3core.explain.conditions import branch_label
from id3core.explain.row_groups import RowGroup, classes_of, groups_of, one_split_test, stats_in
from id3core.explain.tried import Merge, Tries, merges
from id3core.learn.column_split import ColumnSplit
from id3core.learn.grow.final_cuts import span_bounds, ungrouped, with_cuts
from id3core.learn.split.significance import SignificanceTest
from id3core.tree.branches import Runs, below, runs_by_child
from id3core.tree.tree import NodeStats


@dataclass(frozen=True)
class BranchWorking:
    label: str
    runs: Runs  # codes of its candidate's `described`
    rows: RowGroup
    known: RowGroup  # the same, before any rows with gaps are shared out. Only these are scored
    weight: float  # its share of the node's known rows

    @property
    def impurity(self) -> float:
        return self.known.impurity

    @property
    def counts(self) -> np.ndarray:
        """Its rows of each class."""
        return classes_of(self.rows).counts


class _BranchSums(NamedTuple):
    """All that is kept of sending a node's rows down a column's branches."""

    rows: list[RowGroup]
    known: list[RowGroup]
    known_stats: NodeStats
    spans: np.ndarray


@dataclass(frozen=True)
class Candidate:
    """A column that could split the node. Its gain is `known_share * (known.impurity - impurity_after)`."""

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
    # Where a test is the criterion, as natural logarithms. The adjusted p's is their sum.
    log_p: float | None
    log_adjustment: float | None
    _find_split: Callable[[], ColumnSplit] = field(repr=False)

    @property
    def net_gain(self) -> float:
        """The gain, less any penalty for the cuts tried."""
        return self.gain - (self.penalty or 0)

    @cached_property
    def branches(self) -> list[BranchWorking]:
        rows, known = self._sums.rows, self._sums.known
        column, spans = self._in_words
        runs = runs_by_child(spans, len(rows))
        if self._shares_gaps:
            runs = [below(own, column.missing_code) for own in runs]
        labels = [branch_label(column, own, gaps=not self._shares_gaps) for own in runs]
        known_size = sum(group.size for group in known)
        weights = [group.size / known_size for group in known]
        return list(map(BranchWorking, labels, runs, rows, known, weights))

    @property
    def described(self) -> Column:
        """The column with the cuts that this split has. The runs of its branches and merges are codes of this."""
        return self._in_words[0]

    @cached_property
    def known(self) -> RowGroup:
        """The node's rows, without any that are shared for having a gap here."""
        splitter, by_branch = self._split.splitter, self._sums.known_stats
        stats = splitter.data.target.pooled(by_branch, np.zeros(len(by_branch), np.intp), 1)
        return groups_of(stats, self._split.block, splitter, self._is_scored)[0]

    @property
    def known_share(self) -> float:
        return self._split.known_share

    @property
    def impurity_after(self) -> float:
        """The branches' impurities, each times its share."""
        return sum(branch.weight * branch.impurity for branch in self.branches)

    @cached_property
    def tried(self) -> Tries:
        """Every cut or grouping that was allowed. It is empty where each value has a branch, or values are merged."""
        return Tries(self._split)

    @cached_property
    def test(self) -> SignificanceTest:
        """Chi-squared, or for an amount the F test."""
        return one_split_test(self._sums.known_stats)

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

    @property
    def _shares_gaps(self) -> bool:
        return self._split.splitter.settings.missing == "share"

    @property
    def _is_scored(self) -> np.ndarray | None:
        """A mask over the table's rows, or None for all."""
        coded = self._split.coded
        return coded.codes != coded.gap_code if self._shares_gaps else None

    @cached_property
    def _merges(self) -> tuple[list[Merge], float | None]:
        return merges(self._split)

    @cached_property
    def _split(self) -> ColumnSplit:
        return self._find_split()

    @cached_property
    def _sums(self) -> _BranchSums:
        splitter, children = self._split.splitter, self._split.children()
        block = children.rows.take(np.arange(len(children.rows)))
        stats = known_stats = children.stats(splitter.data.target)
        rows = known = groups_of(stats, block, splitter)
        if (is_scored := self._is_scored) is not None:
            known_stats = stats_in(block, splitter, is_scored)
            known = groups_of(known_stats, block, splitter, is_scored)
        return _BranchSums(rows, known, known_stats, self._split.spans(children, stats.totals))

    @cached_property
    def _in_words(self) -> tuple[Column, np.ndarray]:
        coded, hand, spans = self._split.coded, self._split.hand, self._sums.spans
        if hand is not None and hand.group_of is not None:
            return hand.source_column, ungrouped(spans, hand.group_of)
        if coded.numbers is None:
            return coded.column, spans
        column, codes = with_cuts(coded.column, span_bounds(coded, spans, self._split.splitter.settings.cut_at))
        return column, np.vstack([spans[0], codes])
