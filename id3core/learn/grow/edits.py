"""The user's edits to a tree: a split forced at a node, or a node made a leaf."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from id3core.data.examples import Feature
from id3core.errors import DataError
from id3core.learn.count.block import Block
from id3core.learn.grow.by_hand import HandColumn, hand_column
from id3core.learn.grow.expansion import OPEN, Expander, Expansion
from id3core.settings import Settings
from id3core.settings.edits import Wish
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


class Edits:
    """Follows the paths of the edits down a growing tree.

    A node above an edit chooses its own split, but nothing may refuse that split.
    """

    def __init__(self, expander: Expander, features: Sequence[Feature]) -> None:
        self._expander = expander
        self._features = features
        self._wishes = {wish.path: wish for wish in expander.splitter.settings.wishes}
        self._column_index = {feature.name: index for index, feature in enumerate(features)}
        for wish in self._wishes.values():
            if wish.column is not None and wish.column not in self._column_index:
                raise DataError(
                    f"A split on {wish.column!r} was forced, but the tree may not use that column. Do not leave it out."
                )
        self._paths = {path[:length] for path in self._wishes for length in range(len(path) + 1)}
        self._path_of: dict[int, Path] = {0: ()} if self._wishes else {}
        self.hand_columns: list[HandColumn] = []  # numbered after the table's columns

    def lead_through(self, nodes: np.ndarray) -> np.ndarray:
        """A mask of the nodes that are edited, or are above an edit."""
        return np.isin(nodes, list(self._path_of)) if self._path_of else np.zeros(len(nodes), bool)

    def make_a_leaf_of(self, node: int) -> bool:
        wish = self._wishes.get(self._path_of[node])
        return wish is not None and wish.column is None

    def expansion(self, block: Block, node: int, depth: int) -> Expansion | None:
        """The split of one node that the edits lead through."""
        wish = self._wishes.get(self._path_of[node])
        if wish is None:
            return self._expanded(self._expander, block, node, depth, None, None)
        index = self._column_index[str(wish.column)]
        if wish.is_exact:
            expansion = self._expanded_by_hand(block, node, depth, wish, index)
        else:
            expansion = self._expanded(self._expander, block, node, depth, wish, index)
        return self._with_children_as_leaves(expansion, wish.path) if expansion and wish.once else expansion

    def _expanded(
        self, expander: Expander, block: Block, node: int, depth: int, wish: Wish | None, column: int | None
    ) -> Expansion | None:
        """Without a `column`, the best is taken."""
        scores = expander.splitter.score(block)
        places, columns = scores.best_columns() if column is None else (np.array([0]), np.array([column]))
        if not len(places):
            return None
        if wish is not None and scores.gain[0, column] == -np.inf:
            raise DataError(f"{wish.column!r} cannot divide the rows of that node {_how(wish)}. Undo that edit.")
        nodes, depths, ranks = np.array([node]), np.array([depth]), np.array([0])
        return expander.by_columns(block, nodes, depths, scores, places, columns, ranks, may_refuse=False)

    def _expanded_by_hand(self, block: Block, node: int, depth: int, wish: Wish, index: int) -> Expansion | None:
        """A cut or a grouping of the user's own is a new column with just those values, to which no limit applies."""
        splitter = self._expander.splitter
        hand = hand_column(wish, index, splitter.data.coded[index], self._features[index])
        column = len(self._features) + len(self.hand_columns)
        self.hand_columns.append(hand)
        expander = Expander(splitter.on(hand.coded, limits=False), self._expander.fewest_rows)
        expansion = self._expanded(expander, block, node, depth, wish, 0)
        return expansion and replace(expansion, column=np.array([column]))

    def _with_children_as_leaves(self, expansion: Expansion, path: Path) -> Expansion:
        """But for those that have edits of their own."""
        reason = expansion.reason.copy()
        for child in range(len(reason)):
            if reason[child] == OPEN and (*path, child) not in self._paths:
                reason[child] = Reason.FORCED_LEAF
        return replace(expansion, reason=reason)

    def follow(self, expansion: Expansion, first_child: int) -> None:
        """Takes note of new nodes, which are numbered from `first_child`."""
        path = self._path_of.get(expansion.node.item(0))
        if path is None:
            return
        for child in range(len(expansion.reason)):
            if (*path, child) in self._paths:
                self._path_of[first_child + child] = (*path, child)

    def check_all_applied(self, reasons: np.ndarray, split_nodes: np.ndarray) -> None:
        """`reasons` says why each node would be a leaf, and `split_nodes` are those that are not."""
        node_at = {path: node for node, path in self._path_of.items()}
        for path in sorted(self._paths, key=len):
            if path not in node_at:
                raise DataError("An edit names a node that is not in this tree. Remove that edit.")
            node = node_at[path]
            if not self.make_a_leaf_of(node) and node not in split_nodes:
                raise DataError(_why_not(Reason(reasons[node]), self._expander.splitter.settings))


def _how(wish: Wish) -> str:
    if wish.cut is not None:
        return "at that cut"
    return "in those groups" if wish.groups else "within the limits on leaves"


def _why_not(reason: Reason, settings: Settings) -> str:
    if reason == Reason.MAX_LEAVES:
        return f"The edits need more than the limit of {settings.max_leaves} leaves. Raise the limit, or undo an edit."
    state = {
        Reason.PURE: "is pure",
        Reason.MAX_DEPTH: "is at the depth limit",
        Reason.MIN_SPLIT: "has too few rows to be split",
    }.get(reason, "no column can divide")
    return f"An edit needs a split at a node that {state}. Remove that edit."
