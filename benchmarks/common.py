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


def harder_table(n_rows: int, classes: int = 3, seed: int = 0) -> pd.DataFrame:
    """Ten skewed numbers, and ten categories of 2 to 20 unevenly common values. They act on `y` only in pairs.

    With no `classes`, `y` is a skewed amount. Otherwise a tenth of the labels are drawn at random.
    """
    random = np.random.default_rng(seed)
    numbers = random.lognormal(size=(10, n_rows))
    numbers[5:8] = (10 * numbers[5:8]).round()
    codes = []
    for n_values in (2, 3, 3, 4, 5, 6, 8, 10, 12, 20):
        frequencies = 1 / np.arange(1, n_values + 1)
        codes.append(random.choice(n_values, n_rows, p=frequencies / frequencies.sum()))

    logs = np.log1p(numbers)
    signal = 2 * logs[0] * logs[1] * (2 * codes[0] - 1)
    signal += np.where(numbers[2] > 1, logs[5], -logs[3])
    signal += random.normal(size=(5, 12))[codes[4], codes[8]]
    signal += random.normal(size=n_rows)

    words = pd.Series([f"v{code}" for code in range(20)]).array
    columns = {f"n{index}": column for index, column in enumerate(numbers)}
    columns |= {f"c{index}": words.take(column) for index, column in enumerate(codes)}
    if not classes:
        return pd.DataFrame(columns | {"y": 1000 * np.exp(signal / 4)})
    labels = signal.argsort().argsort() * classes // n_rows
    labels = np.where(random.random(n_rows) < 0.1, random.integers(classes, size=n_rows), labels)
    return pd.DataFrame(columns | {"y": pd.Series([f"class {label}" for label in range(classes)]).array.take(labels)})


def best_time(
    work: Callable[[], object], repeats: int = 5, budget: float = 6.0, clock: Callable[[], float] = time.perf_counter
) -> float:
    """The quickest of some runs, in seconds. It stops early once `budget` seconds are spent."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < budget:
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)
