"""The user's own words for the questions that the report asks."""

from functools import partial

import streamlit as st

from id3app.state.choices import LONGEST_WORDS
from id3app.state.visit import Visit
from id3app.widgets.controls import bound
from id3app.widgets.text import literal
from id3core import Model
from id3core.draw.nodes import question

MOST_BOXES = 60


def show(visit: Visit, model: Model) -> dict[str, str]:
    """The words for each column that the tree asks about. They stay with the column when the tree changes."""
    names = [column.name for column in model.fitted.used_columns]
    if not names:
        return {}
    questions = {name: visit.choices.questions.get(name, "") for name in names[:MOST_BOXES]}
    with st.expander("Reword the questions", key="reword the questions"):
        st.caption("The report can put the tree's questions to its reader, one at a time. Write them as you would ask.")
        for name, words in questions.items():
            key, store = visit.key(f"question {name}"), partial(visit.reword, name)
            bound(st.text_input, literal(name), key, words, store, placeholder=question(name), max_chars=LONGEST_WORDS)
        if len(names) > MOST_BOXES:
            st.caption(f"These are the first {MOST_BOXES} of {len(names):,} columns.")
    return questions
