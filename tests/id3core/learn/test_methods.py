import numpy as np
import pandas as pd
import pytest
from random_tables import any_settings, features_of, random_table
from scipy.stats import chi2
from sklearn.tree import DecisionTreeClassifier
from slow_methods import SlowC45, SlowCart, SlowChaid, as_tuples, rounded

from id3core import DataError, Settings, Workings, train
from id3core.learn.split.significance import log_p


def trained(table, **settings):
    return train(table, "y", features=features_of(table), **settings)


@pytest.mark.parametrize("seed", range(60))
def test_c45_matches_its_twin(seed):
    table = random_table(seed)
    assert rounded(as_tuples(trained(table, method="c4.5"))) == rounded(SlowC45(table).tree())


@pytest.mark.parametrize("seed", range(25))
def test_cart_matches_its_twin(seed):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.normal(size=(60, 2)).round(1), columns=["a", "b"])
    table = table.assign(c=random.choice(list("pqrstu"), 60), y=random.choice(list("klmn")[: 2 + seed % 3], 60))
    # Groupings that tie may be found in either order, so the rows get weights that make a tie unlikely.
    slow, weights = SlowCart(table), random.uniform(1, 2, 60)
    for row, weight in zip(slow.rows, weights, strict=True):
        row["weight"] = weight
    assert rounded(
        as_tuples(train(table.assign(w=weights), "y", method="cart", weights="w", weight_kind="counts"))
    ) == rounded(slow.tree())


@pytest.mark.parametrize("seed", range(30))
def test_chaid_matches_its_twin(seed):
    table, level, min_leaf = random_table(seed, max_rows=200), (0.05, 0.4)[seed % 2], 1 + seed % 3 * 3
    numbers = table.select_dtypes("number").columns
    table[numbers] = table[numbers].clip(-3, 5).round()
    for name in table.columns.difference([*numbers, "y"]):
        table[name] = table[name].str[-1].replace(dict.fromkeys("6789", "5"))
    model = trained(table, method="chaid", significance=level, min_leaf=min_leaf, min_split=2 * min_leaf)
    assert rounded(as_tuples(model)) == rounded(SlowChaid(table, level, min_leaf).tree())


@pytest.mark.parametrize("seed", range(12))
def test_cart_is_scikit_learns_tree(seed):
    random = np.random.default_rng(seed)
    cells, fresh = random.normal(size=(2, 2000, 4)).astype(np.float32).astype(float).round(4)
    labels = (cells[:, 0] + cells[:, 1] ** 2 + random.normal(size=2000)).round().clip(0, 1 + seed % 3).astype(int)
    weights = random.integers(1, 1000, 2000)
    # Small nodes tie between columns, which scikit-learn settles by chance.
    peer = DecisionTreeClassifier(max_depth=4).fit(cells, labels, sample_weight=weights)
    model = train(pd.DataFrame(cells).assign(y=labels, w=weights), "y", method="cart", weights="w", max_depth=4)
    assert model.n_leaves == peer.get_n_leaves()
    assert model.predict_proba(pd.DataFrame(cells)).to_numpy() == pytest.approx(peer.predict_proba(cells))
    assert (model.predict(pd.DataFrame(fresh)) == peer.predict(fresh)).mean() > 0.98
    assert Workings(model, pd.DataFrame(cells).assign(y=labels, w=weights)).at(
        0
    ).chosen.described.cuts == pytest.approx((peer.tree_.threshold[0],), abs=1e-6)


def test_a_method_sets_the_other_settings_and_keywords_override_it():
    settings = Settings(method="chaid", max_depth=None)
    assert (settings.bins, settings.max_depth) == (10, None)
    assert settings.changed() == {"method": "chaid", "max_depth": None}
    assert settings.but(method="id3", seed=3) == Settings(seed=3)
    assert settings.but(bins=3).but(bins="auto") == settings


@pytest.mark.parametrize(("cut_at", "cut"), [("round", 50), ("midpoint", 54), ("observed", 48)])
@pytest.mark.parametrize("binning", ["exact", "threshold", "equal-count"])
def test_where_a_cut_lies(cut_at, cut, binning):
    table = pd.DataFrame({"t": [40, 48, 60, 72], "y": list("nnyy")})
    model = trained(table, binning=binning, bins=2, cut_at=cut_at)
    assert model.predict(pd.DataFrame({"t": [cut, cut + 0.001]})).tolist() == ["n", "y"]


def test_an_observed_cut_may_come_from_another_node():
    table = pd.DataFrame({"k": list("aaaabbbbb"), "x": [1, 1, 9, 9, 4, 5, 6, 1, 9], "y": list("nnyyzzzzz")})
    assert trained(table, binning="exact", cut_at="observed").fitted.columns[1].cuts == (5,)


def test_a_midpoint_has_no_noise_in_its_last_digits():
    assert trained(pd.DataFrame({"x": [0.1, 0.2], "y": ["a", "b"]}), method="cart").fitted.columns[0].cuts == (0.15,)


def test_c45_never_cuts_between_numbers_that_all_but_touch():
    table = pd.DataFrame({"x": [1.0] * 5 + [1.000001] * 5, "y": list("aaaaabbbbb")})
    assert (trained(table, method="c4.5").n_leaves, trained(table, method="cart").n_leaves) == (1, 2)


def test_shared_rows_count_in_every_branch_and_a_gap_is_predicted_by_the_heaviest():
    table = pd.DataFrame({"x": ["p"] * 2 + ["q"] * 6 + [None] * 2, "y": list("aabbbbbbab")})
    model = trained(table, missing="share")
    assert model.fitted.tree.counts[1:].tolist() == [[2.25, 0.25], [0.75, 6.75]]
    assert model.predict({"x": None}).tolist() == ["b"]
    assert not model.explain({"x": None}).fallback


def test_the_class_that_wins_a_tie():
    table = pd.DataFrame({"x": list("ppqq"), "y": list("abbb")})
    assert [trained(table, tie_class=tie, post_prune=False).predict({"x": "p"})[0] for tie in (None, "b")] == ["a", "b"]
    with pytest.raises(DataError, match="tie_class names 'c'"):
        trained(table, tie_class="c")


def test_chaid_scales_its_limits_to_the_table():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"x": random.normal(size=4000), "z": random.normal(size=4000)})
    table["y"] = table.x + table.z + random.normal(size=4000) / 4 > 0
    for n_rows, least in ((4000, 50), (200, 10)):
        tree = trained(table[:n_rows], method="chaid").fitted.tree
        assert least <= tree.counts.totals[tree.is_leaf].min() < 3 * least


def test_a_p_too_small_for_a_float_keeps_its_logarithm():
    statistics = np.array([10.0, 1300, 1500, 40_000])
    assert log_p(statistics, np.full(4, 2)) == pytest.approx(-statistics / 2)
    assert log_p(np.array([1420.0]), np.array([7])) == pytest.approx(chi2.logsf(1420, 7))


@pytest.mark.parametrize("before", [False, True])
def test_pruning_on_a_validation_table(before):
    table = pd.DataFrame({"a": list("ppppqqqq"), "b": list("uuuvuuvv"), "y": list("nnnyyyyy")})
    pruning = {"pre_prune": before, "post_prune": not before, "pre_prune_rule": "reduced-error"}
    agrees, disagrees = table, table.assign(y=list("nnnnyyyy"))
    kept, cut = (trained(table, prune_rule="reduced-error", validation=rows, **pruning) for rows in (agrees, disagrees))
    assert (kept.n_leaves, cut.n_leaves) == (3, 2)
    assert cut.fitted.tree.counts.totals[0] == len(table)
    workings = Workings(cut, table, disagrees)
    assert workings.at(1).validation == (4, 0, 1)
    assert workings.validation_totals == (8, 1, 0)
    with pytest.raises(DataError, match="only used for reduced-error"):
        trained(table, validation=agrees)


@pytest.mark.parametrize("seed", range(120))
def test_a_weight_of_three_equals_three_copies(seed):
    table, settings = random_table(seed, max_rows=60), any_settings(seed) | {"extra_rows": 100 * (seed % 5 == 0)}
    if Settings(**settings).needs_validation:  # which rows are held back is a matter of chance, and of their ties
        settings |= {"prune_rule": "pessimistic", "pre_prune_rule": "chi-squared"}
    weights = np.random.default_rng(seed).integers(4, size=len(table)) + np.eye(1, len(table), dtype=int)[0]
    copied = trained(table.loc[table.index.repeat(weights)], **settings)
    weighted = train(table.assign(w=weights), "y", features=features_of(table), weights="w", **settings)
    assert rounded(as_tuples(weighted)) == rounded(as_tuples(copied))
    assert weighted.predict(table).tolist() == copied.predict(table).tolist()


@pytest.mark.parametrize("seed", range(100))
def test_any_mixture_of_parts_has_a_working_that_agrees_with_its_tree(seed):
    table, settings = random_table(seed, max_rows=80), any_settings(seed)
    model = trained(table, **settings)
    tree, workings = model.fitted.tree, Workings(model, table)
    assert tree.is_leaf.sum() <= (settings["max_leaves"] or np.inf)
    for node in np.flatnonzero(tree.is_split)[:6].tolist():
        working = workings.at(node)
        assert np.array([branch.counts for branch in working.chosen.branches]) == pytest.approx(
            tree.counts[np.array(tree.children(node))]
        )
        assert working.chosen.tied_for_best or working.looked_ahead
        for candidate in working.candidates:
            after = sum(branch.weight * branch.impurity for branch in candidate.branches)
            assert candidate.impurity_after == pytest.approx(after, abs=1e-7)
            if len(tried := candidate.tried):
                assert tried[tried.chosen].gain == pytest.approx(candidate.gain, abs=2e-6)
                assert tried.gains.max() == pytest.approx(candidate.gain, abs=2e-6)
            if candidate.merges:
                assert candidate.n_values - len(candidate.merges) == len(candidate.branches)


def test_looking_ahead_finds_what_the_best_first_split_hides():
    random = np.random.default_rng(0)
    a, b = random.integers(2, size=(2, 400))
    table = pd.DataFrame({"hint": (a ^ b) ^ (random.random(400) < 0.3), "a": a, "b": b, "y": a ^ b})
    plain, ahead = (trained(table, max_leaves=4, leaf_choice="accuracy", lookahead=n) for n in (1, 3))
    assert plain.accuracy(table) < 0.9
    assert ahead.accuracy(table) == 1
    assert Workings(ahead, table).at(0).looked_ahead


def test_shrinkage_damps_each_step_by_its_parents_rows():
    table = pd.DataFrame({"x": ["p"] * 5 + ["q"] * 20, "y": ["yes"] * 5 + ["no"] * 20})
    model = trained(table, shrinkage=25, positive="yes", cutoff=0.61)
    assert model.predict_proba(pd.DataFrame({"x": ["p", "q"]}))["yes"].tolist() == pytest.approx([0.6, 0.1])
    assert model.predict({"x": "p"})[0] == "no"
    assert model.with_answers(cutoff=0.1).predict({"x": "q"})[0] == "yes"
