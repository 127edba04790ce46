"""What SPSS, Stata and SAS files mean by their numbers."""

import io
import struct
import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from saved_files import contents, reading

import id3core
from id3core.data.read import ReadOptions
from id3core.data.read.formats.archives import unpacked

SPSS_2020 = (pd.Timestamp("2020-04-01").as_unit("s") - pd.Timestamp("1582-10-14").as_unit("s")).total_seconds()
DAYS_2020 = (pd.Timestamp("2020-04-01") - pd.Timestamp("1960-01-01")).days
WRITERS = {"sav": pyreadstat.write_sav, "dta": pyreadstat.write_dta, "xpt": pyreadstat.write_xport}


@pytest.fixture
def written(tmp_path):
    def write(ending, table, **how):
        WRITERS[ending](pd.DataFrame(table), tmp_path / "table", **how)
        return (tmp_path / "table").read_bytes()

    return write


@pytest.mark.parametrize(
    ("ending", "display", "number"),
    [
        *(("sav", display, SPSS_2020) for display in ("DATE11", "MOYR8", "QYR8", "WKYR10", "DATETIME20")),
        *(("xpt", display, DAYS_2020) for display in ("DATE9.", "MONYY7.", "YYQ6.", "DDMMYYP10.")),
        ("xpt", "DATETIME20.", DAYS_2020 * 86_400),
        ("dta", "%tdDD/NN/CCYY", DAYS_2020),
        ("dta", "%tcCCYY-NN-DD_HH:MM", DAYS_2020 * 86_400_000),
        ("dta", "%tC", DAYS_2020 * 86_400_000 + 27_000),
        ("dta", "%tw", 60 * 52 + 13),
        ("dta", "%tm", 60 * 12 + 3),
        ("dta", "%tq", 60 * 4 + 1),
    ],
)
def test_dates(written, ending, display, number):
    data = written(ending, {"x": [number, np.nan], "y": ["a", "b"]}, variable_format={"x": display})
    assert contents(reading(data).table)["x"] == [pd.Timestamp("2020-04-01"), None]


@pytest.mark.parametrize(
    ("ending", "display", "hour"),
    [("sav", "TIME8", 3600), ("sav", "DTIME11", 3600), ("xpt", "TIME8.", 3600), ("dta", "%tcHH:MM:SS", 3_600_000)],
)
def test_durations_stay_whole(written, ending, display, hour):
    hours = [26, -1, 0.5]
    data = written(ending, {"x": np.multiply(hours, hour)}, variable_format={"x": display})
    assert reading(data).table.x.tolist() == [pd.Timedelta(hours=each) for each in hours]


def test_single_precision_is_the_decimal_that_was_typed(tmp_path):
    pd.DataFrame({"x": np.float32([4.7, 5.1, np.nan])}).to_stata(tmp_path / "x.dta", write_index=False)
    assert contents(id3core.read_table(tmp_path / "x.dta")) == {"x": [4.7, 5.1, None]}


@pytest.mark.parametrize(("width", "slot"), [(3, 2), (20, 4), (300, 39)])
def test_the_weight_variable_is_named_and_left_out(written, width, slot):
    table = {"offer": ["a" * width, "b"] * 10, "n": [90.0, 10] * 10, "y": ["no", "yes"] * 10}
    data = bytearray(written("sav", table))
    struct.pack_into("<i", data, 76, slot)
    result = reading(bytes(data))
    assert "“n” is the file's weight variable" in result.notes[0]
    with pytest.warns(id3core.DataWarning, match="weight variable"):
        assert "n" not in id3core.train(result.table, "y").fitted.schema.features
    assert id3core.train(result.table, "y", weights="n").rules()["rows"].sum() == 1000


def test_pythons_names_for_encodings(written):
    data = written("sav", {"town": ["Cafe"]}).replace(b"Cafe", b"Caf\xe9")
    assert contents(reading(data, encoding="latin-1").table) == {"town": ["Café"]}


def test_sas_labels_are_found_whatever_the_case_of_their_name():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("TABLE.SAS7BDAT", b"rows")
        archive.writestr("FORMATS.SAS7BCAT", b"labels")
    with unpacked(buffer, ReadOptions()) as member:
        assert (member.whole(), member.catalog) == (b"rows", b"labels")
