"""A slow, obvious grower. It shares nothing with the real one but the encoded columns."""

from collections import Counter
from itertools import product
from math import inf, log2

from scipy.stats import beta, chi2_contingency

TIE = 1e-9


class SlowGrower:
    """A tree is {"counts": ..., "column": ..., "children": [...]}, and a leaf has counts only."""

    def __init__(self, prepared, settings):
        data, self.settings = prepared.data, settings
        self.columns, self.n_classes, self.n_own = data.coded, data.n_classes, len(prepared.examples)
        self.codes, self.labels = [column.codes.tolist() for column in data.coded], data.labels.tolist()
        self.rows = prepared.growing.rows.tolist()
        self.held_back = [] if prepared.held_back is None else prepared.held_back.rows.tolist()
        sizes = Counter(self.labels[: self.n_own])
        balanced = settings.class_weight == "balanced"
        self.weight = {c: self.n_own / len(sizes) / n if balanced else 1 for c, n in sizes.items()}

    def tree(self):
        settings, grown = self.settings, self.grow(self.rows, 0)
        if settings.max_leaves and settings.leaf_choice == "gain" and settings.lookahead == 1:
            grown = self.kept(grown, self.best_first(grown, settings.max_leaves))
        elif settings.max_leaves:
            bar = min((split["mass"] for split in self.best_first(grown, 3 * settings.max_leaves)), default=inf)
            grown = min(self.subtrees(grown, settings.max_leaves, 0, bar), key=self.cost)
        else:
            grown = self.kept(grown, None)
        if settings.pre_prune and settings.pre_prune_rule == "reduced-error":
            grown = self.refused(grown, self.held_back)
        return shown(self.prune(grown, self.held_back)[0] if settings.post_prune else grown)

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
        if self.settings.criterion == "majority-error":
            return 1 - max(shares)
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
            if values[-1] == column.gap_code:
                groups += [[*group, values[-1]] for group in groups[:-1]]
        else:
            counts = self.counts(rows)
            leaders = sorted((c for c in range(self.n_classes) if counts[c]), key=lambda c: -counts[c])
            orders = [
                sorted(values, key=lambda value, c=c: round(self.share(by_value[value], c), 9))
                for c in (leaders if len(leaders) > 2 else leaders[:1])
            ]
            groups = [order[:cut] for order in orders for cut in range(1, len(values))]
            sorting_can_miss = len(leaders) > 2 or self.settings.min_leaf > 1 or self.settings.extra_rows
            if column.style == "subsets" and len(values) <= 10 and sorting_can_miss:
                sides = (side[::-1] for side in product((False, True), repeat=len(values) - 1) if any(side))
                groups = [[value for value, is_in in zip(values[1:], side, strict=True) if is_in] for side in sides]
        return [
            [[row for row in rows if (codes[row] in group) == (values[0] in group) ^ side] for side in (False, True)]
            for group in groups
        ]

    def ranked_splits(self, rows):
        candidates, settings = [], self.settings
        for index, column in enumerate(self.columns):
            divisions = [parts for parts in self.divisions(rows, index) if len(parts) <= (settings.max_leaves or inf)]
            allowed = [parts for parts in divisions if min(map(len, map(self.own, parts))) >= settings.min_leaf]
            if allowed:
                parts = first_best(allowed, lambda parts: self.gain(rows, parts))
                # A cut counts once, though gaps are tried on both of its sides.
                tried = sum(column.gap_code not in {self.codes[index][row] for row in p[0]} for p in allowed)
                pays = settings.criterion == "gain-ratio" and column.style == "threshold"
                candidates.append((index, parts, self.gain(rows, parts) - pays * log2(max(tried, 1)) / len(rows)))
        if candidates and settings.criterion == "gain-ratio":
            average = sum(gain for *_, gain in candidates) / len(candidates)
            candidates = [
                (index, parts, gain / entropy([self.size(part) / self.size(rows) for part in parts]))
                for index, parts, gain in candidates
                if gain >= average - TIE
            ]
        while candidates:
            candidates.remove(best := first_best(candidates, lambda candidate: candidate[2]))
            yield best[:2]

    def grow(self, rows, depth):
        """A node with its `splits`, best first. One that is refused is None."""
        settings, node = self.settings, {"counts": self.counts(self.own(rows)), "rows": rows, "splits": []}
        pure, too_few = max(node["counts"]) == sum(node["counts"]), sum(node["counts"]) < settings.min_split
        if pure or too_few or depth == settings.max_depth or depth + 1 == settings.max_leaves:
            return node
        n_options = max(settings.lookahead - depth, 1) if settings.max_leaves else 1
        for index, parts in list(self.ranked_splits(rows))[:n_options]:
            table = [self.counts(self.own(part)) for part in parts]
            table = [[n for n, total in zip(counts, node["counts"], strict=True) if total] for counts in table]
            is_tested, gain = settings.pre_prune and settings.pre_prune_rule == "chi-squared", self.gain(rows, parts)
            if gain < settings.min_gain - TIE or (
                is_tested and chi2_contingency(table, correction=False).pvalue > settings.significance
            ):
                node["splits"].append(None)
            else:
                children = [self.grow(part, depth + 1) for part in parts]
                node["splits"].append({"column": index, "children": children, "mass": round(gain * self.size(rows), 7)})
        return node

    def best_first(self, root, max_leaves):
        leaves, taken = [((), root)], []
        while True:
            room = max_leaves - len(leaves) + 1
            able = [(path, node) for path, node in leaves if (best_of(node)) and len(best_of(node)["children"]) <= room]
            if not able:
                return taken
            path, node = min(able, key=lambda leaf: (-best_of(leaf[1])["mass"], len(leaf[0]), leaf[0]))
            taken.append(best_of(node))
            leaves = [leaf for leaf in leaves if leaf[0] != path]
            leaves += [((*path, number), child) for number, child in enumerate(best_of(node)["children"])]

    def kept(self, node, splits):
        split = best_of(node)
        if split is None or (splits is not None and not any(split is other for other in splits)):
            return node
        return node | split | {"children": [self.kept(child, splits) for child in split["children"]]}

    def subtrees(self, node, max_leaves, depth, bar):
        """Every one that fits."""
        yield node
        for split in filter(None, node["splits"]):
            room = max_leaves - len(split["children"]) + 1
            if room > 0 and (split["mass"] >= bar or depth < self.settings.lookahead - 1):
                below = [list(self.subtrees(child, room, depth + 1, bar)) for child in split["children"]]
                trees = (node | split | {"children": list(children)} for children in product(*below))
                yield from (tree for tree in trees if len(leaves_of(tree)) <= max_leaves)

    def cost(self, tree):
        leaves = leaves_of(tree)
        mass = round(sum(self.size(leaf["rows"]) * self.impurity(leaf["rows"]) for leaf in leaves), 6)
        errors = round(sum(self.errors(leaf, leaf["rows"]) for leaf in leaves), 6)
        return (errors if self.settings.leaf_choice == "accuracy" else mass), len(leaves), mass

    def errors(self, node, rows):
        answer = first_best(range(self.n_classes), lambda c: node["counts"][c] * self.weight.get(c, 1))
        return self.size([row for row in rows if self.labels[row] != answer])

    def routed(self, node, rows):
        """The rows of each child, and then those that find no branch."""
        codes, column = self.codes[node["column"]], self.columns[node["column"]]
        seen = [{codes[row] for row in child["rows"]} for child in node["children"]]
        if column.style == "threshold":
            gap, (low, high) = column.gap_code, (own - {column.gap_code} for own in seen)
            cut = (max(low) + min(high) - 1) // 2 if high else gap - 1
            sizes = [len(child["rows"]) for child in node["children"]]
            gap_side = int(gap in seen[1] or (gap not in seen[0] and sizes[1] > sizes[0]))
            seen = [set(range(cut + 1)), set(range(cut + 1, gap))]
            seen[gap_side].add(gap)
        parts = [[row for row in rows if codes[row] in own] for own in seen]
        return parts, [row for row in rows if not any(codes[row] in own for own in seen)]

    def refused(self, node, held):
        if "children" not in node:
            return node
        parts, stopping = self.routed(node, held)
        if sum(map(self.errors, node["children"], parts)) + self.errors(node, stopping) > self.errors(node, held) - TIE:
            return {"counts": node["counts"], "rows": node["rows"]}
        return node | {"children": list(map(self.refused, node["children"], parts))}

    def prune(self, node, held):
        scale, rule = len(self.own(self.rows)) / len(self.rows), self.settings.prune_rule
        n, errors = scale * self.size(node["rows"]), scale * self.errors(node, node["rows"])
        if rule == "error-based":
            own = n * beta.ppf(1 - self.settings.confidence, errors + 1, n - errors)
        elif rule == "reduced-error":
            own = self.errors(node, held)
        else:
            own = errors + (0.5 if rule == "pessimistic" else self.settings.leaf_price)
        if "children" not in node:
            return node, own
        parts, stopping = self.routed(node, held)
        children, costs = zip(*map(self.prune, node["children"], parts), strict=True)
        with_split = sum(costs) + (self.errors(node, stopping) if rule == "reduced-error" else 0)
        if with_split > own + (TIE if rule == "pessimistic" else -TIE):
            return {"counts": node["counts"]}, own
        return node | {"children": list(children)}, with_split


def best_of(node):
    return node["splits"][0] if node["splits"] else None


def leaves_of(node):
    return [leaf for child in node["children"] for leaf in leaves_of(child)] if "children" in node else [node]


def shown(node):
    leaf = {"counts": node["counts"]}
    return (
        leaf | {"column": node["column"], "children": list(map(shown, node["children"]))}
        if "children" in node
        else leaf
    )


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
