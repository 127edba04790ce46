"""This visit's runs on the current file, to compare and restore."""

import pandas as pd
import streamlit as st

from id3app.controls import table_of_shares
from id3app.runs import TEST_METHODS, Plan, Training
from id3app.sidebar.growth import describe
from id3app.visit import Visit


def show(visit: Visit, training: Training) -> None:
    st.caption(
        "Your runs on this table. Picking among many by test accuracy flatters the winner, so prefer validation."
    )
    past = dict(reversed(list(enumerate(visit.history, 1))))
    table = pd.DataFrame([{"Run": number} | run.figures | _described(run.plan) for number, run in past.items()])
    table_of_shares(table.astype({"Test": float}))
    key = f"restore {hash(training.plan)}"
    titles = {
        number: f"Run {number}: {describe(run.plan.settings.changed())}"
        for number, run in past.items()
        if run.plan != training.plan
    }
    st.selectbox(
        "Go back to a run",
        titles,
        index=None,
        format_func=titles.__getitem__,
        key=key,
        on_change=lambda: visit.restore(visit.history[st.session_state.pop(key) - 1].plan),
        placeholder="Choose a run",
    )


def _described(plan: Plan) -> dict[str, str]:
    share = f" ({plan.testing.percent}%)" if plan.testing.method == "holdout" else ""
    return {
        "Settings": describe(plan.settings.changed()),
        "Target": plan.target,
        "Left out": ", ".join(plan.left_out),
        "Tested on": TEST_METHODS[plan.testing.method] + share,
    }
