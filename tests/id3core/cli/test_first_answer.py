"""What `id3 train` grows and says with few flags."""

import json

import numpy as np
import pytest
from tied_tables import drifting, ordinary, visits

import id3core
from id3core.cli import main
from id3core.run.running import plan_of


@pytest.fixture
def trained(capsys, tmp_path, monkeypatch):
    """Gives all that is printed, or with --json the result."""
    monkeypatch.chdir(tmp_path)

    def run(table, *flags):
        table.to_csv("table.csv", index=False)
        assert main(["train", "table.csv", *flags]) == 0
        printed = capsys.readouterr()
        return json.loads(printed.out) if "--json" in flags else printed.err + printed.out

    return run


def test_with_no_flag_about_growth_it_grows_the_first_tree(trained):
    first = id3core.run_plan(id3core.Plan("y", tune="first"), ordinary()).model
    assert trained(ordinary(), "--json", "--seed", "0", "--positive", "yes")["leaves"] == first.n_leaves < 10
    assert trained(ordinary(), "--json", "--method", "id3")["leaves"] > 30
    assert trained(ordinary(n_rows=39), "--json")["settings"] == {}


def test_it_says_what_it_found_and_asks_until_it_is_answered(trained):
    said = trained(visits(), "--method", "cart")
    assert "a random split would have claimed" in said and "other people (--group patient)" in said
    assert "Will the new rows" not in trained(visits(), "--method", "cart", "--group", "patient", "--save", "m.json")
    assert plan_of(id3core.load("m.json"))[0].group == "patient"
    assert trained(visits(), "--method", "cart", "--json", "--random-split")["accuracy"] > 0.9
    assert trained(drifting(), "--method", "cart", "--json", "--order", "month")["order"] == "month"
    assert "Will the new rows" not in trained(ordinary(), "--method", "cart")


def test_a_doubt_reaches_the_report_and_a_flag_settles_it(trained, tmp_path):
    table = ordinary().assign(refund=lambda rows: rows["y"] == "yes")
    verdict = trained(table, "--target", "y", "--bins", "3", "--json", "--report", "r.html")["verdict"]
    assert verdict["kind"] == "doubtful"
    assert verdict["sentence"].split("'")[-1] in (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "add --known refund" in trained(table, "--target", "y", "--bins", "3")
    assert trained(table, "--target", "y", "--bins", "3", "--json", "--known", "refund")["verdict"]["kind"] == "sound"


def test_advice_after_a_search_leads_somewhere_new(trained):
    noise = ordinary(n_rows=200).assign(y=np.random.default_rng(1).choice(["no", "yes"], 200))
    assert "with --tune and no --method" in trained(noise, "--tune", "--method", "id3")


def test_an_amount_is_reported_in_its_own_unit(trained):
    table = ordinary().assign(
        y=lambda rows: [f"${age * 10 + spend:.2f}" for age, spend in rows[["age", "spend"]].values]
    )
    assert (
        "Test typical error: " in (said := trained(table, "--bins", "4", "--folds", "3"))
        and "Guessing the mean" in said
    )
    assert "typically off by $" in said
    result = trained(table, "--json", "--bins", "4", "--folds", "3", "--save", "m.json")
    assert result["rmse"] < result["baseline"] and result["cross_validation"]["r2"] > 0.5
    assert main(["predict", "m.json", "table.csv", "--json"]) == 0


def test_a_flag_says_that_few_numbers_are_an_amount(trained):
    table = ordinary().assign(y=lambda rows: rows["age"] // 12)
    assert "accuracy" in trained(table, "--json", "--bins", "4")
    assert "r2" in trained(table, "--json", "--bins", "4", "--target-kind", "amount")


def test_an_unsure_guess_names_the_other_columns(trained):
    table = ordinary()[["y", "age", "spend"]].rename(columns={"y": "rust"})
    assert "'rust', by a guess. It could as well be 'spend' or 'age'" in trained(table, "--bins", "4")


def test_a_flag_without_effect_names_the_flags_that_it_needs(trained):
    said = trained(ordinary(), "--confidence", "0.1", "--folds", "2")
    assert said.count("--confidence has no effect without --post-prune and --prune-rule error-based or c4.5.") == 1


def test_it_says_how_to_take_whole_weights_as_relative(trained):
    table, flags = ordinary().assign(w=lambda rows: 2000 + rows.index % 7), ("--weights", "w", "--method", "chaid")
    assert "stands for three rows.\nIf they only say how much each row matters" in trained(table, *flags)
    assert "--weight-kind" not in trained(table, *flags, "--weight-kind", "counts")
    assert "--weight-kind" not in trained(table.assign(w=table.w + 0.5), *flags)
