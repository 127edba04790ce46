"""What is in sight, measured in a real browser."""

import pytest
from dashboard import SAMPLES
from playwright.sync_api import expect

from id3app import samples


def test_the_tree_has_the_window_and_its_text_can_be_read(visitors):
    app = visitors(width=1440, height=900)
    for sample in samples.SAMPLES.values():
        if sample != samples.SAMPLES[samples.FIRST_SAMPLE]:
            app.choose("Sample", sample.title)
        app.shows(f"predicting {sample.target}")
        assert app.share_of_tree() >= 0.45
        assert app.smallest_text() >= 12


@pytest.mark.parametrize(("width", "height"), [(1440, 900), (1280, 720), (400, 800)])
def test_a_nodes_card_and_the_start_of_its_working_are_in_view(visitors, width, height):
    app = visitors("?sample=iris", width=width, height=height)
    app.click_node(0)
    for part in (app.page.locator(".card .rule"), app.page.locator(".working .sum").first, app.node(0)):
        expect(part).to_be_in_viewport(ratio=0.9)
    app.page.get_by_role("button", name="Close").click()
    expect(app.page.locator(".st-key-node-panel")).to_have_count(0)
    expect(app.node(0)).to_have_attribute("aria-selected", "false")


def test_long_class_names_leave_their_counts_in_sight(visitors):
    app = visitors(width=1280, height=720)
    long_names = (
        (SAMPLES / "iris.csv").read_text().replace("setosa", "Bristle-pointed beachhead iris (Iris setosa Pall.)")
    )
    app.upload("Upload a table", ("long.csv", long_names.encode()))
    app.click_node(0)
    assert app.page.locator(".card .scroll").evaluate("table => table.scrollWidth <= table.clientWidth")
    for label in ("Bins for each numeric column", "Stop early (pre-prune)", "Cut back (post-prune)"):
        expect(app.sidebar.get_by_text(label)).to_be_in_viewport()


def test_a_phones_first_screen_has_the_upload_and_the_root_and_nothing_covers_the_text(visitors):
    app = visitors(width=390, height=720)
    expect(app.main.get_by_test_id("stFileUploaderDropzone").first).to_be_in_viewport(ratio=1)
    expect(app.node(0)).to_be_in_viewport(ratio=0.99)
    assert app.main.evaluate("main => main.scrollWidth <= main.clientWidth")
    # The page scrolls below the bar that holds the two buttons, and never under it.
    buttons = [button.bounding_box() for button in app.page.get_by_test_id("stHeader").get_by_role("button").all()]
    assert max(box["y"] + box["height"] for box in buttons) <= app.main.bounding_box()["y"] + 1
