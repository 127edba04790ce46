"""Spreading NumPy work, which releases the GIL, over the machine's cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each worker holds its own scratch arrays, so more of them would cost memory for little gain.
WORKERS = min(os.cpu_count() or 1, 4)
ROWS_WORTH_THREADS = 50_000
SECONDS_BETWEEN_CHECKS = 0.05


def map_in_threads(
    work: Callable[[Item], Result], items: Sequence[Item], n_rows: int, check_in: Callable[[], None] | None = None
) -> list[Result]:
    """`check_in` is called on this thread while it waits. If that raises, the work that has not begun is dropped."""
    if n_rows < ROWS_WORTH_THREADS or len(items) < 2:
        return [work(item) for item in items]
    pool = ThreadPoolExecutor(WORKERS)
    try:
        futures = [pool.submit(work, item) for item in items]
        while check_in and wait(futures, SECONDS_BETWEEN_CHECKS).not_done:
            check_in()
        return [future.result() for future in futures]
    finally:
        pool.shutdown(cancel_futures=True)
