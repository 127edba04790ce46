"""Building by hand: split the selected node as the visitor says, or make it a leaf."""

import re
from typing import Any

import streamlit as st

from id3app.state import training
from id3app.state.shown import Shown
from id3app.state.visit import Visit
from id3app.views.working import working_at
from id3app.widgets.controls import progress_bar
from id3app.widgets.text import errors_shown
from id3app.widgets.typed_cuts import read_cuts
from id3core import DataError
from id3core.data.columns import Column
from id3core.data.schema import Value
from id3core.explain.comparing import ONE_VALUE
from id3core.explain.working import Candidate, Working
from id3core.tree.branches import below, codes_in, joined
from id3core.tree.fitted import FittedTree


def show(visit: Visit, shown: Shown, node: int) -> None:
    """No button lies below a box that can grow, or where another button was, so none moves under the pointer."""
    fitted = shown.model.fitted
    working = working_at(visit, shown, node)
    key = visit.key(f"by hand {fitted.fingerprint} {node}")
    columns = _columns_to_split_on(fitted, working)
    name = None
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        if columns:
            name = st.selectbox("Split it by hand on", columns, None, key=key, placeholder="Choose a column")
        if fitted.tree.is_split[node]:
            st.button("Make it a leaf", key=f"leaf {key}", on_click=visit.edit, args=(node, None))
    if name is not None:
        _show_split(visit, node, columns[name], working.candidate(name), f"{key} {name}")


def _columns_to_split_on(fitted: FittedTree, working: Working) -> dict[str, Column]:
    """By name, and best first."""
    if fitted.tree.depths[working.node] == fitted.settings.max_depth:
        return {}
    columns = {column.name: column for column in fitted.columns}
    names = [candidate.column for candidate in working.candidates]
    # A cut of the visitor's own may divide rows that share a bin, and is held to no least size.
    names += [name for name, why in working.ruled_out.items() if why != ONE_VALUE or columns[name].kind != "category"]
    return {name: columns[name] for name in names}


def _show_split(visit: Visit, node: int, column: Column, candidate: Candidate | None, key: str) -> None:
    is_category = column.kind == "category"
    with st.form(key, border=False, enter_to_submit=False):
        typed_cut = "" if is_category else _ask_for_cut(column, key)
        with st.container(horizontal=True, gap="xsmall"):
            once = st.form_submit_button("Split once", type="primary", help="Its branches stay leaves.")
            grow = st.form_submit_button("Split and grow", help="The tree grows on from its branches.")
    refusal = st.container()
    groups = _ask_for_groups(_values_here(column, candidate), key) if is_category else []
    if not (once or grow):
        return
    with refusal, errors_shown():
        how = {"groups": groups} if groups else _as_cut(typed_cut, column)
        if not (how or candidate):
            raise DataError(f"The tree has no split of its own on {column.name} here. Give a cut or a group.")
        split_or_refuse(visit, node, column.name, once=once, **how)
        st.rerun()


def split_or_refuse(visit: Visit, node: int, column: str, **how: Any) -> None:
    try:
        with progress_bar("Growing the tree") as progress:
            training.train_with_edit(visit, progress, node, column, **how)
    except DataError as error:
        why = re.sub(r" \w+ that edit\.$", "", str(error))  # there is no such edit to undo
        raise DataError(f"{why} The tree is unchanged.") from error


def _as_cut(typed: str, column: Column) -> dict[str, Any]:
    cuts = read_cuts(typed, column)
    if len(cuts) > 1:
        raise DataError("Give one cut. For several, set the column's own cuts under Data, in Bins.")
    return {"cut": cuts[0]} if cuts else {}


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
