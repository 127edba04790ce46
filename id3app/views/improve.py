"""Searching for a better tree, and comparing settings. All of it is measured on folds of the training rows."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from id3app.state.shown import Shown
from id3app.state.visit import Visit
from id3app.views import history, offers, pruning_curve
from id3app.views.comparing import (
    HONEST,
    QUICK_CELLS,
    Choosing,
    choosable,
    curves,
    measure_of,
    position_in_use,
    result_of,
)
from id3app.widgets.controls import view_switch
from id3core import Settings
from id3core.evaluate import sweeps
from id3core.settings.switches import SWITCHES, has_effect


def show(visit: Visit, shown: Shown) -> None:
    views = {
        "Find the best tree": offers.show,
        "Pruning curve": _show_curve,
        "Pruning": _show_pruning,
        "Number of bins": _show_bins,
        "History": history.show,
    }
    if all(column.kind == "category" for column in shown.model.fitted.columns):
        del views["Number of bins"]
    view = view_switch("Compare", list(views), "comparison")
    if shown.model.settings.edits and view != "History":
        st.caption("These trees leave out your edits by hand.")
    views[view](visit, shown)


def _show_curve(visit: Visit, shown: Shown) -> None:
    st.caption(f"The full tree, cut back by a rising price for each leaf. {HONEST}")
    unpruned = {"pre_prune": False, "post_prune": False, "prune_rule": "cost-complexity", "leaf_price": 0}
    if (points := _swept(visit, shown, sweeps.sweep_size, unpruned, "Draw the pruning curve")) is not None:
        pruning_curve.show(shown, points, _trees(visit, shown, points, "size"))
        _show_table(shown, points)


def _show_pruning(visit: Visit, shown: Shown) -> None:
    st.caption(f"The same tree, pruned four ways. {HONEST}")
    unpruned = sweeps.PRUNINGS["No pruning"]
    if (points := _swept(visit, shown, sweeps.compare_pruning, unpruned, "Compare the prunings")) is not None:
        trees = _trees(visit, shown, points, "pruning")
        choosable(curves(points, "label", {}, measure_of(shown), joined=False, in_use=trees.in_use), shown, trees)
        _show_table(shown, points)


def _show_bins(visit: Visit, shown: Shown) -> None:
    settings = _settings_behind(shown)
    own_way = "" if has_effect("bins", settings) else "These trees use bins, where yours cuts a number at each node. "
    st.caption(f"{own_way}Where the two curves part, the tree is learning noise. {HONEST}")
    binned = sweeps.in_bins(settings, 2 if settings.bins in sweeps.BIN_COUNTS else settings.bins)
    if (points := _swept(visit, shown, sweeps.sweep_bins, binned, "Compare numbers of bins")) is not None:
        trees = _trees(visit, shown, points, "bins")
        choosable(curves(points, "bins", {"title": "Bins"}, measure_of(shown), in_use=trees.in_use), shown, trees)
        _show_table(shown, points)


def _settings_behind(shown: Shown) -> Settings:
    """The tree's own, with the values that wait in the sidebar behind switches that are off."""
    assert shown.choices is not None
    own, chosen = shown.model.settings, shown.choices.settings
    return own.but(edits=(), **{name: getattr(chosen, name) for name in SWITCHES})


def _swept(
    visit: Visit, shown: Shown, sweep: Callable[..., pd.DataFrame], swept: dict[str, Any], button: str
) -> pd.DataFrame | None:
    """`swept` resets what the points change, so that using one of them does not outdate the sweep."""
    assert shown.run is not None
    parts, start = shown.run.parts, _settings_behind(shown).but(**swept)
    work = partial(sweep, parts.train, shown.run.plan.target, start, validation=parts.validation)
    return result_of(visit, shown, sweep.__name__, start, work, button if parts.train.size > QUICK_CELLS else None)


def _trees(visit: Visit, shown: Shown, points: pd.DataFrame, name: str) -> Choosing:
    changes, behind = points["changes"].tolist(), _settings_behind(shown)
    in_use = position_in_use(shown, (behind.but(**own) for own in changes))
    return Choosing(name, points["label"].tolist(), in_use, lambda row: visit.use(changes[row]))


def _show_table(shown: Shown, points: pd.DataFrame) -> None:
    measure = measure_of(shown)
    scores = {
        "training": f"Training {measure.noun}",
        "validation": f"Validation {measure.noun}",
        "standard_error": "Standard error",
    }
    titles = {"label": "Setting", "leaf_price": "Price"} | scores | {"nodes": "Nodes", "leaves": "Leaves"}
    table = points.filter(list(titles)).rename(columns=titles)
    formats: dict[Any, Any] = dict.fromkeys(scores.values(), f"{{:{measure.format}}}") | {"Price": "{:g}"}
    st.dataframe(table.style.format(formats), hide_index=True, width="content")
