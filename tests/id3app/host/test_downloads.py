from pathlib import Path

import pytest
from dashboard import ROOT, serving
from playwright.sync_api import expect

APP = """
import sys
sys.path.insert(0, {root!r})
import streamlit as st
from id3app.host.admission import Work
from id3app.host.downloads import download
from id3core import DataError

def fail():
    raise DataError("The font is missing.")

name, size = st.text_input("Name", "old"), st.number_input("Size", value=1)
download("Typed", "typed é.txt", lambda: f"{{name}} {{size}}")
download("Large", "large.bin", lambda: bytes(range(251)) * 40_000)
download("Empty", "empty.txt", lambda: "")
download("Failing", "failing.txt", fail)
download("Huge", "huge.txt", lambda: "made", needs=Work("Making this file", 2**50))
"""


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    script = tmp_path_factory.mktemp("downloads") / "downloads_app.py"
    script.write_text(APP.format(root=str(ROOT)), encoding="utf-8")
    with serving(script) as (address, _):
        yield address


@pytest.fixture
def page(browser, url):
    """A new one for each test, since Chromium drops a page's eleventh download within a second."""
    page = browser.new_page()
    page.goto(url)
    yield page
    page.close()


def saved(page, label):
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    return started.value


def test_a_value_typed_without_enter_is_in_the_file(page):
    for turn in range(2, 6):
        page.get_by_label("Name").fill(f"name{turn}")
        assert Path(saved(page, "Typed").path()).read_text() == f"name{turn} {turn - 1}"
        page.get_by_label("Size").fill(str(turn))
        assert Path(saved(page, "Typed").path()).read_text() == f"name{turn} {turn}"


def test_a_file_has_its_name_and_no_address_on_the_server(page):
    file = saved(page, "Typed")
    assert file.suggested_filename == "typed é.txt"
    assert file.url.startswith("blob:")


def test_a_file_of_many_pieces_or_none_arrives_whole_and_once(page):
    files = []
    page.on("download", lambda file: files.append(file.suggested_filename))
    assert Path(saved(page, "Large").path()).read_bytes() == bytes(range(251)) * 40_000
    assert Path(saved(page, "Empty").path()).read_bytes() == b""
    assert files == ["large.bin", "empty.txt"]


@pytest.mark.parametrize(("label", "cause"), [("Failing", "The font is missing."), ("Huge", "Making this file needs")])
def test_the_cause_of_a_failure_is_shown(page, label, cause):
    page.get_by_role("button", name=label).click()
    expect(page.get_by_test_id("stAlert")).to_contain_text(cause)
