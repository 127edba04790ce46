import io

import numpy as np
import pandas as pd
import pytest
from awkward_tables import awkward_model, chain_model, probes

import id3core
from id3core.explain.conditions import rule_text
from id3core.explain.rule_set import RuleSet
from id3core.export.rules import notes, rules_csv
from id3core.export.rules import rules as rule_table
from id3core.limits import MAX_DEPTH
from id3core.summary import summary_of

TENNIS = """\
PlayTennis (14 rows)
├─ Outlook = Overcast → Yes (4 of 4)
├─ Outlook = Rain (5 rows)
│  ├─ Wind = Strong → No (2 of 2)
│  └─ Wind = Weak → Yes (3 of 3)
└─ Outlook = Sunny (5 rows)
   ├─ Humidity = High → No (3 of 3)
   └─ Humidity = Normal → Yes (2 of 2)"""


def test_text(tennis):
    model = id3core.train(tennis, "PlayTennis")
    assert model.to_text() == TENNIS
    assert model.to_text(1).splitlines()[2:] == [
        "├─ Outlook = Rain → Yes (3 of 5) … 2 more nodes",
        "└─ Outlook = Sunny → No (3 of 5) … 2 more nodes",
    ]


def test_the_deepest_tree():
    model, _ = chain_model(MAX_DEPTH, "category")
    assert len(model.to_text().splitlines()) == 2 * MAX_DEPTH + 1
    assert model.rules(merge=True)["if"].str.count(" and ").max() == MAX_DEPTH - 1


@pytest.mark.parametrize("seed", range(18))
def test_rules_agree_with_the_tree(seed):
    model, table = awkward_model(seed)
    rows = probes(model, table, seed)
    rules, scored = model.rules(rows), model.score_rows(rows)
    assert model.to_text().count("─ ") == model.n_nodes - 1
    assert rules["rule"].tolist() == list(range(1, model.n_leaves + 1))
    real = rules[rules["rows"] > 0].set_index("rule")
    assert [node for (node,) in real["nodes"]] == [
        node for node in model.fitted.tree.walk() if model.fitted.tree.is_leaf[node]
    ]
    assert rules["rows"].sum() == pytest.approx(model.fitted.tree.counts.totals[0])
    for number, met in scored.groupby("rule"):
        rule = real.loc[number]
        assert set(met["prediction"]) == {rule["then"]}
        assert set(met["reason"]) <= {rule["if"], rule_text(model.fitted, rule["nodes"][0], exact=True)}
        weights = met["weight"] / rows["weight"].mean() if model.settings.weights else pd.Series(1, met.index)
        assert rule["test rows"] == pytest.approx(weights.sum())
        if weights.any():
            assert rule["test accuracy"] == pytest.approx(np.average(met["y"] == rule["then"], weights=weights))
        assert rule["if"] == rule_text(model.fitted, rule["nodes"][0])


@pytest.mark.parametrize("seed", range(18))
def test_merging_changes_no_answer(seed):
    model, table = awkward_model(seed, post_prune=False)
    merged = model.rules(table, merge=True)
    assert (
        sorted(node for nodes in merged["nodes"] for node in nodes)
        == np.flatnonzero(model.fitted.tree.is_leaf).tolist()
    )
    assert merged["rule"].is_unique and merged["if"].is_unique
    if model.settings.missing != "share" and not model.settings.needs_validation:
        assert merged["rows"].tolist() == pytest.approx(merged["test rows"].tolist())
    for nodes, label in zip(merged["nodes"], merged["then"], strict=True):
        assert {summary_of(model.fitted).answer(node) for node in nodes} <= {label}


def test_merged_wording_and_shares():
    table = pd.DataFrame({"plan": list("aaabbcc"), "y": ["go", "go", "stay", "go", "go", "stay", "stay"]})
    merged = id3core.train(table, "y", post_prune=False).rules(merge=True)
    assert merged[["rule", "if", "rows", "share of go"]].to_numpy().tolist() == [
        [1, "plan is a or b", 5, 0.8],
        [3, "plan = c", 2, 0.0],
    ]


def test_empty_branches():
    table = pd.DataFrame({"plan": pd.Categorical(list("aac"), list("abc")), "y": ["go", "go", "stay"]})
    model = id3core.train(table, "y", empty_branches=True)
    assert "├─ plan = b → go (no rows; fallback)" in model.to_text()
    last = model.rules(pd.DataFrame({"plan": list("bbz"), "y": ["go", "stay", "go"]})).iloc[-1]
    assert last[["if", "then", "rows", "test rows", "test accuracy"]].tolist() == ["plan = b", "go", 0, 2, 0.5]


def test_gaps_and_fallbacks_are_stated():
    model = id3core.train(pd.DataFrame({"age": [1, 1, 1, 1, None, 9, 9], "y": list("aaaaabb")}), "y", cuts={"age": 5})
    assert model.rules()["if"].tolist() == ["(age is 5 or less or age is missing)", "age is 6 or more"]
    assert "age as 3.66667." in notes(model)[0] and "fallback" in notes(model)[1]
    assert pd.read_csv(io.BytesIO(rules_csv(model.fitted, model.rules())))["note"][0] == " ".join(notes(model))


def test_small_numbers_are_printed_exactly():
    table = pd.DataFrame({"x": [0.000001, 0.000002, 0.000003, 0.000004], "y": list("aabb")})
    assert id3core.train(table, "y", bins=2).rules()["if"].tolist() == ["x ≤ 0.0000025", "x > 0.0000025"]


def test_a_single_leaf():
    model = id3core.train(pd.DataFrame({"y": ["a"]}), "y")
    assert model.to_text() == "y → a (1 of 1)"
    assert model.rules(merge=True)[["if", "then"]].to_numpy().tolist() == [["all rows", "a"]]


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("merge", [False, True])
def test_the_largest_rules_are_rows_of_the_whole_table(seed, merge):
    model, table = awkward_model(seed, post_prune=False, bins=2)
    whole, some = (model.rules(table, merge), rule_table(model.fitted, table, merge, most=3))
    assert some.attrs["n_rules"] == len(whole)
    expected = whole.loc[sorted(whole.nlargest(3, "rows").index)].reset_index(drop=True)
    pd.testing.assert_frame_equal(some.drop(columns="if"), expected.drop(columns="if"))


def test_a_merged_rule_has_the_rows_that_fall_back_inside_it():
    rows = [("a", "x", "go")] * 3 + [("a", "z", "go"), ("a", "z", "go"), ("a", "z", "stay")] + [("b", "x", "stay")] * 4
    model = id3core.train(pd.DataFrame(rows, columns=["plan", "zone", "y"]), "y", post_prune=False)
    test = pd.DataFrame({"plan": list("aabc"), "zone": ["x", "new", "x", "x"], "y": "go"})
    assert RuleSet(model.fitted, merge=True).of_rows(test, model.fitted.route(test)).tolist() == [0, 0, 1, -1]
    assert model.rules(test, merge=True)["test rows"].tolist() == [2, 1]


def test_very_many_empty_branches_are_one_rule():
    codes = pd.Categorical(["p1", "p2"] * 5, [f"p{number}" for number in range(3_000)])
    table = pd.DataFrame({"postcode": codes, "y": ["go", "stay"] * 5})
    model = id3core.train(table, "y", features=["postcode"], empty_branches=True)
    assert model.n_leaves == 3_000
    assert model.to_text().splitlines()[3:] == ["└─ postcode is any of 2,998 other values → go (no rows; fallback)"]
    for merge in (False, True):
        rules = model.rules(pd.DataFrame({"postcode": ["p7", "p2999", "new"], "y": "go"}), merge)
        assert rules[["rule", "test rows"]].to_numpy().tolist() == [[1, 0], [2, 0], [3, 2]]


def test_shares_are_left_out_where_they_would_fill_the_memory(monkeypatch, tennis):
    model = id3core.train(tennis, "PlayTennis")
    monkeypatch.setattr("id3core.summary.classes.MOST_SHARES", 9)
    assert "share of No" not in model.rules() and "training accuracy" in model.rules()


def test_rate_lift_and_probability(tennis):
    model = id3core.train(tennis, "PlayTennis", max_depth=1, post_prune=False, positive="No", shrinkage=14)
    sunny = model.rules(tennis).iloc[2]
    figures = sunny[["rate", "lift", "test rate", "probability of No"]].tolist()
    assert figures == pytest.approx([3 / 5, (3 / 5) / (5 / 14), 3 / 5, (3 / 5 + 5 / 14) / 2])
    assert "Outlook = Sunny → Yes (2 of 5; 60.0% No, lift 1.7; probability 47.9%)" in model.to_text()
    assert "shrinkage" in model.to_text().splitlines()[-1] and any("shrinkage" in note for note in notes(model))
