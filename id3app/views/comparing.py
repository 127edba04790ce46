"""What the comparisons and searches share: their jobs, their starting settings and their charts."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from id3app.host import jobs, needs
from id3app.host.admission import admitted
from id3app.state.shown import Shown
from id3app.state.visit import Visit
from id3app.widgets.charts import ACCENT, MUTED, figure, label
from id3app.widgets.controls import chart
from id3core import Settings
from id3core.progress import Progress

Value = TypeVar("Value")

HONEST = "Validation figures come from folds of the training rows, so the test rows stay unseen."
LOG_TICKS = [digit * 10**power for power in range(7) for digit in (1, 2, 5)]
# A search takes these from the tree on screen, and chooses all else afresh.
NOT_SEARCHED = ("features", "exclude", "categorical", "cuts", "weights", "class_weight", "tie_class", "seed")
LIMITS = ("max_depth", "min_leaf", "min_split", "min_gain")


def search_start(settings: Settings, **more: Any) -> Settings:
    """The same for every tree that a search can offer, so that using one does not outdate the search."""
    by_hand = settings.changed().keys() & LIMITS
    return Settings(**{name: getattr(settings, name) for name in (*NOT_SEARCHED, *by_hand)} | more)


def with_answers_of(found: Settings, shown: Shown) -> Settings:
    own = shown.model.settings
    return found if own.positive is None else found.but(positive=own.positive, cutoff=own.cutoff)


def result_of(
    visit: Visit,
    shown: Shown,
    slot: str,
    asked: Hashable,
    work: Callable[[Progress], Value],
    button: str | None = None,
) -> Value | None:
    """The work's result for these training rows. It starts at once, or when the visitor presses `button`."""
    assert shown.run is not None and shown.choices is not None
    key = (shown.choices.sources, shown.run.plan.rows_key, asked)
    if button and not jobs.started(visit, slot, key):
        place = st.empty()
        if not place.button(button, type="primary", key=f"start {slot}"):
            return None
        place.empty()
    memory = needs.search(shown.run.parts.train, len(shown.model.classes), shown.model.settings)

    def admitted_work(progress: Progress) -> Value:
        with admitted(memory):
            return work(progress)

    return jobs.awaited(visit, slot, key, "Growing trees", admitted_work)


def choosable(figure: go.Figure, key: str, choose: Callable[[int], None]) -> None:
    """A chart on which a click passes the point's position to `choose`."""

    def clicked() -> None:
        if points := st.session_state[key]["selection"]["points"]:
            choose(points[0]["point_index"])

    chart(figure, key, on_select=clicked, selection_mode="points")


def accuracy_curves(points: pd.DataFrame, x: str, title: str, joined: bool = True) -> go.Figure:
    """Training and validation accuracy for each row of a sweep or a search."""
    series = {"training": ("Training", MUTED, "square"), "validation": ("Validation", ACCENT, "circle")}
    traces = [
        go.Scatter(
            x=points[x].tolist(),
            y=points[column].tolist(),
            name=name,
            mode="lines+markers" if joined else "markers",
            marker={"size": 9, "color": colour, "symbol": symbol},
            unselected={"marker": {"opacity": 1}},
            text=[label(text) for text in points["label"]],
            hovertemplate="%{text}<br>%{y:.1%}<extra></extra>",
        )
        for column, (name, colour, symbol) in series.items()
        if column in points
    ]
    xaxis = {"title": title} | ({"type": "log", "tickvals": LOG_TICKS} if x == "leaves" else {})
    return figure(traces, xaxis=xaxis, yaxis={"title": "Accuracy", "tickformat": ".1~%"})


def node_counts(points: pd.DataFrame, x: str, title: str) -> go.Figure:
    bars = go.Bar(x=points[x].tolist(), y=points["nodes"].tolist(), marker_color=MUTED)
    bars.update(texttemplate="%{y:,}", textposition="outside", cliponaxis=False, hoverinfo="none")
    return figure([bars], xaxis={"title": title, "type": "category"}, yaxis={"title": "Nodes"})


def marked(curves: go.Figure, points: pd.DataFrame, names: dict[int, str]) -> go.Figure:
    """Point out some rows on a chart of accuracy against leaves."""
    for offset, (row, name) in zip((-36, 36), names.items(), strict=False):
        point = points.iloc[row]
        curves.add_annotation(x=np.log10(point["leaves"]), y=point["validation"], text=name, ax=0, ay=offset)
    return curves
