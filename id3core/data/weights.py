"""What row weights mean: counts of cases, or only how much each row matters beside the others."""

from typing import Literal

import numpy as np

from id3core.errors import DataError

WeightKind = Literal["counts", "relative"]

MOST_CASES = 2**53  # past this, sums of whole numbers are not exact
KEPT_BITS = 36  # about 11 digits
LIGHTEST = 1e-100  # beside the heaviest row; any less could vanish in a product


def weight_kind_of(weights: np.ndarray | None, setting: str) -> WeightKind | None:
    """Unless the setting says otherwise, whole numbers are counts and weights with fractions are relative."""
    if weights is None:
        return None
    are_relative = bool((weights % 1).any()) if setting == "auto" else setting == "relative"
    return "relative" if are_relative else "counts"


def as_rows(weights: np.ndarray | None, kind: str | None) -> np.ndarray | None:
    """How many rows each counts as. Relative weights are scaled so that those above zero have a mean of 1."""
    if weights is None or not weights.any():
        return weights
    if kind != "relative":
        if weights.sum() > MOST_CASES:
            raise DataError("The weights add up to more cases than can be counted. Use weight_kind='relative'.")
        return weights
    scaled = np.where(weights > 0, np.maximum(weights / weights.max(), LIGHTEST), 0)
    scaled *= np.count_nonzero(scaled) / scaled.sum()
    # The last digits depend on the scale and on the order of the rows, and neither may change the tree.
    mantissas, exponents = np.frexp(scaled)
    return np.ldexp(np.rint(mantissas * 2**KEPT_BITS), exponents - KEPT_BITS)
