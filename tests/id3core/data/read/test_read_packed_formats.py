"""Archives, JSON, SPSS, Stata and SAS."""

import bz2
import datetime
import gzip
import io
import json
import lzma
import tarfile
import zipfile

import pandas as pd
import pyreadstat
import pytest
from saved_files import contents, file, reading, saved, values, workbook

import id3core
from id3core import limits
from id3core.data.read import read
from id3core.errors import DataError

CSV = "size,kind\n1.5,é\n2,b\n".encode()
TABLE = {"size": [1.5, 2], "kind": ["é", "b"]}
RECORDS = [{"size": 1.5, "kind": "é"}, {"size": 2, "kind": "b"}]


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.fixture
def written(tmp_path):
    def write(how, table, **more):
        getattr(pyreadstat, f"write_{how}")(pd.DataFrame(table), tmp_path / "table", **more)
        return (tmp_path / "table").read_bytes()

    return write


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, lambda data: zipped({"a/t.csv": data})])
def test_a_packed_table_reads_like_the_plain_one(pack, monkeypatch):
    book = saved(workbook(("S", [["size", "kind"], [1.5, "é"], [2, "b"]]))).getvalue()
    for inside in (CSV, book, json.dumps(RECORDS).encode()):
        assert values(pack(inside)) == TABLE
    assert contents(reading(pack(CSV)).cells())["size"] == ["1.5", "2"]
    with pytest.raises(DataError, match="damaged"):
        reading(pack(CSV)[:-12])
    with pytest.raises(DataError, match="inside an archive"):
        reading(pack(pack(CSV)))
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(DataError, match="unpacks"):
        reading(pack(CSV + b"2,b\n" * 300))


def test_an_archive_opens_its_largest_table_and_names_the_others():
    beside = dict.fromkeys(["README", "__MACOSX/._train.csv", "train.names", "paper.pdf"], "words " * 100)
    archive = zipped({"test.csv": "size\n7\n", "train.csv": CSV, **beside})
    result = reading(archive)
    assert contents(result.table) == values(archive, **vars(result.options)) == TABLE
    assert result.sheets == ["test.csv", "train.csv"]
    assert "“train.csv”" in result.summary and "“test.csv”" in result.notes[-1]
    assert values(archive, sheet="test.csv") == values(archive, sheet=0) == {"size": [7]}
    with pytest.raises(DataError, match="Choose from “test"):
        reading(archive, sheet="other.csv")


def test_a_document_or_a_tar_file_is_no_table():
    with tarfile.open(fileobj=(tar := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("empty.csv"))
    for content in (tar.getvalue(), zipped({"[Content_Types].xml": "<a/>"}), zipped({"README.md": "Hello"})):
        with pytest.raises(DataError, match="not a table"):
            reading(content)


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS, indent=1),
        "\n".join(map(json.dumps, RECORDS)) + "\n",
        json.dumps({"count": 2, "links": [{"next": None}], "results": RECORDS}),
        json.dumps(RECORDS, ensure_ascii=False).encode("utf-8-sig"),
        json.dumps(RECORDS, ensure_ascii=False).encode("utf-16"),
    ],
    ids=range(5),
)
def test_json_records(content):
    assert values(content) == TABLE
    assert values(content, max_rows=1) == {"size": [1.5], "kind": ["é"]}


def test_json_cells_keep_their_meaning():
    first = {"n": 1.234, "code": "007", "ok": True, "long": 2**60 + 1, "home": {"city": "Oslo"}, "tags": [1]}
    result = reading(json.dumps([first, {"n": None, "code": "12", "ok": False, "long": 2**60, "late": 3}]))
    assert contents(result.table) == {
        "n": [1.234, None],
        "code": ["007", "12"],
        "ok": ["True", "False"],
        "long": [str(2**60 + 1), str(2**60)],
        "home.city": ["Oslo", None],
        "late": [None, 3],
    }
    assert "“tags”" in result.notes[0]


def test_json_that_is_no_table(tennis):
    model = id3core.train(tennis, tennis.columns[-1]).to_json()
    for text, cause in [
        (model, "saved model"),
        ('[{"a": 1},\n{"a" 2}]', "line 2"),
        ('{"a": [1], "b": [1, 2]}', "no list"),
    ]:
        with pytest.raises(DataError, match=cause):
            reading(text)
    with pytest.raises(DataError, match="JSON"):
        reading("[" * 100_000)


@pytest.mark.parametrize("how", ["sav", "dta", "xport"])
def test_a_statistics_program_s_file(how, written, monkeypatch):
    table = {"size": [1.5, None, 3], "code": ["007", "", "12"], "day": [datetime.date(2024, 1, 31), None, None]}
    content = written(how, table)
    day = datetime.datetime(2024, 1, 31)
    assert values(content) == {"size": [1.5, None, 3], "code": ["007", None, "12"], "day": [day, None, None]}
    assert values(content, max_rows=1)["size"] == [1.5]
    with pytest.raises(DataError, match="cannot be read"):
        reading(content[:170])
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 30)
    with pytest.raises(DataError, match="unpacks"):
        reading(content)


@pytest.mark.parametrize("how", ["sav", "dta"])
def test_value_labels(how, written):
    labels = {"plan": {1: "Basic", 2: "Pro"}, "mood": {1: "Low", 7: "High"}, "job": {1: "Other", 2: "Other", 3: "Cook"}}
    table = {"plan": [2, 1, None], "mood": [1, 4, 7], "job": [1, 2, 3]}
    result = reading(written(how, table, variable_value_labels=labels))
    expected = {"plan": ["Pro", "Basic", None], "mood": [1, 4, 7], "job": ["Other (1)", "Other (2)", "Cook"]}
    assert contents(result.table) == expected
    assert "“mood”" in result.notes[0]
    # In this file every mood has a label, and one plan has none.
    second = written(how, {"plan": [1, 3], "mood": [1, 7], "job": [3, 3]}, variable_value_labels=labels)
    assert values(second, like=result.table) == {"plan": ["Basic", "3"], "mood": [1, 7], "job": ["Cook", "Cook"]}


def test_what_spss_declares_missing_is_a_gap(written):
    content = written("sav", {"age": [31, 99]}, missing_ranges={"age": [99]}, row_compress=True)
    assert values(content) == {"age": [31, None]}


def test_a_sas_data_set(written):
    assert contents(read(file(written("sas7bdat", TABLE))).table) == TABLE


def test_an_ordinal_spss_column_keeps_the_order_of_its_codes(written):
    about = {
        "variable_value_labels": {"mood": {1: "Low", 2: "Fair", 3: "High"}},
        "variable_measure": {"mood": "ordinal"},
    }
    mood = reading(written("sav", {"mood": [3, 1, 2]}, **about)).table["mood"]
    assert mood.cat.ordered and list(mood.cat.categories) == ["Low", "Fair", "High"]
