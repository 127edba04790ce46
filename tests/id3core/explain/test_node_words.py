"""A node's rule, its answer and why it is a leaf."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import id3core
from id3core.explain.conditions import child_labelled, rule_text
from id3core.explain.filled import filled_cells
from id3core.explain.reasons import leaf_reason
from id3core.summary import summary_of
from id3core.tree.tree import Reason

GAPS = pd.DataFrame({"job": ["clerk", "clerk", None, None, "cook"], "y": list("aaaab")})


def test_gaps_are_worded_alike_everywhere():
    model = id3core.train(GAPS, "y", post_prune=False)
    rule = "job is clerk or (missing)"
    assert rule_text(model.fitted, 1) == model.rules()["if"][0] == model.score_rows(GAPS)["reason"][0] == rule
    assert rule in model.to_text() and rule in model.explain({"job": None}).reason
    assert child_labelled(model.fitted, 0, "clerk") == child_labelled(model.fitted, 0, "clerk, (missing)") == 1


def test_filled_cells_are_marked_in_the_columns_of_the_rule():
    table = GAPS.assign(age=[1, None, 1, 1, 1])
    model = id3core.train(table, "y", post_prune=False)
    assert filled_cells(model.fitted, 1, table.head(4)).tolist() == ["", "", "job as clerk", "job as clerk"]
    assert filled_cells(model.fitted, 0, table).tolist() == [""] * 5


def test_a_long_list_of_values_is_counted_on_request():
    table = pd.DataFrame({"town": [f"t{number:02}" for number in range(40)] * 3, "y": (["a"] * 30 + ["b"] * 10) * 3})
    model = id3core.train(table, "y", features=["town"], category_splits="groups")
    assert rule_text(model.fitted, 1, most=2) == "town is t00, t01 or 28 more"
    assert rule_text(model.fitted, 1).count("t") == 31


def answer_note(model, node):
    return summary_of(model.fitted).note(node)


def stump(tennis, **settings):
    return id3core.train(tennis, "PlayTennis", max_depth=1, post_prune=False, **settings)


def test_an_answer_that_follows_from_the_counts_needs_no_note(tennis):
    assert answer_note(stump(tennis), 2) == summary_of(stump(tennis).fitted).rate_text(2) == ""


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"class_weight": "balanced"}, "2 of 5 rows (40.0%) are No, but its probability is 54.5%, since every class"),
        ({"shrinkage": 14}, "3 of 5 rows (60.0%) are Yes, but its probability is 62.1%, since a share of few"),
        ({"positive": "No", "cutoff": 0.3}, "is No, since No's probability of 40.0% reaches the cut-off of 30%."),
        ({"positive": "Yes", "cutoff": 0.7}, "is No, since Yes's probability of 60.0% is under the cut-off of 70%."),
    ],
)
def test_an_answer_that_does_not_says_why(tennis, settings, words):
    model = stump(tennis, **settings)
    assert words in answer_note(model, 2)
    assert words in model.explain({"Outlook": "Rain"}).reason


def test_a_tie_says_who_won():
    table = pd.DataFrame({"y": ["a", "b"]})
    assert answer_note(id3core.train(table, "y"), 0) == "a and b tie, and a is the first in order."
    assert answer_note(id3core.train(table, "y", tie_class="b"), 0) == "a and b tie, and b was chosen to win ties."


def test_each_reason_has_a_sentence_of_its_own(tennis):
    model = stump(tennis, max_leaves=3)
    reasons = [
        leaf_reason(replace(model.fitted, tree=model.fitted.tree.cut(np.array([0]), reason)), 0) for reason in Reason
    ]
    assert reasons[0] == "" and all(reason.endswith(".") for reason in reasons[1:])
    assert len(set(reasons)) == len(Reason)


@pytest.mark.parametrize(("cell", "rule"), [("${}", "$2.5"), ("{}%", "2.5%"), ("{} kg", "2.5 kg"), ("0{}:00", "02:00")])
def test_cuts_are_shown_as_the_cells_were_written(tmp_path, cell, rule):
    (tmp_path / "t.csv").write_text("x,y\n" + "".join(f"{cell.format(n)},{'ab'[n > 2]}\n" for n in (1, 2, 3, 4) * 2))
    model = id3core.train(id3core.read_table(tmp_path / "t.csv"), "y", bins=2)
    assert rule_text(model.fitted, 1, exact=True) == f"x ≤ {rule}"
    assert (
        child_labelled(model.fitted, 0, f"≤ {rule}") == child_labelled(model.fitted, 0, f"≤ {rule.strip('$% kg')}") == 1
    )


def test_neighbours_among_ordered_categories_are_named_by_their_ends():
    sizes = ["XS", "S", "M", "L", "XL"]
    table = pd.DataFrame({"size": pd.Categorical(sizes * 2, sizes, ordered=True), "y": list("aaabb") * 2})
    model = id3core.train(table, "y", category_splits="groups")
    assert model.rules()["if"].tolist() == ["size is XS through M", "size is L or XL"]


def test_a_gap_that_training_shared_takes_the_heaviest_branch():
    table = pd.DataFrame({"plan": ["a"] * 4 + ["b"] * 2 + [None], "y": list("ppppqqq")})
    model = id3core.train(table, "y", missing="share", post_prune=False)
    assert model.to_text().splitlines()[1] == "├─ plan = a → p (4 of 4.67)"
    assert model.explain({"plan": None}).reason == (
        "p, because plan = a. plan was empty, so the row took the branch with the most training rows. "
        "Of the 4.67 training rows that got this far, 4 were p."
    )
