"""How long a visitor waits, in Chromium: from an action to the moment that its result is on the page."""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

import pandas as pd

from benchmarks.common import SHARED, noisy_table
from id3app.samples import SAMPLES
from id3core import Settings
from id3core.tuning.first_tree import CONTROLS
from tests.dashboard import Dashboard, chromium, serving

VIEWS = ["Results", "Rules", "Improve", "Predict", "Data", "Export", "Tree"]
IDLE = "document.querySelector('[data-testid=stApp]').dataset.testScriptState === 'notRunning'"
NODES = "[...document.querySelectorAll('[data-testid=stMetric]')].find(m => m.innerText.startsWith('Nodes'))?.innerText"
EXPLORER = "[...document.querySelectorAll('.st-key-tree *')].find(e => e.shadowRoot)?.shadowRoot"
DRAWN = f"{EXPLORER}?.querySelector('[role=status]')?.textContent"
TITLE = "document.querySelector('h1')?.textContent"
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
        seen = f"the tree has {app.share_of_tree():.0%} of the window, and text of {app.smallest_text()} pixels or more"
        changes = []
        for depth in ["0", "9"] * 3:  # the one setting that changes every sample's tree
            limit.fill(depth)
            changes.append(waited(app, partial(limit.press, "Enter"), NODES, DRAWN))
        print(f"{sample}: {seen}")
        print(f"{sample}: a setting {median(changes):.2f} s (worst {max(changes):.2f}); views: {view_times(app)}")


def uploaded(app: Dashboard, path: Path, *watched: str) -> float:
    box = app.main.locator("input[type=file]").first
    return waited(app, lambda: box.set_input_files(path), TITLE, *watched)


def time_first_tree(app: Dashboard, path: Path) -> None:
    """From the upload until the tree with the chosen bins and pruning is drawn."""
    app.open()
    seconds = uploaded(app, path, NODES, DRAWN)
    leaves, accuracy = (app.metric(name).inner_text() for name in ("Leaves", "Test accuracy"))
    print(f"{path.name}: first tree {seconds:.2f} s, with {leaves} leaves and {accuracy} on test rows")


def time_upload(app: Dashboard, path: Path) -> None:
    """With ID3's controls set by hand, so that the tree is unpruned and nothing is left to choose."""
    unpruned = Settings(post_prune=False)
    app.open("?" + urlencode({name: str(getattr(unpruned, name)).lower() for name in CONTROLS["id3"]}))
    reading = uploaded(app, path)
    if (train := app.main.get_by_role("button", name="Train", exact=True)).count():
        change = waited(app, train.first.click, NODES, DRAWN)
    else:
        change = median([toggled(app, "Cut back (post-prune)") for _ in range(4)])
    app.tab("Results")
    training = app.metric("Training time").inner_text()
    app.tab("Tree")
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
    before, box = app.page.evaluate("traffic.sent"), app.node(0).bounding_box()
    app.page.mouse.move(box["x"] + 9, box["y"] + 9)
    app.page.mouse.down()
    app.page.mouse.move(box["x"] + 90, box["y"] + 60, steps=20)
    app.page.mouse.up()
    app.settle()
    return app.page.evaluate("traffic.sent") - before


def time_wide_upload(app: Dashboard) -> None:
    _time_generated(app, {"wide.csv": noisy_table(1_000, 2_500, 2_500)})


def time_large_uploads(app: Dashboard) -> None:
    generated = {
        "large.csv": noisy_table(1_000_000),
        "classes.csv": noisy_table(50_000, values=2_000, classes=100),
    }
    _time_generated(app, generated)


def _time_generated(app: Dashboard, generated: dict[str, pd.DataFrame]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, table in generated.items():
            table.round(3).to_csv(Path(folder, name), index=False)
            time_upload(app, Path(folder, name))


def time_public_uploads(app: Dashboard) -> None:
    for path in _public("adult.data", "diabetes130.csv"):
        time_upload(app, path)


def time_first_trees(app: Dashboard) -> None:
    for path in _public("Telco-Customer-Churn.csv", "titanic-train.csv", "bank.csv", "adult.data"):
        time_first_tree(app, path)


def _public(*names: str) -> list[Path]:
    return [path for name in names if (path := SHARED / "files" / name).exists()]


PARTS = {
    "first": time_first_trees,
    "samples": time_samples,
    "public": time_public_uploads,
    "wide": time_wide_upload,
    "large": time_large_uploads,
}


def main() -> None:
    """The arguments name the parts to run. Without any, all run."""
    with chromium() as browser, serving() as (url, _):
        context = browser.new_context(viewport={"width": 1440, "height": 900})
        app = Dashboard(context.new_page(), url)
        print(f"First tree on a cold server: {waited(app, lambda: app.page.goto(url), DRAWN):.2f} s")
        for part in sys.argv[1:] or PARTS:
            app.page.close()  # or its tab would bring back earlier choices for a file
            PARTS[part](app := Dashboard(context.new_page(), url))


if __name__ == "__main__":
    main()
