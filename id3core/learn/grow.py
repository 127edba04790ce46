"""Growing a tree one whole level at a time."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from id3core.errors import DataError
from id3core.learn.encode import Encoded
from id3core.learn.measures import chi_squared
from id3core.learn.search import Search
from id3core.learn.steering import FREE, LEAF, Steering
from id3core.learn.tally import Block
from id3core.limits import MAX_DEPTH
from id3core.progress import Progress
from id3core.settings import Settings
from id3core.threads import map_in_threads
from id3core.tree.tree import Reason, Tree

# A level is worked through in blocks of nodes that need about this many scratch numbers, so that they stay in cache.
BLOCK_SIZE = 2**20


@dataclass
class Level:
    """The nodes at one depth. Those whose reason is SPLIT are still open."""

    first: int  # the number of its first node
    parent: np.ndarray
    counts: np.ndarray  # (classes, nodes)
    reason: np.ndarray
    column: np.ndarray
    spans: np.ndarray


def grow(data: Encoded, settings: Settings, class_weights: np.ndarray | None, progress: Progress | None = None) -> Tree:
    # Once glibc has freed a block this large, it reuses scratch memory instead of paging it in afresh for each array.
    np.empty(16 * BLOCK_SIZE, np.uint8)
    search, steering = Search(data, settings, class_weights), Steering(settings, data.columns)
    counts = np.bincount(data.labels, minlength=data.n_classes)[:, None]
    rows = np.arange(len(data.labels), dtype=np.int32)
    levels = [_new_level(np.full(1, -1), counts, _own_counts(counts, rows, data), np.empty((3, 0)), np.zeros(1, bool))]
    if not data.columns and levels[0].reason[0] == Reason.SPLIT:
        levels[0].reason[0] = Reason.NO_CANDIDATE
    while (levels[-1].reason == Reason.SPLIT).any():
        if limit := _limit_reached(len(levels) - 1, settings):
            levels[-1].reason[levels[-1].reason == Reason.SPLIT] = limit
            break
        level, rows = _next_level(search, steering, levels[-1], rows)
        levels.append(level)
        if progress:
            progress(1 - len(rows) / len(data.labels) * 0.93 ** len(levels))
    steering.check_all_applied()
    return Tree(
        parent=np.concatenate([level.parent for level in levels]),
        column=np.concatenate([level.column for level in levels]),
        counts=np.concatenate([level.counts for level in levels], axis=1).T,
        reason=np.concatenate([level.reason for level in levels]),
        spans=np.concatenate([level.spans for level in levels], axis=1),
        class_weights=class_weights,
    )


def _limit_reached(depth: int, settings: Settings) -> Reason | None:
    if depth in (settings.max_depth, MAX_DEPTH):
        return Reason.MAX_DEPTH
    return Reason.MAX_LEAVES if depth + 1 == settings.max_leaves else None


def _new_level(parent: np.ndarray, counts: np.ndarray, own: np.ndarray, spans: np.ndarray, ghost: np.ndarray) -> Level:
    reason = np.where(ghost, np.uint8(Reason.NOT_GROWN), np.uint8(Reason.SPLIT))
    reason[own.max(axis=0) == own.sum(axis=0)] = Reason.PURE
    column = np.full(len(parent), -1, np.int32)
    return Level(0, parent.astype(np.int32), counts.astype(np.int32), reason, column, spans.astype(np.int32))


def _own_counts(counts: np.ndarray, rows: np.ndarray, data: Encoded) -> np.ndarray:
    """(classes, nodes) without extra rows. Those help to choose a split, but are no evidence that one is needed."""
    if not data.n_extra:
        return counts
    own = np.flatnonzero(rows < data.n_own)
    nodes = counts.sum(axis=0).cumsum().searchsorted(own, "right")
    keys = data.labels.take(rows.take(own)) * np.intp(counts.shape[1]) + nodes
    return np.bincount(keys, minlength=counts.size).reshape(counts.shape)


def _next_level(search: Search, steering: Steering, level: Level, rows: np.ndarray) -> tuple[Level, np.ndarray]:
    """Decides the level's open nodes, whose rows are given. Returns their children, and the rows of the open ones."""
    nodes = np.flatnonzero(level.reason == Reason.SPLIT)
    counts = level.counts.take(nodes, axis=1).astype(np.intp)
    sizes = counts.sum(axis=0)
    row_starts = np.append(0, sizes.cumsum())

    def work(bounds: tuple[int, int]) -> tuple[Level, np.ndarray]:
        start, stop = bounds
        block = search.block(rows[row_starts[start] : row_starts[stop]], counts[:, start:stop])
        return _split_block(search, steering, level, nodes[start:stop], block)

    parts = map_in_threads(work, _block_bounds(search, sizes), len(rows))
    first = level.first + len(level.parent)
    number = first
    for part, _ in parts:
        part.spans[0] += number
        number += len(part.parent)
    joined = {
        name: np.concatenate([getattr(part, name) for part, _ in parts], axis=-1)
        for name in ("parent", "counts", "reason", "column", "spans")
    }
    steering.descend(first, joined["parent"])
    return Level(first, **joined), np.concatenate([open_rows for _, open_rows in parts])


def _block_bounds(search: Search, sizes: np.ndarray) -> list[tuple[int, int]]:
    cells = sizes * len(search.data.columns)
    entries = np.minimum(cells, sum(group.cells.width for group in search.groups))
    n_classes = search.data.n_classes
    needs = cells + entries * (np.minimum(sizes, n_classes) // 2 + 4) + sizes * n_classes // 8
    block_of_node = (needs.cumsum() - 1) // BLOCK_SIZE
    starts = np.flatnonzero(block_of_node[1:] != block_of_node[:-1]) + 1
    return list(pairwise([0, *starts.tolist(), len(sizes)]))


def _split_block(
    search: Search, steering: Steering, level: Level, nodes: np.ndarray, block: Block
) -> tuple[Level, np.ndarray]:
    scores = search.score(block)
    columns = scores.choice()
    level.reason[nodes[columns < 0]] = Reason.NO_CANDIDATE
    steered = steering.wishes(level.first + nodes)
    for place, wish in steered.items():
        if wish == LEAF:
            columns[place], level.reason[nodes[place]] = -1, Reason.FORCED_LEAF
        elif wish != FREE:
            if scores.gain[place, wish] == -np.inf:
                name = search.data.columns[wish].name
                raise DataError(f"{name!r} cannot divide the rows of that node. Force another column.")
            columns[place] = wish
    level.column[nodes] = columns

    splits = columns >= 0
    if not splits.any():
        none = block.counts[:, :0]
        return _new_level(nodes[:0], none, none, np.empty((3, 0)), splits[:0]), block.rows[:0]
    if not splits.all():
        block = search.part_of(block, splits)
    children = search.divide(block, columns[splits])
    own = _own_counts(children.counts, children.rows, search.data)
    refused = np.zeros(len(nodes), bool)
    if search.settings.pre_prune:
        refused[splits] = _not_significant(own, children.parent, search.settings.significance)
        refused[list(steered)] = False
        level.reason[nodes[refused]] = Reason.PRE_PRUNED
    parent = np.flatnonzero(splits)[children.parent]
    below = _new_level(level.first + nodes[parent], children.counts, own, children.spans, refused[parent])
    still_open = np.repeat(below.reason == Reason.SPLIT, children.counts.sum(axis=0))
    return below, children.rows.compress(still_open).astype(np.int32)


def _not_significant(counts: np.ndarray, parent: np.ndarray, significance: float) -> np.ndarray:
    return chi_squared(counts, parent.searchsorted(np.arange(parent[-1] + 1))).p > significance
