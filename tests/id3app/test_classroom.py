"""The classroom in the browser, as a student and a teacher would use it."""

import io
import re
from zipfile import ZipFile

import pytest
from dashboard import SAMPLES
from playwright.sync_api import expect
from student import Student

from id3core import Practice, make_exercises
from id3core.teach.links import link_to
from id3core.teach.methods import METHODS


def arrive_at(app, url):
    app.page.goto(url)
    expect(app.page.locator(".st-key-classroom")).to_be_visible()
    return app.settle()


def enter(app, label, text):
    """Gives the feedback beside the box."""
    app.type(label, text)
    box = app.page.get_by_label(label, exact=True)
    return app.page.locator(".st-key-entries > *").filter(has=box).locator(".feedback").last.inner_text()


def split(app, column, way=None):
    app.choose("Split on", column)
    if way is not None and app.page.get_by_role("combobox", name="Divide it at").count():
        app.page.get_by_role("combobox", name="Divide it at").click()
        app.page.get_by_role("option", name=way if isinstance(way, str) else f"{way:g}", exact=True).click()
        app.settle()
    app.click("Split")


def make_leaf(app, answer):
    if app.page.get_by_role("combobox", name="Or answer").count():
        app.choose("Or answer", answer)
    else:
        app.type("Or answer", answer, enter=False)
    app.click("Make it a leaf")


@pytest.mark.parametrize("method", METHODS)
def test_a_link_opens_an_exercise_that_a_student_can_finish(visitors, method):
    exercise = make_exercises(1, method=method, rows=10)[0]
    student, on_paper = Student(exercise, places=3), Practice(exercise)
    student.practise(on_paper)
    app = visitors()
    arrive_at(app, link_to(exercise, app.url))
    expect(app.page.locator(".drawing .box")).to_have_count(1)

    rows = student.rows_at(dict.fromkeys(range(10), 1))
    best = student.ranked(rows)[0]
    label = f"{'Reduction' if method.startswith('regression') else 'Gain'} for {best.column}"
    assert "after the split" in enter(app, label, f"{student.impurity(rows) - best.gain:.3f}")
    assert enter(app, label, f"{best.gain:.3f}").startswith("Right")
    split(app, next(name for name in exercise.columns if name != best.column))
    for name, *arguments in on_paper.moves:
        if name != "enter":
            (split if name == "split" else make_leaf)(app, *arguments)
    app.shows("The tree is finished, with")
    assert "The finished tree" in app.download("Worked solution").decode()


def test_practice_on_a_pasted_table_survives_a_reload(visitors):
    app = visitors()
    app.click("Classroom")
    app.click("My own table")
    app.paste((SAMPLES / "play_tennis.csv").read_text())
    app.click("Begin")
    assert "natural logarithms" in enter(app, "Entropy", "0.652")
    split(app, "Outlook")
    make_leaf(app, "Yes")
    assert "whole table" in enter(app, "Gain for Wind", "0.048")
    app.click("Hint")
    assert app.page.url == f"{app.url}?classroom=open"

    app.page.reload()
    app.shows("This node: Outlook = Rain")
    app.shows("Wind: Strong has 2 rows")
    expect(app.page.get_by_label("Gain for Wind")).to_have_value("0.048")
    app.click("Start again")
    app.shows("The root")
    app.click("Back to the dashboard")
    expect(app.node(0)).to_contain_text("Outlook")


def test_a_teacher_downloads_a_set_whose_links_work(visitors):
    app = visitors()
    app.click("Classroom")
    app.click("Set exercises for a class")
    app.choose("Method", "CART")
    app.type("Students", "3")
    archive = ZipFile(io.BytesIO(app.download("Download the class set")))
    link = re.search('href="(.*?)"', archive.read("sheets/exercise-3.html").decode())[1]
    assert link == link_to(make_exercises(3, method="cart")[2], app.url)
    arrive_at(app, link).shows("Exercise 3: CART")
    split(app, app.page.locator(".data thead th").nth(1).inner_text())
    said = app.page.locator(".feedback").last.inner_text()
    app.page.reload()
    app.shows(said)
    arrive_at(app, link[:-20]).shows("does not hold a whole exercise")


def test_a_long_table_whose_splits_always_tie_still_gives_practice(visitors):
    app = visitors()
    widths = [number * 7 % 20 + 0.5 for number in range(60)]
    rows = "".join(f"{width},{3 * width},{'ab'[width < 10]}\n" for width in widths)
    app.upload("Upload a table", ("twins.csv", f"width,height,class\n{rows}".encode()))
    app.click("Classroom")
    app.click("Begin")
    app.shows("The root: all rows")
