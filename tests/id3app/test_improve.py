import numpy as np
import pandas as pd
import pytest
from app_testing import checked, figures, labelled, opened, upload, view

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


def test_the_card_gives_its_tree_while_the_results_are_stale(monkeypatch):
    app = searched(upload(opened(), "customers.csv", customers()))
    monkeypatch.setattr("id3app.state.planning.QUICK_CELLS", 0)
    app.session_state["visit"].change(max_depth=0)
    size, button = card(improving(app, "Find the best tree"), "Best ranking")
    assert app.session_state["visit"].stale
    button.click()
    assert leaves(improving(app, "Find the best tree")) == size > 1


def test_a_leaf_limit_holds_for_every_offer():
    app = improving(opened(sample="penguins"), "Find the best tree")
    labelled(app.main.number_input, "Most leaves").set_value(3)
    searched(app)
    assert card(app, "Most accurate")[0] == card(app, "Best ranking")[0] == 3


@pytest.mark.parametrize("part", ["Pruning", "Number of bins", "Tree size"])
def test_a_point_of_a_comparison_gives_its_tree(part):
    app = improving(opened(sample="penguins"), part)
    points = app.main.dataframe[-1].value
    for row in (0, len(points) - 1):
        labelled(app.selectbox, "Click a point").set_value(row)
        assert leaves(improving(app, part)) == points["Leaves"].iloc[row]
        assert app.main.dataframe[-1].value.equals(points)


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


def test_a_tree_that_misses_the_rare_class_is_offered_one_that_finds_it():
    app = upload(opened(), "customers.csv", customers(1500, rates=(0.02, 0.3)))
    checked(labelled(app.button, "Find a better tree").click().run())
    own, found = (float(metric.value[:-1]) for metric in app.metric if metric.label.startswith("Rows of yes found"))
    assert own == 0 and found > 70
