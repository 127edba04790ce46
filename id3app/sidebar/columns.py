"""The target, and the columns that the tree may ask about."""

from typing import Any

import streamlit as st

from id3app.controls import bound
from id3app.pipeline import Dataset, spoilers_of
from id3app.runs import Plan
from id3app.text import literal
from id3app.visit import Visit
from id3core import DataError
from id3core.data import spoilers
from id3core.data.target import check_target

MOST_REMARKS = 4


def show(visit: Visit, dataset: Dataset, plan: Plan) -> None:
    def retarget(target: str) -> None:
        visit.target, visit.target_classes = target, None

    st.subheader("Target and columns")
    label = "Column to predict" if visit.target == plan.target else "Column to predict (our guess)"
    hint = "The tree learns to tell the classes in this column from the other columns."
    bound(st.selectbox, label, "target", plan.target, retarget, options=dataset.kinds, help=hint)
    if plan.target_classes:
        bound(
            st.slider,
            "Classes to cut it into",
            "target_classes",
            plan.target_classes,
            lambda number: setattr(visit, "target_classes", number),
            min_value=2,
            max_value=10,
            help="The target is a measurement, so it is cut into classes with equal numbers of rows.",
        )
    bound(
        st.multiselect,
        "Leave out",
        "left_out",
        list(plan.left_out),
        lambda names: setattr(visit, "left_out", tuple(names)),
        options=[name for name in dataset.kinds if name != plan.target],
        placeholder="Nothing is left out",
        help="The tree never asks about these columns. Press a column's × to put it back.",
    )
    reasons = spoilers_of(visit, dataset, plan.target)
    remarks = [f"{name} is left out. {reason}" for name, reason in reasons.items() if name in plan.left_out]
    if remarks:
        st.caption("  \n".join([*map(literal, remarks[:MOST_REMARKS]), "Press a column's × to put it back."]))
    doubts = {name: reason for name, reason in doubts_about(visit, dataset, plan).items() if name not in plan.left_out}
    for name, reason in list(doubts.items())[:MOST_REMARKS]:
        st.warning(literal(f"{name}: {reason}"))
    if max(len(remarks), len(doubts)) > MOST_REMARKS:
        st.caption("The Data tab lists the rest.")


def doubts_about(visit: Visit, dataset: Dataset, plan: Plan) -> dict[Any, str]:
    """Why each column that is constant, gives the answer away or would spoil the tree deserves a look."""
    found = visit.remember("doubts", (plan.source, plan.target), lambda: spoilers.warnings(dataset.table, plan.target))
    return found | spoilers_of(visit, dataset, plan.target)


def target_has_classes(visit: Visit, dataset: Dataset, plan: Plan) -> bool:
    """Raises for a target that cannot be used. For a measurement it shows the offer to cut it into classes."""
    if plan.target_classes:
        return True
    try:
        visit.remember("target check", (plan.source, plan.target), lambda: check_target(dataset.table[plan.target]))
    except DataError as error:
        if dataset.kinds[plan.target] == "category":
            raise
        st.error(literal(error), icon=":material/error:")
        with st.container(horizontal=True):
            st.button("Bin it into classes", on_click=lambda: setattr(visit, "target_classes", 3), type="primary")
            st.button("Its numbers are class codes", on_click=visit.set_kind, args=(plan.target, "category"))
        return False
    return True
