"""The dashboard's logic, without a browser."""

import gc
import io
import weakref

import pandas as pd
import pytest
from dashboard import ROOT, SAMPLES
from streamlit.testing.v1 import AppTest

from id3app import page, pipeline, samples
from id3app.sources import File, Source
from id3app.text import literal
from id3app.views.bins import split_cuts
from id3core.settings import CHOICES

VIEWS = [*page.VIEWS, "Data"]


def opened(**query):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
    app.query_params.update(query)
    return checked(app.run())


def checked(app):
    assert not app.exception, app.exception[0].stack_trace
    return app


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label.startswith(label))


def upload(app, name, content, box="Upload a table"):
    content = content.to_csv(index=False).encode() if isinstance(content, pd.DataFrame) else content
    return checked(labelled(app.file_uploader, box).upload(name, content).run())


def view(app, name, **state):
    for key, value in (state | {"view": name}).items():
        app.session_state[key] = value
    return checked(app.run())


def figures(app):
    return {metric.label: metric.value for metric in app.metric if metric.label != "Training time"}


def visit_every_view(app):
    for name in VIEWS:
        view(app, name)
    for comparison in ("Number of bins", "Tree size", "History"):
        view(app, "Improve", comparison=comparison)


@pytest.mark.parametrize("sample", samples.SAMPLES)
def test_every_view_of_every_sample_opens(sample):
    app = opened(sample=sample)
    visit_every_view(app)
    assert not app.error
    assert ("Test accuracy" in figures(app)) == (sample != "play_tennis")


@pytest.mark.parametrize(
    ("name", "value"), [(name, value) for name, values in CHOICES.items() for value in values[1:] if value is not True]
)
def test_every_way_to_grow_shows_its_working(name, value):
    app = opened(**{name: value})
    for shown in ("Tree", "Overview", "Rules", "Predict", "Bins", "Export"):
        assert not view(app, shown).error
    assert getattr(app.session_state.visit.run.model.settings, name) == value


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,a\n2,a\n3,a\n",
        "y\na\nb\na\n",
        "x,y\n1,a\n",
        "when,empty,y\n2024-01-01,,a\n2024-02-13,,b\n,,a\n2024-05-30,,b\n",
        "x,y\n1,0\n2,0\ninf,1\n4,1\n5,\n",
    ],
)
def test_the_smallest_tables_open_in_every_view(text):
    app = upload(opened(), "small.csv", text.encode())
    checked(app.selectbox(key="test_method").select("The training rows").run())
    assert app.session_state.visit.run.name == "small.csv"
    visit_every_view(app)


def test_a_single_leaf_gets_a_notice():
    app = upload(opened(), "one.csv", b"x,y\n1,a\n2,a\n3,a\n")
    checked(app.selectbox(key="target").select("y").run())
    assert "single leaf" in app.info[0].value


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.csv", b"", "empty"),
        ("ragged.csv", b"a,b,c\n1,2,x\n1,2,y\n3,4,x,9,9\n5,6,y\n", "4"),
        ("model.json", b'{"other": 1}', "model"),
    ],
)
def test_a_bad_file_gets_a_message_and_the_settings_stay(name, content, cause):
    app = opened()
    app.slider(key="bins").set_value(7).run()
    upload(app, name, content)
    assert cause in app.error[0].value
    assert "stale" in app.warning[0].value
    upload(app, "iris.csv", (SAMPLES / "iris.csv").read_bytes())
    assert (app.slider(key="bins").value, len(app.error)) == (7, 0)


def test_a_samples_settings_do_not_follow_an_upload():
    app = upload(opened(sample="play_tennis"), "iris.csv", (SAMPLES / "iris.csv").read_bytes())
    assert "Test accuracy" in figures(app)


def test_a_slow_table_waits_for_train_and_marks_old_results(monkeypatch):
    app = opened()
    before = figures(app)
    monkeypatch.setattr(pipeline, "QUICK_CELLS", 10)
    app.slider(key="bins").set_value(2).run()
    assert (figures(app), "stale" in app.warning[0].value) == (before, True)
    app.button(key="train").click().run()
    assert (figures(app) != before, len(app.warning)) == (True, 0)


def test_a_measured_target_can_be_binned():
    app = checked(opened().selectbox(key="target").select("body_mass_g").run())
    assert "measurement" in app.error[0].value
    checked(labelled(app.button, "Bin it into classes").click().run())
    assert len(app.session_state.visit.run.model.classes) == 3
    visit_every_view(app)
    visit, penguins = app.session_state.visit, pd.read_csv(SAMPLES / "penguins.csv")
    for table, has_accuracy in (
        (penguins, True),
        (penguins[[column.name for column in visit.run.model.used_columns]], False),
    ):
        visit.to_score = Source(File("next.csv", table.to_csv(index=False).encode()))
        assert not view(app, "Predict", **{"predict mode": "A whole file"}).error
        assert any("Accuracy on this file" in text.value for text in app.markdown) == has_accuracy


def test_a_test_file_is_read_like_the_training_table(tennis):
    app = upload(opened(), "train.csv", tennis)
    app.selectbox(key="test_method").select("A separate test file").run()
    assert "Upload a test file" in app.error[0].value
    spelled = tennis.assign(PlayTennis=tennis["PlayTennis"] + ".").to_csv(index=False, header=False, sep=";")
    upload(app, "test.txt", spelled.encode(), "Test file")
    assert figures(app)["Test accuracy"] == "100.0%"
    checked(app.number_input(key="test max_rows").set_value(5).run())
    assert app.session_state.visit.run.training.on_test.n == 5
    visit_every_view(app)


def test_a_balanced_split_counts_its_surplus():
    assert "140 of 344 rows are left out" in view(opened(test="balanced"), "Results").info[0].value


def test_an_ambiguous_date_is_asked_about():
    app = upload(opened(), "d.csv", b"when,y\n" + b"01/02/2024,a\n03/04/2024,b\n" * 4)
    assert "day or the month" in app.warning[0].value
    checked(labelled(app.button, "The day comes first").click().run())
    assert app.session_state.visit.run.training.rows.train["when"].min() == pd.Timestamp("2024-02-01")


def test_train_with_a_target_that_cannot_be_used_comes_to_rest():
    app = opened().selectbox(key="target").select("body_mass_g").run()
    checked(app.button(key="train").click().run(timeout=20))
    assert "measurement" in app.error[0].value
    assert "Make it a leaf" not in [button.label for button in app.button]


def test_a_chosen_point_gives_the_tree_that_it_shows_and_undo_brings_the_edits_back():
    app = opened()
    labelled(app.selectbox, "Force a split").select("island").run()
    view(app, "Improve")
    labelled(app.selectbox, "Click a point").select(0)
    assert figures(view(app, "Improve")) == figures(opened(post_prune="false"))
    assert app.session_state.visit.run.model.n_nodes == app.dataframe[0].value["Nodes"][0]
    assert "1 edit by hand" in view(app, "Improve", comparison="History").dataframe[0].value["Settings"].tolist()
    checked(labelled(view(app, "Tree").button, "Undo").click().run())
    assert app.session_state.visit.run.model.column_at(0).name == "island"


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


def test_closing_an_upload_frees_it_and_keeps_the_settings(tennis):
    app = upload(opened(), "mine.csv", tennis)
    app.slider(key="bins").set_value(7).run()
    app.selectbox(key="target").select("Wind").run()
    held = weakref.ref(app.session_state.visit.source.file)
    labelled(app.file_uploader, "Upload a table").clear().run()
    checked(app.button(key="close").click().run().run())
    gc.collect()
    assert (held(), figures(app)) == (None, figures(opened(bins="7")))
    assert "Wind" not in str(app.query_params)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("comma.csv", b"x;y\n" + b"1,234;a\n2,500;b\n" * 4),
        ("codes.arff", b"@relation r\n@attribute x {1,2}\n@attribute y {a,b}\n@data\n" + b"1,a\n2,b\n" * 4),
    ],
)
def test_the_cell_editor_leaves_other_cells_as_they_were_read(name, content):
    app = view(upload(opened(), name, content), "Data")
    before = pipeline.dataset_of(app.session_state.visit).table
    labelled(app.toggle, "Edit the cells").set_value(True)
    labelled(view(app, "Data").button, "Use the edited table").click()
    assert view(app, "Data").session_state.visit.run.name.startswith("edited")
    pd.testing.assert_frame_equal(pipeline.dataset_of(app.session_state.visit).table, before)


def test_dates_show_without_a_time_of_day():
    app = view(upload(opened(), "d.csv", b"when,y\n" + b"2024-01-31,a\n2024-03-04,b\n" * 4), "Data")
    assert "YYYY-MM-DD" in app.dataframe[-1].proto.columns


def test_a_link_restores_the_run_and_nonsense_in_one_is_passed_over():
    app = opened(sample="churn", seed="3", bins="6", criterion="gini", cuts='[["tenure",[6,12]]]', percent="40")
    app.multiselect(key="left_out").select("age").run()
    labelled(app.selectbox, "Force a split").select("plan").run()
    again = opened(**app.query_params)
    assert again.session_state.visit.run.model.fingerprint == app.session_state.visit.run.model.fingerprint
    assert again.session_state.visit.run.model.column_at(0).name == "plan"
    assert figures(opened(sample="../x", bins="-1", cuts="{", test="no", leave_out="3", kinds="[1]")) == figures(
        opened()
    )


def test_history_restores_an_earlier_run():
    app = opened()
    first = figures(app)
    app.slider(key="bins").set_value(9).run()
    view(app, "Improve", comparison="History")
    checked(labelled(app.selectbox, "Go back to a run").select(1).run())
    assert (figures(app), app.slider(key="bins").value) == (first, 4)


def test_the_best_tree_is_plain_settings_found_on_training_rows():
    app = view(opened(sample="iris"), "Improve", comparison="Find the best tree")
    labelled(app.button, "Find the best tree").click()
    view(app, "Improve")
    app.button(key="Most accurate").click()
    view(app, "Improve")
    assert app.button(key="Most accurate").label == "In use"
    visit_every_view(app)


def test_the_code_for_a_run_reproduces_it(monkeypatch):
    app = view(opened(sample="churn", seed="5", bins="3", leave_out='["age"]'), "Export", code="This run")
    monkeypatch.chdir(SAMPLES)
    names = {}
    exec(app.code[0].value, names)
    assert names["model"].fingerprint == app.session_state.visit.run.model.fingerprint


def test_no_hidden_view_is_computed(monkeypatch):
    computed = []
    for name in page.VIEWS:
        monkeypatch.setitem(page.VIEWS, name, lambda *_, name=name: computed.append(name))
    view(opened(), "Rules")
    assert computed == ["Tree", "Rules"]


def test_an_upload_is_freed_when_it_is_replaced(tennis):
    app = upload(opened(), "mine.csv", tennis)
    visit_every_view(app)
    held = [weakref.ref(app.session_state.visit.source.file), weakref.ref(app.session_state.visit.run.training)]
    checked(app.selectbox(key="sample").select("iris").run())
    checked(app.run())
    gc.collect()
    assert [reference() for reference in held] == [None, None]


def test_earlier_trees_are_freed():
    app, held = opened(), []
    for bins in (2, 3, 5):
        held.append(weakref.ref(app.session_state.visit.run.model))
        app.slider(key="bins").set_value(bins).run()
        visit_every_view(app)
    gc.collect()
    assert [reference() for reference in held] == [None] * 3


def test_every_file_that_is_a_table_trains(shared_data):
    for path in sorted((shared_data / "files").iterdir()):
        if path.is_file() and path.suffix not in (".names", ".attributes"):
            app = upload(opened(), path.name, path.read_bytes())
            assert (app.session_state.visit.run.name, len(app.error)) == (path.name, 0)


def test_markdown_is_left_only_in_plain_words():
    assert literal("The column 'a_b' has 1,200 rows (5%).") == "The column 'a_b' has 1,200 rows (5%)."
    assert literal("1. >50K www.x.org `a`") == "1\\. ` >50K ` ` www.x.org ` `` `a` ``"


def test_typed_cuts_are_split_without_misreading_thousands():
    assert split_cuts("6, 12 and 24;0.5", "number") == [6, 12, 24, 0.5]
    assert split_cuts("10,000", "number") == [10, ",000"]
