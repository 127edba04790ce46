"""What a file leaves open, which only the visitor can settle."""

from typing import Any

import streamlit as st

from id3app.sources import Dataset
from id3app.text import literal
from id3app.visit import Visit

MOST_LOSSES = 3
ANSWERS: dict[str, dict[str, Any]] = {
    "day_first": {"The day comes first": True, "The month comes first": False},
    "decimal": {"The decimal mark is a point": ".", "The decimal mark is a comma": ","},
}


def show(visit: Visit, dataset: Dataset) -> None:
    for option, answers in ANSWERS.items():
        # A doubt ends by naming the option that settles it, which the buttons stand in for.
        doubts = [doubt.rpartition(" Set ") for doubt in dataset.reading.doubts]
        if question := next((question for question, _, remedy in doubts if option in remedy), None):
            st.warning(literal(f"{question} Which is it?"), icon=":material/help:")
            with st.container(horizontal=True):
                for title, value in answers.items():
                    st.button(title, on_click=visit.set_option, args=(option, value))
    if losses := dataset.reading.losses:
        st.warning("  \n".join(map(literal, losses[:MOST_LOSSES])), icon=":material/rule:")
