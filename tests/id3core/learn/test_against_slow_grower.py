import numpy as np
import pytest
from random_tables import features_of, random_settings, random_table
from slow_grower import SlowGrower, nested

import id3core
from id3core import threads
from id3core.data.examples import examples_from
from id3core.learn import grow, search, tally
from id3core.learn.fit import prepare
from id3core.tree import routing


def check(table, **settings):
    model = id3core.train(table, "y", features=features_of(table), **settings)
    data = prepare(examples_from(table, "y", model.settings), model.settings).growing
    assert nested(model.tree) == SlowGrower(data, model.settings).tree()
    live, labels = model.tree.live, data.labels[: data.n_own]
    assert (model.counts_through(model.route(table), labels)[live] == model.tree.counts[live]).all()


def slow_settings(seed):
    settings = random_settings(seed) | {"max_leaves": None}
    return settings | {"post_prune": False} if settings["prune_rule"] == "reduced-error" else settings


@pytest.mark.parametrize("seed", range(40))
def test_id3_matches(seed):
    check(random_table(seed), bins=2 + seed % 5, pre_prune=seed % 4 == 0, post_prune=seed % 2 == 0)


@pytest.mark.parametrize("seed", range(150))
def test_every_setting_matches(seed):
    check(random_table(seed, max_rows=70), **slow_settings(seed))


@pytest.mark.parametrize("seed", range(300, 360))
def test_every_setting_matches_with_extra_rows(seed):
    check(random_table(seed, max_rows=40), **slow_settings(seed), extra_rows=60)


@pytest.mark.parametrize("seed", range(200, 240))
def test_the_paths_for_large_tables_match(seed, monkeypatch):
    monkeypatch.setattr(grow, "BLOCK_SIZE", 60)
    monkeypatch.setattr(tally, "KEYS_AT_ONCE", 8)
    monkeypatch.setattr(tally, "ROWS_WORTH_PACKING", 0)
    monkeypatch.setattr(search, "LARGEST_DENSE_TABLE", 100 if seed % 2 else 2**22)
    monkeypatch.setattr(routing, "LARGEST_TABLE", 0)
    monkeypatch.setattr(routing, "ROWS_AT_ONCE", 16)
    monkeypatch.setattr(threads, "ROWS_WORTH_THREADS", 0)
    check(random_table(seed, max_rows=70), **slow_settings(seed), extra_rows=30 * (seed % 3 == 0))


@pytest.mark.parametrize("seed", range(60))
def test_row_order_never_changes_the_model(seed):
    table, settings = random_table(seed), random_settings(seed) | {"extra_rows": 300 * (seed % 2)}
    shuffled = table.sample(frac=1, random_state=seed)
    assert id3core.train(table, "y", **settings).fingerprint == id3core.train(shuffled, "y", **settings).fingerprint


@pytest.mark.parametrize("seed", range(60))
def test_limits_hold_and_one_row_routes_like_many(seed):
    table, settings = (
        random_table(seed),
        random_settings(seed) | {"empty_branches": False, "extra_rows": 300 * (seed % 2)},
    )
    model = id3core.train(table, "y", **settings)
    assert model.n_leaves <= (settings["max_leaves"] or np.inf)
    assert model.depth <= (settings["max_depth"] or np.inf)
    assert model.depth == 0 or model.tree.counts[model.tree.is_leaf].sum(axis=1).min() >= settings["min_leaf"]
    mixed = table.apply(lambda cells: cells.sample(frac=1, random_state=hash(cells.name[-1].encode()[0])).array)
    assert [model.route(mixed.iloc[[row]])[0] for row in range(len(table))[:15]] == model.route(mixed)[:15].tolist()
    assert model.compact().tree.answers[model.compact().route(mixed)].tolist() == [
        model.classes.index(label) for label in model.predict(mixed)
    ]


@pytest.mark.parametrize("seed", range(12))
def test_nodes_scored_in_bands_by_their_number_of_classes_match(seed, monkeypatch):
    monkeypatch.setattr(search, "COUNTS_WORTH_BANDS", 0)
    table = random_table(seed, max_rows=60)
    check(table.assign(y=[f"c{row * row % 19}" for row in range(len(table))]), categorical=["y"], **slow_settings(seed))
