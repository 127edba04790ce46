"""These run a real server, so they also fail when Streamlit changes a private name that the host relies on."""

import time
from importlib.metadata import version

import pytest
from dashboard import ROOT, serving
from packaging.requirements import Requirement
from playwright.sync_api import expect

APP = """
import sys, tempfile, weakref
from pathlib import Path
sys.path.insert(0, {root!r})
import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from id3app.host import admission, server, uploads
from id3app.host.downloads import download
from id3app.host.memory import Memory

signs = Path(__file__).parent
server.SWEEP_SECONDS = 0.2
tempfile.SpooledTemporaryFile.rollover = lambda _: (signs / "spilled").touch()
server.look_after_visitor()
with server._lock:
    assert {{"_session_state", "_fragment_storage"}} <= vars(next(iter(server._sessions))).keys()
if "full" in st.query_params:
    admission.host_memory = admission._memory_during = lambda *_: Memory(2**30, 2**30)
if "pressed" in st.query_params:
    admission.make_room()

def hold(table):
    # Each way in which Streamlit can keep a value: the state, a callback, a fragment and a download.
    st.session_state.table = table
    st.button("Callback", on_click=lambda: table)
    st.fragment(lambda: st.text(f"{{len(table)}} rows"))()
    download("Rows", "rows.csv", table.to_csv)

def take():
    upload, context = st.session_state.file, get_script_run_ctx()
    st.session_state.content = uploads.take_upload(upload)
    assert not context.uploaded_file_mgr.get_files(context.session_id, [upload.file_id])

if "content" not in st.session_state:
    st.file_uploader("Upload", key="file", on_change=take)
elif "table" in st.session_state:
    hold(st.session_state.table)
else:
    try:
        hold(uploads.read_upload(st.session_state.content).table)
        weakref.finalize(st.session_state.table, (signs / "freed").touch)
    except admission.NoRoom as refusal:
        st.text(refusal)
"""


@pytest.fixture
def script(tmp_path):
    (tmp_path / "watched.py").write_text(APP.format(root=str(ROOT)), encoding="utf-8")
    return tmp_path / "watched.py"


def uploaded(browser, url, shows):
    page = browser.new_page()
    page.goto(url)
    content = b"size,kind\n" + b"1.5,abcdefghijklmnop\n" * 100_000
    page.locator("input[type=file]").set_input_files({"name": "t.csv", "mimeType": "text/csv", "buffer": content})
    expect(page.get_by_test_id("stText")).to_contain_text(shows)
    return page


def files_once_freed(folder):
    deadline = time.monotonic() + 30
    while not (folder / "freed").exists() and time.monotonic() < deadline:
        time.sleep(0.1)
    return sorted(path.name for path in folder.iterdir())


def test_an_upload_stays_off_the_disk_and_is_freed_on_an_idle_server(browser, script):
    with serving(script, "--server.disconnectedSessionTTL=1") as (url, _):
        page = uploaded(browser, url, "100000 rows")
        with page.expect_download():
            page.get_by_role("button", name="Rows").click()
        assert not script.with_name("freed").exists()
        page.close()
        assert files_once_freed(script.parent) == ["freed", "watched.py"]


def test_a_host_that_is_short_of_memory_frees_the_departed_first_and_then_refuses_uploads(browser, script):
    with serving(script) as (url, _):
        uploaded(browser, url, "100000 rows").close()
        time.sleep(1)
        assert not script.with_name("freed").exists()  # A dropped connection may yet resume.
        uploaded(browser, f"{url}?pressed&full", "Receiving this file needs about 2 MB").close()
        assert files_once_freed(script.parent) == ["freed", "watched.py"]


def test_the_requirement_admits_only_the_minor_version_of_streamlit_that_is_tested():
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    allowed = Requirement(next(line for line in lines if line.startswith("streamlit"))).specifier
    major, minor = map(int, version("streamlit").split(".")[:2])
    assert [f"{major}.{minor + step}.0" in allowed for step in (-1, 0, 1)] == [False, True, False]
