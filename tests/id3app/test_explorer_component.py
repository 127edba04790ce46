"""The explorer's talk with the server, in a small app of its own."""

import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

APP = """
import sys
sys.path[:0] = {paths!r}
import streamlit as st
from explorer_cases import noise
import id3core
from id3app.widgets.explorer import tree_explorer

@st.cache_resource
def trained(post_prune, edited):
    return id3core.train(noise(8000), "y", post_prune=post_prune, edits=[((0,), None)] * edited)

model, rows = trained(st.checkbox("Prune"), st.checkbox("Edit")), noise(500, seed=1)
lit = int(model.fitted.tree.is_split.nonzero()[0][-1]) if st.checkbox("Light") else None
tree_tab, _ = st.tabs(["Tree", "Other"], on_change="rerun")
if tree_tab.open:
    with tree_tab:
        counts = model.fitted.tree.counted(model.fitted.route(rows), model.fitted.label_codes(rows))
        st.text(f"Selected {{tree_explorer(model.fitted, key='tree', test_counts=counts, lit_node=lit)}}.")
"""


@pytest.fixture(scope="module")
def address(browser, tmp_path_factory):
    tests, folder = Path(__file__).parent.parent, tmp_path_factory.mktemp("explorer")
    (folder / "app.py").write_text(APP.format(paths=[str(tests), str(tests.parent)]), encoding="utf-8")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = ["--server.address=127.0.0.1", "--server.headless=true", "--browser.gatherUsageStats=false"]
    command = [sys.executable, "-m", "streamlit", "run", "app.py", f"--server.port={port}", *flags]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as server:
        for _ in range(300):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
        server.kill()


@pytest.fixture
def messages():
    return []


@pytest.fixture
def page(browser, address, messages):
    page = browser.new_page(viewport={"width": 1300, "height": 1000}, reduced_motion="reduce")
    page.on("websocket", lambda channel: channel.on("framesent", lambda frame: messages.append(frame)))
    page.goto(address)
    page.get_by_text("Selected None.").wait_for()
    page.locator('[data-node="0"]').wait_for()
    yield page
    page.close()


def test_the_view_outlasts_a_tab_and_the_choices_outlast_a_tree(page):
    chosen = page.locator('[data-node="2"]')
    turn = page.get_by_label("Left-to-right layout")
    turn.click()
    turned = turn.get_attribute("aria-pressed")
    page.get_by_label("Colour by test errors").click()
    expect(page.locator('[data-node="0"]')).to_contain_text("of 500 wrong")
    page.get_by_label("Zoom out").click()
    chosen.click()
    page.get_by_text("Selected 2.").wait_for()
    place = chosen.bounding_box()

    page.get_by_role("tab", name="Other").click()
    chosen.wait_for(state="detached")
    page.get_by_role("tab", name="Tree").click()
    page.get_by_text("Selected 2.").wait_for()
    expect(chosen).to_have_attribute("aria-selected", "true")
    assert chosen.bounding_box() == pytest.approx(place, abs=1)

    page.get_by_text("Prune").click()
    page.get_by_text("Selected None.").wait_for()
    expect(chosen).to_have_attribute("aria-selected", "false")
    expect(turn).to_have_attribute("aria-pressed", turned)


def test_an_edit_keeps_the_view_and_the_selection_although_nodes_are_renumbered(page):
    page.get_by_label("Show one level more").click()
    page.get_by_label("Fit to view").click()
    page.locator('[data-node="9"]').focus()
    page.keyboard.press("Enter")
    page.get_by_text("Selected 9.").wait_for()
    chosen = page.locator('[aria-selected="true"].node')
    place, words = chosen.bounding_box(), chosen.get_attribute("aria-label")
    status = page.locator(".status").inner_text()

    page.get_by_text("Edit", exact=True).click()
    page.get_by_text("Selected 5.").wait_for()
    expect(chosen).to_have_attribute("data-node", "5")
    expect(chosen).to_have_attribute("aria-label", words)
    assert chosen.bounding_box() == pytest.approx(place, abs=1)

    page.get_by_text("Edit", exact=True).click()
    expect(chosen).to_have_attribute("data-node", "9")
    expect(page.locator(".status")).to_have_text(status)


def test_only_opening_a_node_that_was_not_sent_calls_the_server(page, messages):
    messages.clear()
    for label in ["Zoom in", "Colour by test errors", "Step through the growth", "Next split", "Expand all"]:
        page.get_by_label(label).click()
    page.locator(".stage").drag_to(page.get_by_label("Legend"))
    assert messages == []
    closed = page.locator('[role="treeitem"][aria-expanded="false"]').last
    opened = page.locator(f'[data-node="{closed.get_attribute("data-node")}"]')
    opened.focus()
    page.keyboard.press("Space")
    expect(opened).to_have_attribute("aria-expanded", "true", timeout=30_000)
    assert messages


def test_a_lit_path_is_opened_and_in_view(page):
    page.get_by_text("Light").click()
    lit = page.locator(".node.lit")
    lit.last.wait_for()
    assert lit.count() == int(lit.last.get_attribute("aria-level")) > 5
    expect(lit.last).to_be_in_viewport(ratio=0.99)
