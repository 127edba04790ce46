from decimal import Decimal
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import id3core
from id3core.data.bin_lookup import bin_numbers
from id3core.data.bins import equal_count_positions, simplest_between
from id3core.data.target_bins import bin_target


def column_of(values, labels=None, **settings):
    table = pd.DataFrame({"x": values, "y": labels or ["ab"[row % 2] for row in range(len(values))]})
    return id3core.train(table, "y", features=["x"], **settings).fitted.columns[0]


def codes_of(values, **settings):
    return column_of(values, **settings).encode(pd.Series(values)).tolist()


def test_gaps_take_the_mean_or_the_first_commonest_value():
    assert column_of([1.0, 1.5, 2.0, None]).fill == 1.5
    assert column_of(["c", "a", "b", "b", "b", None]).fill == "b"
    assert column_of(["c", "c", "a", "a", None]).fill == "a"


def test_filling_comes_before_binning():
    assert codes_of([1, 2, 3, 10, None, None], bins=2) == [0, 0, 0, 1, 1, 1]


def test_a_mean_that_is_one_of_the_values_adds_no_bin():
    assert codes_of([0.1, 0.2, 0.3, None], bins=4) == [0, 1, 2, 1]


@pytest.mark.parametrize("values", [[1.0, 1.2, 1.3, 1.5], [1, 2, 3, 100]])
def test_bins_have_equal_counts(values):
    assert codes_of(values, bins=2) == [0, 0, 1, 1]


@pytest.mark.parametrize("sign", [1, -1])
def test_a_common_value_takes_one_bin_and_the_rest_share_the_others(sign):
    values = [0] * 900 + [sign * value for value in range(1, 100)]
    assert sorted(np.bincount(codes_of(values, bins=4))) == [33, 33, 33, 900]


@pytest.mark.parametrize("seed", range(60))
def test_bins_are_as_even_as_ties_allow(seed):
    random = np.random.default_rng(seed)
    sizes = random.choice([1, 1, 2, 3, 9, 40], size=random.integers(2, 12))
    bins, ordered = int(random.integers(2, 7)), np.repeat(np.arange(len(sizes), dtype=float), sizes)

    def unevenness(positions):
        return (np.diff([0, *positions, len(ordered)]) ** 2).sum()

    n_cuts = min(bins, len(sizes)) - 1
    found = equal_count_positions(ordered, bins)
    assert len(set(found)) == n_cuts
    assert unevenness(found) == min(map(unevenness, combinations(sizes.cumsum()[:-1], n_cuts)))


@pytest.mark.parametrize(
    ("low", "high", "cut"),
    [(2, 3, 2.5), (1.2, 1.3, 1.25), (1.2, 1.5, 1.3), (3, 100, 50), (-3, 8, 0), (0.97, 1.4, 1), (-7, -6.2, -6.6)],
)
def test_a_cut_is_the_simplest_number_in_its_gap(low, high, cut):
    assert simplest_between(np.array([low], float), np.array([high], float)).tolist() == [cut]


@pytest.mark.parametrize("seed", range(20))
def test_no_number_in_a_gap_has_fewer_digits(seed):
    random = np.random.default_rng(seed)
    low, high = sorted(random.choice(np.arange(1, 3000), 2, replace=False).tolist())
    exponent = int(random.integers(-9, 9))
    cut = simplest_between(*(np.array([float(f"{end}e{exponent}")]) for end in (low, high)))[0]
    inside = [Decimal(f"{tenths}e{exponent - 1}").normalize() for tenths in range(low * 10 + 1, high * 10)]
    middle = Decimal(f"{low + high}e{exponent}") / 2
    assert cut == float(min(inside, key=lambda number: (len(number.as_tuple().digits), abs(number - middle), number)))


def test_neighbouring_floats_and_extremes_stay_apart():
    values = [-np.inf, -1.7e308, 0.0, 5e-324, 1.0, np.nextafter(1, 2), 1.7e308, np.inf]
    assert codes_of(values, bins=8) == [0, 0, 1, 2, 3, 4, 5, 5]


def test_a_value_on_a_cut_is_in_the_lower_bin_however_many_rows_there_are():
    cuts, numbers = np.array([1.0, 2.0]), np.array([1.0, 1.5, 2.0, 2.5, -9.0])
    assert bin_numbers(np.tile(numbers, 1000), cuts).tolist() == [0, 1, 1, 2, 0] * 1000
    assert bin_numbers(numbers, cuts).tolist() == [0, 1, 1, 2, 0]


def test_equal_width_cuts_are_tidy():
    assert column_of([0.0, 0.05, 0.4], binning="equal-width").cuts == (0.1, 0.2, 0.3)


def test_mdl_cuts_where_the_class_changes_and_not_in_noise():
    values = list(range(90))
    assert column_of(values, list("a" * 30 + "b" * 30 + "c" * 30), binning="mdl").cuts == (29.5, 59.5)
    assert column_of(values, binning="mdl").cuts == ()


def test_typed_cuts_are_sorted_and_checked():
    assert column_of([1, 7, 30], cuts={"x": [24, 6, 12, 6]}).cuts == (6, 12, 24)
    for values, cuts in (([1, 2], ["soon"]), (["p", "q"], [1])):
        with pytest.raises(id3core.DataError, match="'x'"):
            column_of(values, cuts={"x": cuts})


def test_dates_are_cut_at_dates():
    dates = pd.to_datetime(["2024-01-01", "2024-01-02", "2024-01-10", "2024-03-01"])
    column = column_of(dates, bins=2)
    assert [column.text(cut) for cut in column.cuts] == ["2024-01-06"]
    assert column_of(dates, cuts={"x": ["2024-01-01"]}).encode(pd.Series(dates)).tolist() == [0, 1, 1, 1]


def test_a_measured_target_is_cut_into_ordered_classes():
    table = pd.DataFrame({"price": [1.5, 2.5, 7, 9, 20, 30, None]})
    binned = bin_target(table, "price", 3)["price"]
    assert binned.value_counts(sort=False).to_dict() == {"up to 5": 2, "5 to 10": 2, "over 10": 2}
    assert bin_target(pd.DataFrame({"price": [5]}), "price", 3, like=table)["price"].tolist() == ["up to 5"]
    assert table["price"].dtype == float
