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
    """`show` gets the visit, and then the dataset if it needs only a table, or else the run."""

    show: Callable[[Visit, Any], None]
    needs: Literal["table", "model", "run"] = "model"

    def subject(self, visit: Visit) -> Any:
        """None while the visit lacks what this view needs."""
        if self.needs == "table":
            return visit.work.dataset
        return visit.shown if visit.shown and (visit.shown.run or self.needs == "model") else None


TABS = {
    "Tree": {"Tree": View(tree.show)},
    "Results": {
        "Accuracy": View(results.show, "run"),
        "Segments": View(segments.show, "run"),
        "Overview": View(overview.show),
    },
    "Rules": {"Rules": View(rules.show)},
    "Improve": {"Improve": View(improve.show, "run")},
    "Predict": {"Predict": View(predict.show)},
    "Data": {"Table": View(table.show, "table"), "Bins": View(bins.show, "run")},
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
