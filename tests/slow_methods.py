"""Slow, obvious C4.5, CART and CHAID. They work on a table's own cells, and share nothing with the real grower.

A tree is (counts, column, children), and a leaf is (counts,). A row is a dict, with None for a gap.
"""

from itertools import combinations, pairwise
from math import comb, factorial, inf, log, log2, sqrt

import numpy as np
from scipy.stats import chi2, chi2_contingency, norm
from slow_grower import entropy, first_best


class Method:
    def __init__(self, table):
        self.names = [name for name in table.columns if name != "y"]
        self.numeric = set(table.select_dtypes("number").columns)
        self.classes = sorted(set(table["y"]))
        self.rows = table.astype(object).where(table.notna(), None).assign(weight=1.0).to_dict("records")

    def counts(self, rows):
        return [sum(row["weight"] for row in rows if row["y"] == label) for label in self.classes]

    def values(self, rows, name):
        return sorted({row[name] for row in rows} - {None})


def size(rows):
    return sum(row["weight"] for row in rows)


class SlowC45(Method):
    def tree(self):
        return self.pruned(self.collapsed(self.grow(self.rows)))[0]

    def entropy(self, rows):
        return entropy([count / size(rows) for count in self.counts(rows)])

    def candidate(self, rows, name):
        known = [row for row in rows if row[name] is not None]
        values = self.values(known, name)

        def gain(parts):
            return (size(known) * self.entropy(known) - sum(size(p) * self.entropy(p) for p in parts)) / size(rows)

        if name not in self.numeric:
            parts = [[row for row in known if row[name] == value] for value in values]
            return (name, parts, gain(parts)) if sum(size(part) > 2 - 1e-6 for part in parts) >= 2 else None
        least = min(max(0.1 * size(known) / len(self.classes), 2), 25)
        lows = [low for low, high in pairwise(values) if low + 1e-5 < high]
        tried = [[[row for row in known if (row[name] > low) == side] for side in (False, True)] for low in lows]
        tried = [parts for parts in tried if min(map(size, parts)) > least - 1e-6]
        if not tried:
            return None
        parts = first_best(tried, gain)
        return (name, parts, net) if (net := gain(parts) - log2(len(tried)) / size(rows)) > 1e-6 else None

    def grow(self, rows):
        leaf = (self.counts(rows),)
        if np.count_nonzero(leaf[0]) == 1 or size(rows) < 4 - 1e-6:
            return leaf
        candidates = list(filter(None, (self.candidate(rows, name) for name in self.names)))
        many = {
            n for n in self.names if n not in self.numeric and len(self.values(self.rows, n)) >= 0.3 * len(self.rows)
        }
        gains = [gain for name, _, gain in candidates if name not in many or many == set(self.names)]

        def ratio(candidate):
            sizes = list(map(size, candidate[1]))
            return candidate[2] / entropy([max(part, 0) / size(rows) for part in [*sizes, size(rows) - sum(sizes)]])

        able = [one for one in candidates if gains and one[2] >= np.mean(gains) - 1e-3 and ratio(one) > 1e-6]
        if not able:
            return leaf
        name, parts, _ = first_best(able, ratio)
        gaps, known = [row for row in rows if row[name] is None], sum(map(size, parts))
        shared = [part + [row | {"weight": row["weight"] * size(part) / known} for row in gaps] for part in parts]
        return (*leaf, name, list(map(self.grow, shared)))

    def errors(self, tree):
        return sum(tree[0]) - max(tree[0]) if len(tree) == 1 else sum(map(self.errors, tree[2]))

    def collapsed(self, tree):
        if len(tree) == 1 or self.errors(tree) >= self.errors(tree[:1]) - 1e-3:
            return tree[:1]
        return (*tree[:2], list(map(self.collapsed, tree[2])))

    def extra(self, n, e):
        if e < 1:
            none = n * (1 - 0.25 ** (1 / n))
            return none + e * (self.extra(n, 1) - none)
        if e + 0.5 >= n:
            return max(n - e, 0)
        f, z = (e + 0.5) / n, norm.ppf(0.75)
        return n * (f + z * z / (2 * n) + z * sqrt(f / n - f * f / n + z * z / (4 * n * n))) / (1 + z * z / n) - e

    def pruned(self, tree):
        errors = self.errors(tree[:1])
        cost = errors + self.extra(sum(tree[0]), errors)
        if len(tree) == 1:
            return tree, cost
        children, costs = zip(*map(self.pruned, tree[2]), strict=True)
        return (tree[:1], cost) if cost <= sum(costs) + 0.1 + 1e-6 else ((*tree[:2], list(children)), sum(costs))


class SlowCart(Method):
    """For tables without gaps."""

    def tree(self):
        return self.grow(self.rows)

    def mass(self, rows):
        return size(rows) * (1 - sum((count / size(rows)) ** 2 for count in self.counts(rows)))

    def grow(self, rows):
        leaf, splits = (self.counts(rows),), []
        for name in self.names:
            _, *others = self.values(rows, name)
            if name in self.numeric:
                groups = [others[start:] for start in range(len(others))]
            else:
                groups = [group for n in range(len(others)) for group in combinations(others, n + 1)]
            splits += [(name, [[r for r in rows if (r[name] in g) == side] for side in (False, True)]) for g in groups]
        if np.count_nonzero(leaf[0]) == 1 or not splits:
            return leaf
        name, parts = first_best(splits, lambda split: -sum(map(self.mass, split[1])) / size(rows))
        return (*leaf, name, list(map(self.grow, parts)))


class SlowChaid(Method):
    """For tables whose numbers are already bins."""

    def __init__(self, table, level, min_leaf):
        super().__init__(table)
        self.level, self.min_leaf = level, min_leaf

    def tree(self):
        return self.grow(self.rows, 0)

    def log_p(self, parts):
        table = np.array([self.counts(part) for part in parts])
        table = table[:, table.any(axis=0)]
        if table.shape[1] < 2:
            return 0.0
        test = chi2_contingency(table, correction=False)
        return chi2.logsf(test.statistic, test.dof)

    def candidate(self, rows, name):
        values = self.values(rows, name) + [None] * any(row[name] is None for row in rows)
        groups, ordered = [[row for row in rows if row[name] == value] for value in values], name in self.numeric
        while len(groups) > 2:
            only_gaps = all(row[name] is None for row in groups[-1])
            pairs = list(combinations(range(len(groups)), 2))
            pairs = [(a, b) for a, b in pairs if not ordered or b == a + 1 or (only_gaps and b == len(groups) - 1)]
            tests = {(a, b): self.log_p([groups[a], groups[b]]) for a, b in pairs}
            if max(tests.values()) <= log(self.level):
                pairs = [pair for pair in pairs if min(len(groups[at]) for at in pair) < self.min_leaf]
                if not pairs:
                    break
            a, b = first_best(pairs, tests.get)
            groups[a] += groups.pop(b)
        c, r = len(values), len(groups)
        if r < 2 or min(map(len, groups)) < self.min_leaf:
            return name, groups, inf
        if not ordered:
            ways = sum((-1) ** i * comb(r, i) * (r - i) ** c for i in range(r)) // factorial(r)
        else:
            ways = comb(c - 2, r - 2) + r * comb(c - 2, r - 1) if None in values else comb(c - 1, r - 1)
        return name, groups, self.log_p(groups) + log(ways)

    def grow(self, rows, depth):
        leaf = (self.counts(rows),)
        if np.count_nonzero(leaf[0]) == 1 or depth == 3 or len(rows) < 2 * self.min_leaf:
            return leaf
        name, parts, adjusted = first_best([self.candidate(rows, name) for name in self.names], lambda one: -one[2])
        return (*leaf, name, [self.grow(part, depth + 1) for part in parts]) if adjusted <= log(self.level) else leaf


def as_tuples(model, node=0):
    """A real tree in the same form."""
    tree = model.fitted.tree
    if not tree.is_split[node]:
        return (tree.counts[node].tolist(),)
    return (
        tree.counts[node].tolist(),
        model.fitted.column_at(node).name,
        [as_tuples(model, at) for at in tree.children(node)],
    )


def rounded(tree):
    counts = [round(float(count), 6) for count in tree[0]]
    return (counts,) if len(tree) == 1 else (counts, tree[1], list(map(rounded, tree[2])))
