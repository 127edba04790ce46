"""The columns that the tree may ask about, and the class of interest."""

import streamlit as st

from id3app.state import first_tree, planning
from id3app.state.visit import Visit
from id3app.widgets import interest
from id3app.widgets.controls import bound
from id3app.widgets.text import literal

MOST_REASONS = 10


def show(visit: Visit) -> None:
    with st.container():
        _show_left_out(visit)
    interest.optional_class_of_interest(visit)


def _show_left_out(visit: Visit) -> None:
    def store(names: list[str]) -> None:
        if put_back := [name for name in planning.naming_groups(visit) if name not in names]:
            why = f"{put_back[0]} stays left out, since the new rows will have other values of it."
            st.toast(literal(f"{why} To use it, answer More of the same under Testing."), duration="long")
        visit.leave_out(names)

    left_out = planning.left_out(visit)
    bound(
        st.multiselect,
        "Leave out",
        "left_out",
        list(left_out),
        store,
        options=planning.features(visit),
        placeholder="Nothing is left out",
        help="The tree never asks about these columns. Press a column's × to put it back.",
    )
    known = planning.spoiling(visit) | first_tree.why_left_out(visit)
    reasons = [f"{name} is left out. {why}" for name, why in known.items() if name in left_out]
    if len(reasons) == 1:
        st.caption(literal(reasons[0]))
    elif reasons:
        why = "\n\n".join(map(literal, reasons[:MOST_REASONS]))
        st.caption(f"{len(reasons):,} of these would spoil the tree.", help=why)
