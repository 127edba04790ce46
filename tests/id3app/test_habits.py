"""What people do in a real browser: they skip Enter, double-click, reload, lose their connection and use phones."""

from urllib.parse import urlsplit

import pytest
from dashboard import SAMPLES, Dashboard, serving
from playwright.sync_api import expect

TENNIS = (SAMPLES / "play_tennis.csv").read_text()
SLOW = 200


@pytest.mark.parametrize("delay", [0, SLOW])
def test_a_value_typed_without_enter_reaches_the_download(visitors, delay):
    app = visitors(delay=delay)
    app.tab("Export")
    app.type("Table name", "birds_2024", enter=False)
    assert b"birds_2024" in app.download("Download tree.sql")
    app.type("Shuffle (seed)", "41", enter=False)
    assert b'"seed":41' in app.download("Save the model").replace(b" ", b"")


@pytest.mark.parametrize("gap", [0, 400])
def test_a_double_click_makes_one_leaf_and_the_view_stays(visitors, gap):
    app = visitors("?sample=play_tennis", delay=SLOW * bool(gap))
    app.click_node(3)
    button = app.page.get_by_role("button", name="Make it a leaf").locator("visible=true").bounding_box()
    app.page.mouse.click(button["x"] + 20, button["y"] + 10, click_count=2, delay=gap / 2)
    expect(app.metric("Nodes")).to_have_text("6")
    app.settle()
    expect(app.node(3)).to_have_attribute("aria-selected", "true")
    app.click("Undo")
    expect(app.metric("Nodes")).to_have_text("8")


def test_after_a_reload_the_same_file_brings_its_choices_back(visitors):
    app = visitors()
    app.upload("Upload a table", SAMPLES / "churn.csv")
    app.choose("Leave out", "plan")
    app.page.keyboard.press("Escape")
    app.slide("Share held out", 2)
    app.click("Stop early (pre-prune)")
    before = app.figures()
    for _ in range(2):
        app.reload()
        app.shows("churn.csv is closed")
    expect(visitors().main).not_to_contain_text("churn.csv")
    app.upload("Upload a table", SAMPLES / "churn.csv")
    app.shows("choices for churn.csv are back")
    assert app.figures() == before
    assert "C64850" not in app.page.evaluate("JSON.stringify(sessionStorage)")
    app.click("Close the file")
    assert "churn" not in app.page.evaluate("JSON.stringify(sessionStorage)")


def test_a_lost_session_says_so_and_does_not_keep_the_files_name(browser):
    with serving() as (url, server), browser.new_page() as page:
        app = Dashboard(page, url).open()
        app.upload("Upload a table", SAMPLES / "iris.csv")
        app.click("CART")
        before = app.figures()
        server.kill()
        server.wait()
        with serving(port=urlsplit(url).port):
            app.shows("iris.csv is closed")
            expect(page.get_by_role("heading", level=1)).to_have_text("Penguins: predicting species")
            app.settle().upload("Upload a table", SAMPLES / "iris.csv")
            assert app.figures() == before


def test_a_table_pasted_onto_the_page_opens_and_outlasts_a_reload(visitors):
    app = visitors()
    app.click("CART")
    app.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    app.page.evaluate("text => navigator.clipboard.writeText(text)", TENNIS.replace(",", "\t"))
    app.page.keyboard.press("Control+v")
    app.shows("pasted table: predicting PlayTennis")
    nodes = app.settle().metric("Nodes").inner_text()
    app.reload()
    app.shows("pasted table: predicting PlayTennis")
    expect(app.metric("Nodes")).to_have_text(nodes)
    expect(app.sidebar.get_by_role("radio", name="CART")).to_be_checked()

    app.click("Cut back (post-prune)")
    app.choose("Post-pruning rule", "On validation rows")
    app.sidebar.get_by_role("button", name="Paste").click()
    expect(app.page.get_by_label("Rows", exact=True)).to_be_visible()
    app.page.keyboard.press("Control+v")
    app.click("Use this table")
    expect(app.sidebar).to_contain_text("pasted validation table")


def test_a_folded_section_stays_open_while_controls_come_and_go(visitors):
    app = visitors()
    app.click("More ways to grow")
    app.click("Stop early (pre-prune)")
    app.choose("Numbers", "Each node cuts in two, between")
    app.choose("Column to predict", "body_mass_g")
    expect(app.page.get_by_role("combobox", name="Choose splits by")).to_be_visible()


def test_a_file_dropped_anywhere_on_the_page_is_opened(visitors):
    app = visitors()
    carry = """text => {
        const carried = new DataTransfer();
        carried.items.add(new File([text], "dropped.csv"));
        return carried;
    }"""
    title = app.main.get_by_role("heading", level=1)
    title.dispatch_event("drop", {"dataTransfer": app.page.evaluate_handle(carry, TENNIS)})
    expect(title).to_have_text("dropped.csv: predicting PlayTennis")
