"""The picture of a split and the map, as a visitor uses them."""

import io

from PIL import Image
from playwright.sync_api import expect


def test_a_dragged_cut_shows_its_gain_without_the_server_and_becomes_an_edit(visitors):
    app = visitors("?sample=penguins&method=cart")
    app.click_node(0)
    page, readout = app.page, app.page.locator(".readout b")
    own_gain, sent = readout.inner_text(), page.evaluate("traffic.sent")
    grip = page.locator(".grip").bounding_box()
    page.mouse.move(grip["x"] + 5, grip["y"] + 5)
    page.mouse.down()
    page.mouse.move(grip["x"] - 60, grip["y"] + 5, steps=3)
    expect(readout).to_contain_text(f"against {own_gain.split()[-1]}")
    assert page.evaluate("traffic.sent") == sent
    page.mouse.up()

    dragged_gain = readout.inner_text().split(",")[0]
    cut = page.locator(".handle").get_attribute("aria-valuetext").split(",")[0]
    app.click("Use this cut")
    expect(app.node(1).locator(".label")).to_contain_text(f"≤ {cut}")
    expect(readout).to_have_text(dragged_gain)


def test_one_of_several_cuts_is_moved_by_keyboard_on_a_phone(visitors):
    app = visitors("?sample=homes&method=id3", width=400, dark=True)
    app.node(0).focus()
    app.page.keyboard.press("Enter")
    app.settle()
    cuts = app.page.locator(".handle")
    expect(cuts).to_have_count(3)
    before = cuts.nth(1).get_attribute("aria-valuetext")
    cuts.nth(1).focus()
    app.page.keyboard.press("PageUp")
    moved = cuts.nth(1).get_attribute("aria-valuetext")
    app.page.keyboard.press("Enter")
    expect(app.node(0)).to_contain_text("set by hand")
    expect(cuts.nth(1)).to_have_attribute("aria-valuetext", moved)
    assert moved != before
    assert app.page.evaluate("document.documentElement.scrollWidth") == 400


def test_a_cut_with_nowhere_to_go_has_no_curve_of_gain(visitors):
    app = visitors("?sample=churn")
    app.click_node(0)
    cuts, label = app.page.locator(".handle"), app.page.locator("text").get_by_text("gain", exact=True)
    cuts.last.focus()
    expect(label).to_have_count(1)
    cuts.first.focus()
    expect(label).to_have_count(0)


def test_a_region_selects_its_leaf_and_the_map_can_be_saved(visitors):
    app = visitors("?sample=penguins&method=cart")
    app.click("The map")
    app.shows("The map holds")
    region = app.page.locator(".region").last
    region.focus()
    app.page.keyboard.press("Enter")
    app.settle()
    expect(app.node(region.get_attribute("data-region"))).to_have_attribute("aria-selected", "true")
    expect(region).to_have_attribute("aria-pressed", "true")

    with app.page.expect_download() as started:
        app.page.get_by_label("Save as a picture").last.click()
    picture = Image.open(io.BytesIO(started.value.path().read_bytes()))
    assert picture.width > 2000 and len(picture.convert("RGB").getcolors(2**24)) > 100
