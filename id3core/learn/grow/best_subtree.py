"""The best subtree with a limited number of leaves, where the nodes near the top have several splits to choose from."""

from collections import defaultdict
from collections.abc import Iterator
from math import inf
from typing import Any

import numpy as np

from id3core.learn.grow.growing_tree import Growth
from id3core.learn.split.criteria import TIE, node_masses
from id3core.settings import Settings
from id3core.tree.tree import Reason

# For each number of leaves, the lowest cost, and the splits that reach it as nested pairs.
Options = dict[int, tuple[float, Any]]


class Pool:
    """The splits that the subtree may use: those that look ahead, and those that gain at least their root's `bars`."""

    def __init__(self, growth: Growth, settings: Settings, bars: list[float]) -> None:
        self._growth, self._settings, self._bars = growth, settings, bars
        self._max_leaves = settings.max_leaves or 1
        # For each node in the pool, its root, and the leaves of the smallest tree that holds it.
        self._nodes = {root: (root, 1) for root in range(growth.n_roots)}
        self._splits: list[int] = []  # parents come before their children
        self._n_seen = 0

    def worth_growing(self) -> np.ndarray:
        """Takes in the splits found since the last call, and returns those that leave room for another below."""
        growth, new, roomy = self._growth, slice(self._n_seen, None), []
        nodes, first_child = growth.node[new], growth.first_child[new].tolist()
        always = (growth.depth.take(nodes) < self._settings.lookahead - 1) | growth.steering.is_steered(nodes)
        gains = np.where(always, inf, growth.gain[new]).tolist()
        for at, (node, verdict) in enumerate(zip(nodes.tolist(), growth.verdict[new].tolist(), strict=True)):
            if node in self._nodes and verdict == Reason.SPLIT:
                (root, leaves), children = self._nodes[node], range(first_child[at], first_child[at + 1])
                if gains[at] >= self._bars[root] and (leaves := leaves + len(children) - 1) <= self._max_leaves:
                    self._splits.append(self._n_seen + at)
                    self._nodes |= dict.fromkeys(children, (root, leaves))
                    roomy += [self._n_seen + at] * (leaves < self._max_leaves)
        self._n_seen = len(growth.node)
        return np.array(roomy, np.intp)

    def best_subtrees(self, class_weights: np.ndarray | None) -> np.ndarray:
        """The splits of every root's best subtree, found from the leaves upward."""
        growth, costs = self._growth, self._leaf_costs(class_weights)
        nodes, first_child = growth.node.tolist(), growth.first_child.tolist()
        found: dict[int, Options] = defaultdict(dict)

        def options_at(node: int) -> Options:
            return {1: (costs[node], ())} | found.get(node, {})

        for split in reversed(self._splits):
            room = self._max_leaves - self._nodes[nodes[split]][1] + 1
            options: Options = {0: (0.0, split)}
            for child in range(first_child[split], first_child[split + 1]):
                options = _combined(options, options_at(child), room - (first_child[split + 1] - child - 1))
            own = found[nodes[split]]
            own |= {leaves: new for leaves, new in options.items() if new[0] <= own.get(leaves, (inf,))[0]}
        best = [min(options_at(root).values(), key=lambda option: option[0])[1] for root in range(growth.n_roots)]
        return np.fromiter(_flattened(best), np.intp)

    def _leaf_costs(self, class_weights: np.ndarray | None) -> list[float]:
        """Errors or impurity. Of two trees that tie, the smaller wins, and then the purer."""
        growth = self._growth
        own, scored = (counts.times(class_weights) for counts in growth.counts())
        costs = masses = node_masses(scored, self._settings.criterion)
        if self._settings.leaf_choice == "accuracy":
            costs = scored.totals - scored.of_class(own.largest())
        costs = costs + TIE * scored.totals[0] * (2 + masses / max(masses[0], TIE))
        # An edit must stand, so no node on the way to one can be a leaf.
        split_nodes = np.unique(growth.node)
        costs[split_nodes[growth.steering.is_steered(split_nodes)]] = 1e300
        return costs.tolist()


def _combined(some: Options, others: Options, room: int) -> Options:
    best: Options = {}
    for leaves, (cost, splits) in some.items():
        for more, (other_cost, other_splits) in others.items():
            if (total := leaves + more) <= room and (total not in best or cost + other_cost < best[total][0]):
                best[total] = (cost + other_cost, (splits, other_splits))
    return best


def _flattened(nested: Any) -> Iterator[int]:
    waiting = [nested]
    while waiting:
        if isinstance(item := waiting.pop(), int):
            yield item
        else:
            waiting.extend(item)
