"""How near the tree comes to an amount, in the target's own unit."""

from math import floor, log10
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from id3app.widgets import score_charts
from id3app.widgets.controls import chart
from id3app.widgets.text import literal
from id3core.evaluate.metrics import AmountScore
from id3core.run.running import Run
from id3core.wording import count

DIGITS = 4  # that a listed answer shows of the target's spread


def show_figures(run: Run, which: str) -> DeltaGenerator:
    """Gives the place for cross-validation."""
    score = run.score
    assert isinstance(score, AmountScore)
    own, guess, miss = (literal(score.text(figure)) for figure in (score.rmse, score.baseline, score.mae))
    interval = f", with a 95% interval of {literal(score.interval_text)}" if run.on_test else ""
    weighted = "" if score.weights is None else ", counted by their weights"
    st.markdown(
        f"On {count(score.n, f'{which} row')}{weighted}, the typical error (RMSE) is **{own}**{interval}. "
        f"Always guessing the mean is typically off by {guess}. R² is **{score.r2:z.3f}**, and the average miss (MAE) "
        f"is {miss}."
    )
    if run.notes:
        st.caption("  \n".join(map(literal, run.notes)))
    left, right = st.columns(2, gap="medium")
    with left:
        hint = "Each dot is a row, and lies on the line if the answer was exact. A leaf's rows share one answer."
        st.subheader("Predicted against actual", anchor=False, help=hint)
        chart(score_charts.predicted_against_actual(score), "predicted against actual")
    with right:
        st.subheader("How far off", anchor=False, help="The answer less the actual amount. Right of 0 is too high.")
        chart(score_charts.misses(score), "misses")
    return st.container()


def rows_to_list(score: AmountScore, which: str) -> np.ndarray:
    st.subheader(f"The {which} rows, worst misses first", anchor=False)
    return score.worst(score.n_rows)


def verdicts_on_rows(score: AmountScore, rows: np.ndarray) -> tuple[Any, dict[str, Any]]:
    """These rows' answers, and how far off each is."""
    predicted, errors = score.predicted[rows], score.errors[rows]
    if score.fitted.schema[score.fitted.target].kind == "time":
        return pd.to_timedelta(predicted, "s").round("ms"), {"off by": pd.to_timedelta(errors, "s").round("ms")}
    places = max(0, DIGITS - 1 - floor(log10(score.baseline or 1)))
    return predicted.round(places), {"off by": errors.round(places)}
