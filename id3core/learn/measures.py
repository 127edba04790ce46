"""Measures on tables of class counts. Classes run along the first axis, and logarithms are base 2."""

from dataclasses import dataclass

import numpy as np

TIE = 1e-9


def _n_log_n(counts: np.ndarray) -> np.ndarray:
    return counts * np.log2(np.maximum(counts, 1e-300))


_SMALL_N_LOG_N = _n_log_n(np.arange(2**16))


def n_log_n(counts: np.ndarray) -> np.ndarray:
    if counts.dtype.kind == "i":
        try:
            return _SMALL_N_LOG_N.take(counts)
        except IndexError:  # cheaper than looking for the largest count first
            pass
    return _n_log_n(counts)


def impurity_mass(counts: np.ndarray, criterion: str, sizes: np.ndarray | None = None) -> np.ndarray:
    """Rows times impurity. Unlike impurity itself, this adds up over branches."""
    if sizes is None:
        sizes = counts.sum(axis=0)
    if criterion == "gini":
        return sizes - np.square(counts, dtype=np.float64).sum(axis=0) / np.maximum(sizes, 1e-300)
    return n_log_n(sizes) - n_log_n(counts).sum(axis=0)


def impurity(counts: np.ndarray, criterion: str = "gain") -> np.ndarray:
    return np.maximum(impurity_mass(counts, criterion) / counts.sum(axis=0), 0)


@dataclass(frozen=True)
class ChiSquared:
    expected: np.ndarray  # (classes, branches)
    statistic: np.ndarray  # this and the rest: one per split
    freedom: np.ndarray
    p: np.ndarray


def chi_squared(counts: np.ndarray, starts: np.ndarray) -> ChiSquared:
    """Pearson's test without Yates' correction. `counts` is (classes, branches); each split's begin at `starts`."""
    from scipy.special import chdtrc

    n_branches = np.diff(starts, append=counts.shape[1])
    totals = np.add.reduceat(counts, starts, axis=1)
    expected = np.repeat(totals / totals.sum(axis=0), n_branches, axis=1) * counts.sum(axis=0)
    terms = np.divide((counts - expected) ** 2, expected, out=np.zeros(expected.shape), where=expected > 0)
    statistic = np.add.reduceat(terms.sum(axis=0), starts)
    freedom = (n_branches - 1) * (np.count_nonzero(totals, axis=0) - 1)
    return ChiSquared(expected, statistic, freedom, np.where(freedom > 0, chdtrc(np.maximum(freedom, 1), statistic), 1))
