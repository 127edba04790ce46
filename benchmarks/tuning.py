"""How long `tune` takes, beside one LightGBM tree and scikit-learn's grid search; then the pruning comparison.

Sizes may be given as ROWS or ROWSxCLASSES, to run only those.
"""

import sys
from functools import partial
from typing import Any

import pandas as pd
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier

import id3core
from benchmarks.common import ROOT, best_time, noisy_table
from benchmarks.peers import ALPHAS
from benchmarks.tables import SUITE, suite
from benchmarks.training import lightgbm_tree

SEARCHES: list[dict[str, Any]] = [{}, {"method": "id3"}, {"max_leaves": 8}, {"prefer": "ranking"}]
MOST_ROWS_FOR_GRID = 30_000


def time_searches(table: pd.DataFrame, target: str, peer: float | None = None) -> None:
    for how in SEARCHES:
        seconds = best_time(partial(id3core.tune, table, target, **how), repeats=3, budget=1)
        keywords = "".join(f"{name}={value!r}" for name, value in how.items())
        print(f"  tune({keywords}): {seconds:.2f} s" + (f", or {seconds / peer:.1f} LightGBM trees" if peer else ""))


def compare(n_rows: int, n_classes: int = 2) -> None:
    table = noisy_table(n_rows, classes=n_classes)
    print(f"{n_rows:,} rows, {n_classes} classes")
    if n_rows <= MOST_ROWS_FOR_GRID:
        # scikit-learn is handed ready-made codes, so its time holds no encoding.
        coded = table.apply(lambda cells: cells if cells.dtype == "float64" else cells.factorize()[0])
        features, labels = coded.drop(columns="y").to_numpy("float32"), coded["y"].to_numpy()
        grid = GridSearchCV(DecisionTreeClassifier(random_state=0), {"ccp_alpha": ALPHAS}, cv=5)
        print(f"  GridSearchCV: {best_time(lambda: grid.fit(features, labels), budget=3):.2f} s")
    time_searches(
        table, "y", best_time(partial(lightgbm_tree, table, leaves=255), repeats=3) if n_classes == 2 else None
    )


def time_real_tables() -> None:
    for table in suite(["credit-g", "car", "hypothyroid", "telco", "adult"]) if SUITE.exists() else ():
        print(f"{table.name}, {len(table.rows):,} rows")
        time_searches(table.rows, "class")
    for path in sorted((ROOT / "sample_data").glob("*.csv")):
        rows = pd.read_csv(path)
        seconds = best_time(partial(id3core.compare_pruning, rows, rows.columns[-1], id3core.Settings()))
        print(f"{path.name}: the pruning comparison takes {seconds:.2f} s")


if __name__ == "__main__":
    for size in sys.argv[1:] or ["1000", "1000x30", "30000", "1000000"]:
        compare(*map(int, size.split("x")))
    if not sys.argv[1:]:
        time_real_tables()
