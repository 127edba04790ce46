"""A student's progress is kept by their own browser tab, so it outlasts a reload. The server keeps nothing."""

import json
from contextlib import suppress
from importlib.resources import files

import streamlit as st

from id3app.classroom.state import Classroom

KEY = "classroom-storage"
_SCRIPT = files("id3app.classroom").joinpath("storage.js").read_text(encoding="utf-8")


def keep_progress(room: Classroom) -> None:
    def found() -> None:
        message = st.session_state[KEY].get("found")
        # After a lost session the browser repeats what it told the last one.
        if isinstance(message, dict) and message.get("for") == room.id and not room.heard_from_tab:
            room.heard_from_tab = True
            with suppress(KeyError, TypeError, ValueError):
                room.take_back(message["record"])

    data = {"classroom": room.id, "heard": room.heard_from_tab, "record": json.dumps(room.record())}
    st.components.v2.component("classroom_storage", js=_SCRIPT)(key=KEY, data=data, on_found_change=found)
