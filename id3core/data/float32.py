"""Single-precision numbers as the decimals that they stand for, so that they meet a cut as a file's numbers do."""

from typing import Any

import numpy as np
import pyarrow as pa

_BLOCK = 16_384
_POWERS_OF_TEN = 10.0 ** np.arange(23)  # the exact ones


def is_float32(dtype: Any) -> bool:
    return dtype.kind == "f" and dtype.itemsize == 4


def widened(narrow: np.ndarray) -> np.ndarray:
    """Each float32 as the shortest decimal that it stands for: 0.3, and not 0.30000001192."""
    wide = np.empty(len(narrow))
    with np.errstate(all="ignore"):
        for start in range(0, len(wide), _BLOCK):
            wide[start : start + _BLOCK] = _shortest(narrow[start : start + _BLOCK])
    return wide


def _shortest(narrow: np.ndarray) -> np.ndarray:
    """Rounded to six digits, and to one more for as long as that gives another float32. Nine always suffice."""
    exact, places = narrow.astype(np.float64), 5 - np.floor(np.log10(np.abs(narrow)))
    far = np.flatnonzero(np.abs(places - 9.5) > 9.5)  # where a power of ten would not be exact
    places = places.astype(np.intp)
    scale = _POWERS_OF_TEN.take(places, mode="clip")
    for _ in range(3):
        too_short = (np.rint(exact * scale) / scale).astype(np.float32) != narrow
        if not too_short.any():
            break
        places += too_short
        scale = _POWERS_OF_TEN.take(places, mode="clip")
    rounded = np.rint(exact * scale) / scale
    far = far[narrow[far] != 0]
    rounded[far] = pa.array(narrow[far]).cast(pa.string()).cast(pa.float64()) if len(far) else ()
    return rounded
