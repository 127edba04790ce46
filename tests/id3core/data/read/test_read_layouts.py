"""Delimiters, encodings, headers and whatever stands around a table."""

import io
import pickle

import pandas as pd
import pytest
from saved_files import contents, file, reading, values

from id3core import limits
from id3core.data.read import ReadOptions, read, read_table
from id3core.data.read.formats import delimited
from id3core.errors import DataError

CLEAN = "size,city,class\n1.5,Köln,yes\n2,Paris,no\n3.25,Paris,yes\n4,Köln,no\n"
EXPECTED = {"size": [1.5, 2, 3.25, 4], "city": ["Köln", "Paris", "Paris", "Köln"], "class": ["yes", "no", "yes", "no"]}
LINES = CLEAN.splitlines()
WORDS = "outlook,wind,play\nsunny,weak,no\nsunny,strong,no\nrain,weak,yes\nrain,strong,no\nsunny,weak,yes\n"


def each_line(pattern):
    return "".join(pattern.format(*line.split(","), line=line, n=n or "") + "\n" for n, line in enumerate(LINES))


def with_line(at, line):
    return "\n".join([*LINES[:at], line, *LINES[at:]]) + "\n"


SAME = {
    **{
        f"delimiter {mark!r}": CLEAN.replace(",", mark) for mark in (";", "\t", "|", " ", "   ", ":", ", ", " ; ", "，")
    },
    **{f"line end {end!r}": CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", "\n\n")},
    "mixed line ends": CLEAN.replace("\n", "\r", 1).replace("no\n", "no\r\n"),
    "no last line end": CLEAN.strip(),
    "end-of-file mark": CLEAN + "\x1a",
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas and spaces": CLEAN.replace(",", " ").replace(".", ","),
    "quoted decimal commas": each_line('"{}",{},{}').replace(".", ","),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Survey\n\n" + CLEAN,
    "title with a comma": "Survey, second round\n" + CLEAN,
    "title with as many commas": "Survey, Bonn, 2024\n\n" + CLEAN,
    "title with as many words": "Our small survey\n" + CLEAN.replace(",", " "),
    "title with another delimiter": "Survey, Bonn, 2024\n" + CLEAN.replace(",", ";"),
    "title with an open quote": '# the "long survey\n' + CLEAN,
    "padded title": "Survey,,\n,,\n" + CLEAN,
    "details": "Exported,2024-01-01\nBy,Ann\n\n" + CLEAN,
    "many details": "".join(f"Setting {n},{n}\n" for n in range(3)) + "\n" + CLEAN,
    "comments": "# one, two, three\n# four\n" + CLEAN,
    "commented header": "# " + CLEAN,
    "comment between rows": with_line(3, "# checked"),
    "padded comment between rows": with_line(3, "# checked,,"),
    "group names": "Measured,Known,\n" + CLEAN,
    "repeated group names": "in,in,out\n" + CLEAN,
    "units": with_line(1, "cm,,"),
    "an unknown unit": with_line(1, "(psi),,-"),
    "a survey's questions": with_line(1, "How big?,Where?,Happy?\n" + ",".join(['"{""ImportId"":""Q""}"'] * 3)),
    "a survey's answer labels": with_line(1, ",Open-Ended Response,Response"),
    "Orange's kinds and roles": with_line(1, "c,d,d\n,,class"),
    "a currency over the classes": with_line(1, "cm,-,USD"),
    "empty rows": with_line(2, ",,\n\n  ") + ",,\n\n",
    "repeated header": with_line(3, LINES[0]),
    "totals": CLEAN + "10.75,Total,\n",
    "footer": CLEAN + "\nSource: our own survey\n",
    "padded footer": CLEAN + ",,\nSource: our own survey,,\n",
    "row count": CLEAN + "(4 rows)\n",
    "trailing separators": each_line("{line},"),
    "trailing separators below the header": CLEAN.replace("\n", ",\n").replace(",\n", "\n", 1),
    "trailing separator in the header": CLEAN.replace("\n", ",\n", 1),
    "one trailing separator": CLEAN.replace("no\n", "no,\n", 1),
    "empty columns": each_line(",{},,{},{}"),
    "row numbers": each_line("{n},{line}"),
    "R's row names": each_line("{n},{line}").removeprefix(","),
    "all quoted": each_line('"{}","{}","{}"'),
    "single quotes": each_line("'{}','{}','{}'"),
    "padded quotes": each_line(' "{}" , "{}", "{}" '),
    "aligned": each_line("  {:6}{:8}{:5}"),
    "aligned by tabs": each_line("{}\t\t{}\t{}").replace("3.25\t", "3.25"),
    "commas and tabs": CLEAN.replace(",", ",\t"),
    "title over tabs": "Our small survey\n\n" + CLEAN.replace(",", "\t"),
    "Markdown": each_line("| {} | {} | {} |").replace("\n", "\n|---|:--|--:|\n", 1),
    "whole lines quoted": each_line('"{line}"'),
    "boxed": "+--+\n" + each_line("| {} | {} | {} |").replace("\n", "\n+--+\n", 1) + "+--+\n",
    "short footer": CLEAN + "\nThanks\n",
    "code fence": f"```csv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_reads_like_the_clean_file(text):
    assert values(text) == EXPECTED


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_the_slow_parser_and_the_resolved_options_agree(text, monkeypatch):
    options = reading(text).options
    monkeypatch.setattr(delimited, "parse_regular", lambda _, start, *__: ([], 0, start))
    assert values(text) == values(text, **vars(options)) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_encodings(encoding):
    assert values(CLEAN.encode(encoding)) == EXPECTED


def test_values_with_spaces_in_aligned_columns():
    text = "income     risk\nvery low   high\nlow        very high\nvery low   high\n"
    assert values(text) == {"income": ["very low", "low", "very low"], "risk": ["high", "very high", "high"]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("city\nNew York\nLos Angeles\nNew York\n", {"city": ["New York", "Los Angeles", "New York"]}),
        ("x\n1,5\n2,25\n3\n", {"x": [1.5, 2.25, 3]}),
        ("time\n10:30\n11:45\n", {"time": [pd.Timedelta("10:30:00"), pd.Timedelta("11:45:00")]}),
        ('a,b\n5" pipe,1\n"x ""y"", z",2\n', {"a": ['5" pipe', 'x "y", z'], "b": [1, 2]}),
        ('a,b\n"say \\"hi\\" now",1\n"x",2\n', {"a": ['say "hi" now', "x"], "b": [1, 2]}),
        ('a,b\n"C:\\",1\n"D:\\x",2\n', {"a": ["C:\\", "D:\\x"], "b": [1, 2]}),
        ('a,b\n"one\ntwo",1\n#fff,2\n', {"a": ["one\ntwo", "#fff"], "b": [1, 2]}),
        ('a  b\tc\n1.5  8\t"x y"\n2.5  4\tz\n', {"a": [1.5, 2.5], "b": [8, 4], "c": ["x y", "z"]}),
        ("a,b\n7 €,0.25 €\n8 €,1 €\n", {"a": [7, 8], "b": [0.25, 1]}),
        ("tags,n\na;b,1\nc;d,2\n", {"tags": ["a;b", "c;d"], "n": [1, 2]}),
        ("a,b\n#1 pick,\n#2 pick,x\n#3 pick,x\n", {"a": ["#1 pick", "#2 pick", "#3 pick"], "b": [None, "x", "x"]}),
        ("a,b\n-,-\n+,-\n--,+\n", {"a": ["-", "+", "--"], "b": ["-", "-", "+"]}),
        ("grade,n\ngood,1\ngood,2\naverage,3\n", {"grade": ["good", "good", "average"], "n": [1, 2, 3]}),
        ("fuel,n\nShell,1\nShell,2\nTotal,7\n", {"fuel": ["Shell", "Shell", "Total"], "n": [1, 2, 7]}),
        ("a,b,c\n1,,\n2,x,3\n4,x,5\n", {"a": [1, 2, 4], "b": [None, "x", "x"], "c": [None, 3, 5]}),
        ("name,n\nAnn,n/k\nBob,1\nCy,2\n", {"name": ["Ann", "Bob", "Cy"], "n": ["n/k", "1", "2"]}),
        ("a,b\nx,1\nx,2\n", {"a": ["x", "x"], "b": [1, 2]}),
    ],
)
def test_data_that_looks_like_layout_is_kept(text, expected):
    assert values(text) == expected


@pytest.mark.parametrize(
    ("text", "header"),
    [
        (WORDS, True),
        (WORDS.split("\n", 1)[1], False),
        ("a,b\nx,y\n", True),
        ("1,2,3\n4,5,6\n7,8,9\n", False),
        ("0,1,2\n5.1,3.5,a\n4.9,3.0,b\n", True),
        ("country,2019,2020,2021\nPeru,1.5,2.5,3\nChad,2.5,1.5,4\n", True),
        ("shop,2019,2020,2021\nA,1500,2500,1800\nB,2100,1900,2300\n", True),
        ("red,big\nred,big\nblue,small\n", False),
        ("sunny,weak,no\nrain,strong,yes\n", False),
        ("D1,hot\nD2,mild\nD3,cool\n", False),
        ("?,a,1\n2,b,2\n3,a,4\n", False),
        ("oops,1,2,a\n1,2,3,a\n2,3,4,b\n3,4,4,b\n", False),
        ("1,,\n2,a,3\n4,a,5\n6,b,7\n", False),
        ("a,b,class\na,b,x\nb,a,y\n", True),
        ("2024-01-01,2024-01-02\n1,2\n3,4\n", True),
        ("x,y\nNone,None\n1,2\n2,3\n3,4\n", True),
        ("x,y\n1,y\n2,n\n3,y\n", True),
        ("Outlook,Rain,Play\nSunny,Rain,No\nSunny,Dry,No\nCloudy,Rain,Yes\nCloudy,Dry,Yes\n", True),
    ],
)
def test_a_header_is_told_from_data(text, header):
    result = reading(text)
    assert result.options.header is header
    assert len(result.table) == text.count("\n") - header


def test_a_title_as_wide_as_a_table_of_words():
    assert values("Tennis, chapter 3, page 59\n\n" + WORDS) == values(WORDS)


@pytest.mark.parametrize("units", ["inches,pounds,", "cm,kg,m/f", "cm,-,text", "-,-,"])
def test_units_do_not_take_the_place_of_the_header(units):
    header, rows = "height,weight,sex\n", "170,60,m\n171,61,f\n180,70,m\n"
    assert values(f"{header}{units}\n{rows}") == values(header + rows)


def test_pounds_in_a_windows_code_page():
    assert values("price,sold\n£3.50,yes\n£4,no\n".encode("cp1252"))["price"] == [3.5, 4]


def test_a_header_of_words_repeated_in_joined_files():
    assert len(reading(WORDS * 2).table) == 10


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_line_of_padding_is_an_empty_row(end):
    result = reading((with_line(2, " \t") + "  \n").replace("\n", end))
    assert contents(result.table) == EXPECTED
    assert result.notes == ["Skipped empty rows and remarks (rows 3 and 7)."]


def test_repeated_and_empty_names():
    result = reading("a,a,,a_2\n1,2,3,4\n5,6,7,8\n")
    assert list(result.table) == ["a", "a_2_", "column_3", "a_2"]
    assert "repeated" in result.notes[0]


def test_options_override_guesses():
    assert len(reading(WORDS, header=False).table) == 6
    assert list(reading("1,2\n3,4\n", header=True).table) == ["1", "2"]
    assert values("a::b\n1::2\n", delimiter="::") == {"a": [1], "b": [2]}
    assert values("a\tb\n1\t2\n", delimiter="tab") == {"a": [1], "b": [2]}
    assert values("x,y,z\n" + CLEAN, skip_rows=1) == EXPECTED
    assert contents(read_table(file(CLEAN, "mac_roman"), encoding="mac_roman")) == EXPECTED


def test_first_rows_ignore_a_later_fault():
    result = reading(with_line(2, ",,") + "ragged\n1,a,b\n", max_rows=2)
    assert contents(result.table)["size"] == [1.5, 2]
    assert "the first 2 rows" in result.summary


def test_the_account_names_rows_as_in_the_file():
    result = reading("Survey\n" + with_line(2, ",,"))
    assert result.summary == "Read 4 rows and 3 columns from UTF-8 text separated by commas, with the header on row 2."
    assert result.notes == ["Skipped “Survey” above the table (row 1).", "Skipped empty rows (row 4)."]


def test_cells_are_the_files_own_text():
    result = pickle.loads(pickle.dumps(reading(",x,word\n0,1.50, Yes\n,,\n1,NA,yes\n2,$3,yes\n")))
    assert list(result.table) == ["x", "word"]
    assert contents(result.cells()) == {"": ["0", "1", "2"], "x": ["1.50", "NA", "$3"], "word": [" Yes", "yes", "yes"]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (" \n,,\n", "empty"),
        ("a,b,c\n", "no rows"),
        (with_line(3, "1,a"), "Line 4 has 2 cells, but the table has 3"),
        (with_line(1, "1,a,b,c"), "Line 2 has 4 cells"),
        (with_line(1, "1,a"), "Line 2 has 2 cells"),
        ("sky play\nsun no\nrain yes\nrain\nsun no\n", "Line 4 has 1 cell"),
        (CLEAN + "5", "Line 6 has 1 cell"),
        (CLEAN + "5,San Luis de la Paz", "Line 6 has 2 cells"),
        ("a,b,c\n1,2\n3,4,5,6\n", "Line 2 has 2 cells"),
        ("a,b,c\n1,2\n3,4\n5,6\n", "line 1 has 3 names"),
        ("a,b\n1.5,2,3\n3.5,4,5\n", "line 1 has 2 names"),
        ("a,y\n" + "0,no\n1,yes\n" * 2 + "0,1,no\n1,2,yes\n" * 9, "has 2 names, but line 6 has 3 cells"),
        ("1,2\n3,4,5\n6,7,8\n9,1,2\n", "ine 1 has 2"),
        ("full name,n\nAnn Lee,1\nBo Li,2,3\nCy Ho,3\nDi Wu,4\n", "Line 3 has 3 cells"),
        ('a,b\n"x\ny",1\n2\n3,4\n', "Line 4 has 1 cell"),
        (with_line(2, '1,a,"no'), "Line 3 opens a quote"),
        (CLEAN + '1,a,"no', "Line 6 opens a quote"),
        ('a,b\n1,"x\n2,y\n3,"z\n4,w\n', "Line 2 opens a quote"),
        ("a,b\n" + "1,x\n" * 1000 + '2,"y\n3,z\n', "Line 1,002 opens a quote"),
        (
            "It was a dark and stormy night.\nThe rain fell, as it does, in torrents.\nNobody came to the door.\n",
            "prose",
        ),
        ("[[1, [2]]]", "JSON"),
        ("<!DOCTYPE html>\n<p>a,b", "web page"),
        (b"%PDF-1.7\n", "PDF"),
        (b"\x1f\x8b\x08\x00", "damaged"),
        (bytes(range(256)) * 4, "binary"),
        (b"PK\x03\x04 cut", "damaged"),
        (b"PAR1\0\0\0", "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "workbook"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_fault_is_named(text, message):
    with pytest.raises(DataError, match=message):
        reading(text)


@pytest.mark.parametrize(
    "options",
    [
        {"max_rows": 0},
        {"skip_rows": 99},
        {"decimal": ";"},
        {"header": 0},
        {"delimiter": '"'},
        {"encoding": "klingon"},
        {"encoding": "ascii"},
        {"kinds": {"size": "big"}},
        {"kinds": {"absent": "number"}},
        {"kinds": {"city": "number"}},
    ],
    ids=str,
)
def test_a_bad_option_is_a_data_error(options):
    with pytest.raises(DataError):
        reading(CLEAN, **options)


@pytest.mark.parametrize(("option", "remedy"), [("sep", "delimiter"), ("nrows", "max_rows"), ("colour", "sheet")])
def test_an_unknown_option_names_the_right_one(option, remedy):
    with pytest.raises(DataError, match=f"{option}.*{remedy}"):
        reading(CLEAN, **{option: 1})


@pytest.mark.parametrize("note", ["x", '"two\nlines"', ' "padded"'])
@pytest.mark.parametrize("empty", ["", ",", "# later"])
def test_answers_line_up_with_the_files_rows(note, empty):
    result = reading(f"Title\n\nn,note\n{empty}\n1,{note}\n{empty}\n{empty}\n2,y\n3,y\n4,y\n5,y\n\n")
    assert contents(result.lined_up(result.table))["n"] == [None, 1, None, None, 2, 3, 4, 5]


def test_sources(tmp_path):
    path = tmp_path / "table.xlsx"
    path.write_bytes(CLEAN.encode())
    with path.open("rb") as opened:
        assert contents(read_table(path)) == contents(read_table(opened)) == contents(read_table(opened)) == EXPECTED
    for source in (tmp_path / "absent.csv", tmp_path, io.StringIO(CLEAN)):
        with pytest.raises(DataError):
            read(source)


@pytest.mark.parametrize(("limit", "value"), [("MAX_FILE_BYTES", 20), ("MAX_COLUMNS", 2), ("MAX_CELLS", 11)])
def test_limits(limit, value, monkeypatch):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(DataError, match="limit"):
        reading(CLEAN)


def test_a_vast_quoted_cell_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINE_BYTES", 100)
    with pytest.raises(DataError, match="cell is longer"):
        reading('a,b\n1,"' + "x\n" * 99 + '"\n')


def test_options_are_hashable():
    assert len({ReadOptions(kinds={"a": "date"}, missing=["x"]), ReadOptions(kinds={"a": "date"}, missing="x")}) == 1
