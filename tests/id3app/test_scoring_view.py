import io

import openpyxl
import pandas as pd
from app_testing import downloaded, labelled, opened, upload, view
from dashboard import ROOT

import id3core


def scoring(app, **state):
    return view(app, "Predict", **{"predict mode": "A whole file"}, **state)


def words(app):
    return " ".join(element.value for element in app.markdown)


def with_saved_model(model, name, content):
    app = scoring(upload(opened(), "model.json", model.to_json().encode()))
    labelled(app.file_uploader, "File to score").upload(name, content)
    return scoring(app)


def test_the_sheet_can_be_chosen_as_soon_as_a_workbook_is_given(tennis):
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        tennis.to_excel(writer, sheet_name="All", index=False)
        tennis.head(3).to_excel(writer, sheet_name="Few", index=False)
    app = with_saved_model(id3core.train(tennis, "PlayTennis"), "book.xlsx", book.getvalue())
    labelled(app.selectbox, "Sheet").select("Few")
    assert "Scored 3 rows." in words(scoring(app))


def test_a_saved_model_says_which_columns_it_could_not_compare(tennis):
    rows = tennis.assign(Temperature="Freezing").to_csv(index=False).encode()
    said = words(with_saved_model(id3core.train(tennis, "PlayTennis"), "new.csv", rows))
    assert "In the columns that the tree asks about, every category is known" in said
    assert "The values in Temperature were not compared with training." in said


def test_the_likeliest_list_keeps_the_files_own_cells(tennis):
    rows = tennis.assign(version=["1.10"] * 13 + ["1.2"]).to_csv(index=False).encode()
    app = with_saved_model(id3core.train(tennis, "PlayTennis"), "new.csv", rows)
    scoring(app, **{"scored order of class": "Likeliest first"})
    assert b",1.10," in downloaded(app, "Download the list")
    sheet = openpyxl.load_workbook(io.BytesIO(downloaded(app, "As an Excel workbook"))).active
    assert "1.10" in [cell.value for cell in sheet[2]]


def test_an_amount_is_scored_and_listed_highest_first():
    path = ROOT / "sample_data" / "iris.csv"
    table = id3core.read_table(path)
    model = id3core.train(table, table.columns[0], target_kind="amount")
    app = with_saved_model(model, "iris.csv", path.read_bytes())
    assert "Typical error on this file" in words(app)
    listed = scoring(app, **{"scored order of amount": "Highest first"}).dataframe[0].value
    assert listed["prediction"].is_monotonic_decreasing
