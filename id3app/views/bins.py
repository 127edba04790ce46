"""The rows along a numeric column, beside its cuts."""

import numpy as np
import streamlit as st

from id3app.state.shown import Shown
from id3app.state.visit import Visit
from id3app.widgets.plots import Drawing, show_plot
from id3app.widgets.text import errors_shown, literal
from id3app.widgets.typed_cuts import cuts_text, read_cuts
from id3core.data.columns import Column
from id3core.draw.plots.split import column_plot
from id3core.explain.conditions import branch_label
from id3core.explain.intervals import cut_text, style_of
from id3core.tree.fitted import FittedTree
from id3core.wording import count, listed

MOST_LISTED = 30
MOST_DRAWN = 50
HEIGHT = 300
EXAMPLES = {"number": "6, 12, 24", "date": "2023-12-31, 2024-06-30", "time": "09:00, 17:30"}


def show(visit: Visit, shown: Shown) -> None:
    assert shown.run is not None
    model = shown.model
    numeric = {column.name: column for column in model.fitted.columns if column.span is not None}
    if not numeric:
        st.info("This tree has no numeric columns, so there is nothing to cut into bins.", icon=":material/info:")
        return
    controls, drawing = st.columns([1, 2], gap="medium")
    with controls:
        column = numeric[st.selectbox("Column", numeric, key=visit.key("binned column"), persist_state="session")]
        _show_cuts_box(visit, column)
        cuts, style = _cuts_in_use(model.fitted, column), style_of(model.fitted)
        if column.style == "threshold":
            at = listed([cut_text(column, cut, style) for cut in cuts], most=MOST_LISTED)
            st.text(f"Each node chooses its own cut. {f'This tree cuts at {at}' if cuts else 'None cuts this column'}.")
        elif len(cuts) < MOST_LISTED:
            st.text("\n".join(branch_label(column, ((code, code),), style=style) for code in range(len(cuts) + 1)))
        else:
            st.text(f"{count(len(cuts) + 1, 'bin')}.")
        if typed := [name for name, _ in visit.settings.cuts if name in numeric]:
            st.caption(literal(f"Your own cuts are set for: {', '.join(typed)}."))
    with drawing:
        _show_rows(visit, shown, column, cuts if len(cuts) <= MOST_DRAWN else [])


def _show_rows(visit: Visit, shown: Shown, column: Column, cuts: list[float]) -> None:
    about = shown.model.fitted.fingerprint
    key = (about, shown.asked, column.name)
    drawing = visit.remember("bins", key, lambda: Drawing(column_plot(shown.grown_rows, column, cuts), about))
    show_plot("split", drawing, "bins plot", columns=[], height=HEIGHT)


def _cuts_in_use(model: FittedTree, column: Column) -> list[float]:
    """All the edges of bins, but of thresholds only those that a split asks about."""
    if column.style != "threshold":
        return list(column.cuts)
    tree = model.tree
    asking = tree.is_split & (tree.column == [other.name for other in model.columns].index(column.name))
    ends = np.unique(tree.spans[2, asking[tree.span_parents]])
    return [column.cuts[code] for code in ends.tolist() if code < len(column.cuts)]


def _show_cuts_box(visit: Visit, column: Column) -> None:
    others = dict(visit.settings.cuts)
    own = cuts_text(others.pop(column.name, ()), column)
    hint = "Put a comma and a space between cuts. A value equal to a cut goes in the lower bin."
    with st.form(visit.key("own cuts"), border=False):
        key = visit.key(f"cuts {column.name} {own}")
        text = st.text_input("Your own cuts", own, key=key, placeholder=EXAMPLES[column.kind], help=hint)
        with st.container(horizontal=True):
            use = st.form_submit_button("Use these cuts")
            clear = st.form_submit_button("Back to automatic", disabled=not own)
    if use or clear:
        with errors_shown():
            cuts = read_cuts(text, column) if use else []
            visit.change(cuts=others | {column.name: cuts} if cuts else others)
            st.rerun()
