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
from id3core.run.running import Run, run_on, same_tree
from id3core.tuning.search import is_candidate

SLOT = "better tree"
HEIGHT = 340
WHAT_ELSE = "More rows, or columns that say more about the target, may help."


def show(visit: Visit, shown: Shown) -> None:
    run = shown.run
    if run is None or (prefer := run.verdict.better) is None:
        return
    start = with_answers_of(search_start(shown, max_leaves=visit.choices.own.get("max_leaves")), shown)
    fingerprint = shown.model.fitted.fingerprint
    with errors_shown():
        was_searched = partial(is_candidate, shown.model.settings, run.parts.train, run.plan.target, start, prefer)
        if visit.remember("was searched", (fingerprint, start, prefer), was_searched):
            return
        rare = class_of_interest(shown.model.fitted) if prefer == "ranking" else None
        if rare is not None and start.cutoff is None:
            # A class that is nowhere the likeliest is found only by answering it wherever it is likelier than usual.
            usual = shown.model.fitted.tree.share_of(shown.model.classes.index(rare))[0]
            start = start.but(positive=rare, cutoff=float(f"{usual:.2g}"))
        plan = run.plan.but(settings=start, tune=prefer, within_method=False, keep=())
        work = partial(_found, plan, run.parts)
        # The tree on screen is in the key, so that the comparison closes when another tree takes its place.
        found = result_of(visit, shown, SLOT, (plan, fingerprint), work, "Find a better tree")
        if found is not None and same_tree(found.model, shown.model):
            st.caption(f"The search came to this same tree. {WHAT_ELSE}")
        elif found is not None:
            _compare(visit, run, found, rare)


def _found(plan: Plan, parts: Parts, progress: Progress) -> Run:
    return run_on(plan, parts, progress=progress)


def _compare(visit: Visit, own: Run, found: Run, rare: Value | None) -> None:
    is_better = _is_better(found, own, rare)
    titles = {"This tree": own, "A better tree" if is_better else "The best that was found": found}
    columns = st.columns(2, border=True)
    for side, (title, run) in enumerate(titles.items()):
        with columns[side]:
            _show_tree(side, title, run, rare)
    if not is_better:
        st.caption(f"No settings did clearly better. {WHAT_ELSE}")
    with st.container(horizontal=True):
        st.button(
            "Use the better tree" if is_better else "Use it anyway",
            type="primary" if is_better else "secondary",
            on_click=visit.use,
            args=(vars(found.model.settings),),
        )
        st.button("Keep this tree", on_click=lambda: visit.work.forget(SLOT))


def _is_better(found: Run, own: Run, rare: Value | None) -> bool:
    """With a better score, or with fewer leaves and a score that is as good, luck aside."""
    if found.model.n_leaves == 1:
        return False
    if rare is not None:
        return found.score.balanced_accuracy > own.score.balanced_accuracy
    sign = 1 if own.score.higher_is_better else -1
    is_ahead = sign * found.score.headline > sign * own.score.headline
    is_as_good = sign * found.score.headline >= min(sign * end for end in own.score.interval)
    return is_ahead or (is_as_good and found.model.n_leaves < own.model.n_leaves)


def _show_tree(side: int, title: str, run: Run, rare: Value | None) -> None:
    model, score = run.model, run.score
    st.subheader(title, anchor=False)
    with st.container(horizontal=True, gap="medium"):
        st.metric(f"Test {score.measure}", literal(score.text(score.headline)), width="content")
        if rare is not None:
            recall = score.per_class["recall"].iloc[model.classes.index(rare)]
            st.metric(f"Rows of {literal(rare)} found", percent(recall), width="content")
        st.metric("Leaves in all", f"{model.n_leaves:,}", width="content")
    tree_explorer(model.fitted, key=f"compared {side}", height=HEIGHT)
    st.caption(literal(f"{summary(model.settings.but(features=None, exclude=()))}."))
