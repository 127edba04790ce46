"""What each rule of post-pruning charges a leaf."""

from statistics import NormalDist

import numpy as np

from id3core.learn.split.criteria import LOOSE_TIE
from id3core.settings import Settings

C45_MARGIN = 0.1


def leaf_costs(sizes: np.ndarray, errors: np.ndarray, settings: Settings, price_unit: float = 1) -> np.ndarray:
    """`price_unit` is what `leaf_price` counts: an error, or for an amount the root's squared error."""
    if settings.prune_rule == "error-based":
        return sizes * upper_error_rate(errors, sizes, settings.confidence)
    if settings.prune_rule == "c4.5":
        return errors + c45_extra_errors(errors, sizes, settings.confidence)
    charges = {"pessimistic": 0.5, "cost-complexity": settings.leaf_price * price_unit, "reduced-error": 0.0}
    return errors + charges[settings.prune_rule]


def margin(settings: Settings, tie: np.ndarray) -> np.ndarray:
    """How much less than a leaf a split must cost to stay. Only the pessimistic rule keeps it on a tie."""
    if settings.prune_rule == "c4.5":
        return np.full(tie.shape, C45_MARGIN + LOOSE_TIE)
    return -tie if settings.prune_rule == "pessimistic" else tie


def upper_error_rate(errors: np.ndarray, sizes: np.ndarray, confidence: float) -> np.ndarray:
    """The error rate at which so few errors have probability `confidence`: the exact binomial limit."""
    from scipy.special import betaincinv

    pairs, pair_of_node = np.unique(errors + 1j * sizes, return_inverse=True)  # most nodes repeat a few small pairs
    return betaincinv(pairs.real + 1, pairs.imag - pairs.real, 1 - confidence)[pair_of_node]


def c45_extra_errors(errors: np.ndarray, sizes: np.ndarray, confidence: float) -> np.ndarray:
    """The exact limit for no error, Wilson's upper bound from one error on, and a straight line between the two."""
    z = NormalDist().inv_cdf(1 - confidence)
    whole = np.maximum(errors, 1)
    rate = np.minimum((whole + 0.5) / sizes, 1)
    spread = z * np.sqrt(rate * (1 - rate) / sizes + (z / sizes) ** 2 / 4)
    upper = (rate + z**2 / (2 * sizes) + spread) / (1 + z**2 / sizes)
    extra = np.maximum(sizes * upper - whole, 0)
    with_no_error = sizes * (1 - confidence ** (1 / sizes))
    return with_no_error + np.minimum(errors, 1) * (extra - with_no_error)
