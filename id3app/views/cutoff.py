"""From which probability the tree answers the class of interest, and what that finds and costs."""

from dataclasses import astuple
from functools import partial

import pandas as pd
import streamlit as st

from id3app.state.visit import Visit
from id3app.widgets.controls import bound
from id3app.widgets.text import literal
from id3core import Model
from id3core.data.cells import Value
from id3core.evaluate.metrics import Score
from id3core.evaluate.ranking import Costs
from id3core.wording import amount

ERRORS = {
    "Cost of a miss": "What it costs to pass over a row that is of the class.",
    "Cost of a false alarm": "What it costs to pick a row that is not.",
}
EVEN_COSTS = (1.0, 1.0)


def show(visit: Visit, model: Model, positive: Value, scores: dict[str, Score]) -> None:
    st.subheader("Where to draw the line", anchor=False)
    cutoff, costs = model.settings.cutoff, visit.choices.plan.get("costs")
    if cutoff is None:
        st.markdown(
            "The tree answers the likeliest class. Give your costs, or move the cut-off, to find more or fewer."
        )
    else:
        st.markdown(f"The tree answers {literal(positive)} where its probability is at least **{cutoff:.1%}**.")
    if costs:
        is_own = visit.settings.cutoff is not None
        st.caption("You moved the cut-off, so the costs only price its errors." if is_own else "Your costs set it.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for index, (name, hint) in enumerate(ERRORS.items()):
            store = partial(_set_cost, visit, positive, index)
            bound(st.number_input, name, visit.key(name), costs and costs[index], store, **_COST_BOX, help=hint)
        bound(
            st.slider,
            "Cut-off",
            visit.key("cut-off"),
            round(100 * (0.5 if cutoff is None else cutoff), 1),
            lambda percent: visit.change(positive=positive, cutoff=round(percent / 100, 3)),
            min_value=0.0,
            max_value=100.0,
            step=0.5,
            format="%.1f%%",
            width=300,
            help="It is part of the model, so scored files and every export obey it.",
        )
        st.button("Clear the cut-off", on_click=visit.clear_cutoff, disabled=cutoff is None)
    st.dataframe(_outcomes(scores, positive, costs or EVEN_COSTS), width="content")
    if len(scores) > 1:
        st.caption(
            "Choose by your costs or by the training rows. Choosing by the test rows would flatter their figures."
        )


_COST_BOX = {"min_value": 0.001, "step": 1.0, "format": "%g", "width": 170, "value": None, "placeholder": "1"}


def _set_cost(visit: Visit, positive: Value, index: int, cost: float | None) -> None:
    costs = list(visit.choices.plan.get("costs", EVEN_COSTS))
    costs[index] = EVEN_COSTS[index] if cost is None else cost
    visit.change(positive=positive, cutoff=None)
    visit.set_plan(costs=costs)


def _outcomes(scores: dict[str, Score], positive: Value, costs: Costs) -> pd.DataFrame:
    lines = {}
    for name, score in scores.items():
        outcomes = score.at_cutoff(None, positive)
        lines[name] = [amount(figure) for figure in (outcomes.cost(*costs), *astuple(outcomes))]
    return pd.DataFrame(lines, ["Total cost", "Found", "Missed", "False alarms", "Rightly passed"]).T
