"""Counting large nodes ahead of their search: on all threads, and the largest child of each split by subtraction."""

from collections import defaultdict

import numpy as np

from id3core.learn.count.block import Block
from id3core.learn.split.splitter import Splitter, Tables
from id3core.threads import map_in_threads

CELLS_WORTH_KEEPING = 2**18
ROWS_AT_ONCE = 2**17
MOST_SIBLINGS = 8


class LargeNodes:
    """Holds the dense (classes, width) counts of each large node until its children have used them."""

    def __init__(self, search: Splitter) -> None:
        self._n_classes = search.data.n_classes
        # Subtracting fractions would leave crumbs where there should be nothing.
        self._groups = dict(enumerate(search.groups)) if search.class_weights is None else {}
        self._groups = {number: group for number, group in self._groups.items() if group.is_narrow}
        n_columns = sum(len(group.indexes) for group in self._groups.values())
        table_size = self._n_classes * sum(group.width for group in self._groups.values())
        self._fewest_rows = max(CELLS_WORTH_KEEPING, table_size) / n_columns if n_columns else np.inf
        self._tables: dict[int, Tables] = {}

    def count(self, block: Block, splits: np.ndarray, parents: np.ndarray, n_siblings: np.ndarray) -> np.ndarray:
        """Counts the nodes that are worth it, and returns a mask of them. The arrays describe each node's origin."""
        worth = (block.sizes >= self._fewest_rows) & (block.weights is None)
        if not (self._tables or worth.any()) or block.weights is not None:
            return worth
        families = defaultdict(list)
        for place in np.flatnonzero(np.isin(parents, list(self._tables)) & (n_siblings <= MOST_SIBLINGS)).tolist():
            families[splits[place]].append(place)
        whole = [sorted(own, key=block.sizes.item) for own in families.values() if len(own) == n_siblings[own[0]]]
        worth[[place for own in whole for place in own]] = True
        direct = sorted(set(np.flatnonzero(worth).tolist()) - {own[-1] for own in whole})
        counted = self._counted(block, direct)
        for *smaller, largest in whole:
            counted[largest] = {
                number: table - sum(counted[place][number] for place in smaller)
                for number, table in self._tables[parents[largest]].items()
            }
        self._tables |= {int(block.nodes[place]): tables for place, tables in counted.items()}
        return worth

    def stacked(self, block: Block) -> Tables:
        """(classes, nodes, width) for each group. The counts of a node too small to hand them on are then dropped."""
        nodes = block.nodes.tolist()
        tables = {number: np.stack([self._tables[node][number] for node in nodes], axis=1) for number in self._groups}
        for node in block.nodes[block.sizes < self._fewest_rows].tolist():
            del self._tables[node]
        return tables

    def keep_only(self, parents: np.ndarray) -> None:
        if self._tables:
            nodes = np.array(list(self._tables))
            self._tables = {node: self._tables[node] for node in nodes[np.isin(nodes, parents)].tolist()}

    def _counted(self, block: Block, places: list[int]) -> dict[int, dict[int, np.ndarray]]:
        def count(piece: tuple[int, np.ndarray, np.ndarray]) -> dict[int, np.ndarray]:
            _, rows, labels = piece
            labels = labels.astype(np.intp)
            return {at: group.count_densely(rows, labels, self._n_classes, None) for at, group in self._groups.items()}

        pieces, runs = [], block.runs
        for place in places:
            own = slice(runs.starts[place], runs.starts[place + 1])
            rows, labels = block.rows[block.bounds[place] :], runs.classes[own].repeat(runs.amounts[own])
            for start in range(0, len(labels), ROWS_AT_ONCE):
                some = labels[start : start + ROWS_AT_ONCE]
                pieces.append((place, rows[start : start + len(some)], some))
        counted: dict[int, dict[int, np.ndarray]] = {}
        n_rows = sum(len(rows) for _, rows, _ in pieces)
        for (place, _, _), tables in zip(pieces, map_in_threads(count, pieces, n_rows), strict=True):
            counted[place] = {at: table + counted.get(place, {}).get(at, 0) for at, table in tables.items()}
        return counted
