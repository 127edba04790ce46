"""Tables and a timer for the benchmarks."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared" / "data"


def noisy_table(
    n_rows: int, numeric: int = 10, categorical: int = 10, values: int = 5, classes: int = 2, seed: int = 0
) -> pd.DataFrame:
    """The class, `y`, follows a few columns and noise, and a tenth of the labels are then drawn at random."""
    random = np.random.default_rng(seed)
    numbers = random.normal(size=(numeric, n_rows))
    codes = random.integers(values, size=(categorical, n_rows))
    signal = numbers[:3].sum(axis=0) + random.normal(size=values)[codes[:3]].sum(axis=0) + random.normal(size=n_rows)
    labels = signal.argsort().argsort() * classes // n_rows
    labels = np.where(random.random(n_rows) < 0.1, random.integers(classes, size=n_rows), labels)
    words = pd.Series([f"v{code}" for code in range(values)]).array
    columns = {f"n{index}": column for index, column in enumerate(numbers)}
    columns |= {f"c{index}": words.take(column) for index, column in enumerate(codes)}
    return pd.DataFrame(columns | {"y": pd.Series([f"class {label}" for label in range(classes)]).array.take(labels)})


def best_time(work: Callable[[], object], repeats: int = 5, budget: float = 6.0) -> float:
    """The quickest of some runs, in seconds. It stops early once `budget` seconds are spent."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < budget:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)
