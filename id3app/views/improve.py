"""Comparing settings, and searching for the best. Everything here is measured on folds of the training rows."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from id3app import charts
from id3app.controls import chart, progress_bar, table_of_shares
from id3app.runs import Run, Training
from id3app.views import history
from id3app.visit import Visit
from id3core.evaluate import sweeps
from id3core.evaluate.tuning import Tuning, search_settings
from id3core.explain.settings_text import summary
from id3core.wording import count

QUICK_CELLS = 200_000
HONEST = "Validation accuracy comes from folds of the training rows, so the test rows stay unseen."


def show(visit: Visit, run: Run) -> None:
    assert run.training is not None
    views = {
        "Pruning": _show_pruning,
        "Number of bins": _show_bins,
        "Tree size": _show_size,
        "Find the best tree": _show_search,
        "History": history.show,
    }
    view = st.segmented_control(
        "Compare",
        views,
        default="Pruning",
        required=True,
        key="comparison",
        persist_state="session",
        label_visibility="collapsed",
        wrap=True,
    )
    if run.model.settings.edits and view != "History":
        st.caption("These trees leave out your edits by hand.")
    views[view](visit, run.training)


def _compared(visit: Visit, training: Training, compare: Callable[..., Any], button: str, wait: bool = False) -> Any:
    """A comparison stays valid while only the settings that it varies change, as when one of its points is chosen."""
    plan, settings, slot = training.plan, training.model.settings, compare.__name__
    rows_key = (visit.source, plan.rows_key)
    if held := visit.recall(slot):
        (old_rows, old_settings), result = held
        points = result.candidates if isinstance(result, Tuning) else result
        varied = set.intersection(*map(set, points["changes"])) | {"edits"}
        chosen = any(old_settings.but(**changes) == settings for changes in points["changes"])
        if old_rows == rows_key and (
            chosen or old_settings.but(**{n: getattr(settings, n) for n in varied}) == settings
        ):
            return result
    place = st.empty()
    if (wait or training.parts.train.size > QUICK_CELLS) and not place.button(button, type="primary"):
        return None
    place.empty()
    with progress_bar("Growing trees") as progress:
        return visit.remember(
            slot, (rows_key, settings), lambda: compare(training.parts.train, plan.target, settings, progress)
        )


def _is_current(training: Training, changes: dict[str, Any]) -> bool:
    settings = training.model.settings
    return not settings.edits and settings.but(**changes) == settings


def _choosable(visit: Visit, training: Training, figure: Any, points: pd.DataFrame, name: str) -> None:
    key = f"{name} {training.model.fingerprint}"

    def chosen() -> None:
        if clicked := st.session_state[key]["selection"]["points"]:
            visit.use(points["changes"].iloc[clicked[0]["point_index"]])

    chart(figure, key, on_select=chosen, selection_mode="points")


def _show_points(visit: Visit, training: Training, points: pd.DataFrame, name: str, x: str, title: str) -> None:
    """The two charts, and the same points as a list for those who do not use a mouse."""
    left, right = st.columns([3, 2], gap="medium")
    with left:
        _choosable(visit, training, charts.accuracy_curves(points, x, title, joined=x != "label"), points, name)
    with right:
        _choosable(visit, training, charts.node_counts(points, x, title), points, f"{name} nodes")
    current = [row for row, changes in enumerate(points["changes"]) if _is_current(training, changes)]
    key = f"use {name} {training.model.fingerprint}"
    st.selectbox(
        "Click a point to use its settings, or choose it here",
        range(len(points)),
        index=current[0] if current else None,
        format_func=lambda row: points["label"].iloc[row],
        key=key,
        on_change=lambda: visit.use(points["changes"].get(st.session_state[key], {})),
        width=380,
    )
    table = points[["label", "training", "validation", "spread", "nodes", "leaves"]]
    table.columns = ["Setting", "Training", "Validation", "Spread", "Nodes", "Leaves"]
    table_of_shares(table.astype({"Nodes": int, "Leaves": int}), width="content")


def _show_pruning(visit: Visit, training: Training) -> None:
    st.caption(f"The same tree, pruned four ways. {HONEST}")
    if (points := _compared(visit, training, sweeps.compare_pruning, "Compare the prunings")) is not None:
        _show_points(visit, training, points, "pruning", "label", "")


def _show_bins(visit: Visit, training: Training) -> None:
    if all(column.kind == "category" for column in training.model.columns):
        st.info("This table has no numeric columns, so the number of bins changes nothing.", icon=":material/info:")
        return
    st.caption(f"Where the two curves part, the tree is learning noise. {HONEST}")
    if (points := _compared(visit, training, sweeps.sweep_bins, "Compare numbers of bins")) is not None:
        _show_points(visit, training, points, "bins", "bins", "Bins")


def _show_size(visit: Visit, training: Training) -> None:
    st.caption(f"From one leaf to the full tree: what a smaller tree costs. {HONEST}")
    if (points := _compared(visit, training, sweeps.sweep_size, "Compare tree sizes")) is not None:
        _show_points(visit, training, points, "size", "leaves", "Leaves")


def _show_search(visit: Visit, training: Training) -> None:
    st.caption(f"Tries many ways to grow and prune, beyond plain ID3. {HONEST}")
    tuning: Tuning | None = _compared(visit, training, search_settings, "Find the best tree", wait=True)
    if tuning is None:
        return
    points = tuning.candidates
    offers = {"Most accurate": tuning.most_accurate, "Smallest that is about as good": tuning.smallest}
    if tuning.most_accurate == tuning.smallest:
        offers = {"Most accurate, and no smaller tree is about as good": tuning.smallest}
    for (name, row), column in zip(offers.items(), st.columns(len(offers), border=True), strict=True):
        point, in_use = points.iloc[row], _is_current(training, points["changes"].iloc[row])
        column.markdown(
            f"**{name}**  \n{point.validation:.1%} validation {tuning.measure}, {count(point.leaves, 'leaf')}"
        )
        column.code(
            summary(training.model.settings.but(**point.changes)),
            wrap_lines=True,
        )
        column.button(
            "In use" if in_use else "Use this tree",
            key=name.partition(",")[0],
            on_click=visit.use,
            args=(point.changes,),
            disabled=in_use,
        )
    st.caption("Every tree that was tried. Click one to use its settings.")
    figure = charts.accuracy_curves(points, "leaves", "Leaves", joined=False)
    names = {tuning.smallest: "Smallest", tuning.most_accurate: "Most accurate"}
    _choosable(visit, training, charts.marked(figure, points, names), points, "search")
