"""Work that must not start, or must not go on."""

import subprocess
import sys
import time
import tomllib

import psutil
import pytest
from app_testing import opened
from dashboard import ROOT, serving

from id3app.host import admission, isolation, jobs, needs
from id3app.host.admission import NoRoom, Work, admitted
from id3app.host.memory import MB, Memory

ENDLESS_APP = """
import sys, time
from pathlib import Path
sys.path.insert(0, {root!r})
import streamlit as st
from id3app.host import jobs, server

jobs.LONGEST_ABSENCE = 0.2
server.look_after_visitor()

def compute(progress, held=st.session_state.setdefault("held", [])):
    try:
        for _ in range(3000):
            time.sleep(0.02)
            progress(0.5)
    finally:
        Path(__file__).with_name("stopped").touch()

st.session_state.held.append(jobs._Job(compute))
st.text("Under way")
"""


def endless(progress):
    for _ in range(2000):
        time.sleep(0.005)
        progress(0.5)
    return "finished"


def test_a_job_that_outgrows_its_estimate_is_stopped(monkeypatch):
    used = [400]
    monkeypatch.setattr(admission, "host_memory", lambda: Memory(1000 * MB, used[0] * MB))
    monkeypatch.setattr(admission, "own_bytes", lambda: used[0] * MB)

    def balloon(progress):
        with admitted(Work("This", MB)):
            used[0] = 900
            return endless(progress)

    job = jobs._Job(balloon)
    job.done.wait()
    assert isinstance(job.error, NoRoom)


def test_a_job_outlasts_a_short_absence_and_not_a_long_one(monkeypatch):
    connected = [False]
    monkeypatch.setattr(jobs, "connection_check", lambda: lambda: connected[0])
    job = jobs._Job(endless)
    assert not job.done.wait(0.25)
    monkeypatch.setattr(jobs, "LONGEST_ABSENCE", 0)
    job.done.wait()
    assert isinstance(job.error, jobs._Abandoned)


def test_a_job_ends_when_its_tab_closes_though_the_session_is_kept(browser, tmp_path):
    script = tmp_path / "endless.py"
    script.write_text(ENDLESS_APP.format(root=str(ROOT)), encoding="utf-8")
    with serving(script) as (url, _):
        page = browser.new_page()
        page.goto(url)
        page.get_by_text("Under way").wait_for()
        time.sleep(1)
        assert not (tmp_path / "stopped").exists()
        page.close()
        deadline = time.monotonic() + 20
        while not (tmp_path / "stopped").exists() and time.monotonic() < deadline:
            time.sleep(0.1)
        assert (tmp_path / "stopped").exists()


def test_a_tree_that_would_not_fit_is_not_grown(monkeypatch):
    monkeypatch.setattr(needs, "training", lambda *_: Work("Growing this tree", 2**50))
    app = opened()
    assert "Growing this tree needs about" in app.error[0].value
    assert not app.metric


@pytest.mark.slow
def test_a_worker_behind_a_launcher_is_measured_and_stopped(monkeypatch):
    """As on Windows, where a venv's Python starts the real one as its child."""
    launcher = "import subprocess, sys; subprocess.run(sys.argv[1:])"
    worker_code = "import time; held = b'x' * 250 * 2**20; print(flush=True); time.sleep(60)"
    command = [sys.executable, "-c", launcher, sys.executable, "-c", worker_code]
    launched = psutil.Popen(command, stdout=subprocess.PIPE)
    launched.stdout.readline()
    monkeypatch.setattr(psutil, "Popen", lambda *_, **__: launched)
    worker, children = isolation._Worker(), launched.children()
    is_fresh = worker.is_fresh
    worker.stop()
    assert not is_fresh
    assert launched.stdout.read() == b""
    assert len(children) == 1


def test_the_hosting_page_says_to_reboot_while_files_are_not_watched():
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    page = (ROOT / "docs" / "hosting.md").read_text(encoding="utf-8")
    assert (config["server"]["fileWatcherType"] == "none") == ("Reboot app" in page)


@pytest.mark.parametrize("library", ["pygraphviz", "pyreadstat"])
def test_the_hosting_page_names_what_alpine_must_compile(library):
    page = (ROOT / "docs" / "hosting.md").read_text(encoding="utf-8")
    paragraph = next(paragraph for paragraph in page.split("\n\n") if "Alpine" in paragraph)
    assert (library in paragraph) == (library in (ROOT / "requirements.txt").read_text(encoding="utf-8"))
