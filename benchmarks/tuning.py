"""`tune` beside scikit-learn's grid search over `ccp_alpha`, and the pruning comparison on each sample."""

import sys
from functools import partial

import pandas as pd
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier

import id3core
from benchmarks.common import ROOT, best_time, noisy_table
from id3core.evaluate.sweeps import compare_pruning

ALPHAS = [0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03]


def compare(n_rows: int) -> None:
    table = noisy_table(n_rows)
    # scikit-learn is handed ready-made codes, so its time holds no encoding.
    coded = table.apply(lambda cells: cells if cells.dtype == "float64" else cells.factorize()[0])
    features, labels = coded.drop(columns="y").to_numpy("float32"), coded["y"].to_numpy()
    grid = GridSearchCV(DecisionTreeClassifier(random_state=0), {"ccp_alpha": ALPHAS}, cv=5)
    peer, ours = best_time(lambda: grid.fit(features, labels)), best_time(lambda: id3core.tune(table, "y"))
    print(f"{n_rows:,} rows: tune {ours:.2f} s, {peer / ours:.2f} times the speed of GridSearchCV ({peer:.2f} s)")


def time_samples() -> None:
    for path in sorted((ROOT / "sample_data").glob("*.csv")):
        table = pd.read_csv(path)
        seconds = best_time(partial(compare_pruning, table, table.columns[-1], id3core.Settings()))
        print(f"{path.name}: the pruning comparison takes {seconds:.2f} s")


if __name__ == "__main__":
    for size in sys.argv[1:] or ["1000", "30000"]:
        compare(int(size))
    time_samples()
