"""The picture of a split and the map, against the tree that they are of."""

import json

import numpy as np
import pandas as pd
import pytest
from amount_trees import amount_table

import id3core
from id3core.draw.plots.axes import NumberAxis
from id3core.draw.plots.regions import map_plot
from id3core.draw.plots.split import split_plot
from id3core.explain.node_rows import NodeRows


def class_table(seed=0):
    table = amount_table(200, seed)
    thirds = pd.qcut(table["y"], 3, labels=["low", "middle", "high"]).astype(str)
    return table.assign(y=thirds, count=np.arange(len(table)) % 3 + 1)


def grown(table, **settings):
    model = id3core.train(table, "y", **settings)
    return model, NodeRows.at_root(model.fitted, table, model.fitted.route(table))


def column_of(model, name):
    return next(column for column in model.fitted.columns if column.name == name)


CASES = [
    (class_table, {}),
    (class_table, {"missing": "branch"}),
    (class_table, {"method": "cart"}),
    (class_table, {"method": "cart", "class_weight": {"low": 3}, "weights": "count"}),
    (class_table, {"binning": "exact", "missing": "share"}),
    (class_table, {"weights": "count", "weight_kind": "relative"}),
    (amount_table, {}),
    (amount_table, {"method": "cart"}),
    (amount_table, {"criterion": "standard-deviation", "binning": "exact", "missing": "share"}),
]


@pytest.mark.parametrize(("make", "settings"), CASES)
def test_a_node_has_the_rows_that_the_tree_counted(make, settings):
    model, rows = grown(make(), edits=[((), "age")], max_depth=3, post_prune=False, **settings)
    for node in np.flatnonzero(model.fitted.tree.live):
        own = rows.at(node)
        total = len(own) if own.weights is None else own.weights.sum()
        assert total == pytest.approx(model.fitted.tree.stats.totals[node])


@pytest.mark.parametrize("name", ["rooms", "age"])
@pytest.mark.parametrize(("make", "settings"), CASES)
def test_a_dragged_cut_gains_what_the_working_of_that_edit_says(make, settings, name):
    table = make()
    settings = settings | {"max_depth": 1, "post_prune": False}
    model, rows = grown(table, edits=[((), name)], **settings)
    plot = split_plot(rows, 0, column_of(model, name))
    handle = plot["handles"][0]
    for step in (0, len(handle["gains"]) // 2, handle["own"] - handle["first"]):
        places = [handle["first"] + step, *(other["own"] for other in plot["handles"][1:])]
        cuts = [plot["cuts"][place] for place in places]
        edited = id3core.train(table, "y", edits=[((), name, {"cut": cuts if len(cuts) > 1 else cuts[0]})], **settings)
        gain = id3core.Workings(edited, table).at(0).chosen.gain
        assert float(handle["gains"][step].split()[0].replace(",", "")) == pytest.approx(gain, rel=1e-3, abs=6e-4)


def test_a_leaf_is_offered_the_best_cut_and_a_pure_one_none():
    table = pd.DataFrame({"x": np.arange(10.0), "y": list("aaaabbbbbb")})
    model, rows = grown(table, features=["x"], method="cart", max_depth=0)
    plot = split_plot(rows, 0, model.fitted.columns[0])
    (handle,) = plot["handles"]
    assert (handle["own"], plot["cuts"][handle["start"]]) == (None, 3.5)
    model, rows = grown(table, features=["x"], method="cart")
    assert split_plot(rows.at(1), 1, model.fitted.columns[0])["handles"] == []


@pytest.mark.parametrize("name", ["area", "rooms", "age", "place"])
def test_the_bars_hold_every_row(name):
    table = class_table()
    model, rows = grown(table, method="cart", max_depth=2)
    plot = split_plot(rows, 0, column_of(model, name))
    heights = np.sum(plot["bars"]["rows"], axis=0)
    assert heights.round().tolist() == table["y"].value_counts().sort_index().tolist()


def test_the_values_of_a_branch_stand_together():
    table = pd.DataFrame({"x": list("abcd") * 5, "y": list("pqpq") * 5})
    model, rows = grown(table, method="cart")
    plot = split_plot(rows, 0, model.fitted.columns[0])
    assert ([name for _, name in plot["x"]["ticks"]], plot["lines"]) == (list("acbd"), [0.5])


def test_one_extreme_number_does_not_squeeze_the_others():
    numbers = np.append(np.linspace(0, 1, 500), 1e12)
    model, _ = grown(pd.DataFrame({"x": numbers, "y": numbers > 0.5}), features=["x"])
    axis = NumberAxis(model.fitted.columns[0], numbers)
    assert axis.high < 1.1 and "at the edge" in axis.note


ODD_COLUMNS = {
    "one value": [3.0] * 12,
    "empty": [np.nan] * 12,
    "infinite": [np.inf, -np.inf, *range(10)],
    "huge": np.linspace(-1e300, 1e300, 12),
    "close": 1e9 + np.arange(12) / 1e6,
    "days": pd.date_range("2024-01-01", periods=12),
    "years": pd.date_range("1990-01-01", periods=12, freq="YS"),
    "moments": pd.date_range("2024-01-01", periods=12, freq="7s"),
    "times": pd.to_timedelta(np.arange(12) * 3, unit="h"),
    "words": ["<b>", None, "晴"] * 4,
    "no words": pd.Series([None] * 12, dtype=object),
}


@pytest.mark.parametrize("name", ODD_COLUMNS)
@pytest.mark.parametrize("labels", [list("aaaabbbbaabb"), np.arange(12) * 1.5])
@pytest.mark.parametrize("method", ["id3", "cart"])
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_any_column_can_be_drawn(name, labels, method):
    table = pd.DataFrame({name: ODD_COLUMNS[name], "other": [0, 1] * 6, "y": labels})
    model, rows = grown(table, features=[name, "other"], method=method, max_depth=2)
    for plot in (split_plot(rows, 0, model.fitted.columns[0]), map_plot(rows, *model.fitted.columns)):
        json.dumps(plot, allow_nan=False)
        assert all(0 <= place <= 1 for place, _ in plot["x"]["ticks"])


def region_at(plot, x, y):
    def holds(box):
        return box[0] <= x <= box[1] and box[2] <= y <= box[3]

    return {region["node"] for region in plot["regions"] if any(map(holds, region["boxes"]))}


@pytest.mark.parametrize("names", [("area", "rooms"), ("place", "age")])
@pytest.mark.parametrize(("make", "settings"), CASES)
def test_a_row_on_the_map_lies_in_the_region_of_its_leaf(make, settings, names):
    model, rows = grown(make(), max_depth=4, post_prune=False, **settings)
    plot = map_plot(rows, *(column_of(model, name) for name in names))
    on_map = [(x, y, stop) for (x, y, _, shown), stop in zip(plot["points"], rows.stops, strict=True) if shown]
    assert on_map and all(stop in region_at(plot, x, y) for x, y, stop in on_map)


def test_the_map_says_what_it_holds_fixed_and_moves_to_any_leaf():
    table = class_table()
    model, rows = grown(table, method="cart", max_depth=4)
    area, rooms = column_of(model, "area"), column_of(model, "rooms")
    assert f"place at {table['place'].mode()[0]}" in map_plot(rows, area, rooms)["held"]
    for leaf in np.flatnonzero(model.fitted.tree.is_leaf):
        assert leaf in [region["node"] for region in map_plot(rows, area, rooms, anchor=leaf)["regions"]]
    model, rows = grown(table, features=["area", "rooms"])
    assert map_plot(rows, *model.fitted.columns)["held"] == ""
