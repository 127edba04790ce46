"""The reader's questions, the grid of columns and the cell editor."""

import pandas as pd
import pytest
from app_testing import checked, labelled, opened, upload, view
from playwright.sync_api import expect

from id3app.state.sources import File, Source

DAYS = b"when,y\n" + b"01/02/2024,a\n03/04/2024,b\n" * 4


def table_of(app):
    return app.session_state.visit.work.dataset.table


def test_a_question_shows_the_visitors_cells_under_each_answer():
    app = upload(opened(), "days.csv", DAYS)
    assert {"“01/02/2024” is 1 February 2024", "“01/02/2024” is 2 January 2024"} <= {text.value for text in app.text}
    checked(labelled(app.button, "The day comes first").click().run())
    assert table_of(app).when[0] == pd.Timestamp("2024-02-01")
    assert not any("Which is it" in warning.value for warning in app.warning)


def test_a_column_is_asked_about_by_itself():
    app = upload(opened(), "v.csv", b"a,b,y\n" + b"1.1,2.9,x\n1.10,2.1,y\n1.9,2.10,y\n" * 3)
    checked(labelled(app.button, "They are numbers").click().run())
    assert app.session_state.visit.work.dataset.kinds == {"a": "number", "b": "category", "y": "category"}
    assert sum(button.label == "They are numbers" for button in app.button) == 1


def test_a_test_file_gets_the_same_questions():
    app = upload(opened(), "train.csv", b"when,y\n" + b"2024-02-01,a\n2024-04-03,b\n" * 4)
    app.session_state.visit.choose(plan={"test": "file"}, test_source=Source(File("later.csv", DAYS)))
    assert any("later.csv" in warning.value for warning in checked(app.run()).warning)
    checked(labelled(app.button, "The day comes first").click().run())
    assert app.session_state.visit.shown.test_rows.when.tolist()[:2] == table_of(app).when.tolist()[:2]


@pytest.mark.parametrize(
    "content",
    [
        b"x;y\n" + b"1,234;a\n2,5;b\n" * 4,
        b"x,y\n" + b"500,a\n19.500,b\n" * 4,
        b"@relation r\n@attribute x {1,2}\n@attribute y {a,b}\n@data\n" + b"1,a\n2,b\n" * 4,
        b'x,,"two\nlines",a  b,_index\n' + b"1,u,v,w,a\n2,v,u,u,b\n" * 4,
        b",x,y\n" + b"".join(b"%d,%d:30,a%d\n" % (n, n, n % 2) for n in range(8)),
        b"yes 1,5 u\nno 2 v\n" * 4,
    ],
)
def test_the_edited_file_reads_as_the_first_did(content):
    app = view(upload(opened(), "mine.csv", content), "Data")
    labelled(app.toggle, "Edit the cells").set_value(True)
    sheet = view(app, "Data").session_state.visit.work.kept["sheet"]
    pd.testing.assert_frame_equal(sheet.saved(sheet.cells).read().table, table_of(app))


def type_in_cell(app, row, text):
    grid = app.main.get_by_test_id("data-grid-canvas").last
    grid.scroll_into_view_if_needed()
    box = grid.bounding_box()
    app.page.mouse.click(box["x"] + 80, box["y"] + 50 + 33 * row, delay=50)
    app.page.wait_for_timeout(300)
    app.page.keyboard.press("Enter")
    app.page.locator("#portal textarea, .gdg-input").first.fill(text)


def test_an_edit_applies_without_enter_and_changes_nothing_else(visitors):
    app = visitors()
    app.upload("Upload a table", ("votes.data", b"red,y,n\nblue,n,n\nred,y,y\nblue,n,y\n" * 3))
    target = app.page.get_by_role("combobox", name="Column to predict")
    before = target.input_value()
    app.tab("Data")
    app.click("Edit the cells")
    type_in_cell(app, 0, "green")
    app.page.keyboard.press("Enter")
    app.settle()
    type_in_cell(app, 2, "pink")
    app.tab("Rules")
    app.tab("Data")
    assert app.download("Download the edited table").split()[1:4] == [b"green,y,n", b"blue,n,n", b"pink,y,y"]
    assert target.input_value() == before
    app.click("Undo all edits")
    expect(app.main).not_to_contain_text("edited votes")


def test_a_kind_that_cannot_be_read_is_refused_and_the_grid_shows_the_true_one(visitors):
    app = visitors("?sample=iris")
    app.tab("Data")
    app.choose_kind(4, "number")
    app.shows("No value in")
    expect(app.page.locator("canvas tr").filter(has_text="The target").first).to_contain_text("category")
    app.choose_kind(0, "category")
    expect(app.page.locator("canvas tr").filter(has_text="sepal_length").first).to_contain_text("category")
