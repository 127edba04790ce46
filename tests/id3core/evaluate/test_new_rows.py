"""A run's figure and verdict, on tables where a random split would mislead."""

import io

import numpy as np
import pandas as pd
import pytest
from tied_tables import cases, copied, cross_table, drifting, ordinary, visits, yes_or_no

from id3core import DataError, Plan, Settings, holdout, load, run_plan, score, train
from id3core.data.advice import remarks
from id3core.data.splitting.structure import ROW_ORDER
from id3core.evaluate.verdict import finding_of, verdict
from id3core.run.running import plan_of

CART = Settings(method="cart")


def reloaded(model):
    return load(io.BytesIO(model.to_json().encode()))


def verdict_of(model, rows):
    return verdict(model.fitted, score(model, rows))


@pytest.mark.parametrize(
    ("table", "words"),
    [(copied(), "copies"), (visits(), "'patient'"), (drifting(), "'month'")],
    ids=lambda x: str(x)[:9],
)
def test_noise_is_not_learned_and_the_random_figure_is_named(table, words):
    run, at_random = (run_plan(Plan("y", CART, **told), table) for told in ({}, {"group": None, "order": None}))
    assert run.score.accuracy < 0.7 < 0.8 < at_random.score.accuracy
    assert run.verdict.kind != "sound"
    assert words in run.finding and f"{at_random.score.text(at_random.score.accuracy)} as its accuracy" in run.finding
    assert ". " not in run.finding and not at_random.finding
    assert finding_of(reloaded(run.model).fitted) == run.finding


def test_an_ordinary_table_is_split_at_random_and_nothing_is_said():
    run = run_plan(Plan("y", tune="first"), ordinary())
    assert run.parts.test.index.equals(holdout(ordinary(), "y", group=None, order=None).test.index)
    assert (run.finding, run.verdict.kind, run.verdict.doubts) == ("", "sound", ())


def test_a_groups_column_is_no_feature_and_gets_no_advice():
    run = run_plan(Plan("y", CART), visits(n_people=60, name="id"))
    assert "group" in dict(run.model.fitted.schema.left_out)["id"]
    assert "id" not in remarks(run.parts.train, "y")


def test_the_interval_counts_groups():
    table = visits(n_people=200, n_visits=10).assign(y=lambda rows: rows["y"].where(rows["age"] > 50, "yes"))
    on_test = run_plan(Plan("y", Settings(max_depth=1)), table).on_test
    assert on_test.n_rows == 500 and on_test.effective_rows == pytest.approx(50, rel=0.05)
    one_each = score(on_test.fitted, on_test.rows.drop_duplicates("patient"))
    assert on_test.interval == pytest.approx(one_each.interval, abs=0.01)


def test_groups_that_make_no_difference_widen_the_interval_little():
    table = ordinary(n_rows=8000).assign(shop=np.arange(8000) // 100)
    run = run_plan(Plan("y", Settings(max_depth=1), group="shop"), table)
    assert run.on_test.effective_rows > 700 and run.verdict.kind == "sound"


def test_a_search_does_not_reward_remembering_people():
    plan = Plan("y", Settings(extra_rows=0), tune="accuracy", keep=["extra_rows"])
    assert run_plan(plan, visits()).model.n_leaves < 15
    assert run_plan(plan.but(group=None, order=None), visits()).model.n_leaves > 20


def test_a_cross_table_gives_the_figure_of_its_cases():
    counted = run_plan(Plan("y", Settings(weights="count"), tune="first"), cross_table())
    listed = run_plan(Plan("y", tune="first"), cases())
    assert counted.score.accuracy == pytest.approx(listed.score.accuracy, abs=0.04)
    assert counted.model.n_leaves == listed.model.n_leaves == 4
    assert counted.score.effective_rows == counted.score.n
    assert counted.verdict.kind == "sound" and "cases are divided" in counted.finding


def test_a_series_without_dates_is_doubtful_until_the_user_answers():
    table = drifting().drop(columns="month")
    assert "series in time" in run_plan(Plan("y", CART), table).verdict.sentence
    assert run_plan(Plan("y", CART, order=ROW_ORDER), table).verdict.kind not in ("doubtful", "sound")
    assert run_plan(Plan("y", CART, group=None, order=None), table).verdict.kind != "doubtful"


def remeasured(seed=0, share=1.0):
    table = copied(seed)
    is_changed = np.random.default_rng(seed).random((len(table), 1)) < share
    table[[*"abcde"]] += np.random.default_rng(seed).normal(0, 0.02, (len(table), 5)).round(3) * is_changed
    return table


def described_by_categories(seed=0):
    random = np.random.default_rng(seed)
    people = pd.DataFrame(random.choice([*"pqrs"], (150, 7)), columns=[*"abcdefg"])
    people["y"] = yes_or_no(random.random(150) < 0.5)
    return pd.concat([people] * 5, ignore_index=True).assign(pulse=random.normal(70, 8, 750).round(2))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("make", [remeasured, lambda seed: remeasured(seed, share=0.7), described_by_categories])
def test_near_copies_are_doubtful_until_the_user_answers(make, seed):
    run = run_plan(Plan("y", CART), make(seed))
    assert run.verdict.kind == "doubtful" and "near copy" in run.verdict.sentence
    assert verdict_of(reloaded(run.model), run.parts.test) == run.verdict
    assert run_plan(Plan("y", CART, group=None, order=None), make(seed)).verdict.kind != "doubtful"


@pytest.mark.parametrize("n_columns", [1, 2, 5])
def test_a_pattern_that_carries_on_to_other_rows_is_no_near_copy(n_columns):
    table = pd.DataFrame(np.random.default_rng(0).random((800, n_columns))).add_prefix("x")
    table["y"] = yes_or_no(np.sin(20 * table["x0"]) > 0)
    assert run_plan(Plan("y", CART, known=["x0"]), table).verdict.kind == "sound"


def with_gaps(table):
    return table.assign(age=table["age"].mask(table.index % 7 == 0), spend=table["spend"].mask(table.index % 5 == 0))


@pytest.mark.parametrize("settings", [{}, {"method": "c4.5"}, {"prune_rule": "reduced-error"}], ids=str)
def test_training_rows_are_no_test(settings):
    table, plan = with_gaps(ordinary()), Plan("y", Settings(**settings))
    for rows in (table, table[::-1], table[:199], table.sample(150, random_state=0)):
        run = run_plan(plan, table, rows)
        assert run.verdict.kind == "untested" and "training rows" in run.verdict.sentence
        assert verdict_of(reloaded(run.model), rows) == run.verdict
    new_rows, model = with_gaps(ordinary(seed=1)), train(table, "y", **settings)
    assert verdict_of(model, table).kind == "untested"
    assert verdict_of(model, new_rows).kind == run_plan(plan, table, new_rows).verdict.kind != "untested"


def test_rows_of_a_few_categories_may_recur_but_a_slice_of_the_table_is_seen():
    assert run_plan(Plan("y"), cases(), cases(seed=1, n_rows=500)).verdict.kind == "sound"
    assert run_plan(Plan("y"), cases(), cases()[700:1200]).verdict.kind == "untested"


def test_a_saved_model_knows_the_table_that_it_came_from():
    model = reloaded(run_plan(Plan("y"), ordinary()).model)
    assert "holds all the training rows" in verdict_of(model, ordinary()).sentence


def test_a_test_table_that_shares_some_rows_or_people_is_doubtful():
    mixed = pd.concat([ordinary()[:60], ordinary(seed=1)[:140]])
    assert "60 rows of the 200 tested" in run_plan(Plan("y"), ordinary(), mixed).verdict.sentence
    later, earlier = (visits()[start::2] for start in (0, 1))
    assert "the same 'patient'" in run_plan(Plan("y"), earlier, later).verdict.sentence
    assert run_plan(Plan("y", group=None, order=None), earlier, later).verdict.kind != "doubtful"


def test_a_clean_half_of_a_separable_table_is_a_test():
    table = pd.DataFrame({"x": np.repeat([*"pq"], 100), "y": np.repeat(["no", "yes"], 100)})
    plan = Plan("y", test_share=0.5, known=["x"])
    run = run_plan(plan, table)
    assert run.verdict.kind == run_plan(plan, *holdout(table, "y", 0.5)).verdict.kind == "sound"
    assert verdict_of(train(run.parts.train, "y"), run.parts.test).kind != "untested"


def leaking(kind):
    table, random = ordinary(), np.random.default_rng(1)
    is_yes, noise = table["y"] == "yes", random.random(len(table))
    if kind == "sign":
        return table.assign(leak=np.where(is_yes, noise, -noise)), "leak"
    if kind == "presence":
        desks = pd.Series(random.choice([*"pqrs"], len(table)))
        return table.assign(leak=desks.where(is_yes ^ (noise < 0.015))), "leak"
    return table.assign(time=np.where(is_yes, 1300 * noise, 1000 + 2000 * noise).round()), "time"


@pytest.mark.parametrize("kind", ["sign", "presence", "follow-up"])
def test_a_column_that_may_give_the_answer_away_is_doubted_everywhere_until_the_user_answers(kind):
    table, name = leaking(kind)
    run = run_plan(Plan("y", CART.but(max_leaves=4)), table)
    assert run.verdict.kind == "doubtful" and repr(name) in str(run.verdict)
    assert "gives the answer away" in remarks(table, "y")[name]
    assert verdict_of(reloaded(run.model), run.parts.test) == run.verdict
    assert verdict_of(train(run.parts.train, "y", method="cart"), run.parts.test).kind == "doubtful"
    assert "This tree is doubtful" in run.model.to_html(test=run.parts.test)

    confirmed = run.with_known([name])
    assert confirmed.verdict == run_plan(run.plan.but(known=name), table).verdict
    assert confirmed.verdict.kind == verdict_of(reloaded(confirmed.model), run.parts.test).kind == "sound"
    assert plan_of(reloaded(confirmed.model))[0].known == (name,)
    assert run_plan(Plan("y", CART.but(max_leaves=2, exclude=[name])), table).verdict.kind == "sound"


def test_a_known_column_must_exist():
    with pytest.raises(DataError, match="Did you mean 'age'"):
        run_plan(Plan("y", known=["Age"]), ordinary())


def test_a_saved_run_keeps_its_answer_and_an_older_one_its_random_split():
    run = run_plan(Plan("y", group=["ward", "patient"]), visits())
    assert plan_of(reloaded(run.model))[0] == run.settled
    older = reloaded(run.model)
    for name in ("group", "order", "known", "facts"):
        del older.fitted.record[name]
    assert (plan_of(older)[0].group, plan_of(older)[0].order) == (None, None)


def test_a_class_that_training_never_saw_is_not_a_case():
    model = train(pd.DataFrame({"x": [*"ppppqqq"], "y": [*"aaaabbb"]}), "y")
    on_test = score(model, pd.DataFrame({"x": [*"pqqqq"], "y": [*"abccc"]}))
    assert on_test.auc() == on_test.roc().auc == 0.625


def test_the_curve_and_the_gains_are_of_one_class():
    table = ordinary().assign(y=lambda rows: yes_or_no(rows["y"] == "no"))
    on_test = run_plan(Plan("y"), table).on_test
    assert on_test.roc().positive == "no"
    assert on_test.gains()["cases"].sum() == (on_test.rows["y"] == "no").sum()


def test_a_cut_off_wins_over_costs_that_are_given_with_it():
    answers = {"positive": "yes", "cutoff": 0.4}
    planned = run_plan(Plan("y", Settings(**answers), costs=(9, 1)), ordinary()).model
    assert planned.settings.cutoff == planned.with_answers(**answers, costs=(9, 1)).settings.cutoff == 0.4
    assert planned.with_answers(costs=(9, 1)).settings.cutoff == 0.1


@pytest.mark.slow
@pytest.mark.parametrize("make", [copied, visits, drifting])
@pytest.mark.parametrize("plan", [Plan("y", tune="first"), Plan("y")], ids=["first tree", "defaults"])
def test_noise_with_ties_is_seldom_called_sound(make, plan):
    kinds = [run_plan(plan, make(seed)).verdict.kind for seed in range(10 if plan.tune else 40)]
    assert kinds.count("sound") <= len(kinds) / 10


def test_a_column_that_only_tells_people_or_months_apart_is_no_leak():
    for table in (visits(n_people=40, n_visits=15), drifting(seed=2)):
        assert not any("away" in remark for remark in remarks(holdout(table, "y").train, "y").values())


def test_a_measurement_is_not_called_codes():
    weights = np.random.default_rng(0).integers(20, size=600) * 50 + 1000
    table = pd.DataFrame({"y": yes_or_no(weights % 100 == 0)})
    assert "look like codes" in remarks(table.assign(depot=weights), "y")["depot"]
    assert "look like codes" not in remarks(table.assign(weight_kg=weights), "y").get("weight_kg", "")


def test_the_run_says_how_it_takes_weights_and_their_scale_changes_no_figure():
    table, plan = ordinary().assign(w=np.arange(600) % 4 + 1), Plan("y", Settings(weights="w"))
    assert "taken as counts" in run_plan(plan, table).notes[-1]
    tiny, large = (run_plan(plan, table.assign(w=table["w"] * scale)) for scale in (1e-12, 1000.5))
    assert "taken as relative" in tiny.notes[-1]
    assert (tiny.score.n, tiny.verdict) == (pytest.approx(150), large.verdict)
    relative = Plan("y", Settings(weights="count", weight_kind="relative"))
    assert not run_plan(relative, cross_table()).parts.structure.counts


def test_a_column_of_many_values_does_not_spoil_the_first_tree():
    table = ordinary(n_rows=400)[["age", "y"]]
    table["model"] = [f"m{age // 3}{row % 5}" for row, age in enumerate(table["age"])]
    run, without = (run_plan(Plan("y", tune="first"), rows) for rows in (table, table[["age", "y"]]))
    assert run.model.settings.exclude == ("model",)
    assert run.score.accuracy == without.score.accuracy


@pytest.mark.parametrize("tie", ["group", "order"])
def test_one_year_or_one_shop_is_enough_to_train_on(tie):
    table = ordinary(n_rows=200).assign(half=np.arange(200) // 100)
    for plan in (Plan("y", tune="first"), Plan("y", Settings(prune_rule="reduced-error"))):
        assert run_plan(plan.but(**{tie: "half"}), table).parts.train["half"].nunique() == 1
