"""The page: the sidebar, then training if it is due, then the figures and the one open view."""

from collections.abc import Callable
from importlib.resources import files

import streamlit as st

from id3app import link, pipeline
from id3app.controls import progress_bar
from id3app.pipeline import Dataset
from id3app.privacy import protect_uploads
from id3app.runs import Plan, Run
from id3app.sidebar import columns, data, growth, testing
from id3app.text import errors_shown, literal
from id3app.views import bins, export, headline, improve, overview, predict, questions, results, rules, table, tree
from id3app.visit import Visit
from id3core.export.worked import STYLE as WORKING_STYLE

STYLE = files("id3app").joinpath("style.css").read_text(encoding="utf-8") + WORKING_STYLE
VIEWS: dict[str, Callable[[Visit, Run], None]] = {
    "Tree": tree.show,
    "Overview": overview.show,
    "Results": results.show,
    "Improve": improve.show,
    "Rules": rules.show,
    "Predict": predict.show,
    "Bins": bins.show,
    "Export": export.show,
}
NEED_DATA = {"Results", "Improve", "Bins"}


def show() -> None:
    protect_uploads()
    st.set_page_config("ID3 decision trees", "🌳", layout="wide", initial_sidebar_state=320)
    st.html(f"<style>{STYLE}</style>")
    if "visit" not in st.session_state:
        st.session_state.visit = link.visit_from(st.query_params)
    visit: Visit = st.session_state.visit
    notices = st.container(key="top")
    title = notices.container(gap="xxsmall")
    dataset, up_to_date = None, False
    with notices:
        with errors_shown():
            dataset = _choose_data(visit)
        with errors_shown():
            up_to_date = _train_if_due(visit, dataset) if dataset else _open_model(visit)
        # Only now, so that a click which interrupts the training starts it again.
        visit.train_now, visit.stale = False, not up_to_date
        if visit.run and visit.stale:
            st.warning(
                f"The results below are stale: they are from the last run, on {literal(visit.run.name)}.",
                icon=":material/history:",
            )
    with title:
        headline.show_title(visit, dataset, up_to_date)
    if visit.run:
        headline.show_figures(visit.run)
    _show_views(visit, dataset)


def _choose_data(visit: Visit) -> Dataset | None:
    with st.sidebar:
        data.show_sources(visit)
    if visit.source.file.is_model:
        return None
    dataset = None
    try:
        with st.spinner("Reading the table"):
            dataset = pipeline.dataset_of(visit)
    finally:
        with st.sidebar:
            data.show_reading_options(visit, dataset)
            if dataset is None:
                growth.show(visit)
    return dataset


def _open_model(visit: Visit) -> bool:
    _set_address({})
    if visit.source.file.is_model:
        pipeline.open_model(visit)
    return visit.source.file.is_model


def _train_if_due(visit: Visit, dataset: Dataset) -> bool:
    """Whether the run on screen is now the one that the sidebar asks for."""
    plan = pipeline.plan_of(visit, dataset)
    quick = pipeline.is_quick(visit, dataset, plan)
    with st.sidebar:
        columns.show(visit, dataset, plan)
        growth.show(visit)
        testing.show(visit)
        _train_button(visit, "train", width="stretch")
        st.caption(
            "This table is quick, so it retrains as you change settings."
            if quick
            else "This table is large, so it waits for Train."
        )
    _set_address(link.parameters(visit, plan))
    questions.show(visit, dataset)
    if not columns.target_has_classes(visit, dataset, plan):
        return False
    if visit.train_now or (quick and not _is_trained(visit, plan)):
        with progress_bar("Growing the tree", wait=0.25 if quick else 0) as progress:
            pipeline.train(visit, dataset, plan, progress)
    if not _is_trained(visit, plan):
        with st.container(horizontal=True, vertical_alignment="center"):
            _train_button(visit, "train above")
            st.markdown("This table is large, so training waits until you have chosen your settings.")
    return _is_trained(visit, plan)


def _is_trained(visit: Visit, plan: Plan) -> bool:
    return visit.run is not None and visit.run.training is not None and visit.run.training.plan == plan


def _train_button(visit: Visit, key: str, width: str = "content") -> None:
    hint = "Grow the tree with these settings."
    st.button("Train", key, hint, lambda: setattr(visit, "train_now", True), type="primary", width=width)  # type: ignore[arg-type]


def _set_address(parameters: dict[str, str]) -> None:
    if st.query_params.to_dict() != parameters:
        st.query_params.from_dict(parameters)


def _show_views(visit: Visit, dataset: Dataset | None) -> None:
    run = visit.run
    names = [name for name in VIEWS if run and (run.training or name not in NEED_DATA)]
    if dataset:
        names.insert(max(len(names) - 2, 0), "Data")
    if not names:
        return
    for name, tab in zip(names, st.tabs(names, key="view", on_change="rerun"), strict=True):
        if tab.open:
            with tab, errors_shown():
                if name == "Data" and dataset:
                    table.show(visit, dataset)
                elif run:
                    VIEWS[name](visit, run)
