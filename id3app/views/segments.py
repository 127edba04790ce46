"""Who is likeliest to be of one class, and how many of them the tree catches."""

import pandas as pd
import streamlit as st

from id3app.state.shown import Shown
from id3app.state.visit import Visit
from id3app.views import amount_segments, cutoff, top_rows
from id3app.widgets import score_charts
from id3app.widgets.controls import chart, download_table, table_of_shares, view_switch
from id3app.widgets.interest import class_of_interest
from id3app.widgets.text import literal
from id3core.data.cells import Value
from id3core.evaluate import ranking
from id3core.evaluate.metrics import Score
from id3core.evaluate.notes import percent
from id3core.explain.conditions import VALUES_ON_SCREEN, rule_texts
from id3core.wording import count

MOST_SHOWN = 200
HEADINGS = {
    "rule": "Rule",
    "probability": "Predicted",
    "rate": "Observed",
    "lift": "Lift",
    "rows": "Rows",
    "share of rows": "Rows so far",
    "share found": "Found so far",
    "if": "Segment",
}


def show(visit: Visit, shown: Shown) -> None:
    run = shown.run
    assert run is not None
    if shown.model.fitted.target_kind == "amount":
        amount_segments.show(run)
        return
    positive = class_of_interest(visit, shown)
    scores = {"Test rows": run.on_test} if run.on_test else {}
    scores["Training rows"] = run.on_training
    which, score = next(iter(scores.items()))
    if (auc := score.auc(positive)) is None:
        st.markdown(literal(f"The {which.lower()} cannot judge a ranking: that needs rows of {positive} and others."))
    else:
        _show_ranking({name: one.segments(positive) for name, one in scores.items()}, positive, auc)
    _show_segments(scores, positive)
    cutoff.show(visit, shown.model, positive, scores)
    st.subheader("The likeliest rows", anchor=False)
    top_rows.show_for_run(run, positive)


def _show_ranking(segments: dict[str, pd.DataFrame], positive: Value, auc: float) -> None:
    which, table = next(iter(segments.items()))
    found = ranking.found_in_top(table, ranking.TOP_SHARE)
    flatters = " No rows were held out, so this flatters the tree." * (len(segments) == 1)
    st.markdown(
        f"The likeliest {ranking.TOP_SHARE:.0%} of the {which.lower()} hold **{percent(found)}** of the cases of "
        f"{literal(positive)}, which is {found / ranking.TOP_SHARE:.1f} times what a random pick would. "
        f"A case ranks above another row {auc:.0%} of the time (AUC {auc:.3f}).{flatters}"
    )
    left, right = st.columns(2, gap="medium")
    with left:
        st.subheader("How many you catch", anchor=False, help="The gains chart. A higher curve is better.")
        chart(score_charts.gains(segments), "gains")
    with right:
        hint = "Calibration. Each dot is a group of rows, and lies on the line if its probability was honest."
        st.subheader("Predicted against observed", anchor=False, help=hint)
        chart(score_charts.calibration(ranking.calibration(table), which), "calibration")


def _show_segments(scores: dict[str, Score], positive: Value) -> None:
    st.subheader("Segments, likeliest first", anchor=False)
    which = next(iter(scores))
    with st.container(horizontal=True, vertical_alignment="center"):
        if len(scores) > 1:
            which = view_switch("Figures from", list(scores), "segment rows")
        score = scores[which]
        download_table("Download the segments", "segments", lambda: score.gains(positive).drop(columns="node"))
    table = score.segments(positive)
    first = table.head(MOST_SHOWN)
    first = first.assign(**{"if": rule_texts(score.fitted, first["node"].tolist(), VALUES_ON_SCREEN)})
    numbers = {
        "Lift": st.column_config.NumberColumn(format="%.2f", help="The observed rate over that of all these rows."),
        "Rows": st.column_config.NumberColumn(format="localized"),
    }
    table_of_shares(first[list(HEADINGS)].rename(columns=HEADINGS).astype(dict.fromkeys(numbers, object)), numbers)
    more = f" These are the first {MOST_SHOWN} of {count(len(table), 'segment')}." * (len(table) > MOST_SHOWN)
    st.caption(f"The tree's predicted rate sets the order, so test rows play no part in it.{more}")
