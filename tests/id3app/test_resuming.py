"""Bringing a run back, from a saved model or from the record that the browser tab keeps."""

import json
from dataclasses import replace

import pandas as pd
import pytest
from app_testing import checked, figures, labelled, opened, reloaded, upload, view, visit_every_view
from dashboard import ROOT, SAMPLES

import id3core
from id3app.state import records
from id3app.state.sources import File
from id3core import DataError

PENGUINS = pd.read_csv(SAMPLES / "penguins.csv")
UNTIDY = PENGUINS.to_csv(index=False, sep=";", decimal=",", na_rep="-999").encode()


def worked_on():
    app = upload(opened(), "birds.csv", UNTIDY)
    visit = app.session_state.visit
    visit.read_as(visit.source.with_options({"missing": ["-999"], "max_rows": 300}))
    visit.predict("body_mass_g", 4)
    visit.choose(left_out=("island",))
    visit.set_plan(test_share=0.35)
    visit.change(seed=9, criterion="gini", cuts={"bill_length_mm": [40, 45]})
    checked(app.run())
    visit.edit(0, "sex")
    return checked(app.run())


def saved_from(app):
    return app.session_state.visit.shown.model.to_json().encode()


def assert_same_run(app, other):
    one, two = app.session_state.visit.shown, other.session_state.visit.shown
    assert (one.model.to_text(), figures(app)) == (two.model.to_text(), figures(other))
    assert one.test_rows.index.equals(two.test_rows.index)


@pytest.mark.parametrize("model_first", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_a_saved_model_and_its_table_bring_back_the_run(model_first):
    first, later = worked_on(), opened()
    for name, content in [("model.json", saved_from(first)), ("birds.csv", UNTIDY)][:: 1 if model_first else -1]:
        upload(later, name, content)
    assert_same_run(later, first)
    assert "saved run is back" in later.info[0].value
    assert (later.multiselect(key="left_out").value, later.slider(key="test_percent").value) == (["island"], 35)


def test_a_names_file_need_not_come_back_and_a_test_file_is_asked_for():
    table, test = b"1,7,a\n2,8,b\n3,7,a\n4,8,b\n" * 3, b"1,7,a\n2,8,b\n9,8,a\n"
    first = upload(opened(), "t.data", table)
    upload(first, "t.names", b"a, b.\nsize: continuous.\nshelf: 7, 8.\n", "Names file")
    first.selectbox(key="test_method").select("A separate test file").run()
    upload(first, "t.test", test, "Test file").number_input(key="test_source max_rows").set_value(2).run()
    later = upload(upload(opened(), "model.json", saved_from(first)), "t.data", table)
    assert "t.test" in later.info[0].value
    assert_same_run(upload(later, "t.test", test, "Test file"), first)


def test_other_rows_are_not_passed_off_as_the_saved_run():
    later = upload(opened(), "model.json", saved_from(opened()))
    assert "another tree" in upload(later, "half.csv", PENGUINS.iloc[::2]).info[0].value


def test_a_table_with_other_columns_starts_afresh(tennis):
    later = upload(upload(opened(), "model.json", saved_from(worked_on())), "tennis.csv", tennis)
    assert (figures(later)["Nodes"], later.session_state.visit.notice) == ("8", "")


def test_a_saved_model_opens_without_its_table():
    app = upload(opened(), "old.json", (ROOT / "tests/id3core/store/model_version_1.json").read_bytes())
    assert (list(figures(app)), visit_every_view(app)) == (["Nodes", "Leaves", "Depth"], [])
    checked(app.selectbox(key="positive").select_index(1).run())
    assert app.session_state.visit.shown.model.settings.positive == app.session_state.visit.shown.model.classes[0]


def imported_model():
    """A tree that no settings would grow again."""
    fitted = id3core.train(PENGUINS, "species", edits=[((), "sex")], max_depth=2).fitted
    return id3core.Model(replace(fitted, settings=id3core.Settings(), origin="another library"))


@pytest.mark.parametrize("model_first", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_an_imported_tree_opens_with_its_table_and_is_not_grown_again(model_first):
    model, app = imported_model(), opened()
    for name, content in [("model.json", model.to_json().encode()), ("birds.csv", PENGUINS)][
        :: 1 if model_first else -1
    ]:
        upload(app, name, content)
    assert (app.session_state.visit.shown.model.to_text(), len(app.info)) == (model.to_text(), 0)
    assert figures(app)["Training accuracy"] == f"{model.accuracy(PENGUINS):.1%}"
    app.selectbox(key="test_method").select("A separate test file").run()
    others = PENGUINS.iloc[::3].assign(body_mass_g=lambda rows: rows["body_mass_g"] + 7)
    assert figures(upload(app, "new.csv", others, "Test file"))["Test accuracy"] == f"{model.accuracy(others):.1%}"
    assert (visit_every_view(app), "Improve" in [tab.label for tab in app.tabs]) == ([], False)
    assert not any("Cross-validate" in button.label for button in view(app, "Results", "Accuracy").button)
    checked(labelled(app.button, "Grow a tree here").click().run())
    assert app.session_state.visit.shown.is_grown_here


def test_a_reload_says_which_files_bring_a_saved_tree_back():
    app = upload(opened(), "model.json", imported_model().to_json().encode())
    assert "Upload model.json again" in reloaded(app).info[0].value
    upload(app, "birds.csv", PENGUINS)
    assert "Upload its model file and birds.csv again" in reloaded(app).info[0].value
    assert not reloaded(checked(app.selectbox(key="sample").select("iris").run())).info


def test_a_browser_that_kept_no_table_still_tells_of_a_saved_tree(visitors):
    app = visitors()
    app.upload("Upload a table", ("model.json", imported_model().to_json().encode()))
    app.reload().shows("Upload model.json again")


@pytest.mark.parametrize("reloads", [False, True])
def test_a_table_that_was_pasted_for_an_imported_tree_is_not_lost(reloads):
    app = upload(opened(), "model.json", imported_model().to_json().encode())
    pasted = File("pasted table", PENGUINS.to_csv(index=False).encode(), typed=True)
    app.session_state.visit.open_file(pasted)
    checked(app.run())
    app = reloaded(app) if reloads else checked(app.selectbox(key="sample").select("iris").run())
    assert app.session_state.visit.typed_tables == [pasted]


def test_a_pickle_is_never_loaded():
    assert "from_sklearn" in upload(opened(), "tree.pkl", b"\x80\x04N.").error[0].value


def test_choices_survive_json_and_hold_no_uploaded_row():
    choices = worked_on().session_state.visit.choices
    text = json.dumps(records.record_of(choices))
    assert records.choices_from(json.loads(text), choices.source.file) == choices
    assert len(text) < 1000 and not records.holds_table(json.loads(text))
    typed = replace(choices, source=replace(choices.source, file=replace(choices.source.file, typed=True)))
    assert records.choices_from(json.loads(json.dumps(records.record_of(typed)))) == typed


@pytest.mark.parametrize(
    "damage", [{"plan": {"test_share": 0}}, {"own": {"bins": "x"}}, {"source": None}, {"left_out": 3}]
)
def test_a_damaged_record_is_refused(damage):
    choices = opened().session_state.visit.choices
    with pytest.raises(DataError):
        records.choices_from(records.record_of(choices) | damage, choices.source.file)
