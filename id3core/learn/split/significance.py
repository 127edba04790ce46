"""Chi-squared tests of a table of branches by classes. Probabilities are natural logarithms, as they underflow."""

from dataclasses import dataclass
from functools import lru_cache
from math import comb, factorial, log

import numpy as np

from id3core.lazy import lazy
from id3core.tree.counts import NodeCounts, first_of_each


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


def chi_squared(counts: np.ndarray, starts: np.ndarray) -> ChiSquared:
    """Pearson's test without Yates' correction. `counts` is (classes, branches); each split's begin at `starts`."""
    sizes, totals = counts.sum(axis=0), np.add.reduceat(counts, starts, axis=1)
    expected = np.repeat(totals / totals.sum(axis=0), np.diff(starts, append=counts.shape[1]), axis=1) * sizes
    terms = (counts - expected) ** 2 / np.maximum(expected, 1e-300)
    statistic = np.add.reduceat(terms.sum(axis=0), starts)
    freedom = (np.add.reduceat(sizes > 0, starts, dtype=np.intp) - 1) * (np.count_nonzero(totals, axis=0) - 1)
    return ChiSquared(expected, statistic, freedom)


def split_tests(children: NodeCounts, split: np.ndarray) -> ChiSquared:
    """The test of each of some splits, from their children's counts and each child's split, in order."""
    starts = np.flatnonzero(first_of_each(split))
    if children.shape[1] <= 4:
        return chi_squared(children[:].T, starts)
    # Classes are numbered within each split, so that a thousand of them cost only as much as those present.
    own = first_of_each(split).cumsum().take(children.nodes) - 1
    pair = np.unique(own * children.shape[1] + children.classes, return_inverse=True)[1]
    place = pair - np.minimum.reduceat(pair, children.starts.take(starts)).take(own)
    table = np.zeros((place.max() + 1, len(children)))
    table[place, children.nodes] = children.amounts
    return chi_squared(table, starts)


def log_p(statistic: np.ndarray, freedom: np.ndarray) -> np.ndarray:
    """The chance of a chi-squared this large. With no degree of freedom nothing can differ, and it is certain."""
    from scipy.special import chdtrc, gammaln

    p = np.where(freedom > 0, chdtrc(np.maximum(freedom, 1), statistic), 1)
    logs = np.log(np.maximum(p, 1e-300))
    if (tiny := p < 1e-300).any():
        # Legendre's continued fraction for the incomplete gamma function, which settles quickly this far out.
        a, x, fraction = freedom[tiny] / 2, statistic[tiny] / 2, 0.0
        for step in range(30, 0, -1):
            fraction = step * (step - a) / (x + 2 * step + 1 - a - fraction)
        logs[tiny] = a * np.log(x) - x - gammaln(a) - np.log(x + 1 - a - fraction)
    return logs


@lru_cache(maxsize=4096)
def log_ways(n_values: int, n_groups: int, ordered: bool, with_gap: bool) -> float:
    """In how many ways that many groups can be made from the values. This is Bonferroni's multiplier of p."""
    if not 1 < n_groups < n_values:
        return 0.0
    if not ordered:  # Stirling's number of the second kind
        onto = sum((-1) ** i * comb(n_groups, i) * (n_groups - i) ** n_values for i in range(n_groups))
        return log(onto // factorial(n_groups))
    if with_gap:  # the gap is a group of its own, or joins any of the others
        return log(comb(n_values - 2, n_groups - 2) + n_groups * comb(n_values - 2, n_groups - 1))
    return log(comb(n_values - 1, n_groups - 1))
