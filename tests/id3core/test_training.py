import numpy as np
import pandas as pd
import pytest
from random_tables import random_settings, random_table

import id3core
from id3core import limits
from id3core.data.frames import attach
from id3core.data.schema import Field, Schema
from id3core.tree.branches import Branches


@pytest.mark.parametrize("seed", range(30))
def test_pruning_afterwards_is_the_same_as_pruning_at_once(seed):
    table, settings = random_table(seed), random_settings(seed) | {"prune_rule": "pessimistic"}
    grown = id3core.train(table, "y", **settings | {"post_prune": False})
    before = grown.n_nodes
    assert grown.pruned().to_json() == id3core.train(table, "y", **settings | {"post_prune": True}).to_json()
    assert grown.n_nodes == before


@pytest.mark.parametrize("seed", range(30))
def test_empty_branches_are_counted_and_change_no_prediction(seed):
    table, settings = random_table(seed), random_settings(seed)
    plain, full = (id3core.train(table, "y", **settings | {"empty_branches": on}) for on in (False, True))
    others = table.apply(lambda cells: np.roll(cells, ord(cells.name[-1])))
    pd.testing.assert_frame_equal(plain.predict_proba(others), full.predict_proba(others))
    branches = Branches.of(full.fitted)
    assert full.n_nodes == 1 + sum(len(branches.at(node)) for node in np.flatnonzero(full.fitted.tree.is_split))


def test_declared_values_get_empty_branches_and_test_rows_declare_nothing(tennis):
    read = tennis.astype("category")[tennis["Outlook"] != "Overcast"]
    attach(read, Schema((Field("Wind", "category", values=("Weak", "Strong", "Calm")),)))
    columns = {column.name: column for column in id3core.train(read, "PlayTennis", empty_branches=True).fitted.columns}
    assert columns["Wind"].values == ("Calm", "Strong", "Weak")
    assert columns["Outlook"].values == ("Rain", "Sunny")


def test_rows_without_a_class_are_left_out_and_counted():
    table = pd.DataFrame({"x": [1.0, 2.0, 900.0, None], "y": ["a", "b", None, "b"]})
    with pytest.warns(id3core.DataWarning, match="1 row without a class"):
        model = id3core.train(table, "y")
    assert (model.fitted.columns[0].fill, model.accuracy(table)) == (1.5, 1)


def test_any_dtype_and_any_column_name_trains():
    table = pd.DataFrame(
        {
            0: pd.array([1, None, 3, 4], "Int64"),
            1: pd.array([True, None, False, True], "boolean"),
            2: [1, "x", 2.5, None],
            3: pd.to_timedelta([1, 2, 3, 4], "D"),
            4: pd.date_range("2024-01-01", periods=4, tz="Europe/Paris"),
            5: [np.nan] * 4,
            6: [None] * 4,
            7: np.array([0.1, 0.2, 0.3, 0.4], np.float32),
            8: list("abab"),
        },
        index=[5, 5, 2, 1],
    )
    for feature in range(8):
        model = id3core.train(table, 8, features=[feature], post_prune=False)
        assert model.accuracy(table) == model.fitted.tree.counts[model.fitted.tree.is_leaf].max(axis=1).sum() / 4


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"bins": 1}, "bins cannot be 1"),
        ({"bins": 2.5}, "whole number"),
        ({"binning": "quantile"}, "equal-count"),
        ({"bin": 3}, "no setting called 'bin'"),
        ({"features": ["outlook"]}, "Did you mean 'Outlook'"),
        ({"features": ["PlayTennis"]}, "cannot also be a feature"),
        ({"cuts": 3}, "list of numbers"),
    ],
)
def test_a_bad_setting_is_named(tennis, settings, cause):
    with pytest.raises(id3core.DataError, match=cause):
        id3core.train(tennis, "PlayTennis", **settings)


def test_a_bad_table_is_named(tennis):
    many = limits.MAX_CLASSES + 1
    for table, cause in [
        (tennis.head(0), "No row has a class"),
        (tennis.drop(columns="PlayTennis"), "no column 'PlayTennis'"),
        (tennis.rename(columns={"Wind": "Day"}), "Two columns are called 'Day'"),
        (tennis.assign(PlayTennis=[np.inf, *np.linspace(0, 1, 13)]), "row 1 is infinite"),
        (pd.DataFrame({"PlayTennis": [f"c{n % many}" for n in range(9 * many)]}), "limit"),
        (pd.DataFrame(np.zeros((1, limits.MAX_COLUMNS + 1))), "limit"),
    ]:
        with pytest.raises(id3core.DataError, match=cause):
            id3core.train(table, "PlayTennis")


def test_mushroom_and_car_give_the_published_trees(shared_data):
    mushroom = id3core.read_table(
        shared_data / "files/agaricus-lepiota.data", names=shared_data / "files/agaricus-lepiota.attributes"
    )
    split = id3core.holdout(mushroom, mushroom.columns[0])
    model = id3core.train(split.train, mushroom.columns[0])
    assert (model.fitted.column_at(0).name, model.accuracy(split.test)) == ("odor", 1)
    car = id3core.read_table(shared_data / "files/car.data")
    model = id3core.train(car, car.columns[-1], post_prune=False)
    assert (model.n_nodes, model.n_leaves, model.depth) == (408, 296, 6)


def test_only_a_column_with_gaps_in_training_gives_them_a_branch():
    table = pd.DataFrame({"full": [1, 2, 3, 4], "holed": [1, None, 3, 4], "y": list("aabb")})
    model = id3core.train(table, "y", missing="branch", binning="threshold", features=["full", "holed"])
    assert [column.fill for column in model.fitted.columns] == [2.5, None]
    assert model.rules()["if"].tolist() == ["full is 1 or 2", "full is 3 or more"]


def test_a_tree_grown_with_extra_rows_says_so_wherever_it_goes():
    model = id3core.train(random_table(3), "y", binning="threshold", extra_rows=500)
    assert all("made-up" in text for text in (model.to_text(), model.to_dot(), model.to_sql("t"), model.to_html()))
