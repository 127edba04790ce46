"""This visit's runs on the open table, to compare and restore."""

import pandas as pd
import streamlit as st

from id3app.state.choices import WAYS_TO_TEST
from id3app.state.shown import PastRun, Shown
from id3app.state.visit import Visit
from id3core.explain.settings_text import summary


def show(visit: Visit, shown: Shown) -> None:
    assert shown.run is not None and shown.choices is not None
    st.caption(
        "Your runs on this table. Picking among many by their test figures flatters the winner, so prefer validation."
    )
    runs = visit.work.history[::-1]
    st.dataframe(pd.DataFrame(map(_line, runs)), hide_index=True, placeholder="–")
    on_screen, key = (shown.run.plan, shown.choices.sources), f"restore {shown.model.fitted.fingerprint}"
    titles = {
        past.number: f"Run {past.number}: {summary(past.plan.settings)}"
        for past in runs
        if (past.plan, past.choices.sources) != on_screen
    }

    def restore() -> None:
        if number := st.session_state.pop(key):
            visit.restore(number)

    st.selectbox(
        "Go back to a run",
        titles,
        index=None,
        format_func=titles.__getitem__,
        key=key,
        on_change=restore,
        placeholder="Choose a run",
    )


def _line(past: PastRun) -> dict[str, object]:
    plan = past.plan
    way = "training" if past.figures["Test"] is None else plan.test or "holdout"
    return (
        {"Run": past.number}
        | past.figures
        | {"Settings": summary(plan.settings), "Target": plan.target}
        | {"Tested on": WAYS_TO_TEST[way] + (f" ({plan.test_share:.0%})" if way == "holdout" else "")}
    )
