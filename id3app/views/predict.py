"""Using the tree: on one row typed into a form, or on a whole file."""

from typing import Any

import pandas as pd
import streamlit as st

from id3app.explorer import tree_explorer
from id3app.runs import Run
from id3app.text import errors_shown, literal
from id3app.views import scoring
from id3app.visit import Visit
from id3core import Model
from id3core.data.columns import Column

FIELDS_IN_FRONT = 12


def show(visit: Visit, run: Run) -> None:
    mode = st.segmented_control(
        "Predict",
        ["One row", "A whole file"],
        default="One row",
        required=True,
        key="predict mode",
        persist_state="session",
        label_visibility="collapsed",
    )
    if mode == "One row":
        _show_form(run.model)
    else:
        scoring.show(visit, run)


@st.fragment
def _show_form(model: Model) -> None:
    used = {column.name for column in model.used_columns}
    # A few columns all stand in the form, as a homework question gives them all.
    columns = model.columns if len(model.columns) <= FIELDS_IN_FRONT else model.used_columns
    form, answer = st.columns([1, 3], gap="medium")
    with form.container(height=620 if len(columns) > FIELDS_IN_FRONT else "content", border=False):
        row = {column.name: _field(column, column.name in used) for column in columns}
    with answer, errors_shown():
        prediction = model.explain(pd.DataFrame([row], dtype=object))
        mark = " (a fallback)" if prediction.fallback else ""
        st.subheader(literal(f"Prediction: {prediction.label}{mark}"), anchor=False)
        likeliest = sorted(prediction.probabilities.items(), key=lambda item: -item[1])
        st.markdown(literal(", ".join(f"{label} {share:.1%}" for label, share in likeliest if share)))
        st.text(prediction.reason)
        tree_explorer(model, key="predicted path", lit_node=prediction.node, height=500)


def _field(column: Column, used: bool) -> Any:
    label = literal(column.name)
    how: dict[str, Any] = {
        "key": f"field {column.kind} {column.name}",
        "persist_state": "session",
        "help": None if used else "This tree never asks about this column.",
    }
    if column.kind == "number":
        hint = f"{column.span[0]:g} to {column.span[1]:g}" if column.span else None
        return st.number_input(label, value=None, step=1.0, format="%g", placeholder=hint, **how)
    if column.kind == "date":
        return st.text_input(label, placeholder="2024-01-31", **how).strip() or None
    how["key"] += f" {hash(column.values)}"
    options = [str(value) for value in column.values]
    return st.selectbox(label, options, None, placeholder="Missing", accept_new_options=True, **how)
