"""A random sample of a whole file, read in pieces."""

import gzip
import io
import tracemalloc
import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from saved_files import contents, file, reading, saved, workbook

import id3core
from id3core import DataError, limits
from id3core.data.read import sampling
from id3core.data.read.formats import statistics

N_ROWS = 600
TABLE = pd.DataFrame({"n": np.arange(N_ROWS), "town": ["hill"] * 590 + ["Köln"] * 10, "y": np.repeat(["a", "b"], 300)})
TEXT = TABLE.to_csv(index=False)
DRAWN = np.sort(np.random.default_rng(3).random(N_ROWS).argsort()[:100])


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(sampling, "PIECE_BYTES", 1500)
    monkeypatch.setattr(statistics, "_CELLS_IN_PIECE", 450)


def zipped(text):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("./data.csv", text)
    return buffer.getvalue()


def as_sav(folder):
    pyreadstat.write_sav(TABLE, folder / "table.sav")
    return (folder / "table.sav").read_bytes()


ARFF = "@relation t\n@attribute n numeric\n@attribute town string\n@attribute y {a,b}\n@data\n"
FORMATS = {
    "csv": lambda _: TEXT,
    "untidy csv": lambda _: "A title\n\n" + TEXT.replace("\n300,", "\n\nn,town,y\n300,") + "179700,Total,\n\n",
    "old line ends": lambda _: TEXT.replace("\n", "\r"),
    "UTF-16": lambda _: TEXT.replace("\n", "\r\n").encode("utf-16"),
    "cp1252": lambda _: TEXT.encode("cp1252"),
    "gzip": lambda _: gzip.compress(TEXT.encode()),
    "zip": lambda _: zipped(TEXT),
    "parquet": lambda _: TABLE.to_parquet(row_group_size=70),
    "JSON lines": lambda _: TABLE.to_json(orient="records", lines=True),
    "JSON": lambda _: TABLE.to_json(),
    "ARFF": lambda _: ARFF + TEXT.partition("\n")[2],
    "xlsx": lambda _: saved(workbook(("Sheet", [list(TABLE), *TABLE.to_numpy().tolist()]))).getvalue(),
    "sav": as_sav,
}


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_gives_the_rows_of_a_plain_draw(form, tmp_path):
    data = FORMATS[form](tmp_path)
    result = reading(data, sample_rows=100, sample_seed=3)
    assert contents(result.table) == contents(TABLE.iloc[DRAWN])
    assert result.rows.tolist() == reading(data).rows[DRAWN].tolist()
    assert "a random sample of 100 of the 600 rows" in result.summary
    assert result.cells()["n"].astype(float).tolist() == DRAWN.tolist()


@pytest.mark.parametrize("seed", range(6))
def test_quotes_and_line_ends_in_cells_do_not_mislead_the_pieces(seed):
    cells = ["plain", '"two\nlines, at least"', '"say ""hi""\n\n"', '5" disk'][: 3 + seed % 2]
    notes = np.random.default_rng(seed).choice(cells, N_ROWS)
    text = "n,note,y\n" + "".join(f"{at},{note},a\n" for at, note in enumerate(notes))
    whole, sampled = reading(text), reading(text, sample_rows=N_ROWS + 1)
    assert contents(sampled.table) == contents(whole.table)
    assert (sampled.rows.tolist(), sampled.summary) == (whole.rows.tolist(), whole.summary)


def test_a_fault_in_a_late_piece_names_its_line():
    with pytest.raises(DataError, match="Line 502 has 4 cells"):
        reading(TEXT.replace("\n500,", "\n500,more,"), sample_rows=10)
    with pytest.raises(DataError, match="Line 502 opens a quote"):
        reading(TEXT.replace("\n500,", '\n500,"'), sample_rows=10)


def test_a_file_past_the_limit_is_sampled_in_little_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1 << 20)
    monkeypatch.setattr(sampling, "PIECE_BYTES", 1 << 17)
    path = tmp_path / "large.csv"
    path.write_text("n,note\n" + "".join(f"{at},{'word' * 100}\n" for at in range(20_000)))
    with pytest.raises(DataError, match="sample_rows"):
        id3core.read(path)
    id3core.read(file(TEXT))  # so that imports are not counted
    tracemalloc.start()
    table = id3core.read_table(path, sample_rows=50)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(table) == 50 and table.n.max() > 15_000
    assert peak < path.stat().st_size / 3


def test_the_callers_file_stays_open_and_max_rows_is_another_thing():
    source = file(TEXT)
    id3core.read(source, sample_rows=5)
    assert not source.closed
    with pytest.raises(DataError, match="only one"):
        id3core.read(source, sample_rows=5, max_rows=5)


def test_another_table_below_is_not_drawn_from():
    result = reading(TEXT + "\nterm,error,p\n" + "fit,0.5,0.1\n" * 900, sample_rows=100, sample_seed=3)
    assert contents(result.table) == contents(TABLE.iloc[DRAWN])
    assert "ends at row 601" in result.losses[0]


def test_a_samples_answers_are_not_spread_over_the_files_rows():
    result = reading(TEXT, sample_rows=5)
    assert len(result.lined_up(result.table)) == 5
