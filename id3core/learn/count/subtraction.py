"""Dense sums of large nodes. The largest child of a split is its parent less its siblings, which saves counting it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from id3core.learn.count.column_groups import ColumnGroup
from id3core.learn.count.contributions import Contributions
from id3core.threads import map_in_threads

CELLS_WORTH_KEEPING = 2**18
ROWS_AT_ONCE = 2**17
MOST_SIBLINGS = 8

DenseSums = dict[int, np.ndarray]  # (channels, slots) for each of some column groups, by the group's number


class Lineage(NamedTuple):
    """Where each node of a block stands in the growing tree."""

    nodes: np.ndarray
    origins: np.ndarray  # the split that made it
    parents: np.ndarray
    n_siblings: np.ndarray  # itself included


class LargeNodes:
    """Holds the sums of each large node until its children have used them. Its rows must each count once."""

    def __init__(self, groups: Sequence[ColumnGroup], n_channels: int) -> None:
        self._groups = {number: group for number, group in enumerate(groups) if group.is_narrow}
        n_columns = sum(len(group) for group in self._groups.values())
        table_size = n_channels * sum(group.width for group in self._groups.values())
        self.fewest_rows = max(CELLS_WORTH_KEEPING, table_size) / n_columns if n_columns else np.inf
        self._kept: dict[int, DenseSums] = {}

    def may_be_among(self, lengths: np.ndarray) -> bool:
        """It needs no lineage, which takes a pass over the whole tree."""
        return self.keeps_any or bool(lengths.max() >= self.fewest_rows)

    def are_among(self, lengths: np.ndarray, lineage: Lineage) -> np.ndarray:
        """A mask of the nodes to count here: the large ones, and the few children of one whose sums are kept."""
        has_kept_parent = np.isin(lineage.parents, list(self._kept))
        return (lengths >= self.fewest_rows) | (has_kept_parent & (lineage.n_siblings <= MOST_SIBLINGS))

    def dense_sums(self, contributions: Contributions, lineage: Lineage, may_use_threads: bool) -> DenseSums:
        lengths = contributions.block.lengths
        families = self._whole_families(lengths, lineage)
        largest_children = {family[-1] for family in families}
        to_count = [place for place in range(len(lengths)) if place not in largest_children]
        found = self._counted(contributions, to_count, may_use_threads)
        for *smaller, largest in families:
            parent = self._kept[lineage.parents[largest]]
            found[largest] = {
                number: parent[number] - sum(found[place][number] for place in smaller) for number in self._groups
            }
        for place in (lengths >= self.fewest_rows).nonzero()[0].tolist():
            self._kept[int(lineage.nodes[place])] = found[place]
        return {number: np.hstack([found[place][number] for place in range(len(lengths))]) for number in self._groups}

    @property
    def keeps_any(self) -> bool:
        return bool(self._kept)

    def keep_only(self, parents: np.ndarray) -> None:
        nodes = np.array(list(self._kept))
        self._kept = {node: self._kept[node] for node in nodes[np.isin(nodes, parents)].tolist()}

    def _whole_families(self, lengths: np.ndarray, lineage: Lineage) -> list[list[int]]:
        """The places of siblings that are all in the block and whose parent's sums are kept, the largest last."""
        families = defaultdict(list)
        for place in lengths.argsort(kind="stable").tolist():
            if lineage.parents[place] in self._kept:
                families[lineage.origins[place]].append(place)
        return [family for family in families.values() if len(family) == lineage.n_siblings[family[0]]]

    def _counted(self, contributions: Contributions, places: list[int], may_use_threads: bool) -> dict[int, DenseSums]:
        block = contributions.block
        pieces = [
            (place, slice(start, min(start + ROWS_AT_ONCE, block.ends[place])))
            for place in places
            for start in range(block.starts[place], block.ends[place], ROWS_AT_ONCE)
        ]
        n_rows = len(block.rows) if may_use_threads else 0
        piece_sums = map_in_threads(lambda piece: self._piece_sums(contributions, piece[1]), pieces, n_rows)
        found = {place: dict.fromkeys(self._groups, np.zeros(1, np.intp)) for place in places}
        for (place, _), sums in zip(pieces, piece_sums, strict=True):
            found[place] = {number: found[place][number] + sums[number] for number in self._groups}
        return found

    def _piece_sums(self, contributions: Contributions, piece: slice) -> DenseSums:
        """Of some rows of one node."""
        rows = contributions.block.rows[piece]
        classes = np.zeros(len(rows), np.intp) if contributions.classes is None else contributions.classes[piece]
        layers = [layer if isinstance(layer, int) else layer[piece] for layer in contributions.layers]
        return {
            number: group.cells.add_up_densely(rows, classes, contributions.n_classes, layers).reshape(-1, group.width)
            for number, group in self._groups.items()
        }
