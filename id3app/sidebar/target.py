"""The column to predict."""

from typing import Any

import streamlit as st

from id3app.sidebar import reading
from id3app.state import planning
from id3app.state.choices import TARGET_CLASSES
from id3app.state.visit import Visit
from id3app.widgets.controls import bound, choice
from id3core.data.target import can_be_binned
from id3core.limits import MAX_CLASSES


def show(visit: Visit) -> None:
    dataset, target = planning.dataset_of(visit), planning.target_of(visit)
    reading.show_sheet(visit)
    is_open = planning.is_target_open(visit)
    is_guessed = not is_open and visit.choices.target != target
    label = "Column to predict (our guess)" if is_guessed else "Column to predict"
    hint = "The tree learns to predict this column from the others. It may hold classes or an amount."
    if is_open:
        bound(st.selectbox, label, "target", None, visit.predict, options=dataset.kinds, help=hint, index=None)
        return
    bound(st.selectbox, label, "target", target, visit.predict, options=dataset.kinds, help=hint)
    if visit.remember("can be binned", (visit.source, target), lambda: can_be_binned(dataset.table[target])):
        _show_kind(visit, target)


def _show_kind(visit: Visit, target: str) -> None:
    """A date can be classes or ranges, and a number or a duration an amount too."""

    def store(way: str | int) -> None:
        if isinstance(way, int):
            visit.predict(target, way)
        else:
            visit.predict(target)
            visit.change(target_kind=way)

    titles: dict[Any, str] = {}
    if planning.dataset_of(visit).kinds[target] != "date":
        titles["amount"] = "An amount"
    if (n_values := planning.n_target_values(visit)) <= MAX_CLASSES:
        titles["class"] = f"{n_values:,} classes, one for each value"
    titles |= {number: f"{number} ranges" for number in TARGET_CLASSES}
    current = visit.choices.plan.get("target_classes", visit.choices.kind)
    titles.setdefault(current, "Choose")
    hint = (
        "An amount gives a regression tree, whose leaves answer a mean. Classes are told apart, with no order among "
        "them. Ranges are classes that have equally many rows."
    )
    choice("Predict it as", "target_kind", titles, current, store, hint)
