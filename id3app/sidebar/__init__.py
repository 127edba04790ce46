"""The controls. The few that shape a tree most are in sight, and the others are folded away."""

import streamlit as st

from id3app.sidebar import columns, growth, more, reading, target, testing
from id3app.state.visit import Visit
from id3app.widgets import interest
from id3app.widgets.text import literal
from id3core.explain.settings_text import describe


def show(visit: Visit) -> None:
    st.markdown(":material/account_tree: **ID3 decision trees**")
    if visit.work.dataset is None:
        _show_saved_settings(visit)
        return
    sections = {
        "target": target.show,
        "growth": growth.show,
        "columns": columns.show,
        "more": more.show,
        "testing": _show_testing,
        "file": reading.show,
    }
    for name, section in sections.items():
        # A container each, so that a control which comes or goes does not shift and reset those after it.
        with st.container(key=f"section-{name}"):
            section(visit)


def _show_testing(visit: Visit) -> None:
    has_file = visit.choices.plan.get("test") == "file"
    with st.expander("Testing", expanded=has_file, key="testing", type="compact"):
        testing.show(visit)


def _show_saved_settings(visit: Visit) -> None:
    interest.optional_class_of_interest(visit)
    st.subheader("How it was grown", anchor=False)
    for topic, sentence in describe(visit.settings):
        st.caption(f"**{topic}.** {literal(sentence)}")
    reading.show_close(visit)
