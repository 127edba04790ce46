import io

import numpy as np
import pandas as pd
import pytest

import id3core
from id3core import Plan, Settings, run_plan
from id3core.run.plan import FileRecord
from id3core.run.running import plan_of, same_tree


def customers(n, seed=0):
    random = np.random.default_rng(seed)
    table = pd.DataFrame({"months": random.integers(60, size=n), "plan": random.choice(list("abc"), n)})
    table["spend"] = (table["months"] * 2.5 + random.normal(size=n) * 30).round(2)
    return table.assign(left=np.where(random.random(n) < 0.7 - table["months"] / 80, "yes", "no"))


@pytest.mark.parametrize(("n", "way", "n_trained"), [(39, "training", 39), (40, "holdout", 30)])
def test_a_small_table_trains_on_every_row(n, way, n_trained):
    run = run_plan(Plan("left"), customers(n))
    assert (run.parts.way, run.on_training.n, run.on_test is None) == (way, n_trained, way == "training")
    assert run_plan(Plan("left", test="holdout"), customers(n)).on_test.n == 10


def test_it_is_the_split_and_the_tree_of_the_library():
    table, settings = customers(200), Settings(bins=3, seed=7)
    run, split = run_plan(Plan("left", settings, test_share=0.3), table), id3core.holdout(table, "left", 0.3, 7)
    model = id3core.train(split.train, "left", bins=3, seed=7)
    assert run.model.fitted.fingerprint == model.fitted.fingerprint
    assert run.score.accuracy == model.accuracy(split.test)


def test_neither_the_search_nor_the_cutoff_sees_the_test_rows():
    plan, test = Plan("left", tune="accuracy", within_method=True, costs=(4, 1)), customers(100, 1)
    one, other = (run_plan(plan, customers(200), rows) for rows in (test, test.assign(left=test["left"].values[::-1])))
    assert one.model.to_json() == other.model.to_json()
    assert one.on_test.accuracy != other.on_test.accuracy


def test_a_validation_table_prunes_and_is_never_the_test():
    plan, table, validation = Plan("left", Settings(prune_rule="reduced-error")), customers(200), customers(90, 1)
    run = run_plan(plan, table, validation=validation)
    assert (run.on_test.n, run.model.fitted.tree.counts.totals[0]) == (50, 150)
    alone = id3core.train(run.parts.train, "left", prune_rule="reduced-error", validation=validation)
    assert same_tree(run.model, alone)
    assert run_plan(plan.but(test="training"), table, validation=validation).on_test is None
    for tables in ({"test": validation, "validation": validation.copy()}, {"validation": table}):
        with pytest.raises(id3core.DataError, match="holds the test rows"):
            run_plan(plan, table, **tables)


def test_a_test_table_is_binned_by_the_training_tables_cuts():
    table = customers(90)
    run = run_plan(Plan("spend", target_classes=3), table, table.nlargest(20, "spend"))
    assert run.on_training.per_class["rows"].tolist() == [30, 30, 30]
    assert run.on_test.per_class["rows"].tolist() == [0, 0, 20]


@pytest.mark.parametrize(
    "plan",
    [
        Plan("left", Settings(seed=3, edits=[((), "plan")]), test_share=0.4, costs=(5, 1)),
        Plan("left", test="balanced", tune="size"),
        Plan("spend", Settings(exclude="left"), target_classes=3),
    ],
)
def test_a_saved_model_and_its_table_bring_the_run_back(plan):
    table, files = customers(120), {"table": FileRecord("c.csv", {"kinds": (("plan", "category"),)}, "c.names")}
    run = run_plan(plan, table, files=files)
    saved = id3core.load(io.BytesIO(run.model.to_json().encode()))
    assert plan_of(saved) == (run.settled, files)
    again = run_plan(plan_of(saved)[0], table)
    assert same_tree(again.model, saved) and again.parts.test.equals(run.parts.test)
    assert not same_tree(run_plan(plan_of(saved)[0], customers(120, 1)).model, saved)


def test_another_cutoff_needs_no_training():
    run = run_plan(Plan("left", Settings(post_prune=False)), customers(200))
    moved = run.with_answers("yes", 0.2)
    assert moved.model.to_json() == run_plan(moved.plan, customers(200)).model.to_json()
    assert moved.on_test.at_cutoff().found > run.on_test.at_cutoff().found


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ({"test": "folds"}, "'holdout'"),
        ({"tune": "speed"}, "'ranking'"),
        ({"test": "file"}, "no test file"),
        ({"costs": (1, -1)}, "above 0"),
        ({"settings": {"bins": 3}}, "must be a Settings"),
        ({"target": "price", "target_classes": 3}, "no column 'price'"),
    ],
)
def test_a_bad_plan_is_named(plan, cause):
    with pytest.raises(id3core.DataError, match=cause):
        run_plan(Plan(**{"target": "left"} | plan), customers(50))
