import numpy as np
import pandas as pd
import pytest
from random_tables import any_settings, features_of, random_table

from id3core import DataError, Workings, load, train
from id3core.explain.displaced import displaced_note

TABLE = pd.DataFrame({"age": [20, 25, 30, 35, 40, 45, 50, 55], "job": list("abcdabcd"), "y": list("nnynyyny")})


@pytest.mark.parametrize("method", ["id3", "c4.5", "cart", "chaid"])
def test_one_split_at_the_users_cut(method):
    model = train(TABLE, "y", method=method, edits=[((), "age", {"cut": 22.5, "once": True})])
    assert model.fitted.tree.counts.totals.tolist() == [8, 1, 7]
    assert model.fitted.route(pd.DataFrame({"age": [22.5, 22.6]})).tolist() == [1, 2]
    working = Workings(model, TABLE).at(0)
    assert working.forced
    assert [branch.label for branch in working.chosen.branches] == ["≤ 22.5", "> 22.5"]


def test_one_split_into_the_users_groups_and_another_below_it():
    edits = [((), "job", {"groups": [["d", "b"]], "once": True})]
    model = train(TABLE, "y", edits=edits)
    assert model.fitted.route(TABLE).tolist() == [1, 2] * 4
    assert [branch.label for branch in Workings(model, TABLE).at(0).chosen.branches] == ["a, c", "b, d"]
    deeper = train(TABLE, "y", edits=[*edits, ((1,), "age", {"cut": 40})])
    assert deeper.fitted.tree.counts[:].tolist() == [[4, 4], [2, 2], [2, 2], [2, 0], [0, 2]]


def test_it_grows_on_with_the_columns_own_bins():
    model = train(TABLE, "y", features=["age"], post_prune=False, edits=[((), "age", {"cut": 22})])
    assert model.fitted.tree.counts.totals[:7].tolist() == [8, 1, 7, 1, 2, 2, 2]


@pytest.mark.parametrize(
    ("edits", "settings", "message"),
    [
        ([((), "age", {"cut": 99})], {}, "cannot divide the rows of that node at that cut"),
        ([((), "job", {"cut": 1})], {}, "Give groups"),
        ([((), "job", {"groups": [["a"], ["a", "b"]]})], {}, "'a' is in two groups"),
        ([((), "job", {"groups": [["z"]]})], {}, "'z' is not one of its values"),
        ([((), "job"), ((0,), "age")], {"max_leaves": 4}, "need more than the limit of 4 leaves"),
        ([((), "job"), ((9,), None)], {}, "not in this tree"),
        ([((), "job"), ((0,), "age")], {"max_depth": 1}, "at the depth limit"),
        ([((), "age", {"colour": 1})], {}, "edits must be"),
    ],
)
def test_an_edit_that_cannot_hold_says_why(edits, settings, message):
    with pytest.raises(DataError, match=message):
        train(TABLE, "y", edits=edits, **settings)


@pytest.mark.parametrize("choice", ["gain", "accuracy"])
def test_an_edit_holds_under_a_leaf_limit(choice):
    model = train(TABLE, "y", max_leaves=5, leaf_choice=choice, edits=[((), "job"), ((3,), "age")])
    assert model.fitted.tree.is_split.nonzero()[0].tolist() == [0, 4]


@pytest.mark.parametrize("seed", range(60))
def test_a_split_by_hand_routes_as_it_counted_and_survives_saving(seed, tmp_path):
    table, settings = random_table(seed + 500), any_settings(seed) | {"max_depth": None, "min_split": 1, "min_cases": 0}
    settings |= {"features": features_of(table), "prune_rule": "pessimistic", "pre_prune_rule": "chi-squared"}
    values = np.unique(table["x0"].dropna())
    if len(values) < 2 or table["y"].nunique() < 2:
        values = np.unique((table := TABLE.rename(columns={"age": "x0"}))["x0"])
        settings["features"] = ["x0", "job"]
    how = (
        {"groups": [list(values[::2])]} if isinstance(values[0], str) else {"cut": float(values[len(values) // 2 - 1])}
    )
    model = train(table, "y", **settings | {"edits": [((), "x0", how)], "extra_rows": 100 * (seed % 4 == 0)})
    assert model.fitted.column_at(0).name == "x0"
    if settings["missing"] != "share":
        routed, live = (
            model.fitted.tree.counted(model.fitted.route(table), model.fitted.label_codes(table)),
            model.fitted.tree.live,
        )
        assert np.array_equal(routed[live], model.fitted.tree.counts[live])
    model.save(tmp_path / "model.json")
    loaded = load(tmp_path / "model.json")
    assert loaded.predict(table).tolist() == model.predict(table).tolist()
    assert Workings(loaded, table).at(len(loaded.fitted.tree) - 1).counts.sum() > 0


@pytest.mark.parametrize("method", ["cart", "chaid"])
def test_the_users_cut_stands_where_setting_the_gaps_apart_would_gain_more(method):
    table = pd.DataFrame({"age": [20, 30, 50, 60, None, None], "y": list("nnnnyy")})
    model = train(table, "y", method=method, edits=[((), "age", {"cut": 40, "once": True})])
    assert model.fitted.route(pd.DataFrame({"age": [40, 41]})).tolist() == [1, 2]
    assert Workings(model, table).at(0).chosen.branches[0].label == "≤ 40"


@pytest.mark.parametrize("method", ["id3", "c4.5", "cart", "chaid"])
def test_several_cuts_give_a_branch_for_each_range(method, tmp_path):
    model = train(TABLE, "y", method=method, edits=[((), "age", {"cut": [42, 22], "once": True})])
    model.save(tmp_path / "model.json")
    loaded = load(tmp_path / "model.json")
    assert loaded.settings == model.settings
    assert loaded.fitted.route(TABLE).tolist() == [1, 2, 2, 2, 2, 3, 3, 3]
    assert len(Workings(loaded, TABLE).at(0).chosen.branches) == 3


def test_an_edit_that_takes_another_splits_place_is_told():
    table = pd.DataFrame({"a": list("llllrrrr"), "b": list("uuvvuuvv"), "c": list("stststst"), "y": list("ppqqrrrs")})
    settings = {"method": "cart", "max_leaves": 3}
    before = train(table, "y", **settings).fitted
    after = train(table, "y", **settings, edits=[((1,), "c")]).fitted
    assert "within 3 leaves, this edit removed the split below “a = l”" in displaced_note(before, after)
    roomy = train(table, "y", method="cart", max_leaves=4, edits=[((1,), "c", {"once": True})]).fitted
    assert displaced_note(before, roomy) == ""
