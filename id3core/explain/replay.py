"""Finding the rows behind a node again, by carrying out the splits above it as growth did."""

from typing import Any

import numpy as np

from id3core.data.examples import examples_from
from id3core.errors import DataError
from id3core.learn.column_split import ColumnSplit
from id3core.learn.count.block import Block
from id3core.learn.fit import route_examples
from id3core.learn.grow.by_hand import hand_column
from id3core.learn.split.splitter import Splitter
from id3core.learn.training_rows import prepare
from id3core.tree.fitted import FittedTree

ONLY = np.zeros(1, np.intp)
OTHER_ROWS = "These are not the rows that the tree was trained on. Pass the training table."


class Replay:
    def __init__(self, model: FittedTree, table: Any) -> None:
        self._model, self._wishes = model, {wish.path: wish for wish in model.settings.wishes}
        settings = model.settings.but(features=[column.name for column in model.columns])
        examples = examples_from(table, model.target, settings, check=False)
        n_rows = len(examples) if examples.weights is None else examples.weights.sum()
        if len(examples.classes) != len(model.classes) or any(
            feature.kind != column.kind for feature, column in zip(examples.features, model.columns, strict=True)
        ):
            raise DataError(OTHER_ROWS)
        grew_on_all = bool(np.isclose(n_rows, model.tree.counts.totals[0]))
        self.prepared = prepare(examples, settings, has_validation=grew_on_all)
        self.splitter = self.prepared.splitter(settings)
        self._splitters: dict[int, Splitter] = {}
        # The children of each node on the last path asked for. Neighbouring nodes share most of theirs.
        self._root, self._last_path = self.prepared.roots([self.prepared.growing]), dict[int, Block]()
        self._check(self._root, 0)
        if settings.missing != "share":
            self._check_every_node()

    def block_at(self, node: int) -> Block:
        tree, block, found = self._model.tree, self._root, {}
        for parent, number in zip(tree.path(node), tree.branch_numbers(node), strict=False):
            found[parent] = self._last_path.get(parent) or self._children(parent, block)
            if len(found[parent]) != len(tree.children(parent)):
                raise DataError(OTHER_ROWS)
            block = found[parent].take(ONLY + number)
        self._last_path = found or self._last_path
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

    def _children(self, node: int, block: Block) -> Block:
        split = self.split(node, int(self._model.tree.column[node]), block)
        if not split.can_divide:
            raise DataError(OTHER_ROWS)
        return split.children().block

    def _check(self, block: Block, node: int) -> None:
        if not np.allclose(block.counts(self.splitter.data.is_own)[0], self._model.tree.counts[node]):
            raise DataError(OTHER_ROWS)

    def _check_every_node(self) -> None:
        examples, (rows, weights), counts = self.prepared.examples, self.prepared.growing, self._model.tree.counts
        own = rows < len(examples)
        stops, rows = route_examples(self._model.uncut(), examples), rows[own]
        found = self._model.tree.counted(stops[rows], examples.labels[rows], None if weights is None else weights[own])
        if not (np.array_equal(found.classes, counts.classes) and np.allclose(found.amounts, counts.amounts)):
            raise DataError(OTHER_ROWS)
