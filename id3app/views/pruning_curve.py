"""The pruning curve of the textbooks: validation error against the size of the tree and the price of a leaf."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from id3app.state.shown import Shown
from id3app.views.comparing import LEAVES_AXIS, Choosing, Measure, choosable, curves, mark, measure_of
from id3app.widgets.charts import MUTED
from id3core.wording import count

MOST_PRICES = 6  # on the upper axis, which must fit a phone


def show(shown: Shown, points: pd.DataFrame, trees: Choosing) -> None:
    minimum, one_se = (int(points[name].argmax()) for name in ("is_minimum", "is_one_se"))
    choosable(_figure(points, measure_of(shown), minimum, one_se, trees.in_use), shown, trees)
    st.caption(
        "Each bar is one standard error. The one-standard-error tree is the smallest under the dashed line, "
        "where luck could explain its distance from the minimum."
    )
    with st.container(horizontal=True):
        for name, row in {"one-standard-error tree": one_se, "minimum": minimum}.items():
            leaves = count(points["leaves"].iloc[row], "leaf")
            st.button(f"Use the {name}: {leaves}", on_click=trees.choose, args=(row,), disabled=row == trees.in_use)


def _figure(points: pd.DataFrame, measure: Measure, minimum: int, one_se: int, in_use: int | None) -> go.Figure:
    labels = [
        f"{own}, at a price of {price:g}" if price else f"{own}, unpruned"
        for own, price in zip(points["label"], points["leaf_price"], strict=True)
    ]
    errors = points.assign(training=1 - points["training"], validation=1 - points["validation"], label=labels)
    drawn = curves(errors, "leaves", LEAVES_AXIS, Measure(measure.error_name, ".1%"), in_use=in_use)
    drawn.update_traces(xaxis="x2", selector={"name": "Validation"})  # Plotly draws no axis that has no trace
    drawn.update_layout(
        height=420,
        xaxis2=_prices_axis(points),
        legend={"y": -0.2, "yanchor": "top"},
        margin={"t": 50},
    )
    within_reach = errors["validation"].iloc[minimum] + errors["standard_error"].iloc[minimum]
    drawn.add_hline(y=within_reach, line={"color": MUTED, "dash": "dash", "width": 1})
    names = {one_se: "One standard error", minimum: "Minimum"}
    if one_se == minimum:
        names = {minimum: "Minimum, and one<br>standard error"}
    return mark(drawn, errors, names)


def _prices_axis(points: pd.DataFrame) -> dict[str, object]:
    """The prices of the points that lie nearest to even steps along the axis."""
    places = np.log(points["leaves"].to_numpy())
    steps = np.linspace(0, places[-1], MOST_PRICES)
    ticked = points.iloc[np.unique(np.abs(places[:, None] - steps).argmin(axis=0))]
    return {
        "title": "Price of a leaf",
        "type": "log",
        "side": "top",
        "overlaying": "x",
        "matches": "x",
        "showgrid": False,
        "tickvals": ticked["leaves"].tolist(),
        "ticktext": [f"{price:g}" for price in ticked["leaf_price"]],
    }
