"""Whose each choice is: the table's, the visitor's, or the first tree's."""

import gc
import io
import weakref

import numpy as np
import pandas as pd
import pytest
from app_testing import checked, figures, labelled, opened, upload, view
from dashboard import SAMPLES

import id3core
from id3app.host.admission import Work
from id3app.state import first_tree, planning
from id3core.run import running
from id3core.tuning.first_tree import CONTROLS

pytestmark = pytest.mark.slow

IRIS, CHURN = ((SAMPLES / f"{name}.csv").read_bytes() for name in ("iris", "churn"))
ID3_CONTROLS = set(CONTROLS["id3"])
CODED = b"1,7,a\n2,8,b\n3,7,a\n4,8,b\n" * 3
NAMES = b"a, b.\nsize: continuous.\nshelf: continuous.\n"


def model_of(app):
    return app.session_state.visit.shown.model


def captions(app):
    return " ".join(caption.value for caption in app.caption)


def test_the_first_tree_is_the_one_that_tune_finds_on_the_training_rows():
    app = upload(opened(), "churn.csv", CHURN)
    rows = id3core.holdout(id3core.read_table(SAMPLES / "churn.csv"), "churn").train
    tuned = id3core.tune(rows, "churn", method="id3")
    assert model_of(app).to_text() == tuned.with_answers(positive="Yes").to_text()
    assert model_of(app).n_leaves < id3core.train(rows, "churn").n_leaves / 2
    assert (app.slider(key="bins").value, app.toggle(key="pre_prune").value) == (tuned.settings.bins, True)
    assert "chosen for this table" in captions(app)
    assert any("This tree" in text.value for text in app.markdown)


def test_the_first_settings_never_see_a_test_row(monkeypatch):
    seen, search = [], running.first_settings
    monkeypatch.setattr(running, "first_settings", lambda rows, *a, **k: seen.append(rows) or search(rows, *a, **k))
    app = upload(opened(), "iris.csv", IRIS)
    for seed in (0, 5):
        checked(app.number_input(key="seed").set_value(seed).run())
        assert seen[-1].index.equals(app.session_state.visit.shown.run.parts.train.index)
    assert len(seen) == 2


def test_what_is_set_by_hand_stays_and_moves_nothing_else():
    app = upload(opened(), "churn.csv", CHURN)
    chosen = model_of(app).settings
    app.slider(key="bins").set_value(11).run()
    assert model_of(app).settings == chosen.but(bins=11)
    assert model_of(upload(app, "iris.csv", IRIS)).settings.bins == 11


@pytest.mark.parametrize("method", ["c4.5", "cart", "chaid"])
def test_another_method_gets_its_own_first_tree_until_those_are_declined(method):
    table = id3core.read_table(SAMPLES / "churn.csv", max_rows=600)
    app = upload(opened(), "churn.csv", table)
    chosen = model_of(app).settings
    checked(app.button_group(key="method").set_value(method).run())
    first = id3core.run_plan(
        id3core.Plan("churn", id3core.Settings(method=method, positive="Yes"), tune="first"), table
    )
    assert (model_of(app).to_text(), "chosen for this table" in captions(app)) == (first.model.to_text(), True)
    checked(app.button_group(key="method").set_value("id3").run())
    assert model_of(app).settings == chosen
    checked(labelled(app.button, "Use the defaults").click().run())
    checked(app.button_group(key="method").set_value(method).run())
    assert model_of(app).settings == id3core.Settings(method=method, positive="Yes")
    assert "chosen for this table" not in captions(app)


def test_a_column_that_validates_badly_is_left_out_with_its_reason_and_can_come_back():
    random = np.random.default_rng(0)
    model, size = random.integers(0, 70, 800), random.normal(size=800).round(3)
    is_yes = np.where(size > 0, model % 2 == 0, size < -0.5) ^ (random.random(800) < 0.15)
    table = pd.DataFrame({"model": [f"m{code}" for code in model], "size": size, "even": model % 2, "label": is_yes})
    app = upload(opened(), "t.csv", table)
    assert (app.multiselect(key="left_out").value, "validates better" in captions(app)) == (["model"], True)
    checked(app.multiselect(key="left_out").unselect("model").run())
    assert "model" in [column.name for column in model_of(app).fitted.columns]


def test_a_small_table_is_trained_on_whole_with_the_textbooks_settings(tennis):
    app = upload(opened(sample="churn"), "tennis.csv", tennis)
    assert (model_of(app).settings, figures(app)["Nodes"]) == (id3core.Settings(), "8")
    assert "Test accuracy" in figures(upload(app, "iris.csv", IRIS))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.csv", b"", "empty"),
        ("ragged.csv", b"a,b,c\n1,2,x\n1,2,y\n3,4,x,9,9\n5,6,y\n", "4"),
        ("model.json", b'{"format": "id3-model"}', "model"),
    ],
)
def test_a_bad_file_is_named_and_changes_nothing(name, content, cause):
    app = upload(upload(opened(), "coded.data", CODED), "coded.names", NAMES, "Names file")
    app.session_state.visit.set_kind("size", "category")
    app.multiselect(key="left_out").select("shelf").run()
    before = app.session_state.visit.shown
    upload(app, name, content)
    assert app.error[0].value.startswith(name) and cause in app.error[0].value
    assert (app.session_state.visit.shown, app.session_state.visit.stale) == (before, False)
    upload(app, "coded.data", CODED)
    assert (app.session_state.visit.shown, len(app.error)) == (before, 0)
    assert [(column.name, column.kind) for column in before.model.fitted.columns] == [("size", "category")]


def test_a_refused_file_can_be_read_another_way():
    app = upload(opened(), "bars.csv", b"a|b\n" + b"1|x\n2|y\n" * 5)
    checked(app.number_input(key="read skip_rows").set_value(50).run())
    assert (app.number_input(key="read skip_rows").value, len(app.error)) == (None, 1)
    checked(app.number_input(key="refused skip_rows").set_value(0).run())
    assert (app.number_input(key="read skip_rows").value, len(app.error)) == (0, 0)


def test_a_bad_second_file_is_the_one_that_is_blamed(tennis):
    app = upload(upload(opened(), "coded.data", CODED), "short.names", b"a, b.\n" + NAMES[6:] * 4, "Names file")
    assert "short.names" in app.error[0].value
    upload(app, "train.csv", tennis).selectbox(key="test_method").select("A separate test file").run()
    upload(app, "next.csv", tennis.drop(columns="PlayTennis"), "Test file")
    assert app.error[0].value.startswith("next.csv") and "PlayTennis" in app.error[0].value


def test_choices_about_a_table_do_not_follow_to_another_and_come_back_with_it():
    app = upload(opened(), "iris.csv", IRIS)
    visit = app.session_state.visit
    visit.change(cuts={"petal_length": [3]}, tie_class="setosa", criterion="gini")
    app.selectbox(key="test_method").select("A separate test file").run()
    upload(app, "test.csv", IRIS, "Test file")
    visit.edit(0, "sepal_width")
    first = model_of(checked(app.run()))
    upload(app, "other.csv", pd.read_csv(SAMPLES / "iris.csv").head(120))
    assert model_of(app).settings.changed().keys() - ID3_CONTROLS == {"criterion"}
    assert visit.shown.run.parts.way == "holdout"
    upload(upload(app, "renamed.csv", IRIS), "test.csv", IRIS, "Test file")
    assert model_of(app).fitted.fingerprint == first.fitted.fingerprint
    assert "choices for renamed.csv are back" in app.info[0].value
    checked(labelled(app.button, "Start afresh").click().run())
    assert model_of(app).settings.changed().keys() <= ID3_CONTROLS


def test_a_refused_cut_can_be_cleared():
    app = opened()
    app.session_state.visit.change(cuts={"body_mass_g": ["heavy"]})
    assert "cuts" in checked(app.run()).error[0].value
    checked(labelled(app.button, "Clear your own cuts").click().run())
    assert (len(app.error), figures(app)) == (0, figures(opened()))


def test_another_sheet_is_judged_afresh():
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        pd.read_csv(SAMPLES / "iris.csv").to_excel(writer, sheet_name="iris", index=False)
        pd.read_csv(SAMPLES / "play_tennis.csv").to_excel(writer, sheet_name="tennis", index=False)
    app = upload(opened(), "book.xlsx", book.getvalue())
    app.session_state.visit.set_kind("sepal_length", "category")
    app.multiselect(key="left_out").select("sepal_width").run()
    checked(app.selectbox(key="read sheet").select("tennis").run())
    assert (app.multiselect(key="left_out").value, len(app.error)) == (["Day"], 0)
    checked(app.selectbox(key="read sheet").select("iris").run())
    assert model_of(app).target == "species"


def test_a_column_that_training_leaves_out_can_be_put_back(tennis):
    app = upload(opened(post_prune="false"), "tennis.csv", tennis)
    checked(app.multiselect(key="left_out").unselect("Day").run())
    assert model_of(app).fitted.column_at(0).name == "Day"


def test_closing_an_upload_frees_it_and_keeps_the_settings(tennis):
    app = upload(opened(), "mine.csv", tennis)
    app.toggle(key="post_prune").set_value(False).run()
    app.selectbox(key="target").select("Wind").run()
    held = weakref.ref(app.session_state.visit.source.file)
    checked(app.button(key="close").click().run().run())
    gc.collect()
    assert (held(), figures(app)) == (None, figures(opened(post_prune="false")))
    assert "Wind" not in str(app.query_params) and not app.session_state.visit.earlier


@pytest.mark.parametrize("change", [{"max_leaves": 4}, {"prune_rule": "reduced-error"}, {"method": "cart"}])
def test_an_edit_holds_through_other_settings_and_is_marked(change):
    app = opened()
    visit = app.session_state.visit
    visit.edit(0, "island")
    visit.edit(0, "island")
    checked(app.run())
    visit.change(**change)
    assert model_of(checked(app.run())).fitted.column_at(0).name == "island"
    assert any("Edited by hand" in text.value for text in app.markdown)
    checked(labelled(app.button, "Undo").click().run())
    assert (model_of(app).settings.edits, visit.can_undo) == ((), False)


@pytest.mark.parametrize("change", [{"bins": 7}, {"max_depth": 1}, {"exclude": ["sex"]}])
def test_an_edit_that_cannot_hold_says_why_and_comes_back(change):
    app = opened(post_prune="false")
    visit = app.session_state.visit
    visit.edit(2, "sex")
    edited = model_of(checked(app.run()))
    visit.change(**change)
    checked(app.run())
    assert (model_of(app).settings.edits, len(app.error)) == ((), 0)
    assert "without your 1 edit by hand" in app.warning[0].value
    visit.change(**{name: getattr(edited.settings, name) for name in change})
    assert model_of(checked(app.run())).fitted.fingerprint == edited.fitted.fingerprint


def test_using_a_tree_while_results_are_stale_gives_that_tree(monkeypatch):
    wanted = figures(opened(post_prune="false"))
    app = opened()
    monkeypatch.setattr(planning, "QUICK_CELLS", 10)
    app.slider(key="bins").set_value(9).run()
    app.multiselect(key="left_out").select("island").run()
    app.session_state.visit.use({"post_prune": False})
    assert figures(checked(app.run())) == wanted


def test_going_back_to_a_run_renumbers_nothing():
    app = opened()
    first, visit = figures(app), app.session_state.visit
    for bins in (9, 2):
        app.slider(key="bins").set_value(bins).run()
    visit.restore(1)
    assert (figures(checked(app.run())), app.slider(key="bins").value) == (first, 4)
    assert [(past.number, past.plan.settings.bins) for past in visit.work.history] == [(1, 4), (2, 9), (3, 2)]


def test_a_column_that_a_names_file_ignores_stays_out_when_another_is_put_back():
    rows = "".join(f"D{row},{row % 2},{'uuv'[row % 3]},{'ab'[row % 2]}\n" for row in range(12)).encode()
    names = b"a, b.\nday: %s.\nhint: ignore.\nside: u, v.\n" % b", ".join(b"D%d" % row for row in range(12))
    app = upload(upload(opened(), "t.data", rows), "t.names", names, "Names file")
    assert app.multiselect(key="left_out").value == ["day", "hint"]
    checked(app.multiselect(key="left_out").unselect("day").run())
    assert [column.name for column in model_of(app).fitted.columns] == ["day", "side"]


def test_a_host_without_room_for_the_search_still_grows_a_tree(monkeypatch):
    monkeypatch.setattr(first_tree.needs, "first_settings", lambda *_: Work("Comparing trees", 10**15))
    app = upload(opened(), "iris.csv", IRIS)
    assert (model_of(app).settings, "chosen for this table" in captions(app)) == (id3core.Settings(), False)


def test_a_new_table_opens_on_its_tree():
    assert upload(view(opened(), "Export"), "iris.csv", IRIS).session_state.view == "Tree"
