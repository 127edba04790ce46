"""The best subtree with a limited number of leaves, where the nodes near the top have several splits to choose from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import inf
from typing import Any, NamedTuple

import numpy as np

from id3core.learn.coded import Coded
from id3core.learn.count.column_groups import kind_of
from id3core.learn.grow.grower import Grower
from id3core.learn.split.criteria import TIE, total_impurities
from id3core.tree.counts import NodeCounts
from id3core.tree.tree import NodeStats, Reason

# For each number of leaves, the lowest cost, and the splits that reach it as nested pairs.
Options = dict[int, tuple[float, Any]]
NEVER_A_LEAF = 1e300
AMOUNT_STEPS = 2**40  # in the root's cost


class Place(NamedTuple):
    root: int
    fewest_leaves: int  # of any tree that holds the node


class SubtreeSearch:
    """A subtree may use the splits that look ahead, and those that gain at least their root's `least_gains`."""

    def __init__(self, grower: Grower, least_gains: list[float]) -> None:
        self._grower = grower
        self._tree = grower.tree
        self._least_gains = least_gains
        self._max_leaves = grower.settings.max_leaves or 1
        self._places = {root: Place(root, 1) for root in range(self._tree.n_roots)}  # of the nodes within reach
        self._usable: list[int] = []
        self._with_room: list[int] = []
        self._n_seen = 0

    def splits_with_room(self) -> np.ndarray:
        """Takes in the splits found since the last call. Returns the usable ones that leave room for another below."""
        tree = self._tree
        nodes = tree.node[self._n_seen :]
        looks_ahead = tree.depth.take(nodes) < self._grower.settings.lookahead - 1
        gains = np.where(looks_ahead | self._grower.edits.lead_through(nodes), inf, tree.gain[self._n_seen :])
        for split, (node, gain) in enumerate(zip(nodes.tolist(), gains.tolist(), strict=True), self._n_seen):
            if node in self._places and tree.verdict.item(split) == Reason.SPLIT:
                self._take_in(split, self._places[node], gain)
        self._n_seen = tree.n_splits
        return np.array(self._with_room, np.intp)

    def _take_in(self, split: int, place: Place, gain: float) -> None:
        children = self._children(split)
        fewest_leaves = place.fewest_leaves + len(children) - 1
        if gain < self._least_gains[place.root] or fewest_leaves > self._max_leaves:
            return
        self._usable.append(split)
        self._places |= dict.fromkeys(children, Place(place.root, fewest_leaves))
        if fewest_leaves < self._max_leaves:
            self._with_room.append(split)

    def best_subtrees(self, coded: Sequence[Coded], class_weights: np.ndarray | None) -> np.ndarray:
        """The splits of every root's best subtree, found from the leaves upward."""
        leaf_costs = self._leaf_costs(class_weights)
        with_a_split: dict[int, Options] = defaultdict(dict)

        def options_at(node: int) -> Options:
            return {1: (leaf_costs[node], ())} | with_a_split.get(node, {})

        for split in reversed(self._in_order_of_preference(coded)):
            node, children = self._tree.node.item(split), self._children(split)
            room = self._max_leaves - self._places[node].fewest_leaves + 1
            options: Options = {0: (0.0, split)}
            for child in children:
                later_siblings = children.stop - child - 1
                options = _combined(options, options_at(child), room - later_siblings)
            best = with_a_split[node]
            for n_leaves, option in options.items():
                if n_leaves not in best or option[0] <= best[n_leaves][0]:
                    best[n_leaves] = option

        cheapest = [min(options_at(root).values(), key=lambda option: option[0]) for root in range(self._tree.n_roots)]
        return np.fromiter(_flattened([splits for _, splits in cheapest]), np.intp)

    def _in_order_of_preference(self, coded: Sequence[Coded]) -> list[int]:
        """Parents before children. A node's splits go by which kind of column the table has first, then by rank."""
        kinds = [kind_of(column) for column in coded]
        first_of_kind = {kind: kinds.index(kind) for kind in set(kinds)}
        precedence = np.array([first_of_kind[kind] for kind in kinds], np.intp)
        splits = np.array(self._usable, np.intp)
        by_precedence = precedence.take(self._tree.column.take(splits), mode="clip")
        order = np.lexsort((self._tree.rank.take(splits), by_precedence, self._tree.node.take(splits)))
        return splits[order].tolist()

    def _children(self, split: int) -> range:
        return range(self._tree.first_child.item(split), self._tree.first_child.item(split + 1))

    def _leaf_costs(self, class_weights: np.ndarray | None) -> list[float]:
        """Losses or impurity. Of two trees that tie, the smaller wins, and then the purer."""
        settings = self._grower.settings
        own, scored = (_weighted(stats, class_weights) for stats in self._tree.stats())
        impurities = total_impurities(scored, settings.criterion)
        costs = self._grower.target.leaf_losses(own, scored) if settings.leaf_choice == "accuracy" else impurities
        charge = 2 + impurities / (impurities[0] or 1)  # for each leaf, to settle ties
        if isinstance(scored, NodeCounts):
            costs = costs + TIE * scored.totals[0] * charge
        else:  # in whole steps, so that the same leaves cost the same in whatever order they are added
            costs = np.rint(costs * (AMOUNT_STEPS / (costs[0] or 1)) + charge)
        # An edit must stand, so no node on the way to one can be a leaf.
        split_nodes = np.unique(self._tree.node)
        costs[split_nodes[self._grower.edits.lead_through(split_nodes)]] = NEVER_A_LEAF
        return costs.tolist()


def _weighted(stats: NodeStats, class_weights: np.ndarray | None) -> NodeStats:
    return stats.times(class_weights) if isinstance(stats, NodeCounts) else stats


def _combined(some: Options, others: Options, room: int) -> Options:
    best: Options = {}
    for n_leaves, (cost, splits) in some.items():
        for n_more, (other_cost, other_splits) in others.items():
            total = n_leaves + n_more
            if total <= room and (total not in best or cost + other_cost < best[total][0]):
                best[total] = (cost + other_cost, (splits, other_splits))
    return best


def _flattened(nested: Any) -> Iterator[int]:
    waiting = [nested]
    while waiting:
        if isinstance(item := waiting.pop(), int):
            yield item
        else:
            waiting.extend(item)
