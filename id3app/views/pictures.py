"""Downloading the tree as a picture."""

import streamlit as st

from id3app.host.admission import Work
from id3app.host.memory import MB
from id3app.state.shown import Shown
from id3app.state.visit import Visit
from id3app.widgets.controls import download
from id3app.widgets.text import literal
from id3core.draw.dot import MAX_PICTURE_PIXELS
from id3core.draw.picture import FORMATS, render
from id3core.explain.conditions import VALUES_ON_SCREEN, rule_text

_NODES_IN_AN_OVERVIEW = 150  # about the most that a picture has unless more levels are asked for


def _needs(shown: Shown, format: str, node_size: float = 80, levels: int | None = None) -> Work:
    """Graphviz's own process, and a PNG's pixels. A node and its surroundings fill about 25 squares of its size."""
    n_nodes = shown.model.n_nodes if levels else min(shown.model.n_nodes, _NODES_IN_AN_OVERVIEW)
    pixels = min(MAX_PICTURE_PIXELS, 25 * n_nodes * node_size**2) if format == "png" else 0
    return Work("Drawing this picture", int(40 * MB + 4 * pixels))


def show_quick_download(shown: Shown) -> None:
    hint = "The tree as a picture. The Export tab has other formats, sizes and parts."
    download("PNG", "tree.png", lambda: render(shown.model.fitted, "png"), needs=_needs(shown, "png"), help=hint)


def show_options(visit: Visit, shown: Shown) -> None:
    model = shown.model
    node = visit.selected if visit.selected < len(model.fitted.tree) else 0
    with st.container(horizontal=True, vertical_alignment="bottom"):
        format = st.selectbox(
            "Format", FORMATS, format_func=str.upper, key="format", persist_state="session", width=100
        )
        size = st.number_input(
            "Node size in pixels", 30, 400, 80, 10, key="node size", persist_state="session", width=150
        )
        levels = st.number_input(
            "Levels below the top", 0, value=None, placeholder="All", key="levels", persist_state="session", width=150
        )
    hint = (
        literal(f"Selected: {rule_text(model.fitted, node, VALUES_ON_SCREEN)}")
        if node
        else "First click a node in the Tree tab."
    )
    root = node if st.checkbox("Only the selected node's subtree", disabled=not node, help=hint) else 0
    download(
        f"Download the {format.upper()}",
        f"tree.{format}",
        lambda: render(model.fitted, format, root=root, max_depth=levels, node_size=size),
        needs=_needs(shown, format, size, levels),
        help="A tree too large to read is drawn to the depth that fits, and the picture says so.",
    )
