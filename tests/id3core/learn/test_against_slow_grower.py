import numpy as np
import pytest
from large_paths import take_every_table_for_large
from random_tables import any_settings, features_of, random_settings, random_table
from slow_grower import SlowGrower, leaves_of, nested

import id3core
from id3core.data.examples import examples_from
from id3core.learn.grow import scheduling
from id3core.learn.training_rows import prepare


def check(table, **settings):
    model = id3core.train(table, "y", features=features_of(table), **settings)
    prepared = prepare(examples_from(table, "y", model.settings), model.settings)
    assert nested(model.fitted.tree) == SlowGrower(prepared, model.settings).tree()
    live, rows = model.fitted.tree.live, prepared.growing.rows[prepared.growing.rows < len(table)]
    routed = model.fitted.tree.counted(model.fitted.route(table)[rows], prepared.data.labels[rows])
    assert np.array_equal(routed[live], model.fitted.tree.counts[live])


def slow_settings(seed):
    """The slow grower has all but the parts of C4.5 and CHAID, which have twins of their own."""
    settings, others = random_settings(seed), any_settings(seed)
    settings |= {name: others[name] for name in ("min_gain", "pre_prune_rule")} | {"min_split": 1 + seed % 3 * 3}
    settings |= {"category_splits": "subsets"} if seed % 4 == 1 else {}
    settings |= {"criterion": "majority-error"} if seed % 7 == 0 else {}
    return settings | (
        {"binning": "exact"} if seed % 3 == 0 and not id3core.Settings(**settings).needs_validation else {}
    )


@pytest.mark.parametrize("seed", range(40))
def test_id3_matches(seed):
    check(random_table(seed), bins=2 + seed % 5, pre_prune=seed % 4 == 0, post_prune=seed % 2 == 0)


@pytest.mark.parametrize("seed", range(150))
def test_every_setting_matches(seed):
    check(random_table(seed, max_rows=70), **slow_settings(seed))


@pytest.mark.parametrize("seed", range(300, 360))
def test_every_setting_matches_with_extra_rows(seed):
    check(random_table(seed, max_rows=40), **slow_settings(seed), extra_rows=60)


@pytest.mark.parametrize("seed", range(200, 280))
def test_the_paths_for_large_tables_match(seed, monkeypatch):
    take_every_table_for_large(monkeypatch, few_dense_tables=seed % 2)
    check(random_table(seed, max_rows=70), **slow_settings(seed), extra_rows=30 * (seed % 3 == 0))


@pytest.mark.parametrize("seed", range(60))
def test_row_order_never_changes_the_model(seed):
    table, settings = random_table(seed), random_settings(seed) | {"extra_rows": 300 * (seed % 2)}
    shuffled = table.sample(frac=1, random_state=seed)
    assert (
        id3core.train(table, "y", **settings).fitted.fingerprint
        == id3core.train(shuffled, "y", **settings).fitted.fingerprint
    )


@pytest.mark.parametrize("seed", range(60))
def test_limits_hold_and_one_row_routes_like_many(seed):
    table, settings = (
        random_table(seed),
        random_settings(seed) | {"empty_branches": False, "extra_rows": 300 * (seed % 2)},
    )
    model = id3core.train(table, "y", **settings)
    assert model.n_leaves <= (settings["max_leaves"] or np.inf)
    assert model.depth <= (settings["max_depth"] or np.inf)
    assert model.depth == 0 or model.fitted.tree.counts.totals[model.fitted.tree.is_leaf].min() >= settings["min_leaf"]
    mixed = table.apply(lambda cells: cells.sample(frac=1, random_state=hash(cells.name[-1].encode()[0])).array)
    assert [model.fitted.route(mixed.iloc[[row]])[0] for row in range(len(table))[:15]] == model.fitted.route(mixed)[
        :15
    ].tolist()
    assert model.fitted.compact().tree.answers[model.fitted.compact().route(mixed)].tolist() == [
        model.classes.index(label) for label in model.predict(mixed)
    ]


@pytest.mark.parametrize("seed", range(12))
def test_nodes_scored_in_bands_by_their_number_of_classes_match(seed, monkeypatch):
    monkeypatch.setattr(scheduling, "BLOCK_SIZE", 400)
    table = random_table(seed, max_rows=60)
    check(table.assign(y=[f"c{row * row % 19}" for row in range(len(table))]), categorical=["y"], **slow_settings(seed))


@pytest.mark.parametrize("seed", range(400, 430))
def test_a_leaf_limit_keeps_the_splits_that_gain_most(seed):
    check(
        random_table(seed),
        **slow_settings(seed) | {"max_leaves": 3 + seed % 9, "pre_prune": False, "post_prune": False},
    )


@pytest.mark.parametrize("seed", range(430, 450))
def test_reduced_error_pruning_judges_on_the_held_back_rows(seed):
    check(random_table(seed), prune_rule="reduced-error", binning=("threshold", "equal-count")[seed % 2], seed=seed)


@pytest.mark.parametrize("seed", range(450, 490))
def test_the_best_subtree_is_the_best_of_all_that_fit(seed):
    table, choice = random_table(seed, max_rows=50), ("accuracy", "gain")[seed % 4 == 0]
    settings = random_settings(seed) | {"max_leaves": 3 + seed % 3, "lookahead": 1 + seed % 3 + (choice == "gain")}
    model = id3core.train(
        table, "y", features=features_of(table), **settings | {"post_prune": False}, leaf_choice=choice
    )
    slow = SlowGrower(prepare(examples_from(table, "y", model.settings), model.settings), model.settings)

    def cost(tree):  # of two trees that are equally good, either will do
        first_row = [slow.labels.index(label) for label in range(slow.n_classes)]
        leaves = [leaf | {"rows": np.repeat(first_row, leaf["counts"]).tolist()} for leaf in leaves_of(tree)]
        return slow.cost({"children": leaves})

    assert cost(nested(model.fitted.tree)) == cost(slow.tree())
