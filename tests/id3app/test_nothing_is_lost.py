"""Nobody loses a typed table or a choice, and nothing on screen outlives what it was about."""

import io
import json

import pandas as pd
import pytest
from app_testing import checked, downloaded, labelled, opened, reloaded, upload, view
from dashboard import SAMPLES
from playwright.sync_api import expect

import id3core
from id3app.state import link
from id3app.state.sources import File, Source
from id3app.views import cells

TENNIS, IRIS = ((SAMPLES / f"{name}.csv").read_text() for name in ("play_tennis", "iris"))
CODED = b"1,7,5,a\n2,8,6,b\n3,7,5,a\n4,8,7,b\n" * 3
NAMES = b"a, b.\nsize: continuous.\nshelf: continuous.\nage: continuous.\n"


def visit_of(app):
    return app.session_state.visit


def model_of(app):
    return visit_of(app).shown.model


def paste(app, text):
    labelled(app.text_area, "Rows").set_value(text)
    return checked(labelled(app.button, "Use this table").click().run())


def test_a_pasted_table_with_a_short_line_is_ready_to_correct():
    app = paste(opened(), TENNIS + "D15,Sunny")
    box = labelled(app.text_area, "Your text")
    assert (box.value, "Line 16" in app.error[0].value) == (TENNIS + "D15,Sunny", True)
    box.set_value(TENNIS)
    checked([button for button in app.button if button.label == "Use this table"][-1].click().run())
    assert (model_of(app).n_nodes, len(app.error)) == (8, 0)


@pytest.mark.parametrize("prose", ["First, we read.\nThen, we grow.\nLast, we test.", "One\nTwo\nThree\nTwo"])
def test_prose_does_not_replace_the_open_table(prose):
    app = paste(paste(opened(), TENNIS), prose)
    assert ("prose" in app.error[0].value, model_of(app).target) == (True, "PlayTennis")


@pytest.mark.parametrize("reloads", [False, True])
def test_there_is_a_way_back_to_a_pasted_table(reloads):
    app = paste(opened(), TENNIS)
    before = model_of(checked(app.selectbox(key="target").select("Wind").run())).fitted.fingerprint
    upload(checked(app.selectbox(key="sample").select("iris").run()), "coded.data", CODED)
    app = reloaded(app) if reloads else app
    way_back = app.menu_button(key="way back")
    assert model_of(checked(way_back.click(way_back.options[0]).run())).fitted.fingerprint == before


def say_much(app, target, code, cut, unused):
    visit = visit_of(app)
    visit.predict(target)
    visit.set_kind(code, "category")
    visit.change(cuts={cut: [2.5]})
    visit.leave_out([unused])
    return model_of(checked(app.run()))


def test_a_sheet_keeps_its_choices_while_another_is_open():
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        pd.read_csv(io.BytesIO(CODED * 3), names=list("abcy")).to_excel(writer, sheet_name="big", index=False)
        pd.read_csv(io.StringIO(TENNIS)).to_excel(writer, sheet_name="small", index=False)
    app = upload(opened(), "book.xlsx", book.getvalue())
    before = say_much(app, "y", "b", "a", "c")
    checked(app.selectbox(key="read sheet").select("small").run())
    assert model_of(app).target == "PlayTennis"
    app = upload(reloaded(app), "book.xlsx", book.getvalue())
    assert model_of(app).target == "PlayTennis"
    assert (
        model_of(checked(app.selectbox(key="read sheet").select("big").run())).fitted.fingerprint
        == before.fitted.fingerprint
    )


def test_choices_follow_their_columns_to_the_names_of_a_names_file():
    app = upload(opened(), "t.data", CODED)
    size, shelf, age, target = visit_of(app).work.dataset.kinds
    say_much(app, target, shelf, size, age)
    visit_of(app).edit(0, shelf)
    model = model_of(upload(app, "t.names", NAMES, "Names file"))
    assert [(column.name, column.kind) for column in model.fitted.columns] == [
        ("size", "number"),
        ("shelf", "category"),
    ]
    assert (model.settings.cuts, model.fitted.column_at(0).name) == ((("size", (2.5,)),), "shelf")


def test_choices_follow_their_columns_and_classes_to_another_encoding():
    content = "größe,fach,höhe,güte\n".encode() + CODED.replace(b"b", "mäßig".encode())
    app = upload(opened(), "t.csv", content)
    visit_of(app).set_option("encoding", "cp1252")
    checked(app.run())
    size, shelf, age, target = visit_of(app).work.dataset.kinds
    assert size != "größe"
    visit_of(app).change(positive=say_much(app, target, shelf, size, age).classes[1])
    settings = model_of(checked(app.selectbox(key="read encoding").select_index(0).run())).settings
    assert (settings.positive, settings.cuts, settings.exclude) == ("mäßig", (("größe", (2.5,)),), ("höhe",))


def test_a_resumed_run_keeps_its_names_through_a_reload_and_another_save():
    first = upload(upload(opened(), "t.data", CODED), "t.names", NAMES, "Names file")
    later = upload(upload(opened(), "model.json", model_of(first).to_json().encode()), "t.data", CODED)
    again = upload(upload(opened(), "model.json", model_of(later).to_json().encode()), "t.data", CODED)
    assert model_of(again).to_text() == model_of(first).to_text()
    assert model_of(upload(reloaded(later), "t.data", CODED)).to_text() == model_of(first).to_text()


def test_files_that_come_together_are_opened_together():
    app = opened()
    visit_of(app).open_files([File("t.names", NAMES), File("t.test", CODED[:16]), File("t.data", CODED)])
    assert [column.name for column in model_of(checked(app.run())).fitted.columns] == ["size", "shelf", "age"]
    assert "t.test was left unopened" in app.info[0].value
    later = opened()
    visit_of(later).open_files([File("t.data", CODED), File("model.json", model_of(app).to_json().encode())])
    assert "saved run is back" in checked(later.run()).info[0].value


def costs_on_screen(app):
    return [box.value for box in view(app, "Results", "Segments").number_input if box.label.startswith("Cost of")]


def test_costs_are_part_of_the_run():
    app = view(opened(sample="churn", max_depth="2"), "Results", "Segments")
    labelled(app.number_input, "Cost of a miss").set_value(4)
    model = model_of(view(app, "Results", "Segments"))
    assert (model.settings.cutoff, costs_on_screen(app)) == (0.2, [4, 1])
    assert link.visit_from(link.parameters(visit_of(app))).choices.plan["costs"] == (4, 1)

    later = upload(opened(), "model.json", model.to_json().encode())
    upload(later, "churn.csv", (SAMPLES / "churn.csv").read_bytes())
    assert (model_of(later).settings.cutoff, costs_on_screen(later)) == (0.2, [4, 1])

    checked(labelled(app.button, "Clear the cut-off").click().run())
    assert (model_of(app).settings.cutoff, costs_on_screen(app)) == (None, [None, None])
    visit_of(app).restore(2)
    assert (costs_on_screen(app), model_of(app).settings.cutoff) == ([4, 1], 0.2)


def test_the_reports_title_and_questions_outlast_a_reload_and_going_back():
    app = upload(opened(), "tennis.csv", TENNIS.encode())
    visit_of(app).change(max_depth=1)
    labelled(view(app, "Export").text_input, "Title").set_value("Shall we play")
    labelled(app.text_input, "Outlook").set_value("How is the sky")
    visit_of(view(app, "Export")).restore(1)
    app = upload(reloaded(checked(app.run())), "tennis.csv", TENNIS.encode())
    report = downloaded(view(app, "Export"), "Download the report")
    assert b"Shall we play" in report and b"How is the sky" in report


def test_a_remark_that_was_waved_away_stays_away_after_an_edit():
    visit = visit_of(opened(sample="play_tennis"))
    visit.accept("Wind")
    visit.edit(0, "Wind")
    assert visit.choices.accepted == ("Wind",)


def test_each_method_keeps_its_own_controls():
    app = opened(bins="7", pre_prune="false", pre_prune_rule="reduced-error")
    checked(app.button_group(key="method").set_value("chaid").run())
    assert model_of(app).settings == id3core.Settings(method="chaid")
    checked(app.button_group(key="method").set_value("id3").run())
    assert (visit_of(app).settings.bins, visit_of(app).settings.pre_prune_rule) == (7, "reduced-error")


def test_nothing_is_selected_in_a_new_tree():
    app = view(opened(), "Export")
    visit_of(app).work.selected = 2
    visit_of(app).change(method="cart")
    assert labelled(view(app, "Export").checkbox, "Only the selected").disabled


def test_undoing_the_edits_of_cells_keeps_the_answers_about_reading():
    app = view(upload(opened(), "days.csv", b"when,y\n" + b"01/02/2024,a\n03/04/2024,b\n" * 4), "Data")
    labelled(app.toggle, "Edit the cells").set_value(True)
    visit = visit_of(view(app, "Data"))
    sheet = visit.work.kept["sheet"]
    cells.use(visit, sheet.saved(sheet.cells.head(6)))
    labelled(view(app, "Data").button, "The day comes first").click()
    labelled(view(app, "Data").button, "Undo all edits").click()
    table = visit_of(view(app, "Data")).work.dataset.table
    assert (len(table), table.when[0], len(app.warning)) == (8, pd.Timestamp("2024-02-01"), 0)


def test_a_link_says_that_it_lacks_the_validation_table():
    app = opened(sample="play_tennis", prune_rule="reduced-error")
    upload(app, "mine.csv", TENNIS.encode(), "Validation table")
    assert "mine" not in json.dumps(dict(app.query_params))
    other = opened(**app.query_params)
    assert (visit_of(other).shown, "Add the validation table" in other.info[0].value) == (None, True)


@pytest.mark.parametrize("bad", [b"", b"a,b\n1,2\n3,4\n", b"Wind,PlayTennis\nWeak,Yes\nStrong,No\n"])
def test_a_bad_test_file_does_not_replace_a_good_one(bad):
    app = upload(opened(sample="play_tennis", test="file"), "good.csv", TENNIS.encode(), "Test file")
    upload(app, "bad.csv", bad, "Test file")
    assert app.error[0].value.startswith("bad.csv")
    assert (visit_of(app).choices.test_source, visit_of(app).stale) == (
        Source(File("good.csv", TENNIS.encode())),
        False,
    )


def test_a_notice_goes_when_the_tree_changes():
    app = upload(opened(), "model.json", model_of(opened(sample="iris")).to_json().encode())
    assert "saved run is back" in upload(app, "iris.csv", IRIS.encode()).info[0].value
    assert not checked(app.slider(key="bins").set_value(5).run()).info


def test_the_notice_of_a_lost_upload_outlasts_a_change_to_the_sample():
    app = reloaded(upload(opened(), "iris.csv", IRIS.encode()))
    assert "iris.csv is closed" in checked(app.slider(key="bins").set_value(5).run()).info[0].value


def test_predict_gives_no_answer_until_something_is_typed():
    app = view(opened(sample="play_tennis"), "Predict")
    assert not any("Prediction" in heading.value for heading in app.subheader)
    labelled(app.selectbox, "Outlook").select("Overcast")
    assert any("Prediction: Yes" in heading.value for heading in view(app, "Predict").subheader)


def test_a_class_of_interest_chosen_under_export_applies_at_once(visitors):
    app = visitors("?sample=iris")
    app.tab("Export")
    app.choose("Class of interest", "virginica", app.main)
    assert json.loads(app.download("Save the model"))["settings"]["positive"] == "virginica"
    expect(app.main.get_by_role("combobox", name="Class of interest")).to_have_value("virginica")


def test_a_file_over_the_limit_gets_a_reason(visitors):
    app = visitors()
    carry = """() => {
        const carried = new DataTransfer();
        carried.items.add(new File([new Uint8Array(210e6)], "huge.csv"));
        return carried;
    }"""
    app.main.get_by_role("heading", level=1).dispatch_event("drop", {"dataTransfer": app.page.evaluate_handle(carry)})
    app.shows("huge.csv is over this server's limit of 200 MB")


def test_an_edit_on_a_column_that_is_left_out_is_explained_in_the_sidebars_words():
    app = opened(sample="play_tennis")
    visit_of(app).edit(0, "Wind")
    checked(checked(app.run()).multiselect(key="left_out").select("Wind").run())
    assert "Do not leave it out" in app.warning[0].value
    assert "features" not in app.warning[0].value
