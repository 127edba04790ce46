import numpy as np
import pandas as pd
import pytest
from amount_trees import amount_table
from large_paths import take_every_table_for_large
from random_tables import any_settings, features_of, random_table
from scipy import stats
from sklearn.tree import DecisionTreeRegressor
from slow_amounts import SlowCart, SlowChaidByF, SlowId3, as_tuples

from id3core import DataError, Settings, Workings, read_table, train
from id3core.learn.count import subtraction
from id3core.learn.split import significance
from id3core.settings.targets import choices_for, settings_for

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "ignore:.* has no effect")
HOURS = [25, 30, 46, 45, 52, 23, 43, 35, 38, 46, 48, 52, 44, 30]


def trained(table, **settings):
    features = [name for name in features_of(table) if name != "w"]
    return train(table, "y", features=features, target_kind="amount", **settings)


def small_table(seed, n_rows=40, whole=False):
    random = np.random.default_rng(seed)
    number, first, second = random.integers(4, size=n_rows), *random.integers(5, size=(2, n_rows))
    amounts = number + random.normal(size=5)[first] * 2 + random.normal(size=n_rows)
    letters = np.array(list("pqrst"))
    return pd.DataFrame({"n": number, "a": letters[first], "b": letters[second], "y": amounts.round(0 if whole else 9)})


def any_case(seed):
    """A table with gaps and an amount, and any mixture of the settings that suit it."""
    random = np.random.default_rng(seed)
    table = random_table(seed)
    table["y"] = table["y"].str[1:].astype(float) * 3 + random.normal(size=len(table))
    suited = {
        name: choices_for("amount", name) for name in ("method", "criterion", "binning", "pre_prune_rule", "prune_rule")
    }
    settings = any_settings(seed) | {name: options[random.integers(len(options))] for name, options in suited.items()}
    return table, settings | {"class_weight": None}


def shape_of(model):
    tree = model.fitted.tree
    return tree.parent.tolist(), tree.column.tolist(), tree.reason.tolist(), tree.spans.tolist()


@pytest.mark.parametrize("seed", range(16))
def test_id3_matches_its_twin(seed):
    table = small_table(seed, whole=seed % 3 == 0)
    criterion = ("squared-error", "standard-deviation")[seed % 2]
    price, level = [(None, None), (0.011, None), (0, None), (None, 0.3)][seed // 2 % 4]
    pruning = {"post_prune": price is not None, "pre_prune": level is not None}
    pruning |= {name: value for name, value in (("leaf_price", price), ("significance", level)) if value is not None}
    model = trained(table, criterion=criterion, **pruning)
    assert as_tuples(model.fitted) == SlowId3(table, criterion, price, level).tree()


@pytest.mark.parametrize("seed", range(9))
def test_cart_matches_its_twin(seed):
    table = small_table(seed, n_rows=30).assign(x=np.random.default_rng(seed).normal(size=30))
    criterion, min_leaf = [("squared-error", 1), ("squared-error", 4), ("standard-deviation", 1)][seed % 3]
    model = trained(table, method="cart", criterion=criterion, min_leaf=min_leaf)
    assert as_tuples(model.fitted) == SlowCart(table, criterion, min_leaf=min_leaf).tree()


@pytest.mark.parametrize("seed", range(8))
def test_chaid_matches_its_twin(seed):
    table, level, min_leaf = small_table(seed, n_rows=90), (0.05, 0.4)[seed % 2], 1 + seed % 3 * 4
    table["n"] = table["n"].mask(table["b"] == "p")
    model = trained(table, method="chaid", significance=level, min_leaf=min_leaf, min_split=2 * min_leaf)
    assert as_tuples(model.fitted) == SlowChaidByF(table, level, min_leaf).tree()


def numbers_and_amounts(seed, n_rows=600):
    random = np.random.default_rng(seed)
    numbers = random.normal(size=(n_rows, 4)).astype(np.float32).astype(float)
    return numbers, np.sin(2 * numbers[:, 0]) + numbers[:, 1] * numbers[:, 2] + random.normal(size=n_rows)


def have_the_same_leaves(model, peer, numbers):
    ours, theirs = model.fitted.route(pd.DataFrame(numbers)), peer.apply(numbers)
    return len(set(zip(ours, theirs, strict=True))) == len(set(ours)) == len(set(theirs))


@pytest.mark.parametrize("limits", [{}, {"max_depth": 5}, {"min_leaf": 7}, {"max_leaves": 20}])
@pytest.mark.parametrize("change", ["none", "a billion added", "outliers", "a tiny unit", "weights"])
def test_cart_is_scikit_learns_tree(change, limits):
    numbers, amounts = numbers_and_amounts(len(change))
    weights = np.random.default_rng(0).integers(1, 9, len(amounts)) if change == "weights" else np.ones(len(amounts))
    if change == "outliers":
        amounts[:3] = 1e9, -3e7, 1e5
    if change == "weights":  # scikit-learn's limit on a leaf counts rows, whatever they weigh
        limits = limits | {"min_leaf": 1}
    theirs = {"max_depth": "max_depth", "min_leaf": "min_samples_leaf", "max_leaves": "max_leaf_nodes"}
    # scikit-learn itself loses precision far from zero, so it gets the amounts as they were.
    peer = DecisionTreeRegressor(random_state=0, **{theirs[name]: value for name, value in limits.items()})
    amounts = (amounts + 1e9) - 1e9
    peer.fit(numbers, amounts, sample_weight=weights)
    ours = {"a billion added": amounts + 1e9, "a tiny unit": amounts * 1e-12}.get(change, amounts)
    weighting = {"weights": "w"} if change == "weights" else {}
    model = trained(pd.DataFrame(numbers).assign(y=ours, w=weights), method="cart", **limits, **weighting)
    assert have_the_same_leaves(model, peer, numbers)


@pytest.mark.parametrize("price", [0.002, 0.01, 0.05])
def test_a_leafs_price_is_a_share_of_the_roots_squared_error(price):
    numbers, amounts = numbers_and_amounts(1)
    peer = DecisionTreeRegressor(ccp_alpha=price * amounts.var()).fit(numbers, amounts)
    table = pd.DataFrame(numbers).assign(y=amounts)
    assert have_the_same_leaves(trained(table, method="cart", post_prune=True, leaf_price=price), peer, numbers)
    assert have_the_same_leaves(trained(table, method="cart").pruned(leaf_price=price), peer, numbers)


def test_the_reductions_in_standard_deviation_of_the_usual_exercise():
    table = read_table("sample_data/play_tennis.csv")[["Outlook", "Temperature", "Humidity", "Wind"]].assign(y=HOURS)
    root = Workings(trained(table, criterion="standard-deviation"), table).at(0)
    assert root.gains.round(3).to_dict() == {"Outlook": 1.662, "Temperature": 0.48, "Wind": 0.282, "Humidity": 0.272}


def test_reduced_error_pruning_cuts_the_splits_that_do_not_help_the_validation_rows():
    table = pd.DataFrame({"a": list("lllrrr"), "b": list("uuvuuv"), "y": [1, 1, 3, 10, 10, 14]})
    validation = pd.DataFrame({"a": list("llrr"), "b": list("uvuv"), "y": [1, 3, 14, 10]})
    for pruning in ({"prune_rule": "reduced-error"}, {"pre_prune": True, "pre_prune_rule": "reduced-error"}):
        model = trained(table, validation=validation, **pruning)
        assert model.predict(validation) == pytest.approx([1, 3, 34 / 3, 34 / 3])


@pytest.mark.parametrize("seed", range(24))
def test_neither_the_unit_nor_the_order_of_rows_changes_the_tree(seed):
    table, settings = any_case(seed)
    settings |= {"min_gain": 0}
    changed = table.assign(y=table["y"] * 1e-7 + 1e-4).sample(frac=1, random_state=seed)
    assert shape_of(trained(changed, **settings)) == shape_of(trained(table, **settings))


@pytest.mark.parametrize("seed", range(30, 46))
def test_a_whole_weight_is_that_many_rows(seed):
    table, settings = any_case(seed)
    settings |= {"prune_rule": "cost-complexity", "pre_prune_rule": "f-test"}
    weights = np.random.default_rng(seed).integers(1, 4, len(table))
    copies = table.loc[table.index.repeat(weights)]
    assert shape_of(trained(table.assign(w=weights), weights="w", **settings)) == shape_of(trained(copies, **settings))


@pytest.mark.parametrize("seed", range(50, 70))
def test_the_paths_for_large_tables_give_the_same_tree(seed, monkeypatch):
    table, settings = any_case(seed)
    settings |= {"extra_rows": 50 * (seed % 4 == 0)}
    usual = trained(table, **settings)
    take_every_table_for_large(monkeypatch, few_dense_tables=seed % 2)
    assert shape_of(trained(table, **settings)) == shape_of(usual)


@pytest.mark.parametrize("outlier", [5.0, 1e15])
@pytest.mark.parametrize("binning", ["threshold", "exact"])
def test_subtracting_tallies_loses_no_precision_beside_an_outlier(outlier, binning, monkeypatch):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.integers(40, size=(40_000, 12))).add_prefix("x").assign(fine=random.random(40_000))
    table = table.assign(mirrored=-table["fine"], y=np.sin(table["x0"] / 6) + 3 * table["fine"] ** 2)
    table.loc[0, ["x1", "y"]] = 99, outlier
    settings = {"binning": binning, "max_depth": 5, "post_prune": False}
    usual = trained(table, **settings)
    monkeypatch.setattr(subtraction, "CELLS_WORTH_KEEPING", 2**40)
    assert shape_of(trained(table, **settings)) == shape_of(usual)


@pytest.mark.parametrize("method", ["id3", "cart", "chaid"])
def test_an_edit_stands_and_its_working_gives_its_reduction(method):
    table = amount_table(120)
    model = trained(table, method=method, edits=[((), "rooms", {"cut": 0.5, "once": True})])
    sides = table.groupby(table["rooms"] > 0.5)["y"]
    assert model.fitted.tree.moments.means[1:] == pytest.approx(sides.mean().to_numpy())
    reduction = table["y"].var(ddof=0) - (sides.var(ddof=0) * sides.size()).sum() / len(table)
    assert Workings(model, table).at(0).chosen.gain == pytest.approx(reduction)


def test_equal_amounts_make_a_leaf():
    table = amount_table(50).assign(y=1e9 + 0.1)
    assert trained(table, method="cart").n_nodes == 1


def test_the_f_test_keeps_its_logarithm_where_p_underflows(monkeypatch):
    statistic, freedom, within = np.array([90.0, 40, 300]), np.array([1, 7, 2]), np.array([500, 9000, 40])
    monkeypatch.setattr(significance, "SMALLEST_P", 1e-9)
    assert significance.f_log_p(statistic, freedom, within) == pytest.approx(stats.f.logsf(statistic, freedom, within))


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        ({"method": "c4.5"}, "Use 'cart'"),
        ({"criterion": "gini"}, "Use 'squared-error'"),
        ({"criterion": "gain-ratio"}, "Use 'squared-error'"),
        ({"binning": "mdl"}, "Use 'threshold'"),
        ({"prune_rule": "error-based"}, "Use 'cost-complexity'"),
        ({"class_weight": "balanced"}, "Use weights"),
        ({"positive": 3}, "cut the target into ranges"),
        ({"leaf_price": 5}, "from 0 to 1"),
    ],
)
def test_what_suits_only_classes_is_refused_with_what_to_use(settings, remedy):
    with pytest.raises(DataError, match=remedy):
        trained(amount_table(40), **settings)


def test_what_suits_only_an_amount_is_refused_for_classes():
    with pytest.raises(DataError, match="Use 'gini'"):
        train(random_table(3), "y", criterion="squared-error")


@pytest.mark.parametrize("method", ["id3", "cart", "chaid"])
def test_a_models_settings_say_what_was_done_and_grow_it_again(method):
    table = amount_table(100)
    model = trained(table, method=method)
    assert model.settings.criterion == ("f-test" if method == "chaid" else "squared-error")
    assert settings_for("amount", model.settings) == model.settings
    assert Settings(**model.settings.changed()) == model.settings


@pytest.mark.parametrize("seed", range(70, 82))
def test_any_mixture_of_parts_has_a_working_that_agrees_with_its_tree(seed):
    table, settings = any_case(seed)
    model = trained(table, **settings)
    tree, workings = model.fitted.tree, Workings(model, table)
    for node in np.flatnonzero(tree.column >= 0)[:4].tolist():
        chosen = workings.at(node).chosen
        assert [branch.rows.mean for branch in chosen.branches] == pytest.approx(
            tree.moments.means[tree.children(node)]
        )
        assert chosen.gain == pytest.approx(
            chosen.known_share * (chosen.known.impurity - chosen.impurity_after), abs=1e-6
        )
