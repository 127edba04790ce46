"""Accuracy and size of tuned trees on the folds of the public suite, beside C5.0's; then the adult test file.

Names of tables may be given, to run only those. The search sees each fold's training rows alone.
"""

import json
import sys
import time
from collections.abc import Iterator

import numpy as np
import pandas as pd

import id3core
from benchmarks.common import SHARED
from id3core.evaluate.tuning import search_settings
from id3core.model import Model

SUITE = SHARED / "suite"
C45_ERROR_ON_ADULT = 0.1446


def both_trees(table: pd.DataFrame) -> dict[str, Model]:
    """What `tune` gives for each preference, from one search."""
    settings = id3core.Settings(features=tuple(table.columns.drop("class")))
    tuning = search_settings(table, "class", settings)
    changes = tuning.candidates["changes"]
    return {
        prefer: id3core.train(table, "class", **settings.but(**changes.iloc[position]).changed())
        for prefer, position in (("accuracy", tuning.most_accurate), ("size", tuning.smallest))
    }


def fold_results(table: pd.DataFrame, folds: np.ndarray) -> Iterator[tuple[str, int, int]]:
    for fold in np.unique(folds):
        test = table[folds == fold]
        for prefer, model in both_trees(table[folds != fold]).items():
            yield prefer, int((model.predict(test) == test["class"]).sum()), model.n_leaves


def measure(name: str, categorical: list[str], folds: str) -> pd.DataFrame:
    """Pooled accuracy and mean leaves, a row for each preference."""
    kinds = dict.fromkeys([*categorical, "class"], str)
    table = pd.read_csv(SUITE / f"{name}.csv", dtype=kinds, keep_default_na=False, na_values=[""])
    results = pd.DataFrame(fold_results(table, np.array(list(folds))), columns=["tree", "right", "leaves"])
    by_tree = results.groupby("tree")
    return pd.DataFrame({"accuracy": by_tree["right"].sum() / len(table), "leaves": by_tree["leaves"].mean()})


def report(name: str, figures: pd.DataFrame) -> None:
    cells = [f"{tree} {accuracy:7.2%} {leaves:6.1f}" for tree, accuracy, leaves in figures.itertuples()]
    print(f"{name:16}", *cells, sep="   ", flush=True)


def run_suite(names: list[str]) -> None:
    manifest, folds = (json.loads((SUITE / f"{part}.json").read_text()) for part in ("manifest", "folds"))
    peers = pd.read_csv(SUITE / "peers.csv", index_col=["set", "peer"])
    figures = []
    for name in names or manifest:
        ours = measure(name, manifest[name]["categorical"], folds[name])
        figures.append(pd.concat([ours, peers.loc[name].loc[["c5.0"]]]))
        report(name, figures[-1])
    by_tree = pd.concat(figures).groupby(level=0, sort=False)
    report("mean, geometric", by_tree.agg({"accuracy": "mean", "leaves": lambda sizes: np.exp(np.log(sizes).mean())}))


def run_adult() -> None:
    files = SHARED / "files"
    training, test = (
        id3core.read_table(files / name, names=files / "adult.names").dropna() for name in ("adult.data", "adult.test")
    )
    start = time.perf_counter()
    model = id3core.tune(training, training.columns[-1])
    print(
        f"adult.test, {len(test):,} rows: error {1 - model.accuracy(test):.2%} with {model.n_leaves} leaves, tuned in "
        f"{time.perf_counter() - start:.1f} s; C4.5-auto has {C45_ERROR_ON_ADULT:.2%}"
    )


if __name__ == "__main__":
    run_suite(sys.argv[1:])
    if not sys.argv[1:]:
        run_adult()
