"""The tree explorer as a Streamlit component."""

import uuid
import zlib
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from id3core.draw.explorer import script, style
from id3core.draw.explorer.data import explorer_json
from id3core.tree.fitted import FittedTree

MAX_WANTED = 30  # Older requests for deep nodes are forgotten, which bounds what is sent.
_SCRIPT, _STYLE = script("component"), style()


@dataclass
class _View:
    """What the server knows of one tree's view. It is no widget state, so it outlasts a change of tab."""

    fingerprint: str
    n_nodes: int
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    selected: int | None = None
    wanted: list[int] = field(default_factory=list)
    request: tuple[Any, ...] | None = None
    json: str = ""

    def has(self, node: Any) -> bool:
        return isinstance(node, int) and 0 <= node < self.n_nodes

    def want(self, node: Any) -> None:
        if self.has(node):
            self.wanted = [*(other for other in self.wanted if other != node), node][-MAX_WANTED:]


def tree_explorer(
    fitted: FittedTree,
    *,
    key: str,
    test_counts: np.ndarray | None = None,
    lit_node: int | None = None,
    height: int = 560,
) -> int | None:
    """Show the tree, and give the selected node. That is never a ghost: clicking one selects the leaf above it.

    `test_counts` is (nodes, classes): the test rows through each node. The path to `lit_node` is opened and lit.
    """
    view = _view_of(fitted, f"{key}:view")
    lit = None if lit_node is None else int(lit_node)
    tested = None if test_counts is None else zlib.crc32(np.ascontiguousarray(test_counts).data)
    view.want(lit)  # so that its path stays open when the light moves on
    if view.request != (request := (frozenset(view.wanted), lit, tested)):
        view.json = explorer_json(fitted, wanted=view.wanted, lit=lit, test_counts=test_counts)
        view.request = request
    # Components are registered with the running server, which may be newer than this module.
    mount = st.components.v2.component("tree_explorer", js=_SCRIPT, css=_STYLE)
    data = {"key": key, "view": view.id, "tree": view.json, "height": height}
    mount(key=key, data=data, height=height, on_view_change=partial(_receive, key, view))
    return view.selected


def _view_of(fitted: FittedTree, name: str) -> _View:
    if name not in st.session_state or st.session_state[name].fingerprint != fitted.fingerprint:
        st.session_state[name] = _View(fitted.fingerprint, len(fitted.tree))
    view: _View = st.session_state[name]
    return view


def _receive(key: str, view: _View) -> None:
    message = st.session_state[key].get("view")
    if message and message["id"] == view.id:  # a click can still arrive from the tree before
        view.selected = message["selected"] if view.has(message["selected"]) else None
        view.want(message["wanted"])
