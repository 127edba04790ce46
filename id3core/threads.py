"""Spreading NumPy work, which releases the GIL, over the machine's cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each worker holds its own scratch arrays, so more of them would cost memory for little gain.
WORKERS = min(os.cpu_count() or 1, 4)
ROWS_WORTH_THREADS = 50_000


def map_in_threads(work: Callable[[Item], Result], items: Sequence[Item], n_rows: int) -> list[Result]:
    if n_rows < ROWS_WORTH_THREADS or len(items) < 2:
        return [work(item) for item in items]
    with ThreadPoolExecutor(WORKERS) as pool:
        return list(pool.map(work, items))
