"""The first step: upload a table, paste one, or pick a sample. And why a file was refused."""

from dataclasses import replace
from textwrap import shorten

import streamlit as st

from id3app.host.admission import NoRoom
from id3app.samples import SAMPLES
from id3app.state.sources import File, Source
from id3app.state.visit import Visit
from id3app.widgets import files
from id3app.widgets.controls import bound, file_box, paste_box, text_box
from id3app.widgets.text import literal, show_error

PASTED = "pasted table"


def show(visit: Visit) -> None:
    with st.container(key="ways-in", horizontal=True, vertical_alignment="center", gap="xsmall", width="content"):
        _show_way_back(visit)
        with st.container(key="file-box-main", width="content"):
            label = "Upload a table or a saved model"
            file_box(visit, label, visit.open_files, label_visibility="collapsed", accept_multiple_files=True)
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
            width=165,
        )


def _show_way_back(visit: Visit) -> None:
    """To the tables that the visitor pasted or edited, and has no file of."""

    def reopen() -> None:
        visit.open_file(visit.typed_tables[titles.index(st.session_state["way back"])])

    titles = [_title_of(number, file) for number, file in enumerate(visit.typed_tables, 1)]
    if titles:
        hint = "The tables that you pasted or edited, with your choices for them."
        st.menu_button("Back to", titles, key="way back", help=hint, on_click=reopen, icon=":material/history:")


def _title_of(number: int, file: File) -> str:
    first_line = file.text.partition("\n")[0]
    return literal(f"{number}. {file.name}: {shorten(first_line.replace(',', ', '), 50, placeholder='…')}")


def show_refusal(visit: Visit) -> None:
    """The file stays at hand, since another way of reading it may work."""

    def retry(source: Source) -> None:
        if visit.arrival:
            visit.arrival = replace(visit.arrival, source=source, refusal=None)

    def retry_with(**options: int) -> None:
        if visit.arrival:
            retry(visit.arrival.source.with_options(options))

    def retry_text(file: File) -> None:
        if visit.arrival:
            retry(replace(visit.arrival.source, file=file))

    def refused() -> Source | None:
        return visit.arrival.source if visit.arrival else None

    if not (visit.arrival and (error := visit.arrival.refusal)):
        return
    show_error(error)
    file = visit.arrival.source.file
    if file.typed:
        text_box(visit, "Your text, to correct", file.name, retry_text, file.text)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if isinstance(error, NoRoom):
            if rows := error.sample_rows:
                label = f"Use a random sample of {rows:,} rows"
                st.button(label, on_click=retry_with, kwargs={"sample_rows": rows}, type="primary")
            st.button("Try again", on_click=retry_with)
        if not file.is_model:
            with st.popover("Read it another way", key="read another way"):
                files.reading_options(visit, "refused", refused, retry, visit.arrival.sheets)
        st.button("Dismiss", "dismiss refusal", on_click=setattr, args=(visit, "arrival", None))
        st.caption(literal(f"Nothing has changed: {visit.source.file.name} is still open."), width="content")
