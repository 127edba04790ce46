"""The explorer, the selected node and its working."""

from html import escape

import numpy as np
import streamlit as st

from id3app.controls import download, download_table
from id3app.explorer import tree_explorer
from id3app.runs import Run, Training
from id3app.text import errors_shown, literal
from id3app.views import pictures
from id3app.visit import Visit
from id3core.draw.palette import class_colours
from id3core.explain.conditions import rule_text
from id3core.explain.reasons import leaf_reason
from id3core.explain.working import Working
from id3core.export.worked import node_html, worked_solution

HEIGHT = 520
CLASSES_IN_SIGHT = 7  # a longer list scrolls, so its largest classes come first


@st.fragment
def show(visit: Visit, run: Run) -> None:
    model, training = run.model, run.training
    if model.n_nodes == 1:
        st.info(literal(f"The tree is a single leaf. {leaf_reason(model, 0)}"), icon=":material/info:")
    drawing, panel = st.columns([7, 3])
    with drawing:
        test_counts = training.test_counts if training else None
        node = tree_explorer(model, key="tree", test_counts=test_counts, height=HEIGHT) or 0
    visit.selected = (model.fingerprint, node)
    with errors_shown():
        working = training.workings.at(node) if training else None
        with panel:
            st.html(_card(run, node))
            if training and working and not visit.stale:
                _show_steering(visit, training, working)
            _show_downloads(run, node)
        if working:
            st.subheader("The working at the root" if node == 0 else "The working at this node", anchor=False)
            st.html(node_html(model, working))


def _card(run: Run, node: int) -> str:
    model, tree = run.model, run.model.tree
    tested = run.training.test_counts if run.training else None
    columns = {"Training": tree.counts[node]} | ({} if tested is None else {"Test": tested[node]})
    colours = class_colours(len(model.classes))
    present = np.flatnonzero(sum(columns.values()))
    if len(present) > CLASSES_IN_SIGHT:
        present = present[np.argsort(-tree.counts[node][present], kind="stable")]
    rows = [
        f'<tr><td><span class="swatch" style="background:{colours[code]}"></span>'
        + f"{escape(str(model.classes[code]))}</td>"
        + "".join(f"<td>{counts[code]:,}</td>" for counts in columns.values())
        + "</tr>"
        for code in present
    ]
    if tree.is_split[node]:
        outcome = f"Asks about {model.column_at(node).name}. The majority here is {model.class_at(node)}."
    else:
        outcome = f"Answers {model.class_at(node)}. {leaf_reason(model, node)}"
    rule = f"If {rule_text(model, node)}" if node else "All rows"
    hint = '<p class="quiet">Click any node to see its rule and its working.</p>' * (node == 0 and model.n_nodes > 1)
    head = "".join(f"<th>{name}</th>" for name in ["Class", *columns])
    return (
        f'<div class="working card"><p class="rule">{escape(rule)}</p><p>{escape(outcome)}</p>'
        f'<div class="scroll"><table><tr>{head}</tr>{"".join(rows)}</table></div>{hint}</div>'
    )


def _show_steering(visit: Visit, training: Training, working: Working) -> None:
    model, node = training.model, working.node
    is_split = bool(model.tree.is_split[node])
    current = working.chosen if is_split else None
    others = [candidate.column for candidate in working.candidates if candidate is not current]
    if others and model.tree.depths[node] != model.settings.max_depth:
        key = f"force {model.fingerprint} {node}"
        st.selectbox(
            "Force a split here on",
            others,
            index=None,
            key=key,
            placeholder="Choose a column",
            on_change=lambda: visit.edit(node, st.session_state.pop(key)),
            help="The subtree regrows from the column you choose, and pruning leaves your split standing.",
        )
    with st.container(horizontal=True):
        if is_split:
            st.button("Make it a leaf", on_click=visit.edit, args=(node, None), icon=":material/content_cut:")
        if len(visit.edit_stack(training.plan)) > 1:
            st.button("Undo", on_click=visit.undo, icon=":material/undo:", help="Take back the last edit to this tree.")
    if visit.train_now:  # an edit changes the figures outside this fragment
        st.rerun()


def _show_downloads(run: Run, node: int) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        pictures.show_quick_download(run)
        if training := run.training:
            hint = "A worked solution for the whole tree, as one page to read or print."
            download("Working", "worked-solution.html", lambda: worked_solution(training.workings), help=hint)
            hint = "The training and test rows that reach this node, as CSV."
            download_table("Rows", "rows", lambda: training.rows_at([node]), help=hint)
