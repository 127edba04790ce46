import numpy as np
import pandas as pd
import pytest
from awkward_tables import seeds
from random_tables import features_of, random_settings, random_table
from tied_tables import visits

from id3core import DataError, Settings, cross_validate, train
from id3core.evaluate.sweeps import compare_pruning, sweep_bins, sweep_size

SWEEPS = [compare_pruning, sweep_bins, sweep_size]


@pytest.mark.parametrize("sweep", SWEEPS)
@pytest.mark.parametrize("seed", seeds(1, 6))
def test_a_points_changes_reproduce_it(sweep, seed):
    table, reports = random_table(seed), []
    settings = Settings(features=features_of(table), **random_settings(seed))
    for point in sweep(table, "y", settings, reports.append).iloc[seed % 2 :: 2].itertuples():
        keywords = settings.but(**point.changes).changed()
        model, folds = train(table, "y", **keywords), cross_validate(table, "y", min(10, len(table)), **keywords)
        assert (point.training, point.nodes, point.leaves) == (model.accuracy(table), model.n_nodes, model.n_leaves)
        assert (point.validation, point.spread) == pytest.approx((folds.accuracy, folds.spread))
    assert (reports[0], reports[-1]) == pytest.approx((0, 1))
    assert reports == pytest.approx(sorted(reports))


def test_pruning_play_tennis_ignores_edits(tennis):
    settings = Settings(edits=[((), "Wind")])
    points = compare_pruning(tennis, "PlayTennis", settings)
    assert points["nodes"].tolist() == [8, 1, 8, 1]
    assert settings.but(**points["changes"][0]).edits == ()


def test_sizes_run_from_one_leaf_to_the_full_tree():
    table = random_table(3, max_rows=900)
    points = sweep_size(table, "y", Settings(binning="threshold", pre_prune=True))
    assert points["leaves"].iloc[[0, -1]].tolist() == [
        1,
        train(table, "y", binning="threshold", post_prune=False).n_leaves,
    ]
    assert (points["leaves"].diff()[1:] > 0).all()
    assert points["training"].is_monotonic_increasing


def test_bins_include_the_users_own(tennis):
    assert 7 in sweep_bins(tennis, "PlayTennis", Settings(bins=7))["bins"].tolist()


@pytest.mark.parametrize("sweep", SWEEPS)
def test_one_row_is_too_few(sweep, tennis):
    with pytest.raises(DataError, match="at least two rows"):
        sweep(tennis[:1], "PlayTennis", Settings())


@pytest.mark.parametrize(
    ("sweep", "method"), [(compare_pruning, "cart"), (sweep_bins, "c4.5"), (sweep_size, "id3"), (sweep_size, "chaid")]
)
def test_a_sweep_obeys_the_method_the_weights_and_a_validation_table(sweep, method):
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"x": random.random(240), "z": random.random(240), "w": random.integers(1, 5, 240)})
    rows["y"] = (rows["x"] > 0.4) ^ (random.random(240) < 0.2)
    table, others = rows[:160], rows[160:]
    settings = Settings(method=method, weights="w", post_prune=True, prune_rule="reduced-error")
    for point in sweep(table, "y", settings, validation=others).iloc[::3].itertuples():
        own = settings.but(**point.changes)
        model = train(table, "y", validation=others if own.needs_validation else None, **own.changed())
        assert (model.n_leaves, model.accuracy(table)) == (point.leaves, pytest.approx(point.training))


def noisy_steps(n_rows=300):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.random((n_rows, 2)), columns=["x", "z"])
    return table.assign(y=((table["x"] > 0.4) & (table["z"] > 0.3)) ^ (random.random(n_rows) < 0.15))


def test_the_pruning_curve_has_every_tree_that_some_price_gives():
    table = noisy_steps(120)
    grown = train(table, "y", method="cart")
    prices = np.geomspace(0.05, 60, 150)
    sizes = {grown.pruned(prune_rule="cost-complexity", leaf_price=price).n_leaves for price in prices}
    assert sizes <= set(sweep_size(table, "y", Settings(method="cart"))["leaves"])


def test_the_pruning_curve_marks_its_minimum_and_the_one_standard_error_tree():
    curve = sweep_size(noisy_steps(), "y", Settings(method="cart"))
    (minimum,), (one_se,) = (curve[curve[mark]].itertuples() for mark in ("is_minimum", "is_one_se"))
    assert minimum.validation == curve["validation"].max()
    assert minimum.standard_error == pytest.approx(minimum.spread / 10**0.5)
    within_reach = curve[curve["validation"] >= minimum.validation - minimum.standard_error]
    assert one_se.leaves == within_reach["leaves"].min() == 3
    assert curve["leaf_price"].is_monotonic_decreasing


@pytest.mark.parametrize("sweep", SWEEPS)
def test_a_sweep_keeps_each_persons_rows_together(sweep):
    assert sweep(visits(), "y", Settings())["validation"].max() < 0.65
    assert sweep(visits(), "y", Settings(), group=None, order=None)["validation"].max() > 0.75
