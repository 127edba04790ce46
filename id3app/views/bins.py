"""A numeric column's histogram by class, beside its cuts."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from id3app.state.shown import Shown
from id3app.state.visit import Visit
from id3app.widgets.charts import MUTED, figure, label
from id3app.widgets.controls import chart
from id3app.widgets.text import errors_shown, literal
from id3app.widgets.typed_cuts import cuts_text, read_cuts
from id3core.data.columns import Column
from id3core.draw.palette import class_colours
from id3core.evaluate.metrics import Score
from id3core.explain.conditions import branch_label, value_text
from id3core.tree.fitted import FittedTree
from id3core.wording import count, listed

MOST_LISTED = 30
MOST_BARS = 50
MOST_CLASSES = 30
PATTERNS = ["", "/", ".", "\\", "x", "-", "|", "+"]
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
        cuts = _cuts_in_use(model.fitted, column)
        if column.style == "threshold":
            at = listed([value_text(column, cut) for cut in cuts], most=MOST_LISTED)
            st.text(f"Each node chooses its own cut. {f'This tree cuts at {at}' if cuts else 'None cuts this column'}.")
        elif len(cuts) < MOST_LISTED:
            st.text("\n".join(branch_label(column, ((code, code),)) for code in range(len(cuts) + 1)))
        else:
            st.text(f"{count(len(cuts) + 1, 'bin')}.")
        if typed := [name for name, _ in visit.settings.cuts if name in numeric]:
            st.caption(literal(f"Your own cuts are set for: {', '.join(typed)}."))
    with drawing:
        numbers = column.numbers_in(shown.run.parts.train[column.name])
        chart(histogram(model.fitted, column, numbers, shown.run.on_training, cuts), "histogram")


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


def histogram(model: FittedTree, column: Column, numbers: np.ndarray, rows: Score, cuts: list[float]) -> go.Figure:
    known = np.isfinite(numbers) & (rows.actual >= 0)
    numbers, labels, amounts = numbers[known], rows.actual[known], rows.worth[known].astype(float)
    edges = _edges(column, numbers)
    colours = class_colours(len(model.classes))
    commonest = np.argsort(-np.bincount(labels), kind="stable")[:MOST_CLASSES]
    bars = [
        go.Bar(
            x=(edges[1:] + edges[:-1]) / 2 if column.kind != "date" else _dates((edges[1:] + edges[:-1]) / 2),
            y=np.histogram(numbers[labels == code], edges, weights=amounts[labels == code])[0],
            name=label(model.classes[code]),
            marker={"color": colours[code], "pattern": {"shape": PATTERNS[code % 8], "fillmode": "overlay", "size": 6}},
            hoverinfo="y+name" if column.kind == "time" else "x+y+name",
        )
        for code in sorted(commonest.tolist())
    ]
    drawn = np.array(cuts if len(cuts) <= MOST_BARS else ())
    upright = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "line": {"dash": "dash", "color": MUTED}}
    lines = [upright | {"x0": x, "x1": x} for x in (_dates(drawn) if column.kind == "date" else drawn).tolist()]
    axes = {"xaxis": _axis(column, edges), "yaxis": {"title": "Training rows"}}
    return figure(bars, 380, barmode="stack", bargap=0.04, shapes=lines, showlegend=True, **axes)


def _edges(column: Column, numbers: np.ndarray) -> np.ndarray:
    low, high = numbers.min(), numbers.max()
    if column.kind == "number" and (numbers == numbers.round()).all():  # equal numbers of whole values in each bar
        step = np.ceil((high - low + 1) / MOST_BARS)
        return low - 0.5 + step * np.arange(np.ceil((high - low + 1) / step) + 1)
    return np.linspace(low, high, 41)


def _dates(numbers: np.ndarray) -> np.ndarray:
    return numbers.astype("datetime64[us]")


def _axis(column: Column, edges: np.ndarray) -> dict[str, object]:
    title = label(f"{column.name} ({column.field.unit})" if column.field.unit else column.name)
    if column.kind != "time":
        return {"title": title}
    # Plotly has no axis for times that may pass 24 hours.
    steps = 1e6 * np.array([1, 10, 60, 300, 900, 3600, 3 * 3600, 12 * 3600, 86_400 * 7, np.ptp(edges) / 1e6])
    step = steps[np.argmax(np.ptp(edges) / steps <= 10)]
    ticks = np.arange(np.ceil(edges[0] / step), edges[-1] // step + 1) * step
    return {"title": title, "tickvals": ticks, "ticktext": [column.text(tick) for tick in ticks]}
