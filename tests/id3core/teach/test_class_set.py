import io
import re
import zlib
from base64 import urlsafe_b64encode
from zipfile import ZipFile

import pandas as pd
import pytest

import id3core
from id3core import DataError, Exercise, class_set, make_exercises
from id3core.cli import main
from id3core.teach.links import packed, unpacked
from id3core.teach.methods import METHODS

ADDRESS = "https://trees.example/class"


def key_of(archive):
    return pd.read_excel(io.BytesIO(archive.read("answer-key.xlsx")), None, engine="calamine")


@pytest.mark.parametrize("method", METHODS)
def test_the_sheet_the_table_the_link_and_the_key_agree(method):
    exercises = make_exercises(2, method=method, numeric=1, gaps=True)
    archive = ZipFile(io.BytesIO(class_set(exercises, f"{ADDRESS}?sample=iris")))
    key = key_of(archive)
    for exercise, (_, answer) in zip(exercises, key["Answers"].iterrows(), strict=True):
        name, tree = f"exercise-{exercise.number}", exercise.model.to_text()
        table = id3core.read_table(io.BytesIO(archive.read(f"tables/{name}.csv")))
        assert id3core.train(table, exercise.target, **exercise.settings).to_text() == answer["Tree"] == tree
        sheet = archive.read(f"sheets/{name}.html").decode()
        address, _, code = re.search('href="(.*?)"', sheet)[1].partition("?exercise=")
        assert (address, unpacked(code).model.to_text(), key["Links"]["Link"][exercise.number - 1].endswith(code)) == (
            ADDRESS,
            tree,
            True,
        )
        assert "for practice" in sheet and "Step 1" not in sheet and "A ? is an unknown value" in sheet
        assert "Step 1" in archive.read(f"solutions/{name}.html").decode()
    assert archive.read("all-sheets.html").decode().count('class="sheet"') == 2
    assert (key["Figures"]["Chosen"] == "chosen").sum() == sum(
        one.model.fitted.tree.is_split.sum() for one in exercises
    )


def test_a_teachers_text_stays_text():
    table = pd.DataFrame({"<i>shop": ["=1+1", "=1+1", "<b>", "<b>"], "y": ["@a", "@a", "<u>", "<u>"]})
    archive = ZipFile(io.BytesIO(class_set([Exercise.of(table, "y")])))
    pages = "".join(archive.read(name).decode() for name in archive.namelist() if name.endswith(".html"))
    assert "&lt;i&gt;shop" in pages and not any(tag in pages for tag in ("<i>", "<b>", "<u>"))
    assert b"'=1+1" in archive.read("tables/exercise-1.csv")
    assert key_of(archive)["Leaves"]["Answer"].tolist() == ["<u>", "@a"]


def test_a_link_holds_every_kind_of_cell():
    table = pd.DataFrame({"x": [0.1, None, 1e300, -4], "色": ["NA", None, "007", "é"], "y": [0, 1, 1, 0]})
    table["day"] = pd.to_datetime(["2024-01-31", None, "1999-12-31", "2024-03-01"])
    table["took"] = pd.to_timedelta([1, 2, None, 4], "h")
    exercise = Exercise.of(table, "y", "cart", ["x", "色", "day", "took"])
    assert unpacked(packed(exercise)).table.equals(exercise.table)


def test_a_damaged_link_is_refused():
    whole = packed(make_exercises()[0])
    records = [b"[1]", b"{}", b'[1,"id3","y","",1,[]]', b'[1,"id3","y","",1,[["y","colour",[1]]]]', b" " * 2_000_000]
    for code in ["", "é", whole[:-9], *(urlsafe_b64encode(zlib.compress(record)).decode() for record in records)]:
        with pytest.raises(DataError, match="whole exercise"):
            unpacked(code)


def test_the_command_writes_the_librarys_set(tmp_path, capsys):
    path = tmp_path / "set.zip"
    assert main(["exercises", "3", "--method", "cart", "--seed", "2", "--rows", "10", "-o", str(path)]) == 0
    assert "for practice" in capsys.readouterr().out
    trees = [exercise.model.to_text() for exercise in make_exercises(3, method="cart", seed=2, rows=10)]
    assert key_of(ZipFile(path))["Answers"]["Tree"].tolist() == trees
    before = path.read_bytes()
    for wrong in (["--address", "trees.example"], ["--rows", "30"], ["--target", "y"]):
        assert main(["exercises", "3", "-o", str(path), *wrong]) == 1
    assert path.read_bytes() == before


def test_a_table_with_times():
    table = pd.DataFrame({"wait": pd.to_timedelta([5, 20, 35, 50], "min"), "left": ["no", "no", "yes", "yes"]})
    archive = ZipFile(io.BytesIO(class_set([Exercise.of(table, "left")])))
    assert "00:35" in archive.read("tables/exercise-1.csv").decode()
