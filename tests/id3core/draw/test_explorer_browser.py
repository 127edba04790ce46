"""The explorer, driven through the offline report and the notebook view."""

import re

import pandas as pd
import pytest
from explorer_cases import AWKWARD_COLUMN, AWKWARD_VALUES, awkward_model, noise, risk_model, risk_table, wide_model
from playwright.sync_api import expect

import id3core
from id3core.export import report

OVERLAPS = """root => {
  const boxes = [...root.querySelectorAll(".card, .label")].map(element => element.getBoundingClientRect());
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  return boxes.filter((a, i) => boxes.slice(0, i).some(b => meet(a, b))).length;
}"""
SMALLEST_TEXT = """root => Math.min(...[...root.querySelectorAll("*")]
  .filter(element => element.offsetHeight && [...element.childNodes].some(child => child.nodeType === Node.TEXT_NODE))
  .map(element => {
    const world = element.closest(".world");
    const scale = world ? new DOMMatrix(getComputedStyle(world).transform).a : 1;
    return scale * parseFloat(getComputedStyle(element).fontSize);
  }))"""
CLIPPED = "spans => spans.filter(span => span.scrollWidth > span.clientWidth).map(span => span.textContent)"


@pytest.fixture
def show(browser):
    context = browser.new_context(reduced_motion="reduce", offline=True, has_touch=True)
    faults = []

    def open_page(html, width=1300):
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("request", lambda request: faults.append(request.url))
        page.set_viewport_size({"width": width, "height": 900})
        page.set_content(html)
        page.evaluate("document.getElementById('tree')?.scrollIntoView({block: 'center'})")
        return page

    yield open_page
    context.close()
    assert faults == []


@pytest.fixture
def page(show, tennis):
    return show(id3core.train(tennis, "PlayTennis").to_html())


def node(page, number):
    return page.locator(f'[data-node="{number}"]')


def press(page, label):
    page.get_by_label(label, exact=True).click()


def test_a_click_shows_the_rule_and_counts(page):
    node(page, 6).click()
    expect(node(page, 6)).to_have_attribute("aria-selected", "true")
    details = page.get_by_label("Node details")
    expect(details).to_contain_text("if Outlook = Sunnyand Humidity = High")
    expect(details.locator("td")).to_have_text(["No", "3", "100%"])


def test_collapsing_and_the_depth_control(page):
    node(page, 3).locator("[data-toggle]").click()
    expect(page.get_by_role("status")).to_have_text("6 of 8 nodes, 2 hidden")
    for label, count in [("Show one level less", 4), ("Show one level less", 1), ("Show one level more", 4)]:
        press(page, label)
        expect(page.get_by_role("treeitem")).to_have_count(count)
    press(page, "Expand all")
    expect(page.get_by_role("status")).to_have_text("8 nodes")


def test_zoom_pan_and_fit(page):
    start = node(page, 0).bounding_box()
    press(page, "Zoom out")
    zoomed = node(page, 0).bounding_box()
    assert zoomed["width"] < start["width"]
    page.mouse.move(zoomed["x"] + 10, zoomed["y"] + 10)
    page.mouse.down()
    page.mouse.move(zoomed["x"] + 110, zoomed["y"] + 10, steps=4)
    page.mouse.up()
    assert node(page, 0).bounding_box()["x"] == pytest.approx(zoomed["x"] + 100, abs=1)
    expect(node(page, 0)).to_have_attribute("aria-selected", "false")
    press(page, "Fit to view")
    assert node(page, 0).bounding_box() == pytest.approx(start, abs=1)


def test_the_wheel_scrolls_the_page_and_zooms_only_with_control(page):
    width = node(page, 0).bounding_box()["width"]
    node(page, 2).hover()
    before = page.evaluate("scrollY")
    page.mouse.wheel(0, 60)
    page.wait_for_function("before => scrollY > before", arg=before)
    assert node(page, 0).bounding_box()["width"] == pytest.approx(width)
    page.keyboard.down("Control")
    page.mouse.wheel(0, -100)
    page.wait_for_function(
        "width => document.querySelector('.node').getBoundingClientRect().width > width + 5", arg=width
    )


def test_two_fingers_zoom(page):
    start = node(page, 0).bounding_box()
    touch = page.context.new_cdp_session(page)
    for kind, apart in [("touchStart", 40), ("touchMove", 60), ("touchMove", 80)]:
        points = [{"x": start["x"] + side * apart, "y": start["y"] + 100} for side in (-1, 1)]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert node(page, 0).bounding_box()["width"] == pytest.approx(2 * start["width"], rel=0.05)


def test_the_keyboard_walks_opens_and_selects(page):
    node(page, 0).focus()
    for key in ["ArrowDown", "ArrowRight", "ArrowRight", "Space"]:
        page.keyboard.press(key)
    expect(node(page, 3)).to_be_focused()
    expect(node(page, 3)).to_have_attribute("aria-expanded", "false")
    for key in ["ArrowDown", "ArrowDown", "Enter"]:
        page.keyboard.press(key)
    expect(node(page, 6)).to_have_attribute("aria-selected", "true")


def test_stepping_through_the_growth(page):
    press(page, "Step through the growth")
    expect(page.get_by_role("treeitem")).to_have_count(1)
    press(page, "Next split")
    expect(page.locator(".caption")).to_contain_text("Outlook divides 14 rows (gain 0.247). That gets 10 of 14")
    expect(page.locator(".title")).to_have_text(["Outlook", "Yes", "Yes", "No"])


def test_ghosts_show_the_numbers_that_cut_them(show, tennis):
    frame = show(id3core.train(tennis, "PlayTennis", pre_prune=True)._repr_html_()).frame_locator("iframe")
    expect(frame.get_by_role("treeitem")).to_have_count(1)
    press(frame, "Show cut branches")
    expect(frame.locator(".node.ghost")).to_have_count(3)
    expect(node(frame, 0)).to_contain_text("p = 0.170 > 0.05")
    node(frame, 1).click()
    expect(node(frame, 0)).to_have_attribute("aria-selected", "true")


@pytest.mark.parametrize("width", [400, 1300])
def test_a_big_tree_opens_readably_and_nothing_overlaps(show, width):
    model = id3core.train(noise(n_classes=30), "y", post_prune=False)
    page = show(model.to_html(), width)
    expect(page.get_by_role("status")).to_have_text(re.compile(rf"\d+ of {model.n_nodes:,} nodes, [\d,]+ hidden"))
    assert page.locator("#tree").evaluate(SMALLEST_TEXT) >= 12
    assert page.evaluate("document.documentElement.scrollWidth") == width
    for label in ["Show one level more", "Left-to-right layout"]:
        press(page, label)
        assert page.locator(".world").evaluate(OVERLAPS) == 0
        assert page.locator(".toggle").evaluate_all("all => all.every(one => one.scrollHeight < 30)")
        assert page.locator(".card span").evaluate_all(CLIPPED) == []


def test_any_of_700_branches_can_be_found(show):
    page = show(wide_model().to_html())
    expect(page.locator("[data-more]")).to_contain_text("693 more")
    page.locator("[data-more]").click()
    page.get_by_label("Find a branch").fill("v654")
    page.locator(".choices button").click()
    expect(page.locator('[aria-selected="true"] .label')).to_have_text("v654")
    expect(page.locator('[aria-selected="true"]')).to_be_in_viewport()


def test_users_text_stays_text(show):
    page = show(awkward_model().to_html(title="</title><i>Mine"))
    expect(page.locator(".label")).to_have_text(sorted(AWKWARD_VALUES))
    expect(node(page, 0).locator(".title")).to_have_text(AWKWARD_COLUMN)
    expect(page.locator("h1")).to_have_text("</title><i>Mine")
    expect(page).to_have_title("</title><i>Mine")
    expect(page.locator(".rules td:nth-child(2)")).to_have_text(
        [f"{AWKWARD_COLUMN} = {value}" for value in sorted(AWKWARD_VALUES)]
    )
    expect(page.locator("dt").first).to_contain_text("<i>y = ")
    expect(page.locator(".findings li").first).to_contain_text("<i>y = ")


def test_a_shortened_label_can_be_read_whole(show):
    long = "a value that runs on and on " * 8 + "to its end"
    model = id3core.train(pd.DataFrame({"x": [long, "b"], "y": [0, 1]}), "y", features=["x"], post_prune=False)
    page = show(model.to_html())
    node(page, 1).hover()
    expect(page.get_by_role("tooltip")).to_contain_text(long)


def test_rates_replace_answers_until_they_are_switched_off(show):
    page = show(risk_model(positive="Yes", shrinkage=200).to_html())
    expect(page.locator(".leaf .title")).to_have_text(["47% Yes", "3% Yes"])
    expect(node(page, 1)).to_contain_text("lift 1.9probability 36%answers No")
    expect(page.get_by_label("Legend")).to_have_text("left = Yes0%25% overall75% or more")
    fills = "cards => new Set(cards.map(card => getComputedStyle(card).backgroundColor)).size"
    assert page.locator(".leaf .card").evaluate_all(fills) == 2
    node(page, 1).click()
    expect(page.get_by_label("Node details")).to_contain_text("shrinkage")
    press(page, "Colour by the rate of the class of interest")
    expect(page.locator(".leaf .title")).to_have_text(["No", "No"])
    assert page.locator(".leaf .card").evaluate_all(fills) == 1


def test_a_root_with_more_branches_than_fit_shows_its_largest(show):
    page = show(wide_model(15).to_html())
    assert page.locator("#tree").evaluate(SMALLEST_TEXT) >= 12
    expect(page.locator("[data-more]")).to_be_in_viewport(ratio=0.99)
    expect(page.locator(".label").first).to_have_text("v0")


def test_on_a_phone_a_wide_tree_is_a_list_that_fits(show):
    table = noise().rename(columns=lambda name: name.replace("x", "a column with a long name "))
    page = show(id3core.train(table, "y", max_depth=2, post_prune=False).to_html(), 400)
    assert page.locator("#tree").evaluate(SMALLEST_TEXT) >= 12
    assert page.locator(".world").evaluate(OVERLAPS) == 0
    stage = page.locator(".stage").bounding_box()
    for card in (one.bounding_box() for one in page.locator(".card").all()):
        assert stage["x"] <= card["x"] <= stage["x"] + stage["width"] - card["width"]


def test_long_class_names_leave_the_counts_in_sight(show, tennis):
    names = {"Yes": "$208,500 to $275,500", "No": "A class with a name that is far too long for one line"}
    page = show(id3core.train(tennis.replace({"PlayTennis": names}), "PlayTennis").to_html())
    expect(node(page, 0)).to_contain_text("14 rows64% $208,500 to $275,500")
    assert page.locator(".figures span, .title span").evaluate_all(CLIPPED) == []
    assert node(page, 0).locator("span").evaluate_all(CLIPPED) == []


def test_a_name_that_is_a_question_gets_no_second_mark(show, tennis):
    model = id3core.train(tennis.rename(columns={"Outlook": "Sky?"}), "PlayTennis")
    page = show(model.to_html())
    expect(page.locator(".title.asks")).to_have_text(["Wind", "Humidity"])
    assert "Sky?<" in model.to_dot() and "Wind?<" in model.to_dot()


def test_fractions_of_rows_and_edits_show(show):
    table = pd.DataFrame({"x": ["a", "b"], "y": ["p", "q"], "w": [15.2727, 0.5]})
    page = show(
        id3core.train(table, "y", features=["x"], weights="w", weight_kind="counts", edits=[((), "x")]).to_html()
    )
    expect(node(page, 0)).to_contain_text("set by hand")
    expect(node(page, 1)).to_contain_text("15.27 rows")
    bar = node(page, 2).locator(".bar")
    assert bar.locator("i").bounding_box()["width"] == pytest.approx(bar.bounding_box()["width"], abs=1)


def test_paper_gets_the_whole_tree_whatever_the_screen_shows(page):
    press(page, "Show one level less")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    expect(page.locator(".node:visible")).to_have_count(8)
    expect(page.locator(".toolbar:visible")).to_have_count(0)


def test_on_a_phone_the_root_is_at_the_top(show):
    page = show(risk_model(positive="Yes").to_html(test=risk_table()), 400)
    assert node(page, 0).bounding_box()["y"] - page.locator("#tree").bounding_box()["y"] < 70


def test_a_report_holds_nothing_that_was_pruned_or_left_out():
    table = pd.DataFrame({"name": [f"secret{at}" for at in range(9)], "x": [*"aaaaaaa", "private", "private"]})
    model = id3core.train(table.assign(y=[1, *[0] * 8]), "y", features=["x"])
    assert len(model.fitted.tree) > model.n_nodes
    assert not re.search("secret|private", model.to_html())


def test_a_report_lists_the_largest_rules_without_a_column_for_each_of_many_classes(show, monkeypatch):
    monkeypatch.setattr(report, "REPORT_RULES", 5)
    model = id3core.train(noise(200, n_classes=30), "y", max_depth=2, post_prune=False)
    listing = show(model.to_html()).locator(".rules")
    largest = model.rules()["rows"].nlargest(5).sort_index()
    expect(listing.locator("td:nth-child(4)")).to_have_text([str(rows) for rows in largest])
    expect(listing).not_to_contain_text("share of")
