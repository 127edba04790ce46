"""The user's edits to a tree: a split forced at a node, or a node made a leaf."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from id3core.data.examples import Feature
from id3core.errors import DataError
from id3core.learn.count.block import Block
from id3core.learn.grow.by_hand import HandColumn, hand_column
from id3core.learn.grow.expansion import OPEN, Expander, Families
from id3core.settings import Settings
from id3core.tree.tree import Reason, Tree

Path = tuple[int, ...]


def with_edit(settings: Settings, tree: Tree, node: int, column: str | None, **details: Any) -> Settings:
    """`details` are a `cut` or `groups`, and `once`. Earlier edits at or below the node go, since it regrows."""
    path = tree.branch_numbers(node)
    kept = [edit for edit in settings.edits if edit[0][: len(path)] != path]
    return settings.but(edits=[*kept, (path, column, details)])


def protected_nodes(tree: Tree, settings: Settings) -> list[int]:
    """The edited nodes and those above them. No pruning undoes an edit."""
    edited = (tree.follow(wish.path) for wish in settings.wishes)
    return sorted({above for node in edited if node is not None for above in tree.path(node)})


class Steering:
    """Follows the paths of the edits down a growing tree.

    A node above an edit is steered too. It chooses its own split, but nothing may refuse that split.
    """

    def __init__(self, splitter: Expander, features: Sequence[Feature]) -> None:
        self._splitter, self._features = splitter, features
        self._wishes = {wish.path: wish for wish in splitter.search.settings.wishes}
        self._index = {feature.name: index for index, feature in enumerate(features)}
        for wish in self._wishes.values():
            if wish.column is not None and wish.column not in self._index:
                raise DataError(
                    f"A split on {wish.column!r} was forced, but the tree may not use that column. Do not leave it out."
                )
        self._paths = {path[:length] for path in self._wishes for length in range(len(path) + 1)}
        self._path_of: dict[int, Path] = {0: ()} if self._wishes else {}
        self.hand_columns: list[HandColumn] = []  # numbered after the table's columns

    def is_steered(self, nodes: np.ndarray) -> np.ndarray:
        return np.isin(nodes, list(self._path_of)) if self._path_of else np.zeros(len(nodes), bool)

    def wants_leaf(self, node: int) -> bool:
        wish = self._wishes.get(self._path_of[node])
        return wish is not None and wish.column is None

    def families(self, block: Block, depths: np.ndarray) -> Families | None:
        """The split of one steered node."""
        path = self._path_of[int(block.nodes[0])]
        wish, (splitter, column) = self._wishes.get(path), self._splitter_for(path)
        scores, first = splitter.search.score(block), np.zeros(1, np.intp)
        columns = scores.ranked(first + 1)[1] if column is None else first + column
        if not len(columns):
            return None
        if wish is not None and scores.gain[0, columns[0]] == -np.inf:
            how = (
                "at that cut"
                if wish.cut is not None
                else "in those groups"
                if wish.groups
                else "within the limits on leaves"
            )
            raise DataError(f"{wish.column!r} cannot divide the rows of that node {how}. Undo that edit.")
        families = splitter.families(block, depths, scores, first, columns, first, may_refuse=False)
        if splitter is not self._splitter:
            families = replace(families, column=first + len(self._features) + len(self.hand_columns) - 1)
        if wish is not None and wish.once:
            stays = np.array([(*path, child) not in self._paths for child in range(len(families.split))])
            waiting = families.waiting.take(np.flatnonzero(~stays[families.waiting.nodes]))
            reason = np.where(stays & (families.reason == OPEN), np.uint8(Reason.FORCED_LEAF), families.reason)
            families = replace(families, waiting=waiting, reason=reason)
        return families

    def _splitter_for(self, path: Path) -> tuple[Expander, int | None]:
        """What splits the node at this path, and the column that it must use, if any.

        A cut or a grouping of the user's own is a new column with just those values, to which no limit applies.
        """
        wish, search = self._wishes.get(path), self._splitter.search
        if wish is None or wish.column is None:
            return self._splitter, None
        index = self._index[wish.column]
        if not wish.is_exact:
            return self._splitter, index
        self.hand_columns.append(hand := hand_column(wish, index, search.data.coded[index], self._features[index]))
        return Expander(search.on(hand.coded, limits=False), self._splitter.fewest_rows), 0

    def descend(self, families: Families, first_child: int) -> None:
        """Takes note of new nodes, which are numbered from `first_child`."""
        if (path := self._path_of.get(int(families.node[0]))) is not None:
            children = ((first_child + child, (*path, child)) for child in range(len(families.split)))
            self._path_of |= {node: own for node, own in children if own in self._paths}

    def check_all_applied(self, reasons: np.ndarray, split_nodes: np.ndarray) -> None:
        """`reasons` says why each node would be a leaf, and `split_nodes` are those that are not."""
        node_at = {path: node for node, path in self._path_of.items()}
        for path in sorted(self._paths, key=len):
            if path not in node_at:
                raise DataError("An edit names a node that is not in this tree. Remove that edit.")
            if not self.wants_leaf(node := node_at[path]) and node not in split_nodes:
                raise DataError(_why_not(Reason(reasons[node]), self._splitter.search.settings))


def _why_not(reason: Reason, settings: Settings) -> str:
    if reason == Reason.MAX_LEAVES:
        return f"The edits need more than the limit of {settings.max_leaves} leaves. Raise the limit, or undo an edit."
    state = {
        Reason.PURE: "is pure",
        Reason.MAX_DEPTH: "is at the depth limit",
        Reason.MIN_SPLIT: "has too few rows to be split",
    }.get(reason, "no column can divide")
    return f"An edit needs a split at a node that {state}. Remove that edit."
