"""`train`, from a DataFrame to a finished model, beside scikit-learn's tree, one LightGBM tree and Weka's J48."""

import re
import subprocess
import sys
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path
from typing import Any

import lightgbm
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

import id3core
from benchmarks.common import SHARED, best_time, noisy_table

WEKA = Path("/usr/share/java/weka.jar")  # where Debian's package puts it
TWO_WAY = {"binning": "threshold", "category_splits": "groups"}
SHAPES: dict[str, dict[str, int]] = {
    "30,000 rows": {"n_rows": 30_000},
    "1,000,000 rows": {"n_rows": 1_000_000},
    "20,000 rows, 500 columns": {"n_rows": 20_000, "numeric": 400, "categorical": 100},
    "100,000 rows, 20 classes": {"n_rows": 100_000, "classes": 20},
}


def with_categories(table: pd.DataFrame) -> pd.DataFrame:
    return table.astype(dict.fromkeys(table.select_dtypes(exclude="number").columns, "category"))


def lightgbm_tree(table: pd.DataFrame, leaves: int = 255, **objective: Any) -> None:
    """One tree. Many classes are fitted as numbers unless an objective is given, or each would get a tree."""
    coded = with_categories(table)
    data = lightgbm.Dataset(coded.drop(columns="y"), coded["y"].cat.codes)
    objective = objective or {"objective": "binary" if len(coded["y"].cat.categories) == 2 else "regression"}
    lightgbm.train({"num_leaves": leaves, "verbose": -1} | objective, data, num_boost_round=1)


def scikit_learn_time(table: pd.DataFrame) -> float:
    """It is handed ready-made codes, so its time holds no encoding."""
    coded = with_categories(table).apply(lambda cells: cells.cat.codes if cells.dtype == "category" else cells)
    features, labels = coded.drop(columns="y").to_numpy("float32"), coded["y"].to_numpy()
    return best_time(lambda: DecisionTreeClassifier(random_state=0).fit(features, labels))


def j48_time(table: pd.DataFrame) -> float:
    """The time that Weka reports for building the tree, which leaves out starting Java and reading the file."""
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(path := Path(folder, "table.csv"), index=False, na_rep="?")
        command = ["java", "-cp", str(WEKA), "weka.classifiers.trees.J48", "-S", "-no-cv", "-t", str(path)]
        reports = [subprocess.run(command, capture_output=True, text=True, check=True).stdout for _ in range(3)]
    return min(float(re.findall(r"build model: ([\d.]+)", report)[0]) for report in reports)


def report(name: str, table: pd.DataFrame, peer: str, peer_time: float, **settings: Any) -> None:
    ours = best_time(lambda: id3core.train(table, table.columns[-1], **settings), repeats=25)
    print(f"  {name}: {ours:.3f} s, {peer_time / ours:.1f} times the speed of {peer} ({peer_time:.3f} s)", flush=True)


def added_memory(table: pd.DataFrame) -> float:
    """The peak that training adds, over the table's own size."""
    tracemalloc.start()
    id3core.train(table, "y", bins=5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / table.memory_usage(deep=True).sum()


def against_lightgbm() -> None:
    for shape, sizes in SHAPES.items():
        table = noisy_table(**sizes)
        print(shape)
        peer = {leaves: best_time(partial(lightgbm_tree, table, leaves), repeats=25) for leaves in (16, 255)}
        for leaves, seconds in peer.items():
            report(f"{leaves} leaves", table, "LightGBM", seconds, max_leaves=leaves, **TWO_WAY)
            if "classes" in sizes:
                one_round = partial(lightgbm_tree, table, leaves, objective="multiclass", num_class=sizes["classes"])
                report("the same", table, "its tree for each class", best_time(one_round), max_leaves=leaves, **TWO_WAY)
        report("full ID3", table, "LightGBM at 255 leaves", peer[255], bins=5)
        categories = with_categories(table)
        report("full ID3, category columns", categories, "it", best_time(partial(lightgbm_tree, categories)), bins=5)
        print(f"  ID3 adds {added_memory(table):.2f} times the table's memory, or {added_memory(categories):.2f}")


def against_scikit_learn() -> None:
    for shape, sizes in (
        SHAPES | {"30,000 rows of numbers": {"n_rows": 30_000, "numeric": 20, "categorical": 0}}
    ).items():
        table = noisy_table(**sizes)
        print(shape)
        report("CART", table, "scikit-learn", scikit_learn_time(table), method="cart")


def against_weka() -> None:
    if not (WEKA.exists() and SHARED.exists()):
        print("J48 needs Weka and the public data sets.")
        return
    for name in ("adult", "letter"):
        table = pd.read_csv(SHARED / "suite" / f"{name}.csv", keep_default_na=False, na_values=[""])
        report(f"C4.5 on {name}", table, "J48", j48_time(table), method="c4.5")


if __name__ == "__main__":
    peers = {"scikit-learn": against_scikit_learn, "weka": against_weka, "lightgbm": against_lightgbm}
    for chosen in sys.argv[1:] or peers:
        peers[chosen]()
