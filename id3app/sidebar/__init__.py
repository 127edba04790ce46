"""The controls, in the order of the job."""

import streamlit as st

from id3app.sidebar import columns, growth, more, reading, testing
from id3app.state.visit import Visit
from id3app.widgets import interest
from id3app.widgets.text import literal
from id3core.explain.settings_text import describe

SECTIONS = (growth.show_method, columns.show, growth.show_bins_and_pruning, more.show, testing.show, reading.show)


def show(visit: Visit) -> None:
    if visit.work.dataset is None:
        _show_saved_settings(visit)
        return
    for section in SECTIONS:
        # A container each, so that a control which comes or goes does not shift and reset those after it.
        with st.container():
            section(visit)


def _show_saved_settings(visit: Visit) -> None:
    interest.optional_class_of_interest(visit)
    st.subheader("How it was grown", anchor=False)
    for topic, sentence in describe(visit.settings):
        st.caption(f"**{topic}.** {literal(sentence)}")
    reading.show_close(visit)
