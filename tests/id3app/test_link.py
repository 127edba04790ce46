"""The page's address."""

import pytest
from app_testing import checked, figures, opened
from dashboard import SAMPLES

import id3core
from id3app.samples import SAMPLES as SAMPLE_NAMES
from id3app.state import link
from id3core.settings import CHOICES, HELP, RANGES
from id3core.settings.targets import choices_for, settings_for

OTHERS = {
    "features": ["age", "plan"],
    "exclude": ["age"],
    "categorical": ["support_calls"],
    "weights": "age",
    "class_weight": {"Yes": 5},
    "cuts": {"tenure": [6, 12]},
    "tie_class": "Yes",
    "positive": "Yes",
    "edits": [((), "age", {"cut": 40, "once": True})],
    "confidence": 0.1,
    "target_kind": "class",
}


@pytest.mark.parametrize("name", HELP)
@pytest.mark.parametrize("method", ["id3", pytest.param("chaid", marks=pytest.mark.slow)])
def test_every_setting_goes_through_a_link(name, method):
    visit = link.visit_from({"sample": "churn", "method": method})
    values = [OTHERS[name]] if name in OTHERS else CHOICES.get(name) or [RANGES[name][1] + 1]
    for value in [value for value in values if name not in CHOICES or value in choices_for("class", name)]:
        visit.change(**{name: value})
        again = link.visit_from(link.parameters(visit))
        assert (again.settings, again.notice) == (visit.settings, "")


@pytest.mark.parametrize("sample", SAMPLE_NAMES)
def test_a_sample_is_grown_by_its_own_settings_and_no_search(sample):
    app = opened(sample=sample)
    fitted = app.session_state.visit.shown.model.fitted
    assert fitted.settings == settings_for(fitted.target_kind, id3core.Settings(**SAMPLE_NAMES[sample].settings))
    assert link.parameters(app.session_state.visit) == {"sample": sample}


@pytest.mark.parametrize("title", ["Who leaves?", "2026", '"Churn" & <b>więcej</b>'])
def test_the_reports_words_go_through_a_link(title):
    visit = link.visit_from({"sample": "churn"})
    visit.choose(title=title)
    visit.reword("tenure", "How many months?")
    again = link.visit_from(link.parameters(visit)).choices
    assert (again.title, again.questions) == (title, {"tenure": "How many months?"})


def test_a_link_restores_the_run():
    given = {"seed": "3", "bins": "6", "criterion": "gini", "cuts": '[["tenure",[6,12]]]', "edits": '[[[],"plan"]]'}
    app = opened(sample="churn", percent="40", leave_out='["customer_id"]', **given)
    checked(app.multiselect(key="left_out").select("age").run())
    rows = id3core.holdout(id3core.read_table(SAMPLES / "churn.csv"), "churn", test_share=0.4, seed=3).train
    settings = {"seed": 3, "bins": 6, "criterion": "gini", "cuts": {"tenure": [6, 12]}, "edits": [((), "plan")]}
    wanted = id3core.train(rows, "churn", exclude=["age"], post_prune=False, **settings).to_text()
    assert app.session_state.visit.shown.model.to_text() == wanted
    assert opened(**app.query_params).session_state.visit.shown.model.to_text() == wanted


@pytest.mark.parametrize(
    "part",
    [
        *("sample=../x", "bins=-1", "bins=1e999", "cuts={", 'cuts={"nose":[1]}', "test=no", "percent=NaN", "bnis=3"),
        *("leave_out=3", 'leave_out=["nose"]', "kinds=[1]", 'kinds=[["island","number"]]', "target=nose"),
        *("edits=[[[Infinity],null]]", "positive=Emperor", "weights=nose", "method=id4", "classes=99"),
        *("criterion=f-test", "group=nose", "known=[1]", "costs=[0,1]", "target_kind=amount"),
        *("title=[1]", 'questions={"nose":"Long?"}', 'questions={"island":3}', "questions=3"),
    ],
)
def test_a_bad_part_is_named_and_the_rest_is_used(part):
    name, _, text = part.partition("=")
    visit = link.visit_from({name: text, "seed": "7"})
    assert part in visit.notice
    assert link.parameters(visit) == {"sample": "penguins", "seed": "7"}


def test_the_page_shows_the_bad_parts():
    app = opened(edits="[[[Infinity],null]]")
    assert ("Infinity" in app.info[0].value, figures(app)) == (True, figures(opened()))
