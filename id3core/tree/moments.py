"""The mean and the spread of an amount at each node."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from id3core.tree.counts import whole_if_possible


def weighted_means(sums: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """0 where there are no rows."""
    return sums / np.where(totals > 0, totals, 1)


@dataclass(frozen=True, eq=False)
class NodeMoments:
    """Squares are taken about each node's own mean, so that amounts far from zero keep their precision."""

    totals: np.ndarray  # (nodes,) the weight of the rows
    means: np.ndarray  # (nodes,)
    squared_errors: np.ndarray  # (nodes,) the weighted sum of the rows' squared distances from that mean

    @classmethod
    def summed(cls, n_nodes: int, nodes: np.ndarray, amounts: np.ndarray, weights: np.ndarray | None = None) -> Self:
        """From rows in any order, each at one node. Without `weights` each counts as one."""

        def sum_of(per_row: np.ndarray) -> np.ndarray:
            return np.bincount(nodes, per_row if weights is None else per_row * weights, n_nodes)

        totals = np.bincount(nodes, weights, n_nodes)
        means = weighted_means(sum_of(amounts), totals)
        means += weighted_means(sum_of(amounts - means.take(nodes)), totals)  # takes back the first sum's rounding
        return cls(totals, means, sum_of(np.square(amounts - means.take(nodes))))

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        """The parts' nodes, one part after another."""
        return cls(
            np.concatenate([part.totals for part in parts]),
            np.concatenate([part.means for part in parts]),
            np.concatenate([part.squared_errors for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.totals)

    @property
    def variances(self) -> np.ndarray:
        """(nodes,) Dividing by the rows, and not by one fewer."""
        return weighted_means(self.squared_errors, self.totals)

    @property
    def deviations(self) -> np.ndarray:
        """(nodes,) The standard deviations."""
        return np.sqrt(self.variances)

    def losses(self, answers: np.ndarray) -> np.ndarray:
        """(nodes,) The squared error of giving each node's answer to its rows."""
        return self.squared_errors + self.totals * np.square(self.means - answers)

    def pooled(self, groups: np.ndarray, n_groups: int) -> Self:
        """With the rows of each group of nodes put together. `groups` gives each node's."""
        between = self.summed(n_groups, groups, self.means, self.totals)
        within = np.bincount(groups, self.squared_errors, n_groups)
        return replace(between, squared_errors=between.squared_errors + within)

    def take(self, nodes: np.ndarray) -> Self:
        """Some nodes, by a mask or by number, renumbered from 0."""
        return type(self)(self.totals[nodes], self.means[nodes], self.squared_errors[nodes])

    def scaled(self, factor: float) -> Self:
        """With every row's weight multiplied by `factor`."""
        return replace(self, totals=self.totals * factor, squared_errors=self.squared_errors * factor)

    def whole_if_possible(self) -> Self:
        return replace(self, totals=whole_if_possible(self.totals))
