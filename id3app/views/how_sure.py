"""How sure is this tree? What resamples of its rows choose at its upper nodes, and what a forest would score."""

from collections.abc import Hashable

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from id3app.state.shown import Shown
from id3app.state.visit import Visit
from id3app.views.comparing import QUICK_CELLS, result_of
from id3app.widgets.charts import ACCENT, MUTED, figure, label
from id3app.widgets.controls import chart, table_of_shares
from id3app.widgets.text import literal
from id3core.draw.explorer.data import Remark
from id3core.evaluate.stability import Stability, stability
from id3core.explain.conditions import rule_texts
from id3core.progress import Progress
from id3core.wording import listed

TITLE = "How sure is this tree?"
REMARKS = "remarks on upper nodes"
MOST_RIVALS = 3
LONGEST_HEADING = 56  # letters, which fit a phone


def show(visit: Visit, shown: Shown) -> None:
    assert shown.run is not None
    model, parts = shown.model, shown.run.parts

    def work(progress: Progress) -> Stability:
        return stability(model, parts.train, parts.test, progress=progress)

    button = "Grow it again on resamples" if parts.train.size > QUICK_CELLS else None
    found = result_of(visit, shown, "stability", _key(shown), work, button)
    if found is None:
        return
    if remarks(visit, shown) is None:
        visit.remember(REMARKS, _key(shown), lambda: _remarks_of(found))
        st.rerun()  # the tree above is drawn already

    st.markdown(literal(found.forest or "No rows were held out, so a forest cannot be set beside this tree."))
    if found.nodes.empty:
        st.caption("The tree is a single leaf, so it has no split to choose again.")
        return
    st.caption(
        f"Each upper node was split again on {found.resamples} resamples of the training rows. "
        "Where its column has a close rival, other data could well have given another tree."
    )
    for note in found.notes:
        st.caption(literal(note))
    chart(_bars(shown, found.nodes), f"stability {model.fitted.fingerprint}")
    table = {
        "Node": found.nodes["rule"].where(found.nodes["node"] > 0, "All rows"),
        "Asks about": found.nodes["column"],
        "Chosen": found.nodes["share"],
        "Chosen instead": found.nodes["rivals"].map(_rivals_text),
    }
    table_of_shares(pd.DataFrame(table), {"Chosen": st.column_config.NumberColumn(format="%.0f%%")})


def remarks(visit: Visit, shown: Shown) -> dict[int, Remark] | None:
    """What the upper nodes of the tree on screen say, once the visitor has asked."""
    held = visit.recall(REMARKS)
    return held[1] if held and held[0] == _key(shown) else None


def _key(shown: Shown) -> Hashable:
    return shown.model.fitted.fingerprint, shown.asked, shown.choices and shown.choices.sources


def _remarks_of(found: Stability) -> dict[int, Remark]:
    by_node = {}
    for node, column, share, rivals in found.nodes[["node", "column", "share", "rivals"]].to_numpy():
        full = f"{column} was chosen here in {share:.0%} of {found.resamples} resamples."
        instead = f" Chosen instead: {_rivals_text(rivals)}." if rivals else ""
        by_node[node] = Remark(f"chosen in {share:.0%}", full + instead)
    return by_node


def _rivals_text(rivals: dict[str, float]) -> str:
    named = [f"{name} {share:.0%}" for name, share in rivals.items()]
    return listed(named, most=MOST_RIVALS) if named else "Nothing"


def _bars(shown: Shown, nodes: pd.DataFrame) -> go.Figure:
    """A bar for each node, under a heading. Its own column comes first, and then the rivals."""
    segments = [
        (place, name, share, ACCENT if name == own.column else MUTED)
        for place, own in enumerate(nodes.itertuples())
        for name, share in ({own.column: own.share} | own.rivals).items()
    ]
    places, names, shares, colours = zip(*segments, strict=True)
    bars = go.Bar(
        x=shares,
        y=places,
        orientation="h",
        width=0.5,
        marker={"color": colours, "line": {"color": "white", "width": 1}},
        text=[f"{label(name)} {share:.0%}" for name, share in zip(names, shares, strict=True)],
        textposition="inside",
        insidetextanchor="start",
        textangle=0,
        textfont={"color": ["white" if colour == ACCENT else "black" for colour in colours], "size": 12},
        hovertemplate="%{text}<extra></extra>",
    )
    drawn = figure(
        [bars],
        height=90 + 52 * len(nodes),
        barmode="stack",
        uniformtext={"minsize": 12, "mode": "hide"},
        xaxis={"title": "Share of the resamples", "tickformat": ".0%", "range": [0, 1], "fixedrange": True},
        yaxis={"visible": False, "range": [len(nodes) - 0.6, -0.7], "fixedrange": True},
    )
    for place, heading in enumerate(_headings(shown, nodes)):
        drawn.add_annotation(x=0, y=place - 0.25, text=heading, xanchor="left", yanchor="bottom", showarrow=False)
    return drawn


def _headings(shown: Shown, nodes: pd.DataFrame) -> list[str]:
    """Each node's rule, indented by its depth. A long one keeps its end, which tells it from its neighbours."""
    fitted, headings = shown.model.fitted, []
    for node, rule in zip(nodes["node"], rule_texts(fitted, nodes["node"].tolist(), most=2), strict=True):
        text = rule if node else "All rows"
        short = text if len(text) <= LONGEST_HEADING else "…" + text[1 - LONGEST_HEADING :]
        headings.append("&nbsp;" * 3 * int(fitted.tree.depths[node]) + label(short))
    return headings
