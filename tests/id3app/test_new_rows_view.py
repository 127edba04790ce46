"""The question about new rows, and the verdict's doubts, in the dashboard."""

import pytest
from app_testing import checked, labelled, opened, reloaded, upload, view
from tied_tables import cross_table, drifting, ordinary, visits

import id3core


def run_of(app):
    return app.session_state.visit.shown.run


def answered(app, answer):
    return checked(app.radio(key="new rows in verdict").set_value(answer).run())


@pytest.mark.slow
def test_the_question_changes_the_test_and_can_be_taken_back():
    app = upload(opened(), "visits.csv", visits())
    assert any("a random split would have claimed" in caption.value for caption in app.caption)
    assert app.radio(key="new rows in verdict").value == "Other people"
    assert not run_of(answered(app, "More of the same")).parts.structure
    assert run_of(answered(app, "Later dates")).parts.structure.order
    assert run_of(answered(app, "Other people")).parts.structure.group == ("patient",)
    assert not run_of(checked(labelled(app.button, "Go by the table").click().run())).parts.structure.is_given


def test_a_groups_column_is_no_feature_whatever_was_left_out_by_hand():
    app = answered(upload(opened(), "visits.csv", visits()), "More of the same")
    assert (
        "patient" in run_of(checked(app.multiselect(key="left_out").set_value([]).run())).model.fitted.schema.features
    )
    assert "patient" not in run_of(answered(app, "Other people")).model.fitted.schema.features
    checked(app.multiselect(key="left_out").unselect("patient").run())
    assert (app.multiselect(key="left_out").value, "More of the same" in app.toast[0].value) == (["patient"], True)


def test_an_ordinary_table_is_asked_nothing():
    app = upload(opened(), "plain.csv", ordinary())
    assert "new rows in verdict" not in [radio.key for radio in app.radio]


@pytest.mark.slow
def test_the_first_tree_and_its_sentences_are_the_commands():
    for table in (ordinary(), visits(), drifting()):
        app = upload(opened(), "table.csv", table)
        shown = run_of(app)
        expected = id3core.run_plan(id3core.Plan("y", tune="first"), shown.parts.table)
        assert shown.model.with_answers(positive=None).to_text() == expected.model.to_text()
        assert (shown.finding, shown.verdict) == (expected.finding, expected.verdict)


def test_weights_that_count_cases_are_divided():
    app = upload(opened(), "counts.csv", cross_table())
    app.session_state.visit.predict("y")
    app.session_state.visit.change(weights="count")
    assert run_of(checked(app.run())).score.accuracy > 0.75


@pytest.mark.slow
def test_a_doubt_is_settled_by_either_button():
    table = ordinary()
    table.insert(0, "refund", table["y"] == "yes")
    for button, uses_it in (("refund is known", True), ("Leave refund out", False)):
        app = upload(opened(), "leak.csv", table)
        assert run_of(app).verdict.kind == "doubtful" and not app.warning
        run = run_of(checked(labelled(app.button, button).click().run()))
        assert run.verdict.kind == "sound" and not app.warning
        assert ("refund" in run.model.fitted.schema.features) == uses_it


def test_a_link_carries_the_answers():
    app = reloaded(opened(sample="penguins", group="island", known='["sex"]', order="null"))
    assert run_of(app).parts.structure.group == ("island",) and run_of(app).plan.known == ("sex",)
    assert not app.session_state.visit.notice


def test_the_likeliest_rows_have_their_numbers_and_their_use():
    app = view(upload(opened(), "plain.csv", ordinary()), "Results", "Segments")
    listed = next(frame.value for frame in app.dataframe if "used for" in frame.value)
    assert listed["spend"].tolist() == ordinary()["spend"][listed["row"] - 1].tolist()
    is_tested = (listed["row"] - 1).isin(run_of(app).parts.test.index)
    assert listed["used for"].tolist() == ["testing" if tested else "training" for tested in is_tested]


def test_results_for_an_amount():
    table = ordinary().assign(y=lambda rows: rows["age"] * 10 + rows["spend"])
    app = view(upload(opened(), "amounts.csv", table), "Results")
    misses = next(frame.value for frame in app.dataframe if "off by" in frame.value)
    assert misses["off by"].abs().is_monotonic_decreasing and len(misses) == 150
    assert (misses["predicted"] - misses["actual"]).tolist() == pytest.approx(misses["off by"].tolist(), abs=0.1)
    assert not view(app, "Results", "Segments").error
    assert any("Typical error" in frame.value for frame in app.dataframe)
