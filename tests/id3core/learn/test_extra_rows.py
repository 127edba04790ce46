import numpy as np
import pandas as pd
import pytest
from awkward_tables import seeds
from random_tables import features_of, random_settings, random_table

from id3core import DataError, Settings, load, train
from id3core.data.examples import examples_from
from id3core.learn.extra import rows as extra_rows
from id3core.learn.extra.forest import Sample, grow_forest
from id3core.learn.extra.labelling import ClassLabelling
from id3core.learn.training_rows import prepare

THRESHOLDS = {"binning": "threshold", "category_splits": "groups"}


def two_clouds(n_rows, seed):
    random = np.random.default_rng(seed)
    labels = np.arange(n_rows) % 2
    return pd.DataFrame(random.normal(size=(n_rows, 5)) + 0.9 * labels[:, None]).assign(y=labels)


def test_extra_rows_give_a_better_tree_of_the_same_size():
    test = two_clouds(4000, 99)
    plain, helped = (
        np.mean([train(two_clouds(150, seed), "y", max_leaves=12, **settings).accuracy(test) for seed in range(8)])
        for settings in (THRESHOLDS, THRESHOLDS | {"extra_rows": 4000})
    )
    assert helped > plain + 0.01


@pytest.mark.parametrize("seed", seeds(5, 25))
def test_the_tree_shows_only_own_rows_and_survives_saving(seed, tmp_path):
    table = random_table(seed)
    settings = random_settings(seed) | {"prune_rule": "cost-complexity", "leaf_price": 0.1, "extra_rows": 500}
    model = train(table, "y", features=features_of(table), **settings)
    assert model.fitted.tree.counts[0].sum() == len(table)
    assert model.fitted.tree.counts.totals.min() >= 1
    assert model.predict_proba(table).idxmax(axis=1).tolist() == model.predict(table).tolist()
    model.save(tmp_path / "model.json")
    pd.testing.assert_frame_equal(load(tmp_path / "model.json").predict_proba(table), model.predict_proba(table))


@pytest.mark.parametrize("seed", seeds(5, 15))
def test_extra_rows_follow_the_own_and_hold_known_codes(seed, monkeypatch):
    monkeypatch.setattr(extra_rows, "CELLS_AT_ONCE", 500)
    monkeypatch.setattr(extra_rows, "MOST_FOREST_ROWS", 30)
    table, settings = random_table(seed), Settings(**random_settings(seed))
    examples = examples_from(table, "y", settings.but(features=features_of(table)))
    own, data = (prepare(examples, settings.but(extra_rows=count)).data for count in (0, 400))
    assert data.is_own.tolist() == [True] * len(own.labels) + [False] * 400
    for before, after in zip(own.coded, data.coded, strict=True):
        assert len(after.codes) == len(data.labels)
        assert np.array_equal(after.codes[data.is_own], before.codes)
        assert after.codes.max() < after.width
        assert after.column.kind != "category" or set(after.codes) <= set(before.codes)


def test_every_tree_of_the_forest_fits_distinct_rows():
    random = np.random.default_rng(0)
    matrix = np.unique(random.integers(5, size=(200, 4), dtype=np.uint8), axis=0)
    labels = random.integers(4, size=len(matrix))
    forest = grow_forest(
        Sample(matrix, labels, np.arange(len(labels)), np.arange(4) < 2, ClassLabelling(4, None)), 3, random
    )
    for tree in range(3):
        assert np.array_equal(forest.answers(matrix, np.arange(len(labels)), np.full(len(labels), tree)), labels)


def test_the_seed_decides_the_extra_rows():
    table = two_clouds(100, 0)
    first, again, other = (train(table, "y", extra_rows=500, seed=seed, **THRESHOLDS).to_text() for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("table", [{"x": [1], "y": ["a"]}, {"x": [1, 1], "y": ["a", "b"]}, {"y": ["a", "b"]}])
def test_a_table_with_nothing_to_split_on_gives_one_leaf(table):
    assert train(pd.DataFrame(table), "y", extra_rows=50).n_nodes == 1


def test_pruning_afterwards_needs_training_again():
    with pytest.raises(DataError, match="Train again"):
        train(two_clouds(60, 0), "y", extra_rows=200, post_prune=False).pruned()
