"""Finding the rows behind a node again, by carrying out the splits above it as growth did."""

from typing import Any

import numpy as np

from id3core.data.examples import Examples, examples_from
from id3core.errors import DataError
from id3core.explain.row_groups import stats_in
from id3core.learn.column_split import ColumnSplit
from id3core.learn.count.block import Block
from id3core.learn.fit import route_examples
from id3core.learn.grow.by_hand import hand_column
from id3core.learn.grow.partition import SharedRows
from id3core.learn.split.splitter import Splitter
from id3core.learn.training_rows import prepare
from id3core.settings import Settings
from id3core.tree.counts import NodeCounts
from id3core.tree.fitted import FittedTree
from id3core.tree.moments import NodeMoments
from id3core.tree.tree import NodeStats

ONLY = np.zeros(1, np.intp)
OTHER_ROWS = "These are not the rows that the tree was trained on. Pass the training table."


class Replay:
    def __init__(self, model: FittedTree, table: Any) -> None:
        self._model = model
        self._wishes = {wish.path: wish for wish in model.settings.wishes}
        settings, examples = training_examples(model, table)
        n_rows = len(examples) if examples.weights is None else examples.weights.sum()
        grew_on_all = bool(np.isclose(n_rows, model.tree.stats.totals[0]))
        self.prepared = prepare(examples, settings, has_validation=grew_on_all)
        self.splitter = self.prepared.splitter(settings)
        self._splitters: dict[int, Splitter] = {}
        self._root = self.prepared.roots([self.prepared.growing])
        # The children of each node on the last path asked for. Neighbouring nodes share most of theirs.
        self._last_path: dict[int, Block | SharedRows] = {}
        self._check(self._root, 0)
        if settings.missing != "share":
            self._check_every_node()

    def block_at(self, node: int) -> Block:
        tree, block = self._model.tree, self._root
        path: dict[int, Block | SharedRows] = {}
        for parent, number in zip(tree.path(node), tree.branch_numbers(node), strict=False):
            path[parent] = self._last_path.get(parent) or self._children(parent, block)
            if len(path[parent]) != len(tree.children(parent)):
                raise DataError(OTHER_ROWS)
            block = path[parent].take(ONLY + number)
        self._last_path = path or self._last_path
        self._check(block, node)
        return block

    def split(self, node: int, column: int, block: Block) -> ColumnSplit:
        """With the user's own cut or groups, if an edit gives them for that column there."""
        wish, coded = self._wishes.get(self._model.tree.branch_numbers(node)), self.splitter.data.coded[column]
        if wish and wish.column == coded.column.name and wish.is_exact:
            hand = hand_column(wish, column, coded, self.prepared.examples.features[column])
            return ColumnSplit(self.splitter.on(hand.coded, limits=False), block, hand)
        if column not in self._splitters:
            self._splitters[column] = self.splitter.on(coded)
        return ColumnSplit(self._splitters[column], block)

    def _children(self, node: int, block: Block) -> Block | SharedRows:
        split = self.split(node, int(self._model.tree.column[node]), block)
        if not split.can_divide:
            raise DataError(OTHER_ROWS)
        return split.children().rows

    def _check(self, block: Block, node: int) -> None:
        found = stats_in(block, self.splitter, self.splitter.data.is_own)
        if not _are_same(found, self._model.tree.stats.take(ONLY + node)):
            raise DataError(OTHER_ROWS)

    def _check_every_node(self) -> None:
        tree, examples = self._model.tree, self.prepared.examples
        rows, weights = self.prepared.growing
        is_own = rows < len(examples)
        rows, weights = rows[is_own], None if weights is None else weights[is_own]
        stops = route_examples(self._model.uncut(), examples)
        if not _are_same(tree.tallied(stops[rows], examples.labels[rows], weights), tree.stats):
            raise DataError(OTHER_ROWS)


def training_examples(model: FittedTree, table: Any) -> tuple[Settings, Examples]:
    """The table as training read it, and the settings that read it so."""
    names = [column.name for column in model.columns]
    settings = model.settings.but(features=names, target_kind=model.target_kind)
    examples = examples_from(table, model.target, settings, check=False)
    kinds = [feature.kind for feature in examples.features]
    if len(examples.classes) != len(model.classes) or kinds != [column.kind for column in model.columns]:
        raise DataError(OTHER_ROWS)
    return settings, examples


def _are_same(found: NodeStats, kept: NodeStats) -> bool:
    if isinstance(found, NodeCounts) and isinstance(kept, NodeCounts):
        return np.array_equal(found.classes, kept.classes) and np.allclose(found.amounts, kept.amounts)
    assert isinstance(found, NodeMoments) and isinstance(kept, NodeMoments)
    # Means far from zero are told apart by their spread, and not by their size.
    slack = 1e-6 * kept.deviations + 1e-12 * np.abs(kept.means)
    return np.allclose(found.totals, kept.totals) and bool((np.abs(found.means - kept.means) <= slack).all())
