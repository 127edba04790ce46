"""Numbers, dates, words and gaps."""

import math

import pandas as pd
import pytest
from saved_files import cells_as_read, column, contents, file, reading, values

from id3core.data.frames import schema_of
from id3core.data.read import read_table
from id3core.errors import DataError

MANY = [str(n * 3) for n in range(40)]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1", "-2", "+3", "1e3", ".5", "5."], [1, -2, 3, 1000, 0.5, 5]),
        (["1,234.5", "12", "1,000,000"], [1234.5, 12, 1_000_000]),
        (["1.234,5", "12", "1.000"], [1234.5, 12, 1000]),
        (["1 234,5", "1\u202f000", "2'500"], [1234.5, 1000, 2500]),
        (["12,34,567", "1,000"], [1_234_567, 1000]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["1,200", "950", "13,000"], [1200, 950, 13_000]),
        (["1.5", "2,5", "3.5"], [1.5, 2.5, 3.5]),
        (["$1,200.50", "-$3", "$-4", "($5.00)", "6"], [1200.5, -3, -4, -5, 6]),
        (["12,5 €", "3 €"], [12.5, 3]),
        (["12%", "7.5 %"], [12, 7.5]),
        (["−1.5", "2-", "１２", "(3)"], [-1.5, -2, 12, -3]),
        (["12 kg", "7.5kg", "3 kg"], [12, 7.5, 3]),
        (["1", "NA", "n/a", "null", "NaN", "-", "?", "", "2"], [1, *[None] * 7, 2]),
        (["1", "#DIV/0!", "<null>", "2"], [1, None, None, 2]),
        (["1", "inf", "-Infinity", "2"], [1, math.inf, -math.inf, 2]),
        (["125K", "70k", "950", "1.5M"], [125_000, 70_000, 950, 1_500_000]),
        (["$12.5K", "$900", "$3K"], [12_500, 900, 3000]),
        (["$1,200", "$ -  ", "$3"], [1200, 0, 3]),
    ],
)
def test_numbers(cells, expected):
    assert cells_as_read(cells) == expected


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "12", "130"],
        [*MANY, "007"],
        ["12345678901234567890", "12345678901234567891"],
        ["9007199254740993", "9007199254740995"],
        ["0x1F", "12"],
        ["2", "3", "4", "5more"] * 10,
        [*["0", "1", "2"] * 200, "3+", "3+"],
        [*["0", "1", "2"] * 9, "3+"],
        ["4K", "8K"] * 5,
        [*MANY * 3, "V57", "E909"],
        ["36 months", "60 months"] * 5,
        ["$5", "€6", "$7", "€8"],
        ["1.2.3", "1.2.10", "2.0.1"],
        ["10-19", "20-29"],
        ["1,2", "1,2,3", "2,3,4", "1"],
        ["None", "NA", "Gold", "null"],
        ["AA", "Aa", "aa", "AaBb", "AABB", "aabb", "AAA", "Aaa", "m", "M", "hid", "hId"],
        ["a,b", "O'Neil", "R&D", "a\\b", "<15", ">=15", "晴", "m²"],
    ],
)
def test_text_stays_text(cells):
    assert cells_as_read(cells) == cells


def test_dtypes():
    table = reading("a,b,c,d\n1.0,1.5,y,2024-01-31\n2.0,,x,\n").table
    assert [str(dtype) for dtype in table.dtypes] == ["int64", "float64", "category", "datetime64[us]"]
    assert list(table.c.cat.categories) == ["x", "y"]
    assert isinstance(table.index, pd.RangeIndex)


def test_another_column_settles_the_decimal_mark():
    assert values("a;b\n1.234;1,5\n2.500;2,5\n")["a"] == [1234, 2500]
    assert values("a;b\n1.234;1.5\n2.500;2.5\n")["a"] == [1.234, 2.5]
    assert values("a;b\n1,234;1,5\n2,500;2,5\n")["a"] == [1.234, 2.5]
    assert values("a;b\n" + "1.234;1\n" * 50 + "2.500;2,5\n")["a"][0] == 1234


def test_an_unsettled_decimal_mark_is_asked_about():
    text = "a;b\n1.234;x\n2.500;x\n"
    with pytest.raises(DataError, match=r"1\.234.*decimal="):
        read_table(file(text))
    assert "1.234" in reading(text).notes[0]
    assert read_table(file(text), decimal=",").a.tolist() == [1234, 2500]


def test_stray_words_are_reported_with_their_rows():
    cells = [*MANY[:5], "ten", *MANY[5:], "unknown"]
    result = column(cells)
    assert result.table.x.isna().sum() == 2
    assert result.notes == ["In “x”, 2 cells are not numbers and became missing: “ten” and “unknown” (rows 7 and 43)."]
    assert cells_as_read(cells, kinds={"x": "category"}) == cells
    with pytest.warns(UserWarning, match="ten"):
        read_table(file("x\n" + "\n".join(cells)))


def test_a_common_stray_word_does_not_make_categories():
    assert column(MANY + ["unknown"] * 20).table.x.dtype == float


def test_a_marker_is_missing_in_text_only_if_it_is_among_numbers():
    assert values("n,word\n1,NA\n2,None\n3,\n4,Gold\n")["word"] == ["NA", "None", None, "Gold"]
    assert values("n,word\nNA,NA\n2,None\n3,null\n")["word"] == [None, "None", "null"]
    assert values("n,sign\n-,-\n2,+\n3,+\n")["sign"] == ["-", "+", "+"]


def test_the_users_markers():
    text = "n,word\n-999.0,none\nNA,NA\n2,x\n3,x\n"
    assert values(text, missing=["-999", "none"]) == {"n": [None, None, 2, 3], "word": [None, "NA", "x", "x"]}


def test_spellings_of_a_word_are_merged_and_reported():
    result = column(["Yes", "yes", "Yes", "NO", "No", "No ", "Yes.", "Cafe\u0301", "Café", "a\xa0b"])
    assert contents(result.table)["x"] == ["Yes", "Yes", "Yes", "No", "No", "No", "Yes", "Café", "Café", "a b"]
    assert "“yes” as “Yes”" in result.notes[0] and "rows 3, 5 and 8" in result.notes[0]


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-01-31", "2024/2/3"],
        ["31/01/2024", "03/02/2024"],
        ["1/31/24", "2/3/24"],
        ["31-01-2024", "03-02-2024"],
        ["31-01-24", "03-02-24"],
        ["31.01.2024", "3.2.2024"],
        ["31 Jan 2024", "3-FEB-24"],
        ["January 31st, 2024", "Sat, Feb 3 2024"],
        ["2024-01-31T01:00:00+01:00", "2024-02-03 12:00 AM"],
    ],
)
def test_dates(cells):
    assert cells_as_read(cells) == [pd.Timestamp("2024-01-31"), pd.Timestamp("2024-02-03")]


def test_months():
    assert cells_as_read(["2024-01", "Feb 2024"]) == [pd.Timestamp("2024-01-01"), pd.Timestamp("2024-02-01")]


def test_many_times_of_day():
    stamps = pd.date_range("2024-01-13 13:05:01.5", periods=1500, freq="37min")
    for form in ("%Y-%m-%d %H:%M:%S.%f", "%m/%d/%Y %I:%M:%S.%f %p"):
        assert cells_as_read(stamps.strftime(form)) == list(stamps)


def test_an_ambiguous_day_and_month_is_asked_about():
    text = "day,n\n01/02/2024,1\n03/04/2024,2\n"
    result = reading(text)
    assert result.ambiguous_dates == ["day"]
    assert contents(result.table)["day"] == ["01/02/2024", "03/04/2024"]
    with pytest.raises(DataError, match=r"01/02/2024.*day_first"):
        read_table(file(text))
    assert [read_table(file(text), day_first=order).day[0].month for order in (True, False)] == [2, 1]


def test_another_column_settles_the_order_of_day_and_month():
    table = read_table(file("a,b\n01/02/2024,25/02/2024\n03/04/2024,01/03/2024\n"))
    assert table.a[0].month == 2 and schema_of(table)["a"].day_first is True


def test_dates_written_both_ways_are_not_guessed():
    assert column(["13/01/2024", "01/13/2024", "01/02/2024"]).ambiguous_dates == ["x"]


def test_an_impossible_date_is_reported():
    result = column([*(f"2024-02-{day}" for day in range(20, 31)), "NA"])
    assert result.table.x.isna().sum() == 2
    assert any("2024-02-30" in note and "row 12" in note for note in result.notes)


def test_kinds_can_be_set():
    assert cells_as_read(["1", "2"], kinds={"X": "category"}) == ["1", "2"]
    assert cells_as_read(["007", "12"], kinds={"x": "number"}) == [7, 12]
    assert cells_as_read(["45322", "20240131"], kinds={"x": "date"}) == [pd.Timestamp("2024-01-31")] * 2
