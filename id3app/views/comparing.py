"""What the comparisons and searches share: their jobs, their starting settings and their charts."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from id3app.host import jobs, needs
from id3app.host.admission import admitted
from id3app.state.choices import ABOUT_COLUMNS
from id3app.state.shown import Shown
from id3app.state.visit import Visit
from id3app.widgets.charts import ACCENT, MUTED, figure, label
from id3app.widgets.controls import bound, chart
from id3core import Settings
from id3core.progress import Progress
from id3core.settings.switches import without_idle
from id3core.settings.targets import settings_for

Value = TypeVar("Value")

HONEST = "Validation figures come from folds of the training rows, so the test rows stay unseen."
QUICK_CELLS = 200_000  # work on a larger table waits for a button
LEAVES_AXIS = {"title": "Leaves", "type": "log", "tickvals": [n * 10**power for power in range(7) for n in (1, 2, 5)]}
# A search takes these from the tree on screen, and chooses all else afresh.
NOT_SEARCHED = (*ABOUT_COLUMNS, "target_kind", "class_weight", "tie_class", "seed")
LIMITS = ("max_depth", "min_leaf", "min_split", "min_gain")


class Measure(NamedTuple):
    """The score that a comparison shows."""

    name: str
    format: str  # as both Python and Plotly read it
    noun: str = ""  # its name within a sentence
    error_name: str = ""  # that of one minus the score


MEASURES = {
    "class": Measure("Accuracy", ".1%", "accuracy", "Error rate"),
    "amount": Measure("R²", ".3f", "R²", "Squared error left"),
}


def measure_of(shown: Shown) -> Measure:
    return MEASURES[shown.model.fitted.target_kind]


def search_start(shown: Shown, **more: Any) -> Settings:
    """The same for every tree that a search can offer, so that using one does not outdate the search."""
    assert shown.run is not None and shown.choices is not None
    by_hand = shown.choices.own.keys() & LIMITS
    own = {name: value for name, value in vars(shown.model.settings).items() if name in (*NOT_SEARCHED, *by_hand)}
    return shown.run.parts.settings_for(Settings(**own | more))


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


class Choosing(NamedTuple):
    """The trees that a chart's points stand for."""

    name: str  # tells this chart from the others
    titles: list[str]
    in_use: int | None  # the position of the tree on screen, if it is one of them
    choose: Callable[[int], None]  # takes a position


def position_in_use(shown: Shown, trees: Iterable[Settings]) -> int | None:
    """That of the first settings which give the tree on screen."""

    def acting(settings: Settings) -> Settings:
        return without_idle(settings_for(shown.model.fitted.target_kind, settings))

    own = acting(shown.model.settings)
    return next((row for row, settings in enumerate(trees) if acting(settings) == own), None)


def choosable(figure: go.Figure, shown: Shown, trees: Choosing) -> None:
    """A chart on which a click takes a point's tree. A list of the same trees serves the keyboard."""
    key = f"{trees.name} {shown.model.fitted.fingerprint}"  # so that a new tree clears the last click

    def clicked() -> None:
        if points := st.session_state[key]["selection"]["points"]:
            trees.choose(points[0]["point_index"])

    def picked(row: int | None) -> None:
        if row is not None:
            trees.choose(row)

    figure.update_xaxes(fixedrange=True).update_yaxes(fixedrange=True)  # Streamlit lets a drag pan such a chart
    chart(figure, key, on_select=clicked, selection_mode="points")
    bound(
        st.selectbox,
        "Click a point to take its tree, or choose it here",
        f"use {trees.name}",
        trees.in_use,
        picked,
        options=range(len(trees.titles)),
        format_func=trees.titles.__getitem__,
        index=None,
        placeholder="Choose a tree",
        width=520,
    )


def curves(
    points: pd.DataFrame,
    x: str,
    xaxis: Mapping[str, Any],
    measure: Measure,
    *,
    joined: bool = True,
    in_use: int | None = None,
) -> go.Figure:
    """The training and validation scores of a sweep or a search. The point that is `in_use` is larger."""
    sizes = [15 if row == in_use else 9 for row in range(len(points))]
    series = {"training": ("Training", MUTED, "square"), "validation": ("Validation", ACCENT, "circle")}
    traces = [
        go.Scatter(
            x=points[x].tolist(),
            y=points[column].tolist(),
            name=name,
            mode="lines+markers" if joined else "markers",
            marker={"size": sizes, "color": colour, "symbol": symbol, "opacity": 1, "line": {"width": 0}},
            unselected={"marker": {"opacity": 1}},
            text=[label(text) for text in points["label"]],
            hovertemplate=f"%{{text}}<br>{name}: %{{y:{measure.format}}}<extra></extra>",
        )
        for column, (name, colour, symbol) in series.items()
        if column in points
    ]
    if "standard_error" in points:
        traces[-1].error_y = {"array": points["standard_error"].tolist(), "color": ACCENT, "thickness": 1, "width": 3}
    without_zeros = measure.format[:-1] + "~" + measure.format[-1]
    return figure(traces, xaxis=xaxis, yaxis={"title": measure.name, "tickformat": without_zeros})


def mark(drawn: go.Figure, points: pd.DataFrame, names: dict[int, str]) -> go.Figure:
    """Point out two rows on a chart against leaves, one from above and one from below."""
    middle = np.log10(points["leaves"].max()) / 2
    for offset, (row, name) in zip((-48, 48), names.items(), strict=False):
        x, y = np.log10(points["leaves"].iloc[row]), points["validation"].iloc[row]
        towards_middle = "left" if x <= middle else "right"
        drawn.add_annotation(x=x, y=y, text=name, ax=0, ay=offset, xanchor=towards_middle, arrowcolor=MUTED, standoff=6)
    return drawn
