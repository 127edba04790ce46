"""Single-precision numbers as the decimals that they stand for, so that they meet a cut as a file's numbers do."""

from typing import Any

import numpy as np

_BLOCK = 16_384
_POWERS_OF_TEN = 10.0 ** np.arange(23)  # the exact ones


def is_float32(dtype: Any) -> bool:
    return dtype.kind == "f" and dtype.itemsize == 4


def widened(narrow: np.ndarray) -> np.ndarray:
    """Each float32 as the shortest decimal that it stands for: 0.3, and not 0.30000001192."""
    wide = narrow.astype(np.float64)
    with np.errstate(all="ignore"):
        for start in range(0, len(wide), _BLOCK):
            own, best = narrow[start : start + _BLOCK], wide[start : start + _BLOCK]
            exact, places = best.copy(), 9 - np.floor(np.log10(np.abs(best)))
            far = np.flatnonzero(np.isfinite(places) & ((places < 4) | (places > 22)))
            scale = _POWERS_OF_TEN.take(places.astype(np.intp), mode="clip")
            for _ in range(4):  # nine digits always suffice, and six are never too many
                scale /= 10
                rounded = np.rint(exact * scale) / scale
                best[:] = np.where(rounded.astype(np.float32) == own, rounded, best)
            best[far] = own[far].astype(str)  # where a power of ten is not exact
    return wide
