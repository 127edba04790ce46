"""Downloads that travel down the visitor's own connection, so that no address ever serves them.

Streamlit's download button leaves its file at an address, hides why a file could not be made, and makes it before a
value that was typed without Enter arrives. A plain button has none of these faults.
"""

import json
from collections.abc import Callable
from importlib.resources import files
from typing import Any
from uuid import uuid4

import streamlit as st

from id3app.host.admission import Work, admitted
from id3app.host.memory import MB
from id3app.widgets.text import errors_shown, literal
from id3core.errors import gathered_notes

PIECE_BYTES = 4 * MB  # Streamlit limits a message's size, and other visitors wait while one is being sent.
_WANTED = "wanted download"
_SCRIPT = files("id3app.host").joinpath("download.js").read_text(encoding="utf-8")
_STYLE = '[class*="st-key-download-piece"] {\n  display: none;\n}'


def download(label: str, name: str, make: Callable[[], bytes | str], *, needs: Work | None = None, **how: Any) -> None:
    """A button that calls `make` and saves the result as `name`. `how` goes to `st.button`."""
    key = how.pop("key", f"get {label}")
    how.setdefault("icon", ":material/download:")
    st.button(label, key, on_click=st.session_state.__setitem__, args=(_WANTED, key), **how)
    if st.session_state.get(_WANTED) != key:
        return
    try:
        with errors_shown(), st.spinner("Making the file"), admitted(needs or Work("Making this file", 0)):
            with gathered_notes() as notes:
                content = make()
            for note in notes:
                st.warning(literal(note), icon=":material/warning:")
            _send(name, content.encode() if isinstance(content, str) else content)
    except Exception:
        del st.session_state[_WANTED]
        raise
    # A run that is interrupted gets to neither line, so the next run makes the file.
    del st.session_state[_WANTED]


def _send(name: str, content: bytes) -> None:
    """Each piece is one line of JSON, and then its share of the file."""
    mount = st.components.v2.component("download", js=_SCRIPT, css=_STYLE, isolate_styles=False)
    starts, file = range(0, len(content) or 1, PIECE_BYTES), uuid4().hex
    for index, start in enumerate(starts):
        label = json.dumps({"file": file, "name": name, "index": index, "count": len(starts)})
        mount(key=f"download-piece-{file}-{index}", data=f"{label}\n".encode() + content[start : start + PIECE_BYTES])
