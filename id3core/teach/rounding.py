"""How far a student's figures can stray from the working's by rounding to three decimals, at any step or at none.

Each figure is a span. A step works out its ends, and widens them to what they would round to.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from operator import mul, neg, sub, truediv

from id3core.explain.row_groups import AmountRows, RowGroup, classes_of

HALF_A_PLACE = 0.0005
_TINY = 1e-12


@dataclass(frozen=True)
class Span:
    low: float
    high: float

    @classmethod
    def around(cls, number: float, slack: float = 0.0) -> "Span":
        return cls(number - slack, number + slack)

    def widened(self, slack: float) -> "Span":
        return Span(self.low - slack, self.high + slack)

    def within(self, other: "Span") -> "Span":
        return Span(max(self.low, other.low), min(self.high, other.high))

    def __contains__(self, number: float) -> bool:
        return self.low <= number <= self.high


def step(operation: Callable[..., float], *operands: Span | float) -> Span:
    """`operation` must only rise, or only fall, with each operand."""
    ends = [(each.low, each.high) if isinstance(each, Span) else (each,) for each in operands]
    results = [operation(*corner) for corner in product(*ends)]
    low, high = min(results), max(results)
    # A half may be rounded either way.
    return Span(min(low, round(low - _TINY, 3)), max(high, round(high + _TINY, 3)))


def total(spans: Iterable[Span]) -> Span:
    terms = list(spans)
    return step(float, Span(sum(term.low for term in terms), sum(term.high for term in terms)))


@dataclass(frozen=True)
class Rounding:
    criterion: str
    row_slack: float  # how far a count of rows can be off, where rows have been shared in fractions

    def impurity(self, rows: RowGroup) -> Span:
        if isinstance(rows, AmountRows):
            variance = self.variance(rows)
            return step(math.sqrt, variance) if self.criterion == "standard-deviation" else variance
        counts = [count for count in classes_of(rows).counts.tolist() if count > _TINY]
        if self.criterion == "gini":
            shares = [self.share(count, rows.size) for count in counts]
            return step(sub, 1, total(step(mul, share, share) for share in shares))
        return self.entropy(counts)

    def entropy(self, parts: Sequence[float]) -> Span:
        shares = [self.share(part, sum(parts)) for part in parts if part > _TINY]
        return total(step(mul, share, _bits(share)) for share in shares)

    def mean(self, rows: AmountRows) -> Span:
        slack = self.row_slack * 2 * (abs(rows.mean) + rows.deviation) / rows.size
        return step(float, Span.around(rows.mean, slack))

    def variance(self, rows: AmountRows) -> Span:
        """The widest way is to take the rounded mean's square from the mean of the squares."""
        mean = self.mean(rows)
        off_by = max(mean.high - rows.mean, rows.mean - mean.low)
        by_the_mean = off_by * (2 * abs(rows.mean) + off_by)
        by_the_cells = 2 * HALF_A_PLACE * rows.deviation if rows.mean * rows.size % 1 > 1e-6 else 0
        by_the_weights = self.row_slack * 4 * rows.variance / rows.size
        span = Span.around(rows.variance, by_the_mean + by_the_cells + by_the_weights + 3 * HALF_A_PLACE)
        return span.within(Span(0, math.inf))

    def share(self, part: float, whole: float) -> Span:
        if abs(part - whole) < _TINY:
            return Span.around(1)
        share = step(truediv, Span.around(part, self.row_slack), Span.around(whole, min(self.row_slack, whole / 2)))
        return share.within(Span(_TINY, 1))

    def weighted(self, branches: Sequence[RowGroup], whole: float) -> Span:
        """Each branch's impurity times its share of `whole`, added up."""
        return total(step(mul, self.share(branch.size, whole), self.impurity(branch)) for branch in branches)


def _bits(share: Span) -> Span:
    """Minus its logarithm to base 2, which a calculator may give only by way of another base."""
    ways = [step(neg, step(math.log2, share))]
    for logarithm in (math.log, math.log10):
        of_share = step(neg, step(logarithm, share))
        ways.append(step(truediv, of_share, step(logarithm, 2)))
    return Span(min(way.low for way in ways), max(way.high for way in ways))
