"""This visit's runs on the current file, to compare and restore."""

import pandas as pd
import streamlit as st

from id3app.controls import table_of_shares
from id3app.runs import Training
from id3app.visit import Visit
from id3core.explain.settings_text import summary


def show(visit: Visit, training: Training) -> None:
    st.caption(
        "Your runs on this table. Picking among many by test accuracy flatters the winner, so prefer validation."
    )
    past = {run.number: run for run in reversed(visit.work.history)}
    table = pd.DataFrame(
        [{"Run": number} | run.figures | {"Settings": summary(run.plan.settings)} for number, run in past.items()]
    )
    table_of_shares(table.astype({"Test": float}))
    key = f"restore {hash(training.plan)}"
    titles = {
        number: f"Run {number}: {summary(run.plan.settings)}"
        for number, run in past.items()
        if run.plan != training.plan
    }
    st.selectbox(
        "Go back to a run",
        titles,
        index=None,
        format_func=titles.__getitem__,
        key=key,
        on_change=lambda: visit.restore(st.session_state.pop(key)),
        placeholder="Choose a run",
    )
