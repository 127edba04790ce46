"""Plotly figures of how well a tree answers and ranks."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from id3app.widgets.charts import ACCENT, MUTED, figure, label, names_axis
from id3core.evaluate.metrics import Roc
from id3core.wording import amount

MOST_POINTS = 400


def confusion(table: pd.DataFrame) -> go.Figure:
    counts = table.to_numpy()
    totals = counts.sum(axis=1, keepdims=True)
    heatmap = go.Heatmap(
        z=counts / np.where(totals, totals, 1),
        text=[list(map(amount, row)) for row in counts.tolist()],
        texttemplate="%{text}" if len(table) <= 30 else None,
        customdata=[[f"{label(actual)}, predicted as {label(guess)}" for guess in table] for actual in table.index],
        hovertemplate="%{customdata}: %{text} rows<extra></extra>",
        colorscale=[[0, "#e3efed"], [1, "#0f766e"]],
        zmin=0,
        zmax=1,
        textfont={"size": 15} if len(table) <= 5 else None,
        showscale=False,
        xgap=2,
        ygap=2,
    )
    return figure(
        [heatmap],
        min(max(300, 24 * len(table) + 90), 800),
        xaxis=names_axis("Predicted", table.columns, zeroline=False),
        yaxis=names_axis("Actual", table.index, autorange="reversed", zeroline=False),
    )


def roc(curve: Roc) -> go.Figure:
    line = _line(curve.false_positive_rate, curve.true_positive_rate, "This tree", ACCENT)
    return _of_shares([line, _diagonal("Guessing")], "False alarms (false positive rate)", "Found (true positive rate)")


def gains(segments: Mapping[str, pd.DataFrame]) -> go.Figure:
    """A curve for each named set of rows. The first stands out."""
    lines = [
        _line(np.append(0, table["share of rows"]), np.append(0, table["share found"]), name, colour)
        for (name, table), colour in zip(segments.items(), (ACCENT, MUTED), strict=False)
    ]
    return _of_shares(
        [_diagonal("At random"), *lines[::-1]], "Share of the rows, likeliest first", "Share of the cases found"
    )


def calibration(groups: pd.DataFrame, name: str) -> go.Figure:
    dots = go.Scatter(
        x=groups["predicted"].tolist(),
        y=groups["observed"].tolist(),
        text=list(map(amount, groups["rows"])),
        name=name,
        mode="markers",
        marker={"color": ACCENT, "size": (6 + 14 * np.sqrt(groups["rows"] / groups["rows"].max())).tolist()},
        hovertemplate="%{text} rows: %{x:.1%} predicted, %{y:.1%} observed<extra></extra>",
    )
    top = min(1.0, 1.1 * groups[["predicted", "observed"]].max(axis=None)) or 1.0
    return _of_shares([dots, _diagonal("As predicted")], "Predicted rate", "Observed rate", top)


def _line(x: np.ndarray, y: np.ndarray, name: str, colour: str) -> go.Scatter:
    kept = np.unique(x.searchsorted(np.linspace(0, 1, MOST_POINTS))) if len(x) > MOST_POINTS else np.arange(len(x))
    kept = np.append(kept[kept < len(x) - 1], len(x) - 1)
    hover = "%{x:.1%}: %{y:.1%}"
    return go.Scatter(x=x[kept], y=y[kept], mode="lines", name=name, line={"color": colour}, hovertemplate=hover)


def _diagonal(name: str) -> go.Scatter:
    dotted = {"color": MUTED, "dash": "dot", "width": 1}
    return go.Scatter(x=[0, 1], y=[0, 1], mode="lines", name=name, line=dotted, hoverinfo="skip")


def _of_shares(traces: list[go.Scatter], across: str, up: str, top: float = 1.0) -> go.Figure:
    axis: dict[str, Any] = {"tickformat": ".0%" if top > 0.1 else ".1%", "range": [-0.03 * top, 1.03 * top]}
    room = {"l": 0, "r": 16, "t": 30, "b": 0}  # for the last label across
    return figure(traces, 300, xaxis=axis | {"title": across}, yaxis=axis | {"title": up}, margin=room)
