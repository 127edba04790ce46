"""The data for a split's picture and for the map, beside pandas counting one column's rows into 36 bars by class."""

import json
import sys
from functools import partial

import pandas as pd

import id3core
from benchmarks.common import best_time, noisy_table
from id3core.draw.plots.regions import map_plot
from id3core.draw.plots.split import split_plot
from id3core.explain.node_rows import NodeRows

TRAINING_ROWS = 100_000


def time_plots(table: pd.DataFrame, peer: float) -> None:
    """Each time is that of a first picture, so it includes finding the rows. The dashboard has routed them already."""
    fitted = id3core.train(table.head(TRAINING_ROWS), "y", method="cart", max_leaves=500).fitted
    columns = {column.name: column for column in fitted.columns}
    rows = partial(NodeRows.at_root, fitted, table, fitted.route(table))
    plots = {
        "the root along a number": lambda: split_plot(rows(), 0, columns["n0"]),
        "the root along a category": lambda: split_plot(rows(), 0, columns["c0"]),
        "its first child along a category": lambda: split_plot(rows().at(1), 1, columns["c0"]),
        "the map": lambda: map_plot(rows(), columns["n0"], columns["n1"]),
    }
    for name, plot in plots.items():
        seconds = best_time(lambda plot=plot: json.dumps(plot()), 3)  # type: ignore[misc]
        print(f"  {fitted.target_kind}, {name}: {seconds:.3f} s, {peer / seconds:.1f} times pandas' speed")


if __name__ == "__main__":
    classes = noisy_table(int(sys.argv[1]) if sys.argv[1:] else 1_000_000, numeric=4, categorical=3)
    amounts = classes.assign(y=classes["n0"] + classes["n1"] * classes["n2"] + (classes["y"] == "class 1"))
    counting = best_time(lambda: classes.groupby([pd.cut(classes["n0"], 36), "y"]).size(), 3)
    print(f"{len(classes):,} rows; pandas counts the bars in {counting:.3f} s")
    time_plots(classes, counting)
    time_plots(amounts, counting)
