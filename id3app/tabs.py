"""The tabs, and the views in each. Only the open view is computed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import streamlit as st

from id3app.state.visit import Visit
from id3app.views import bins, export, improve, overview, predict, results, rules, segments, table, tree
from id3app.widgets.controls import view_switch
from id3app.widgets.text import errors_shown


@dataclass(frozen=True)
class View:
    """`show` gets the visit, and then the dataset if it needs only a table, or else the tree on screen."""

    show: Callable[[Visit, Any], None]
    needs: Literal["table", "model", "rows", "growth"] = "model"

    def subject(self, visit: Visit) -> Any:
        """None while the visit lacks what this view needs."""
        if self.needs == "table":
            return visit.work.dataset
        shown = visit.shown
        if shown is None or self.needs == "model":
            return shown
        has_enough = shown.run is not None if self.needs == "rows" else shown.is_grown_here
        return shown if has_enough else None


TABS = {
    "Tree": {"Tree": View(tree.show)},
    "Results": {
        "Accuracy": View(results.show, "rows"),
        "Segments": View(segments.show, "rows"),
        "Overview": View(overview.show),
    },
    "Rules": {"Rules": View(rules.show)},
    "Improve": {"Improve": View(improve.show, "growth")},
    "Predict": {"Predict": View(predict.show)},
    "Data": {"Table": View(table.show, "table"), "Bins": View(bins.show, "growth")},
    "Export": {"Export": View(export.show)},
}


def show(visit: Visit) -> None:
    ready = {tab: [name for name, view in views.items() if view.subject(visit)] for tab, views in TABS.items()}
    tabs = [tab for tab, names in ready.items() if names]
    if visit.shown and not visit.work.kept.get("tree was shown"):  # a table's first tree opens on the first tab
        visit.work.kept["tree was shown"] = True
        st.session_state.view = tabs[0]
    for tab, place in zip(tabs, st.tabs(tabs, key="view", on_change="rerun"), strict=True):
        if place.open:
            with place, errors_shown():
                view = TABS[tab][_chosen(tab, ready[tab])]
                view.show(visit, view.subject(visit))


def _chosen(tab: str, names: list[str]) -> str:
    return names[0] if len(names) == 1 else view_switch(tab, names, f"part of {tab}")
