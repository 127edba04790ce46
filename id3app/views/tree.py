"""The explorer, and the selected node: its card, its working and its rows."""

from html import escape

import numpy as np
import streamlit as st

from id3app.host import needs
from id3app.state.shown import Shown
from id3app.state.visit import Visit
from id3app.views import building, pictures, working
from id3app.widgets.controls import download_table, fragment, preview
from id3app.widgets.explorer import tree_explorer
from id3app.widgets.text import errors_shown, literal
from id3core.draw.palette import class_colours
from id3core.explain.answers import answer_note, rate_text
from id3core.explain.conditions import VALUES_ON_SCREEN, rule_text
from id3core.explain.filled import shared_rows_note
from id3core.explain.reasons import leaf_reason
from id3core.wording import amount, class_name, count

HEIGHT = 430  # with the headline above it, this leaves the working's first lines in view on a screen 900 high
CLASSES_IN_SIGHT = 7  # a longer list scrolls, so its largest classes come first


@fragment
def show(visit: Visit, shown: Shown) -> None:
    model = shown.model
    with st.container():
        if model.n_nodes == 1:
            st.info(literal(f"The tree is a single leaf. {leaf_reason(model.fitted, 0)}"), icon=":material/info:")
    with st.container(key="tree-and-card"):
        drawing, panel = st.columns([7, 3])
    with drawing:
        node = (
            tree_explorer(model.fitted, key="tree", family=visit.work.id, test_counts=shown.test_counts, height=HEIGHT)
            or 0
        )
    visit.work.selected = node
    with panel, st.container(height=HEIGHT, border=False, key="node-panel"), errors_shown():
        st.html(_card(shown, node))
        if shown.run and not visit.stale:
            building.show(visit, shown, node)
        if shown.run is None:
            pictures.show_quick_download(shown)
    if shown.run:
        with errors_shown():
            _show_details(visit, shown, node)


def _card(shown: Shown, node: int) -> str:
    model, tree = shown.model, shown.model.fitted.tree
    columns = {"Training": tree.counts[node]} | ({} if shown.test_counts is None else {"Test": shown.test_counts[node]})
    colours = class_colours(len(model.classes))
    present = np.flatnonzero(sum(columns.values()))
    if len(present) > CLASSES_IN_SIGHT:
        present = present[np.argsort(-columns["Training"][present], kind="stable")]
    rows = [
        f'<tr><td><span class="swatch" style="background:{colours[code]}"></span>'
        + f"{escape(str(model.classes[code]))}</td>"
        + "".join(f"<td>{amount(counts[code])}</td>" for counts in columns.values())
        + "</tr>"
        for code in present
    ]
    answer = class_name(model.fitted.class_at(node))
    if tree.is_split[node]:
        outcome = f"Asks about {model.fitted.column_at(node).name}. As a leaf it would answer {answer}."
    else:
        outcome = f"Answers {answer}. {leaf_reason(model.fitted, node)}"
    rule = f"If {rule_text(model.fitted, node, VALUES_ON_SCREEN)}" if node else "All rows"
    hint = "Click any node to see its rule and its working." if model.n_nodes > 1 else ""
    notes = [rate_text(model.fitted, node) if node else hint, answer_note(model.fitted, node)]
    head = "".join(f"<th>{name}</th>" for name in ["Class", *columns])
    return (
        f'<div class="working card"><p class="rule">{escape(rule)}</p><p>{escape(outcome)}</p>'
        f'<div class="scroll"><table><tr>{head}</tr>{"".join(rows)}</table></div>'
        + "".join(f'<p class="quiet">{escape(note)}</p>' for note in notes if note)
        + "</div>"
    )


def _show_details(visit: Visit, shown: Shown, node: int) -> None:
    titles = {"working": "The working", "rows": "The rows"}
    with st.container(horizontal=True, vertical_alignment="center", key="node-details"):
        detail = st.segmented_control(
            "About this node",
            titles,
            default="working",
            required=True,
            format_func=titles.__getitem__,
            key="node details",
            persist_state="session",
            label_visibility="collapsed",
        )
        st.caption("at the selected node" if node else "at the root", width="content")
        working.show_buttons(visit, shown)
        with st.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
            if visit.can_undo:
                st.button("Undo", on_click=visit.undo, icon=":material/undo:", help="Take back the last edit.")
            pictures.show_quick_download(shown)
    (_show_rows if detail == "rows" else working.show)(visit, shown, node)


def _show_rows(visit: Visit, shown: Shown, node: int) -> None:
    rows = visit.remember(
        "rows of a node", (shown.model.fitted.fingerprint, shown.asked, node), lambda: shown.rows_at(node)
    )
    uses = ", ".join(f"{number:,} for {use}" for use, number in rows.iloc[:, 0].value_counts().items())
    with st.container(horizontal=True, vertical_alignment="center"):
        download_table("Download these rows", "rows", lambda: rows, needs=needs.rows_file(*rows.shape))
        st.caption(f"{count(len(rows), 'row')}: {uses}." if len(rows) else "No row reaches it.", width="content")
    if note := shared_rows_note(shown.model.fitted, node):
        st.caption(literal(note))
    preview(rows.head, *rows.shape)
