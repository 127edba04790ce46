"""Slow, obvious ID3, CART and CHAID for an amount. They work on a table's own cells, in exact fractions.

A tree is (rows, mean, column, children), and a leaf is (rows, mean). A row is a dict, with None for a gap.
"""

from fractions import Fraction
from itertools import combinations
from math import inf, log, sqrt

from scipy.stats import f
from slow_grower import first_best
from slow_methods import SlowChaid


def mean(rows):
    return sum(row["y"] for row in rows) / len(rows)


def squared_error(rows):
    centre = mean(rows)
    return sum((row["y"] - centre) ** 2 for row in rows)


def log_p(parts):
    """Of the F test."""
    rows = [row for part in parts for row in part]
    freedom, within_freedom = len(parts) - 1, len(rows) - len(parts)
    within = sum(map(squared_error, parts))
    between = squared_error(rows) - within
    if not (within_freedom and between):
        return 0.0
    statistic = between / freedom / (max(within, between / 10**12) / within_freedom)
    return f.logsf(float(statistic), freedom, within_freedom)


def rows_of(table):
    records = table.astype(object).where(table.notna(), None).to_dict("records")
    return [record | {"y": Fraction(record["y"])} for record in records]


def leaf_of(rows):
    return len(rows), round(float(mean(rows)), 6)


class SlowId3:
    """For tables without gaps, whose numbers are already bins."""

    def __init__(self, table, criterion="squared-error", price=None, level=None, min_leaf=1):
        self.names = [name for name in table.columns if name != "y"]
        self.numeric = set(table.select_dtypes("number").columns)
        self.rows = rows_of(table)
        self.criterion, self.price, self.level, self.min_leaf = criterion, price, level, min_leaf

    def tree(self):
        return self.grow(self.rows)[0]

    def splits(self, rows, name):
        values = sorted({row[name] for row in rows})
        return [[[row for row in rows if row[name] == value] for value in values]] if len(values) > 1 else []

    def spread(self, rows):
        error = squared_error(rows)
        return error if self.criterion == "squared-error" else len(rows) * sqrt(error / len(rows))

    def grow(self, rows):
        """The tree after any pruning, and its cost."""
        as_leaf = squared_error(rows) + Fraction(self.price or 0) * squared_error(self.rows)
        splits = [(name, parts) for name in self.names for parts in self.splits(rows, name)]
        splits = [split for split in splits if min(map(len, split[1])) >= self.min_leaf]
        if not squared_error(rows) or not splits:
            return leaf_of(rows), as_leaf
        name, parts = first_best(splits, lambda split: -sum(map(self.spread, split[1])) / self.spread(rows))
        if self.level is not None and log_p(parts) > log(self.level):
            return leaf_of(rows), as_leaf
        children, costs = zip(*map(self.grow, parts), strict=True)
        if self.price is not None and sum(costs) >= as_leaf:
            return leaf_of(rows), as_leaf
        return (*leaf_of(rows), name, list(children)), sum(costs)


class SlowCart(SlowId3):
    """It tries every grouping, where the real grower sorts the values by their means."""

    def splits(self, rows, name):
        _, *others = sorted({row[name] for row in rows})
        if name in self.numeric:
            groups = [others[start:] for start in range(len(others))]
        else:
            groups = [group for size in range(len(others)) for group in combinations(others, size + 1)]
        return [[[row for row in rows if (row[name] in group) == side] for side in (False, True)] for group in groups]


class SlowChaidByF(SlowChaid):
    """CHAID's own merging, with the F test in place of chi-squared."""

    def __init__(self, table, level, min_leaf):
        super().__init__(table, level, min_leaf)
        self.rows = rows_of(table)

    def log_p(self, parts):
        return log_p(parts)

    def grow(self, rows, depth):
        if not squared_error(rows) or depth == 3 or len(rows) < 2 * self.min_leaf:
            return leaf_of(rows)
        name, parts, adjusted = first_best([self.candidate(rows, name) for name in self.names], lambda one: -one[2])
        if adjusted == inf or adjusted > log(self.level):
            return leaf_of(rows)
        return (*leaf_of(rows), name, [self.grow(part, depth + 1) for part in parts])


def as_tuples(fitted, node=0):
    """A real tree in the same form."""
    tree = fitted.tree
    leaf = int(tree.moments.totals[node]), round(float(tree.moments.means[node]), 6)
    if not tree.is_split[node]:
        return leaf
    return (*leaf, fitted.column_at(node).name, [as_tuples(fitted, child) for child in tree.children(node)])
