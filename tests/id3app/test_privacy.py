import time

from dashboard import ROOT, SAMPLES, Dashboard, serving

WATCHED_APP = """
import sys, tempfile, weakref
from pathlib import Path
sys.path.insert(0, {root!r})
import streamlit as st
from id3app import page, privacy

signs = Path(__file__).parent
privacy.SWEEP_SECONDS = 0.3
tempfile.SpooledTemporaryFile.rollover = lambda _: (signs / "spilled").touch()
page.show()
if st.session_state.visit.sample is None:
    weakref.finalize(st.session_state.visit.source.file, (signs / "freed").touch)
"""


def test_an_upload_stays_off_the_disk_and_is_freed_on_an_idle_server(browser, tmp_path):
    script = tmp_path / "watched.py"
    script.write_text(WATCHED_APP.format(root=str(ROOT)))
    header, _, rows = (SAMPLES / "mushroom.csv").read_bytes().partition(b"\n")
    with serving(script, "--server.disconnectedSessionTTL=1") as (url, _):
        app = Dashboard(browser.new_page(), url).open()
        app.upload("Upload a table", ("large.csv", header + b"\n" + rows * 4))
        app.shows("22,576 rows")
        assert not (tmp_path / "freed").exists()
        app.page.close()
        for _ in range(300):
            if (tmp_path / "freed").exists():
                break
            time.sleep(0.1)
        assert sorted(path.name for path in tmp_path.iterdir()) == ["freed", "watched.py"]
