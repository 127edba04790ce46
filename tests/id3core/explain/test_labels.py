"""Branches as people say them."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import id3core
from id3core.data.columns import Column
from id3core.data.schema import Field
from id3core.explain.conditions import Wording, branch_label, child_labelled, condition_text, rule_text
from id3core.explain.intervals import Style


def labels(cuts, span, style=Style.SPOKEN, **rule):
    column = Column("x", "number", "each", None, 0, cuts=cuts, span=span, field=Field("x", "number", **rule))
    return [branch_label(column, ((code, code),), style=style) for code in range(len(cuts) + 1)]


@pytest.mark.parametrize(
    ("cuts", "span", "words"),
    [
        ((1.5, 2.5), (0, 9), ["0 or 1", "2", "3 or more"]),
        ((0.5,), (0, 1), ["0", "1"]),
        ((12, 24), (0, 72), ["12 or less", "13 to 24", "25 or more"]),
        ((-0.5, 1.5), (-1, 4), ["-1 or less", "0 or 1", "2 or more"]),
        ((1.2, 1.8), (1, 3), ["1", "> 1.2, ≤ 1.8", "2 or more"]),
        ((1980,), (1872, 2010), ["1980 or less", "1981 or more"]),
        ((1500, 25_000), (300, 90_000), ["1,500 or less", "1,501 to 25,000", "25,001 or more"]),
    ],
)
def test_whole_numbers(cuts, span, words):
    assert labels(cuts, span, is_whole=True) == words


def test_other_numbers_keep_their_cuts_and_gain_marks():
    assert labels((1250.5,), (0, 9000), unit="$") == ["≤ $1,250.5", "> $1,250.5"]
    assert labels((1250.5,), (0, 9000), Style.READABLE, is_whole=True) == ["≤ 1,250.5", "> 1,250.5"]
    assert labels((1250.5,), (0, 9000), Style.EXACT, is_whole=True) == ["≤ 1250.5", "> 1250.5"]


def meets(number, words):
    ends = [int(text.replace(",", "")) for text in re.findall(r"-?\d[\d,]*", words)]
    low = -np.inf if words.endswith("or less") else ends[0]
    return low <= number <= (np.inf if words.endswith("or more") else ends[-1])


@pytest.mark.parametrize("seed", range(12))
def test_a_spoken_rule_holds_exactly_its_own_rows(seed):
    random = np.random.default_rng(seed)
    numbers = random.integers(-3 * (seed % 2), random.choice([4, 9, 4000]), 80)
    table = pd.DataFrame({"x": numbers, "y": random.choice(["a", "b"], 80)})
    binning = ("equal-count", "equal-width", "threshold")[seed % 3]
    fitted = id3core.train(table, "y", features=["x"], binning=binning, post_prune=False).fitted
    stops = fitted.route(table)
    for leaf in np.flatnonzero(fitted.tree.is_leaf):
        assert [meets(number, rule_text(fitted, leaf)) for number in numbers] == (stops == leaf).tolist()


def test_a_textbook_cut_stays_and_an_odd_row_gets_the_exact_one():
    table = pd.DataFrame({"x": [0, 1, 2, 3] * 3, "y": list("aabb") * 3})
    assert rule_text(id3core.train(table, "y", method="cart").fitted, 1) == "x ≤ 1.5"
    model = id3core.train(table, "y", bins=2)
    assert "because x is 0 or 1" in model.explain({"x": 1}).reason
    assert "because x ≤ 1.5" in model.explain({"x": 1.3}).reason
    assert "because x ≤ 1.5" in model.explain({"x": -4}).reason
    assert model.score_rows(pd.DataFrame({"x": [1, 1.3, None]}))["reason"].tolist()[:2] == ["x is 0 or 1", "x ≤ 1.5"]
    assert child_labelled(model.fitted, 0, "≤ 1.5") == child_labelled(model.fitted, 0, "0 or 1") == 1


def test_whole_dates_are_not_cut_at_noon():
    table = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=8), "y": list("aaaabbbb")})
    fitted = id3core.train(table, "y", features=["day"], method="cart").fitted
    assert [rule_text(fitted, node) for node in (1, 2)] == ["day ≤ 2024-01-04", "day > 2024-01-04"]


@pytest.mark.parametrize("missing", ["branch", "fill"])
def test_gaps_are_named_only_where_one_can_arrive(missing):
    random = np.random.default_rng(0)
    numbers = np.where(random.random(200) < 0.1, np.nan, random.normal(size=200))
    table = pd.DataFrame({"x": numbers, "y": random.choice(["a", "b"], 200)})
    fitted = id3core.train(table, "y", features=["x"], method="cart", missing=missing, max_depth=5).fitted
    wording, way_of_gaps = Wording(fitted), fitted.tree.path(fitted.route({"x": None})[0])
    branches = [(node, one) for node in np.flatnonzero(fitted.tree.is_split) for one in wording.branches.at(node)]
    assert [one.child for node, one in branches if "missing" in wording.label(node, one)] == way_of_gaps[1:]


def test_a_branch_that_takes_new_categories_names_what_it_does_not_take():
    column = Column("city", "category", "groups", None, 0, values=("Oslo", "Paris", "Rome"))
    assert condition_text(column, ((0, 0), (2, 4))) == "city is not Paris"
    assert branch_label(replace(column, gaps=2), ((0, 0), (4, 4))) == "not Paris, Rome or (missing)"
