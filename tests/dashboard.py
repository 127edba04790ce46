"""Running the dashboard, and driving it in a browser as a person would."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "sample_data"
PATIENCE = 1000 * int(os.environ.get("ID3_TEST_PATIENCE", 90))  # seconds for any one wait
expect.set_options(timeout=PATIENCE)

_WATCH_TRAFFIC = (Path(__file__).parent / "traffic.js").read_text()
_SMALLEST_TEXT = """node => {
    const holdsText = (element) => [...element.childNodes].some((child) => child.nodeType === Node.TEXT_NODE);
    const world = node.closest(".world");
    const scale = new DOMMatrix(getComputedStyle(world).transform).a;
    const sizeOf = (element) => parseFloat(getComputedStyle(element).fontSize) * (world.contains(element) ? scale : 1);
    const texts = [...node.getRootNode().querySelectorAll("*")].filter((one) => one.offsetHeight && holdsText(one));
    return Math.round(100 * Math.min(...texts.map(sizeOf))) / 100;
}"""


@contextmanager
def serving(script="app.py", *options, port=None, **popen):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = port or probe.getsockname()[1]
    flags = ["--server.address=127.0.0.1", f"--server.port={port}", "--server.headless=true"]
    server = subprocess.Popen(
        [sys.executable, "-m", "streamlit", "run", script, *flags, *options],
        cwd=ROOT,
        stdout=subprocess.DEVNULL,
        **popen,
    )
    try:
        for _ in range(1200):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}/", server
    finally:
        server.kill()
        server.wait()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        yield browser
        browser.close()


class Dashboard:
    def __init__(self, page, url, delay=0):
        """`delay` is the milliseconds that a message takes to the server and back."""
        page.set_default_timeout(PATIENCE)
        page.add_init_script(_WATCH_TRAFFIC.replace("DELAY", str(delay)))
        self.page, self.url = page, url
        self.main, self.sidebar = page.get_by_test_id("stMain"), page.get_by_test_id("stSidebar")

    def open(self, query=""):
        self.page.goto(self.url + query)
        expect(self.node(0)).to_be_visible()
        return self.settle()

    def settle(self):
        """Wait until the server has answered all that the page sent, and the page has drawn the answer."""
        self.page.wait_for_function("traffic.isSettled()")
        expect(self.page.get_by_test_id("stException")).to_have_count(0, timeout=1)
        return self

    def metric(self, name):
        return self.page.get_by_test_id("stMetric").filter(has_text=name).get_by_test_id("stMetricValue")

    def figures(self):
        return tuple(self.metric(name).inner_text() for name in ("Test accuracy", "Nodes", "Leaves"))

    def node(self, number):
        return self.page.locator(f'[data-node="{number}"]')

    def share_of_tree(self):
        """How much of the window the explorer covers."""
        box, window = self.page.locator(".st-key-tree").bounding_box(), self.page.viewport_size
        in_sight = min(box["y"] + box["height"], window["height"]) - box["y"]
        return box["width"] * in_sight / (window["width"] * window["height"])

    def smallest_text(self):
        """In the explorer, in pixels as it is drawn."""
        return self.node(0).evaluate(_SMALLEST_TEXT)

    def click_node(self, number):
        self.node(number).click()
        self.settle()

    def unfold(self, label):
        """Open the folded section of the sidebar that holds this control, if one does."""
        holding = self.page.get_by_test_id("stExpanderDetails").filter(has_text=label)
        for section in self.sidebar.locator("details:not([open])").filter(has=holding).all()[:1]:
            section.locator("summary").first.dispatch_event("click")  # a real one may only close an open list
            self.page.wait_for_function("() => document.getAnimations().every(one => one.playState !== 'running')")

    def upload(self, label, file):
        self.unfold(label)
        box = self.page.get_by_test_id("stFileUploader").filter(has_text=label).first
        if isinstance(file, tuple):
            file = {"name": file[0], "mimeType": "application/octet-stream", "buffer": file[1]}
        field = box.locator("input[type=file]").element_handle()
        field.set_input_files(file)
        # The box is replaced by an empty one once the server has taken the file.
        self.page.wait_for_function("field => !field.isConnected", arg=field)
        self.settle()

    def paste(self, text, within=None):
        (within or self.main).get_by_role("button", name="Paste").first.click()
        self.page.get_by_label("Rows", exact=True).fill(text)
        self.click("Use this table")

    def choose(self, label, option, within=None):
        self.unfold(label)
        box = (within or self.page).get_by_role("combobox", name=label)
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option).first.click()
        self.settle()

    def type(self, label, text, enter=True):
        self.unfold(label)
        box = self.page.get_by_label(label, exact=True)
        box.fill(text)
        if enter:
            box.press("Enter")
            self.settle()

    def slide(self, label, steps):
        """A slider holds its value back for a moment, so each step waits until the page has sent it."""
        self.unfold(label)
        for _ in range(abs(steps)):
            sent = self.page.evaluate("traffic.sent")
            self.page.get_by_role("slider", name=label).press("ArrowRight" if steps > 0 else "ArrowLeft")
            self.page.wait_for_function("sent => traffic.sent > sent", arg=sent)
            self.settle()

    def click(self, text):
        target = self.page.get_by_text(text, exact=True).locator("visible=true")
        if not target.count():
            self.unfold(text)
        target.first.click()
        self.settle()

    def tab(self, name, part=None):
        self.page.get_by_role("tab", name=name).click()
        self.settle()
        if part:
            self.main.get_by_role("radio", name=part, exact=True).click()
            self.settle()

    def download(self, label):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=label).locator("visible=true").first.click()
        self.settle()
        return Path(started.value.path()).read_bytes()

    def reload(self):
        self.page.reload()
        expect(self.node(0)).to_be_visible()
        return self.settle()

    def shows(self, text):
        expect(self.page.get_by_test_id("stApp")).to_contain_text(text)

    def choose_kind(self, row, kind):
        grid = self.main.get_by_test_id("data-grid-canvas").first.bounding_box()
        self.page.mouse.click(grid["x"] + grid["width"] / 4, grid["y"] + 48 + 32 * row, delay=50)
        expect(self.page.locator("canvas td[aria-selected=true]").first).to_be_focused()
        self.page.keyboard.press("Enter")
        self.page.get_by_role("option", name=kind).click()
        self.settle()
