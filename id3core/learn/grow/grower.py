"""One round of growth: expanding many waiting nodes at a time."""

from functools import partial
from typing import NamedTuple

import numpy as np

from id3core.learn.count.block import Block
from id3core.learn.count.subtraction import LargeNodes
from id3core.learn.grow import scheduling
from id3core.learn.grow.edits import Edits
from id3core.learn.grow.expansion import OPEN, Expander, Expansion
from id3core.learn.grow.frontier import Batch, Frontier, block_of
from id3core.learn.grow.growing_tree import GrowingTree
from id3core.progress import Heartbeat
from id3core.threads import map_in_threads
from id3core.tree.tree import Reason

ROWS_IN_A_ROUND = 2**20  # or all of the roots' rows, if they are more
LEFT_AFTER_A_ROUND = 0.93  # of the work, as a guess for the progress bar


class Task(NamedTuple):
    """Nodes of a round to expand together."""

    places: np.ndarray | None  # None for all
    are_large: bool = False


class Grower:
    """Expanding a node finds its split and makes its children, which then wait to be expanded in turn."""

    def __init__(self, expander: Expander, edits: Edits, roots: Block, heartbeat: Heartbeat) -> None:
        self._expander = expander
        self._splitter = expander.splitter
        self._heartbeat = heartbeat
        self.settings = self._splitter.settings
        self.target = self._splitter.data.target
        self.edits = edits

        is_own = self._splitter.data.is_own
        all_stats = self.target.stats(roots)
        own_stats = all_stats if is_own is None else self.target.stats(roots, is_own)
        self.tree = GrowingTree(own_stats, all_stats, expander.reasons(own_stats, np.zeros(len(roots), np.intp)))
        self._channels_used = self.target.channels_used(all_stats)  # by node

        self._n_rows = len(roots.rows)
        self._n_rounds = 0
        self._frontier = Frontier(max(self._n_rows, ROWS_IN_A_ROUND))
        self._frontier.add(roots, (self.tree.reason == OPEN).nonzero()[0], first_node=0)

        self._large_nodes = LargeNodes(self._splitter.groups, self.target.n_channels)
        # Subtracting fractions would leave crumbs where there should be nothing.
        has_fractions = roots.weights is not None or self._splitter.class_weights is not None
        self._can_count_ahead = not (has_fractions or self._splitter.sets_gaps_aside)

    def expand_all(self) -> None:
        while batches := self._frontier.pop():
            self._expand(batches)

    def expand_below(self, splits: np.ndarray) -> bool:
        """Expands any roots and children of these splits that are waiting, and says whether there were some."""
        is_wanted = np.zeros(self.tree.n_splits + 1, bool)
        is_wanted[splits] = True
        is_wanted[-1] = True  # the origin of a root
        is_wanted_node = is_wanted.take(self.tree.origin)
        if batches := self._frontier.pop(is_wanted_node):
            self._expand(batches)
        return bool(batches)

    def _expand(self, batches: list[Batch]) -> None:
        nodes = np.concatenate([batch.nodes for batch in batches])
        lengths = np.concatenate([batch.rows.lengths.take(batch.places) for batch in batches])
        self.tree.reason[nodes] = Reason.NO_CANDIDATE

        is_edited = self.edits.lead_through(nodes)
        found = [self._expand_edited(batches, nodes, place) for place in is_edited.nonzero()[0].tolist()]
        tasks = self._tasks(nodes, lengths, is_edited)
        expand = partial(self._expand_best, batches, nodes, alone=len(tasks) == 1)
        found += map_in_threads(expand, tasks, int(lengths.sum()), self._heartbeat)
        self._record([expansion for expansion in found if expansion is not None])

        self._n_rounds += 1
        if self._heartbeat.is_heard:
            rows_left = min(self._frontier.n_rows() / self._n_rows, 1)
            self._heartbeat.report(1 - rows_left * LEFT_AFTER_A_ROUND**self._n_rounds)

    def _tasks(self, nodes: np.ndarray, lengths: np.ndarray, is_edited: np.ndarray) -> list[Task]:
        """For all but the edited nodes."""
        groups, n_channels = self._splitter.groups, self.target.n_channels
        has_large_nodes = self._can_count_ahead and self._large_nodes.may_be_among(lengths)
        is_simple = not (has_large_nodes or is_edited.any())
        if is_simple and scheduling.fits_one_block(int(lengths.sum()), max(map(len, groups)), n_channels):
            return [Task(None)]

        tasks = []
        is_small = ~is_edited
        if has_large_nodes:
            lineage = self.tree.lineage(nodes)
            can_subtract = self.target.can_subtract(self.tree.stats()[1].take(nodes), self._splitter.needs)
            large = (self._large_nodes.are_among(lengths, lineage) & can_subtract & ~is_edited).nonzero()[0]
            is_small[large] = False
            blocks = scheduling.blocks_of_large_nodes(lengths[large], lineage.origins[large], groups, n_channels)
            tasks += [Task(large.take(places), are_large=True) for places in blocks]
        small = is_small.nonzero()[0]
        channels_used = self._channels_used.take(nodes.take(small))
        blocks = scheduling.blocks_of_small_nodes(lengths.take(small), channels_used, groups, n_channels)
        return tasks + [Task(small.take(places)) for places in blocks]

    def _expand_best(self, batches: list[Batch], nodes: np.ndarray, task: Task, alone: bool) -> Expansion | None:
        block = block_of(batches, task.places)
        nodes = nodes if task.places is None else nodes.take(task.places)
        count_ahead = None
        if task.are_large:
            count_ahead = partial(self._large_nodes.dense_sums, lineage=self.tree.lineage(nodes), may_use_threads=alone)
        scores = self._splitter.score(block, alone, count_ahead=count_ahead)
        return self._expander.by_best_columns(block, nodes, self.tree.depth.take(nodes), scores)

    def _expand_edited(self, batches: list[Batch], nodes: np.ndarray, place: int) -> Expansion | None:
        node = int(nodes[place])
        if self.edits.make_a_leaf_of(node):
            self.tree.reason[node] = Reason.FORCED_LEAF
            return None
        return self.edits.expansion(block_of(batches, np.array([place])), node, int(self.tree.depth[node]))

    def _record(self, expansions: list[Expansion]) -> None:
        for expansion, first_node in zip(expansions, self.tree.add(expansions), strict=True):
            self._frontier.add(expansion.children.rows, expansion.open_children(), first_node)
            self.edits.follow(expansion, first_node)
        channels_used = [self.target.channels_used(expansion.all_stats) for expansion in expansions]
        self._channels_used = np.concatenate([self._channels_used, *channels_used])
        if self._large_nodes.keeps_any:
            self._large_nodes.keep_only(self.tree.lineage(self._frontier.nodes()).parents)
