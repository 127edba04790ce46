"""The visitor's own browser tab, which outlasts a reload and a lost session. The server keeps nothing for it."""

import json
from contextlib import suppress
from importlib.resources import files
from typing import Any

import streamlit as st

from id3app.state import records
from id3app.state.sources import File
from id3app.state.visit import Visit
from id3app.top_bar import PASTED

MOST_TABLES = 8
LONGEST_PASTE = 5_000_000
KEY = "browser-tab"
_SCRIPT = files("id3app.state").joinpath("browser_tab.js").read_text(encoding="utf-8")


def note_choices(visit: Visit) -> None:
    """A sample needs no record, as its choices are in the address."""
    if visit.work.dataset and not visit.sample:
        identity = visit.source.file.identity
        others = [(other, records.without_table(kept)) for other, kept in visit.earlier.items() if other != identity]
        visit.earlier = dict([*others, (identity, records.record_of(visit.choices))][-MOST_TABLES:])


def connect(visit: Visit) -> None:
    def found() -> None:
        message = st.session_state[KEY].get("found")
        # After a lost session the browser repeats what it told the last one.
        if isinstance(message, dict) and message.get("for") == visit.id and not visit.heard_from_tab:
            visit.heard_from_tab = True
            with suppress(KeyError, TypeError, ValueError):
                _take_back(visit, message["kept"])

    def pasted() -> None:
        if text := st.session_state[KEY].get("pasted"):
            visit.open_file(File(PASTED, str(text).strip("\r\n").encode(), typed=True))

    identity = visit.source.file.identity
    kept = {"visit": visit.id, "open": visit.lost if visit.sample else identity, "tables": visit.earlier}
    data = {"visit": visit.id, "heard": visit.heard_from_tab, "kept": json.dumps(kept), "longestPaste": LONGEST_PASTE}
    mount = st.components.v2.component("browser_tab", js=_SCRIPT)
    mount(key=KEY, data=data, on_found_change=found, on_pasted_change=pasted, on_reconnected_change=lambda: None)


def _take_back(visit: Visit, kept: dict[str, Any]) -> None:
    tables = dict(kept["tables"])
    visit.earlier = {identity: records.without_table(record) for identity, record in tables.items()} | visit.earlier
    if not (visit.sample and (record := tables.get(kept["open"]))):
        return
    name = record["source"]["file"]["name"]
    visit.lost = kept["open"]
    if records.holds_table(record):
        visit.open_file(records.choices_from(record).source.file)
    else:
        visit.notice = (
            f"The page was reloaded or lost its connection, and the server keeps no uploads, so {name} is closed. "
            "Upload it again, and your choices for it come back. Until then, this is a sample."
        )
