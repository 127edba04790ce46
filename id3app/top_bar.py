"""The product's name and the first step: upload a table, paste one, or pick a sample. And why a file was refused."""

import streamlit as st

from id3app.host.admission import NoRoom
from id3app.samples import SAMPLES
from id3app.state.sources import Source
from id3app.state.visit import Arrival, Visit
from id3app.widgets import files
from id3app.widgets.controls import bound, file_box, paste_box
from id3app.widgets.text import literal, show_error

PASTED = "pasted table"


def show(visit: Visit) -> None:
    with st.container(key="top-bar", horizontal=True, vertical_alignment="center", gap="xsmall"):
        with st.container(key="brand"):
            step = "Start with your own table, or try a sample." if visit.sample else "Open another table or a model."
            st.markdown(f"**ID3 decision trees** {step}")
        with st.container(key="file-box-main", width="content"):
            file_box(visit, "Upload a table or a saved model", visit.open_file, label_visibility="collapsed")
        paste_box(visit, "Paste", PASTED, visit.open_file)
        bound(
            st.selectbox,
            "Sample",
            "sample",
            visit.sample,
            lambda sample: visit.open_sample(sample) if sample else None,
            options=SAMPLES,
            index=0 if visit.sample else None,  # None would add a × with nothing to clear
            format_func=lambda sample: SAMPLES[sample].title,
            placeholder="Samples",
            label_visibility="collapsed",
            width=150,
        )


def show_refusal(visit: Visit) -> None:
    """The file stays at hand, since another way of reading it may work."""

    def retry(source: Source) -> None:
        if visit.arrival:
            visit.arrival = Arrival(source, visit.arrival.purpose)

    def retry_with(**options: int) -> None:
        if visit.arrival:
            retry(visit.arrival.source.with_options(options))

    if not (visit.arrival and (error := visit.arrival.refusal)):
        return
    show_error(error)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if isinstance(error, NoRoom):
            if error.first_rows:
                rows = {"max_rows": error.first_rows}
                st.button(f"Use the first {error.first_rows:,} rows", on_click=retry_with, kwargs=rows, type="primary")
            st.button("Try again", on_click=retry_with)
        if not visit.arrival.source.file.is_model:
            with st.popover("Read it another way", key="read another way"):
                files.reading_options(visit, "refused", lambda: visit.arrival.source if visit.arrival else None, retry)
        st.button("Dismiss", "dismiss refusal", on_click=setattr, args=(visit, "arrival", None))
        st.caption(literal(f"Nothing has changed: {visit.source.file.name} is still open."), width="content")
