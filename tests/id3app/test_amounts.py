"""An amount as the target."""

import pandas as pd
import pytest
from app_testing import checked, downloaded, figures, labelled, opened, reloaded, upload, view, visit_every_view
from dashboard import SAMPLES

import id3core
from id3app.state import link

HOMES = pd.read_csv(SAMPLES / "homes.csv").head(300)


def model_of(app):
    return app.session_state.visit.shown.model


def with_homes():
    return upload(opened(), "homes.csv", HOMES)


def test_a_measurement_gives_a_regression_tree_with_its_error_first():
    app = checked(opened().selectbox(key="target").select("body_mass_g").run())
    score = id3core.run_plan(id3core.Plan("body_mass_g"), id3core.read_table(SAMPLES / "penguins.csv")).score
    shown = figures(app)
    assert list(shown) == ["Typical error", "Guessing the mean", "R²", "Nodes", "Leaves"]
    assert (shown["Typical error"], shown["R²"]) == (score.text(score.rmse), f"{score.r2:.3f}")


@pytest.mark.parametrize("method", ["id3", *(pytest.param(name, marks=pytest.mark.slow) for name in ("cart", "chaid"))])
def test_every_view_opens_and_nothing_about_classes_is_offered(method):
    app = with_homes()
    checked(app.button_group(key="method").set_value(method).run())
    assert app.button_group(key="method").options == ["ID3", "CART", "CHAID"]
    assert {box.key for box in app.selectbox}.isdisjoint(["positive", "class_weight", "tie_class"])
    assert not any("Gini" in option for option in app.selectbox(key="criterion").options)
    assert visit_every_view(app) == []


def test_settings_for_classes_wait_while_the_target_is_an_amount():
    app = opened(criterion="gain-ratio", prune_rule="cost-complexity", leaf_price="3", positive="Gentoo")
    checked(app.selectbox(key="target").select("body_mass_g").run())
    assert (model_of(app).settings.criterion, app.number_input(key="leaf_price").value) == ("squared-error", 0.01)
    checked(app.selectbox(key="target").select("species").run())
    assert (model_of(app).settings.criterion, app.number_input(key="leaf_price").value) == ("gain-ratio", 2)
    app = checked(opened(method="c4.5").selectbox(key="target").select("body_mass_g").run())
    assert (app.button_group(key="method").value, len(app.error)) == ("id3", 0)


@pytest.mark.slow
def test_a_count_can_be_classes_an_amount_or_ranges():
    app = opened(sample="homes", target="bedrooms")
    for option, n_classes in [("An amount", 0), ("2 ranges", 2), ("6 classes, one for each value", 6)]:
        checked(app.selectbox(key="target_kind").select(option).run())
        assert len(model_of(app).fitted.classes) == n_classes
        assert model_of(opened(**app.query_params)).fitted.fingerprint == model_of(app).fitted.fingerprint


@pytest.mark.slow
def test_a_link_a_reload_the_history_and_a_saved_model_bring_the_tree_back():
    sample = opened(sample="homes", leaf_price="0.03")
    assert link.parameters(sample.session_state.visit) == {"sample": "homes", "leaf_price": "0.03"}

    app = with_homes()
    app.toggle(key="post_prune").set_value(True).run()
    text = model_of(checked(app.number_input(key="leaf_price").set_value(0.04).run())).to_text()
    assert model_of(upload(reloaded(app), "homes.csv", HOMES)).to_text() == text
    saved = downloaded(view(app, "Export"), "Save the model")
    alone = upload(opened(), "model.json", saved)
    assert visit_every_view(alone) == []
    assert "saved run is back" in upload(alone, "homes.csv", HOMES).info[0].value

    visit = app.session_state.visit
    number = visit.work.history[-1].number
    checked(app.selectbox(key="target").select("type").run())
    visit.restore(number)
    assert model_of(view(app, "Improve", comparison="History")).to_text() == text


def test_the_page_asks_for_a_target_that_nothing_marks_out():
    table = HOMES[["bedrooms", "price", "type", "district", "area_m2", "built"]].rename(columns={"price": "paid"})
    app = upload(opened(), "t.csv", table)
    assert (app.session_state.visit.shown, app.selectbox(key="target").value, len(app.error)) == (None, None, 0)
    assert "Which column" in app.subheader[0].value
    button = app.button(key="predict 1")
    assert model_of(checked(button.click().run())).target == button.label
    assert model_of(upload(reloaded(app), "t.csv", table)).target == button.label


def test_the_form_answers_in_the_targets_unit():
    app = view(opened(sample="homes"), "Predict")
    labelled(app.text_input, "area_m2").set_value("100")
    labelled(app.selectbox, "district").select("Hills")
    heading = view(app, "Predict").subheader[0].value
    row = dict.fromkeys(HOMES) | {"area_m2": 100, "district": "Hills"}
    assert f"${model_of(app).explain(row).label:,.0f}" in heading
