"""The criteria that score a split. A new one is a function of a tally's channels, and a line in CRITERIA.

Channels run along the first axis, and logarithms are base 2.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from id3core.tree.counts import NodeCounts
from id3core.tree.moments import NodeMoments, weighted_means
from id3core.tree.tree import NodeStats

TIE = 1e-9
# C4.5 compares more loosely. So does every limit on size, as a sum of fractions can fall just short of a whole number.
LOOSE_TIE = 1e-6
# As a share of a node's squared error, nearly all of which can come from one outlier.
CLOSE_TIE = 1e-13


def _n_log_n(counts: np.ndarray) -> np.ndarray:
    terms = np.maximum(counts, 1e-30)
    np.log2(terms, out=terms)
    terms *= counts
    return terms


_SMALL_N_LOG_N = _n_log_n(np.arange(2**16))


def n_log_n(counts: np.ndarray) -> np.ndarray:
    if counts.dtype.kind == "i":
        try:
            return _SMALL_N_LOG_N.take(counts)
        except IndexError:  # cheaper than looking for the largest count first
            pass
    return _n_log_n(counts)


def _entropy(counts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return n_log_n(sizes) - np.add.reduce(n_log_n(counts))


def _gini(counts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    squares = np.add.reduce(counts * counts)
    return sizes - squares / np.maximum(sizes, 1e-30)


def _majority_error(counts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return (sizes - counts.max(axis=0)).astype(np.float64)


def _squared_error(sums: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Without the sum of the rows' squares, which is the same however they are split."""
    squares = np.square(sums[1], dtype=np.float64)
    squares /= -1e-30 - sizes  # negated, and never zero
    return squares


def _standard_deviation(sums: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    variances = (sums[2] + _squared_error(sums, sizes)) / np.maximum(sizes, 1)
    variances *= variances > 1e-12  # a root would turn rounding error into a visible spread
    return sizes * np.sqrt(variances)


@dataclass(frozen=True)
class Criterion:
    # Rows times impurity, from (channels, ...) sums and their sizes. Unlike impurity itself, it adds up over branches.
    total_impurity: Callable[[np.ndarray, np.ndarray], np.ndarray]
    # What columns are compared by: the gain, the gain over the split information, or a test of significance.
    merit: Literal["gain", "ratio", "test"] = "gain"
    tie: float = TIE
    # For an amount: the impurity is the variance to this power.
    variance_power: float = 1
    needs_squares: bool = False
    sorting_can_miss: bool = False  # whether the best grouping of values may not be a cut in their sorted order


CRITERIA = {
    "gain": Criterion(_entropy),
    "gain-ratio": Criterion(_entropy, merit="ratio"),
    "gini": Criterion(_gini),
    "majority-error": Criterion(_majority_error),
    "c4.5": Criterion(_entropy, merit="ratio", tie=LOOSE_TIE),
    "chi-squared": Criterion(_entropy, merit="test"),
    "squared-error": Criterion(_squared_error, tie=CLOSE_TIE),
    "standard-deviation": Criterion(_standard_deviation, variance_power=0.5, needs_squares=True, sorting_can_miss=True),
    "f-test": Criterion(_squared_error, merit="test", needs_squares=True),
}


def total_impurity(counts: np.ndarray, criterion: str) -> np.ndarray:
    """Of each column of (classes, tables) counts."""
    return CRITERIA[criterion].total_impurity(counts, counts.sum(axis=0))


def impurity(counts: np.ndarray, criterion: str = "gain") -> np.ndarray:
    """Of each column of (classes, tables) counts."""
    return np.maximum(total_impurity(counts, criterion) / counts.sum(axis=0), 0)


def total_impurities(stats: NodeStats, criterion: str) -> np.ndarray:
    """(nodes,) Rows times impurity."""
    if isinstance(stats, NodeMoments):
        return stats.totals * stats.variances ** CRITERIA[criterion].variance_power
    return _class_impurities(stats, criterion)


def impurities(stats: NodeStats, criterion: str) -> np.ndarray:
    """(nodes,) 0 where there are no rows."""
    return np.maximum(weighted_means(total_impurities(stats, criterion), stats.totals), 0)


def _class_impurities(counts: NodeCounts, criterion: str) -> np.ndarray:
    """Nodes with many classes are taken apart from those with few, as they need a taller table."""
    found = np.zeros(len(counts))
    n_present = np.diff(counts.starts)
    bands = np.log2(np.maximum(n_present, 1)).astype(np.intp) // 2
    for band in np.unique(bands):
        in_band = bands == band
        some = counts.take(in_band)
        table = np.zeros((n_present[in_band].max(initial=1), len(some)), counts.amounts.dtype)
        table[some.places, some.nodes] = some.amounts
        found[in_band] = total_impurity(table, criterion)
    return found


def rounded_gains(gains: np.ndarray, stats: NodeStats) -> np.ndarray:
    """Rows times gain, rounded so that equal gains tie. An amount's can have any scale, so theirs keep ten digits."""
    if isinstance(stats, NodeCounts):
        return gains.round(7)
    mantissas, exponents = np.frexp(gains)
    return np.ldexp(mantissas.round(10), exponents)
