"""`train`, from a DataFrame to a finished model, beside scikit-learn's tree, one LightGBM tree and Weka's J48.

Give the names of peers or of tables to run only those, as in `python -m benchmarks.training lightgbm harder-30k`.
With `--cpu`, processor time is compared, which other work on the machine disturbs less.
"""

import re
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import lightgbm
import pandas as pd
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import id3core
from benchmarks.common import SHARED, best_time, harder_table, noisy_table

WEKA = Path("/usr/share/java/weka.jar")  # where Debian's package puts it
TWO_WAY = {"binning": "threshold", "category_splits": "groups"}
REAL_TABLES = ("credit-g", "winequality-red", "car", "hypothyroid")  # of 1,000 to 3,772 rows


def real_table(name: str) -> pd.DataFrame:
    table = pd.read_csv(SHARED / "suite" / f"{name}.csv", keep_default_na=False, na_values=[""])
    return table.assign(y=table.pop("class").astype(str))


TABLES: dict[str, Callable[[], pd.DataFrame]] = {
    "plain-30k": partial(noisy_table, 30_000),
    "plain-1m": partial(noisy_table, 1_000_000),
    "numbers-30k": partial(noisy_table, 30_000, numeric=20, categorical=0),
    "wide": partial(noisy_table, 20_000, numeric=400, categorical=100),
    "20-classes": partial(noisy_table, 100_000, classes=20),
    "harder-30k": partial(harder_table, 30_000),
    "harder-1m": partial(harder_table, 1_000_000),
    "amount-30k": partial(harder_table, 30_000, classes=0),
    "amount-1m": partial(harder_table, 1_000_000, classes=0),
} | {name: partial(real_table, name) for name in REAL_TABLES if SHARED.exists()}
timed = partial(best_time, clock=time.process_time if "--cpu" in sys.argv else time.perf_counter)


def with_categories(table: pd.DataFrame) -> pd.DataFrame:
    return table.astype(dict.fromkeys(table.select_dtypes(exclude="number").columns, "category"))


def lightgbm_tree(table: pd.DataFrame, leaves: int) -> None:
    """One tree. More than two classes are fitted as numbers, or each would get a tree."""
    coded = with_categories(table)
    target = coded["y"] if coded["y"].dtype == float else coded["y"].cat.codes
    objective = "binary" if coded["y"].dtype != float and target.max() == 1 else "regression"
    data = lightgbm.Dataset(coded.drop(columns="y"), target)
    lightgbm.train({"num_leaves": leaves, "objective": objective, "verbose": -1}, data, num_boost_round=1)


def scikit_learn_time(table: pd.DataFrame) -> float:
    """It is handed ready-made codes, so its time holds no encoding."""
    coded = with_categories(table).apply(lambda cells: cells.cat.codes if cells.dtype == "category" else cells)
    features, target = coded.drop(columns="y").to_numpy("float32"), coded["y"].to_numpy()
    tree = DecisionTreeRegressor if target.dtype == float else DecisionTreeClassifier
    return timed(lambda: tree(random_state=0).fit(features, target))


def j48_time(table: pd.DataFrame) -> float:
    """The time that Weka reports for building the tree, which leaves out starting Java and reading the file."""
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(path := Path(folder, "table.csv"), index=False, na_rep="?")
        command = ["java", "-cp", str(WEKA), "weka.classifiers.trees.J48", "-S", "-no-cv", "-t", str(path)]
        reports = [subprocess.run(command, capture_output=True, text=True, check=True).stdout for _ in range(3)]
    return min(float(re.findall(r"build model: ([\d.]+)", report)[0]) for report in reports)


def report(name: str, table: pd.DataFrame, peer: str, peer_time: float, **settings: Any) -> None:
    ours = timed(lambda: id3core.train(table, "y", **settings), repeats=10)
    print(f"  {name}: {ours:.3f} s, {peer_time / ours:.1f} times the speed of {peer} ({peer_time:.3f} s)", flush=True)


def added_memory(table: pd.DataFrame) -> float:
    """The peak that training adds, over the table's own size."""
    tracemalloc.start()
    id3core.train(table, "y", bins=5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / table.memory_usage(deep=True).sum()


def against_lightgbm(table: pd.DataFrame) -> None:
    peer_times = {leaves: timed(partial(lightgbm_tree, table, leaves)) for leaves in (16, 255)}
    for leaves, seconds in peer_times.items():
        report(f"{leaves} leaves", table, "LightGBM", seconds, max_leaves=leaves, **TWO_WAY)
    report("full ID3", table, "LightGBM at 255 leaves", peer_times[255], bins=5)
    print(f"  ID3 adds {added_memory(table):.2f} times the table's memory")


def against_scikit_learn(table: pd.DataFrame) -> None:
    report("CART", table, "scikit-learn", scikit_learn_time(table), method="cart")


def against_weka() -> None:
    if not (WEKA.exists() and SHARED.exists()):
        print("J48 needs Weka and the public data sets.")
        return
    for name in ("adult", "letter"):
        table = real_table(name).assign(y=lambda rows: "class " + rows["y"])
        report(f"C4.5 on {name}", table, "J48", j48_time(table), method="c4.5")


def main(asked: list[str]) -> None:
    peers = [name for name in ("scikit-learn", "lightgbm", "weka") if name in asked]
    tables = [name for name in TABLES if name in asked]
    for name in [] if peers == ["weka"] else tables or TABLES:
        print(name)
        table = TABLES[name]()
        if "scikit-learn" in peers or not peers:
            against_scikit_learn(table)
        if "lightgbm" in peers or not peers:
            against_lightgbm(table)
    if "weka" in peers or not (peers or tables):
        against_weka()


if __name__ == "__main__":
    main(sys.argv[1:])
