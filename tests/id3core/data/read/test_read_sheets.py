"""What a workbook holds besides plain cells, and files that are far larger than they look."""

import datetime
import io
import json
import subprocess
import sys
import zipfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from saved_files import contents, reading, saved, values, workbook
from saved_ods import ods, ods_row

from id3core import limits
from id3core.data.read import read
from id3core.data.read.formats import parquet
from id3core.errors import DataError

ROWS = [["size", "kind"], [1, "a"], [2, "b"], [3, "a"]]


ODS_ROWS = [ods_row(*row) for row in ROWS]
ODS_GAP = ods_row(how=' table:number-rows-repeated="1048000"', gap=90)


def with_stated_size(book, size):
    buffer = io.BytesIO()
    with zipfile.ZipFile(saved(book)) as source, zipfile.ZipFile(buffer, "w") as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(book.worksheets[0].dimensions.encode(), size))
    return buffer.getvalue()


def test_a_stray_cell_is_refused_and_python_lives_on(tmp_path):
    book = workbook(("S", ROWS))
    book["S"]["AF1048576"] = "x"
    files = [ods(*ODS_ROWS, ODS_GAP, ods_row("x", gap=89)), saved(book).getvalue(), with_stated_size(book, b"A1:B4")]
    for number, content in enumerate(files):
        (tmp_path / str(number)).write_bytes(content)
    script = (
        "import sys, id3core\nfor path in sys.argv[1:]:\n"
        " try: id3core.read_table(path)\n except id3core.DataError as error: print(error)"
    )
    done = subprocess.run([sys.executable, "-c", script, *tmp_path.iterdir()], capture_output=True, text=True)
    assert done.returncode == 0
    assert done.stdout.count("as far as row 1,048,") == 3


def test_empty_rows_after_an_ods_table_do_not_count():
    assert values(ods(*ODS_ROWS, ODS_GAP)) == {"size": [1, 2, 3], "kind": ["a", "b", "a"]}


def test_times_and_durations_are_written_in_hours():
    spans = [datetime.timedelta(hours=38, minutes=12), datetime.timedelta(seconds=61), datetime.timedelta(hours=-1)]
    rows = [["at", "spent"], *zip([datetime.time(8, 5), datetime.time(13, 0, 9), None], spans, strict=True)]
    cells = contents(read(saved(workbook(("S", rows)))).cells())
    assert cells == {"at": ["08:05:00", "13:00:09", ""], "spent": ["38:12:00", "0:01:01", "-1:00:00"]}


def test_a_name_merged_down_over_two_header_rows():
    top = [["No", "Weather", None, "Play"], [None, "Sky", "Wind", None]]
    book = workbook(
        ("S", top + [[n, "sun" if n % 2 else "rain", n * 1.5, "yes" if n % 3 else "no"] for n in range(12)])
    )
    for cells in ("A1:A2", "B1:C1", "D1:D2"):
        book["S"].merge_cells(cells)
    assert list(read(saved(book)).table) == ["No", "Sky", "Wind", "Play"]


def test_errors_formulas_and_hidden_parts_are_noted_for_their_own_sheet():
    book = workbook(("Clean", ROWS), ("Odd", [*ROWS, ["#DIV/0!", "b"], ["=A2*2", "a"]]))
    book["Odd"].row_dimensions[3].hidden = book["Odd"].column_dimensions["B"].hidden = True
    result = read(saved(book), sheet="Odd")
    assert contents(result.table)["size"] == [1, 2, 3, None, None]
    for words in ("hidden rows", "hidden columns", "no stored value", "#DIV/0! are missing (row 5)"):
        assert sum(words in note for note in result.notes) == 1
    assert read(saved(book), sheet="Clean").notes == []


def test_hidden_parts_of_an_ods_sheet_are_noted():
    hidden = ' table:visibility="collapse"'
    notes = reading(ods(*ODS_ROWS, ods_row(4, "b", how=hidden), columns=f"<table:table-column{hidden}/>")).notes
    assert ["hidden rows" in notes[0], "hidden columns" in notes[1]] == [True, True]


def test_many_constant_parquet_columns_are_never_unpacked(monkeypatch):
    monkeypatch.setattr(parquet, "_MOST_CONSTANT_CELLS", 150)
    columns = {"a": [7] * 100, "b": ["x"] * 100, "gap": [7] * 99 + [None], "y": np.arange(100) // 50}
    pq.write_table(pa.table(columns), buffer := io.BytesIO(), row_group_size=50)
    result = read(buffer)
    assert list(result.table) == ["gap", "y"]
    assert "“a” and “b”" in result.notes[0]
    few = read(buffer, max_rows=60).table
    assert list(few) == list(read(buffer, like=few).table) == [*columns]


def test_a_sparse_arff_file_past_the_limit_is_refused_before_its_rows_are_read():
    header = "".join(f"@attribute a{n} real\n" for n in range(10_000))
    with pytest.raises(DataError, match="300,000,000 cells"):
        reading(f"@relation r\n{header}@data\n" + "{99999 1}\n" * 30_000)


def test_a_giant_line_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINE_BYTES", 100)
    assert len(reading("a,b\n" + f"1,{'x' * 97}\n" * 9).table) == 9
    with pytest.raises(DataError, match="Line 3 is longer"):
        reading(f"a,b\n1,y\n1,{'x' * 98}\n2,y\n")


def test_a_giant_cell_is_refused_in_any_format(monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINE_BYTES", 100)
    notes = ["a", "b"] * 300 + ["x" * 101]
    pq.write_table(pa.table({"note": notes}), stored := io.BytesIO())
    records = io.BytesIO(json.dumps([{"note": note} for note in notes]).encode())
    for source in (stored, records, saved(workbook(("S", zip(notes)))), saved(workbook(("S", zip(notes[-5:]))))):
        with pytest.raises(DataError, match="cell is longer"):
            read(source)


def test_a_merged_cell_fills_its_rows_in_an_ods_file_too():
    merged = ods_row("a", "1", gap=2).replace("cell office", 'cell table:number-rows-spanned="2" office', 1)
    empty = ods_row(how=' table:number-rows-repeated="3"')
    data = ods(empty, ods_row("group", "n", gap=2), merged, ods_row("2", gap=3), ods_row("b", "3", gap=2))
    assert read(io.BytesIO(data)).table.group.tolist() == ["a", "a", "b"]
