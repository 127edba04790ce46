"""How far a figure could be off by luck, where rows may rise and fall together."""

from math import sqrt
from statistics import NormalDist

import numpy as np

Z_95 = NormalDist().inv_cdf(0.975)


def wilson_interval(right: float, n: float) -> tuple[float, float]:
    """The 95% interval for a share. Unlike the plain normal one, it stays honest near 0 and 1."""
    middle = (right + Z_95**2 / 2) / (n + Z_95**2)
    half = Z_95 * sqrt(max(right * (n - right), 0) / n + Z_95**2 / 4) / (n + Z_95**2)
    low = 0.0 if right == 0 else middle - half
    high = 1.0 if right == n else middle + half
    return low, high


def effective_size(weights: np.ndarray) -> float:
    """How many rows of equal weight would say as much as these (Kish's effective sample size)."""
    return float(weights.sum() ** 2 / np.square(weights).sum())


def error_of_mean(values: np.ndarray, weights: np.ndarray, clusters: np.ndarray | None = None) -> float:
    """The standard error of a weighted mean. The rows of a cluster count as one observation."""
    shares = weights / weights.sum()
    pulls = shares * (values - shares @ values)
    if clusters is None:
        return float(np.linalg.norm(pulls))
    by_cluster = np.bincount(clusters, pulls)
    return float(np.linalg.norm(by_cluster)) * sqrt(len(by_cluster) / max(len(by_cluster) - 1, 1))


def student(z: float, n_observations: float) -> float:
    """The quantile of Student's t that matches the normal one `z`, by the Cornish-Fisher series."""
    freedom = max(n_observations - 1, 1)
    return z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
