"""Plotly figures of how well a tree answers and ranks."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from id3app.widgets.charts import ACCENT, MUTED, figure, label, names_axis
from id3core.evaluate.metrics import AmountScore, Roc
from id3core.wording import amount

MOST_POINTS, MOST_DOTS, N_BARS = 400, 3000, 30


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


def predicted_against_actual(score: AmountScore) -> go.Figure:
    """Of many rows it draws a sample, and the worst misses."""
    rows = np.flatnonzero(score.worth)
    if len(rows) > MOST_DOTS:
        rows = np.union1d(np.random.default_rng(0).choice(rows, MOST_DOTS, replace=False), score.worst(N_BARS))
    actual, predicted = score.actual[rows], score.predicted[rows]
    pairs = zip(score.rows.index[rows] + 1, map(score.text, actual), map(score.text, predicted), strict=True)
    dots = go.Scatter(
        x=actual,
        y=predicted,
        text=[label(f"Row {row:,}: {own}, predicted as {answer}") for row, own, answer in pairs],
        name="A row" if len(rows) == score.n_rows else "A sample of the rows, and the worst misses",
        mode="markers",
        marker={"color": ACCENT, "size": 6, "opacity": 0.7 if len(rows) < 300 else 0.35},
        hovertemplate="%{text}<extra></extra>",
    )
    ends = min(actual.min(), predicted.min()), max(actual.max(), predicted.max())
    axes = {"xaxis": _amount_axis(score, "Actual {}"), "yaxis": _amount_axis(score, "Predicted {}")}
    return figure([dots, _diagonal("Exact", ends)], 340, **axes)


def misses(score: AmountScore) -> go.Figure:
    counted = score.worth > 0
    errors = score.errors[counted]
    reach = np.abs(errors).max() or 1.0
    # An odd number of bars, so that one stands on 0.
    rows, edges = np.histogram(errors, N_BARS + 1, (-reach, reach), weights=score.worth[counted].astype(float))
    spans = [label(f"{score.text(low)} to {score.text(high)}") for low, high in pairwise(edges)]
    bars = go.Bar(
        x=(edges[:-1] + edges[1:]) / 2,
        y=rows,
        customdata=spans,
        marker={"color": ACCENT},
        hovertemplate="%{customdata}: %{y:,.4~r} rows<extra></extra>",
    )
    across = _amount_axis(score, "Predicted less actual {}")
    return figure([bars], 340, xaxis=across, yaxis={"title": "Rows"}, bargap=0.05)


def segment_means(score: AmountScore, segments: pd.DataFrame, which: str) -> go.Figure:
    places = list(range(len(segments)))

    def marks(column: str, name: str, **marker: Any) -> go.Scatter:
        texts = [label(score.text(mean)) for mean in segments[column]]
        how = {"mode": "markers", "marker": marker, "text": texts, "hovertemplate": "%{text}"}
        return go.Scatter(x=places, y=segments[column].to_numpy(), name=name, **how)

    sizes = 6 + 12 * np.sqrt(segments["rows"] / segments["rows"].max())
    predicted = marks("mean", "Predicted", symbol="line-ew", size=16, line={"width": 2, "color": MUTED})
    observed = marks("observed", f"Observed in the {which.lower()}", color=ACCENT, size=sizes.tolist())
    rules = segments["rule"].astype(object).fillna("none")
    return figure([predicted, observed], 280, xaxis=names_axis("Rule", rules), yaxis=_amount_axis(score, "Mean {}"))


def _amount_axis(score: AmountScore, title: str) -> dict[str, Any]:
    field = score.fitted.schema[score.fitted.target]
    unit = "seconds" if field.kind == "time" else field.unit
    return {"title": label(title.format(field.name) + (f" ({unit})" if unit else "")), "zeroline": False}


def _line(x: np.ndarray, y: np.ndarray, name: str, colour: str) -> go.Scatter:
    kept = np.unique(x.searchsorted(np.linspace(0, 1, MOST_POINTS))) if len(x) > MOST_POINTS else np.arange(len(x))
    kept = np.append(kept[kept < len(x) - 1], len(x) - 1)
    hover = "%{x:.1%}: %{y:.1%}"
    return go.Scatter(x=x[kept], y=y[kept], mode="lines", name=name, line={"color": colour}, hovertemplate=hover)


def _diagonal(name: str, ends: tuple[float, float] = (0, 1)) -> go.Scatter:
    dotted = {"color": MUTED, "dash": "dot", "width": 1}
    return go.Scatter(x=ends, y=ends, mode="lines", name=name, line=dotted, hoverinfo="skip")


def _of_shares(traces: list[go.Scatter], across: str, up: str, top: float = 1.0) -> go.Figure:
    axis: dict[str, Any] = {"tickformat": ".0%" if top > 0.1 else ".1%", "range": [-0.03 * top, 1.03 * top]}
    room = {"l": 0, "r": 16, "t": 30, "b": 0}  # for the last label across
    return figure(traces, 300, xaxis=axis | {"title": across}, yaxis=axis | {"title": up}, margin=room)
