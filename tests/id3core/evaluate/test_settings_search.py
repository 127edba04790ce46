import numpy as np
import pandas as pd
import pytest
from random_tables import features_of, random_table

from id3core import DataError, Settings, train, tune
from id3core.evaluate import growers
from id3core.evaluate.tuning import search_settings


@pytest.fixture(autouse=True)
def few_extra_rows(monkeypatch):
    monkeypatch.setattr(growers, "MOST_EXTRA_CELLS", 4000)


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
    assert train(table, "y", **model.settings.changed()).fingerprint == model.fingerprint
    assert len(reports) > 50
    assert 0 <= min(reports) <= max(reports) <= 1
    assert reports == pytest.approx(sorted(reports))


@pytest.mark.parametrize("seed", range(6))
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
