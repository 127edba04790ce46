"""The one question that decides the test, and the buttons that settle the verdict's doubts."""

from contextlib import suppress

import streamlit as st

from id3app.state import planning
from id3app.state.shown import Shown
from id3app.state.visit import Visit
from id3app.widgets.controls import bound, choice
from id3app.widgets.text import literal
from id3core import DataError
from id3core.data.splitting.finding import likeliest_group, likeliest_order
from id3core.data.splitting.structure import ROW_ORDER, Structure
from id3core.evaluate.verdict import MOST_DOUBTS_NAMED

QUESTION = "What will the new rows be?"
OTHER_PEOPLE, LATER_DATES, MORE_OF_THE_SAME = "Other people", "Later dates", "More of the same"
ANSWERS = {
    OTHER_PEOPLE: "Or other shops, countries and so on. Each one's rows stay together.",
    LATER_DATES: "The latest rows are tested.",
    MORE_OF_THE_SAME: "Rows are held out at random.",
}
OTHER_ROWS = "Other rows"  # in place of other people, where the table has copies


def show(visit: Visit, shown: Shown) -> None:
    """Under the verdict. An ordinary table gets nothing here."""
    run = shown.run
    if run is None or visit.stale:
        return
    doubts = run.verdict.doubts if run.verdict.kind == "doubtful" else ()
    if run.finding:
        st.caption(literal(run.finding))
    columns = [doubt.column for doubt in doubts if doubt.column]
    structure = run.parts.structure
    asks = len(columns) < len(doubts) or (run.on_test is not None and not structure.counts and _is_of_note(structure))
    if not (columns or asks):
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="doubts"):
        for name in columns[:MOST_DOUBTS_NAMED]:
            _show_column_buttons(visit, name)
        if asks:
            label = f"New rows: {_answer(structure).lower()}" if structure.is_given else QUESTION
            with st.popover(label, key="new rows"):
                show_question(visit, "verdict")


def _is_of_note(structure: Structure) -> bool:
    return bool(structure) or structure.is_given


def _show_column_buttons(visit: Visit, name: str) -> None:
    known, left_out = planning.plan_of(visit).known, planning.left_out(visit)
    st.button(literal(f"Leave {name} out"), f"leave out {name}", on_click=visit.leave_out, args=([*left_out, name],))
    label = literal(f"{name} is known beforehand")
    st.button(label, f"known {name}", on_click=visit.set_plan, kwargs={"known": (*known, name)})


def show_question(visit: Visit, place: str) -> None:
    """`place` tells these controls from the same ones elsewhere on the page."""
    structure = _structure(visit)
    answers = dict(ANSWERS)
    if structure.copies:
        answers = {OTHER_ROWS: "Not copies of these. Each set of copies stays together."} | answers
    bound(
        st.radio,
        QUESTION,
        f"new rows in {place}",
        None if structure.is_in_doubt else _answer(structure),
        lambda answer: _take(visit, answer),
        options=list(answers),
        captions=list(answers.values()),
    )
    names = planning.features(visit)
    if structure.group:
        titles = {(name,): name for name in names} | {structure.group: " and ".join(structure.group)}
        hint = "The tree is not allowed to ask about this column."
        choice("Named by", f"group in {place}", titles, structure.group, lambda new: _choose(visit, new, None), hint)
    if structure.order:
        kinds = planning.dataset_of(visit).kinds
        times = {name: name for name in names if kinds[name] != "category"} | {ROW_ORDER: "The order of the rows"}
        hint = "Rows of the same date stay on one side."
        choice("Dated by", f"order in {place}", times, structure.order, lambda new: _choose(visit, None, new), hint)
    if structure.is_given:
        st.button("Go by the table", f"unset in {place}", on_click=visit.unset_plan, args=("group", "order"))


def show_known(visit: Visit) -> None:
    """So that an answer about a column can be taken back."""
    if known := planning.plan_of(visit).known:
        hint = "The verdict does not doubt these columns, although they nearly settle the answer."

        def store(names: list[str]) -> None:
            visit.set_plan(known=tuple(names))

        bound(st.multiselect, "Known beforehand", "known", list(known), store, options=known, help=hint)


def _structure(visit: Visit) -> Structure:
    """An answer that cannot be carried out is still shown, so that it can be changed."""
    with suppress(DataError):
        return planning.parts_of(visit).structure
    group, order = visit.choices.plan.get("group") or (), visit.choices.plan.get("order")
    names = (group,) if isinstance(group, str) else tuple(group)
    return Structure(names, order, is_given=bool(names or order))


def _answer(structure: Structure) -> str:
    if structure.group:
        return OTHER_PEOPLE
    if structure.order:
        return LATER_DATES
    return OTHER_ROWS if structure.copies else MORE_OF_THE_SAME


def _take(visit: Visit, answer: str) -> None:
    table, target = planning.dataset_of(visit).table, planning.target_of(visit)
    if answer == OTHER_PEOPLE:
        _choose(visit, likeliest_group(table, target), None)
    elif answer == LATER_DATES:
        _choose(visit, None, likeliest_order(table, target))
    else:
        _choose(visit, None, None)


def _choose(visit: Visit, group: tuple[str, ...] | None, order: str | None) -> None:
    visit.set_plan(group=group, order=order)
