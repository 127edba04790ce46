import numpy as np
import pandas as pd
import pytest
from random_tables import features_of, random_settings, random_table

from id3core import DataError, cross_validate, train
from id3core.data.splitting.dealing import even_folds
from id3core.data.splitting.folds import folds_by_id
from id3core.settings import CHOICES
from id3core.settings.targets import choices_for

EACH_SETTING = [{name: value} for name in CHOICES for value in choices_for("class", name) if value != "amount"] + [
    {"bins": 40, "post_prune": False},
    {"binning": "threshold", "category_splits": "groups", "post_prune": False},
    {"binning": "threshold", "category_splits": "groups", "extra_rows": 2000, "post_prune": False},
    {"max_leaves": 8},
    {"max_depth": 2},
    {"min_leaf": 5},
]


@pytest.mark.parametrize("seed", range(40))
def test_each_fold_is_what_training_on_the_other_rows_gives(seed):
    table = random_table(seed)
    settings = random_settings(seed) | {"features": features_of(table), "seed": seed}
    ids = np.arange(len(table)) % 3
    models = {fold: train(table[ids != fold], "y", **settings) for fold in np.unique(ids)}
    right = [model.predict(table[ids == fold]) == table["y"][ids == fold] for fold, model in models.items()]
    result = cross_validate(table, "y", folds=ids, **settings)
    assert result.fold_accuracies == tuple(hits.mean() for hits in right)
    assert result.accuracy == pd.concat(right).mean()
    assert result.spread == pytest.approx(np.std(result.fold_accuracies, ddof=1))
    assert result.leaves == np.mean([model.n_leaves for model in models.values()])
    assert result.nodes == np.mean([model.n_nodes for model in models.values()])


@pytest.mark.parametrize("settings", EACH_SETTING, ids=str)
def test_random_labels_give_chance(settings):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(800, 6))).mask(random.random((800, 6)) < 0.1)
    table = table.assign(many=random.integers(40, size=800).astype(str), y=random.permutation(800) % 2)
    result = cross_validate(table, "y", folds=4, **settings)
    assert result.baseline == 0.5
    assert abs(result.accuracy - 0.5) < 0.06  # over three standard errors


def test_folds_are_even_in_every_class():
    labels = np.repeat([0, 1, 2], [53, 21, 3])
    folds = folds_by_id(even_folds(labels, 10, seed=0))
    counts = np.array([[*np.bincount(labels[test], minlength=3), len(test)] for _, test in folds])
    assert np.ptp(counts, axis=0).max() == 1
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(77))
    assert not np.array_equal(folds[0][1], folds_by_id(even_folds(labels, 10, seed=1))[0][1])


def test_given_folds_count_the_tables_rows_even_those_without_a_class(tennis):
    table, digits = tennis.assign(PlayTennis=tennis["PlayTennis"].mask(tennis.index == 1)), "01201201201201"
    ids = np.array(list(digits), int)
    pairs = ((np.flatnonzero(ids != fold), np.flatnonzero(ids == fold)) for fold in range(3))
    expected = cross_validate(table.drop(1), "PlayTennis", folds=np.delete(ids, 1)).fold_accuracies
    for folds in (digits, ids, pd.Series(list("abc" * 5)[:14]), pairs):
        assert cross_validate(table, "PlayTennis", folds=folds).fold_accuracies == expected


def test_rare_classes_and_edits_are_noted(tennis):
    result = cross_validate(tennis, "PlayTennis", folds=7, edits=[((), "Wind")])
    assert "the class 'No'" in result.notes[0]
    assert "Edits" in result.notes[1]
    assert result.accuracy == cross_validate(tennis, "PlayTennis", folds=7).accuracy


@pytest.mark.parametrize(
    ("folds", "cause"),
    [
        (1, "at least 2"),
        (15, "at most one for each row"),
        (2.5, "whole number"),
        ("0101", "4 entries"),
        ("0" * 14, "two different"),
        ([([0, 1], [99])], "from 0 to 13"),
        ([([0, 1], [])], "no test row"),
        ([([0, 1], [1, 2])], "same row"),
    ],
)
def test_bad_folds_say_why(tennis, folds, cause):
    with pytest.raises(DataError, match=cause):
        cross_validate(tennis, "PlayTennis", folds=folds)


def test_a_weight_counts_as_that_many_copies_in_the_same_fold():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.choice([*"pqr"], (120, 4)), columns=[*"abcy"])
    weights, folds = random.integers(4, size=120), random.integers(3, size=120)
    weighted = cross_validate(table.assign(w=weights), "y", folds, weights="w")
    copied = cross_validate(table.loc[table.index.repeat(weights)], "y", folds.repeat(weights))
    assert weighted == copied


def test_a_folds_test_rows_have_no_say_in_which_columns_are_left_out():
    random = np.random.default_rng(0)
    town, is_tested = random.integers(40, size=900), np.arange(900) >= 300
    table = pd.DataFrame({"town": [f"T{code}" for code in town], "x": random.choice([*"pq"], 900)})
    table["y"] = np.where(is_tested, town % 2, (table["x"] == "p") ^ (random.random(900) < 0.3))
    fold = [(np.flatnonzero(~is_tested), np.flatnonzero(is_tested))]
    assert "town" in [column.name for column in train(table, "y").fitted.columns]
    assert cross_validate(table, "y", fold, post_prune=False).leaves == 2
