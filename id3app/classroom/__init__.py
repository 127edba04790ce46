"""The classroom: a page of its own, where a student practises and a teacher sets exercises. It shows no answer."""

from importlib.resources import files

import streamlit as st

from id3app.classroom import practice, start
from id3app.classroom.state import Classroom, classroom, other_parameters
from id3app.classroom.storage import keep_progress, take_back_progress
from id3app.state import browser_tab, link
from id3app.state.visit import Visit
from id3app.widgets.text import errors_shown

__all__ = ["is_open", "other_parameters", "show", "show_way_in"]

STYLE = files("id3app.classroom").joinpath("style.css").read_text(encoding="utf-8")


def is_open() -> bool:
    return classroom().is_open


def show_way_in() -> None:
    hint = "Practise growing a tree by hand, or set a different exercise for every student."
    st.button("Classroom", on_click=classroom().open, icon=":material/school:", type="tertiary", help=hint)


def show(visit: Visit) -> None:
    room = classroom()
    take_back_progress(room)
    st.html(f"<style>{STYLE}</style>")
    with st.container(key="classroom"):
        _show_top(room)
        with st.container(key="classroom-body"), errors_shown():
            if room.practice:
                practice.show(room, room.practice)
            else:
                start.show(room, visit)
        keep_progress(room)
        browser_tab.note_choices(visit)
        browser_tab.connect(visit)
    parameters = room.parameters if room.practice else link.parameters(visit) | room.parameters
    if st.query_params.to_dict() != parameters:
        st.query_params.from_dict(parameters)


def _show_top(room: Classroom) -> None:
    with st.container(key="classroom-top", horizontal=True, vertical_alignment="center"):
        if room.practice:
            exercise = room.practice.exercise
            st.title(f"{exercise.title}: {exercise.taught.title}", anchor=False)
            st.button("Start again", on_click=room.start_again, icon=":material/restart_alt:", type="tertiary")
            st.button("Another exercise", on_click=room.put_away, icon=":material/school:", type="tertiary")
        else:
            st.title("Classroom", anchor=False)
        st.button("Back to the dashboard", on_click=room.close, icon=":material/arrow_back:", type="tertiary")
