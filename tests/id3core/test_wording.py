import math

import pytest

from id3core.wording import amount, class_name, count, listed, log_p_text, p_text


@pytest.mark.parametrize(
    ("number", "text"),
    [(2000, "2,000"), (15.272727, "15.27"), (7.0000001, "7"), (99.999, "100"), (0.004, "0.004"), (-1e-15, "0")],
)
def test_amounts(number, text):
    assert amount(number) == text


def test_counts_and_lists():
    assert [count(1.0, "row"), count(2.5, "row"), count(2, "leaf")] == ["1 row", "2.5 rows", "2 leaves"]
    assert [listed("a"), listed("abc", "or"), listed("abcde", most=2)] == ["a", "a, b or c", "a, b and 3 more"]


def test_a_class_is_not_mistaken_for_a_figure():
    assert [class_name(label) for label in (1, "-1", "Yes", True)] == ["class 1", "class -1", "Yes", "True"]


def test_no_p_is_zero():
    assert [p_text(p) for p in (0.17, 2.1e-7, 9.99e-5, 0)] == ["p = 0.170", "p = 2.1e-07", "p = 1.0e-04", "p < 1e-300"]
    assert log_p_text(math.log(3.5) - 812 * math.log(10)) == "3.5e-812"


def test_half_a_hundredth_of_a_row_is_rounded_up():
    assert [count(5.625, "row"), count(3.375, "row")] == ["5.63 rows", "3.38 rows"]
