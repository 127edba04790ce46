"""The workbook's Predict sheet, as LibreOffice recalculates it."""

import datetime
import io
import shutil
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pytest
from explorer_cases import HOSTILE_TEXTS, risk_model
from openpyxl.formula.translate import Translator
from saved_files import reading
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

import id3core
from id3core.export.sheets import predict
from id3core.export.sheets.predict import NO_ANSWER, add_predict_sheet
from id3core.export.summary_workbook import summary_workbook
from id3core.export.workbook import workbook_bytes

HEADING_ROW, N_ROWS = 5, 130  # more rows than come filled in
TOWNS = ["Aa", "aa", "a*", "007", "=1+1", 'say "hi"', "Köln"]
needs_libreoffice = pytest.mark.skipif(not shutil.which("libreoffice"), reason="needs LibreOffice")
pytestmark = pytest.mark.filterwarnings("ignore:.*extension is not supported")


def seeded_table(seed, n_rows):
    random = np.random.default_rng(seed)
    levels = random.integers(0, 40, (7, n_rows))
    table = pd.DataFrame(
        {
            "size": levels[0] / 10 - 1,
            "town": np.take(TOWNS, levels[1] % len(TOWNS)),
            "plan": np.take(["Basic", "Plus", "Top"], levels[2] % 3),
            "joined": pd.Timestamp("2024-01-01") + pd.to_timedelta(levels[3] * 7, "h"),
            "wait": pd.to_timedelta(levels[4] * 50, "min"),
            "member": (levels[5] > 20).astype(object),
        }
    )
    score = levels[[0, 3, 4, 5, 6]].sum(axis=0) + levels[1] % 7 % 2 * 25 + levels[2] % 3 * 15
    table = table.mask(random.random(table.shape) < 0.08)
    return table.assign(y=np.take(["low", "=mid", "high"], score.argsort().argsort() * 3 // n_rows), price=score * 10.5)


def rows_to_score(model, seed):
    """With gaps, new categories, other spellings, and values on the cuts."""
    random, rows = np.random.default_rng(seed), seeded_table(seed + 100, N_ROWS).astype(object)
    odd = {"town": ["AA", "ab", " Köln ", 7, "?"], "plan": ["PLUS", "top.", "Gold"], "size": ["NA", " "]}
    for column in model.fitted.used_columns:
        as_cell = {"date": pd.Timestamp, "time": pd.Timedelta}.get(column.kind)
        on_cuts = [as_cell(int(cut), unit="us") if as_cell else cut for cut in column.cuts]
        cells = on_cuts + odd.get(column.name, [])
        for row in random.choice(N_ROWS, 30 * bool(cells)):
            rows.loc[row, column.name] = cells[random.integers(len(cells))]
    return rows


def pasted(model, rows):
    """The workbook with a table pasted over the yellow headings, and the formulas filled down."""
    content = workbook_bytes(lambda book: add_predict_sheet(book, model.fitted, {}))
    book = openpyxl.load_workbook(io.BytesIO(content))
    sheet = book["Predict"]
    first_input = [cell.value for cell in sheet[HEADING_ROW]].index("Reason") + 3
    for row, cells in enumerate([list(rows), *rows.to_numpy()], HEADING_ROW):
        for column, value in enumerate(cells, first_input):
            cell = sheet.cell(row, column, None if pd.isna(value) else value)
            if isinstance(value, str):
                cell.data_type = "s"
        for model_cell in sheet[HEADING_ROW + 1][: first_input - 2] if row > HEADING_ROW else ():
            cell = sheet.cell(row, model_cell.column)
            if cell.value is None:
                cell.value = Translator(model_cell.value, model_cell.coordinate).translate_formula(cell.coordinate)
    return book


def recalculated(books, folder):
    """For each workbook, its table of results."""
    for name, book in enumerate(books):
        book.save(folder / f"{name}.xlsx")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    names = [f"{name}.xlsx" for name in range(len(books))]
    command = ["libreoffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "done", *names]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=300)
    sheets = (openpyxl.load_workbook(folder / "done" / name, data_only=True)["Predict"] for name in names)
    tables = (list(sheet.values)[HEADING_ROW - 1 :] for sheet in sheets)
    return [pd.DataFrame(table[1:], columns=table[0], dtype=object) for table in tables]


SETTINGS = [
    ("y", {"method": "id3", "post_prune": False, "empty_branches": True}),
    ("y", {"method": "id3", "missing": "branch", "positive": "high", "cutoff": 0.2}),
    ("y", {"method": "c4.5"}),
    ("y", {"method": "cart", "post_prune": False}),
    ("y", {"method": "chaid"}),
    ("price", {"method": "id3"}),
    ("price", {"method": "cart", "max_leaves": 30}),
    ("price", {"method": "chaid"}),
]


def imported(table):
    """Its branches take new categories too."""
    rows = table[["town", "plan"]].dropna()
    pipeline = make_pipeline(OneHotEncoder(handle_unknown="ignore"), DecisionTreeClassifier(random_state=0))
    return id3core.from_sklearn(pipeline.fit(rows, table["y"][rows.index]), rows, table["y"][rows.index])


@pytest.mark.slow
@needs_libreoffice
def test_the_formulas_agree_with_the_model(tmp_path):
    features = ["size", "town", "plan", "joined", "wait", "member"]
    models = [
        id3core.train(seeded_table(seed, 900), target, features=features, **settings)
        for seed, (target, settings) in enumerate(SETTINGS)
    ]
    models.append(imported(seeded_table(9, 900)))
    tables = [rows_to_score(model, seed).iloc[:, ::-1] for seed, model in enumerate(models)]
    results = [found[:N_ROWS] for found in recalculated(list(map(pasted, models, tables)), tmp_path)]
    assert {column.name for model in models for column in model.fitted.used_columns} == set(features)
    for model, rows, found in zip(models, tables, results, strict=True):
        expected = model.score_rows(rows).iloc[:, rows.shape[1] :]

        assert found["Rule"].tolist() == expected["rule"].astype(object).fillna("fallback").tolist()
        assert found["Answer"].tolist() == pytest.approx(model.predict(rows).tolist())
        assert found["Reason"].tolist() == expected["reason"].tolist()
        for name in expected.columns.difference(["prediction", "rule", "fallback", "reason"]):
            assert found[name[0].upper() + name[1:]].tolist() == pytest.approx(expected[name].tolist())


@pytest.mark.slow
@needs_libreoffice
def test_what_cannot_be_read_gives_no_answer(tmp_path):
    lines = (f"{at % 20 + 5}%,2024-01-{at % 27 + 1:02},{(at % 20 > 9) + (at % 27 > 13)}x\n" for at in range(200))
    model = id3core.train(reading("rate,day,y\n" + "".join(lines)).table, "y", method="cart")
    day = datetime.date(2024, 1, 20)
    rows = pd.DataFrame({"rate": [20, "high", 0.2, 20, 20, 0.2], "day": [day, day, day, "soon", 2024, day]})
    book = pasted(model, rows)
    (rate,) = (cell for cell in book["Predict"][HEADING_ROW + 6] if cell.value == 0.2)
    rate.number_format = "0%"
    found, misnamed = recalculated([book, pasted(model, rows.rename(columns={"day": "when"}))], tmp_path)
    assert found["Answer"].tolist()[:7] == ["2x", *[NO_ANSWER] * 4, "2x", None]
    assert found["Reason"].tolist()[2:4] == ["rate must be a number, as 12 for 12%.", "day must be a date."]
    assert found["Probability"].tolist()[:2] == [1, None]
    assert misnamed.loc[0, ["Answer", "Reason"]].tolist() == [NO_ANSWER, "Exactly one heading must be day."]


@pytest.mark.slow
@needs_libreoffice
def test_cells_that_a_spreadsheet_would_take_for_others(tmp_path):
    large = pd.DataFrame({"x": 2**24 + np.arange(40)})
    labels = np.arange(40) // 2
    in_32_bits = id3core.from_sklearn(DecisionTreeClassifier().fit(large, labels), large, labels)
    values = ["Yes", "1.5", "Straße", "Évora"]
    of_words = id3core.train(pd.DataFrame({"x": values, "y": values}), "y", features=["x"], post_prune=False)
    words = pd.DataFrame({"x": ["1.50", "STRASSE", "Ｙｅｓ", "E\u0301vora", "Zürich", "東京"]})
    of_scores = id3core.train(pd.DataFrame({"x": [10, 90] * 3, "y": ["low", "high"] * 3}), "y")
    scores = pasted(of_scores, pd.DataFrame({"x": [0.85, 0.85]}))
    (score,) = (cell for cell in scores["Predict"][HEADING_ROW + 1] if cell.value == 0.85)
    score.number_format = "0%"

    books = [pasted(in_32_bits, large), pasted(of_words, words), scores]
    for_large, for_words, for_scores = (found["Answer"].tolist() for found in recalculated(books, tmp_path))
    assert for_large[:40] == in_32_bits.predict(large).tolist()
    assert for_words[:6] == ["1.5", "Straße", NO_ANSWER, NO_ANSWER, *of_words.predict(words[4:])]
    assert for_scores[:2] == [NO_ANSWER, "low"]


def test_no_formula_holds_any_of_the_users_text():
    texts = [f"{text} rare" for text in HOSTILE_TEXTS]
    table = pd.DataFrame({'rare "x"': texts, "rare y": texts})
    model = id3core.train(table, "rare y", features=['rare "x"'], post_prune=False)
    book = pasted(model, table[:0])
    formulas = [cell.value for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    assert formulas and not any("rare" in formula for formula in formulas)
    (choices,) = book["Predict"].data_validations.dataValidation
    assert choices.type == "list" and "rare" not in choices.formula1


def test_a_tree_too_large_for_formulas_says_so_and_keeps_the_other_sheets(monkeypatch):
    monkeypatch.setattr(predict, "MOST_NODES", 2)
    book = openpyxl.load_workbook(io.BytesIO(summary_workbook(risk_model().fitted)))
    assert "too large for formulas: it has 3 nodes" in book["Predict"]["A2"].value
    assert {"Summary", "Rules", "Segments"} < set(book.sheetnames)
