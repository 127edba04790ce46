import tracemalloc

import numpy as np
import pandas as pd
import pytest
from random_tables import random_settings, random_table

import id3core
from id3core.export.worked import node_html
from id3core.learn.grow.edits import with_edit


def test_play_tennis_has_the_textbook_working(tennis):
    workings = id3core.Workings(id3core.train(tennis, "PlayTennis"), tennis)
    root = workings.at(0)
    assert round(root.impurity, 5) == 0.94029
    gains = [("Outlook", 0.24675), ("Humidity", 0.15184), ("Wind", 0.04813), ("Temperature", 0.02922)]
    assert list(root.gains.round(5).items()) == gains
    branches = [(branch.label, branch.counts.tolist(), round(branch.impurity, 3)) for branch in root.chosen.branches]
    assert branches == [("Overcast", [0, 4], 0), ("Rain", [2, 3], 0.971), ("Sunny", [3, 2], 0.971)]
    assert root.costs == (5.5, 2.5)
    sunny = workings.at(workings.node_at("Sunny"))
    assert sunny.gains.round(3).to_dict() == {"Humidity": 0.971, "Temperature": 0.571, "Wind": 0.02}
    assert "− (5/14) log₂(5/14) − (9/14) log₂(9/14) = 0.94029" in node_html(workings.model, root)


@pytest.mark.parametrize("post_prune", [False, True])
def test_play_tennis_has_the_textbook_tree(tennis, post_prune):
    model = id3core.train(tennis, "PlayTennis", post_prune=post_prune)
    assert (model.n_nodes, model.n_leaves, model.depth, model.accuracy(tennis)) == (8, 5, 2, 1)


def test_pre_pruning_says_why_play_tennis_is_one_leaf(tennis):
    model = id3core.train(tennis, "PlayTennis", pre_prune=True)
    assert (model.n_nodes, model.n_leaves, model.depth) == (1, 1, 0)
    reason = id3core.Workings(model, tennis).at(0).leaf_reason
    assert "Outlook, has chi-squared 3.547 with 2 degrees of freedom, so p = 0.170" in reason


def test_a_tie_is_reported(tennis):
    table = tennis.assign(Again=tennis["Outlook"])
    assert id3core.Workings(id3core.train(table, "PlayTennis"), table).at(0).tie == ["Outlook", "Again"]


def test_other_rows_are_refused(tennis):
    model = id3core.train(tennis, "PlayTennis")
    for other in (tennis.head(9), tennis.assign(PlayTennis=tennis["PlayTennis"].to_numpy()[::-1])):
        with pytest.raises(id3core.DataError, match="trained on"):
            id3core.Workings(model, other)


@pytest.mark.parametrize("seed", range(60))
def test_the_working_adds_up_and_agrees_with_the_tree(seed):
    table = random_table(seed)
    model = id3core.train(table, "y", **random_settings(seed))
    workings, tree = id3core.Workings(model, table), model.fitted.tree
    for node in range(min(len(tree), 12)):
        working = workings.at(node)
        assert working.counts.tolist() == tree.counts[node].tolist()
        if tree.column[node] >= 0:
            assert working.chosen is working.candidates[0]
            assert np.array_equal(
                [branch.counts for branch in working.chosen.branches], tree.counts[tree.children(node)]
            )
        for candidate in working.candidates:
            after = sum(branch.weight * branch.impurity for branch in candidate.branches)
            assert candidate.gain == pytest.approx(working.impurity - after, abs=1e-9)


def test_an_edit_regrows_the_subtree_and_outlasts_pruning(tennis):
    model = id3core.train(tennis, "PlayTennis", pre_prune=True)
    settings = with_edit(model.settings, model.fitted.tree, 0, "Temperature")
    forced = id3core.train(tennis, "PlayTennis", **settings.changed())
    assert forced.fitted.tree.is_split[0]
    assert forced.fitted.column_at(0).name == "Temperature"
    assert id3core.Workings(forced, tennis).at(0).forced
    assert id3core.train(tennis, "PlayTennis", edits=[((2,), None)]).n_nodes == 6
    for edit in (((2,), "Outlook"), ((7,), None), ((), "Day")):
        with pytest.raises(id3core.DataError):
            id3core.train(tennis, "PlayTennis", edits=[edit])


@pytest.mark.parametrize("post_prune", [False, True])
def test_the_working_counts_extra_rows_and_says_so(post_prune):
    table = random_table(3)
    model = id3core.train(table, "y", binning="threshold", extra_rows=500, post_prune=post_prune)
    workings = id3core.Workings(model, table)
    assert workings.at(0).counts.sum() == len(table) + 500
    assert "500 are made-up" in node_html(model.fitted, workings.at(0))
    for node in np.flatnonzero(model.fitted.tree.column >= 0):
        assert (working := workings.at(node)).chosen is working.candidates[0]


def test_every_node_that_is_counted_has_a_working():
    table = pd.DataFrame({"a": list("pppqqq"), "b": list("rrsrst"), "y": list("yynnnn")})
    model = id3core.train(table, "y", empty_branches=True, post_prune=False, edits=[((), "a")])
    workings = id3core.Workings(model, table)
    rules = [workings.at(node).rule for node in range(model.n_nodes)]
    assert rules == ["all rows", "a = p", "a = q", "a = p and b = r", "a = p and b = s", "a = p and b = t"]
    empty = workings.at(workings.node_at("p", "t"))
    assert (empty.node, empty.counts.sum(), empty.costs, empty.candidates) == (5, 0, None, [])
    assert "takes the answer of the node above. It answers y." in node_html(model.fitted, empty)
    with pytest.raises(id3core.DataError, match="from 0 to 5"):
        workings.at(6)


def test_a_nodes_working_holds_less_memory_than_its_table():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(50_000, 12))).add_prefix("x")
    table["y"] = table["x0"] > 0
    workings = id3core.Workings(id3core.train(table, "y", max_depth=1), table)
    tracemalloc.start()
    working = workings.at(0)
    node_html(workings.model, working)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < table.memory_usage().sum()
