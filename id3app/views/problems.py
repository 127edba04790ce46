"""What the visitor should know or settle before they trust the figures, each with the button that deals with it."""

from typing import Any

import streamlit as st

from id3app.host.admission import NoRoom
from id3app.state import first_tree, planning
from id3app.state.visit import Visit
from id3app.views import questions, weights
from id3app.widgets.text import literal, show_error
from id3core.wording import count

MOST_REMARKS = 3


def show(visit: Visit, obstacle: Exception | None) -> None:
    if visit.notice:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.info("  \n".join(map(literal, visit.notice.splitlines())), icon=":material/info:")
            st.button("OK", "dismiss notice", on_click=setattr, args=(visit, "notice", ""))
    if visit.work.dataset:
        questions.show(visit, visit.work.dataset)
    if obstacle:
        _show_obstacle(visit, obstacle)
    elif visit.stale:
        with st.container(horizontal=True, vertical_alignment="center"):
            _train_button(visit, "Train")
            rest = " It chooses the bins and pruning that you have not set." * first_tree.is_due(visit)
            st.markdown(f"This table is large, so training waits for you.{rest}")
    if visit.stale and visit.shown:
        st.warning("The results below are stale: they are from your earlier settings.", icon=":material/history:")
    elif visit.shown and visit.shown.why_unedited:
        _show_edits_set_aside(visit, visit.shown.why_unedited)
    if visit.work.dataset and not obstacle:
        weights.ask(visit)
        _show_remarks(visit)
    if visit.shown and visit.shown.run and not visit.stale and visit.shown.run.extremes_note:
        st.warning(literal(visit.shown.run.extremes_note))


def _train_button(visit: Visit, label: str) -> None:
    def train() -> None:
        visit.work.forget_errors()
        visit.train_now = True

    st.button(label, "train", on_click=train, type="primary")


def _show_obstacle(visit: Visit, error: Exception) -> None:
    if isinstance(error, planning.TargetWanted):
        _ask_for_target(visit, str(error))
        return
    if isinstance(error, planning.Unmet):
        st.info(literal(error), icon=":material/upload_file:")
        return
    show_error(error)
    with st.container(horizontal=True):
        if isinstance(error, planning.MeasuredTarget):
            target = planning.target_of(visit)
            st.button("Cut it into ranges", on_click=visit.predict, args=(target, 3), type="primary")
            st.button("Each value is a class", on_click=visit.set_kind, args=(target, "category"))
        elif isinstance(error, NoRoom):
            if rows := error.sample_rows:
                label = f"Use a random sample of {rows:,} rows"
                st.button(label, on_click=visit.set_option, args=("sample_rows", rows))
            _train_button(visit, "Try again")
        elif cuts := visit.settings.cuts:
            st.button(f"Clear your own cuts for {count(len(cuts), 'column')}", on_click=lambda: visit.change(cuts=()))


def _ask_for_target(visit: Visit, question: str) -> None:
    with st.container(border=True, key="target-question"):
        st.subheader(question, anchor=False)
        with st.container(horizontal=True, gap="xsmall"):
            for place, name in enumerate(planning.dataset_of(visit).target_guess.likeliest):
                look: Any = "secondary" if place else "primary"
                st.button(literal(name), f"predict {place}", on_click=visit.predict, args=(name,), type=look)
        st.caption("These are the likeliest. **Column to predict**, in the sidebar, has all the others.")


def _show_edits_set_aside(visit: Visit, why: str) -> None:
    edits = count(len(visit.settings.edits), "edit")
    text = f"This tree is without your {edits} by hand. {why} Change the settings back to use them again."
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.warning(literal(text), icon=":material/edit_off:")
        st.button("Undo", "undo edits set aside", on_click=visit.undo, icon=":material/undo:")


def _show_remarks(visit: Visit) -> None:
    """Only about columns that the tree asks about, since the others do no harm. The Data tab lists them all."""
    codes, left_out = planning.likely_codes(visit), planning.left_out(visit)
    shown = None if visit.stale else visit.shown
    asked = {column.name for column in shown.model.fitted.used_columns} if shown else None
    doubted = [doubt.column for doubt in shown.run.verdict.doubts] if shown and shown.run else []
    spoken_of = {*left_out, *visit.choices.accepted, *doubted, *planning.plan_of(visit).known}
    remarks = [
        (name, remark)
        for name, remark in planning.remarks(visit).items()
        if name not in spoken_of and (asked is None or name in asked or name in codes)
    ]
    for name, remark in remarks[:MOST_REMARKS]:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key=f"remark-{hash(name)}"):
            st.warning(literal(f"{name}: {remark}"))
            if name in codes:
                st.button("Treat as categories", f"codes {name}", on_click=visit.set_kind, args=(name, "category"))
            else:
                st.button("Leave it out", f"leave out {name}", on_click=visit.leave_out, args=([*left_out, name],))
            st.button("Keep it so", f"keep {name}", on_click=visit.accept, args=(name,))
