"""The tree explorer as a Streamlit component."""

import uuid
import zlib
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from id3core.draw.explorer import script, style
from id3core.draw.explorer.data import Remark, explorer_json
from id3core.tree.fitted import FittedTree
from id3core.tree.tree import NodeStats, Tree

MAX_WANTED = 30  # Older requests for deep nodes are forgotten, which bounds what is sent.
_SCRIPT, _STYLE = script("component"), style()

Path = tuple[int, ...]  # the branch to take at each split, which an edit elsewhere does not change


@dataclass
class _View:
    """What the server knows of a view. It is no widget state, so it outlasts a change of tab. It holds no tree."""

    unedited: Hashable  # the same for a tree and for every edit of it
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    message: dict[str, Any] | None = None  # from the browser, and not yet read
    selected: Path | None = None
    selections: int = 0  # how many were made outside the explorer, which tells it to follow
    wanted: list[Path] = field(default_factory=list)
    request: tuple[Any, ...] | None = None
    json: str = ""

    def read_message(self, fitted: FittedTree) -> None:
        message, self.message = self.message, None
        if message and message["fingerprint"] == fitted.fingerprint:  # a click can still arrive from the tree before
            self.selected = _path_to(fitted.tree, message["selected"])
            self.want(_path_to(fitted.tree, message["wanted"]))

    def want(self, path: Path | None) -> None:
        if path is not None:
            self.wanted = [*(other for other in self.wanted if other != path), path][-MAX_WANTED:]


def tree_explorer(
    fitted: FittedTree,
    *,
    key: str,
    family: Hashable = None,
    test_counts: NodeStats | None = None,
    remarks: Mapping[int, Remark] | None = None,
    lit_node: int | None = None,
    height: int | None = 560,
) -> int | None:
    """Show the tree, and give the selected node. That is never a ghost: clicking one selects the leaf above it.

    `test_counts` are the test rows through each node. The path to `lit_node` is opened and lit. The view and the
    selection outlast an edit, or another class of interest or cut-off, while `family` names the same table.
    Without a `height` it takes the `--tree-height` of an element around it.
    """
    tree, view = fitted.tree, _view_of(fitted, family, f"{key}:view")
    view.read_message(fitted)
    lit = None if lit_node is None else int(lit_node)
    view.want(_path_to(tree, lit))  # so that its path stays open when the light moves on
    selected = None if view.selected is None else _nearest_live(tree, view.selected)
    if view.request and view.request[0] != fitted.fingerprint:
        view.want(_path_to(tree, selected))  # An edited tree may not have it among its top nodes.
    wanted = sorted({node for node in map(tree.follow, view.wanted) if node is not None})
    tested = None if test_counts is None else _checksum(test_counts.totals, tree.answer_losses(test_counts))
    if view.request != (request := (fitted.fingerprint, wanted, lit, tested, remarks)):
        view.json = explorer_json(fitted, wanted=wanted, lit=lit, test_counts=test_counts, remarks=remarks)
        view.request = request
    # Components are registered with the running server, which may be newer than this module.
    mount = st.components.v2.component("tree_explorer", js=_SCRIPT, css=_STYLE)
    data = {"key": key, "view": view.id, "tree": view.json, "selected": selected, "height": height}
    data["selections"] = view.selections
    mount(key=key, data=data, height="content", on_view_change=partial(_receive, key, view))
    return selected


def select_node(key: str, path: Path | None) -> None:
    """For a callback. The explorer with this key selects the node at the end of the path, and brings it into view."""
    if view := st.session_state.get(f"{key}:view"):
        view.selected, view.message = path, None
        view.selections += 1
        view.want(path)


def clear_selection(key: str) -> None:
    select_node(key, None)


def _view_of(fitted: FittedTree, family: Hashable, name: str) -> _View:
    settings = fitted.settings.but(edits=(), positive=None, cutoff=None)
    unedited = (family, fitted.target, settings, fitted.tree.stats.totals.item(0))
    if name not in st.session_state or st.session_state[name].unedited != unedited:
        st.session_state[name] = _View(unedited)
    view: _View = st.session_state[name]
    return view


def _checksum(*arrays: np.ndarray) -> int:
    return zlib.crc32(np.array(arrays).tobytes())


def _receive(key: str, view: _View) -> None:
    view.message = st.session_state[key].get("view") or view.message


def _path_to(tree: Tree, node: Any) -> Path | None:
    return tree.branch_numbers(node) if isinstance(node, int) and 0 <= node < len(tree) else None


def _nearest_live(tree: Tree, path: Path) -> int:
    """The node at the end of a path, or the last one on the way to it that an edit has left."""
    nodes = (tree.follow(path[:length]) for length in range(len(path), 0, -1))
    return next((node for node in nodes if node is not None and tree.live[node]), 0)
