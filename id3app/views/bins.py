"""A numeric column's histogram by class, beside its cuts."""

import streamlit as st

from id3app import charts
from id3app.controls import bound, chart
from id3app.runs import Run
from id3app.text import errors_shown, literal
from id3app.visit import Visit
from id3core.data.cells import number_text, to_numbers
from id3core.data.columns import Column
from id3core.explain.conditions import branch_label

MOST_LISTED = 30


def show(visit: Visit, run: Run) -> None:
    assert run.training is not None
    numeric = {column.name: column for column in run.model.columns if column.span is not None}
    if not numeric:
        st.info("This tree has no numeric columns, so there is nothing to cut into bins.", icon=":material/info:")
        return
    controls, drawing = st.columns([1, 2], gap="medium")
    with controls, errors_shown():
        column = numeric[st.selectbox("Column", numeric, key="binned column", persist_state="session")]
        _show_cuts_box(visit, column)
        if len(column.cuts) < MOST_LISTED:
            st.text("\n".join(branch_label(column, [code]) for code in range(len(column.cuts) + 1)))
        else:
            st.caption(f"{len(column.cuts)} cuts.")
        if column.style == "threshold":
            st.caption("Each node chooses one of these cuts for itself.")
        if typed := [name for name, _ in visit.settings.cuts if name in numeric]:
            st.caption(literal(f"Your own cuts are set for: {', '.join(typed)}."))
    with drawing:
        numbers = to_numbers(run.training.parts.train[column.name], column.kind)
        chart(charts.histogram(run.model, column, numbers, run.training.on_training.actual), "histogram")


def _show_cuts_box(visit: Visit, column: Column) -> None:
    def typed(text: str) -> None:
        others = {name: cuts for name, cuts in visit.settings.cuts if name != column.name}
        visit.change(cuts=others | ({column.name: cuts} if (cuts := split_cuts(text, column.kind)) else {}))

    own = dict(visit.settings.cuts).get(column.name, ())
    bound(
        st.text_input,
        "Your own cuts",
        f"cuts {column.name}",
        ", ".join(cut if isinstance(cut, str) else number_text(cut) for cut in own),
        typed,
        placeholder="2023-12-31, 2024-06-30" if column.kind == "date" else "6, 12, 24",
        help="Separated by commas, with a point for decimals. A value equal to a cut goes in the lower bin. "
        "Empty the box to go back to automatic bins.",
    )


def split_cuts(text: str, kind: str) -> list[float | str]:
    """What is not a number stays text, for training to read as a date or to refuse by name."""
    text = text.replace(";", ",").replace(" and ", ",")
    parts = map(str.strip, text.split(",")) if kind == "date" else text.replace(",", " ").split()
    return [_number_or_text(part) for part in parts if part]


def _number_or_text(part: str) -> float | str:
    # A part such as 000 comes from 10,000, and must not pass as a cut at zero.
    if part[0] == "0" and part[1:2].isdigit():
        return f",{part}"
    try:
        return float(part)
    except ValueError:
        return part
