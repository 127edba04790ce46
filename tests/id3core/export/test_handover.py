"""The findings, and the workbook that carries them. The report's page is tested in a browser, with the explorer."""

import io
import shutil
import subprocess
import sys
import zipfile
from html import escape

import openpyxl
import pandas as pd
import pytest
from amount_trees import amount_table
from explorer_cases import HOSTILE_TEXTS, many_class_model, noise, postcode_model, risk_model, risk_table
from PIL import Image

import id3core
from id3core.draw import picture_fonts
from id3core.export.handover import handover_of
from id3core.export.handover.findings import findings
from id3core.export.report import to_html
from id3core.export.summary_workbook import summary_workbook

# openpyxl does not know how to keep the bars in the cells of rates.
pytestmark = pytest.mark.filterwarnings("ignore:.*extension is not supported")


def sentences(model, test=None):
    return [sentence for _, own in findings(handover_of(model.fitted, test=test)) for sentence in own]


def opened(model, **options):
    return openpyxl.load_workbook(io.BytesIO(summary_workbook(model.fitted, **options)))


def texts(sheet):
    return [cell.value for row in sheet for cell in row if isinstance(cell.value, str)]


def test_the_findings_have_the_figures_of_the_training_and_the_test_rows():
    found = " ".join(sentences(risk_model(), risk_table(monthly=40, yearly=10)))
    assert "25.0% of the training rows have left = Yes" in found
    assert (
        "47.0% where plan = monthly. That is 1.9 times the overall rate, in 100 rows. It is 40.0% in the 100" in found
    )
    assert "only 3.0% where plan = yearly (100 rows). It is 10.0%" in found
    assert "On the test rows, the column that matters most is plan, with 100% of" in found
    # A fifth of the rows is 40 of the 100 monthly ones, which hold 40 of 50 cases, and in training 47 of 50.
    assert "top fifth of the test rows holds 32.0%" in found
    assert "In the training rows it holds 37.6%" in found


def test_without_test_rows_nothing_is_claimed_of_them():
    found = sentences(risk_model())
    assert [sentence for sentence in found if "test" in sentence] == []
    assert "These figures come from the training rows, so expect less on new ones." in found


def test_test_rows_do_not_change_the_order_of_the_segments():
    listing = handover_of(risk_model().fitted, test=risk_table(monthly=10, yearly=30)).segments(10)
    columns = {column.heading: column.values for column in listing.columns}
    assert columns["Segment"] == ["plan = monthly", "plan = yearly"]
    assert (columns["Test rate"], columns["Found so far"]) == ([0.1, 0.3], [0.25, 1])


def columns_of(listing):
    return {column.heading: column.values for column in listing.columns}


def test_the_segments_hold_every_test_row_and_the_costs():
    test = pd.concat([risk_table(monthly=40, yearly=10), risk_table()[:3].assign(plan="trial", left="Yes")])
    run = id3core.run_plan(
        id3core.Plan("left", id3core.Settings(max_depth=1, post_prune=False), costs=(5, 1)), risk_table(), test
    )
    listing = handover_of(run.model.fitted, test=test).segments(10)
    columns = columns_of(listing)
    assert columns["Segment"] == ["plan = monthly", "no branch for this plan", "plan = yearly"]
    assert (columns["Test rows"], columns["Training rows"]) == ([100, 3, 100], [100, 0, 100])
    assert columns["Found so far"] == pytest.approx([40 / 53, 43 / 53, 1])
    # The fallback's 25% reaches the cut-off of a sixth.
    assert "finds 43 cases, misses 10, raises 60 false alarms" in listing.notes[-2]
    assert listing.notes[-1].endswith("the total cost is 110.")
    assert handover_of(run.model.with_answers(costs=(6, 1)).fitted, test=test).outcomes()[-1].endswith("is 120.")


def test_the_runs_own_verdict_stands_in_both(no_picture):
    table = noise(400).assign(leak=lambda rows: rows["y"] + "!")
    run = id3core.run_plan(id3core.Plan("y"), table)
    assert run.verdict.kind == "doubtful"
    assert escape(run.verdict.sentence) in run.model.to_html(test=run.parts.test)
    assert run.verdict.sentence in texts(opened(run.model, test=run.parts.test)["Summary"])


def test_rows_that_were_trained_on_are_not_called_test_rows():
    run = id3core.run_plan(id3core.Plan("y"), noise(400))
    handover = handover_of(run.model.fitted, test=run.parts.train)
    assert handover.verdict.kind == "untested"
    assert "test" not in " ".join([handover.subtitle, *sentences(run.model, run.parts.train)])


def test_an_amount_is_given_in_its_own_unit(no_picture):
    text = amount_table().assign(y=lambda rows: rows["y"].map("${:,.0f}".format)).to_csv(index=False)
    table = id3core.read_table(io.BytesIO(text.encode()))
    model, test = id3core.train(table[:200], "y", method="cart", max_leaves=6), table[200:]
    handover, errors = handover_of(model.fitted, test=test), model.predict(test) - test["y"]
    guessing = ((test["y"] - table["y"][:200].mean()) ** 2).mean() ** 0.5
    typical, r2 = (errors**2).mean() ** 0.5, 1 - (errors**2).mean() / test["y"].var(ddof=0)
    assert [text for _, text in handover.figures()] == [f"${typical:,.0f}", f"${guessing:,.0f}", f"{r2:.3f}", "6"]
    by_answer = test["y"].groupby(model.predict(test)).mean().sort_index(ascending=False)
    columns = columns_of(handover.segments(10))
    assert columns["Mean"] == pytest.approx(by_answer.index.tolist())
    assert columns["Test mean"] == pytest.approx(by_answer.tolist())
    assert f'<td class="number">${by_answer.iloc[0]:,.0f}</td>' in model.to_html(test=test)
    assert opened(model, test=test)["Segments"]["D4"].number_format == "\\$#,##0"


def test_no_dot_of_predicted_against_actual_is_one_row():
    table, test = amount_table(), amount_table(24, seed=1)
    model = id3core.train(table, "y", method="cart", post_prune=False)
    dots = handover_of(model.fitted, test=test).chart().series[-1]
    assert 1 < len(dots.y) <= 24 // 5
    assert not set(dots.y) & set(test["y"])


def test_a_tiny_pure_leaf_is_not_a_finding():
    table = pd.concat([risk_table(), pd.DataFrame({"plan": ["trial"], "shoe": ["a"], "left": ["Yes"]})])
    found = " ".join(sentences(id3core.train(table, "left", max_depth=1, post_prune=False)))
    assert "trial" not in found
    assert "Segments with under 1% of the rows" in found


CASES = {
    "shared and weighted": lambda: (
        id3core.train(noise(300).mask(lambda t: t == "a"), "y", method="c4.5", class_weight="balanced"),
        noise(99, seed=1),
    ),
    "extra rows": lambda: (id3core.train(noise(99), "y", extra_rows=500, positive="class 1"), noise(99, seed=1)),
    "one leaf": lambda: (id3core.train(risk_table(), "left", max_depth=0), risk_table()),
    "one class": lambda: (id3core.train(risk_table(0, 0), "left"), risk_table(0, 0)),
    "no test case": lambda: (risk_model(), risk_table(0, 0)),
    "new values": lambda: (risk_model(), risk_table().assign(plan="other")),
    "one against the rest": lambda: (id3core.train(noise(300, 4), "y", positive="class 2"), noise(99, 4, seed=1)),
    "an amount": lambda: (id3core.train(amount_table(), "y"), amount_table(99, seed=1).replace("hills", "moon")),
    "an amount, untested": lambda: (id3core.train(amount_table(), "y", shrinkage=20), None),
    "one amount": lambda: (id3core.train(amount_table().assign(y=2.5), "y", target_kind="amount"), amount_table(3)),
    "postcodes": lambda: (postcode_model(), None),
    "many classes": lambda: (many_class_model(), None),
}


@pytest.fixture
def no_picture(monkeypatch):
    """Drawing one takes most of a workbook's time."""
    dot = io.BytesIO()
    Image.new("L", (1, 1)).save(dot, "png")
    monkeypatch.setattr("id3core.export.summary_workbook.render", lambda *_, **__: dot.getvalue())


@pytest.mark.parametrize("case", CASES)
def test_the_report_and_the_workbook_say_the_same(case, no_picture):
    model, test = CASES[case]()
    found, page = sentences(model, test), to_html(model.fitted, test=test)
    assert "nan" not in " ".join(found)
    assert all(escape(sentence) in page for sentence in found)
    assert set(found) <= set(texts(opened(model, test=test)["Summary"]))
    assert page.index(escape(found[0])) < page.index('class="plot"') < page.index("How the tree was grown")
    assert len(page) < 2_000_000


def test_to_excel_needs_only_a_path(tmp_path):
    risk_model().to_excel(tmp_path / "tree.xlsx")
    book = openpyxl.load_workbook(tmp_path / "tree.xlsx")
    assert book.sheetnames == [
        "Summary",
        "Predict",
        "Predict data",
        "Tree",
        "Segments",
        "Rules",
        "Settings",
        "Chart data",
    ]
    assert (len(book["Tree"]._images), len(book["Summary"]._charts)) == (1, 2)
    assert list(book["Segments"].values)[3][:5] == (1, "plan = monthly", 100, 0.47, 1.88)


def hostile_workbook():
    plain = [text for text in HOSTILE_TEXTS if text.isascii()]  # which need no font
    table = pd.DataFrame({"=2+2": plain, "=3+3": plain})
    model = id3core.train(table, "=3+3", features=["=2+2"], post_prune=False, positive="=1+1")
    return summary_workbook(model.fitted, title="=4+4", test=table)


def test_users_text_stays_text():
    content = hostile_workbook()
    book = openpyxl.load_workbook(io.BytesIO(content))
    cells = [cell for sheet in book if "Predict" not in sheet.title for row in sheet for cell in row]
    assert not [cell for cell in cells if cell.data_type in "fe" or cell.hyperlink]
    assert book["Summary"]["A1"].value == "=4+4"
    assert {"=1+1", "{=A1}", "007", "#N/A", "<r><t>x</t></r>"} <= set(texts(book["Rules"]))
    with zipfile.ZipFile(io.BytesIO(content)) as parts:
        charts = b"".join(parts.read(name) for name in parts.namelist() if "/charts/" in name)
    assert charts.count(b"<c:f>") == charts.count(b"<c:f>'Chart data'!") > 0


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("libreoffice"), reason="needs LibreOffice")
def test_libreoffice_runs_none_of_it(tmp_path):
    (tmp_path / "tree.xlsx").write_bytes(hostile_workbook())
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["libreoffice", profile, "--headless", "--convert-to", "html", "tree.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=120)
    shown = (tmp_path / "tree.html").read_text(encoding="utf-8")
    assert all(f">{text}<" in shown for text in ("=4+4", "=1+1", "=2+2 = 007", "007"))


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere Graphviz uses the system's own fonts")
def test_a_picture_that_cannot_be_drawn_is_explained_in_its_place(monkeypatch):
    monkeypatch.setattr(picture_fonts, "SYSTEM_FONTS", ())
    with pytest.warns(id3core.DataWarning, match="Noto Sans Thai"):
        book = opened(id3core.train(risk_table().replace("monthly", "เดือน"), "left", post_prune=False))
    assert "Noto Sans Thai" in texts(book["Tree"])[1]
    assert "plan = เดือน" in " ".join(texts(book["Rules"]))
