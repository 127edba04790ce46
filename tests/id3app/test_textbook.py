"""Exercises done in the browser as a student would: paste, choose the method, and read the answer."""

import io
import re

import pandas as pd
import pytest
from dashboard import SAMPLES
from playwright.sync_api import expect

import id3core

AS_BOOKS_DO = "Do it as textbooks do"
COUNT_CLICKS = "window.clicks = 0; document.addEventListener('pointerdown', () => clicks++, true)"


class Student:
    def __init__(self, app):
        self.app, self.page = app, app.page

    def start(self, table, method=None):
        """Clicks are counted from when the table is in."""
        self.app.paste(table if isinstance(table, str) else table.read_text(encoding="utf-8"))
        self.page.evaluate(COUNT_CLICKS)
        if method:
            self.method(method)

    def method(self, name):
        self.app.sidebar.get_by_role("radio", name=name, exact=True).click()
        self.app.settle()

    @property
    def clicks(self):
        return self.page.evaluate("clicks")

    def figures(self, heading):
        """One figure of every column, rounded as books have them."""
        at = self.page.locator(".columns .head > span").all_inner_texts().index(heading)
        lines = [line.locator("span").all_inner_texts() for line in self.page.locator(".columns summary").all()]
        return {cells[0].removesuffix(" ✓"): round(float(cells[at].lstrip("* ")), 4) for cells in lines}

    def tried(self, column):
        """The impurity after each cut or grouping."""
        details = self.page.locator(".columns details").filter(has=self.page.locator("summary", has_text=column))
        details.locator("summary").click()
        rows = [row.locator("td").all_inner_texts() for row in details.locator(".tried tbody tr").all()]
        return {cells[0]: float(cells[-2]) for cells in rows}

    def split(self, column, button):
        self.app.choose("Split it by hand on", column)
        self.app.click(button)


@pytest.fixture
def student(visitors):
    return Student(visitors())


@pytest.fixture
def exercises(shared_data):
    return shared_data / "exercises"


def near(expected):
    return pytest.approx(expected, abs=0.001)


def test_the_restaurant(student, exercises):
    student.start(exercises / "restaurant.csv")
    expect(student.app.node(0)).to_contain_text("Pat")
    assert (student.figures("Gain")["Pat"], student.clicks) == (near(0.541), 0)


def test_gini_and_gain_ratio_for_buying_a_computer(student, exercises):
    student.start(exercises / "buys_computer.csv", "CART")
    after = {"age": 0.357, "student": 0.367, "credit_rating": 0.429, "income": 0.443}
    assert student.figures("Gini impurity after") == near(after)
    assert sorted(student.tried("income").values()) == near([0.443, 0.450, 0.458])
    student.method("C4.5")
    assert (student.figures("Gain ratio")["income"], student.clicks) == (near(0.019), 3)


def test_gini_at_each_income(student, exercises):
    student.start(exercises / "loan.csv", "CART")
    cuts = student.tried("Annual Income")
    assert (cuts["65"], cuts["97.5"], min(cuts.values()), student.clicks) == (0.4, 0.3, 0.3, 2)


def test_midpoints_of_temperature(student, exercises):
    student.start(exercises / "temperature.csv")
    student.app.click(AS_BOOKS_DO)
    assert {"54", "85"} <= set(student.tried("Temperature")) and student.clicks == 2
    student.app.shows("≤ 54")


def test_melons_with_numbers(student, exercises):
    student.start(exercises / "watermelon_numbers.csv")
    student.app.click(AS_BOOKS_DO)
    gains = student.figures("Gain")
    assert [gains["密度"], gains["含糖率"]] == near([0.262, 0.349])
    for column, best in (("密度", "0.3815"), ("含糖率", "0.126")):
        cuts = student.tried(column)
        assert (len(cuts), min(cuts, key=cuts.get)) == (16, best)
    assert student.clicks == 3


def test_melons_with_gaps(student, exercises):
    student.start(exercises / "watermelon_gaps.csv")
    student.app.click(AS_BOOKS_DO)
    gains = {"色泽": 0.252, "根蒂": 0.171, "敲声": 0.145, "纹理": 0.424, "脐部": 0.289, "触感": 0.006}
    assert (student.figures("Gain"), student.clicks) == (near(gains), 1)


def test_majority_error(student):
    student.start(SAMPLES / "play_tennis.csv")
    student.app.click("More ways to grow")
    student.app.choose("Choose splits by", "Majority error")
    assert student.figures("Gain") == {"Outlook": 0.0714, "Humidity": 0.0714, "Temperature": 0, "Wind": 0}
    assert student.clicks == 3


def test_wekas_weather(student, shared_data):
    student.start(shared_data / "files" / "weather.numeric.arff", "C4.5")
    student.app.shows("≤ 75")
    assert student.clicks == 1


def test_wekas_labor(student, shared_data):
    student.start(shared_data / "files" / "labor.arff", "C4.5")
    student.app.click(AS_BOOKS_DO)
    student.app.shows("≤ 2.5")
    for node, leaf in ((1, "2.27 of 15.27 training rows wrong"), (2, "7 of 41.73 training rows wrong")):
        student.app.click_node(node)
        student.app.shows(leaf)
    assert student.clicks == 4


@pytest.mark.parametrize("when", ["Stop early", "Cut back"])
def test_pruning_melons_on_validation_rows(student, exercises, when):
    app = student.app
    student.start(exercises / "watermelon_train.csv")
    student.split("脐部", "Split and grow")
    if when == "Stop early":
        app.click("Stop early (pre-prune)")
    app.choose("Pre-pruning rule" if when == "Stop early" else "Post-pruning rule", "validation")
    app.paste((exercises / "watermelon_validation.csv").read_text(encoding="utf-8"), within=app.sidebar)
    app.choose("A tie goes to", "是")
    app.shows("3 of 7 (42.9%) as a leaf, and 5 of 7 (71.4%) with the split")
    app.shows("right on 5 of 7 (71.4%)" if when == "Stop early" else "3 of 7 (42.9%) before post-pruning")
    assert student.clicks <= 12


OWN = "age,shop,bought\n20,p,no\n30,q,no\n40,r,yes\n50,s,yes\n60,p,yes\n70,q,no\n25,r,no\n65,s,yes\n"


def test_building_a_tree_by_hand(student):
    app = student.app
    student.start(OWN)
    app.click(AS_BOOKS_DO)
    app.choose("Split it by hand on", "age")
    app.type("Cut at", "27", enter=False)
    app.click("Split once")
    expect(app.metric("Nodes")).to_have_text("3")
    app.click_node(2)
    app.choose("Split it by hand on", "shop")
    app.choose("Group 1", "q")
    app.page.keyboard.press("Escape")
    app.click("Split once")
    page = app.download("Worked solution").decode()
    assert "age &gt; 27 and shop is p, r or s → yes" in page and "shop was chosen here by hand" in page
    app.click("Make it a leaf")
    expect(app.metric("Nodes")).to_have_text("3")
    app.click("Undo")
    expect(app.metric("Nodes")).to_have_text("5")


def test_the_button_gives_the_documented_settings(student):
    student.start(OWN.replace("25,r", "?,r"))
    student.app.click(AS_BOOKS_DO)
    table = pd.read_csv(io.StringIO(OWN.replace("25,r", ",r")))
    model = id3core.train(table, "bought", binning="exact", cut_at="midpoint", missing="share", post_prune=False)
    assert student.figures("Gain") == near(id3core.Workings(model, table).at(0).gains.to_dict())
    assert list(student.tried("age")) == ["25", "35", "45", "55", "62.5", "67.5"]
    expect(student.page.get_by_text(AS_BOOKS_DO)).to_have_count(0)
    student.app.click("List every cut and grouping that was tried")
    expect(student.page.locator(".tried")).to_have_count(0)


def test_hours_played_by_standard_deviation(student, exercises):
    student.start(exercises / "hours_played.csv")
    student.app.click(AS_BOOKS_DO)
    student.app.shows("mean 39.78571, standard deviation 9.32109")
    reductions = {"Outlook": 1.662, "Temperature": 0.480, "Wind": 0.282, "Humidity": 0.272}
    assert (student.figures("Reduction"), student.clicks) == (near(reductions), 1)


def test_baseball_salaries(student, exercises):
    app = student.app
    student.start(exercises / "hitters_log.csv", "CART")
    app.click(AS_BOOKS_DO)
    app.shows("the sum of (amount − mean)² = 207.154")
    for node, column, share in ((0, "Years", 0.4446), (2, "Hits", 0.1145), (1, "Years", 0.0445)):
        app.click_node(node)
        assert student.figures("Share of the root's")[column] == pytest.approx(share, abs=1e-4)
    app.type("Most leaves", "3")
    expect(app.metric("Leaves")).to_have_text("3")
    for cut, mean in (("4.5", "5.107"), ("117.5", "5.998"), ("117.5", "6.74")):
        app.page.locator("[data-node]").filter(has_text=mean).click()
        expect(app.page.locator(".st-key-node-panel .card")).to_contain_text(re.compile(f"{cut}Answers {mean}"))


def test_boston_as_rpart_grows_it(student, shared_data):
    student.start(shared_data / "amounts" / "boston.csv", "CART")
    student.app.click(AS_BOOKS_DO)
    expect(student.app.metric("Leaves")).to_have_text("8")
    expect(student.page.locator(".columns .marked summary")).to_contain_text(re.compile("rm ✓.*≤ 6.941"))
    student.app.shows("which is 0.1924 of the root's")
    assert student.clicks == 2


def test_car_seats_at_depth_two(student, shared_data):
    app = student.app
    student.start(shared_data / "amounts" / "carseats.csv", "CART")
    app.click(AS_BOOKS_DO)
    app.type("Greatest depth", "2")
    app.shows("Bad, Medium | Good")
    for node, cut, mean in ((3, "105.5", "8.189"), (4, "105.5", "6.019"), (5, "109.5", "12.19"), (6, "109.5", "9.244")):
        app.click_node(node)
        expect(app.page.locator(".card .rule")).to_contain_text(cut)
        expect(app.node(node)).to_contain_text(mean)


def test_the_buttons_stay_put_while_values_are_grouped(visitors):
    student = Student(visitors(width=1280, height=800))
    app = student.app
    student.start(OWN)
    app.click_node(0)
    app.choose("Split it by hand on", "shop")
    button = app.page.get_by_text("Split once", exact=True).locator("visible=true").first
    select = app.page.get_by_text("Split it by hand on", exact=True)
    distance = button.bounding_box()["y"] - select.bounding_box()["y"]
    for value in "pq":
        app.choose("Group 1", value)
    assert button.bounding_box()["y"] - select.bounding_box()["y"] == distance
    button.click()
    expect(app.metric("Nodes")).to_have_text("3")


def test_an_edit_that_cannot_hold_is_refused_and_the_others_stay(student):
    app = student.app
    student.start(OWN)
    app.click(AS_BOOKS_DO)
    for node, cut in ((0, "27"), (2, "55"), (3, "22")):  # 22 is among the table's ages, but not that node's
        app.click_node(node)
        app.choose("Split it by hand on", "age")
        app.type("Cut at", cut, enter=False)
        app.click("Split once")
    expect(app.page.locator(".st-key-building")).to_contain_text("at that cut. The tree is unchanged.")
    expect(app.metric("Nodes")).to_have_text("5")
    app.click("Undo")
    expect(app.metric("Nodes")).to_have_text("3")


@pytest.mark.parametrize("method", ["id3", "c4.5"])
def test_every_figure_is_in_sight_on_a_phone(visitors, method):
    app = visitors(f"?sample=iris&method={method}", width=400, height=800)
    boxes = [cell.bounding_box() for cell in app.page.locator(".columns summary span").all()]
    assert boxes and max(box["x"] + box["width"] for box in boxes) <= 400


def test_c45s_shared_rows_are_marked_at_a_node_and_in_a_rules_download(student):
    app = student.app
    student.start("age,y\n20,a\n25,a\n30,a\n35,a\n40,a\n60,b\n65,b\n70,b\n?,a\n", "C4.5")
    app.click_node(1)
    app.click("The rows")
    app.shows("shared each row with no age among the branches")
    at_node = pd.read_csv(io.BytesIO(app.download("Download these rows")))
    app.tab("Rules")
    app.page.locator("[data-rule] td:nth-child(2)").first.click()
    expect(app.page.get_by_role("dialog")).to_contain_text("shared each row with no age")
    of_rule = pd.read_csv(io.BytesIO(app.download("Download this rule's rows")))
    assert at_node["gaps"].fillna("").tolist() == of_rule["gaps"].fillna("").tolist() == [""] * 5 + ["age is empty"]
