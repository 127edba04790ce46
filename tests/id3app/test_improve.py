import json

import numpy as np
import pandas as pd
import pytest
from app_testing import checked, figures, labelled, opened, upload, view

from id3app.views import how_sure
from id3core.tuning import ways


@pytest.fixture(autouse=True)
def few_extra_rows(monkeypatch):
    monkeypatch.setattr(ways, "MOST_EXTRA_CELLS", 4000)


def customers(n_rows=600, rates=(0.15, 0.85)):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.random((n_rows, 5)).round(3), columns=[*"abcde"])
    return table.assign(left=np.where(random.random(n_rows) < np.where(table["a"] > 0.62, *rates[::-1]), "yes", "no"))


def improving(app, part):
    return view(app, "Improve", comparison=part)


def searched(app):
    labelled(improving(app, "Find the best tree").button, "Find the best tree").click()
    return improving(app, "Find the best tree")


def card(app, title):
    """Its leaves, and its button."""
    column = next(one for one in app.columns if [title] == [heading.value for heading in one.subheader])
    return int(column.markdown[0].value.split(", ")[1].split()[0]), column.button[0]


def leaves(app):
    return app.session_state["visit"].shown.model.n_leaves


def test_each_card_gives_its_own_tree_and_the_search_stays():
    app = searched(upload(opened(), "customers.csv", customers()))
    for title in ("Best ranking", "Most accurate"):
        size, button = card(app, title)
        button.click()
        assert leaves(improving(app, "Find the best tree")) == size
        assert card(app, title)[1].label == "In use"
    assert not any("_" in caption.value for caption in app.caption)
    view(app, "Rules")
    assert card(improving(app, "Find the best tree"), "Best ranking")[1].label == "Use this tree"


@pytest.mark.slow
@pytest.mark.parametrize("sample", ["iris", "homes"])
def test_any_tree_of_the_search_can_be_taken_from_a_list(sample):
    app = searched(opened(sample=sample))
    for row in (0, -1):
        box = labelled(app.selectbox, "Click a point")
        title = box.options[row]
        box.set_value(box.options.index(title))
        assert leaves(improving(app, "Find the best tree")) == int(title.split()[0])
        assert labelled(app.selectbox, "Click a point").value == box.options.index(title)


@pytest.mark.slow
def test_the_card_gives_its_tree_while_the_results_are_stale(monkeypatch):
    app = searched(upload(opened(), "customers.csv", customers()))
    monkeypatch.setattr("id3app.state.planning.QUICK_CELLS", 0)
    app.session_state["visit"].change(max_depth=0)
    size, button = card(improving(app, "Find the best tree"), "Best ranking")
    assert app.session_state["visit"].stale
    button.click()
    assert leaves(improving(app, "Find the best tree")) == size > 1


@pytest.mark.slow
def test_a_leaf_limit_holds_for_every_offer():
    app = improving(opened(sample="penguins"), "Find the best tree")
    labelled(app.main.number_input, "Most leaves").set_value(3)
    searched(app)
    assert card(app, "Most accurate")[0] == card(app, "Best ranking")[0] == 3


@pytest.mark.slow
@pytest.mark.parametrize("part", ["Pruning", "Number of bins", "Pruning curve"])
def test_a_point_of_a_comparison_gives_its_tree(part):
    app = improving(opened(sample="penguins"), part)
    points = app.main.dataframe[-1].value
    for row in (0, len(points) - 1):
        labelled(app.selectbox, "Click a point").set_value(row)
        assert leaves(improving(app, part)) == points["Leaves"].iloc[row]
        assert app.main.dataframe[-1].value.equals(points)


@pytest.mark.slow
def test_going_back_keeps_the_numbers_of_the_runs():
    app = opened(sample="penguins")
    first = leaves(app)
    app.session_state["visit"].change(max_depth=1)
    before = improving(app, "History").main.dataframe[-1].value
    labelled(app.selectbox, "Go back").set_value(1)
    assert improving(app, "History").main.dataframe[-1].value.equals(before)
    assert before["Run"].tolist() == [2, 1] and leaves(app) == first


def test_an_overfitted_tree_is_offered_a_better_one_beside_it():
    app = upload(opened(), "customers.csv", customers())
    app.session_state["visit"].change(pre_prune=False, post_prune=False, bins=4)
    checked(labelled(checked(app.run()).button, "Find a better tree").click().run())
    own, found = (int(metric.value) for metric in app.metric if metric.label == "Leaves in all")
    assert found < 5 < own == leaves(app)
    checked(labelled(app.button, "Use the better tree").click().run())
    assert leaves(app) == found and "Leaves in all" not in figures(app)


@pytest.mark.slow
def test_a_tree_that_misses_the_rare_class_is_offered_one_that_finds_it():
    app = upload(opened(), "customers.csv", customers(1500, rates=(0.02, 0.3)))
    checked(labelled(app.button, "Find a better tree").click().run())
    own, found = (float(metric.value[:-1]) for metric in app.metric if metric.label.startswith("Rows of yes found"))
    assert own == 0 and found > 70


@pytest.mark.slow
@pytest.mark.parametrize("method", ["cart", "c4.5", None])
def test_a_number_of_bins_gives_its_tree_where_the_tree_on_screen_has_no_bins(method):
    app = upload(opened(), "customers.csv", customers(300))
    if method:
        app.session_state["visit"].change(method=method)
    else:
        card(searched(app), "Most accurate")[1].click()
    points = improving(app, "Number of bins").main.dataframe[-1].value
    labelled(app.selectbox, "Click a point").set_value(3)
    settings = improving(app, "Number of bins").session_state["visit"].shown.model.settings
    assert (settings.binning, settings.bins, leaves(app)) == ("equal-count", 5, points["Leaves"].iloc[3])
    assert labelled(app.selectbox, "Click a point").value == 3


def test_the_pruning_curve_has_error_bars_and_buttons_for_its_two_marks():
    app = improving(upload(opened(), "customers.csv", customers()), "Pruning curve")
    drawn = json.loads(app.get("plotly_chart")[0].proto.spec)
    assert len(drawn["data"][1]["error_y"]["array"]) == len(app.main.dataframe[-1].value)
    assert "minimum" in " ".join(note["text"] for note in drawn["layout"]["annotations"]).lower()
    button = labelled(app.button, "Use the one-standard-error tree")
    button.click()
    assert f"{leaves(improving(app, 'Pruning curve'))} leaves" in button.label
    assert labelled(app.button, "Use the one-standard-error tree").disabled


@pytest.mark.slow
@pytest.mark.parametrize("title", ["Most accurate", "Best ranking"])
def test_a_searched_tree_is_not_offered_the_same_search_again(title):
    app = searched(upload(opened(), "noise.csv", customers(300, rates=(0.5, 0.5))))
    assert labelled(app.button, "Find a better tree")
    card(app, title)[1].click()
    run = view(app, "Tree").session_state["visit"].shown.run
    leads_elsewhere = run.verdict.better not in (None, run.model.settings.grown_for)
    assert run.verdict.kind == "guessing"
    assert ("Find a better tree" in [button.label for button in app.button]) == leads_elsewhere


@pytest.mark.slow
def test_the_better_tree_keeps_the_visitors_cut_off():
    app = upload(opened(), "customers.csv", customers())
    app.session_state["visit"].change(pre_prune=False, post_prune=False, bins=4, cutoff=0.35)
    checked(labelled(checked(app.run()).button, "Find a better tree").click().run())
    checked(labelled(app.button, "Use the better tree").click().run())
    settings = app.session_state["visit"].shown.model.settings
    assert (settings.grown_for, settings.cutoff) == ("ranking", 0.35)


def test_how_sure_gives_each_upper_nodes_share_and_the_forests_score():
    app = upload(opened(), "customers.csv", customers())
    visit = app.session_state["visit"]
    assert how_sure.remarks(visit, visit.shown) is None
    app.button_group(key="below the tree").set_value(how_sure.TITLE)
    view(app, "Tree")
    assert app.main.dataframe[-1].value.iloc[0].tolist() == ["All rows", "a", 100, "Nothing"]
    assert any("a forest of 48 trees has an accuracy of" in text.value for text in app.markdown)
    assert how_sure.remarks(visit, visit.shown)[0].brief == "chosen in 100%"
    visit.change(max_depth=0)
    assert how_sure.remarks(visit, view(app, "Rules").session_state["visit"].shown) is None


def prices():
    table = customers(300).drop(columns="left")
    return table.assign(price=(100 + 50 * (table["a"] > 0.6) + 30 * table["b"]).round(2))


@pytest.mark.slow
def test_an_amount_is_offered_trees_by_their_r_squared_and_no_ranking():
    app = searched(upload(opened(), "prices.csv", prices()))
    assert "Best ranking" not in [heading.value for heading in app.subheader]
    assert any("validation R²" in text.value for text in app.markdown)
    size, button = card(app, "Most accurate")
    button.click()
    assert leaves(improving(app, "Find the best tree")) == size
    assert card(app, "Most accurate")[1].label == "In use"


@pytest.mark.slow
@pytest.mark.parametrize("part", ["Pruning", "Number of bins", "Pruning curve"])
def test_a_point_of_a_comparison_gives_its_regression_tree(part):
    app = improving(upload(opened(), "prices.csv", prices()), part)
    points = app.main.dataframe[-1].value
    for row in (0, 2):
        labelled(app.selectbox, "Click a point").set_value(row)
        assert leaves(improving(app, part)) == points["Leaves"].iloc[row]
        assert labelled(app.selectbox, "Click a point").value == row
        assert app.main.dataframe[-1].value.equals(points)
