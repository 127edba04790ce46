"""Faults that other tree tools have had. Those that need a screen are in the dashboard's tests."""

import io
import json
import sys
from html import unescape

import numpy as np
import pandas as pd
import pytest
from routes import agreed_answers

import id3core
from id3core.draw.picture import render
from id3core.explain.conditions import branch_label
from id3core.limits import MAX_DEPTH
from id3core.tree.branches import Branches

AWKWARD = ["a,b", "O'Neil", "R&D", "a\\b", "<15", ">=15", "晴"]


def table_of(labels, **columns):
    return pd.DataFrame(columns | {"y": list(labels)})


def read(text, **options):
    return id3core.read_table(io.BytesIO(text.encode()), **options)


def labels_at(model, node=0):
    return [branch_label(model.fitted.column_at(node), branch.runs) for branch in Branches.of(model.fitted).at(node)]


def test_a_new_value_falls_back_to_the_majority():
    model = id3core.train(table_of(["yes", "yes", "no"], colour=["red", "red", "blue"]), "y")
    green = pd.DataFrame({"colour": ["green"]})
    assert agreed_answers(model, green) == ["yes"]
    assert model.predict_proba(green)["yes"].item() == pytest.approx(2 / 3)
    assert model.explain(green).fallback
    assert model.score_rows(green)["fallback"].item()


@pytest.mark.parametrize("labels", [[0, 0, 1, 1], [False, False, True, True], [1.0, 2.0, 5.0, 5.0]])
def test_labels_come_back_in_their_own_type(labels):
    table = table_of(labels, x=list("abcc"))
    predicted = id3core.train(table, "y").predict(table)
    assert predicted.tolist() == labels
    assert predicted.dtype == table["y"].dtype


def test_codes_marked_as_categories_get_a_branch_each():
    model = id3core.train(table_of("aabbcc", region=[1, 1, 2, 2, 3, 3]), "y", categorical=["region"], bins=2)
    assert labels_at(model) == ["1", "2", "3"]


def test_none_and_na_are_categories():
    column = id3core.train(read("tier,y\nNone,a\nNA,b\nGold,a\n,b\n"), "y").fitted.columns[0]
    assert (column.values, column.gaps) == (("Gold", "NA", "None"), 1)


@pytest.mark.parametrize("codes", [[1.0, 2.0], ["1.0", "2.0"], ["1", "2"]])
def test_codes_match_when_they_come_back_as_decimals(codes):
    model = id3core.train(table_of("aab", code=[1, 1, 2]), "y", categorical=["code"])
    assert model.predict(pd.DataFrame({"code": codes})).tolist() == ["a", "b"]


def test_awkward_text_is_unchanged_everywhere():
    table = table_of(AWKWARD, **{'size "in"': AWKWARD})
    model = id3core.train(table, "y")
    assert agreed_answers(model, table.drop(columns="y")) == AWKWARD
    for text in (model.to_text(), unescape(render(model.fitted, "svg").decode()), " ".join(model.rules()["if"])):
        assert all(word in text for word in ['size "in"', *AWKWARD])


def test_a_printed_cut_is_the_real_cut():
    model = id3core.train(table_of("aabb", x=[0.000001, 0.000002, 0.000003, 0.000004]), "y", bins=2)
    assert labels_at(model) == ["≤ 0.0000025", "> 0.0000025"]
    assert agreed_answers(model, pd.DataFrame({"x": [0.0000025, 0.00000250001]})) == ["a", "b"]


def test_close_values_get_different_labels():
    assert len(set(labels_at(id3core.train(table_of("abcd", x=[1.00001, 1.00002, 1.00003, 1.00004]), "y")))) == 4


def test_ties_do_not_swallow_bins():
    assert len(labels_at(id3core.train(table_of("a" * 8 + "bc", x=[0] * 8 + [1, 2]), "y", bins=3))) == 3


@pytest.mark.parametrize("step", [1, -1])
def test_ties_go_to_the_leftmost_column_and_the_first_class(step):
    table = table_of(["yes", "no", "yes", "yes"], z=list("ppqq"), a=list("ppqq"))[::step]
    model = id3core.train(table, "y", post_prune=False)
    assert model.fitted.column_at(0).name == "z"
    assert model.predict({"z": "p", "a": "p"}).tolist() == ["no"]


def test_xor_is_learned_past_a_constant_column():
    table = table_of("abba", same=list("kkkk"), p=list("0011"), q=list("0101"))
    model = id3core.train(table, "y")
    assert (model.n_nodes, model.accuracy(table)) == (7, 1)
    assert [column.name for column in model.fitted.used_columns] == ["p", "q"]


@pytest.mark.parametrize("table", [table_of("aaa", x=[1, 2, 3]), table_of("aab"), table_of("a", x=["p"])])
def test_a_single_leaf_draws_and_exports(table):
    model = id3core.train(table, "y")
    assert (model.n_nodes, model.n_leaves, model.depth, len(model.rules())) == (1, 1, 0, 1)
    assert set(agreed_answers(model, table)) == {"a"}
    assert render(model.fitted, "png").startswith(b"\x89PNG")


def test_day_is_left_out_since_gain_ratio_does_not_stop_it(tennis):
    assert id3core.train(tennis, "PlayTennis").fitted.column_at(0).name == "Outlook"
    model = id3core.train(tennis, "PlayTennis", features=list(tennis.columns[:-1]), criterion="gain-ratio")
    day = id3core.Workings(model, tennis).at(0).chosen
    assert (day.column, round(day.ratio, 3)) == ("Day", 0.247)


def test_thirty_classes_are_named_in_the_picture():
    names = [f"class{number:02}" for number in range(30)]
    picture = render(id3core.train(table_of(names * 3, x=[f"v{n}" for n in range(30)] * 3), "y").fitted, "svg").decode()
    assert all(name in picture for name in names)


def test_a_chain_deeper_than_the_recursion_limit_stops_at_the_stated_limit():
    n = sys.getrecursionlimit() + 100
    table = pd.DataFrame(np.eye(2 * n, n, dtype=bool)).add_prefix("c").assign(y=["a"] * n + ["b"] * n)
    model = id3core.train(table, "y", post_prune=False)
    assert model.depth == MAX_DEPTH
    assert agreed_answers(model, table.iloc[[0, MAX_DEPTH - 1, -1]]) == ["a", "a", "b"]
    assert model.to_text().count("\n") >= 2 * MAX_DEPTH - 1


def test_a_gap_in_a_column_that_had_none_is_filled_everywhere(tennis):
    model = id3core.train(tennis, "PlayTennis")
    row = pd.DataFrame([{"Outlook": None, "Temperature": "Hot", "Humidity": "High", "Wind": "Weak"}])
    assert agreed_answers(model, row) == ["Yes"]
    assert "Outlook = Rain" in model.explain(row).reason


def test_test_rows_do_not_move_the_cuts():
    table = table_of("ab" * 6, x=np.arange(1.0, 13))
    far = table.assign(x=table["x"].mask(table.index.isin(id3core.holdout(table, "y").test.index), 1000))
    models = [id3core.train(id3core.holdout(rows, "y").train, "y") for rows in (table, far)]
    assert json.loads(models[0].to_json()) == json.loads(models[1].to_json())


def test_columns_are_matched_by_name_and_a_lacking_one_is_named(tennis):
    model = id3core.train(tennis, "PlayTennis")
    turned = tennis[tennis.columns[::-1]].assign(extra=1).rename(columns={"Wind": " WIND "})
    assert model.predict(turned).tolist() == tennis["PlayTennis"].tolist()
    with pytest.raises(id3core.DataError, match="'Humidity'"):
        model.predict(tennis.drop(columns="Humidity"))


def test_cross_validation_says_what_it_did_about_a_rare_class():
    result = id3core.cross_validate(table_of(["yes"] * 9 + ["no"], x=list("ab" * 5)), "y", folds=5)
    assert result.accuracy == 0.9
    assert any("'no'" in note for note in result.notes)


def test_a_file_that_a_spreadsheet_saved_in_capitals_still_matches():
    model = id3core.train(read("windy,y\nTrue,a\nFalse,b\nFalse,b\n"), "y")
    again = read("windy,y\nTRUE,a\nFALSE,b\n,b\n")
    assert (model.accuracy(again), model.accuracy(again.head(1))) == (1, 1)
    assert "new categories" not in model.differences(again)["what differs"].tolist()
