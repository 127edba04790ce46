import io

import numpy as np
import pandas as pd
import pytest
from awkward_tables import awkward_model, chain_model, probes

import id3core
from id3core.explain.conditions import rule_text
from id3core.export.rules import notes, rules_csv
from id3core.limits import MAX_DEPTH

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


@pytest.mark.parametrize("seed", range(30))
def test_rules_agree_with_the_tree(seed):
    model, table = awkward_model(seed)
    rows = probes(model, table, seed)
    rules, scored = model.rules(rows), model.score_rows(rows)
    assert len(model.to_text().splitlines()) == model.n_nodes + bool(model.settings.extra_rows)
    assert rules["rule"].tolist() == list(range(1, model.n_leaves + 1))
    real = rules[rules["rows"] > 0].set_index("rule")
    assert [node for (node,) in real["nodes"]] == [node for node in model.tree.walk() if model.tree.is_leaf[node]]
    assert rules["rows"].sum() == model.tree.counts[0].sum()
    for number, met in scored.groupby("rule"):
        rule = real.loc[number]
        assert set(met["prediction"]) == {rule["then"]} and set(met["reason"]) == {rule["if"]}
        assert (rule["test rows"], rule["test accuracy"]) == (len(met), (met["y"] == rule["then"]).mean())
        if not any(column.gaps for column in model.columns):
            assert rule["if"] == rule_text(model, rule["nodes"][0])


@pytest.mark.parametrize("seed", range(30))
def test_merging_changes_no_answer(seed):
    model, table = awkward_model(seed, post_prune=False)
    merged = model.rules(table, merge=True)
    assert sorted(node for nodes in merged["nodes"] for node in nodes) == np.flatnonzero(model.tree.is_leaf).tolist()
    assert merged["rule"].is_unique and merged["if"].is_unique
    assert merged["rows"].tolist() == merged["test rows"].tolist()
    for nodes, label in zip(merged["nodes"], merged["then"], strict=True):
        assert {model.class_at(node) for node in nodes} <= {label}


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
    assert model.rules()["if"].tolist() == ["(age ≤ 5 or age is missing)", "age > 5"]
    assert "age as 3.66667." in notes(model)[0] and "fallback" in notes(model)[1]
    assert pd.read_csv(io.BytesIO(rules_csv(model, model.rules())))["note"][0] == " ".join(notes(model))


def test_small_numbers_are_printed_exactly():
    table = pd.DataFrame({"x": [0.000001, 0.000002, 0.000003, 0.000004], "y": list("aabb")})
    assert id3core.train(table, "y", bins=2).rules()["if"].tolist() == ["x ≤ 0.0000025", "x > 0.0000025"]


def test_a_single_leaf():
    model = id3core.train(pd.DataFrame({"y": ["a"]}), "y")
    assert model.to_text() == "y → a (1 of 1)"
    assert model.rules(merge=True)[["if", "then"]].to_numpy().tolist() == [["all rows", "a"]]
