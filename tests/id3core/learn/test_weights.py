import numpy as np
import pandas as pd
import pytest
from random_tables import any_settings, features_of, random_table

from id3core import DataError, Workings, train

METHODS = ["id3", "c4.5", "cart", "chaid"]


def shape_of(model):
    tree = model.fitted.tree
    return tree.parent.tolist(), tree.column.tolist(), tree.reason.tolist(), tree.spans.tolist()


@pytest.mark.parametrize("seed", range(16))
def test_the_scale_of_weights_with_fractions_changes_nothing(seed):
    table = random_table(seed)
    settings = any_settings(seed) | {"features": features_of(table), "weights": "w"}
    weights = np.random.default_rng(seed).uniform(0.2, 5, len(table))
    models = [train(table.assign(w=weights * scale), "y", **settings) for scale in (1, 1 / weights.sum(), 2000.7)]
    assert shape_of(models[0]) == shape_of(models[1]) == shape_of(models[2])
    assert models[0].settings.weight_kind == "relative"


@pytest.mark.parametrize("method", METHODS)
def test_equal_weights_that_sum_to_one_are_no_weights(method):
    table = random_table(3)
    weighted = table.assign(w=1 / len(table))
    model = train(weighted, "y", method=method, weights="w")
    assert shape_of(model) == shape_of(train(table, "y", method=method))
    assert model.n_leaves > 1
    assert Workings(model, weighted).at(0).counts.sum() == len(table)


def test_whole_weights_are_counts_unless_they_are_said_to_be_relative():
    random = np.random.default_rng(0)
    noise = pd.DataFrame({name: random.choice(list("abcd"), 600) for name in ("p", "q", "r", "y")})
    noise["w"] = random.integers(1800, 2200, 600)
    as_counts = train(noise, "y", method="chaid", weights="w")
    as_relative = train(noise, "y", method="chaid", weights="w", weight_kind="relative")
    assert as_counts.fitted.tree.stats.totals[0] == noise["w"].sum()
    assert as_relative.fitted.tree.stats.totals[0] == pytest.approx(600)
    assert as_relative.n_leaves == 1 < as_counts.n_leaves


def test_weights_with_fractions_can_be_taken_as_counts():
    table = random_table(3).assign(w=2.5)
    model = train(table, "y", weights="w", weight_kind="counts")
    assert model.fitted.tree.stats.totals[0] == 2.5 * len(table)


def test_counts_too_large_to_add_up_are_refused():
    with pytest.raises(DataError, match="weight_kind='relative'"):
        train(random_table(3).assign(w=1e19), "y", weights="w")


@pytest.mark.parametrize("criterion", ["gini", "gain"])
def test_rows_too_light_to_add_up_do_not_win_a_split(criterion):
    """Boosting leaves most rows with next to no weight."""
    random = np.random.default_rng(1)
    table = pd.DataFrame(random.normal(size=(400, 8)), columns=list("abcdefgh"))
    weights = np.where((table.iloc[:, 1:] > 1.5).any(axis=1), 1e-40, random.random(400))
    table = table.assign(y=np.where(table["a"] > 0, "up", "down"), w=weights)
    model = train(table, "y", method="cart", criterion=criterion, weights="w", max_depth=1)
    assert model.fitted.column_at(0).name == "a"
