"""Scoring every column at a block of nodes, choosing one for each, and dividing the rows on it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from id3core.learn.encode import Encoded
from id3core.learn.measures import TIE, impurity_mass, n_log_n
from id3core.learn.splits import Divider
from id3core.learn.tally import LARGEST_DENSE_TABLE, Block, ColumnGroup, Tally, count_sorted
from id3core.settings import Settings
from id3core.tree.routing import ranges

# Columns with few values are counted apart from the rest, as a dense table suits them for longer.
FEW_VALUES = 24
COUNTS_WORTH_BANDS = 20_000  # classes times nodes times columns
STYLES = ("each", "threshold", "groups")


@dataclass(frozen=True)
class Scores:
    """Each array is (nodes, columns). The last two are for gain ratio."""

    gain: np.ndarray  # minus infinity where the column is no candidate
    merit: np.ndarray  # what the choice goes by
    penalty: np.ndarray | None = None
    split_information: np.ndarray | None = None

    def tied_for_best(self) -> np.ndarray:
        return (self.merit >= self.merit.max(axis=1, keepdims=True) - TIE) & (self.merit > -np.inf)

    def choice(self) -> np.ndarray:
        """The leftmost of the best columns at each node, or -1."""
        best = self.tied_for_best()
        return np.where(best.any(axis=1), best.argmax(axis=1), -1)


@dataclass(frozen=True)
class Children:
    """What comes of dividing a block. Children are numbered from 0, in the order of their parents."""

    parent: np.ndarray  # (children,) the node's place in the block
    counts: np.ndarray  # (classes, children)
    spans: np.ndarray  # (3, spans) as in Tree
    rows: np.ndarray  # one child after another


class Search:
    def __init__(self, data: Encoded, settings: Settings, class_weights: np.ndarray | None) -> None:
        self.data, self.settings = data, settings
        self.divider = Divider(settings.criterion, settings.min_leaf, settings.max_leaves, class_weights)
        self.groups = list(_column_groups(data))
        self.style = np.array([STYLES.index(column.style) for column in data.columns])
        self.missing_code = np.array([column.missing_code for column in data.columns])
        self.keeps_gaps = np.array([column.fill is None for column in data.columns])
        self.group_of, self.place_in_group = np.zeros((2, len(data.columns)), np.intp)
        for number, group in enumerate(self.groups):
            self.group_of[group.indexes], self.place_in_group[group.indexes] = number, range(len(group.indexes))

    def block(self, rows: np.ndarray, counts: np.ndarray) -> Block:
        own = np.flatnonzero(rows < self.data.n_own) if self.data.n_extra else None
        return Block(rows, self.data.labels.take(rows), counts, counts.sum(axis=0), own)

    def part_of(self, block: Block, nodes: np.ndarray) -> Block:
        """`nodes` is a mask."""
        return self.block(block.rows[np.repeat(nodes, block.sizes)], block.counts[:, nodes])

    def score(self, block: Block) -> Scores:
        """Work grows with the most classes at any one node, so nodes with many are scored apart from those with few."""
        if len(block.counts) < 8 or block.counts.size * len(self.data.columns) < COUNTS_WORTH_BANDS:
            return self._score_together(block)
        bands = np.ceil(np.log2(np.count_nonzero(block.counts, axis=0)))
        parts = [vars(self._score_together(self.part_of(block, bands == band))) for band in np.unique(bands)]
        place = bands.argsort(kind="stable").argsort()
        filled = [name for name, figures in parts[0].items() if figures is not None]
        return Scores(**{name: np.concatenate([part[name] for part in parts])[place] for name in filled})

    def _score_together(self, block: Block) -> Scores:
        block = self._with_present_classes_only(block)
        weighted = self.divider.weighted(block.counts)
        size = weighted.sum(axis=0)[:, None]
        by_ratio = self.settings.criterion == "gain-ratio"
        mass, size_mass, penalty = np.zeros((3, len(size), len(self.data.columns)))
        for group in self.groups:
            totals = np.repeat(block.counts, len(group.indexes), axis=1)
            division = self.divider.divide(group.style, group.tally(block), totals, detail=by_ratio)
            mass[:, group.indexes] = division.mass.reshape(len(size), -1)
            if division.size_mass is not None:
                size_mass[:, group.indexes] = division.size_mass.reshape(len(size), -1)
            if division.cuts_tried is not None and group.style == "threshold":
                penalty[:, group.indexes] = np.log2(np.maximum(division.cuts_tried, 1)).reshape(len(size), -1)
        gain = (impurity_mass(weighted, self.settings.criterion)[:, None] - mass) / size
        if not by_ratio:
            return Scores(gain, gain)
        penalty /= block.sizes[:, None]
        split_information = (n_log_n(size) - size_mass) / size
        return Scores(gain, _gain_ratios(gain - penalty, split_information), penalty, split_information)

    def _with_present_classes_only(self, block: Block) -> Block:
        """Deep nodes hold few of many classes, and no score depends on which they are."""
        if len(block.counts) < 4 or self.divider.class_weights is not None:
            return block
        present = block.counts > 0
        rank = present.cumsum(axis=0) - 1
        counts = np.zeros((rank.max() + 1, len(block.sizes)), block.counts.dtype)
        counts[rank[present], present.nonzero()[1]] = block.counts[present]
        return replace(block, labels=rank[block.labels, block.node_of_row], counts=counts)

    def divide(self, block: Block, columns: np.ndarray) -> Children:
        """Split each node of the block on its own column."""
        code_bits, row_bits = int(self.missing_code[columns].max()).bit_length(), len(self.data.labels).bit_length()
        keys = ((block.node_of_row << code_bits) + self._codes(block, columns) << row_bits) + block.rows
        keys.sort()
        rows = keys & (1 << row_bits) - 1
        keys >>= row_bits
        slots, counts = count_sorted(keys, self.data.labels.take(rows), self.data.n_classes)
        node, code = slots >> code_bits, slots & (1 << code_bits) - 1
        if not self.style[columns].any():
            return Children(node, counts, np.array([np.arange(len(node)), code, code]), rows)

        own = None if block.own is None else np.add.reduceat(rows < self.data.n_own, keys.searchsorted(slots))
        tally = Tally(counts, node.searchsorted(np.arange(len(columns))), own=own)
        branch = self._branches(tally, code, block.counts, columns)
        n_branches = np.maximum.reduceat(branch, tally.starts) + 1
        child = (n_branches.cumsum() - n_branches)[node] + branch
        order = child.argsort(kind="stable")
        child_counts = np.add.reduceat(counts[:, order], child[order].searchsorted(np.arange(n_branches.sum())), axis=1)
        sizes = counts.sum(axis=0)
        rows = rows.take(ranges((sizes.cumsum() - sizes)[order], sizes[order]))
        spans = self._spans(node, code, child, columns, child_counts.sum(axis=0))
        return Children(np.repeat(np.arange(len(columns)), n_branches), child_counts, spans, rows)

    def _codes(self, block: Block, columns: np.ndarray) -> np.ndarray:
        """Each row's code in the column of its node."""
        codes = np.empty(len(block.rows), np.int32)
        groups, places = self.group_of[columns], self.place_in_group[columns]
        for number in (numbers := set(groups.tolist())):
            group = self.groups[number]
            own = slice(None) if len(numbers) == 1 else np.flatnonzero(np.repeat(groups == number, block.sizes))
            place = np.repeat(places, block.sizes)[own]
            cells = group.cells.matrix.ravel().take(block.rows[own] * np.intp(len(group.indexes)) + place)
            codes[own] = cells - group.cells.offsets.take(place)
        return codes

    def _branches(self, tally: Tally, code: np.ndarray, totals: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """The branch of each entry, found by the same search that scored the column."""
        branch = np.arange(len(code)) - tally.spread(tally.starts)
        styles = self.style[columns]
        for style in set(styles.tolist()) - {STYLES.index("each")}:
            nodes = np.flatnonzero(styles == style)
            lengths = tally.lengths[nodes]
            entries, ends = ranges(tally.starts[nodes], lengths), lengths.cumsum()
            has_gap = code[entries[ends - 1]] == self.missing_code[columns[nodes]]
            own = None if tally.own is None else tally.own.take(entries)
            part = Tally(tally.counts.take(entries, axis=1), ends - lengths, has_gap, own)
            branch[entries] = self.divider.divide(STYLES[style], part, totals[:, nodes], detail=True).branch
        return branch

    def _spans(
        self, node: np.ndarray, code: np.ndarray, child: np.ndarray, columns: np.ndarray, child_sizes: np.ndarray
    ) -> np.ndarray:
        """A category leads to a child only if it was present. A threshold gives every code a side."""
        by_threshold = self.style[columns] == STYLES.index("threshold")
        as_is = ~by_threshold[node]
        spans = [np.array([child[as_is], code[as_is], code[as_is]])]
        nodes = np.flatnonzero(by_threshold)
        if len(nodes):
            first, last = node.searchsorted(nodes), node.searchsorted(nodes, "right") - 1
            lower, missing = child[first], self.missing_code[columns[nodes]]
            upper_entries = np.flatnonzero(child != child[node.searchsorted(node)])
            step = upper_entries[upper_entries.searchsorted(first)]
            only_gaps = code[step] == missing
            # Of the candidate cuts that divide these rows alike, take the middle one.
            cut = np.where(only_gaps, missing - 1, (code[step - 1] + code[step] - 1) // 2)
            spans += [np.array([lower, 0 * cut, cut]), np.array([lower + 1, cut + 1, missing - 1])[:, ~only_gaps]]
            larger = lower + (child_sizes[lower + 1] > child_sizes[lower])
            for_gaps = np.array([np.where(code[last] == missing, child[last], larger), missing, missing])
            spans.append(for_gaps[:, self.keeps_gaps[columns[nodes]]])
        joined = np.concatenate(spans, axis=1)
        parent_of_child = np.empty(len(child_sizes), np.intp)
        parent_of_child[child] = node
        return joined[:, np.lexsort((joined[1], parent_of_child[joined[0]]))]


def _gain_ratios(gain: np.ndarray, split_information: np.ndarray) -> np.ndarray:
    candidate = gain > -np.inf
    average = gain.sum(axis=1, where=candidate) / np.maximum(candidate.sum(axis=1), 1)
    eligible = gain >= average[:, None] - TIE
    return np.divide(gain, split_information, out=np.full(gain.shape, -np.inf), where=eligible)


def _column_groups(data: Encoded) -> Iterator[ColumnGroup]:
    batches: dict[tuple[str, bool], list[list[int]]] = {}
    room: dict[tuple[str, bool], int] = {}
    for index, column in enumerate(data.columns):
        key = (column.style, column.style == "each" and column.n_known_codes > FEW_VALUES)
        if room.get(key, 0) < column.n_known_codes:
            batches.setdefault(key, []).append([])
            room[key] = LARGEST_DENSE_TABLE // 4 // data.n_classes
        batches[key][-1].append(index)
        room[key] -= column.n_known_codes
    for (style, _), batch in batches.items():
        for indexes in batch:
            widths = [data.columns[index].n_known_codes for index in indexes]
            gaps = [data.columns[index].n_known_codes > data.columns[index].missing_code for index in indexes]
            yield ColumnGroup(indexes, style, [data.codes[index] for index in indexes], widths, gaps)
