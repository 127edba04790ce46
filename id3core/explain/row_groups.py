"""Some rows summed up, as the working shows them: a node's, a branch's, or those on one side of a cut."""

from dataclasses import dataclass, replace

import numpy as np

from id3core.learn.count.block import Block
from id3core.learn.split.criteria import impurities
from id3core.learn.split.significance import SignificanceTest, chi_squared, split_tests
from id3core.learn.split.splitter import Splitter
from id3core.tree.counts import NodeCounts
from id3core.tree.moments import NodeMoments
from id3core.tree.tree import NodeStats

MOST_LISTED = 20


@dataclass(frozen=True)
class RowGroup:
    n_rows: float  # a fraction where rows are weighted or shared
    size: float  # what impurity goes by: the rows, times any class weights
    impurity: float  # by the tree's criterion


@dataclass(frozen=True)
class ClassRows(RowGroup):
    counts: np.ndarray  # rows of each class
    weighted_counts: np.ndarray


@dataclass(frozen=True)
class AmountRows(RowGroup):
    mean: float
    squared_error: float  # the sum of the squared distances from the mean
    variance: float
    deviation: float
    listed: tuple[tuple[float, float], ...] = ()  # each row's amount and weight, if they are few enough to write out


def row_groups(stats: NodeStats, criterion: str, class_weights: np.ndarray | None = None) -> list[RowGroup]:
    """One for each node of `stats`."""
    if isinstance(stats, NodeMoments):
        return list(_amount_rows(stats.whole_if_possible(), criterion))
    return list(_class_rows(stats.whole_if_possible(), criterion, class_weights))


def groups_in(block: Block, splitter: Splitter, only: np.ndarray | None = None) -> list[RowGroup]:
    """One for each node of the block. `only` is a mask, over the whole table, of the rows to count."""
    return groups_of(stats_in(block, splitter, only), block, splitter, only)


def groups_of(stats: NodeStats, block: Block, splitter: Splitter, only: np.ndarray | None = None) -> list[RowGroup]:
    """As `groups_in`, for rows that are already summed up in `stats`."""
    groups = row_groups(stats, splitter.settings.criterion, splitter.class_weights)
    for place, group in enumerate(groups):
        if isinstance(group, AmountRows) and block.lengths[place] <= MOST_LISTED:
            own = block.take(np.array([place]))
            rows = sorted(zip(own.rows.tolist(), own.each_weight.tolist(), strict=True))
            listed = [(splitter.data.labels.item(row), weight) for row, weight in rows if only is None or only[row]]
            groups[place] = replace(group, listed=tuple(listed))
    return groups


def stats_in(block: Block, splitter: Splitter, only: np.ndarray | None = None) -> NodeStats:
    return splitter.data.target.stats(block, only)


def one_split_test(children: NodeStats) -> SignificanceTest:
    if isinstance(children, NodeCounts):  # with a row of expected counts for every class, present or not
        return chi_squared(children[:].T, np.zeros(1, np.intp))
    return split_tests(children, np.zeros(len(children), np.intp))


def _class_rows(counts: NodeCounts, criterion: str, class_weights: np.ndarray | None) -> list[ClassRows]:
    weighted = counts.times(class_weights)
    figures = counts.totals.tolist(), weighted.totals.tolist(), impurities(weighted, criterion).tolist()
    return list(map(ClassRows, *figures, counts[:], weighted[:]))


def _amount_rows(moments: NodeMoments, criterion: str) -> list[AmountRows]:
    common = moments.totals, moments.totals, impurities(moments, criterion)
    own = moments.means, moments.squared_errors, moments.variances, moments.deviations
    return list(map(AmountRows, *(figures.tolist() for figures in (*common, *own))))


def classes_of(rows: RowGroup) -> ClassRows:
    if not isinstance(rows, ClassRows):
        raise AttributeError("A regression tree has no classes to count. Its `rows` have a mean and a squared_error.")
    return rows


def amounts_of(rows: RowGroup) -> AmountRows:
    assert isinstance(rows, AmountRows)
    return rows
