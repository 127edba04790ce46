"""Where the amount is highest, and how each segment's mean held."""

import pandas as pd
import streamlit as st

from id3app.views import top_rows
from id3app.widgets import score_charts
from id3app.widgets.controls import chart, download_table, view_switch
from id3core.evaluate.metrics import AmountScore
from id3core.explain.conditions import VALUES_ON_SCREEN, rule_texts
from id3core.run.running import Run
from id3core.wording import count

MOST_SHOWN, MOST_DRAWN = 200, 40


def show(run: Run) -> None:
    scores = {"Test rows": run.on_test} if run.on_test else {}
    scores["Training rows"] = run.on_training
    st.subheader("Segments, highest mean first", anchor=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        which = view_switch("Figures from", list(scores), "segment rows") if run.on_test else "Training rows"
        score = scores[which]
        assert isinstance(score, AmountScore)
        table = score.segments()
        download_table("Download the segments", "segments", lambda: _with_rules(score, table).drop(columns="node"))
    if 1 < len(table) <= MOST_DRAWN:
        chart(score_charts.segment_means(score, table, which), "segment means")
    st.dataframe(_for_screen(score, table.head(MOST_SHOWN)), hide_index=True, placeholder="–")
    more = f" These are the first {MOST_SHOWN} of {count(len(table), 'segment')}." if len(table) > MOST_SHOWN else ""
    st.caption(f"The tree's predicted mean sets the order, so test rows play no part in it.{more}")
    st.subheader("The rows with the highest answers", anchor=False)
    top_rows.show_for_run(run, None)


def _with_rules(score: AmountScore, table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(**{"if": rule_texts(score.fitted, table["node"].tolist())})


def _for_screen(score: AmountScore, table: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Rule": table["rule"],
            "Predicted": table["mean"].map(score.text),
            "Observed": table["observed"].map(score.text),
            "Typical error": table["error"].map(score.text),
            "Rows": table["rows"].round(2),
            "Segment": rule_texts(score.fitted, table["node"].tolist(), VALUES_ON_SCREEN),
        }
    )
