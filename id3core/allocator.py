"""How much freed memory the C library keeps for reuse. Whoever owns the process decides.

A server calls `keep_little`, so that memory goes back to the host. Growth calls `reuse_scratch`, which fixes nothing
and has no effect once `keep_little` has been called. Both act only on glibc.
"""

import ctypes
import platform
from functools import cache

import numpy as np

MB = 2**20
_KEEP_AT_MOST, _MAP_FROM, _MOST_ARENAS = -1, -3, -8  # M_TRIM_THRESHOLD, M_MMAP_THRESHOLD and M_ARENA_MAX


@cache
def reuse_scratch() -> None:
    """glibc keeps blocks up to the size of the largest that was freed, to a limit of 32 MB.

    Without that, each scratch array is paged in afresh, and growth takes up to a fifth longer.
    """
    np.empty(32 * MB - 2**16, np.uint8)  # never touched, so it takes no memory


def keep_little(n_bytes: int) -> None:
    """By default glibc keeps up to 64 MB for each of many threads, and `give_back` cannot reach that.

    After this it has two heaps, and each keeps at most `n_bytes`.
    """
    if glibc := _glibc():
        glibc.mallopt(_MOST_ARENAS, 2)
        glibc.mallopt(_KEEP_AT_MOST, n_bytes)
        glibc.mallopt(_MAP_FROM, 8 * MB)


def give_back() -> None:
    if glibc := _glibc():
        glibc.malloc_trim(0)


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
