"""Plotly figures. Plotly reads HTML in labels and turns digits into numbers, so all text goes through `label`."""

from collections.abc import Sequence
from html import escape

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from id3core.data.columns import Column
from id3core.draw.palette import class_colours
from id3core.tree.fitted import FittedTree

ACCENT, MUTED = "#1a8a7a", "#8b8f98"
LOG_TICKS = [digit * 10**power for power in range(7) for digit in (1, 2, 5)]
PATTERNS = ["", "/", ".", "\\", "x", "-", "|", "+"]


def label(text: object) -> str:
    return escape(str(text), quote=False)


def figure(traces: Sequence[object], height: int = 340, **layout: object) -> go.Figure:
    legend = {"orientation": "h", "y": 1.02, "yanchor": "bottom", "x": 0, "traceorder": "normal"}
    return go.Figure(traces, {"height": height, "margin": {"l": 0, "r": 0, "t": 30, "b": 0}, "legend": legend} | layout)


def names_axis(title: str, names: Sequence[object], **more: object) -> dict[str, object]:
    """Plotted by position, so that no two names can merge."""
    ticks = [label(name if len(name) <= 40 else name[:39] + "…") for name in map(str, names)]
    return {"title": title, "tickvals": list(range(len(names))), "ticktext": ticks, "showgrid": False} | more


def confusion(table: pd.DataFrame) -> go.Figure:
    counts = table.to_numpy()
    heatmap = go.Heatmap(
        z=counts / np.maximum(counts.sum(axis=1, keepdims=True), 1),
        text=counts,
        texttemplate="%{text:,}" if len(table) <= 30 else None,
        customdata=[[f"{label(actual)}, predicted as {label(guess)}" for guess in table] for actual in table.index],
        hovertemplate="%{customdata}: %{text:,} rows<extra></extra>",
        colorscale=[[0, "#e3efed"], [1, "#0f766e"]],
        zmin=0,
        zmax=1,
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


def roc(false_rates: np.ndarray, true_rates: np.ndarray) -> go.Figure:
    chance = go.Scatter(x=[0, 1], y=[0, 1], mode="lines", name="Guessing", line={"color": MUTED, "dash": "dot"})
    curve = go.Scatter(x=false_rates, y=true_rates, mode="lines", name="This tree", line={"color": ACCENT})
    return figure([curve, chance], 300, xaxis={"title": "False positive rate"}, yaxis={"title": "True positive rate"})


def histogram(model: FittedTree, column: Column, numbers: np.ndarray, labels: np.ndarray) -> go.Figure:
    def shown(values: np.ndarray) -> np.ndarray:
        return values.astype("datetime64[us]") if column.kind == "date" else values

    known = np.isfinite(numbers) & (labels >= 0)
    numbers, labels = numbers[known], labels[known]
    low, high = numbers.min(), numbers.max()
    if column.kind == "number" and (numbers == numbers.round()).all():  # equal numbers of whole values in each bar
        step = np.ceil((high - low + 1) / 50)
        edges = low - 0.5 + step * np.arange(np.ceil((high - low + 1) / step) + 1)
    else:
        edges = np.linspace(low, high, 41)
    colours, commonest = class_colours(len(model.classes)), np.argsort(-np.bincount(labels), kind="stable")[:30]
    bars = [
        go.Bar(
            x=shown((edges[1:] + edges[:-1]) / 2),
            y=np.histogram(numbers[labels == code], edges)[0],
            name=label(model.classes[code]),
            marker={"color": colours[code], "pattern": {"shape": PATTERNS[code % 8], "fillmode": "overlay", "size": 6}},
        )
        for code in sorted(commonest.tolist())
    ]
    cuts = shown(np.array(column.cuts if len(column.cuts) <= 50 else ())).tolist()
    lines = [
        {
            "type": "line",
            "x0": cut,
            "x1": cut,
            "yref": "paper",
            "y0": 0,
            "y1": 1,
            "line": {"dash": "dash", "color": MUTED},
        }
        for cut in cuts
    ]
    axes = {"xaxis": {"title": label(column.name)}, "yaxis": {"title": "Training rows"}}
    return figure(bars, 380, barmode="stack", bargap=0.04, shapes=lines, showlegend=True, **axes)


def accuracy_curves(points: pd.DataFrame, x: str, title: str, joined: bool = True) -> go.Figure:
    """Training and validation accuracy for each row of a sweep. A click gives the row's position."""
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


def marked(chart: go.Figure, points: pd.DataFrame, names: dict[int, str]) -> go.Figure:
    """Point out some rows on a chart of accuracy against leaves."""
    for offset, (row, name) in zip((-36, 36), names.items(), strict=False):
        point = points.iloc[row]
        chart.add_annotation(x=np.log10(point["leaves"]), y=point["validation"], text=name, ax=0, ay=offset)
    return chart
