"""Every chart serves a visitor who has only a keyboard, and stays in place under a finger."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect

SAVE = ".modebar-btn, .plot .save"
# Each view's number of charts, for classes and for an amount.
CHARTS = {
    ("Tree", "The working"): (1, 1),
    ("Tree", "The map"): (1, 1),
    ("Tree", "How sure is this tree?"): (1, 1),
    ("Results", "Accuracy"): (2, 2),
    ("Results", "Segments"): (2, 1),
    ("Results", "Overview"): (2, 2),
    ("Improve", "Pruning curve"): (1, 1),
    ("Improve", "Pruning"): (1, 1),
    ("Improve", "Number of bins"): (1, 1),
    ("Data", "Bins"): (1, 1),
}


def open_view(app, tab, part):
    app.tab(tab)
    switch = app.main.get_by_role("radio", name=part, exact=True)
    if not switch.is_checked():
        switch.click()
        app.settle()


def saved_by_keyboard(app, button):
    expect(button).to_have_js_property("tabIndex", 0)
    with app.page.expect_download() as started:
        button.press("Enter")
    return Image.open(io.BytesIO(started.value.path().read_bytes())).convert("RGBA")


def pick_by_keyboard(app, box, text):
    box.focus()
    app.page.keyboard.press("Control+A")
    app.page.keyboard.type(text)
    expect(app.page.get_by_role("option").first).to_contain_text(text)
    app.page.keyboard.press("Enter")
    app.settle()


@pytest.mark.parametrize(("query", "kind", "dark"), [("churn&max_depth=2", 0, True), ("homes&max_depth=3", 1, False)])
def test_each_chart_is_saved_as_a_picture_by_keyboard(visitors, query, kind, dark):
    app = visitors(f"?sample={query}", dark=dark)
    for (tab, part), numbers in CHARTS.items():
        open_view(app, tab, part)
        buttons = app.main.locator(SAVE).locator("visible=true")
        expect(buttons, part).to_have_count(numbers[kind])
        for button in buttons.all():
            picture = saved_by_keyboard(app, button)
            assert picture.getchannel("A").getextrema() == (255, 255), part  # or pale text would vanish on a slide
            assert len(picture.getcolors(2**24)) > 100, part


def test_the_keyboard_takes_one_tree_after_another_from_the_pruning_curve(visitors):
    app = visitors("?sample=iris")
    open_view(app, "Improve", "Pruning curve")
    box = app.main.get_by_role("combobox", name="Click a point")
    for leaves in ("1", "3"):
        pick_by_keyboard(app, box, f"{leaves} lea")
        expect(app.metric("Leaves")).to_have_text(leaves)
        expect(box).to_be_focused()


def test_a_click_on_the_pruning_curve_takes_that_tree(visitors):
    app = visitors("?sample=iris")
    open_view(app, "Improve", "Pruning curve")
    app.main.locator(".scatterlayer .point").first.click(force=True)
    expect(app.metric("Leaves")).to_have_text("1")
    expect(app.main.get_by_role("combobox", name="Click a point")).to_have_value("1 leaf")


def test_the_keyboard_looks_inside_a_tile(visitors):
    app = visitors("?sample=play_tennis")
    open_view(app, "Results", "Overview")
    tiles = app.main.locator(".iciclelayer .slice")
    expect(tiles).to_have_count(8)
    pick_by_keyboard(app, app.main.get_by_role("combobox", name="Look inside"), "Sunny")
    expect(tiles).to_have_count(3)


def test_a_drag_does_not_zoom_or_pan_a_chart_away(visitors):
    app = visitors("?sample=churn&max_depth=2", width=400, height=800)
    for view in (("Results", "Segments"), ("Improve", "Pruning curve")):
        open_view(app, *view)
        area, ticks = app.main.locator(".nsewdrag").first, app.main.locator(".yaxislayer-above").first
        area.hover(force=True)
        before = ticks.inner_html()
        area.drag_to(area, target_position={"x": 20, "y": 20}, force=True, steps=5)
        app.settle()
        assert ticks.inner_html() == before, view
