"""A map of two columns, with the leaves as regions under the rows."""

import numpy as np
import streamlit as st

from id3app.state.shown import Shown
from id3app.state.visit import Visit
from id3app.widgets.explorer import select_node
from id3app.widgets.plots import Drawing, show_plot
from id3core.data.columns import Column
from id3core.draw.faces import Record
from id3core.draw.plots.regions import map_plot
from id3core.explain.importance import importances

HEIGHT = 460


def show(visit: Visit, shown: Shown, node: int, explorer_key: str) -> None:
    """It moves to the selected `node` only if that is not on it, so that a click on a region leaves it as it is."""
    fitted = shown.model.fitted
    if len(fitted.columns) < 2:
        st.info("A map needs two columns, and this tree has fewer to choose from.", icon=":material/info:")
        return
    across, up = _ask_for_columns(visit, shown)
    anchored_in, anchor = visit.work.kept.get("map anchor", ("", 0))
    drawing = _drawing(visit, shown, across, up, anchor if anchored_in == fitted.fingerprint else 0)
    under = fitted.tree.below(node)
    if not under[_nodes_of(drawing)].any():
        visit.work.kept["map anchor"] = (fitted.fingerprint, node)
        drawing = _drawing(visit, shown, across, up, node)
    selected = np.flatnonzero(under[_nodes_of(drawing)]).tolist() if node else []
    paths = {leaf: fitted.tree.branch_numbers(leaf) for leaf in _nodes_of(drawing)}

    def select(message: Record) -> None:
        select_node(explorer_key, paths.get(message.get("node", 0)))

    show_plot("map", drawing, "map plot", select, selected=selected, height=HEIGHT)


def _ask_for_columns(visit: Visit, shown: Shown) -> tuple[Column, Column]:
    """At first, the two that do most in the tree."""
    fitted = shown.model.fitted
    columns = {column.name: column for column in fitted.columns}
    ranked = visit.remember("map columns", fitted.fingerprint, lambda: importances(fitted).index.tolist())
    with st.container(horizontal=True):
        across = st.selectbox("Across", ranked, key=visit.key("map across"), persist_state="session", width=260)
        others = [name for name in ranked if name != across]
        up = st.selectbox("Up", others, key=visit.key("map up"), persist_state="session", width=260)
    return columns[across], columns[up]


def _drawing(visit: Visit, shown: Shown, across: Column, up: Column, anchor: int) -> Drawing:
    about = shown.model.fitted.fingerprint
    key = (about, shown.asked, across.name, up.name, anchor)
    return visit.remember("map", key, lambda: Drawing(map_plot(shown.grown_rows, across, up, anchor), about))


def _nodes_of(drawing: Drawing) -> list[int]:
    return [region["node"] for region in drawing.record["regions"]]
