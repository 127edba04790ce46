"""The working at a node, the worked solution, and a short way to a textbook's settings."""

import streamlit as st

from id3app.state import planning
from id3app.state.shown import Shown
from id3app.state.visit import Visit
from id3app.widgets.controls import bound, download
from id3core.explain.working import Working
from id3core.export.worked import node_html, whole_tree_text, worked_solution
from id3core.run.running import Run
from id3core.teach.textbooks import EXERCISE_ROWS, books_way


def working_at(visit: Visit, shown: Shown, node: int) -> Working:
    run = shown.run
    assert run is not None
    return visit.remember("working", (shown, node), lambda: run.workings.at(node))


def show(visit: Visit, shown: Shown, node: int) -> None:
    assert shown.run is not None
    fitted, lists_tried = shown.model.fitted, _lists_tried(visit, shown)
    st.html(node_html(fitted, working_at(visit, shown, node), lists_tried))
    if totals := whole_tree_text(shown.run.workings):
        st.text(totals)
    has_tries = any(column.style != "each" for column in fitted.columns) and not fitted.settings.chooses_by_test
    if has_tries and shown.is_grown_here:
        label = "List every cut and grouping that was tried"
        bound(st.toggle, label, "tried", lists_tried, lambda on: visit.work.kept.update(tried=on))


def show_buttons(visit: Visit, shown: Shown) -> None:
    """Those that stand above the working."""
    run = shown.run
    assert run is not None
    _show_textbook_button(visit, shown, run)
    download(
        "Worked solution",
        "worked-solution.html",
        lambda: worked_solution(run.workings, tried=_lists_tried(visit, shown)),
        type="tertiary",
        help="The working at every node, as one page to print. It holds the training rows, if they are 200 or fewer.",
    )


def _show_textbook_button(visit: Visit, shown: Shown, run: Run) -> None:
    """It is offered for a table of a book's size, until it would change nothing."""
    n_rows = len(planning.dataset_of(visit).table)
    way = books_way(visit.settings.method, shown.model.fitted.target_kind, n_rows)
    holds_rows_out = run.parts.way in ("holdout", "balanced")
    # Pruning that is switched afterwards is the exercise's own.
    growth = {name: value for name, value in way.settings.items() if "prune" not in name}
    differs = any(getattr(visit.settings, name) != value for name, value in growth.items())
    if len(run.parts.train) > way.most_rows or not (differs or holds_rows_out):
        return

    def apply() -> None:
        visit.use_usual_controls()
        visit.change(**way.settings)
        if holds_rows_out:
            visit.set_plan(test="training", group=None, order=None)
        visit.train_now = True

    hint = f"Train on every row. {way.in_words}"
    st.button("Do it as textbooks do", on_click=apply, icon=":material/school:", type="tertiary", help=hint)


def _lists_tried(visit: Visit, shown: Shown) -> bool:
    is_exercise = shown.run is not None and len(shown.run.parts.train) <= EXERCISE_ROWS
    return visit.work.kept.get("tried", is_exercise)
