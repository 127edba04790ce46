"""A regression tree as text, rules, reasons and pictures."""

import json

import numpy as np
import pandas as pd
import pytest
from amount_trees import amount_table

import id3core
from id3core import DataError
from id3core.draw.colouring import colouring_of
from id3core.draw.explorer.data import explorer_json
from id3core.draw.palette import ORDERED_COLOURS, ordered_colours
from id3core.explain.reasons import cut_summary, leaf_reason
from id3core.explain.settings_text import summary

RENTS = b'place,rent\ntown,"$1,000"\ntown,"$1,400"\ntown,"$1,200"\nfarm,$300\nfarm,$500\nfarm,$400\n'


@pytest.fixture
def rents(tmp_path):
    (tmp_path / "rents.csv").write_bytes(RENTS)
    return id3core.read_table(tmp_path / "rents.csv")


def test_text_and_reasons_are_in_the_target_s_unit(rents):
    model = id3core.train(rents, "rent")
    assert model.to_text().splitlines() == [
        "rent (6 rows, mean $800)",
        "├─ place = farm → $400 (3 rows, SD $82)",
        "└─ place = town → $1,200 (3 rows, SD $163)",
    ]
    answer = model.explain({"place": "town"})
    assert answer.label == 1200 and answer.reason.startswith("$1,200, because place = town. The 3 training rows")
    assert model.explain({"place": "moon"}).reason.startswith("$800, as a fallback.")
    assert "$1,200" in model.to_dot()


def test_shrinkage_says_why_the_answer_is_not_the_mean(rents):
    model = id3core.train(rents, "rent", shrinkage=6)
    assert model.predict({"place": "town"}).tolist() == [1000]
    assert "is $1,200, but it answers $1,000, since" in model.explain({"place": "town"}).reason
    assert model.rules()[["then", "mean"]].values.tolist() == [[600, 400], [1000, 1200]]


def test_what_suits_only_classes_is_refused_with_what_to_use(rents):
    model = id3core.train(rents, "rent")
    for use, remedy in [
        (lambda: model.predict_proba(rents), "Use predict"),
        (lambda: model.accuracy(rents), "Use id3core.score"),
        (lambda: model.with_answers(cutoff=0.2), "from predict"),
        (lambda: model.explain(rents.head(1)).probability, "Use label"),
    ]:
        with pytest.raises(DataError, match=remedy):
            use()


def test_each_rule_has_the_figures_of_its_own_rows():
    table, test = amount_table(), amount_table(seed=1)
    model = id3core.train(table, "y", method="cart", max_leaves=6)
    rules = model.rules(test).set_index("rule")
    trained, tested = (model.score_rows(rows) for rows in (table, test))
    squares = (tested["y"] - tested["prediction"]) ** 2
    assert rules["then"].tolist() == pytest.approx(trained.groupby("rule")["y"].mean().tolist())
    assert rules["spread"].tolist() == pytest.approx(trained.groupby("rule")["y"].std(ddof=0).tolist())
    assert rules["test mean"].tolist() == pytest.approx(tested.groupby("rule")["y"].mean().tolist())
    assert rules["test error"].tolist() == pytest.approx(np.sqrt(squares.groupby(tested["rule"]).mean()).tolist())


@pytest.mark.parametrize("scale", [1, 1e-12])
def test_importances_do_not_depend_on_the_unit(scale):
    table, test = (rows.assign(y=rows["y"] * scale) for rows in (amount_table(), amount_table(seed=1)))
    model = id3core.train(table, "y")
    for shares in (model.importances(), model.importances(test)):
        assert shares.index[:2].tolist() == ["area", "place"] and shares.sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("settings", "reason", "cut"),
    [
        ({}, "Post-pruned: squared errors plus leaf prices are", "squared errors: "),
        ({"pre_prune": True, "post_prune": False}, "degrees of freedom, so p = ", "p = "),
        ({"method": "chaid", "significance": 1e-9, "min_split": 2}, "adjusted p is above", "adjusted p"),
        ({"prune_rule": "reduced-error"}, "squared errors on validation rows are", "squared errors: "),
    ],
)
def test_a_pruned_leaf_gives_the_figures_that_cut_it(settings, reason, cut):
    fitted = id3core.train(amount_table(), "y", **settings).fitted
    leaves = np.flatnonzero(fitted.tree.is_leaf)
    assert any(reason in leaf_reason(fitted, leaf) and cut in cut_summary(fitted, leaf) for leaf in leaves)


def test_the_settings_are_told_as_they_act_on_an_amount(rents):
    assert summary(id3core.train(rents, "rent").settings) == "ID3"
    assert "5% of the root's squared error a leaf" in summary(id3core.train(rents, "rent", leaf_price=0.05).settings)


def test_the_explorer_gets_each_node_s_typical_error():
    model, test = id3core.train(amount_table(), "y"), amount_table(seed=1)
    fitted, stops = model.fitted, model.fitted.route(test)
    data = json.loads(explorer_json(fitted, test_counts=fitted.tree.tallied(stops, fitted.labels_in(test))))
    squares = np.square(model.predict(test) - test["y"].to_numpy())
    for record in data["nodes"]:
        if "ghost" not in record:
            passing = fitted.tree.below(record["id"])[stops]
            assert record["test"] == pytest.approx([passing.sum(), squares[passing].sum()])
            assert 0 <= record["band"][0] <= record["band"][1] <= record["band"][2] <= 1


def test_one_extreme_leaf_does_not_take_up_the_scale_of_colours():
    table = pd.DataFrame({"x": np.arange(200.0), "y": [*np.arange(199.0), 1e9]})
    fitted = id3core.train(table, "y", features=["x"], method="cart", max_depth=4).fitted
    colouring = colouring_of(fitted)
    colours = [colouring.colour(node) for node in fitted.tree.walk() if fitted.tree.is_leaf[node]]
    assert (colours[0], colours[-1], len(set(colours))) == (ORDERED_COLOURS[0], ORDERED_COLOURS[-1], len(colours) - 1)
    assert colouring.legend()[-1][1].endswith("or more")


def test_the_ranges_of_a_target_have_colours_in_their_order():
    table = amount_table()
    model = id3core.train(id3core.bin_target(table, "y", 12), "y", max_depth=1)
    rising = id3core.bin_target(table, "y", 12)["y"][table["y"].sort_values().index].unique()
    assert [colouring_of(model.fitted).answer_colour(name) for name in rising] == ordered_colours(12)


def test_a_duration_is_predicted_in_seconds_and_shown_as_a_time():
    table = pd.DataFrame({"x": list("aabb") * 6, "y": pd.to_timedelta(np.arange(24) % 4 * 1800 + np.arange(24), "s")})
    model = id3core.train(table, "y")
    assert model.predict({"x": "b"}).tolist() == [4512.5]
    assert "x = b → 01:15:12" in model.to_text()
