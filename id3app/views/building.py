"""Building by hand: split the selected node as the visitor says, or make it a leaf."""

from typing import Any

import streamlit as st

from id3app.state.shown import Shown
from id3app.state.visit import Visit
from id3app.views.working import working_at
from id3app.widgets.text import errors_shown
from id3app.widgets.typed_cuts import read_cuts
from id3core import DataError
from id3core.data.columns import Column
from id3core.data.schema import Value
from id3core.explain.working import Candidate
from id3core.tree.branches import below, codes_in, joined


def show(visit: Visit, shown: Shown, node: int) -> None:
    model, working = shown.model, working_at(visit, shown, node)
    key = visit.key(f"by hand {model.fitted.fingerprint} {node}")
    columns = {column.name: column for column in model.fitted.columns}
    candidates = {candidate.column: candidate for candidate in working.candidates}
    # A cut of the visitor's own may divide rows that share a bin, and is held to no least size.
    others = [name for name, why in working.ruled_out.items() if why != "one value" or columns[name].kind != "category"]
    if (names := list(dict.fromkeys([*candidates, *others]))) and model.fitted.tree.depths[
        node
    ] != model.settings.max_depth:
        name = st.selectbox("Split it by hand on", names, None, key=key, placeholder="Choose a column")
        if name is not None:
            with errors_shown():
                _show_split(visit, node, columns[name], candidates.get(name), f"{key} {name}")
    if model.fitted.tree.is_split[node]:
        st.button("Make it a leaf", key=f"leaf {key}", on_click=visit.edit, args=(node, None))


def _show_split(visit: Visit, node: int, column: Column, candidate: Candidate | None, key: str) -> None:
    how: dict[str, Any] = {}
    if column.kind == "category" and (groups := _ask_for_groups(_values_here(column, candidate), key)):
        how["groups"] = groups
    with st.form(key, border=False, enter_to_submit=False):
        typed = "" if column.kind == "category" else _ask_for_cut(column, key)
        with st.container(horizontal=True, gap="xsmall"):
            once = st.form_submit_button("Split once", type="primary", help="Its branches stay leaves.")
            grow = st.form_submit_button("Split and grow", help="The tree grows on from its branches.")
    if not (once or grow):
        return
    if len(cuts := read_cuts(typed, column)) > 1:
        raise DataError("Give one cut. For several, set the column's own cuts under Data, in Bins.")
    if cuts:
        how["cut"] = cuts[0]
    if not (how or candidate):
        raise DataError(f"The tree has no split of its own on {column.name} here. Give a cut or a group.")
    visit.edit(node, column.name, once=once, **how)
    st.rerun()


def _values_here(column: Column, candidate: Candidate | None) -> list[Value]:
    if candidate is None:
        return list(column.values)
    runs = joined(shown for branch in candidate.branches for shown in branch.runs)
    return [column.values[code] for code in codes_in(below(runs, column.missing_code))]


def _ask_for_groups(values: list[Value], key: str) -> list[list[Value]]:
    """Each group that is filled brings a box for another, while enough values are left to divide."""
    groups: list[list[Value]] = []
    while len(values) > (1 if groups else 2):
        group = st.multiselect(
            f"Group {len(groups) + 1}",
            values,
            key=f"{key} group {groups}",
            placeholder="All the other values" if groups else "Optional",
            max_selections=len(values) - 1,
            help="These values share a branch. Those that are in no group share one more.",
        )
        if not group:
            break
        groups.append(group)
        values = [value for value in values if value not in group]
    return groups


def _ask_for_cut(column: Column, key: str) -> str:
    usual = "The best cut" if column.style == "threshold" else "Its bins"
    return st.text_input("Cut at", key=f"{key} cut", placeholder=usual, help="A value equal to the cut goes below it.")
