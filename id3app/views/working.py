"""The working at a node, the worked solution, and a short way to a textbook's settings."""

from typing import Any

import streamlit as st

from id3app.state.shown import Shown
from id3app.state.visit import Visit
from id3app.widgets.controls import bound, download
from id3core.explain.working import Working
from id3core.export.worked import node_html, whole_tree_text, worked_solution

EXERCISE_ROWS = 200  # a table up to this size is taken for an exercise
# Books teach ID3 with two-way cuts and shared gaps, and leave pruning for later.
BOOKS_ID3: dict[str, Any] = {
    "binning": "exact",
    "cut_at": "midpoint",
    "missing": "share",
    "empty_branches": True,
    "pre_prune": False,
    "post_prune": False,
}


def working_at(visit: Visit, shown: Shown, node: int) -> Working:
    run = shown.run
    assert run is not None
    return visit.remember("working", (shown, node), lambda: run.workings.at(node))


def show(visit: Visit, shown: Shown, node: int) -> None:
    assert shown.run is not None
    st.html(node_html(shown.model.fitted, working_at(visit, shown, node), _lists_tried(visit, shown)))
    if totals := whole_tree_text(shown.run.workings):
        st.text(totals)
    if shown.model.settings.criterion != "chi-squared" and any(
        column.style != "each" for column in shown.model.fitted.columns
    ):
        label, current = "List every cut and grouping that was tried", _lists_tried(visit, shown)
        bound(st.toggle, label, "tried", current, lambda on: visit.work.kept.update(tried=on))


def show_buttons(visit: Visit, shown: Shown) -> None:
    """Those that stand above the working."""
    run = shown.run
    assert run is not None
    _show_textbook_button(visit, shown)
    download(
        "Worked solution",
        "worked-solution.html",
        lambda: worked_solution(run.workings, tried=_lists_tried(visit, shown)),
        type="tertiary",
        help="The working at every node, as one page. Open it in a browser to print it or save it as PDF.",
    )


def _show_textbook_button(visit: Visit, shown: Shown) -> None:
    """It is offered for a small table, until it would change nothing."""
    settings = BOOKS_ID3 if visit.settings.method == "id3" else {}
    holds_rows_out = shown.run is not None and shown.run.parts.way in ("holdout", "balanced")
    # Pruning that is switched on afterwards is the exercise's own.
    differs = any(getattr(visit.settings, name) != value for name, value in settings.items() if "prune" not in name)
    if not (_is_exercise(shown) and (differs or holds_rows_out)):
        return

    def apply() -> None:
        visit.use_usual_controls()
        visit.change(**settings)
        if holds_rows_out:
            visit.set_plan(test="training")
        visit.train_now = True

    hint = "Train on every row."
    if settings:
        hint += " Cut numbers in two at midpoints, share rows with gaps, show empty branches, and do not prune."
    st.button("Do it as textbooks do", on_click=apply, icon=":material/school:", type="tertiary", help=hint)


def _is_exercise(shown: Shown) -> bool:
    return shown.run is not None and len(shown.run.parts.train) <= EXERCISE_ROWS


def _lists_tried(visit: Visit, shown: Shown) -> bool:
    return visit.work.kept.get("tried", _is_exercise(shown))
