"""A slow, obvious grower. It shares nothing with the real one but the encoded columns."""

from collections import Counter
from math import log2

from scipy.stats import beta, chi2_contingency

TIE = 1e-9


class SlowGrower:
    """A tree is {"counts": ..., "column": ..., "children": [...]}, and a leaf has counts only."""

    def __init__(self, data, settings):
        self.columns, self.settings, self.n_classes = data.columns, settings, data.n_classes
        self.codes, self.labels = [codes.tolist() for codes in data.codes], data.labels.tolist()
        self.n_own = data.n_own
        sizes = Counter(self.labels[: self.n_own])
        balanced = settings.class_weight == "balanced"
        self.weight = {c: self.n_own / len(sizes) / n if balanced else 1 for c, n in sizes.items()}

    def tree(self):
        grown = self.grow(list(range(len(self.labels))), 0)
        return shown(self.prune(grown)[0] if self.settings.post_prune else grown)

    def own(self, rows):
        return [row for row in rows if row < self.n_own]

    def counts(self, rows):
        return [sum(self.labels[row] == c for row in rows) for c in range(self.n_classes)]

    def size(self, rows):
        return sum(self.weight[self.labels[row]] for row in rows)

    def share(self, rows, label):
        return self.size([row for row in rows if self.labels[row] == label]) / self.size(rows)

    def impurity(self, rows):
        shares = [self.share(rows, label) for label in {self.labels[row] for row in rows}]
        return 1 - sum(p * p for p in shares) if self.settings.criterion == "gini" else entropy(shares)

    def gain(self, rows, parts):
        return self.impurity(rows) - sum(self.size(part) / self.size(rows) * self.impurity(part) for part in parts)

    def divisions(self, rows, index):
        column, codes = self.columns[index], self.codes[index]
        by_value = {code: [row for row in rows if codes[row] == code] for code in sorted({codes[row] for row in rows})}
        values = list(by_value)
        if column.style == "each":
            return [list(by_value.values())] if len(values) > 1 else []
        if column.style == "threshold":
            groups = [values[:cut] for cut in range(1, len(values))]
            if values[-1] == column.missing_code:
                groups += [[*group, values[-1]] for group in groups[:-1]]
        else:
            counts = self.counts(rows)
            leaders = sorted((c for c in range(self.n_classes) if counts[c]), key=lambda c: -counts[c])
            orders = [
                sorted(values, key=lambda value, c=c: round(self.share(by_value[value], c), 9))
                for c in (leaders if len(leaders) > 2 else leaders[:1])
            ]
            groups = [order[:cut] for order in orders for cut in range(1, len(values))]
        return [
            [[row for row in rows if (codes[row] in group) == (values[0] in group) ^ side] for side in (False, True)]
            for group in groups
        ]

    def best_split(self, rows):
        candidates = []
        for index, column in enumerate(self.columns):
            divisions = self.divisions(rows, index)
            allowed = [p for p in divisions if min(map(len, map(self.own, p))) >= self.settings.min_leaf]
            if allowed:
                parts = first_best(allowed, lambda parts: self.gain(rows, parts))
                # A cut counts once, though gaps are tried on both of its sides.
                tried = sum(column.missing_code not in {self.codes[index][row] for row in p[0]} for p in allowed)
                pays = self.settings.criterion == "gain-ratio" and column.style == "threshold"
                candidates.append((index, parts, self.gain(rows, parts) - pays * log2(max(tried, 1)) / len(rows)))
        if not candidates:
            return None
        if self.settings.criterion != "gain-ratio":
            return first_best(candidates, lambda candidate: candidate[2])
        average = sum(gain for *_, gain in candidates) / len(candidates)
        return first_best(
            [candidate for candidate in candidates if candidate[2] >= average - TIE],
            lambda candidate: candidate[2] / entropy([self.size(part) / self.size(rows) for part in candidate[1]]),
        )

    def grow(self, rows, depth):
        leaf = {"counts": self.counts(self.own(rows)), "with_extra": self.counts(rows)}
        pure = max(leaf["counts"]) == sum(leaf["counts"])
        if pure or depth == self.settings.max_depth or not (best := self.best_split(rows)):
            return leaf
        index, parts, _ = best
        table = [self.counts(self.own(part)) for part in parts]
        table = [[n for n, total in zip(counts, leaf["counts"], strict=True) if total] for counts in table]
        if self.settings.pre_prune and chi2_contingency(table, correction=False).pvalue > self.settings.significance:
            return leaf
        return leaf | {"column": index, "children": [self.grow(part, depth + 1) for part in parts]}

    def prune(self, node):
        answer = first_best(range(self.n_classes), lambda c: node["counts"][c] * self.weight.get(c, 1))
        scale = self.n_own / len(self.labels)
        weighted = [n * scale * self.weight.get(c, 1) for c, n in enumerate(node["with_extra"])]
        n, errors, rule = sum(weighted), sum(weighted) - weighted[answer], self.settings.prune_rule
        if rule == "error-based":
            own = n * beta.ppf(1 - self.settings.confidence, errors + 1, n - errors)
        else:
            own = errors + (0.5 if rule == "pessimistic" else self.settings.leaf_price)
        if "children" not in node:
            return node, own
        children, costs = zip(*map(self.prune, node["children"]), strict=True)
        if sum(costs) > own + (TIE if rule == "pessimistic" else -TIE):
            return {"counts": node["counts"]}, own
        return node | {"children": list(children)}, sum(costs)


def shown(node):
    own = {name: part for name, part in node.items() if name != "with_extra"}
    return own | {"children": list(map(shown, node["children"]))} if "children" in node else own


def entropy(shares):
    return -sum(p * log2(p) for p in shares if p)


def first_best(items, score):
    scores = [score(item) for item in items]
    return next(item for item, own in zip(items, scores, strict=True) if own >= max(scores) - TIE)


def nested(tree, node=0):
    """A real tree in the slow grower's form."""
    leaf = {"counts": tree.counts[node].tolist()}
    if not tree.is_split[node]:
        return leaf
    return leaf | {"column": tree.column[node], "children": [nested(tree, child) for child in tree.children(node)]}
