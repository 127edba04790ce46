"""A student's progress is kept by their own browser tab, so it outlasts a reload. The server keeps nothing."""

import json
from contextlib import suppress
from importlib.resources import files

import streamlit as st

from id3app.classroom.state import Classroom
from id3app.state.browser_tab import message_for

KEY = "classroom-storage"
_SCRIPT = files("id3app.classroom").joinpath("storage.js").read_text(encoding="utf-8")


def take_back_progress(room: Classroom) -> None:
    if not room.heard_from_tab and (message := message_for(KEY, room.id)):
        room.heard_from_tab = True
        with suppress(KeyError, TypeError, ValueError):
            room.take_back(message["record"])


def keep_progress(room: Classroom) -> None:
    data = {"classroom": room.id, "heard": room.heard_from_tab, "record": json.dumps(room.record())}
    st.components.v2.component("classroom_storage", js=_SCRIPT)(key=KEY, data=data, on_found_change=lambda: None)
