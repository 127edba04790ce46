import io
import os
import subprocess
import sys
import zipfile

import openpyxl
import pandas as pd
import pytest
from app_testing import downloaded, labelled, opened, upload, view
from dashboard import ROOT
from explorer_cases import risk_table
from PIL import Image

from id3app.views import run_code
from id3core import DataError


def test_values_typed_without_enter_reach_each_download(visitors):
    app = visitors("?sample=play_tennis")
    app.tab("Export")
    app.type("Table name", "games", enter=False)
    assert b'"games"' in app.download("Download tree.sql")

    usual = Image.open(io.BytesIO(app.download("Download the PNG"))).height
    app.type("Node size in pixels", "160", enter=False)
    assert Image.open(io.BytesIO(app.download("Download the PNG"))).height == pytest.approx(2 * usual, rel=0.02)

    app.type("Title", "When we play", enter=False)
    assert b"<h1>When we play</h1>" in app.download("Download the report")
    app.type("Title", "=When we stay in", enter=False)
    book = openpyxl.load_workbook(io.BytesIO(app.download("Download the workbook")))
    assert book["Summary"]["A1"].value == "=When we stay in"


def test_the_top_fifth_of_the_rows_can_be_taken_away(visitors):
    app = visitors()
    app.upload("Upload a table", ("plans.csv", risk_table(80, 10).to_csv(index=False).encode()))
    app.tab("Export")
    app.click("The likeliest rows of this table")
    listed = pd.read_csv(io.BytesIO(app.download("Download the list")))
    assert listed["plan"].tolist() == ["monthly"] * 40


@pytest.fixture
def offered(monkeypatch):
    """The name and the maker of the last download of code that the page offered."""
    last = []
    monkeypatch.setattr(
        run_code, "download", lambda label, name, make, **how: last.__setitem__(slice(None), [name, make])
    )
    return last


def printed_by_the_script(folder):
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"}
    command = [sys.executable, run_code.SCRIPT]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True).stdout.decode()


def accuracy_on_screen(app):
    return f"On the test rows: accuracy {labelled(app.metric, 'Test accuracy').value}"


@pytest.mark.slow
def test_the_code_for_a_sample_comes_with_its_table_and_runs(offered, tmp_path):
    app = view(opened(sample="penguins"), "Export")
    name, make = offered
    assert name == "grow_tree.zip"
    zipfile.ZipFile(io.BytesIO(make())).extractall(tmp_path)
    assert accuracy_on_screen(app) in printed_by_the_script(tmp_path)


@pytest.mark.slow
def test_the_code_for_an_upload_runs_beside_the_visitors_file(offered, tmp_path):
    table = risk_table(80, 10)
    app = view(upload(opened(), "o'ur plans.csv", table), "Export")
    name, make = offered
    (tmp_path / name).write_text(make(), encoding="utf-8")
    table.to_csv(tmp_path / "o'ur plans.csv", index=False)
    assert accuracy_on_screen(app) in printed_by_the_script(tmp_path)


def test_a_workbooks_warning_goes_to_the_visitor_and_not_to_the_log(monkeypatch, recwarn):
    def lacks_a_font(*_, **__):
        raise DataError("No font has 晴.")

    monkeypatch.setattr("id3core.export.summary_workbook.render", lacks_a_font)
    app = view(opened(sample="play_tennis"), "Export")
    assert downloaded(app, "Download the workbook").startswith(b"PK")
    assert "晴" in app.warning[0].value
    assert not any("晴" in str(warning.message) for warning in recwarn)


def test_what_sql_cannot_read_is_named():
    days = pd.date_range("2024-01-01", periods=30).strftime("%d %B %Y")
    app = upload(opened(), "days.csv", pd.DataFrame({"joined": [*days] * 2, "class": (["a"] * 15 + ["b"] * 15) * 2}))
    assert any("joined" in warning.value and "NULL" in warning.value for warning in view(app, "Export").warning)
