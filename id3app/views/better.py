"""Under a verdict that finds fault: one button that finds a better tree, and shows the two side by side."""

from functools import partial

import streamlit as st

from id3app.state.shown import Shown
from id3app.state.visit import Visit
from id3app.views.comparing import result_of, search_start, with_answers_of
from id3app.widgets.explorer import tree_explorer
from id3app.widgets.text import errors_shown, literal
from id3core.data.cells import Value
from id3core.evaluate.notes import percent
from id3core.evaluate.ranking import class_of_interest
from id3core.explain.settings_text import summary
from id3core.progress import Progress
from id3core.run.parts import Parts
from id3core.run.plan import Plan
from id3core.run.running import Run, run_on

SLOT = "better tree"
HEIGHT = 340


def show(visit: Visit, shown: Shown) -> None:
    run = shown.run
    if run is None or run.verdict.better is None:
        return
    settings, prefer = shown.model.settings, run.verdict.better
    start = with_answers_of(search_start(settings, max_leaves=visit.choices.own.get("max_leaves")), shown)
    rare = class_of_interest(shown.model.fitted) if prefer == "ranking" else None
    if rare is not None:
        # A class that is nowhere the likeliest is found only by answering it wherever it is likelier than usual.
        usual = shown.model.fitted.tree.share_of(shown.model.classes.index(rare))[0]
        start = start.but(positive=rare, cutoff=float(f"{usual:.2g}"))
    plan = run.plan.but(settings=start, tune=prefer, within_method=False, keep=())
    with errors_shown():
        # The tree on screen is in the key, so that the comparison closes when another tree takes its place.
        asked = (plan, shown.model.fitted.fingerprint)
        found = result_of(visit, shown, SLOT, asked, partial(_found, plan, run.parts), "Find a better tree")
        if found is not None:
            _compare(visit, run, found, rare)


def _found(plan: Plan, parts: Parts, progress: Progress) -> Run:
    return run_on(plan, parts, progress=progress)


def _compare(visit: Visit, own: Run, found: Run, rare: Value | None) -> None:
    if rare is None:
        is_better = found.score.accuracy > own.score.accuracy or (
            found.score.accuracy >= own.score.interval[0] and found.model.n_leaves < own.model.n_leaves
        )
    else:
        is_better = found.score.balanced_accuracy > own.score.balanced_accuracy
    is_better &= found.model.n_leaves > 1
    titles = {"This tree": own, "A better tree" if is_better else "The best that was found": found}
    columns = st.columns(2, border=True)
    for side, (title, run) in enumerate(titles.items()):
        with columns[side]:
            _show_tree(side, title, run, rare)
    if not is_better:
        st.caption("No settings did clearly better. More rows, or columns that say more about the class, may help.")
    with st.container(horizontal=True):
        st.button(
            "Use the better tree" if is_better else "Use it anyway",
            type="primary" if is_better else "secondary",
            on_click=visit.use,
            args=(vars(found.model.settings),),
        )
        st.button("Keep this tree", on_click=lambda: visit.work.forget(SLOT))


def _show_tree(side: int, title: str, run: Run, rare: Value | None) -> None:
    model, score = run.model, run.score
    st.subheader(title, anchor=False)
    with st.container(horizontal=True, gap="medium"):
        st.metric("Test accuracy", percent(score.accuracy), width="content")
        if rare is not None:
            recall = score.per_class["recall"].iloc[model.classes.index(rare)]
            st.metric(f"Rows of {literal(rare)} found", percent(recall), width="content")
        st.metric("Leaves in all", f"{model.n_leaves:,}", width="content")
    tree_explorer(model.fitted, key=f"compared {side}", height=HEIGHT)
    st.caption(literal(f"{summary(model.settings.but(features=None, exclude=()))}."))
