"""Accuracy, ranking and size of tuned trees on public tables, beside other tools' on the same folds.

    python -m benchmarks.accuracy [PART ...] [--tables NAME ...] [--cache FOLDER]

The search sees each fold's training rows alone. `--cache` keeps the other tools' answers between runs.
"""

import argparse
import pickle
import shutil
import time
import warnings
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import id3core
from benchmarks import peers
from benchmarks.common import SHARED
from benchmarks.peers import Answers
from benchmarks.tables import SUITE, Table, suite, unseen
from id3core.evaluate.tuning import search_settings

Trees = Callable[[pd.DataFrame, pd.DataFrame], dict[str, Answers]]
C45_ERROR_ON_ADULT = 0.1446
# The outer folds are random, as they are for the other tools, so the new rows are more of the same.
AT_RANDOM: dict[str, Any] = {"group": None, "order": None}
RANDOM_VALUES = (50, 200, 1000, 5000)


def answers_of(model: id3core.Model, test: pd.DataFrame) -> Answers:
    return Answers(model.predict(test), model.n_leaves, model.predict_proba(test).to_numpy()[:, -1])


def tuned(training: pd.DataFrame, test: pd.DataFrame, **how: Any) -> dict[str, Answers]:
    return {"tune": answers_of(id3core.tune(training, "class", **AT_RANDOM, **how), test)}


def accurate_and_small(training: pd.DataFrame, test: pd.DataFrame) -> dict[str, Answers]:
    """What `tune` gives for each of the two preferences, from one search."""
    tuning = search_settings(training, "class", **AT_RANDOM)
    rows = {"accuracy": tuning.most_accurate, "size": tuning.smallest}
    models = {row: id3core.train(training, "class", **tuning.changes_of(row)) for row in set(rows.values())}
    return {prefer: answers_of(models[row], test) for prefer, row in rows.items()}


def trained(training: pd.DataFrame, test: pd.DataFrame) -> dict[str, Answers]:
    return {"train": answers_of(id3core.train(training, "class"), test)}


def figures(table: Table, by_fold: list[Answers]) -> dict[str, float]:
    """Pooled accuracy and mean leaves. Two classes also get the folds' mean AUC and Brier score."""
    actual = [test["class"].to_numpy(str) for _, test in table.splits()]
    right = sum((answers.predicted == classes).sum() for answers, classes in zip(by_fold, actual, strict=True))
    found: dict[str, Any] = {"accuracy": 100 * right / len(table.rows)}
    found["leaves"] = np.mean([answers.leaves for answers in by_fold])
    if table.rows["class"].nunique() == 2 and by_fold[0].chances is not None:
        last = table.rows["class"].max()
        pairs = [(classes == last, answers.chances) for answers, classes in zip(by_fold, actual, strict=True)]
        found["AUC"] = 100 * np.mean([roc_auc_score(*pair) for pair in pairs])
        found["Brier"] = np.mean([np.square(cases - chances).mean() for cases, chances in pairs])
    return found


def peer_answers(peer: Callable[..., Answers], table: Table, cache: Path | None) -> list[Answers]:
    path = cache and cache / f"{peer.__name__}-{table.name.replace('/', '_')}.pkl"
    if path and path.exists():
        return pickle.loads(path.read_bytes())
    answers = [peer(*split) for split in table.splits()]
    if path:
        path.write_bytes(pickle.dumps(answers))
    return answers


def measure(table: Table, ours: Trees, others: Iterable[Callable[..., Answers]], cache: Path | None) -> pd.DataFrame:
    """A row for each tree."""
    by_fold = [ours(*split) for split in table.splits()]
    answers = {name: [fold[name] for fold in by_fold] for name in by_fold[0]}
    answers |= {peer.__name__: peer_answers(peer, table, cache) for peer in others}
    return pd.DataFrame({name: figures(table, own) for name, own in answers.items()}).T


def report(title: str, results: Iterable[tuple[str, pd.DataFrame]], columns: list[str]) -> None:
    """Each table's figures as they come, and then their means. That of the leaves is geometric."""

    def show(name: str, trees: pd.DataFrame) -> None:
        cells = [" ".join([str(tree), *(f"{figure:.4g}" for figure in row)]) for tree, row in trees[columns].iterrows()]
        print(f"{name:22}", *(f"{cell:30}" for cell in cells), flush=True)

    print(f"\n{title}: {', '.join(columns)}")
    seen = []
    for name, trees in results:
        show(name, trees)
        seen.append(trees[columns].assign(leaves=np.log(trees["leaves"])))
    means = pd.concat(seen).groupby(level=0, sort=False).mean()
    show(f"mean of {len(seen)}", means.assign(leaves=np.exp(means["leaves"])))


def run_suite(tables: Iterable[Table], cache: Path | None) -> None:
    known = pd.read_csv(SUITE / "peers.csv", index_col=["set", "peer"]) * [100, 1]
    results = (
        (table.name, pd.concat([measure(table, accurate_and_small, [], cache), known.loc[table.name].loc[["c5.0"]]]))
        for table in tables
    )
    report("tune", results, ["accuracy", "leaves"])


def run_unseen(_: Iterable[Table], cache: Path | None) -> None:
    others = [peers.tuned_alpha, *([peers.c5] if shutil.which("Rscript") else [])]
    results = ((table.name, measure(table, accurate_and_small, others, cache)) for table in unseen())
    report("tune, on tables that informed nothing", results, ["accuracy", "leaves"])


def run_method(tables: Iterable[Table], cache: Path | None) -> None:
    def both(training: pd.DataFrame, test: pd.DataFrame) -> dict[str, Answers]:
        return tuned(training, test, method="id3") | trained(training, test)

    results = ((table.name, measure(table, both, [], cache)) for table in tables)
    report('tune(method="id3")', results, ["accuracy", "leaves"])


def run_page(tables: Iterable[Table], cache: Path | None) -> None:
    others = [peers.eight_leaves, peers.optimal_eight_leaves]
    results = ((table.name, measure(table, partial(tuned, max_leaves=8), others, cache)) for table in tables)
    report("tune(max_leaves=8)", results, ["accuracy", "leaves"])


def run_ranking(tables: Iterable[Table], cache: Path | None) -> None:
    ours, two_class = partial(tuned, prefer="ranking"), (one for one in tables if one.rows["class"].nunique() == 2)
    results = ((table.name, measure(table, ours, [peers.tuned_for_auc], cache)) for table in two_class)
    report('tune(prefer="ranking")', results, ["AUC", "Brier", "leaves"])


def run_random_column(tables: Iterable[Table], _: Path | None) -> None:
    """The points of accuracy that a column of random categories costs. Where it is left out, the tree is the same."""
    costs, n_kept = [], 0
    for number, table in enumerate(one for one in tables if len(one.rows) >= 500):
        for n_values in RANDOM_VALUES:
            codes = np.random.default_rng([number, n_values]).integers(n_values, size=len(table.rows))
            spoilt, lost = table._replace(rows=table.rows.assign(random=[f"r{code}" for code in codes])), np.zeros(2)
            for training, test in spoilt.splits():
                if "random" in (column.name for column in id3core.train(training, "class", max_depth=0).fitted.columns):
                    n_kept += 1
                    for at, grow in enumerate((id3core.train, id3core.tune)):
                        without, within = (grow(training, "class", exclude=names) for names in (["random"], []))
                        lost[at] += (without.accuracy(test) - within.accuracy(test)) * len(test)
            costs.append({"values": n_values} | dict(zip(("train", "tune"), 100 * lost / len(table.rows), strict=True)))
    print(f"\nA random column was kept in {n_kept} of {10 * len(costs)} folds. Its mean cost in points:")
    print(pd.DataFrame(costs).groupby("values").mean().round(3))


def run_adult(*_: object) -> None:
    files = SHARED / "files"
    training, test = (
        id3core.read_table(files / name, names=files / "adult.names").dropna() for name in ("adult.data", "adult.test")
    )
    start = time.perf_counter()
    model = id3core.tune(training, training.columns[-1])
    print(
        f"\nadult.test, {len(test):,} rows: error {1 - model.accuracy(test):.2%} with {model.n_leaves} leaves, tuned "
        f"in {time.perf_counter() - start:.1f} s; C4.5-auto has {C45_ERROR_ON_ADULT:.2%}"
    )


PARTS: dict[str, Callable[[Iterable[Table], Path | None], None]] = {
    "suite": run_suite,
    "unseen": run_unseen,
    "adult": run_adult,
    "method": run_method,
    "page": run_page,
    "ranking": run_ranking,
    "random-column": run_random_column,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all if none is given")
    parser.add_argument("--tables", nargs="*", default=[], help="only these tables of the suite")
    parser.add_argument("--cache", type=Path)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", UserWarning)
    for part in arguments.parts or PARTS:
        PARTS[part](suite(arguments.tables), arguments.cache)
