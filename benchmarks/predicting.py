"""`predict` beside scikit-learn's encoder and tree in a pipeline, then scoring, exports and the command's start."""

import io
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Literal

import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OrdinalEncoder
from sklearn.tree import DecisionTreeClassifier

import id3core
from benchmarks.common import ROOT, best_time, noisy_table
from id3core.export.spreadsheet import to_csv

Binning = Literal["equal-count", "threshold"]
EXPORTED_ROWS: dict[Binning, int] = {"equal-count": 200_000, "threshold": 600_000}
NUMBERS: dict[str, dict[str, Any]] = {"equal-count": {"bins": 5}, "threshold": {"binning": "threshold"}}
TRAINING_ROWS = 30_000


def peer_pipeline(rows: pd.DataFrame, labels: pd.Series, n_leaves: int) -> Pipeline:
    """With no more leaves than ours, so that its paths are not longer for want of pruning."""
    encoder = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)
    words = list(rows.select_dtypes(exclude="number").columns)
    tree = DecisionTreeClassifier(criterion="entropy", max_leaf_nodes=n_leaves, random_state=0)
    return make_pipeline(make_column_transformer((encoder, words), remainder="passthrough"), tree).fit(rows, labels)


def predicting(table: pd.DataFrame, binning: Binning) -> None:
    rows = table.drop(columns="y")
    model = id3core.train(table.head(TRAINING_ROWS), "y", **NUMBERS[binning])
    peer = peer_pipeline(rows.head(TRAINING_ROWS), table["y"].head(TRAINING_ROWS), model.n_leaves)
    print(f"{binning}: {model.n_leaves:,} leaves, depth {model.depth}")
    words = rows.select_dtypes(exclude="number").columns
    for dtype in ("str", "object", "category"):
        frame = rows.astype(dict.fromkeys(words, dtype))
        ours, theirs = (best_time(partial(tool.predict, frame)) for tool in (model, peer))
        print(f"  {len(rows):,} rows, {dtype} columns: {ours:.3f} s, {theirs / ours:.1f} times scikit-learn's speed")
    frames = [rows.iloc[[at]] for at in range(100)]
    theirs = each(peer.predict, frames)
    for name, singles in (("a DataFrame", frames), ("a dict", rows.head(100).to_dict("records"))):
        ours = each(model.predict, singles)
        print(f"  one row as {name}: {ours * 1000:.3f} ms, {theirs / ours:.0f} times scikit-learn's speed")


def each(work: Callable, items: list) -> float:
    return best_time(lambda: [work(item) for item in items]) / len(items)


def scoring(table: pd.DataFrame) -> None:
    model = id3core.train(table.head(TRAINING_ROWS), "y", bins=5)
    print(f"differences: {best_time(lambda: model.differences(table)):.2f} s")
    print(f"score_rows: {best_time(lambda: model.score_rows(table)):.2f} s")
    scored = model.score_rows(table)
    ours, theirs = best_time(lambda: to_csv(scored)), best_time(lambda: scored.to_csv(index=False))
    print(f"the scored CSV: {ours:.2f} s, {theirs / ours:.1f} times pandas' speed")


def exporting(table: pd.DataFrame, binning: Binning) -> None:
    model = id3core.train(table, "y", **NUMBERS[binning], post_prune=False)
    saved = model.to_json().encode()
    jobs: dict[str, Callable[[], object]] = {
        "text": model.to_text,
        "rules": model.rules,
        "merged rules": lambda: model.rules(merge=True),
        "SQL": lambda: model.to_sql("customers"),
        "Python": model.to_python,
        "JSON": model.to_json,
        "load": lambda: id3core.load(io.BytesIO(saved)),
    }
    times = ", ".join(f"{name} {best_time(job, 2):.2f} s" for name, job in jobs.items())
    print(f"{binning}, {model.n_leaves:,} leaves: {times}")


def starting() -> None:
    def seconds(*arguments: object) -> float:
        command = [sys.executable, *map(str, arguments)]
        return best_time(lambda: subprocess.run(command, check=True, capture_output=True))

    sample = ROOT / "sample_data" / "penguins.csv"
    print(f"python -c 'import pandas': {seconds('-c', 'import pandas'):.2f} s")
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "model.json")
        for command in (["--help"], ["train", sample, "--save", model], ["predict", model, sample], ["export", model]):
            print(f"id3 {command[0]}: {seconds('-m', 'id3core', *command):.2f} s")


if __name__ == "__main__":
    large = noisy_table(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
    for style, n_rows in EXPORTED_ROWS.items():
        predicting(large, style)
        exporting(large.head(n_rows), style)
    scoring(large)
    starting()
