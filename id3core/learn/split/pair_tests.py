"""The test of one group of values against each of many others, for CHAID's merging.

A p-value is slow to work out. So the statistic comes first, and only the pairs that could be the most alike get one.
"""

from typing import Protocol

import numpy as np

from id3core.learn.split.significance import SMALLEST_WITHIN, f_log_p, log_p


class PairTests(Protocol):
    """Arrays are (tables, groups)."""

    statistic: np.ndarray
    freedom: np.ndarray

    def log_p(self, statistic: np.ndarray, freedom: np.ndarray) -> np.ndarray: ...

    def largest_statistic(self, p: np.ndarray) -> np.ndarray:
        """(tables,) A pair with a larger statistic has a p below this one, whatever its degrees of freedom."""


class ChiSquaredPairs:
    def __init__(self, one: np.ndarray, others: np.ndarray) -> None:
        """The counts are (classes, tables, 1) and (classes, tables, groups)."""
        n_one, n_others = np.add.reduce(one), np.add.reduce(others)
        both = one + others
        self.freedom = np.add.reduce(both > 0, dtype=np.int16) - 1
        # Pearson's statistic, in its short form for two rows.
        terms = one * n_others
        terms -= others * n_one
        terms *= terms
        both += 1e-300
        terms /= both
        self.statistic = np.add.reduce(terms) / (n_one * n_others)

    def log_p(self, statistic: np.ndarray, freedom: np.ndarray) -> np.ndarray:
        return log_p(statistic, freedom)

    def largest_statistic(self, p: np.ndarray) -> np.ndarray:
        from scipy.special import chdtri

        return chdtri(np.maximum(self.freedom.max(axis=1), 1), p)


class FPairs:
    def __init__(self, one: np.ndarray, others: np.ndarray) -> None:
        """The rows, sums and sums of squares are (3, tables, 1) and (3, tables, groups), as in a tally."""
        (n_one, sum_one, squares_one), (n_others, sum_others, squares_others) = one, others
        mean_one, mean_others = sum_one / n_one, sum_others / n_others
        n_both = n_one + n_others
        between = np.square(mean_one - mean_others) * (n_one * n_others / n_both)
        within = (squares_one - sum_one * mean_one) + (squares_others - sum_others * mean_others)
        self.freedom = np.maximum(n_both - 2, 0)
        self.statistic = between * self.freedom / np.maximum(within, SMALLEST_WITHIN * n_both)

    def log_p(self, statistic: np.ndarray, freedom: np.ndarray) -> np.ndarray:
        return f_log_p(statistic, np.ones(len(statistic)), freedom)

    def largest_statistic(self, p: np.ndarray) -> np.ndarray:
        from scipy.special import fdtri

        least_freedom = self.freedom.min(axis=1, where=self.freedom > 0, initial=1e9)
        return fdtri(1, least_freedom, 1 - p)


def likeliest_pairs(tests: PairTests, is_allowed: np.ndarray) -> np.ndarray:
    """(tables, groups) The log p of each allowed pair at or near its table's highest, and else minus infinity."""
    statistic = np.where(is_allowed, tests.statistic, np.inf)
    smallest = np.arange(0, statistic.size, statistic.shape[1]) + statistic.argmin(axis=1)
    p_to_beat = np.exp(tests.log_p(tests.statistic.take(smallest), tests.freedom.take(smallest)))
    bars = tests.largest_statistic(p_to_beat * (1 - 1e-6))
    shortlist = (is_allowed & ~(statistic > bars[:, None])).ravel()
    shortlist[smallest] = is_allowed.take(smallest)
    pairs = shortlist.nonzero()[0]
    found = np.full(statistic.shape, -np.inf)
    found.put(pairs, tests.log_p(statistic.take(pairs), tests.freedom.take(pairs)))
    return found
