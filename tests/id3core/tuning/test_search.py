import numpy as np
import pandas as pd
import pytest
from awkward_tables import seeds
from random_tables import features_of, random_table
from tied_tables import copied, cross_table, drifting, visits

from id3core import DataError, DataWarning, Settings, score, train, tune
from id3core.evaluate.tuning import search_settings
from id3core.tuning import ways
from id3core.tuning.first_tree import CONTROLS, first_settings
from id3core.tuning.tune import best_settings


@pytest.fixture(autouse=True)
def few_extra_rows(monkeypatch):
    monkeypatch.setattr(ways, "MOST_EXTRA_CELLS", 4000)


def banded(n_rows, seed=0):
    """The class is whether x is in a band that equal-count bins miss, with a tenth of the labels flipped."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame({"noise": random.random(n_rows), "x": random.random(n_rows)})
    table["shade"] = random.choice(list("abcd"), n_rows)
    return table.assign(y=table["x"].between(0.12, 0.63) ^ (random.random(n_rows) < 0.1))


@pytest.mark.parametrize("prefer", ["accuracy", "size"])
def test_tuning_finds_the_rule_and_its_settings_reproduce_it(prefer):
    table, reports = banded(600), []
    model = tune(table, "y", prefer, seed=3, progress=reports.append)
    assert model.n_leaves == 3
    assert model.accuracy(banded(3000, seed=1)) > 0.88
    assert train(table, "y", **model.settings.changed()).fitted.fingerprint == model.fitted.fingerprint
    assert len(reports) > 50
    assert 0 <= min(reports) <= max(reports) <= 1
    assert reports == pytest.approx(sorted(reports))


@pytest.mark.parametrize("seed", seeds(2, 6))
def test_candidates_are_the_trees_they_claim_to_be(seed):
    table = random_table(seed)
    settings = Settings(features=features_of(table), max_depth=4, class_weight="balanced" if seed % 2 else None)
    tuning = search_settings(table, "y", settings.but(edits=[((), None)]))
    accurate, small = (tuning.candidates.iloc[at] for at in (tuning.most_accurate, tuning.smallest))
    assert small.leaves <= accurate.leaves
    for point in tuning.candidates.iloc[::4].itertuples():
        assert not {"features", "categorical", "cuts", "class_weight", "max_depth", "min_leaf"} & set(point.changes)
        assert train(table, "y", **settings.but(**point.changes).changed()).n_leaves == point.leaves


@pytest.mark.parametrize(
    "fixed",
    [
        {"criterion": "gini", "extra_rows": 0},
        {"binning": "equal-count", "bins": 3},
        {"prune_rule": "error-based"},
        {"prune_rule": "reduced-error"},
        {"confidence": 0.1},
        {"leaf_price": 2.0},
        {"post_prune": False, "pre_prune": True},
    ],
    ids=str,
)
def test_settings_that_are_given_are_kept(fixed):
    settings = tune(banded(60), "y", **fixed).settings
    assert settings == settings.but(**fixed)


def test_weighted_classes_are_tuned_for_balanced_accuracy():
    random = np.random.default_rng(0)
    x = random.random(1500)
    table = pd.DataFrame({"x": x, "y": random.random(1500) < np.where(x > 0.7, 0.3, 0.01)})
    assert tune(table, "y").n_leaves == 1
    assert tune(table, "y", class_weight="balanced").predict({"x": 0.9})[0]


@pytest.mark.parametrize("prefer", ["accuracy", "size"])
def test_a_rare_exception_is_kept_when_the_rows_prove_it(prefer):
    table = pd.DataFrame([("a", "p", "yes")] * 2000 + [("b", "p", "no")] * 2000 + [("b", "q", "yes")] * 6)
    assert tune(table, 2, prefer).accuracy(table) == 1


def test_progress_can_stop_the_search():
    def stop(share):
        if share > 0.2:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        tune(banded(100), "y", progress=stop)


@pytest.mark.parametrize("table", [{"x": [1, 2], "y": ["a", "b"]}, {"x": [1, 2], "y": ["a", "a"]}, {"y": [*"ab"] * 30}])
def test_the_smallest_tables_give_a_leaf(table):
    assert tune(pd.DataFrame(table), "y").n_leaves == 1


def test_bad_requests_say_why(tennis):
    with pytest.raises(DataError, match="'accuracy' or 'size'"):
        tune(tennis, "PlayTennis", prefer="speed")
    with pytest.raises(DataError, match="Tune first"):
        tune(tennis, "PlayTennis", edits=[((), "Wind")])


@pytest.mark.parametrize(
    ("method", "controls"),
    [
        ("id3", {"bins", "pre_prune", "significance", "post_prune"}),
        ("c4.5", {"method", "confidence", "min_cases"}),
        ("cart", {"method", "post_prune", "leaf_price", "min_leaf"}),
        ("chaid", {"method", "significance", "max_depth"}),
    ],
)
def test_a_method_is_tuned_by_its_own_controls_alone(method, controls):
    table = banded(400)
    model = tune(table, "y", method=method)
    assert model.settings.method == method and set(model.settings.changed()) <= controls
    assert model.n_leaves <= min(train(table, "y", method=method).n_leaves, 12)
    assert model.accuracy(banded(3000, seed=1)) > 0.8
    assert train(table, "y", **model.settings.changed()).fitted.fingerprint == model.fitted.fingerprint


def test_a_free_search_undoes_a_methods_preset_but_not_a_limit_set_by_hand():
    settings = best_settings(banded(300), "y", Settings(method="chaid", max_depth=5))
    assert (settings.method, settings.min_leaf, settings.max_depth) == ("id3", 1, 5)


def test_under_a_leaf_limit_the_search_looks_past_a_tempting_split():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.random((600, 2)) < 0.5, columns=["a", "b"])
    table["y"] = table["a"] ^ table["b"]
    table["hint"] = table["y"] ^ (random.random(600) < 0.3)
    model = tune(table, "y", max_leaves=4)
    assert model.n_leaves == 4 and model.accuracy(table) == 1
    assert train(table, "y", max_leaves=4).accuracy(table) < 0.9
    assert train(table, "y", **model.settings.changed()).fitted.fingerprint == model.fitted.fingerprint


@pytest.mark.parametrize("fixed", [{}, {"max_leaves": 3}, {"max_leaves": 20}, {"method": "cart"}], ids=str)
def test_the_winner_is_a_tree_that_was_validated(fixed):
    table, settings = banded(300), Settings(**fixed)
    tuning = search_settings(table, "y", settings, keep=fixed)
    winner, model = tuning.candidates.iloc[tuning.most_accurate], tune(table, "y", **fixed)
    assert (model.settings, model.n_leaves) == (settings.but(**winner.changes), winner.leaves)
    assert any(changes.get("extra_rows") for changes in tuning.candidates["changes"]) == ("method" not in fixed)


def test_extra_rows_can_be_refused():
    tuning = search_settings(banded(300), "y", Settings(max_leaves=3), keep=["extra_rows"])
    assert not any(changes["extra_rows"] for changes in tuning.candidates["changes"])


def risks(n_rows, seed=0):
    """Nobody is likelier to leave than to stay, but some are ten times as likely as others."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.random((n_rows, 3)), columns=["x", "z", "noise"])
    chance = 0.03 + 0.25 * (table["x"] > 0.6) + 0.12 * (table["z"] > 0.5)
    return table.assign(y=np.where(random.random(n_rows) < chance, "leaves", "stays"))


@pytest.mark.parametrize("fixed", [{}, {"max_leaves": 3}, {"method": "cart"}, {"method": "id3"}], ids=str)
def test_ranking_keeps_splits_that_separate_risks_and_never_answers_with_certainty(fixed):
    table, others = risks(1500), risks(4000, seed=1)
    model = tune(table, "y", "ranking", **fixed)
    assert (model.settings.positive, model.settings.grown_for) == ("leaves", "ranking")
    assert score(model, others).roc().auc > 0.68
    assert 3 <= model.n_leaves <= fixed.get("max_leaves", 64)
    assert model.predict_proba(others).to_numpy().min() > 0
    assert train(table, "y", **model.settings.changed()).fitted.fingerprint == model.fitted.fingerprint


def test_ranking_goes_by_the_class_of_interest():
    table = risks(1200).assign(y=lambda rows: rows["y"].where(rows["noise"] < 0.8, "moves"))
    sizes = {label: tune(table, "y", "ranking", positive=label).n_leaves for label in ("moves", "leaves")}
    assert sizes["moves"] == 2 < sizes["leaves"]


def test_a_cut_off_is_kept_and_has_no_say():
    plain, cut = tune(banded(200), "y"), tune(banded(200), "y", positive=True, cutoff=0.02)
    assert cut.settings == plain.settings.but(positive=True, cutoff=0.02)


@pytest.mark.slow
@pytest.mark.parametrize("prefer", ["accuracy", "ranking"])
@pytest.mark.parametrize("scale", [0.001, 1, 1000])
def test_rows_count_by_their_weights_on_any_scale(prefer, scale):
    true, false = banded(300), banded(300, seed=5)
    table = pd.concat([true.assign(w=20 * scale), false.assign(y=~false["y"], w=scale)], ignore_index=True)
    model = tune(table, "y", prefer, weights="w", exclude=["shade"])
    assert [column.name for column in model.fitted.columns] == ["noise", "x"]
    assert model.accuracy(banded(2000, seed=1).assign(w=1)) > 0.84


def test_a_validation_table_prunes_every_candidate_and_the_result():
    table, others = banded(300), banded(300, seed=2)
    model = tune(table, "y", validation=others)
    assert model.settings.prune_rule == "reduced-error"
    assert (
        train(table, "y", validation=others, **model.settings.changed()).fitted.fingerprint == model.fitted.fingerprint
    )
    with pytest.raises(DataError, match="reduced-error"):
        tune(table, "y", validation=others, post_prune=False)


def test_a_large_table_is_searched_on_a_sample_and_pruned_for_all_its_rows(monkeypatch):
    monkeypatch.setattr("id3core.tuning.search.MOST_ROWS", 150)
    table = banded(6000)
    table["y"] ^= table["noise"] > 0.985  # too rare for the sample to prove
    model = tune(table, "y")
    assert not model.predict({"x": 0.4, "noise": 0.999, "shade": "a"})[0] and model.n_leaves < 10


def test_the_figures_are_measured_ones():
    table = banded(300)
    one_leaf = search_settings(table, "y").candidates.query("leaves == 1")
    assert set(one_leaf["validation"].round(9)) == {round(table["y"].value_counts().max() / 300, 9)}


def test_a_column_that_is_left_out_is_named_once_at_the_callers_line():
    with pytest.warns(DataWarning, match="'name' is left out") as caught:
        tune(banded(100).assign(name=[f"N{row}" for row in range(100)]), "y", method="id3")
    assert [warning.filename for warning in caught] == [__file__]


def test_a_first_tree_separates_risks_where_no_tree_beats_guessing():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"debt": random.random(4000), "noise": random.random(4000)})
    table["y"] = random.random(4000) < np.where(table["debt"] > 0.75, 0.2, 0.01)
    assert tune(table, "y", method="id3").n_leaves == 1
    model = train(table, "y", **first_settings(table, "y", Settings(), keep=()).changed())
    assert 1 < model.n_leaves <= 8
    assert score(model, table).auc() > 0.8
    assert first_settings(table, "y", Settings(), keep=["post_prune"]).post_prune


@pytest.mark.parametrize("method", CONTROLS)
def test_a_first_tree_is_small_by_its_methods_own_controls(method):
    table, start = banded(400), Settings(method=method)
    settings = first_settings(table, "y", start)
    assert settings == start.but(**{name: getattr(settings, name) for name in CONTROLS[method]})
    assert 2 < train(table, "y", **settings.changed()).n_leaves <= 12


def with_many_models(n_rows, seed):
    """The model says a little about the class, so it is no mere noise, but age says far more."""
    random = np.random.default_rng(seed)
    model, age = random.integers(40, size=n_rows), random.normal(size=n_rows)
    is_high = age + 0.7 * np.cos(model) + random.normal(0, 0.9, n_rows) > 0
    return pd.DataFrame({"model": [f"m{number}" for number in model], "age": age, "y": is_high})


def test_a_column_whose_branches_starve_the_tree_is_left_out_with_the_reason():
    table, others = with_many_models(200, 1), with_many_models(3000, 0)
    assert train(table, "y").fitted.column_at(0).name == "model"
    with pytest.warns(DataWarning, match="'model' is left out. A branch for each of its 40 values"):
        model = tune(table, "y", method="id3")
    assert model.accuracy(others) == tune(table.drop(columns="model"), "y", method="id3").accuracy(others) > 0.7
    assert first_settings(table, "y", Settings()).exclude == ("model",)
    assert first_settings(table, "y", Settings(), keep=["exclude"]).exclude == ()


def test_a_column_of_many_values_that_decides_the_class_stays():
    table = with_many_models(600, 0).assign(y=lambda rows: rows["model"].str.len() == 2)
    assert first_settings(table, "y", Settings()).exclude == ()


@pytest.mark.parametrize("make", [copied, visits])
def test_a_search_gives_no_credit_for_remembering_rows_or_people(make):
    at_random, apart = (search_settings(make(), "y", **how) for how in ({"group": None, "order": None}, {}))
    assert at_random.candidates["validation"].max() > 0.85
    assert apart.candidates["validation"].max() < 0.65


def test_a_search_of_a_table_in_time_order_validates_on_later_rows():
    at_random, forward = (search_settings(drifting(), "y", group=None, order=order) for order in (None, "month"))
    assert forward.candidates["validation"].max() < at_random.candidates["validation"].max() - 0.15


def test_a_search_of_a_cross_table_divides_its_cases():
    tuning = search_settings(cross_table(), "y", Settings(weights="count"))
    assert tuning.candidates["validation"][tuning.most_accurate] == pytest.approx(0.8, abs=0.02)


def test_a_groups_column_stays_out_when_the_winner_is_trained_again():
    table = visits(name="person").assign(y=lambda rows: rows["age"] > 50)
    model = tune(table, "y", group="person", method="id3")
    assert model.settings.exclude == ("person",)
    assert train(table, "y", **model.settings.changed()).to_text() == model.to_text()
    tuning = search_settings(table, "y", group="person")
    assert tuning.changes_of(tuning.most_accurate)["exclude"] == ("person",)
