"""A student with a calculator, who works from a table's own cells and shares nothing with the real grower."""

import math
from itertools import combinations, pairwise
from typing import NamedTuple

GAP = "(missing)"
SHARING, IN_TWO = ("id3", "c4.5", "regression-sd"), ("cart", "regression")


class Split(NamedTuple):
    column: str
    way: object  # as `Practice.split` takes it
    parts: list
    gain: float
    net_gain: float = 0.0
    ratio: float = 0.0


class Student:
    """With `places`, every step is rounded. `log` is the key that the calculator has."""

    def __init__(self, exercise, places=None, log=math.log2):
        self.exercise, self.method, self.log = exercise, exercise.method, log
        self.r = (lambda number: number) if places is None else (lambda number: round(number, places))
        table = exercise.table
        self.rows = table.astype(object).where(table.notna(), None).to_dict("records")
        self.numeric = set(table.select_dtypes("number").columns)

    def rows_at(self, weights):
        return [self.rows[at] | {"weight": self.r(weight)} for at, weight in weights.items()]

    def size(self, rows):
        return sum(row["weight"] for row in rows)

    def counts(self, rows):
        labels = sorted({row[self.exercise.target] for row in rows})
        return {label: self.size([row for row in rows if row[self.exercise.target] == label]) for label in labels}

    def log2(self, number):
        return self.r(self.r(self.log(number)) / self.r(self.log(2)))

    def entropy(self, sizes):
        shares = [self.r(size / sum(sizes)) for size in sizes]
        return sum(-self.r(share * self.log2(share)) for share in shares if share > 1e-12)

    def mean(self, rows, power=1):
        return self.r(sum(row["weight"] * row[self.exercise.target] ** power for row in rows) / self.size(rows))

    def impurity(self, rows):
        r = self.r
        if self.method == "cart":
            return 1 - sum(r(r(count / self.size(rows)) ** 2) for count in self.counts(rows).values())
        if self.method in ("id3", "c4.5"):
            return self.entropy(list(self.counts(rows).values()))
        mean = self.mean(rows)
        if self.log is math.log10:  # this one also takes the short cut
            variance = max(self.mean(rows, 2) - r(mean**2), 0)
        else:
            squares = [row["weight"] * r((row[self.exercise.target] - mean) ** 2) for row in rows]
            variance = r(sum(squares) / self.size(rows))
        return r(math.sqrt(variance)) if self.method == "regression-sd" else variance

    def gain(self, rows, parts):
        known, r = [row for part in parts for row in part], self.r
        after = sum(r(r(self.size(part) / self.size(known)) * self.impurity(part)) for part in parts)
        return r(r(self.size(known) / self.size(rows)) * (self.impurity(known) - after))

    def divisions(self, rows, name):
        gaps = [row for row in rows if row[name] is None and self.method in IN_TWO]
        known = [row for row in rows if row[name] is not None]
        values = sorted({row[name] for row in known})
        if name in self.numeric:
            for low, high in pairwise(values):
                cut = (low + high) / 2
                below, above = ([row for row in known if (row[name] > cut) == side] for side in (False, True))
                yield (f"{cut:g}, gaps above" if gaps else cut), [below, above + gaps]
                if gaps:
                    yield f"{cut:g}, gaps below", [below + gaps, above]
            if gaps and known:
                yield f"any value | {GAP}", [known, gaps]
        elif self.method in IN_TWO:
            values += [GAP] * bool(gaps)
            for second in (group for n in range(len(values)) for group in combinations(values[1:], n + 1)):
                first = [value for value in values if value not in second]
                parts = [[row for row in rows if (row[name] or GAP) in group] for group in (first, second)]
                yield f"{', '.join(first)} | {', '.join(second)}", parts
        elif len(values) > 1:
            yield None, [[row for row in known if row[name] == value] for value in values]

    def splits(self, rows, name):
        """Every allowed one, best first."""
        least = 2 - 1e-3 if self.method == "c4.5" else 0
        allowed = [one for one in self.divisions(rows, name) if sum(self.size(part) >= least for part in one[1]) >= 2]
        found = []
        for way, parts in allowed:
            gain = self.gain(rows, parts)
            if self.method != "c4.5":
                found.append(Split(name, way, parts, gain))
                continue
            net_gain = gain - self.r(self.log2(len(allowed)) / self.size(rows))
            sizes = [self.size(part) for part in parts]
            information = self.entropy([*sizes, self.size(rows) - sum(sizes)])
            found.append(Split(name, way, parts, gain, net_gain, self.r(net_gain / information)))
        return sorted(found, key=lambda split: -split.gain)

    def best_splits(self, rows):
        return [splits[0] for name in self.exercise.columns if (splits := self.splits(rows, name))]

    def ranked(self, rows):
        """The splits that may be chosen, best first. None at a leaf."""
        best = self.best_splits(rows)
        if self.method != "c4.5":
            return sorted(best, key=lambda split: -split.gain)
        best = [split for split in best if split.column not in self.numeric or split.net_gain > 1e-6]
        many = {name for name in self.exercise.columns if self.has_many_values(name)}
        gains = [split.net_gain for split in best if split.column not in many or many == set(self.exercise.columns)]
        able = [split for split in best if gains and split.net_gain >= sum(gains) / len(gains) - 1e-3]
        return sorted((split for split in able if split.ratio > 1e-6), key=lambda split: -split.ratio)

    def has_many_values(self, name):
        n_values = len({row[name] for row in self.rows} - {None})
        return name not in self.numeric and n_values >= 0.3 * len(self.rows) - 1e-6

    def stops(self, rows, depth):
        if len(self.counts(rows)) == 1:
            return True
        if self.method.startswith("regression"):
            return depth == 2 or self.size(rows) < 5 - 1e-3
        return self.size(rows) < {"c4.5": 4, "id3": 2}.get(self.method, 0) - 1e-3

    def answer(self, rows):
        if self.method.startswith("regression"):
            return f"{self.mean(rows):.3f}"
        counts = self.counts(rows)
        return max(reversed(counts), key=counts.get)  # the last of equals, where the grower takes the first

    def practise(self, practice):
        """Enters every figure, takes the last of equal splits, and gives all the feedback."""
        feedback = []
        while question := practice.question:
            rows = self.rows_at(question.rows)
            feedback.append(practice.enter("impurity", f"{self.impurity(rows):.3f}"))
            ranked = [] if self.stops(rows, practice.workings.model.tree.depths[question.node]) else self.ranked(rows)
            for split in self.best_splits(rows) if ranked else []:
                feedback.append(practice.enter("gain", f"{split.gain:.3f}", split.column))
                if self.method == "c4.5":
                    feedback.append(practice.enter("ratio", f"{split.ratio:.3f}", split.column))
            if ranked:
                merit = "ratio" if self.method == "c4.5" else "gain"
                column = [one for one in ranked if getattr(one, merit) == getattr(ranked[0], merit)][-1].column
                splits = self.splits(rows, column)
                way = [split for split in splits if split.gain == splits[0].gain][-1 if merit == "gain" else 0].way
                feedback.append(practice.split(column, way))
            else:
                feedback.append(practice.leaf(self.answer(rows)))
            if not feedback[-1].is_right:
                break
        return feedback
