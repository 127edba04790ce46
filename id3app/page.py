"""The page: take in any new file, train if that is due, and then draw the controls, the figures and the open view."""

from importlib.resources import files

import streamlit as st

from id3app import classroom, sidebar, tabs, top_bar
from id3app.host.server import look_after_visitor
from id3app.host.turns import in_turn
from id3app.state import browser_tab, first_tree, link, opening, planning, training
from id3app.state.visit import Visit
from id3app.views import better, headline, problems
from id3app.widgets.controls import progress_bar
from id3core import DataError
from id3core.export.worked import STYLE as WORKING_STYLE

STYLE = files("id3app").joinpath("style.css").read_text(encoding="utf-8") + WORKING_STYLE


@in_turn()
def show() -> None:
    look_after_visitor()
    st.set_page_config("ID3 decision trees", "🌳", layout="wide", initial_sidebar_state=300)
    st.html(f"<style>{STYLE}</style>")
    if "visit" not in st.session_state:
        st.session_state.visit = link.visit_from(classroom.other_parameters())
    visit: Visit = st.session_state.visit
    browser_tab.hear_from_tab(visit)
    if classroom.is_open():
        classroom.show(visit)
        return
    # Each part has a place of its own, so that a message which comes or goes resets nothing below it.
    with st.container(key="top"):
        bar = st.container(key="top-bar", horizontal=True, vertical_alignment="center", gap="xsmall")
        messages = st.container(key="messages")
        figures = st.container(key="headline", horizontal=True, vertical_alignment="center")
    with messages:
        with st.spinner("Reading the file"):
            opening.take_in(visit)
        obstacle = _catch_up(visit)
        top_bar.show_refusal(visit)
        problems.show(visit, obstacle)
    visit.drawn_for = visit.choices
    browser_tab.note_choices(visit)
    _set_address(link.parameters(visit))
    with bar:
        with st.container(key="title"):
            headline.show_title(visit)
        with st.container(key="way-to-classroom", width="content"):
            classroom.show_way_in()
        top_bar.show(visit)
        browser_tab.connect(visit)
    if visit.shown:
        with figures:
            headline.show(visit, visit.shown)
            headline.show_finding(visit, visit.shown)
    with st.sidebar:
        sidebar.show(visit)
    tabs.show(visit)
    if visit.shown and visit.shown.is_grown_here:
        with figures:
            better.show(visit, visit.shown)  # last, as it may wait for a search


def _catch_up(visit: Visit) -> Exception | None:
    """Gives what stands in the way of the tree that the sidebar asks for, if anything does."""
    obstacle: Exception | None = None
    try:
        opening.follow_choices(visit)
        planning.follow_target(visit)
        training.answer_anew(visit)
        if visit.work.dataset:
            _train_if_due(visit)
    except (DataError, MemoryError) as error:
        obstacle = error.with_traceback(None)
    # Only now, so that a click which interrupts the training starts it again.
    visit.train_now = False
    visit.stale = visit.work.dataset is not None and not training.is_current(visit)
    return obstacle


def _train_if_due(visit: Visit) -> None:
    planning.parts_of(visit)
    if not (visit.train_now or planning.is_quick(visit)):
        return
    if first_tree.is_due(visit):
        with progress_bar("Choosing the bins and pruning") as progress:
            first_tree.choose(visit, progress)
    if not training.is_current(visit):
        with progress_bar("Growing the tree") as progress:
            training.train(visit, progress)


def _set_address(parameters: dict[str, str]) -> None:
    if st.query_params.to_dict() != parameters:
        st.query_params.from_dict(parameters)
