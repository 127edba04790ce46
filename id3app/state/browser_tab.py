"""The visitor's own browser tab, which outlasts a reload and a lost session. The server keeps nothing for it."""

import json
from contextlib import suppress
from importlib.resources import files
from typing import Any

import streamlit as st

from id3app.state import records
from id3app.state.sources import Dataset, File
from id3app.state.visit import Visit
from id3app.top_bar import PASTED

MOST_TABLES = 16
LONGEST_PASTE = 5_000_000
KEY = "browser-tab"
_SCRIPT = files("id3app.state").joinpath("browser_tab.js").read_text(encoding="utf-8")


def note_choices(visit: Visit) -> None:
    dataset = _table_to_record(visit)
    kept = {
        key: record if key in visit.set_aside else records.without_table(record)
        for key, record in visit.earlier.items()
    }
    if dataset:
        kept.pop(dataset.key, None)  # so that it comes last
        kept[dataset.key] = records.record_of(visit.table_choices)
    visit.earlier = dict(list(kept.items())[-MOST_TABLES:])


def _table_to_record(visit: Visit) -> Dataset | None:
    """A sample's choices are in the address."""
    return None if visit.sample else visit.table_to_keep


def _files_of_saved_tree(visit: Visit) -> str:
    """What to upload to see the tree on screen again, where it came in a file and follows from no choices."""
    if visit.work.dataset is None:
        return visit.source.file.name
    return f"its model file and {visit.source.file.name}" if visit.work.imported else ""


def hear_from_tab(visit: Visit) -> None:
    if not visit.heard_from_tab and (message := message_for(KEY, visit.id)):
        visit.heard_from_tab = True
        with suppress(KeyError, TypeError, ValueError):
            take_back(visit, message["kept"])


def message_for(key: str, session: str) -> dict[str, Any] | None:
    """What a component found in the tab's storage. Look on every run, since a run that is cut short loses callbacks."""
    message = (st.session_state.get(key) or {}).get("found")
    # After a lost session the browser repeats what it told the last one.
    return message if isinstance(message, dict) and message.get("for") == session else None


def connect(visit: Visit) -> None:
    def pasted() -> None:
        if text := st.session_state[KEY].get("pasted"):
            visit.open_file(File(PASTED, str(text).strip("\r\n").encode(), typed=True))

    def too_large() -> None:
        if name := st.session_state[KEY].get("too_large"):
            visit.notice = (
                f"{str(name)[:200]} is over this server's limit of {largest_upload} MB for an upload. "
                "Save it as Parquet or zip it, which is often several times smaller, or take a part of it."
            )

    largest_upload = st.get_option("server.maxUploadSize")
    data = {
        "visit": visit.id,
        "heard": visit.heard_from_tab,
        "kept": kept_in_tab(visit),
        "longestPaste": LONGEST_PASTE,
        "largestUpload": largest_upload * 1_000_000,
    }
    mount = st.components.v2.component("browser_tab", js=_SCRIPT)
    mount(
        key=KEY,
        data=data,
        on_found_change=lambda: None,
        on_pasted_change=pasted,
        on_too_large_change=too_large,
        on_reconnected_change=lambda: None,
    )


def kept_in_tab(visit: Visit) -> str:
    dataset = _table_to_record(visit)
    open_key = dataset.key if dataset else visit.lost
    kept = {"visit": visit.id, "open": open_key, "tables": visit.earlier, "model": _files_of_saved_tree(visit)}
    return json.dumps(kept)


def take_back(visit: Visit, kept: dict[str, Any]) -> None:
    tables = dict(kept["tables"])
    visit.earlier = tables | visit.earlier
    typed = {key: records.choices_from(record) for key, record in tables.items() if records.holds_table(record)}
    visit.set_aside = typed | visit.set_aside
    if not visit.sample:
        return
    if to_upload := kept.get("model"):
        visit.notice = _closed("the saved tree", f"Upload {to_upload} again.")
        return
    if kept["open"] not in tables:
        return
    visit.lost = kept["open"]
    if visit.lost in typed:
        visit.open_file(typed[visit.lost].source.file)
        return
    name = tables[visit.lost]["source"]["file"]["name"]
    visit.notice = _closed(name, "Upload it again, and your choices for it come back.")


def _closed(what: str, remedy: str) -> str:
    return (
        f"The page was reloaded or lost its connection, and the server keeps no uploads, so {what} is closed. "
        f"{remedy} Until then, this is a sample."
    )
