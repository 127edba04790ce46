"""What every chart shares. Plotly reads HTML in labels and turns digits into numbers, so text goes through `label`."""

from collections.abc import Sequence
from html import escape

import plotly.graph_objects as go

ACCENT, MUTED = "#1a8a7a", "#8b8f98"


def label(text: object) -> str:
    return escape(str(text), quote=False)


def figure(traces: Sequence[object], height: int = 340, **layout: object) -> go.Figure:
    legend = {"orientation": "h", "y": 1.02, "yanchor": "bottom", "x": 0, "traceorder": "normal"}
    usual = {
        "height": height,
        "margin": {"l": 0, "r": 0, "t": 30, "b": 0},
        "legend": legend,
        "modebar": {"color": MUTED, "activecolor": ACCENT, "bgcolor": "rgba(0,0,0,0)"},
        "dragmode": False,  # or a finger that scrolls the page would zoom the chart
    }
    return go.Figure(traces, usual | layout)


def names_axis(title: str, names: Sequence[object], **more: object) -> dict[str, object]:
    """Plotted by position, so that no two names can merge."""
    ticks = [label(name if len(name) <= 40 else name[:39] + "…") for name in map(str, names)]
    return {"title": title, "tickvals": list(range(len(names))), "ticktext": ticks, "showgrid": False} | more
