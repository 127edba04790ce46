"""Finding the rows behind a node again, by carrying out the splits above it as growth did."""

from typing import Any

import numpy as np

from id3core.data.examples import examples_from
from id3core.errors import DataError
from id3core.learn.block import Block
from id3core.learn.by_hand import HandColumn, hand_column
from id3core.learn.fit import route_examples
from id3core.learn.partition import Children, Partitioner
from id3core.learn.search import Scores, Search
from id3core.learn.training_rows import prepare
from id3core.tree.fitted import FittedTree

ONLY = np.zeros(1, np.intp)
OTHER_ROWS = "These are not the rows that the tree was trained on. Pass the training table."


class OneSplit:
    """One column's best division of one node."""

    def __init__(self, search: Search, block: Block, hand: HandColumn | None = None) -> None:
        self.search, self.block, self.hand = search, block, hand
        self.coded = search.data.coded[0]
        self.scores: Scores = search.score(block, compact=False)
        self.tally = self.scores.tallies[0].take(ONLY)

    def children(self) -> Children:
        if self.scores.gain[0, 0] == -np.inf:
            raise DataError(OTHER_ROWS)
        return Partitioner(self.search).children(self.block, self.scores, ONLY, ONLY)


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
        self.search = self.prepared.splitter(settings).search
        self._searches: dict[int, Search] = {}
        # The children of each node on the last path asked for. Neighbouring nodes share most of theirs.
        self._root, self._last_path = self.prepared.roots([self.prepared.growing]), dict[int, Block]()
        self._check(self._root, 0)
        if settings.missing != "share":
            self._check_every_node()

    def block_at(self, node: int) -> Block:
        tree, block, found = self._model.tree, self._root, {}
        for parent, number in zip(tree.path(node), tree.branch_numbers(node), strict=False):
            known = self._last_path.get(parent)
            found[parent] = known or self.split(parent, int(tree.column[parent]), block).children().block
            if len(found[parent]) != len(tree.children(parent)):
                raise DataError(OTHER_ROWS)
            block = found[parent].take(ONLY + number)
        self._last_path = found or self._last_path
        self._check(block, node)
        return block

    def split(self, node: int, column: int, block: Block) -> OneSplit:
        """With the user's own cut or groups, if an edit gives them for that column there."""
        wish, coded = self._wishes.get(self._model.tree.branch_numbers(node)), self.search.data.coded[column]
        if wish and wish.column == coded.column.name and wish.is_exact:
            hand = hand_column(wish, column, coded, self.prepared.examples.features[column])
            return OneSplit(self.search.on(hand.coded, limits=False), block, hand)
        if column not in self._searches:
            self._searches[column] = self.search.on(coded)
        return OneSplit(self._searches[column], block)

    def _check(self, block: Block, node: int) -> None:
        if not np.allclose(block.counts(self.search.data.evidence)[0], self._model.tree.counts[node]):
            raise DataError(OTHER_ROWS)

    def _check_every_node(self) -> None:
        examples, (rows, weights), counts = self.prepared.examples, self.prepared.growing, self._model.tree.counts
        own = rows < len(examples)
        stops, rows = route_examples(self._model.uncut(), examples), rows[own]
        found = self._model.tree.counted(stops[rows], examples.labels[rows], None if weights is None else weights[own])
        if not (np.array_equal(found.classes, counts.classes) and np.allclose(found.amounts, counts.amounts)):
            raise DataError(OTHER_ROWS)
