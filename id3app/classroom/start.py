"""The classroom's first page: begin to practise, or download a class set."""

from dataclasses import replace
from secrets import randbelow

import pandas as pd
import streamlit as st

from id3app.classroom.request import KEPT, Request, ask_for_shape, ask_for_source, own_table
from id3app.classroom.state import Classroom
from id3app.state import planning
from id3app.state.visit import Visit
from id3app.widgets.controls import download, progress_bar, view_switch
from id3app.widgets.text import errors_shown, literal
from id3core.export.worked.data_table import data_table_html
from id3core.export.worked.drawing import top_of_tree_html
from id3core.export.worked.markup import heading, paragraph
from id3core.teach.class_set import class_set
from id3core.teach.exercise import Exercise
from id3core.teach.links import LOCAL_ADDRESS, checked_address
from id3core.teach.making import LARGEST_SEED, MOST_EXERCISES, USUAL_ROWS
from id3core.teach.search import NoClearExercise
from id3core.teach.sheets import FOR_PRACTICE

PRACTISE, SET_EXERCISES = "Practise", "Set exercises for a class"
ROWS_BY_HAND = 30  # of a longer table, some rows are drawn unless the student says otherwise
USUAL_CLASS = 30


def show(room: Classroom, visit: Visit) -> None:
    with st.container():
        if room.refusal:
            st.error(literal(room.refusal), icon=":material/error:")
    is_student = view_switch("Classroom", [PRACTISE, SET_EXERCISES], "classroom part") == PRACTISE
    controls, preview = st.columns([2, 3], gap="large")
    with controls, errors_shown():
        if is_student:
            _show_for_student(room, visit)
            return
        request, seed = _show_for_teacher(visit)
        with preview, errors_shown():
            _show_first(room, visit, request, seed)


def _show_for_student(room: Classroom, visit: Visit) -> None:
    st.write("Grow a tree by hand, one node at a time. Each figure and each choice is checked as you go.")
    request = ask_for_source(visit)
    is_whole = False
    if request.is_own:
        is_short = len(planning.dataset_of(visit).table) <= ROWS_BY_HAND
        is_whole = st.toggle("Use all of its rows", is_short, key=visit.key("practise on all"))
    if not is_whole:
        request = ask_for_shape(request)
    if not st.button("Begin", type="primary"):
        return
    exercise = _on_rows(visit, own_table(visit), request.method) if is_whole else _drawn(visit, request)
    room.begin(exercise, is_in_address=not request.is_own)
    st.rerun()


def _drawn(visit: Visit, request: Request) -> Exercise:
    """Practice allows ties, so a table that gives no clear exercise still gives some rows to practise on."""
    seed = randbelow(LARGEST_SEED)
    try:
        return replace(request.exercises(visit, 1, seed)[0], number=None)
    except NoClearExercise:
        if not request.is_own:
            raise
    table = own_table(visit)
    n_rows = min(request.rows or USUAL_ROWS, len(table))
    rows = table.sample(n_rows, random_state=seed).sort_index()
    return _on_rows(visit, rows, request.method)


def _on_rows(visit: Visit, rows: pd.DataFrame, method: str) -> Exercise:
    target = planning.target_of(visit)
    features = [name for name in rows.columns if name != target]
    return Exercise.of(rows, target, method, features)


def _show_for_teacher(visit: Visit) -> tuple[Request, int]:
    st.write("Every student gets a different table, with one clear answer and about the same work.")
    request = ask_for_shape(ask_for_source(visit))
    with st.container(horizontal=True):
        n = st.number_input("Students", 1, MOST_EXERCISES, USUAL_CLASS, key="class size", **KEPT)
        hint = "Another seed gives another set. The same seed gives the same set again."
        seed = st.number_input("Seed", 0, LARGEST_SEED, key="class seed", help=hint, **KEPT)
    hint = "The dashboard that your students can reach. Each link holds its exercise's rows, and needs no upload."
    address = st.text_input("Links lead to", st.context.url or LOCAL_ADDRESS, key="class address", help=hint, **KEPT)

    def make() -> bytes:
        checked_address(address)
        exercises = request.exercises(visit, n, seed)
        with progress_bar("Writing the solutions") as progress:
            return class_set(exercises, address, progress)

    download("Download the class set", "class-set.zip", make, type="primary")
    st.caption(f"It has a sheet, a table and a worked solution for each student, and an answer key. {FOR_PRACTICE}")
    return request, seed


def _show_first(room: Classroom, visit: Visit, request: Request, seed: int) -> None:
    source = (visit.source, planning.target_of(visit), planning.left_out(visit)) if request.is_own else None
    first = visit.remember("first exercise", (request, seed, source), lambda: request.exercises(visit, 1, seed)[0])
    parts = [
        heading("The first exercise, and its answer"),
        paragraph(first.task),
        data_table_html(first.workings.examples),
        top_of_tree_html(first.model.fitted),
    ]
    st.html(f'<div class="working preview">{"".join(parts)}</div>')
    if st.button("Try it as a student"):
        room.begin(first, is_in_address=not request.is_own)
        st.rerun()
