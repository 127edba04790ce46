"""The user's own words for the questions that the report asks."""

import streamlit as st

from id3app.state.visit import Visit
from id3app.widgets.text import literal
from id3core import Model
from id3core.draw.nodes import question

MOST_BOXES = 60


def show(visit: Visit, model: Model) -> dict[str, str]:
    """The words for each column that the tree asks about. They stay with the column when the tree changes."""
    names = [column.name for column in model.fitted.used_columns]
    if not names:
        return {}
    questions = {}
    with st.expander("Reword the questions", key="reword the questions"):
        st.caption("The report can put the tree's questions to its reader, one at a time. Write them as you would ask.")
        for name in names[:MOST_BOXES]:
            key = visit.key(f"question {name}")
            questions[name] = st.text_input(
                literal(name), placeholder=question(name), max_chars=200, key=key, persist_state="session"
            )
        if len(names) > MOST_BOXES:
            st.caption(f"These are the first {MOST_BOXES} of {len(names):,} columns.")
    return questions
