"""Searching for a better tree, and comparing settings. All of it is measured on folds of the training rows."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from id3app.state.shown import Shown
from id3app.state.visit import Visit
from id3app.views import history, offers
from id3app.views.comparing import HONEST, accuracy_curves, choosable, node_counts, result_of
from id3app.widgets.controls import table_of_shares
from id3core import Settings
from id3core.evaluate import sweeps

QUICK_CELLS = 200_000


def show(visit: Visit, shown: Shown) -> None:
    views = {
        "Find the best tree": offers.show,
        "Pruning": _show_pruning,
        "Number of bins": _show_bins,
        "Tree size": _show_size,
        "History": history.show,
    }
    view = st.segmented_control(
        "Compare",
        views,
        default="Find the best tree",
        required=True,
        key="comparison",
        persist_state="session",
        label_visibility="collapsed",
        wrap=True,
    )
    if shown.model.settings.edits and view != "History":
        st.caption("These trees leave out your edits by hand.")
    views[view](visit, shown)


def _show_pruning(visit: Visit, shown: Shown) -> None:
    st.caption(f"The same tree, pruned four ways. {HONEST}")
    start = shown.model.settings.but(pre_prune=False, post_prune=False)
    if (points := _swept(visit, shown, sweeps.compare_pruning, start, "Compare the prunings")) is not None:
        _show_points(visit, shown, points, "pruning", "label", "")


def _show_bins(visit: Visit, shown: Shown) -> None:
    if all(column.kind == "category" for column in shown.model.fitted.columns):
        st.info("This table has no numeric columns, so the number of bins changes nothing.", icon=":material/info:")
        return
    st.caption(f"Where the two curves part, the tree is learning noise. {HONEST}")
    settings = shown.model.settings
    start = settings.but(**sweeps.in_bins(settings, 2 if settings.bins in sweeps.BIN_COUNTS else settings.bins))
    if (points := _swept(visit, shown, sweeps.sweep_bins, start, "Compare numbers of bins")) is not None:
        _show_points(visit, shown, points, "bins", "bins", "Bins")


def _show_size(visit: Visit, shown: Shown) -> None:
    st.caption(f"From one leaf to the full tree: what a smaller tree costs. {HONEST}")
    start = shown.model.settings.but(pre_prune=False, post_prune=False, prune_rule="cost-complexity", leaf_price=0)
    if (points := _swept(visit, shown, sweeps.sweep_size, start, "Compare tree sizes")) is not None:
        _show_points(visit, shown, points, "size", "leaves", "Leaves")


def _swept(
    visit: Visit, shown: Shown, sweep: Callable[..., pd.DataFrame], start: Settings, button: str
) -> pd.DataFrame | None:
    """`start` is the same for all the sweep's points, so that using one does not outdate the sweep."""
    assert shown.run is not None
    parts, start = shown.run.parts, start.but(edits=())
    work = partial(sweep, parts.train, shown.run.plan.target, start, validation=parts.validation)
    return result_of(visit, shown, sweep.__name__, start, work, button if parts.train.size > QUICK_CELLS else None)


def _show_points(visit: Visit, shown: Shown, points: pd.DataFrame, name: str, x: str, title: str) -> None:
    """The two charts, and the same points as a list for those who do not use a mouse."""
    settings, key, changes = (
        shown.model.settings,
        f"{name} {shown.model.fitted.fingerprint}",
        points["changes"].tolist(),
    )

    def choose(row: int | None) -> None:
        if row is not None:
            visit.use(changes[row])

    left, right = st.columns([3, 2], gap="medium")
    with left:
        choosable(accuracy_curves(points, x, title, joined=x != "label"), key, choose)
    with right:
        choosable(node_counts(points, x, title), f"nodes {key}", choose)
    st.selectbox(
        "Click a point to use its settings, or choose it here",
        range(len(points)),
        index=next((row for row, own in enumerate(changes) if settings.but(**own, edits=()) == settings), None),
        format_func=points["label"].tolist().__getitem__,
        key=f"use {key}",
        on_change=lambda: choose(st.session_state[f"use {key}"]),
        width=380,
    )
    table = points[["label", "training", "validation", "spread", "nodes", "leaves"]]
    table.columns = ["Setting", "Training", "Validation", "Spread", "Nodes", "Leaves"]
    table_of_shares(table.astype({"Nodes": int, "Leaves": int}), width="content")
