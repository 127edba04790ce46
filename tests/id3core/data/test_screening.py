import numpy as np
import pandas as pd
import pytest

from id3core import train
from id3core.data.advice import likely_codes, remarks
from id3core.data.evidence import skill
from id3core.data.screening import left_out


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
    ("surname", [f"S{n}" for n in RANDOM.integers(300, size=1500)]),
    ("No.", [*range(1, 41), *range(1, 31)]),
    ("Timestamp", pd.date_range("2024-03-01 08:11", periods=60, freq="317min")),
    ("comment", [f"The customer wrote to us about order {n % 71}" for n in range(100)]),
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
    ("speed", RANDOM.permutation(100) + 1),
    ("factor", np.arange(200) % 5),
    ("when", pd.date_range("2020-01-01", periods=100)),
    ("colour", ["red", "green", "blue", "black", "white"]),
    ("colour", ["red", "green", "blue", "black", "white", "red", "grey", "pink"]),
    ("empty", [np.nan] * 50),
    ("flag", [True, False] * 20),
]


@pytest.mark.parametrize(("name", "values"), SPOILERS, ids=lambda value: str(value)[:14])
def test_a_spoiler_is_left_out_in_any_order_and_from_a_share_of_the_rows(name, values):
    table = table_with(name, values).assign(sky="clear")
    reasons = left_out(table, "y")
    assert list(reasons) == [name]
    for seed in range(5):
        assert left_out(table.sample(frac=1, random_state=seed), "y") == reasons
        assert list(left_out(table.sample(frac=0.7, random_state=seed), "y")) == [name]


@pytest.mark.parametrize(("name", "values"), HARMLESS, ids=lambda value: str(value)[:14])
def test_measurements_and_categories_stay(name, values):
    assert left_out(table_with(name, values), "y") == {}


@pytest.mark.parametrize("values", [range(1, 5), ["D1", "D2", "D3", "D4"]])
def test_four_rows_are_enough_for_a_column_that_leads_the_table(values):
    table = table_with("Beispiel", values).assign(sky="clear")
    assert list(left_out(table, "y")) == ["Beispiel"]
    assert left_out(table.iloc[:, ::-1], "y") == {}


@pytest.mark.parametrize(("name", "counts"), [("Día", True), ("column_1", True), ("Level", False), ("x1", False)])
def test_a_full_run_in_first_place_counts_rows_in_any_language(name, counts):
    table = table_with(name, range(1, 9)).assign(sky="clear")
    assert list(left_out(table, "y")) == [name] * counts
    assert left_out(table.iloc[:, ::-1], "y") == {}


def test_a_counter_goes_even_where_sorting_by_class_makes_it_predict():
    table = table_with("编号", [1, 2, 3, 6, 7, 10, 14, 15, 16, 17]).assign(sky="clear", y=[0] * 5 + [1] * 5)
    assert list(left_out(table, "y")) == ["编号"]


def test_a_small_table_loses_its_counter_when_it_is_sorted_anew(tennis):
    table = tennis.assign(Day=range(1, 15))[["Day", "Outlook", "Humidity", "Wind", "PlayTennis"]]
    assert list(left_out(table.sort_values("Outlook", ignore_index=True), "PlayTennis")) == ["Day"]


def test_an_identifier_goes_by_its_name_once_its_order_is_lost():
    assert list(left_out(table_with("Id", RANDOM.permutation(150)), "y")) == ["Id"]


@pytest.mark.parametrize("seed", range(5))
def test_skill_is_the_brier_score_of_guessing_each_row_from_the_others(seed):
    random = np.random.default_rng(seed)
    codes, labels, copies = random.integers(-1, 12, 60), random.integers(-1, 3, 60), random.integers(1, 4, 60)
    known = np.repeat(np.flatnonzero((codes >= 0) & (labels >= 0)), copies[(codes >= 0) & (labels >= 0)])
    truth = np.eye(3)[labels[known]]
    alike = (codes[known, None] == codes[known]) & ~np.eye(len(known), dtype=bool)
    guesses = (alike @ truth + truth.mean(axis=0)) / (alike.sum(axis=1, keepdims=True) + 1)
    expected = 1 - np.square(truth - guesses).sum() / np.square(truth - truth.mean(axis=0)).sum()
    assert skill(codes, labels, copies) == pytest.approx(expected)


def customers(n_values, seed, n_rows=1000):
    random = np.random.default_rng(seed)
    table = pd.DataFrame({"age": random.integers(18, 80, n_rows), "active": random.random(n_rows) < 0.5})
    table["town"] = [f"T{code}" for code in random.integers(n_values, size=n_rows)]
    return table.assign(y=((table["age"] > 50) & ~table["active"]) ^ (random.random(n_rows) < 0.1))


@pytest.mark.filterwarnings("ignore::id3core.errors.DataWarning")
@pytest.mark.parametrize("n_values", [50, 200, 1000, 5000])
def test_a_random_column_of_many_values_changes_nothing(n_values):
    table = customers(n_values, seed=n_values)
    assert list(left_out(table, "y")) == ["town"]
    assert train(table, "y").to_text() == train(table.drop(columns="town"), "y").to_text()


@pytest.mark.parametrize("n_values", [50, 300])
def test_a_column_of_many_values_stays_when_it_predicts_whatever_its_name(n_values):
    table = customers(n_values, seed=1).rename(columns={"town": "customer_id"})
    noise = np.random.default_rng(2).random(len(table)) < 0.2
    assert left_out(table.assign(y=(table["customer_id"].str[-1] < "5") ^ noise), "y") == {}


def test_a_frequency_table_is_judged_by_its_counts():
    rows = [(f"T{town}", "a", y, 40 if y == town % 2 else 3) for town in range(30) for y in (0, 1)]
    table = pd.DataFrame(rows, columns=["town", "x", "y", "count"])
    assert left_out(table.drop(columns="count"), "y", table["count"].to_numpy()) == {}


def test_times_of_writing_stay_with_a_remark_when_the_class_drifts():
    table = table_with("sent", pd.date_range("2024-03-01 08:11", periods=200, freq="317min"))
    table["y"] = RANDOM.random(200) < np.linspace(0.1, 0.9, 200)
    assert left_out(table, "y") == {}
    assert "when each row was written" in remarks(table, "y")["sent"]


def test_numbers_that_predict_only_one_by_one_are_offered_as_categories():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.integers(1, 10, (300, 3)), columns=["zone", "rooms", "noise"])
    table["y"] = random.random(300) < 0.5 * table["zone"].isin([2, 5, 7, 9]) + table["rooms"] / 18
    assert list(likely_codes(table, "y")) == list(remarks(table, "y")) == ["zone"]


def test_the_target_and_the_only_column_stay():
    table = table_with("id", range(50))
    assert left_out(table, "id") == left_out(table[["id", "y"]], "y") == {}


def test_remarks():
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
    found = remarks(table, "churn")
    assert list(found) == ["country", "reason", "refund", "left_on"]
    assert "one value" in found["country"] and "gives the answer away" in found["reason"]


def test_a_measurement_does_not_give_a_rare_class_away_by_having_a_value_for_each_row():
    rng = np.random.default_rng(0)
    assert remarks(pd.DataFrame({"balance": rng.random(5000), "y": rng.random(5000) < 0.02}), "y") == {}
