"""The views of accuracy, of segments and of a scored file."""

import io
from functools import partial

import numpy as np
import pandas as pd
import pytest
from app_testing import checked, figures, labelled, opened, upload, view
from dashboard import ROOT

import id3core

read_workbook = partial(pd.read_excel, engine="openpyxl")


def table_with(app, column):
    return next(frame.value for frame in app.dataframe if column in frame.value)


def texts(app):
    return " ".join(element.value for element in [*app.markdown, *app.caption])


def scoring(app):
    return view(app, "Predict", **{"predict mode": "A whole file"})


def test_only_rows_that_were_counted_are_listed_as_wrong(tennis):
    app = upload(opened(), "tennis.csv", tennis)
    checked(labelled(app.selectbox, "Test on").select_index(2).run())
    test = tennis.assign(PlayTennis=[None, None, "No", *tennis["PlayTennis"][3:]])
    upload(app, "test.csv", test, "Test file")
    rows = table_with(view(app, "Results", "Accuracy"), "predicted")
    assert rows["right"].isna().tolist() == [True] * 2 + [False] * 12
    assert table_with(view(app, "Results", "Accuracy", **{"only wrong": True}), "predicted")["row"].tolist() == [3]
    assert "**1 wrong**" in texts(app)


def test_cross_validation_stays_through_a_change_of_tab():
    app = view(opened(sample="penguins"), "Results", "Accuracy")
    checked(labelled(app.button, "Cross-validate").click().run())
    assert "over 10 folds" in texts(view(view(app, "Rules"), "Results", "Accuracy"))


def test_the_segments_are_the_librarys_on_test_and_training_rows():
    app = view(opened(sample="churn"), "Results", "Segments")
    run = app.session_state.visit.shown.run
    for rows, score in (("Test rows", run.on_test), ("Training rows", run.on_training)):
        shown = table_with(view(app, "Results", "Segments", **{"segment rows": rows}), "Segment")
        expected = score.gains().head(len(shown))
        assert shown["Rows"].tolist() == expected["rows"].tolist()
        assert shown["Observed"].tolist() == pytest.approx(100 * expected["rate"])


def test_costs_set_the_cutoff_and_the_counts_follow():
    app = view(opened(sample="churn"), "Results", "Segments")
    before, counts = figures(app), table_with(app, "Found").loc["Test rows"]
    labelled(app.number_input, "Cost of a miss").set_value(4.0)
    view(app, "Results", "Segments")
    run = app.session_state.visit.shown.run
    assert (run.model.settings.positive, run.model.settings.cutoff) == ("Yes", 0.2)
    cost, found, missed, false_alarms, _ = (int(n.replace(",", "")) for n in table_with(app, "Found").loc["Test rows"])
    answers = run.model.predict(run.parts.test)
    assert found + false_alarms == np.count_nonzero(answers == "Yes") and found > int(counts["Found"])
    assert cost == 4 * missed + false_alarms and figures(app)["Nodes"] == before["Nodes"]
    labelled(app.button, "Clear the cut-off").click()
    assert figures(view(app, "Results", "Segments")) == before


@pytest.mark.parametrize(
    "rows",
    [
        "x,y\na,yes\nb,yes\n",
        "x,y\na,yes\nb,no\n",
        "x,y\n" + "a,*p*\nb,<q>\nc,1\n" * 20,
        "x,y\nz,rare\n" + "a,no\n" * 60,
    ],
    ids=["one class", "two rows", "three classes", "no test case"],
)
def test_small_and_odd_tables_open_in_each_view(rows):
    app = upload(opened(), "t.csv", rows.encode())
    for part in ("Accuracy", "Segments"):
        assert not view(app, "Results", part).error
    assert table_with(app, "prediction").columns[:3].tolist() == ["row", "used for", "prediction"]


def test_a_scored_file_shows_its_answers_first_and_can_be_removed(tennis):
    app = scoring(upload(opened(), "tennis.csv", tennis))
    scoring(upload(app, "new.csv", tennis.replace("Rain", "Hail"), "File to score"))
    assert table_with(app, "reason").columns[:2].tolist() == ["prediction", "probability"]
    assert "differs from training in 1 column" in texts(app)
    labelled(scoring(view(app, "Rules")).button, "Remove").click()
    assert not scoring(app).dataframe


def test_a_file_to_score_has_its_reading_options_and_is_named_in_an_error(tennis):
    app, book = scoring(upload(opened(), "tennis.csv", tennis)), io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        pd.DataFrame({"a": range(50), "b": 1}).to_excel(writer, sheet_name="Other", index=False)
        tennis.head(3).to_excel(writer, sheet_name="Days", index=False)
    scoring(upload(app, "book.xlsx", book.getvalue(), "File to score"))
    assert "book.xlsx" in app.error[0].value
    labelled(scoring(app).selectbox, "Sheet").select("Days")
    assert table_with(scoring(app), "reason")["prediction"].tolist() == ["No", "No", "Yes"]


def test_from_an_upload_to_the_top_fifth_and_a_scored_workbook(visitors):
    path = ROOT / "sample_data" / "churn.csv"
    table, app = id3core.read_table(path), visitors()
    app.upload("Upload a table", ("customers.csv", path.read_bytes()))
    app.tab("Results", "Segments")
    top = pd.read_csv(io.BytesIO(app.download("Download the list")))
    assert len(top) == len(table) / 5 and top["probability of Yes"].is_monotonic_decreasing
    assert (top["churn"] == "Yes").mean() > 1.5 * (table["churn"] == "Yes").mean()
    app.type("Top share, in percent", "10", enter=False)
    assert len(read_workbook(io.BytesIO(app.download("As an Excel workbook")))) == len(table) / 10

    app.tab("Predict", "A whole file")
    header, *lines = path.read_text(encoding="utf-8").splitlines()[:4]
    app.upload(
        "File to score", ("new.csv", "\n".join([header, lines[0], "," * header.count(","), *lines[1:]]).encode())
    )
    for label, read in (("Download the scored file", pd.read_csv), ("As an Excel workbook", read_workbook)):
        assert read(io.BytesIO(app.download(label)))["prediction"].isna().tolist() == [False, True, False, False]
