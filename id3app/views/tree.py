"""The explorer. A selected node's card and working stand beside it, and the wider views of a node below it."""

from functools import partial

import streamlit as st

from id3app.host import needs
from id3app.state.shown import Shown
from id3app.state.visit import Visit
from id3app.views import building, how_sure, pictures, split, tree_map, working
from id3app.views.node_card import card_html
from id3app.widgets.controls import bound, download_table, fragment, preview
from id3app.widgets.explorer import clear_selection, tree_explorer
from id3app.widgets.text import errors_shown, literal
from id3core.explain.filled import shared_rows_note
from id3core.explain.reasons import leaf_reason
from id3core.wording import count

KEY = "tree"
BELOW = "below the tree"
WORKING = "The working"


@fragment
def show(visit: Visit, shown: Shown) -> None:
    fitted = shown.model.fitted
    with st.container(key="tree-tools", horizontal=True, vertical_alignment="center", width="content"):
        _show_tools(visit, shown)
    with st.container(key="single-leaf"):
        if shown.model.n_nodes == 1:
            st.info(literal(f"The tree is a single leaf. {leaf_reason(fitted, 0)}"), icon=":material/info:")
    with st.container(key="stage", horizontal=True):
        remarks = how_sure.remarks(visit, shown)
        node = tree_explorer(
            fitted, key=KEY, family=visit.work.id, test_counts=shown.test_stats, remarks=remarks, height=None
        )
        visit.work.selected = node or 0
        if node is not None:
            with st.container(key="node-panel"):
                _show_panel(visit, shown, node)
    if shown.run:
        with errors_shown():
            _show_below(visit, shown, node)


def _show_tools(visit: Visit, shown: Shown) -> None:
    if visit.can_undo and shown.run:
        hint = "Take back the last edit."
        st.button("Undo", on_click=visit.undo, icon=":material/undo:", type="tertiary", help=hint)
    if shown.is_grown_here:
        working.show_buttons(visit, shown)
    pictures.show_quick_download(shown)


def _show_panel(visit: Visit, shown: Shown, node: int) -> None:
    st.button("Close", "close-panel", on_click=clear_selection, args=(KEY,), type="tertiary", icon=":material/close:")
    st.html(card_html(shown, node))
    if shown.run is None:
        return
    with errors_shown():
        split.show(visit, shown, node)
    _show_building(visit, shown, node)
    with st.container(key="node-working"), errors_shown():
        working.show(visit, shown, node)


def _show_building(visit: Visit, shown: Shown, node: int) -> None:
    if shown.is_grown_here and not visit.stale:
        with st.container(key="building"), errors_shown():
            building.show(visit, shown, node)


def _show_below(visit: Visit, shown: Shown, node: int | None) -> None:
    views = {WORKING: _show_root, "The rows": _show_rows, "The map": _show_map, how_sure.TITLE: _show_how_sure}
    if node is not None:
        del views[WORKING]  # which is in the panel
    if not shown.is_grown_here:
        del views[how_sure.TITLE]
    kept = visit.work.kept
    wanted = kept.get(BELOW) or WORKING
    name = wanted if wanted in views else None  # so that a click on a node computes nothing unasked
    with st.container(horizontal=True, vertical_alignment="center", key="node-details"):
        how = {"options": list(views), "label_visibility": "collapsed"}
        bound(st.segmented_control, "About this node", BELOW, name, partial(kept.__setitem__, BELOW), **how)
        if name and views[name] in (_show_root, _show_rows):
            st.caption("At the root. Click any node for its own." if node is None else "At the selected node.")
    if name:
        views[name](visit, shown, node or 0)


def _show_root(visit: Visit, shown: Shown, node: int) -> None:
    wide, narrow = st.columns([2, 1], gap="large")
    with wide:
        working.show(visit, shown, node)
    with narrow:
        st.html(card_html(shown, node))
        split.show(visit, shown, node)
        _show_building(visit, shown, node)


def _show_how_sure(visit: Visit, shown: Shown, node: int) -> None:
    how_sure.show(visit, shown)


def _show_map(visit: Visit, shown: Shown, node: int) -> None:
    tree_map.show(visit, shown, node, KEY)


def _show_rows(visit: Visit, shown: Shown, node: int) -> None:
    key = (shown.model.fitted.fingerprint, shown.asked, node)
    rows = visit.remember("rows of a node", key, lambda: shown.rows_at(node))
    rows_by_use = rows.iloc[:, 0].value_counts()
    uses = ", ".join(f"{number:,} for {use}" for use, number in rows_by_use.items())
    with st.container(horizontal=True, vertical_alignment="center"):
        download_table("Download these rows", "rows", lambda: rows, needs=needs.rows_file(*rows.shape))
        st.caption(f"{count(len(rows), 'row')}: {uses}." if len(rows) else "No row reaches it.", width="content")
    if note := shared_rows_note(shown.model.fitted, node):
        st.caption(literal(note))
    preview(rows.head, *rows.shape)
