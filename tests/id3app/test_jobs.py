"""The jobs that users must be able to finish, in a real browser."""

import io
import re
import sqlite3

import numpy as np
import pandas as pd
import pytest
from dashboard import SAMPLES
from playwright.sync_api import expect

import id3core

PNG = b"\x89PNG"


def csv_of(table, **how):
    return table.to_csv(index=False, **how).encode()


@pytest.mark.parametrize("delay", [0, 200])
def test_uploading_and_changing_bins_and_prunings_changes_the_tree(visitors, delay):
    app = visitors(delay=delay)
    app.upload("Upload a table", SAMPLES / "churn.csv")
    app.shows("chosen for this table")
    split = id3core.holdout(id3core.read_table(SAMPLES / "churn.csv").drop(columns="customer_id"), "churn")
    steps = [
        (lambda: None, id3core.tune(split.train, "churn", method="id3").settings.changed()),
        (lambda: app.click("Use the defaults"), {}),
        (lambda: app.slide("Bins for each", 2), {"bins": 6}),
        (lambda: app.click("Cut back (post-prune)"), {"bins": 6, "post_prune": False}),
        (lambda: app.click("Stop early (pre-prune)"), {"bins": 6, "post_prune": False, "pre_prune": True}),
    ]
    seen = set()
    for act, settings in steps:
        act()
        model = id3core.train(split.train, "churn", **settings)
        expect(app.metric("Nodes")).to_have_text(str(model.n_nodes))
        expect(app.metric("Test accuracy")).to_have_text(f"{model.accuracy(split.test):.1%}")
        expect(app.main.get_by_role("status").filter(has_text="nodes")).to_contain_text(f"{model.n_nodes} nodes")
        seen.add(app.figures())
    assert len(seen) == len(steps)
    assert "?" not in app.page.url


def test_checking_homework(visitors):
    app = visitors()
    app.paste((SAMPLES / "play_tennis.csv").read_text().replace(",", "\t"))
    expect(app.sidebar).to_contain_text(re.compile("Day is left out.*identifier", re.S))
    expect(app.metric("Training accuracy")).to_have_text("100.0%")
    app.shows("− (5/14) log₂(5/14) − (9/14) log₂(9/14) = 0.94029")
    expect(app.page.locator(".working summary").first).to_have_text(re.compile("Outlook.*0.24675"))

    app.click_node(3)
    app.shows("If Outlook = Sunny")
    app.shows("− (3/5) log₂(3/5) − (2/5) log₂(2/5) = 0.97095")
    app.click("The rows")
    expect(app.page.locator("canvas tr").filter(has_text="D11")).to_be_attached()
    rows = pd.read_csv(io.BytesIO(app.download("Download these rows")))
    assert rows["Day"].tolist() == ["D1", "D2", "D8", "D9", "D11"]
    app.click_node(6)
    app.shows("Pure: all of its training rows have one class")

    app.tab("Predict")
    for column, value in {"Outlook": "Sunny", "Temperature": "Cool", "Humidity": "High", "Wind": "Strong"}.items():
        app.choose(column, value)
    app.shows("Prediction: No")
    app.shows("because Outlook = Sunny and Humidity = High")
    expect(app.page.locator(".node.lit")).to_have_count(3)

    app.tab("Tree")
    expect(app.node(6)).to_have_attribute("aria-selected", "true")
    app.click_node(0)
    app.choose("Split it by hand on", "Temperature")
    app.click("Split and grow")
    expect(app.node(0)).to_contain_text("Temperature")
    app.shows("Edited by hand")
    expect(app.metric("Nodes")).not_to_have_text("8")
    assert "Temperature was chosen here by hand" in app.download("Worked solution").decode()
    app.tab("Export")
    assert id3core.load(io.BytesIO(app.download("Save the model"))).fitted.column_at(0).name == "Temperature"
    app.tab("Tree")
    app.click("Undo")
    expect(app.metric("Nodes")).to_have_text("8")
    assert app.download("PNG").startswith(PNG)

    app.click("Stop early (pre-prune)")
    app.shows("chi-squared 3.547 with 2 degrees of freedom, so p = 0.170")


def test_handing_over_churn_rules(visitors):
    customers = pd.read_csv(SAMPLES / "churn.csv")
    table = customers.assign(exit_survey=customers["churn"].map({"Yes": "sent", "No": "not sent"}))
    app = visitors()
    app.upload("Upload a table", ("kunden.csv", csv_of(table, sep=";", decimal=",")))
    app.shows("2,000 rows and 12 columns")
    app.choose("Column to predict", "churn")
    expect(app.sidebar).to_contain_text("customer_id is left out")
    app.shows("This tree is doubtful")
    app.click("Leave exit_survey out")
    app.tab("Data")
    expect(app.page.locator("canvas tr").filter(has_text="monthly_charge").first).to_contain_text("number")

    app.tab("Data", "Bins")
    app.type("Your own cuts", "6, 12, 24", enter=False)
    app.click("Use these cuts")
    app.shows("13 to 24")
    expect(app.metric("Majority guess")).to_have_text("82.0%")
    app.tab("Results")
    expect(app.page.locator("canvas tr").first).to_contain_text("Recall")

    app.tab("Rules")
    rules = pd.read_csv(io.BytesIO(app.download("Download the rules")))

    app.tab("Export")
    report, sql, saved = map(app.download, ["Download the report", "Download tree.sql", "Save the model"])
    assert not any(customer.encode() in report + saved for customer in customers["customer_id"].head(200))

    next_month = customers.drop(columns="churn").iloc[::-1, ::-1].head(300).reset_index(drop=True)
    next_month.loc[:9, ["plan", "contract"]] = "Family"
    next_month.loc[0, "tenure"] = 900
    later = visitors()
    later.upload("Upload a table", ("model.json", saved))
    expect(later.metric("Leaves")).to_have_text(str(len(rules)))
    later.tab("Predict", "A whole file")
    later.upload("File to score", ("next.csv", csv_of(next_month)))
    later.shows("differs from training in")
    scored = pd.read_csv(io.BytesIO(later.download("Download the scored file")))
    pd.testing.assert_frame_equal(scored[next_month.columns], next_month)
    database = sqlite3.connect(":memory:")
    next_month.to_sql("my_table", database, index=False)
    assert pd.read_sql(sql.decode(), database)["prediction"].tolist() == scored["prediction"].tolist()
    database.close()
    assert set(scored["rule"].dropna()) <= set(rules["rule"])


def test_teaching_overfitting(visitors):
    app = visitors("?sample=churn&seed=7&bins=5")
    app.tab("Results")
    test, training = (app.metric(name).inner_text() for name in ("Test accuracy", "Training accuracy"))
    app.tab("Tree")
    assert float(training[:-1]) > 98 > 85 > float(test[:-1])
    app.shows("overfit")
    for switch, numbers in (("Cut back (post-prune)", "as a leaf"), ("Stop early (pre-prune)", "> 0.05")):
        app.click(switch)
        ghosts = app.page.get_by_label("Show cut branches")
        if ghosts.get_attribute("aria-pressed") != "true":
            ghosts.click()
        app.page.get_by_label("Expand all").click()
        expect(app.page.locator(".node.ghost").first).to_be_attached()
        expect(app.page.locator(".node").filter(has_text=numbers).first).to_be_attached()
    assert visitors(app.page.url.removeprefix(app.url)).figures() == app.figures()

    app.tab("Improve", "Number of bins")
    app.page.locator(".scatterlayer .trace").last.locator(".point").first.click(force=True)
    expect(app.page.get_by_role("slider", name="Bins for each")).to_have_value("2")
    app.tab("Export")
    app.choose("Format", "SVG")
    assert b"<svg" in app.download("Download the SVG")


def test_a_large_tree_opens_on_its_top_levels_and_visitors_stay_apart(visitors):
    random = np.random.default_rng(0)
    noise = pd.DataFrame(random.choice(list("abc"), (2000, 9)), columns=[f"secret{n}" for n in range(9)])
    app = visitors()
    app.upload("Upload a table", ("noise.csv", csv_of(noise)))
    app.click("Use the defaults")
    expect(app.main.get_by_role("status").filter(has_text="hidden")).to_have_text(re.compile(r"\d+ of [\d,]+ nodes"))
    expect(visitors().page.get_by_test_id("stApp")).not_to_contain_text("secret")


def test_users_text_shows_unchanged(visitors):
    words = [">50K", "![x](http://localhost/x.png)", ":smile:", "**b**", "<i>R&D", "$x$", "a\\b", "007", "晴"]
    name = 'size "in" _x_ -> :red[y]'
    table = pd.DataFrame({name: words * 4, "`class`": words * 4})
    app = visitors()
    app.upload("Upload a table", ("*odd*.csv", csv_of(table)))
    app.choose("Column to predict", "`class`")
    expect(app.main.get_by_role("heading", level=1)).to_have_text("*odd*.csv: predicting `class`")
    app.tab("Results")
    expect(app.page.locator(".ytick text")).to_have_text(sorted(words))
    app.tab("Predict")
    expect(app.main.get_by_test_id("stWidgetLabel").last).to_have_text(name)
    for word in words[:3]:
        app.choose("size", word)
        expect(app.main.get_by_role("heading", level=3)).to_have_text(f"Prediction: {word}")


def test_a_choice_resets_with_a_file_that_lacks_it_and_a_download_keeps_the_tree(visitors):
    app = visitors()
    app.choose("Column to predict", "island")
    app.upload("Upload a table", SAMPLES / "iris.csv")
    app.shows("iris.csv: predicting species")
    assert app.download("PNG").startswith(PNG)
    app.settle()
    expect(app.node(0)).to_contain_text("petal")


def test_the_verdicts_button_gives_a_better_tree(visitors):
    app = visitors("?sample=churn")
    leaves = int(app.metric("Leaves").inner_text())
    app.click("Find a better tree")
    app.click("Use the better tree")
    app.shows("This tree is sound")
    assert int(app.metric("Leaves").inner_text()) < leaves / 5


def test_replacing_an_upload_drops_its_names_file_and_a_bad_one_keeps_its_results(visitors):
    app = visitors()
    app.upload("Upload a table", ("one.data", b"1,a\n2,b\n" * 4))
    app.click("How to read it")
    app.upload("Names file", ("one.names", b"a, b.\nsize: continuous.\n"))
    expect(app.node(0)).to_contain_text("size")
    app.upload("Upload a table", ("two.data", b"5,a\n6,b\n" * 4))
    expect(app.node(0)).to_contain_text("column_1")
    app.upload("Upload a table", ("bad.csv", b'a,b\n1,"x\n2,y\n'))
    app.shows("two.data is still open")
    expect(app.node(0)).to_contain_text("column_1")
