"""The column to predict."""

from typing import Any

import streamlit as st

from id3app.sidebar import reading
from id3app.state import planning
from id3app.state.choices import TARGET_CLASSES
from id3app.state.visit import Visit
from id3app.widgets.controls import bound, choice
from id3core.data.target import can_be_binned


def show(visit: Visit) -> None:
    dataset, target = planning.dataset_of(visit), planning.target_of(visit)
    reading.show_sheet(visit)
    label = "Column to predict" if visit.choices.target == target or visit.sample else "Column to predict (our guess)"
    hint = "The tree learns to predict this column from the others. It may hold classes or an amount."
    bound(st.selectbox, label, "target", target, visit.predict, options=dataset.kinds, help=hint)
    if visit.remember("can be binned", (visit.source, target), lambda: can_be_binned(dataset.table[target])):
        _show_target_bins(visit, target)


def _show_target_bins(visit: Visit, target: str) -> None:
    titles: dict[Any, str] = {None: f"Each of its {planning.n_target_values(visit):,} values"}
    titles |= {number: f"{number} ranges" for number in TARGET_CLASSES}
    hint = "A tree predicts classes. A number can be cut into ranges that have equally many rows."
    current = visit.choices.plan.get("target_classes")
    choice("Its classes", "target_classes", titles, current, lambda n: visit.predict(target, n), hint)
