"""Whether a split's branches differ by more than chance: chi-squared for classes, and the F test for an amount.

Probabilities are natural logarithms, as they underflow.
"""

from dataclasses import dataclass
from functools import lru_cache
from math import comb, factorial, log

import numpy as np

from id3core.lazy import lazy
from id3core.learn.count.block import run_lengths
from id3core.tree.counts import NodeCounts, first_of_each
from id3core.tree.moments import NodeMoments, weighted_means
from id3core.tree.tree import NodeStats

SMALLEST_P = 1e-300  # below this, its logarithm comes from a continued fraction
FRACTION_STEPS = 30
# Squared error within the branches is rounding error when it is under this share of the whole.
SMALLEST_WITHIN = 1e-12


@dataclass(frozen=True)
class ChiSquared:
    expected: np.ndarray  # (classes, branches)
    statistic: np.ndarray  # this and the rest: one per split
    freedom: np.ndarray

    @lazy
    def log_p(self) -> np.ndarray:
        return log_p(self.statistic, self.freedom)

    @property
    def p(self) -> np.ndarray:
        return np.exp(self.log_p)


@dataclass(frozen=True)
class FTest:
    """A one-way analysis of variance. Arrays have one item per split."""

    between: np.ndarray  # the squared error that the split removes
    within: np.ndarray  # and what it leaves
    freedom: np.ndarray  # branches less one
    within_freedom: np.ndarray  # rows less branches

    @lazy
    def statistic(self) -> np.ndarray:
        """0 where there are too few rows or branches to tell anything."""
        within = np.maximum(self.within, SMALLEST_WITHIN * (self.between + self.within))
        can_tell = (self.freedom > 0) & (self.within_freedom > 0) & (within > 0)
        return can_tell * self.between * self.within_freedom / np.where(can_tell, within * self.freedom, 1)

    @lazy
    def log_p(self) -> np.ndarray:
        return f_log_p(self.statistic, self.freedom, self.within_freedom)

    @property
    def p(self) -> np.ndarray:
        return np.exp(self.log_p)


SignificanceTest = ChiSquared | FTest


def chi_squared(counts: np.ndarray, starts: np.ndarray) -> ChiSquared:
    """Pearson's test without Yates' correction. `counts` is (classes, branches); each split's begin at `starts`."""
    sizes = counts.sum(axis=0)
    totals = np.add.reduceat(counts, starts, axis=1)
    shares = weighted_means(totals, totals.sum(axis=0))
    expected = shares.repeat(run_lengths(starts, len(sizes)), axis=1) * sizes
    terms = np.square(counts - expected) / np.maximum(expected, 1e-300)
    statistic = np.add.reduceat(terms.sum(axis=0), starts)
    n_branches = np.add.reduceat(sizes > 0, starts, dtype=np.intp)
    n_classes = np.count_nonzero(totals, axis=0)
    return ChiSquared(expected, statistic, np.maximum(n_branches - 1, 0) * (n_classes - 1))


def f_test(branches: NodeMoments, starts: np.ndarray) -> FTest:
    """Each split's branches begin at `starts`."""
    split = np.arange(len(starts)).repeat(run_lengths(starts, len(branches)))
    between = NodeMoments.summed(len(starts), split, branches.means, branches.totals)
    within = np.add.reduceat(branches.squared_errors, starts)
    n_branches = np.add.reduceat(branches.totals > 0, starts, dtype=np.intp)
    return FTest(between.squared_errors, within, n_branches - 1, between.totals - n_branches)


def split_tests(children: NodeStats, split: np.ndarray) -> SignificanceTest:
    """The test of each of some splits, from their children's statistics and each child's split, in order."""
    is_first = first_of_each(split)
    starts = is_first.nonzero()[0]
    if isinstance(children, NodeMoments):
        return f_test(children, starts)
    if children.shape[1] <= 4:
        return chi_squared(children[:].T, starts)
    return chi_squared(_present_classes(children, is_first.cumsum() - 1, starts), starts)


def _present_classes(children: NodeCounts, split: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """(classes, children) Classes are numbered within each split, so a thousand cost only as much as those present."""
    split_of_item = split.take(children.nodes)
    pair_of_item = np.unique(split_of_item * children.shape[1] + children.classes, return_inverse=True)[1]
    first_pairs = np.minimum.reduceat(pair_of_item, children.starts.take(starts))
    classes = pair_of_item - first_pairs.take(split_of_item)
    table = np.zeros((classes.max() + 1, len(children)))
    table[classes, children.nodes] = children.amounts
    return table


def log_p(statistic: np.ndarray, freedom: np.ndarray) -> np.ndarray:
    """The chance of a chi-squared this large. With no degree of freedom nothing can differ, and it is certain."""
    from scipy.special import chdtrc, gammaln

    p = np.where(freedom > 0, chdtrc(np.maximum(freedom, 1), statistic), 1)
    logs = np.log(np.maximum(p, SMALLEST_P))
    if (is_tiny := p < SMALLEST_P).any():
        # Legendre's continued fraction for the incomplete gamma function, which settles quickly this far out.
        a, x = freedom[is_tiny] / 2, statistic[is_tiny] / 2
        fraction = 0.0
        for step in range(FRACTION_STEPS, 0, -1):
            fraction = step * (step - a) / (x + 2 * step + 1 - a - fraction)
        logs[is_tiny] = a * np.log(x) - x - gammaln(a) - np.log(x + 1 - a - fraction)
    return logs


def f_log_p(statistic: np.ndarray, freedom: np.ndarray, within_freedom: np.ndarray) -> np.ndarray:
    """The chance of an F this large."""
    from scipy.special import betaln, fdtrc

    p = np.where(statistic > 0, fdtrc(np.maximum(freedom, 1), np.maximum(within_freedom, 1e-9), statistic), 1)
    logs = np.log(np.maximum(p, SMALLEST_P))
    if (is_tiny := p < SMALLEST_P).any():
        # The continued fraction for the incomplete beta function.
        a, b = within_freedom[is_tiny] / 2, freedom[is_tiny] / 2
        x = a / (a + b * statistic[is_tiny])
        fraction = 1.0
        for step in range(FRACTION_STEPS, -1, -1):
            even = (step + 1) * (b - step - 1) * x / ((a + 2 * step + 1) * (a + 2 * step + 2))
            odd = -(a + step) * (a + b + step) * x / ((a + 2 * step) * (a + 2 * step + 1))
            fraction = 1 + odd / (1 + even / fraction)
        logs[is_tiny] = a * np.log(x) + b * np.log1p(-x) - np.log(a) - betaln(a, b) - np.log(fraction)
    return logs


@lru_cache(maxsize=4096)
def log_ways(n_values: int, n_groups: int, is_ordered: bool, has_gap: bool) -> float:
    """In how many ways that many groups can be made from the values. This is Bonferroni's multiplier of p."""
    if not 1 < n_groups < n_values:
        return 0.0
    if not is_ordered:  # Stirling's number of the second kind
        onto = sum((-1) ** i * comb(n_groups, i) * (n_groups - i) ** n_values for i in range(n_groups))
        return log(onto // factorial(n_groups))
    if has_gap:  # the gap is a group of its own, or joins any of the others
        return log(comb(n_values - 2, n_groups - 2) + n_groups * comb(n_values - 2, n_groups - 1))
    return log(comb(n_values - 1, n_groups - 1))
