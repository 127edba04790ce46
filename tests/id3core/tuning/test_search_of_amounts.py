import numpy as np
import pandas as pd
import pytest

from id3core import Settings, compare_pruning, score, search_settings, stability, sweep_bins, sweep_size, train, tune
from id3core.data.examples import examples_from
from id3core.data.splitting.folds import folds_of
from id3core.evaluate.trials import run_trials
from id3core.settings.switches import without_idle
from id3core.tuning import ways
from id3core.tuning.candidates import SearchSpace
from id3core.tuning.first_tree import first_settings


@pytest.fixture(autouse=True)
def few_extra_rows(monkeypatch):
    monkeypatch.setattr(ways, "MOST_EXTRA_CELLS", 4000)


def stepped(n_rows=300, seed=0):
    """Three levels, and noise that leaves an R² of about 0.9."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame({"noise": random.random(n_rows), "x": random.random(n_rows)})
    table["shade"] = random.choice([*"abcd"], n_rows)
    level = np.where(table["x"] < 0.5, 0, np.where(table["shade"].isin(["a", "c"]), 4, 8))
    return table.assign(y=level + random.normal(size=n_rows))


def sloping(n_rows, seed):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.random((n_rows, 4)), columns=[*"abcd"])
    return table.assign(y=table.sum(axis=1) + random.normal(0, 0.3, n_rows))


@pytest.mark.parametrize("how", [{}, {"prefer": "size"}, {"prefer": "ranking"}, {"method": "cart"}], ids=str)
def test_tuning_finds_the_levels_and_its_settings_reproduce_it(how):
    table = stepped()
    model = tune(table, "y", **how)
    assert model.n_leaves <= 5 and score(model, stepped(2000, seed=1)).r2 > 0.88
    assert train(table, "y", **model.settings.changed()).fitted.fingerprint == model.fitted.fingerprint


@pytest.mark.parametrize("method", ["id3", "cart", "chaid"])
def test_a_first_tree_is_small_and_answers_plain_means(method):
    table = stepped()
    model = train(table, "y", **first_settings(table, "y", Settings(method=method)).changed())
    assert model.n_leaves < 20 and not model.settings.shrinkage
    assert score(model, stepped(2000, seed=1)).r2 > 0.75


def test_the_search_is_the_same_whatever_the_amounts_unit_and_zero():
    table = stepped()
    plain, moved = (search_settings(rows, "y") for rows in (table, table.assign(y=table["y"] * 1000 + 1e9)))
    assert plain.measure == "R²"
    assert plain.changes_of(plain.most_accurate) == moved.changes_of(moved.most_accurate)


@pytest.mark.parametrize("method", [None, "id3", "chaid"])
def test_every_candidate_loses_what_its_own_tree_does(method):
    table, settings = stepped(150), Settings(method=method or "id3", target_kind="amount")
    examples, folds = folds_of(examples_from(table, "y", settings), 2, 0)
    variants = [one.settings for one in SearchSpace(examples, settings, within_method=bool(method)).candidates()]
    trials = run_trials(examples, folds[:1], variants)
    training, test = (table.iloc[rows] for rows in folds[0])
    for at in np.linspace(0, len(variants) - 1, 12).astype(int):
        model = train(training, "y", **without_idle(variants[at]).changed())
        assert trials.losses[0, at] == pytest.approx(np.square(model.predict(test) - test["y"]).sum())
        assert trials.leaves[0, at] == model.n_leaves


@pytest.mark.parametrize("sweep", [compare_pruning, sweep_bins, sweep_size])
def test_a_sweeps_points_are_the_trees_that_their_changes_give(sweep):
    table = stepped(150)
    for point in sweep(table, "y", Settings()).iloc[::3].itertuples():
        model = train(table, "y", **without_idle(Settings(**point.changes)).changed())
        assert (point.leaves, point.training) == (model.n_leaves, pytest.approx(score(model, table).r2))


def test_extra_rows_give_a_better_tree_of_the_same_size():
    test, grown = sloping(3000, 99), {"binning": "threshold", "max_leaves": 16, "post_prune": False}

    def mean_r2(**more):
        return np.mean([score(train(sloping(120, seed), "y", **grown, **more), test).r2 for seed in range(5)])

    assert mean_r2(extra_rows=4000) > mean_r2() + 0.03


def test_how_sure_sets_the_forests_typical_error_beside_the_trees():
    table, test = sloping(400, 0), sloping(1000, 1)
    model = train(table, "y", method="cart", max_leaves=8)
    found = stability(model, table, test, resamples=30)
    assert 0 < found.nodes["share"][0] < 1 and found.nodes["rivals"][0]
    assert 0.3 < found.forest.forest < 0.38 < found.forest.tree == score(model, test).rmse


def test_a_first_tree_fits_a_page_where_the_best_tree_does_not():
    table = sloping(2000, 0).assign(y=lambda rows: rows[[*"abcd"]].sum(axis=1))
    first = train(table, "y", **first_settings(table, "y", Settings()).changed())
    assert 10 < first.n_leaves < 60 < tune(table, "y", method="id3").n_leaves


def test_a_leaf_price_that_is_given_is_kept():
    assert tune(stepped(), "y", method="id3", leaf_price=0.001).settings.leaf_price == 0.001
