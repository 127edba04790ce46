"""The dashboard itself on a host that forgets, and on one that is short of memory."""

import time

from dashboard import ROOT, SAMPLES, Dashboard, serving

WATCHED_APP = """
import gc, sys, threading, time
from collections import Counter
from pathlib import Path
sys.path.insert(0, {root!r})
from id3app import page
from id3app.host import server

def count_what_is_held():
    while not time.sleep(0.5):
        kinds = Counter(type(held).__name__ for held in gc.get_objects())
        found = [kind for kind in ("Visit", "Reading", "DataFrame", "Examples", "Model", "Tree") if kinds[kind]]
        Path(__file__).with_name("held").write_text(" ".join(found) or "nothing")

if server.SWEEP_SECONDS > 1:
    server.SWEEP_SECONDS = 1
    threading.Thread(target=count_what_is_held, daemon=True).start()
page.show()
"""
CROWDED_APP = """
import sys
sys.path.insert(0, {root!r})
from id3app import page
from id3app.host import admission
from id3app.host.memory import MB, Memory

admission.host_memory = lambda: Memory(800 * MB, 640 * MB)
page.show()
"""


def test_nothing_is_held_or_served_after_a_visitor_who_used_every_tab_has_left(browser, tmp_path):
    (script := tmp_path / "watched.py").write_text(WATCHED_APP.format(root=str(ROOT)), encoding="utf-8")
    with serving(script, "--server.disconnectedSessionTTL=1") as (url, _):
        page, requests = browser.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        app = Dashboard(page, url).open()
        app.upload("Upload a table", ("own.csv", (SAMPLES / "iris.csv").read_bytes()))
        for tab in reversed(page.get_by_role("tab").all_inner_texts()):
            app.tab(tab)
        app.tab("Results")
        assert b"setosa" in app.download("Download these rows")
        assert not [url for url in requests if "/media/" in url and "/static/" not in url]
        page.close()
        deadline = time.monotonic() + 30
        while (held := (tmp_path / "held").read_text()) != "nothing" and time.monotonic() < deadline:
            time.sleep(0.2)
        assert held == "nothing"


def test_a_table_that_does_not_fit_is_refused_and_a_sample_of_it_gives_a_tree(browser, tmp_path):
    (script := tmp_path / "crowded.py").write_text(CROWDED_APP.format(root=str(ROOT)), encoding="utf-8")
    rows = (b"%d,%s,%c\n" % (n % 9, b"x" * 2000, b"ab"[n % 9 < 4]) for n in range(6000))
    content = b"size,note,kind\n" + b"".join(rows)
    with serving(script) as (url, _):
        app = Dashboard(browser.new_page(), url).open()
        app.upload("Upload a table", ("large.csv", content))
        app.shows("Reading this file needs about 57 MB of memory. This host has 800 MB, of which 40 MB can be spared")
        app.click("Use a random sample of 2,000 rows")
        assert app.metric("Test accuracy").inner_text() == "100.0%"
        app.page.close()
