"""How long a visitor waits, in Chromium: from an action to the moment that its result is on the page."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.common import SHARED, noisy_table
from id3app.samples import SAMPLES
from tests.dashboard import Dashboard, chromium, serving

VIEWS = ["Overview", "Results", "Improve", "Rules", "Predict", "Data", "Bins", "Export", "Tree"]
IDLE = "document.querySelector('[data-testid=stApp]').dataset.testScriptState === 'notRunning'"
NODES = "[...document.querySelectorAll('[data-testid=stMetric]')].find(m => m.innerText.startsWith('Nodes'))?.innerText"
EXPLORER = "[...document.querySelectorAll('[data-testid=stMain] *')].find(e => e.shadowRoot)?.shadowRoot"
DRAWN = f"{EXPLORER}?.querySelector('[role=status]')?.textContent"
CARD = "document.querySelector('.card .rule')?.textContent"


def waited(app: Dashboard, act: Callable[[], object], *watched: str) -> float:
    """Seconds from the action until each watched expression has a new value and the script has stopped."""
    before = [app.page.evaluate(expression) for expression in watched]
    changed = " && ".join(f"({each}) && ({each}) !== old[{index}]" for index, each in enumerate(watched))
    start = time.perf_counter()
    act()
    app.page.wait_for_function(f"old => {changed} && {IDLE}", arg=before, polling=10, timeout=45_000)
    seconds = time.perf_counter() - start
    app.settle()
    return seconds


def toggled(app: Dashboard, label: str) -> float:
    return waited(app, app.page.get_by_text(label).click, NODES, DRAWN)


def view_times(app: Dashboard) -> str:
    panel = "document.querySelector('[role=tabpanel]:not([inert]):not([hidden])')?.textContent"
    tabs = {name: app.page.get_by_role("tab", name=name) for name in VIEWS}
    return ", ".join(f"{name} {waited(app, tab.click, panel):.2f}" for name, tab in tabs.items())


def time_samples(app: Dashboard) -> None:
    for sample in SAMPLES:
        app.open(f"?sample={sample}")
        app.click("More ways to grow")
        limit = app.page.get_by_label("Greatest depth", exact=True)
        changes = []
        for depth in ["0", "9"] * 3:  # the one setting that changes every sample's tree
            limit.fill(depth)
            changes.append(waited(app, partial(limit.press, "Enter"), NODES, DRAWN))
        print(f"{sample}: a setting {median(changes):.2f} s (worst {max(changes):.2f}); views: {view_times(app)}")


def time_upload(app: Dashboard, path: Path) -> None:
    app.open()
    box = app.sidebar.locator("input[type=file]").first
    reading = waited(app, lambda: box.set_input_files(path), "document.querySelector('h1').textContent")
    app.click("Post-prune (pessimistic)")
    if app.main.get_by_role("button", name="Train", exact=True).count():
        train = app.sidebar.get_by_role("button", name="Train", exact=True).first
        change = waited(app, train.click, NODES, DRAWN)
    else:
        change = median([toggled(app, "Post-prune (pessimistic)") for _ in range(4)])
    training = app.metric("Training time").inner_text()
    clicks = [waited(app, app.node(node).click, CARD) for node in [_first_child_shown(app), 0] * 2]
    print(
        f"{path.name}, {app.metric('Nodes').inner_text()} nodes unpruned: upload {reading:.2f} s; trained and drawn "
        f"{change:.2f} s, of which training {training}; a click {max(clicks):.2f} s; {_pan(app)} messages while "
        f"panning; views: {view_times(app)}"
    )


def _first_child_shown(app: Dashboard) -> str:
    app.page.get_by_label("Fit to view").click()
    app.page.wait_for_timeout(500)
    return app.page.locator("[data-node]").nth(1).get_attribute("data-node")


def _pan(app: Dashboard) -> int:
    before, box = app.page.evaluate("sent"), app.node(0).bounding_box()
    app.page.mouse.move(box["x"] + 9, box["y"] + 9)
    app.page.mouse.down()
    app.page.mouse.move(box["x"] + 90, box["y"] + 60, steps=20)
    app.page.mouse.up()
    app.settle()
    return app.page.evaluate("sent") - before


def main() -> None:
    with chromium() as browser, serving() as (url, _), tempfile.TemporaryDirectory() as folder:
        app = Dashboard(browser.new_page(viewport={"width": 1440, "height": 1100}), url)
        app.page.add_init_script(
            "window.sent = 0; const send = WebSocket.prototype.send;"
            "WebSocket.prototype.send = function (data) { window.sent++; send.call(this, data); };"
        )
        print(f"First tree on a cold server: {waited(app, lambda: app.page.goto(url), DRAWN):.2f} s")
        time_samples(app)
        generated = {
            "large.csv": noisy_table(1_000_000).round(3),
            "wide.csv": noisy_table(1_000, 2_500, 2_500).round(3),
            "classes.csv": noisy_table(50_000, values=2_000, classes=100).round(3),
        }
        for name, table in generated.items():
            table.to_csv(Path(folder, name), index=False)
        public = [SHARED / "files" / name for name in ("adult.data", "diabetes130.csv")]
        for path in [*filter(Path.exists, public), *(Path(folder, name) for name in generated)]:
            time_upload(app, path)


if __name__ == "__main__":
    main()
