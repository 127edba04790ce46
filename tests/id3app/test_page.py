"""The page as a whole, without a browser: its views, its controls and what it frees."""

import gc
import weakref
from dataclasses import replace

import pandas as pd
import pytest
from app_testing import checked, figures, labelled, opened, upload, view, visit_every_view
from dashboard import SAMPLES

from id3app import samples, tabs
from id3app.sidebar.titles import TITLES
from id3app.state import planning
from id3app.widgets.text import literal
from id3core import Settings
from id3core.settings import CHOICES, HELP, METHODS, SET_BY_METHOD
from id3core.settings.targets import choices_for
from id3core.summary import summary_of


def test_there_are_at_most_seven_tabs_and_no_hidden_view_is_computed(monkeypatch):
    computed = []
    for views in tabs.TABS.values():
        for name, one in views.items():
            monkeypatch.setitem(views, name, replace(one, show=lambda *_, name=name: computed.append(name)))
    app = view(opened(), "Data", "Bins")
    assert (computed, len(app.tabs)) == (["Tree", "Bins"], 7)


@pytest.mark.parametrize("sample", samples.SAMPLES)
@pytest.mark.slow
def test_every_view_of_every_sample_opens(sample):
    app = opened(sample=sample)
    assert visit_every_view(app) == []
    assert next(iter(figures(app))) == {"play_tennis": "Training accuracy", "homes": "Typical error"}.get(
        sample, "Test accuracy"
    )


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.slow
def test_a_method_sets_the_controls_and_every_view_opens(method):
    app = opened()
    app.slider(key="bins").set_value(7).run()
    checked(app.button_group(key="method").set_value(method).run())
    wanted = Settings(method=method) if method != "id3" else Settings(bins=7)
    assert app.session_state.visit.shown.model.settings == wanted
    assert app.toggle(key="post_prune").value == wanted.post_prune
    assert [slider.value for slider in app.slider if slider.key == "bins"] == [wanted.bins] * (
        wanted.binning != "exact"
    )
    assert visit_every_view(app) == []


def test_every_setting_has_a_control_and_every_choice_a_title():
    app = opened(prune_rule="c4.5", pre_prune="true", max_leaves="9", extra_rows="10", positive="Gentoo")
    elsewhere = {
        "features",
        "exclude",
        "categorical",
        "cuts",
        "edits",
        "target_kind",
        "grown_for",
        "weight_kind",
    }  # set where they are about
    keys = {widget.key for widget in app.sidebar if hasattr(widget, "key")}
    keys |= {widget.key for widget in opened(prune_rule="cost-complexity").sidebar.number_input}
    assert HELP.keys() - keys == elsewhere
    assert keys >= set(SET_BY_METHOD)
    assert all(set(choices_for("class", name)) <= set(titles) <= set(CHOICES[name]) for name, titles in TITLES.items())


@pytest.mark.parametrize(
    ("name", "value"),
    [(name, value) for name, titles in TITLES.items() for value in list(titles)[1:] if name != "weight_kind"],
)
@pytest.mark.slow
def test_every_way_to_grow_shows_its_working(name, value):
    switches = {"pre_prune_rule": {"pre_prune": "true"}, "leaf_choice": {"max_leaves": "9"}}
    switches["extra_labels"] = {"extra_rows": "100"}
    sample = "penguins" if value in choices_for("class", name) else "homes"
    app = opened(sample=sample, **{name: value}, **switches.get(name, {}))
    assert not app.error
    assert getattr(app.session_state.visit.shown.model.settings, name) == value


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
@pytest.mark.slow
def test_the_smallest_tables_open_in_every_view(text):
    app = upload(opened(), "small.csv", text.encode())
    assert app.session_state.visit.shown.name == "small.csv"
    visit_every_view(app)


def test_a_single_leaf_gets_a_notice():
    app = upload(opened(), "one.csv", b"x,y\n1,a\n2,a\n3,a\n")
    checked(app.selectbox(key="target").select("y").run())
    assert "single leaf" in app.info[0].value


def test_a_slow_table_waits_for_train_and_marks_old_results(monkeypatch):
    app = opened()
    before = figures(app)
    monkeypatch.setattr(planning, "QUICK_CELLS", 10)
    app.slider(key="bins").set_value(2).run()
    assert (figures(app), "stale" in app.warning[0].value) == (before, True)
    app.button(key="train").click().run()
    assert (figures(app) != before, len(app.warning)) == (True, 0)


def test_a_class_of_interest_needs_no_training(monkeypatch):
    app = opened(sample="churn")
    monkeypatch.setattr(planning, "QUICK_CELLS", 10)
    checked(app.selectbox(key="positive").select("Yes (suggested: the rarer)").run())
    checked(app.number_input(key="cutoff").set_value(0.0).run())
    visit = app.session_state.visit
    assert (visit.stale, set(visit.shown.model.predict(visit.shown.test_rows))) == (False, {"Yes"})


def test_any_numeric_target_can_be_binned():
    prices = pd.DataFrame({"size": list("SML") * 24, "price": [5 * (row % 18) + 4 for row in range(72)]})
    app = checked(upload(opened(), "shop.csv", prices).selectbox(key="target").select("price").run())
    checked(app.selectbox(key="target_kind").select("4 ranges").run())
    assert len(app.session_state.visit.shown.model.classes) == 4


def test_row_weights_and_class_weights_reach_the_tree():
    table = pd.DataFrame({"sky": ["sun", "sun", "rain"], "days": [1, 5, 2], "play": ["no", "yes", "no"]})
    app = upload(opened(), "counts.csv", table)
    checked(app.selectbox(key="target").select("play").run())
    checked(app.selectbox(key="weights").select("days").run())
    assert app.session_state.visit.shown.model.fitted.tree.counts[0].tolist() == [3, 5]
    checked(app.selectbox(key="class_weight").select("By my own weights").run())
    checked(labelled(app.number_input, "Weight of no").set_value(9).run())
    assert summary_of(app.session_state.visit.shown.model.fitted).answer(0) == "no"


def test_large_whole_weights_are_asked_about():
    table = pd.DataFrame({"sky": ["sun", "sun", "rain"], "people": [1500, 2500, 2000], "play": ["no", "yes", "no"]})
    app = checked(upload(opened(), "survey.csv", table).selectbox(key="weights").select("people").run())
    assert app.session_state.visit.shown.model.fitted.tree.stats.totals[0] == 6000
    checked(labelled(app.button, "They are relative").click().run())
    assert app.session_state.visit.shown.model.fitted.tree.stats.totals[0] == pytest.approx(3)
    assert (len(app.warning), app.selectbox(key="weight_kind").value) == (0, TITLES["weight_kind"]["relative"])


def test_a_split_by_hand_says_which_other_the_leaf_limit_has_removed():
    app = opened(method="cart", max_leaves="4")
    visit = app.session_state.visit
    tree = visit.shown.model.fitted.tree
    visit.edit(max(tree.is_leaf.nonzero()[0], key=tree.stats.totals.item), "body_mass_g")
    assert "4 leaves" in checked(app.run()).info[0].value


def test_a_test_file_is_read_like_the_training_table(tennis):
    app = upload(opened(), "train.csv", tennis)
    app.selectbox(key="test_method").select("A separate test file").run()
    assert "Add the test file" in app.info[0].value
    spelled = tennis.assign(PlayTennis=tennis["PlayTennis"] + ".").to_csv(index=False, header=False, sep=";")
    upload(app, "test.txt", spelled.encode(), "Test file")
    assert figures(app)["Test accuracy"] == "100.0%"
    checked(app.number_input(key="test_source max_rows").set_value(5).run())
    assert app.session_state.visit.shown.run.on_test.n == 5
    assert visit_every_view(app) == []


def test_a_validation_table_prunes_and_is_not_the_test(tennis):
    app = upload(opened(prune_rule="reduced-error"), "train.csv", tennis)
    upload(app, "check.csv", tennis.assign(PlayTennis="Yes"), "Validation table")
    assert app.session_state.visit.shown.model.fitted.tree.counts[0].sum() == len(tennis)
    assert (figures(app)["Leaves"], "Test accuracy" in figures(app)) == ("1", False)


def test_a_nodes_rows_agree_with_its_counts_and_name_those_held_back():
    app = checked(opened(prune_rule="reduced-error").button_group(key="below the tree").set_value("The rows").run())
    shown = app.session_state.visit.shown
    for node in (0, 1):
        uses = shown.rows_at(node)["used for"].value_counts()
        assert (uses["training"], uses["testing"]) == (
            shown.model.fitted.tree.counts[node].sum(),
            shown.test_stats[node].sum(),
        )
        assert uses["pruning"] > 0
    assert len(app.dataframe[0].value) == 344


def test_a_column_that_gives_the_answer_away_is_named_with_its_remedy():
    table = pd.read_csv(SAMPLES / "iris.csv")
    app = upload(opened(), "leak.csv", table.assign(shelf=table["species"].str[:3])[["shelf", *table.columns]])
    assert any("doubtful" in text.value and "shelf" in text.value for text in app.markdown)
    checked(labelled(app.button, "Leave shelf out").click().run())
    assert (app.multiselect(key="left_out").value, app.session_state.visit.shown.run.verdict.doubts) == (["shelf"], ())


def test_an_upload_is_freed_when_it_is_replaced(tennis):
    app = upload(opened(), "mine.csv", tennis)
    visit_every_view(app)
    held = [weakref.ref(app.session_state.visit.source.file), weakref.ref(app.session_state.visit.shown.run)]
    checked(app.selectbox(key="sample").select("iris").run())
    checked(app.run())
    gc.collect()
    assert [reference() for reference in held] == [None, None]


@pytest.mark.slow
def test_earlier_trees_are_freed():
    app, held = opened(), []
    for bins in (2, 3, 5):
        held.append(weakref.ref(app.session_state.visit.shown.model))
        app.slider(key="bins").set_value(bins).run()
        visit_every_view(app)
    gc.collect()
    assert [reference() for reference in held] == [None] * 3


def test_every_file_that_is_a_table_trains(shared_data):
    for path in sorted((shared_data / "files").iterdir()):
        if path.is_file() and path.suffix not in (".names", ".attributes"):
            app = upload(opened(), path.name, path.read_bytes())
            if planning.is_target_open(app.session_state.visit):
                checked(app.button(key="predict 0").click().run())
            assert (app.session_state.visit.shown.name, len(app.error)) == (path.name, 0)


def test_markdown_is_left_only_in_plain_words():
    assert literal("The column 'a_b' has 1,200 rows (5%).") == "The column 'a_b' has 1,200 rows (5%)."
    assert literal("1. >50K www.x.org `a`") == "1\\. ` >50K ` ` www.x.org ` `` `a` ``"
