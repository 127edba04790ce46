"""Downloading the tree as a picture."""

import streamlit as st

from id3app.host.admission import Work
from id3app.host.memory import MB
from id3app.state.shown import Shown
from id3app.state.visit import Visit
from id3app.widgets.controls import download
from id3app.widgets.text import literal
from id3core.draw.dot import MAX_NODE_SIZE, MAX_PICTURE_PIXELS, MIN_NODE_SIZE
from id3core.draw.picture import FORMATS, render
from id3core.errors import DataError
from id3core.explain.conditions import VALUES_ON_SCREEN, rule_text
from id3core.tree.fitted import FittedTree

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
    """The boxes have no bounds of their own, since Streamlit would then keep the last good value in silence."""
    fitted = shown.model.fitted
    with st.container(horizontal=True, vertical_alignment="bottom"):
        format = st.selectbox(
            "Format", FORMATS, format_func=str.upper, key="format", persist_state="session", width=100
        )
        size = st.number_input(
            "Node size in pixels", value=80, step=10, key="node size", persist_state="session", width=150
        )
        levels = st.number_input(
            "Levels below the top",
            value=None,
            step=1,
            placeholder="All",
            key="levels",
            persist_state="session",
            width=150,
        )
    root = _ask_for_root(fitted, visit.selected if visit.selected < len(fitted.tree) else 0)

    def picture() -> bytes:
        _check(size, levels)
        return render(fitted, format, root=root, max_depth=levels, node_size=size)

    download(
        f"Download the {format.upper()}",
        f"tree.{format}",
        picture,
        needs=_needs(shown, format, size, levels),
        help="A tree too large to read is drawn to the depth that fits, and the picture says so.",
    )


def _ask_for_root(fitted: FittedTree, selected: int) -> int:
    hint = "First click a node in the Tree tab."
    if selected:
        hint = literal(f"Selected: {rule_text(fitted, selected, VALUES_ON_SCREEN)}")
    return selected if st.checkbox("Only the selected node's subtree", disabled=not selected, help=hint) else 0


def _check(size: int, levels: int | None) -> None:
    if not MIN_NODE_SIZE <= size <= MAX_NODE_SIZE:
        raise DataError(f"The node size must be from {MIN_NODE_SIZE} to {MAX_NODE_SIZE:,} pixels.")
    if levels is not None and levels < 0:
        raise DataError("The levels must be 0 or more. Empty the box for all of them.")
