"""The whole tree at a glance, and the columns that matter in it."""

import streamlit as st

from id3app import charts
from id3app.controls import chart
from id3app.runs import Run
from id3app.visit import Visit
from id3core.explain.importance import importance

MOST_COLUMNS = 30


def show(visit: Visit, run: Run) -> None:
    model = run.model
    st.subheader("Where the rows go", anchor=False)
    large = f" These are the {charts.MOST_TILES:,} largest nodes." if model.tree.live.sum() > charts.MOST_TILES else ""
    st.caption(
        f"Each tile is a node, as wide as its training rows, and paler if mixed. Click one to look inside.{large}"
    )
    chart(charts.icicle(model), f"icicle {model.fingerprint}")
    shares = importance(model)
    if len(shares):
        st.subheader("Which columns matter", anchor=False)
        top = f" These are the top {MOST_COLUMNS}." if len(shares) > MOST_COLUMNS else ""
        st.caption(f"The tree asks about {len(shares):,} of {len(model.columns):,} columns.{top}")
        chart(charts.importance(shares.head(MOST_COLUMNS)), "importance")
