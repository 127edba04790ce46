"""The controls. The few that shape a tree most are in sight, and the others are folded away."""

import streamlit as st

from id3app.sidebar import columns, growth, more, reading, target, testing
from id3app.state import planning
from id3app.state.choices import WAYS_TO_TEST
from id3app.state.visit import Visit
from id3app.widgets import files, interest
from id3app.widgets.controls import choice
from id3app.widgets.text import literal
from id3core import Model
from id3core.explain.settings_text import describe


def show(visit: Visit) -> None:
    st.markdown(":material/account_tree: **ID3 decision trees**")
    if visit.work.dataset is None:
        _show_saved_settings(visit)
        return
    if visit.work.imported:
        _show_imported(visit, visit.work.imported)
        return
    sections = {
        "target": target.show,
        "growth": growth.show,
        "columns": columns.show,
        "more": more.show,
        "testing": _show_testing,
        "file": reading.show,
    }
    if planning.is_target_open(visit):
        sections = {name: sections[name] for name in ("target", "file")}
    for name, section in sections.items():
        # A container each, so that a control which comes or goes does not shift and reset those after it.
        with st.container(key=f"section-{name}"):
            section(visit)


def _show_testing(visit: Visit) -> None:
    has_file = visit.choices.plan.get("test") == "file"
    with st.expander("Testing", expanded=has_file, key="testing", type="compact"):
        testing.show(visit)


def _show_imported(visit: Visit, model: Model) -> None:
    st.caption(literal(f"Made by {model.fitted.origin}. It is shown as it is, with this table's rows."))
    interest.optional_class_of_interest(visit)
    ways = {way: WAYS_TO_TEST[way] for way in ("training", "file")}
    way, hint = visit.choices.plan.get("test"), "The tree has seen this table, so only another file can test it."
    choice("Test on", "test_method", ways, way, lambda way: visit.set_plan(test=way), hint)
    if way == "file":
        files.second_file(visit, "test_source", "Test file", "Rows that the tree never saw, with their answers.")
    st.button("Grow a tree here instead", on_click=visit.grow_own_tree, icon=":material/park:")
    reading.show_close(visit)


def _show_saved_settings(visit: Visit) -> None:
    interest.optional_class_of_interest(visit)
    st.subheader("How it was grown", anchor=False)
    if imported := visit.work.imported:
        st.caption(literal(f"By {imported.fitted.origin}."))
    for topic, sentence in () if imported else describe(visit.settings):
        st.caption(f"**{topic}.** {literal(sentence)}")
    reading.show_close(visit)
