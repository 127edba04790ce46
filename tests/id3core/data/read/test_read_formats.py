"""Workbooks, Parquet, ARFF and names files."""

import datetime
import decimal
import io
import uuid

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from saved_files import contents, file, reading, saved, values, workbook

from id3core import DataWarning, limits, train
from id3core.data.frames import schema_of
from id3core.data.read import read, read_table
from id3core.errors import DataError

DAY = datetime.datetime(2024, 1, 31)
ROWS = [["n", "code", "day", "ok"], [1, "007", DAY, True], [2.5, "12", None, False], [None, "12", DAY, True]]
EXPECTED = {"n": [1, 2.5, None], "code": ["007", "12", "12"], "day": [DAY, None, DAY], "ok": ["True", "False", "True"]}
ARFF = r"""% A comment, with a comma
@RELATION 'small one'
@attribute 'size "in"' real % inches
@attribute code {1, 2, 3}
@attribute note string
@attribute class{'a,b', "O'Neil", 晴}
@data
1.5, 2, 'it\'s 5%', 'a,b' % first
?,1,x,"O'Neil"
{0 3, 2 y, 3 晴}
"""


def parquet(table):
    buffer = io.BytesIO()
    pq.write_table(pa.table(table), buffer)
    return buffer


def test_a_workbook_starts_on_its_largest_table():
    book = saved(workbook(("Notes", [["Read me"]]), ("Data", [[], ["Title"], [], *ROWS]), ("Few", [["a"], [1]])))
    result = read(book)
    assert contents(result.table) == EXPECTED
    assert (result.sheets, result.options.sheet, result.options.skip_rows) == (["Notes", "Data", "Few"], "Data", 3)
    assert contents(result.cells())["n"] == ["1", "2.5", ""]
    assert contents(read_table(book, **vars(result.options))) == EXPECTED
    assert contents(read_table(book, sheet="few")) == contents(read_table(book, sheet=2)) == {"a": [1]}
    assert len(read_table(book, max_rows=2)) == 2
    with pytest.raises(DataError, match="Notes"):
        read(book, sheet="Absent")


def test_a_stored_number_is_never_taken_for_thousands():
    rows = [["a", "b", "c"], [1.234, 1.234, "1,5"], [2.125, "n/a", "2,5"]]
    expected = {"a": [1.234, 2.125], "b": [1.234, None], "c": [1.5, 2.5]}
    assert contents(read_table(saved(workbook(("S", rows))))) == expected


def test_a_merged_cell_fills_its_rows():
    book = workbook(("S", [["group", "n"], ["a", 1], [None, 2], ["b", 3]]))
    book["S"].merge_cells("A2:A3")
    assert read_table(saved(book)).group.tolist() == ["a", "a", "b"]


def test_an_empty_workbook():
    with pytest.raises(DataError, match="empty"):
        read(saved(workbook(("S", []))))


def test_a_far_cell_is_refused_but_far_formatting_is_not():
    book = workbook(("S", ROWS))
    book["S"]["XFD100000"].number_format = "0.00"
    assert contents(read_table(saved(book))) == EXPECTED
    book["S"]["XFD100000"] = 1
    with pytest.raises(DataError, match="limit"):
        read(saved(book))


def test_the_unpacked_size_is_limited(monkeypatch):
    files = saved(workbook(("S", ROWS))), parquet({"a": [1] * 1000})
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    for packed in files:
        with pytest.raises(DataError, match="unpacks"):
            read(packed)


def test_parquet():
    source = parquet(pd.DataFrame(ROWS[1:], columns=ROWS[0], index=[5, 3, 9]))
    assert contents(read_table(source)) == EXPECTED
    assert read(source, max_rows=2).cells().shape == (2, 5)


def test_parquet_types():
    result = read(
        parquet(
            {
                "small": pa.array([0.1, None], pa.float32()),
                "money": [decimal.Decimal("1.25"), None],
                "whole": pa.array([1, None], pa.int8()),
                "long": [2**60 + 1, None],
                "day": [DAY.date(), None],
                "zoned": pa.array([DAY, None], pa.timestamp("ns", "UTC")),
                "codes": pa.array(["1", None]).dictionary_encode(),
                "text": ["1.5", " "],
                "nothing": [None, None],
                "list": [[1], [2]],
            }
        )
    )
    firsts = [0.1, 1.25, 1, str(2**60 + 1), DAY, DAY, "1", 1.5, None]
    assert list(contents(result.table).values()) == [[first, None] for first in firsts]
    assert "“list”" in result.notes[0]


def test_arff():
    table = reading(ARFF).table
    classes = ["a,b", "O'Neil", "晴"]
    expected = {'size "in"': [1.5, None, 3], "code": ["2", "1", "1"], "note": ["it's 5%", "x", "y"], "class": classes}
    assert contents(table) == expected
    assert [schema_of(table)[name].values for name in ("code", "class")] == [("1", "2", "3"), tuple(classes)]
    assert table.attrs["target"] == "class"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ARFF + "1,2\n", "Line 11 has 2 cells"),
        (ARFF + "1,2,'x,晴\n", "Line 11 opens a quote"),
        (ARFF + "{9 1}\n", "Line 11 .* not declared"),
        (ARFF + "1,2,x,晴,{5}\n", "weight"),
        (ARFF.replace("string", "relational"), "Line 5"),
        (ARFF.partition("@data")[0], "no rows"),
    ],
    ids=range(6),
)
def test_a_faulty_arff_file(text, message):
    with pytest.raises(DataError, match=message):
        reading(text)


@pytest.mark.parametrize(
    "names",
    [
        "| comment\nyes, no.\n\nsize: continuous.\ncode: 1, 2,\n  3.  | more\n",
        "class.\nsize: continuous.\ncode: 1, 2, 3.\nclass: yes, no.\n",
        "size continuous\ncode 1,2,3\n",
        "size numeric\ncode 1,2,3\nclass yes,no\n",
    ],
)
def test_names_files(names):
    table = reading("1.5,2,yes\n2.5,1,no\n", names=file(names)).table
    assert contents(table) == {"size": [1.5, 2.5], "code": ["2", "1"], "class": ["yes", "no"]}
    assert schema_of(table)["code"].values == ("1", "2", "3")


def test_the_class_stands_where_the_declared_values_fit():
    table = reading("e,x,s\np,b,y\n", names=file("shape b,x\nsurface s,y\n")).table
    assert list(table) == ["class", "shape", "surface"]
    assert table.attrs["target"] == "class"


@pytest.mark.parametrize("names", ["sepal length\nkind\n", "sepal length,kind\n"])
def test_a_bare_list_of_names(names):
    assert values("1,a\n2,a\n", names=file(names)) == {"sepal length": [1, 2], "kind": ["a", "a"]}


def test_a_names_file_of_prose_or_of_another_table():
    result = reading("1,a\n2,a\n", names=file("1. Title: Iris\nThis is perhaps the best known table of them all.\n"))
    assert list(result.table) == ["column_1", "column_2"]
    assert "prose" in result.notes[0]
    with pytest.raises(DataError, match="lists 4 columns"):
        reading("1,a\n2,a\n", names=file("a\nb\nc\nd\n"))


@pytest.mark.parametrize(
    ("declared", "cell", "moment"),
    [
        ('"yyMMdd"', "030201", datetime.datetime(2003, 2, 1)),
        ("dd/MM/yyyy", "01/02/2003", datetime.datetime(2003, 2, 1)),
        ("\"d MMM yyyy 'at' hh:mm a\"", "'1 Feb 2003 at 01:30 PM'", datetime.datetime(2003, 2, 1, 13, 30)),
        ("", "2003-02-01T13:30:00", datetime.datetime(2003, 2, 1, 13, 30)),
    ],
)
def test_an_arff_date_follows_its_declared_format(declared, cell, moment):
    result = reading(f"@relation r\n@attribute day date {declared}\n@attribute y {{a}}\n@data\n{cell},a\n?,a\n")
    assert (contents(result.table)["day"], result.questions) == ([moment, None], [])


def test_parquet_identifiers_and_long_decimals_lose_nothing():
    long = [decimal.Decimal("1234567890123456789"), decimal.Decimal("1234567890123456788")]
    ids = pa.array([uuid.UUID(int=7).bytes, None], pa.uuid())
    table = contents(read_table(parquet({"id": ids, "long": long, "raw": [b"\xff", b"\xfe"]})))
    assert table["id"] == [str(uuid.UUID(int=7)), None]
    assert list(map(str, table["long"])) == list(map(str, long))
    assert len(set(table["raw"])) == 2


@pytest.mark.parametrize("word", ["ignore", "label"])
def test_a_column_that_a_names_file_sets_aside_is_not_trained_on(word):
    rows = "".join(f"{'pq'[n % 2]},{'ab'[n // 2 % 2]},{['yes', 'no'][n % 2]}\n" for n in range(20))
    table = reading(rows, names=file(f"yes, no.\nleak: {word}.\nkind: a, b.\n")).table
    with pytest.warns(DataWarning, match=f"leak.*{word}"):
        assert [column.name for column in train(table, "class").fitted.columns] == ["kind"]


def test_a_names_file_that_computes_a_column_is_refused():
    with pytest.raises(DataError, match="double :="):
        reading("1,yes\n2,no\n", names=file("yes, no.\nsize: continuous.\ndouble := size * 2.\n"))


def test_a_names_file_gives_the_order_of_values():
    size = reading("low,yes\nhigh,no\n", names=file("yes, no.\nsize: [ordered] low, high.\n")).table["size"]
    assert size.cat.ordered and list(size.cat.categories) == ["low", "high"]


def test_pandas_own_types_in_parquet():
    quarters = pd.PeriodIndex(["2020Q2", None], freq="Q")
    table = read_table(io.BytesIO(pd.DataFrame({"quarter": quarters, "band": pd.interval_range(0, 2)}).to_parquet()))
    assert list(table) == ["quarter"]
    assert table.quarter.tolist() == [pd.Timestamp("2020-04-01"), pd.NaT]
