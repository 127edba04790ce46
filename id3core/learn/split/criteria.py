"""Impurity, which every criterion starts from. Classes run along the first axis, and logarithms are base 2."""

import numpy as np

from id3core.tree.counts import NodeCounts

TIE = 1e-9
# C4.5 compares more loosely. So does every limit on size, as a sum of fractions can fall just short of a whole number.
LOOSE_TIE = 1e-6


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


def total_impurity(counts: np.ndarray, criterion: str, sizes: np.ndarray | None = None) -> np.ndarray:
    """Rows times impurity. Unlike impurity itself, this adds up over branches."""
    if sizes is None:
        sizes = counts.sum(axis=0)
    if criterion == "gini":
        return sizes - np.einsum("k...,k...->...", counts, counts) / np.maximum(sizes, 1e-30)
    if criterion == "majority-error":
        return (sizes - counts.max(axis=0)).astype(np.float64)
    return n_log_n(sizes) - n_log_n(counts).sum(axis=0)


def impurity(counts: np.ndarray, criterion: str = "gain") -> np.ndarray:
    """Of each column of (classes, tables) counts."""
    return np.maximum(total_impurity(counts, criterion) / counts.sum(axis=0), 0)


def node_masses(counts: NodeCounts, criterion: str) -> np.ndarray:
    """(nodes,) `total_impurity` of each node. Nodes with many classes are taken apart, as they need a taller table."""
    masses, n_present = np.zeros(len(counts)), np.diff(counts.starts)
    bands = np.log2(np.maximum(n_present, 1)).astype(np.intp) // 2
    for band in np.unique(bands):
        some = counts.take(bands == band)
        table = np.zeros((n_present[bands == band].max(initial=1), len(some)), counts.amounts.dtype)
        table[some.places, some.nodes] = some.amounts
        masses[bands == band] = total_impurity(table, criterion)
    return masses
