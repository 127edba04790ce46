"""See each split: the selected node's rows along a column. A cut that is dragged can become an edit by hand."""

from dataclasses import dataclass

import streamlit as st

from id3app.state.shown import Shown
from id3app.state.visit import Visit
from id3app.views.building import split_or_refuse
from id3app.widgets.controls import fragment
from id3app.widgets.plots import Drawing, show_plot
from id3app.widgets.text import errors_shown
from id3core.data.columns import Column
from id3core.draw.faces import Record
from id3core.draw.plots.split import split_plot
from id3core.explain.conditions import VALUES_ON_SCREEN, rule_text
from id3core.tree.fitted import FittedTree

HEIGHT = 110  # of the rows, without the axes


@dataclass
class _Asked:
    """What the visitor has asked of the picture of one node."""

    about: str
    column: str | None = None
    places: list[int] | None = None  # of the cuts to use, and not yet used

    def receive(self, message: Record) -> None:
        self.column = message.get("column", self.column)
        self.places = message.get("places")


@fragment
def show(visit: Visit, shown: Shown, node: int) -> None:
    fitted = shown.model.fitted
    columns = {column.name: column for column in fitted.columns}
    if not columns:
        return
    asked = _asked(visit, f"{fitted.fingerprint} {node}")
    column = columns.get(str(asked.column)) or _column_of(fitted, node)

    def draw() -> Drawing:
        return Drawing(split_plot(shown.grown_rows.at(node), node, column), asked.about)

    drawing = visit.remember("split", (asked.about, shown.asked, column.name), draw)
    rule = f"Where {rule_text(fitted, node, VALUES_ON_SCREEN)}." if node else ""
    editable = not (visit.stale or fitted.origin) and fitted.tree.depths.item(node) != fitted.settings.max_depth
    show_plot(
        "split",
        drawing,
        "split plot",
        asked.receive,
        columns=list(columns),
        rule=rule,
        editable=editable,
        height=HEIGHT,
    )
    places, asked.places = asked.places, None
    if places and editable:
        _use_cuts(visit, node, column, [drawing.record["cuts"][place] for place in places])


def _asked(visit: Visit, about: str) -> _Asked:
    asked = visit.work.kept.get("split")
    if asked is None or asked.about != about:
        asked = visit.work.kept["split"] = _Asked(about)
    return asked


def _column_of(fitted: FittedTree, node: int) -> Column:
    """The one that it asks about. At a leaf, that of a split that was pruned, or else of the split above."""
    tree = fitted.tree
    indexes = (tree.column[above] for above in reversed(tree.path(node)))
    return fitted.columns[next((index for index in indexes if index >= 0), 0)]


def _use_cuts(visit: Visit, node: int, column: Column, cuts: list[float]) -> None:
    written = [cut if column.kind == "number" else column.text(cut) for cut in cuts]
    with errors_shown():
        split_or_refuse(visit, node, column.name, cut=written[0] if len(written) == 1 else written)
        st.rerun()
