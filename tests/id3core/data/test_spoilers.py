import numpy as np
import pandas as pd
import pytest

from id3core.data.spoilers import left_out, warnings


def table_with(name, values):
    n = len(values)
    return pd.DataFrame({name: values, "wind": np.resize(["weak", "weak", "strong"], n), "y": np.resize([0, 1], n)})


RANDOM = np.random.default_rng(0)
SPOILERS = [
    ("Day", [f"D{n}" for n in range(1, 15)]),
    ("Day", range(1, 15)),
    (7, pd.Categorical([f"k{n}" for n in range(3000)])),
    ("Tid", range(1, 11)),
    ("Patient", range(1, 11)),
    ("Unnamed: 0", range(3000)),
    ("position", np.arange(1.0, 200)),
    ("column_1", range(1, 200)),
    ("customerID", RANDOM.choice(10**8, 3000, replace=False)),
    ("Account number", pd.array(range(70_000, 70_300), "Int64")),
    ("ticket", [f"T{n * 3 // 4}" for n in range(400)]),
    ("comment", [f"The customer wrote to us about order {n % 70}" for n in range(100)]),
]
HARMLESS = [
    ("x", range(1, 10)),
    ("x", range(3000)),
    ("age", range(20, 34)),
    ("hours", range(1, 15)),
    ("income", RANDOM.choice(10**6, 3000, replace=False)),
    ("region_id", [1, 2, 3, 4, 1, 2]),
    ("id", RANDOM.normal(size=3000)),
    ("store_id", RANDOM.integers(12, size=3000)),
    ("phone calls number", RANDOM.integers(30, size=3000)),
    ("diagnosis", [f"V{n % 700}" for n in range(10_000)]),
    ("when", pd.date_range("2020-01-01", periods=100)),
    ("colour", ["red", "green", "blue", "black", "white"]),
    ("colour", ["red", "green", "blue", "black", "white", "red", "grey", "pink"]),
    ("empty", [np.nan] * 50),
    ("flag", [True, False] * 20),
]


@pytest.mark.parametrize(("name", "values"), SPOILERS, ids=lambda value: str(value)[:14])
def test_a_spoiler_is_left_out_in_any_order_and_from_a_share_of_the_rows(name, values):
    table = table_with(name, values)
    reasons = left_out(table, "y")
    assert list(reasons) == [name]
    for seed in range(5):
        assert left_out(table.sample(frac=1, random_state=seed), "y") == reasons
        assert list(left_out(table.sample(frac=0.7, random_state=seed), "y")) == [name]


@pytest.mark.parametrize(("name", "values"), HARMLESS, ids=lambda value: str(value)[:14])
def test_measurements_and_categories_stay(name, values):
    assert left_out(table_with(name, values), "y") == {}


@pytest.mark.parametrize(("name", "values"), [("Example", range(1, 5)), ("Day", ["D1", "D2", "D3", "D4"])])
def test_four_rows_are_enough_with_a_telling_name(name, values):
    assert list(left_out(table_with(name, values), "y")) == [name]
    assert left_out(table_with("colour", values), "y") == {}


@pytest.mark.parametrize(("name", "counts"), [("Día", True), ("column_1", True), ("Level", False), ("x1", False)])
def test_a_full_run_in_first_place_counts_rows_in_any_language(name, counts):
    table = table_with(name, range(1, 9)).assign(sky="clear")
    assert list(left_out(table, "y")) == [name] * counts
    assert left_out(table.iloc[:, ::-1], "y") == {}


def test_the_target_and_the_only_column_stay():
    table = table_with("id", range(50))
    assert left_out(table, "id") == left_out(table[["id", "y"]], "y") == {}


def test_warnings():
    rng = np.random.default_rng(0)
    churn = rng.random(500) < 0.2
    table = pd.DataFrame(
        {
            "id": range(500),
            "country": "NL",
            "reason": np.where(churn, rng.choice(["price", "moved"], 500), None),
            "refund": churn * (1 + rng.random(500)),
            "left_on": pd.Series(pd.date_range("2020-01-01", periods=500)).where(churn),
            "noise": rng.random(500),
            "hint": churn ^ (rng.random(500) < 0.1),
            "churn": churn,
        }
    )
    found = warnings(table, "churn")
    assert list(found) == ["country", "reason", "refund", "left_on"]
    assert "one value" in found["country"] and "gives the answer away" in found["reason"]
