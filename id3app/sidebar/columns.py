"""The target, and the columns that the tree may ask about."""

from typing import Any

import streamlit as st

from id3app.sidebar import reading
from id3app.state import planning
from id3app.state.choices import TARGET_CLASSES
from id3app.state.visit import Visit
from id3app.widgets import interest
from id3app.widgets.controls import bound, choice
from id3app.widgets.text import literal
from id3core.data.target import can_be_binned

MOST_REASONS = 10


def show(visit: Visit) -> None:
    dataset, target = planning.dataset_of(visit), planning.target_of(visit)
    reading.show_sheet(visit)
    label = "Column to predict" if visit.choices.target == target or visit.sample else "Column to predict (our guess)"
    hint = "The tree learns to tell the classes in this column from the other columns."
    bound(st.selectbox, label, "target", target, visit.predict, options=dataset.kinds, help=hint)
    if visit.remember("can be binned", (visit.source, target), lambda: can_be_binned(dataset.table[target])):
        _show_target_bins(visit, target)
    interest.optional_class_of_interest(visit)
    _show_left_out(visit)


def _show_target_bins(visit: Visit, target: str) -> None:
    titles: dict[Any, str] = {None: f"Each of its {planning.n_target_values(visit):,} values"}
    titles |= {number: f"{number} ranges" for number in TARGET_CLASSES}
    hint = "A tree predicts classes. A number can be cut into ranges that have equally many rows."
    choice(
        "Its classes",
        "target_classes",
        titles,
        visit.choices.plan.get("target_classes"),
        lambda n: visit.predict(target, n),
        hint,
    )


def _show_left_out(visit: Visit) -> None:
    left_out = planning.left_out(visit)
    bound(
        st.multiselect,
        "Leave out",
        "left_out",
        list(left_out),
        visit.leave_out,
        options=planning.features(visit),
        placeholder="Nothing is left out",
        help="The tree never asks about these columns. Press a column's × to put it back.",
    )
    reasons = [f"{name} is left out. {why}" for name, why in planning.spoiling(visit).items() if name in left_out]
    if len(reasons) == 1:
        st.caption(literal(reasons[0]))
    elif reasons:
        why = "\n\n".join(map(literal, reasons[:MOST_REASONS]))
        st.caption(f"{len(reasons):,} of these would spoil the tree.", help=why)
