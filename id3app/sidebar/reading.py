"""How the open file is read, and closing it."""

import streamlit as st

from id3app.state import planning
from id3app.state.visit import Visit
from id3app.widgets import files
from id3app.widgets.controls import choice


def show(visit: Visit) -> None:
    if visit.source.option("kinds"):
        hint = "Undo your changes to which columns are numbers, categories or dates."
        st.button("Guess the column kinds again", on_click=visit.set_option, args=("kinds", None), help=hint)
    if visit.sample:
        return
    with st.expander("How to read it", key="how to read", type="compact"):
        files.reading_options(visit, "read", lambda: visit.source, visit.read_as, sheets=None)
    with st.container(horizontal=True, key="file-buttons"):
        hint = "Forget every choice that you made for this file."
        st.button("Start afresh", on_click=visit.start_afresh, help=hint, type="tertiary", icon=":material/refresh:")
        show_close(visit)


def show_sheet(visit: Visit) -> None:
    reading = planning.dataset_of(visit).reading
    if len(reading.sheets) > 1:
        titles, hint = {sheet: sheet for sheet in reading.sheets}, "The sheet with the largest table is opened first."
        choice("Sheet", "read sheet", titles, reading.options.sheet, lambda name: visit.set_option("sheet", name), hint)


def show_close(visit: Visit) -> None:
    hint = "Frees it from the server's memory, and this tab forgets it. Your settings stay."
    st.button("Close the file", "close", hint, visit.close_file, type="tertiary", icon=":material/close:")
