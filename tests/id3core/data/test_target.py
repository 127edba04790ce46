import numpy as np
import pandas as pd
import pytest

from id3core.data.target import can_be_binned, check_target, is_measurement
from id3core.data.target_bins import bin_target
from id3core.data.target_guess import guess_target, target_guess
from id3core.errors import DataError

RANDOM = np.random.default_rng(0)
CLASSES = {
    "0 and 1": [0, 1, 1],
    "1.0 and 2.0": [1.0, 2.0, np.nan],
    "three rows": [1, 2, 5],
    "grades": RANDOM.integers(3, 9, 1000),
    "half stars": RANDOM.integers(2, 11, 300) / 2,
    "100 codes": RANDOM.integers(100, size=5000),
    "100 codes from 1000": RANDOM.integers(1000, 1100, size=5000),
    "100 uneven codes": RANDOM.permutation(100)[RANDOM.geometric(0.04, 20_000) % 100],
    "30 codes, twice each": np.arange(60) % 30,
    "words": ["a", "b", "c"],
    "thirty words": [f"class {n}" for n in range(30)],
    "no labels": [np.nan, np.nan],
}
MEASUREMENTS = {
    "floats": RANDOM.normal(size=100_000),
    "few floats": [1.5, 2.25, 3.1, 4.7, 5.2, 9.9],
    "prices": RANDOM.integers(100, 900, 200) * 1000,
    "ages": RANDOM.integers(18, 80, 5000),
    "few ages": [23, 45, 31, 52, 38, 27, 61, 45, 33, 29],
    "counts": RANDOM.geometric(0.1, 5000),
    "dates": pd.date_range("2020-01-01", periods=100),
}


@pytest.mark.parametrize("values", CLASSES.values(), ids=CLASSES)
def test_classes(values):
    check_target(pd.Series(values))
    assert not is_measurement(pd.Series(values))


@pytest.mark.parametrize("values", MEASUREMENTS.values(), ids=MEASUREMENTS)
def test_measurements(values):
    with pytest.raises(DataError, match=r"'price' is a measurement.*Cut it into ranges"):
        check_target(pd.Series(values, name="price"))


def test_an_identifier_is_no_target():
    with pytest.raises(DataError, match="identifier"):
        check_target(pd.Series([f"C{n}" for n in range(200)], dtype="category"))


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"a": "words", "b": "floats", "c": "words"}, "c"),
        ({"a": "words", "b": "floats", "c": "floats"}, "a"),
        ({"id": "floats", "Survived": "flags", "port": "words"}, "Survived"),
        ({"travel class": "words", "b": "floats", "happy": "flags"}, "happy"),
        ({"class": "words", "b": "floats", "survived": "flags"}, "survived"),
        ({"x": "floats", "y": "floats", "side": "words"}, "side"),
        ({"a": "floats", "b": "floats"}, "b"),
    ],
)
def test_guess(columns, expected):
    kinds = {"words": list("abc") * 20, "floats": np.linspace(0, 1, 60), "flags": [0, 1] * 30}
    table = pd.DataFrame({name: kinds[kind] for name, kind in columns.items()})
    assert guess_target(table) == expected
    table.attrs["target"] = table.columns[1]
    assert guess_target(table) == table.columns[1]


def test_guess_passes_over_occasional_remarks():
    table = pd.DataFrame({"a": list("xyz") * 4, "passed": [0, 1] * 6, "remark": [None] * 10 + ["ill", "late"]})
    assert guess_target(table) == "passed"


def test_guess_among_few_rows_of_many_classes():
    table = pd.DataFrame({"warm": [1, 0, 0, 1, 0], "kind": ["mammal", "reptile", "fish", "mammal", "bird"]})
    assert guess_target(table) == "kind"


def test_guess_in_a_table_with_one_row_for_each_class():
    table = pd.DataFrame([[int(bit) for bit in f"{row:03b}"] for row in range(8)], columns=["fur", "wings", "swims"])
    assert guess_target(table.assign(animal=[*"abcdefgh"])) == "animal"
    assert guess_target(table.assign(tag=[f"row {row}" for row in range(8)])) != "tag"


def test_any_numeric_target_of_over_two_values_can_be_binned():
    assert can_be_binned(pd.Series([7.99] * 200 + [34.99, 149.99]))
    assert not can_be_binned(pd.Series([0, 1, 1])) and not can_be_binned(pd.Series([*"abc"]))


@pytest.mark.parametrize(
    ("target", "n_classes", "said"), [("Price", 3, "mean 'price'"), ("price", 2.5, "whole number")]
)
def test_what_cannot_be_binned_is_named(target, n_classes, said):
    with pytest.raises(DataError, match=said):
        bin_target(pd.DataFrame({"price": range(9)}), target, n_classes)


def test_a_column_named_as_the_class_may_have_very_many():
    table = pd.DataFrame({"class": [f"c{row % 500}" for row in range(2000)], "flag": [0, 1] * 1000})
    assert guess_target(table) == "class"


@pytest.mark.parametrize(
    ("columns", "likeliest", "is_sure"),
    [
        ({"area": "floats", "garage": "yes or no", "price": "floats"}, ("price",), True),
        ({"sub class": "words", "street": "words", "sale price": "floats"}, ("sale price",), True),
        ({"crime": "floats", "river": "flags", "medv": "floats"}, ("medv",), True),
        ({"outlook": "words", "windy": "yes or no", "hours": "floats"}, ("hours",), True),
        ({"target": "floats", "a": "floats", "b": "floats"}, ("target",), True),
        ({"a": "floats", "b": "floats", "kind": "words"}, ("kind",), True),
        ({"rust": "yes or no", "age": "floats", "depth": "counts"}, ("rust", "depth", "age"), False),
        ({"a": "floats", "smoker": "yes or no", "b": "floats"}, ("b", "a", "smoker"), False),
        ({"a": "floats", "salary": "floats", "row id": "rows"}, ("salary", "a"), False),
        ({"price": "floats", "area": "floats", "district": "words"}, ("price", "district", "area"), False),
        ({"salary": "floats", "age": "floats", "bought": "flags"}, ("bought", "salary", "age"), False),
    ],
)
def test_a_guess_is_sure_only_where_a_name_or_a_place_marks_the_column_out(columns, likeliest, is_sure):
    kinds = {"words": list("abc") * 20, "floats": np.linspace(0, 1, 60), "flags": [0, 1] * 30}
    kinds |= {"yes or no": ["yes", "no"] * 30, "counts": list(range(12)) * 5, "rows": range(60)}
    guess = target_guess(pd.DataFrame({name: kinds[kind] for name, kind in columns.items()}))
    assert (guess.likeliest, guess.is_sure) == (likeliest, is_sure)
