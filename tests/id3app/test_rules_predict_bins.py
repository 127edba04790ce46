import io

import pandas as pd
import pytest
from app_testing import checked, labelled, opened, upload, view
from playwright.sync_api import expect

from id3app.views.rules import rows_of_rule

PRICES = pd.DataFrame({"price": [f"${price:,}" for price in range(100, 3_100, 100)], "y": ["a"] * 15 + ["b"] * 15})


def with_cuts(app, text, button="Use these cuts"):
    labelled(view(app, "Data", "Bins").text_input, "Your own cuts").set_value(text)
    labelled(app.button, button).click()
    return view(app, "Data", "Bins")


def test_typed_cuts_apply_and_can_be_cleared():
    app = with_cuts(upload(opened(), "prices.csv", PRICES), "500, 1,500")
    assert app.session_state.visit.shown.model.fitted.columns[0].cuts == (500, 1500)
    assert app.text[-1].value == "$500 or less\n$501 to $1,500\n$1,501 or more"
    assert with_cuts(app, "", "Back to automatic").session_state.visit.settings.cuts == ()


def test_a_doubtful_cut_changes_nothing():
    app = with_cuts(upload(opened(), "prices.csv", PRICES), "70,5")
    assert "one cut or two" in app.error[0].value
    assert app.session_state.visit.settings.cuts == ()


def test_the_form_reads_a_number_as_the_table_wrote_it():
    app = view(upload(opened(), "prices.csv", PRICES), "Predict")
    labelled(app.text_input, "price").set_value("$2,900")
    assert "Prediction: b" in [heading.value for heading in view(app, "Predict").subheader]
    labelled(app.text_input, "price").set_value("cheap")
    assert "cheap" in view(app, "Predict").error[0].value


@pytest.mark.parametrize("merge", [False, True])
def test_each_rule_hands_out_the_rows_that_it_counted(merge):
    shown = checked(opened(sample="penguins", post_prune="false", empty_branches="true")).session_state.visit.shown
    for rule in shown.model.rules(shown.test_rows, merge).to_dict("records"):
        uses = rows_of_rule(shown, merge, rule["rule"])["used for"].tolist()
        assert [uses.count("training"), uses.count("testing")] == [rule["rows"], rule["test rows"]]


def test_rules_are_shown_whole_and_give_their_rows(visitors):
    app = visitors("?sample=churn&post_prune=false&max_depth=6")
    app.tab("Rules")
    app.main.get_by_role("button", name="Rows", exact=True).click()
    app.settle()
    rules = pd.read_csv(io.BytesIO(app.download("Download the rules")))
    largest = rules.sort_values("rows", ascending=False, kind="stable").iloc[0]
    cells = app.page.locator("[data-rule] td:nth-child(2)")
    expect(cells.first).to_have_text(largest["if"])
    assert cells.evaluate_all("cells => cells.every(cell => cell.scrollHeight <= cell.clientHeight + 1)")
    cells.first.click()
    app.settle()
    rows = pd.read_csv(io.BytesIO(app.download("Download this rule's rows")))
    assert len(rows) == largest["rows"] + largest["test rows"]
