"""The user's edits to a tree: a column forced at a node, or a node made a leaf."""

from collections.abc import Sequence

import numpy as np

from id3core.data.columns import Column
from id3core.errors import DataError
from id3core.settings import Settings
from id3core.tree.tree import Tree

LEAF = -1
FREE = -2  # above an edit: it chooses its own column, but pruning must leave it standing


def with_edit(settings: Settings, tree: Tree, node: int, column: str | None) -> Settings:
    """Earlier edits at or below the node go, since its subtree regrows."""
    path = tree.branch_numbers(node)
    kept = [edit for edit in settings.edits if edit[0][: len(path)] != path]
    return settings.but(edits=[*kept, (path, column)])


def protected_nodes(tree: Tree, settings: Settings) -> list[int]:
    """The edited nodes and those above them. No pruning undoes an edit."""
    edited = (tree.follow(path) for path, _ in settings.edits)
    return sorted({above for node in edited if node is not None for above in tree.path(node)})


class Steering:
    """Follows the paths of the edits down a growing tree."""

    def __init__(self, settings: Settings, columns: Sequence[Column]) -> None:
        index = {column.name: number for number, column in enumerate(columns)}
        self._wishes = {path[:length]: FREE for path, _ in settings.edits for length in range(len(path))}
        for path, name in settings.edits:
            if name is not None and name not in index:
                raise DataError(f"A split on {name!r} was forced, but it is not among the features. Add it to them.")
            self._wishes[path] = LEAF if name is None else index[name]
        self._path_of: dict[int, tuple[int, ...]] = {0: ()} if self._wishes else {}
        self._waiting = set(self._wishes)

    def wishes(self, nodes: np.ndarray) -> dict[int, int]:
        """By place in the sorted `nodes`: a column's index, LEAF or FREE."""
        found = {}
        for node, path in self._path_of.items():
            place = int(nodes.searchsorted(node))
            if place < len(nodes) and nodes[place] == node:
                found[place] = self._wishes[path]
                self._waiting.discard(path)
        return found

    def descend(self, first: int, parents: np.ndarray) -> None:
        """Move on to the level that starts at node `first`."""
        self._path_of = {
            first + int(child): (*path, number)
            for node, path in self._path_of.items()
            for number, child in enumerate(np.flatnonzero(parents == node))
            if (*path, number) in self._wishes
        }

    def check_all_applied(self) -> None:
        if self._waiting:
            raise DataError(
                "An edit names a node that is pure, is at the depth limit, or is not in this tree. Remove that edit."
            )
