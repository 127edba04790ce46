"""The question of what large whole weights mean, which the numbers alone cannot settle."""

import streamlit as st

from id3app.state import planning
from id3app.state.visit import Visit
from id3app.widgets.text import literal
from id3core.data.weights import weight_kind_of
from id3core.settings import AUTO
from id3core.wording import amount

LARGE = 10  # a mean weight. Below it, the two meanings give much the same tree


def ask(visit: Visit) -> None:
    settings, dataset = planning.plan_of(visit).settings, planning.dataset_of(visit)
    name = settings.weights
    if name is None or settings.weight_kind != AUTO or dataset.kinds[name] != "number":
        return
    weights = dataset.table[name].dropna().to_numpy(float)
    if weight_kind_of(weights, AUTO) != "counts" or weights.sum() < LARGE * len(weights):
        return
    text = (
        f"The weights in {name} are whole numbers, so the tree takes these rows for {amount(weights.sum())} cases. "
        "Were that many really observed? Survey weights only say how much each row matters beside the others."
    )
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.warning(literal(text), icon=":material/help:")
        st.button("They are counts", on_click=visit.change, kwargs={"weight_kind": "counts"})
        st.button("They are relative", on_click=visit.change, kwargs={"weight_kind": "relative"})
