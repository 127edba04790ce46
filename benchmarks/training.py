"""`train`, from a DataFrame to a pruned model, beside scikit-learn's entropy tree and one LightGBM tree."""

import sys
import tracemalloc

import lightgbm
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

import id3core
from benchmarks.common import best_time, noisy_table


def lightgbm_tree(table: pd.DataFrame) -> None:
    coded = table.astype(dict.fromkeys(table.select_dtypes(exclude="number").columns, "category"))
    data = lightgbm.Dataset(coded.drop(columns="y"), coded["y"].cat.codes)
    lightgbm.train({"objective": "binary", "num_leaves": 255, "verbose": -1}, data, num_boost_round=1)


def added_memory(table: pd.DataFrame) -> float:
    """The peak that training adds, over the table's own size."""
    tracemalloc.start()
    id3core.train(table, "y", bins=5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / table.memory_usage(deep=True).sum()


def compare(n_rows: int) -> None:
    table = noisy_table(n_rows)
    categories = table.astype(dict.fromkeys(table.select_dtypes(exclude="number").columns, "category"))
    # scikit-learn is handed ready-made codes, so its time holds no encoding.
    coded = categories.apply(lambda cells: cells.cat.codes if cells.dtype == "category" else cells)
    features, labels = coded.drop(columns="y").to_numpy("float32"), coded["y"].to_numpy()
    peer = best_time(lambda: DecisionTreeClassifier(criterion="entropy", random_state=0).fit(features, labels))
    print(f"{n_rows:,} rows: scikit-learn {peer:.3f} s")
    for name, frame in (("text columns", table), ("category columns", categories)):
        ours = best_time(lambda frame=frame: id3core.train(frame, "y", bins=5))  # type: ignore[misc]
        boosted = best_time(lambda frame=frame: lightgbm_tree(frame))  # type: ignore[misc]
        print(
            f"  {name}: {ours:.3f} s, {peer / ours:.1f} times scikit-learn's speed, {boosted / ours:.2f} times "
            f"LightGBM's ({boosted:.3f} s); adds {added_memory(frame):.2f} times the table's memory"
        )
    ours = best_time(lambda: id3core.train(table, "y", binning="threshold"))
    print(f"  thresholds: {ours:.3f} s, {peer / ours:.1f} times scikit-learn's speed")


if __name__ == "__main__":
    for size in sys.argv[1:] or ["1000", "30000", "1000000"]:
        compare(int(size))
