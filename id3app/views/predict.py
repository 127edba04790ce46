"""Using the tree: on one row typed into a form, or on a whole file."""

from typing import Any

import streamlit as st

from id3app.state.shown import Shown
from id3app.state.visit import Visit
from id3app.views import scoring
from id3app.widgets.controls import view_switch
from id3app.widgets.explorer import tree_explorer
from id3app.widgets.text import errors_shown, literal
from id3core.data.columns import Column
from id3core.explain.conditions import value_text
from id3core.summary import summary_of
from id3core.wording import class_name, listed

FIELDS_IN_FRONT = 12
MOST_CLASSES = 8


def show(visit: Visit, shown: Shown) -> None:
    if view_switch("Predict", ["One row", "A whole file"], "predict mode") == "One row":
        _show_form(visit, shown)
    else:
        scoring.show(visit, shown)


@st.fragment
def _show_form(visit: Visit, shown: Shown) -> None:
    model = shown.model
    used = {column.name for column in model.fitted.used_columns}
    # A few columns all stand in the form, as in a homework question. A saved model knows only those that it uses.
    columns = (
        model.fitted.columns
        if shown.run and len(model.fitted.columns) <= FIELDS_IN_FRONT
        else model.fitted.used_columns
    )
    form, answer = st.columns([1, 3], gap="medium")
    with form.container(height=620 if len(columns) > FIELDS_IN_FRONT else "content", border=False):
        row = {column.name: _field(visit, column, column.name in used) for column in columns}
    if all(value is None for value in row.values()):
        answer.info("Fill in what you know about a case, and its answer and path show here.", icon=":material/edit:")
        return
    with answer, errors_shown():
        prediction = model.explain(row)
        mark = " (a fallback)" if prediction.fallback else ""
        answer_text = summary_of(model.fitted).answer_text(prediction.node)
        st.subheader(literal(f"Prediction: {answer_text}{mark}"), anchor=False)
        st.text(_probability_line(prediction.probabilities) + prediction.reason)
        tree_explorer(model.fitted, key="predicted path", family=visit.work.id, lit_node=prediction.node, height=500)


def _probability_line(probabilities: dict[Any, float]) -> str:
    """Empty for an amount, which has none."""
    likeliest = sorted(probabilities.items(), key=lambda item: -item[1])
    shares = [f"{share:.1%} {class_name(label)}" for label, share in likeliest if share]
    return f"Probability: {listed(shares, most=MOST_CLASSES)}.\n" if shares else ""


def _field(visit: Visit, column: Column, used: bool) -> Any:
    """A number, date or time is typed as text, and read by the same rule as the table's cells."""
    label = literal(column.name)
    how: dict[str, Any] = {
        "key": visit.key(f"field {column.kind} {column.name} {hash(column.values)}"),
        "persist_state": "session",
        "help": None if used else "This tree never asks about this column.",
    }
    if column.kind == "category":
        options = [str(value) for value in column.values]
        return st.selectbox(label, options, None, placeholder="Missing", accept_new_options=True, **how)
    hint = " to ".join(value_text(column, end) for end in column.span or ())
    return st.text_input(label, placeholder=hint, **how).strip() or None
