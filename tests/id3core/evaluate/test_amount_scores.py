"""Scores, splits, folds and the verdict, for an amount as the target."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from tied_tables import copied, drifting, visits

from id3core import (
    DataError,
    Plan,
    Settings,
    balanced_split,
    bin_target,
    cross_validate,
    holdout,
    run_plan,
    score,
    train,
)
from id3core.data.advice import remarks
from id3core.data.screening import left_out

CART = Settings(method="cart")


def houses(seed=0, n_rows=600, signal=1.0):
    random = np.random.default_rng(seed)
    table = pd.DataFrame({"area": random.uniform(40, 200, n_rows), "noise": random.normal(size=n_rows)})
    table["garden"] = random.choice(["yes", "no"], n_rows)
    worth = 1000 * table["area"] + 30_000 * (table["garden"] == "yes")
    return table.assign(y=signal * worth + random.normal(200_000, 25_000, n_rows))


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("offset", [0, 1e12])
def test_the_figures_are_scikit_learns(weighted, offset):
    table = houses().assign(y=lambda rows: rows["y"] + offset, w=np.arange(600) % 3 + 1)
    table.loc[::50, "y"] = np.nan
    model = train(table[:400], "y", **({"weights": "w"} if weighted else {"exclude": "w"}))
    result, test = score(model, table[400:]), table[400:].dropna()
    arguments, weights = (test["y"], model.predict(test)), {"sample_weight": test["w"] if weighted else None}
    assert result.rmse == pytest.approx(metrics.root_mean_squared_error(*arguments, **weights))
    assert result.mae == pytest.approx(metrics.mean_absolute_error(*arguments, **weights))
    assert result.r2 == pytest.approx(metrics.r2_score(*arguments, **weights))
    assert "4 rows without an amount are left out." in result.notes
    assert result.segments()["rows"].sum() == result.n
    assert result.segments()["mean"].is_monotonic_decreasing
    assert abs(result.errors[result.worst(1)[0]]) == np.nanmax(np.abs(result.errors))


def test_a_figure_of_the_other_kind_names_the_right_ones(tennis):
    with pytest.raises(AttributeError, match="rmse, mae or r2"):
        _ = score(train(houses(), "y"), houses()).accuracy
    with pytest.raises(AttributeError, match="use accuracy"):
        _ = score(train(tennis, "PlayTennis"), tennis).r2


def test_the_interval_holds_the_true_error():
    model = train(houses(), "y", method="cart", max_leaves=6)
    true = score(model, houses(999, 50_000)).rmse
    intervals = [score(model, houses(seed, 60)).interval for seed in range(1, 101)]
    assert sum(low <= true <= high for low, high in intervals) >= 92


def test_a_holdout_takes_its_share_of_high_and_low_amounts():
    table = houses(n_rows=800)
    test = holdout(table, "y").test
    assert pd.qcut(table["y"], 10)[test.index].value_counts().tolist() == [20] * 10
    with pytest.raises(DataError, match="is an amount"):
        balanced_split(table, "y")


def test_the_whole_table_decides_the_kind_of_target():
    table = houses(n_rows=200).assign(y=np.append(np.arange(22) + 0.5, np.full(178, 0.5)))
    run = run_plan(Plan("y"), table)
    assert run.parts.train["y"].nunique() <= 20
    assert run.model.fitted.target_kind == "amount"


def test_each_fold_is_what_training_on_the_other_rows_gives():
    table, ids = houses(), np.arange(600) % 4
    predicted = np.empty(600)
    for fold in range(4):
        predicted[ids == fold] = train(table[ids != fold], "y").predict(table[ids == fold])
    result = cross_validate(table, "y", ids)
    assert result.rmse == pytest.approx(metrics.root_mean_squared_error(table["y"], predicted))
    assert result.r2 == pytest.approx(metrics.r2_score(table["y"], predicted))
    assert result.baseline == pytest.approx(table["y"].std(), rel=0.01)


@pytest.mark.parametrize(
    ("table", "settings", "kind", "words"),
    [
        (houses(), CART.but(max_leaves=8), "sound", "guessing the mean is off by"),
        (houses(), CART, "overfits", "on its training rows, but by"),
        (houses(signal=0), CART.but(max_leaves=8), "guessing", "no better than guessing"),
        (houses(n_rows=60), CART.but(max_leaves=3), "untested", "true typical error"),
        (houses().assign(tax=lambda rows: rows["y"] * 0.02), CART.but(max_leaves=8), "doubtful", "'tax'"),
    ],
    ids=lambda part: part if isinstance(part, str) else "",
)
def test_each_kind_of_verdict(table, settings, kind, words):
    verdict = run_plan(Plan("y", settings), table).verdict
    assert verdict.kind == kind and words in verdict.sentence


def test_an_amount_on_its_own_rows_is_untested():
    assert run_plan(Plan("y", CART), houses(), houses()[:200]).verdict.kind == "untested"


@pytest.mark.parametrize("table", [copied(), visits(), drifting()], ids=["copies", "groups", "drift"])
def test_an_amount_of_noise_is_not_learned_from_tied_rows(table):
    random = np.random.default_rng(0)
    if "month" in table:
        amounts = random.normal(size=len(table)).cumsum()
    else:
        amounts = random.normal(size=len(table))[table.groupby(list(table.columns[:3])).ngroup()]
    run = run_plan(Plan("y", CART), table.assign(y=amounts))
    at_random = run_plan(run.plan.but(group=None, order=None), table.assign(y=amounts))
    assert run.score.r2 < 0.1 < 0.7 < at_random.score.r2
    assert run.verdict.kind == "guessing" and "as its typical error" in run.finding


def test_an_amount_that_grows_with_its_dates_is_no_leak_and_names_the_guess_that_beats_it():
    months = pd.date_range("1990-01-01", periods=400, freq="MS")
    sales = np.arange(400) + np.random.default_rng(0).normal(size=400)
    run = run_plan(Plan("y", CART.but(max_leaves=8), order="month"), pd.DataFrame({"month": months, "y": sales}))
    assert run.score.r2 < 0 and run.score.rmse < run.score.baseline
    own_spread = run.score.text(run.score.rows["y"].std(ddof=0))
    assert run.verdict.kind == "guessing" and f"their own mean is off by {own_spread}" in run.verdict.sentence


def test_a_few_extreme_amounts_are_named():
    table = houses()
    assert not run_plan(Plan("y"), table).extremes_note
    table.loc[:3, "y"] = 9_000_000
    assert "such as 9,000,000" in run_plan(Plan("y"), table).notes[-1]


def test_columns_are_judged_by_the_amount():
    table, random = houses(n_rows=2000), np.random.default_rng(0)
    table["street"], table["surname"] = random.integers(50, size=(2, 2000))
    table["y"] += 20_000 * (table["street"] % 7)
    assert list(left_out(table.astype({"street": str, "surname": str}), "y")) == ["surname"]
    assert "look like codes" in remarks(table, "y")["street"]
    assert "answer away" in remarks(table.assign(band=pd.qcut(table["y"], 4).astype(str)), "y")["band"]


def test_ranges_read_as_people_say_them_and_keep_their_order():
    table = pd.DataFrame({"x": np.arange(300) % 7, "y": np.repeat([800, 1500, 20_000], 100)})
    model = train(bin_target(table, "y", 3), "y")
    assert model.classes == ("up to 1,000", "1,000 to 10,000", "over 10,000")
    assert score(model, table).confusion.sum(axis=1).tolist() == [100] * 3
