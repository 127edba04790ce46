"""The whole tree at a glance, and the columns that matter in it."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from id3app.state.shown import Shown
from id3app.state.visit import Visit
from id3app.widgets.charts import ACCENT, figure, label, names_axis
from id3app.widgets.controls import chart
from id3core.draw.colouring import Colouring
from id3core.draw.faces import Faces, faces_of
from id3core.draw.palette import tint
from id3core.explain.conditions import Wording, rule_texts
from id3core.explain.importance import importances
from id3core.tree.branches import Branch
from id3core.tree.fitted import FittedTree
from id3core.wording import count

MOST_COLUMNS = 30
MOST_TILES = 1_000
_VALUES_ON_A_TILE = 6
_STRONGEST_TINT = 0.7  # Dark text stays readable on it.


def show(visit: Visit, shown: Shown) -> None:
    _show_tiles(shown.model.fitted)
    if shown.model.fitted.used_columns:
        _show_importances(visit, shown)


def _show_tiles(fitted: FittedTree) -> None:
    """A large tree shows its largest nodes, which always hang together."""
    faces, live = faces_of(fitted), np.flatnonzero(fitted.tree.live)
    nodes = np.sort(live[np.argsort(-faces.rows[live], kind="stable")[:MOST_TILES]]).tolist()
    st.subheader("Where the rows go", anchor=False)
    large = f" These are the {MOST_TILES:,} largest nodes." * (len(nodes) < len(live))
    tile = f"Each tile is a node, as wide as its training rows, and {faces.tile_key}."
    st.caption(f"{tile} Click one to look inside.{large}")
    top = _ask_for_top(fitted, nodes)
    chart(tiles(faces, nodes, top), f"icicle {fitted.fingerprint} {top}")


def _ask_for_top(fitted: FittedTree, nodes: list[int]) -> int:
    """The tile to look inside, for the keyboard."""
    splits = np.unique(fitted.tree.parent[nodes[1:]]).tolist()[1:]
    if not splits:
        return 0
    rules = dict(zip(splits, rule_texts(fitted, splits, _VALUES_ON_A_TILE), strict=True))
    how: dict[str, Any] = {"format_func": rules.__getitem__, "placeholder": "All rows", "width": 520}
    return st.selectbox("Look inside", rules, None, key=f"top tile {fitted.fingerprint}", **how) or 0


def _legend_entries(colouring: Colouring, nodes: list[int]) -> list[go.Scatter]:
    """Tiles have no legend of their own, and a saved picture needs one. Each entry is a trace without a point."""
    return [
        go.Scatter(
            x=[None],
            y=[None],
            name=label(text),
            mode="markers",
            marker={"color": tint(colour, _STRONGEST_TINT), "symbol": "square", "size": 12},
        )
        for colour, text in colouring.legend(nodes)
    ]


def tiles(faces: Faces, nodes: list[int], top: int = 0) -> go.Figure:
    fitted, tree = faces.fitted, faces.tree
    wording = Wording(fitted, _VALUES_ON_A_TILE)
    names, conditions = ["All rows"], ["All rows"]
    for node in nodes[1:]:
        parent, branch = int(tree.parent[node]), Branch(node, wording.branches.runs[node])
        names.append(f"{label(fitted.column_at(parent).name[:30])}<br>{label(wording.label(parent, branch)[:40])}")
        conditions.append(wording.condition(parent, branch)[:200])
    colours = [tint(faces.colouring.colour(node), _STRONGEST_TINT * faces.strength(node)) for node in nodes]
    # A tile's size is what it does not hand on. Plotly draws nothing if fractions add up to a hair over their parent's.
    rows = faces.rows[nodes]
    handed_on = np.bincount(np.searchsorted(nodes, tree.parent[nodes[1:]]), rows[1:], len(nodes))
    trace = go.Icicle(
        ids=[str(node) for node in nodes],
        parents=["", *(str(tree.parent[node]) for node in nodes[1:])],
        labels=names,
        text=[label(faces.brief(node)) for node in nodes],
        values=(rows - handed_on).clip(0),
        customdata=[f"{label(text)}<br>{count(size, 'row')}" for text, size in zip(conditions, rows, strict=True)],
        branchvalues="remainder",
        marker={"colors": colours, "line": {"width": 1}},
        hovertemplate="%{customdata}, %{text}<extra></extra>",
        textfont={"color": "#111"},
        tiling={"orientation": "v"},
        sort=False,
        level=str(top),
        maxdepth=5,
        leaf={"opacity": 1},
    )
    legend = {"title": label(faces.colouring.title), "y": 0, "yanchor": "top", "itemclick": False}
    return figure(
        [trace, *_legend_entries(faces.colouring, nodes)],
        460,
        uniformtext={"minsize": 12, "mode": "hide"},
        xaxis={"visible": False},
        yaxis={"visible": False},
        showlegend=True,
    ).update_layout(legend=legend)


def _show_importances(visit: Visit, shown: Shown) -> None:
    model = shown.model
    key = (model.fitted.fingerprint, shown.asked, shown.choices)
    shares = visit.remember("importances", key, lambda: importances(model.fitted, shown.test_rows))
    shares = shares[shares.index.isin([column.name for column in model.fitted.used_columns])]
    st.subheader("Which columns matter", anchor=False)
    if shown.test_rows is None:
        measure = "There are no test rows, so this is each column's gain in training, where luck counts too."
    else:
        measure = "This is how much worse the tree does on the test rows when a column's cells are shuffled."
    top = f" These are the top {MOST_COLUMNS}." * (len(shares) > MOST_COLUMNS)
    st.caption(f"{measure} The tree asks about {len(shares):,} of {count(len(model.fitted.columns), 'column')}.{top}")
    chart(_bars(shares.head(MOST_COLUMNS)), "importance")


def _bars(shares: pd.Series) -> go.Figure:
    bars = go.Bar(
        x=shares.to_numpy(),
        orientation="h",
        marker_color=ACCENT,
        texttemplate="%{x:.1%}",
        customdata=[label(name) for name in shares.index],
        hovertemplate="%{customdata}: %{x:.1%}<extra></extra>",
    )
    return figure(
        [bars],
        90 + 28 * len(shares),
        xaxis={"tickformat": ".0%", "title": "Share of all that the columns contribute"},
        yaxis=names_axis("", shares.index, autorange="reversed"),
    )
