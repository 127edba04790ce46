"""The figures of one way to split a node, each as the working has it and as rounding can leave it."""

from dataclasses import dataclass
from functools import cached_property
from operator import mul, sub, truediv
from typing import NamedTuple

import numpy as np

from id3core.explain.row_groups import RowGroup
from id3core.explain.working import Candidate, Working
from id3core.learn.split.criteria import impurity
from id3core.teach.rounding import HALF_A_PLACE, Rounding, Span, step


class Figure(NamedTuple):
    exact: float
    span: Span


@dataclass(frozen=True)
class Way:
    """A column, and one of its cuts or groupings."""

    node: RowGroup
    candidate: Candidate
    place: int | None  # among the candidate's `tried`. None where each value has a branch
    rounding: Rounding

    @cached_property
    def branches(self) -> list[RowGroup]:
        if self.place is None:
            return [branch.known for branch in self.candidate.branches]
        return self.candidate.tried[self.place].sides

    @property
    def is_own(self) -> bool:
        """Whether it is the one that the method takes for this column."""
        return self.place in (None, self.candidate.tried.chosen)

    @cached_property
    def after(self) -> Figure:
        known = self.candidate.known
        exact = self.candidate.impurity_after if self.place is None else self.candidate.tried.impurities[self.place]
        return Figure(float(exact), self.rounding.weighted(self.branches, known.size))

    @cached_property
    def gain(self) -> Figure:
        exact = self.candidate.gain if self.place is None else self.candidate.tried.gains[self.place]
        return Figure(float(exact), self.gain_from(self.after.span))

    def gain_from(self, after: Span) -> Span:
        known = self.candidate.known
        fall = step(sub, self.rounding.impurity(known), after)
        return step(mul, self.rounding.share(known.size, self.node.size), fall)

    @cached_property
    def net_gain(self) -> Figure:
        penalty = self.candidate.penalty or 0
        slack = HALF_A_PLACE + self.rounding.row_slack if penalty else 0
        return Figure(self.gain.exact - penalty, step(sub, self.gain.span, step(float, Span.around(penalty, slack))))

    @cached_property
    def split_information(self) -> Figure:
        gaps = max(self.node.size - self.candidate.known.size, 0)
        sizes = [*(branch.size for branch in self.branches), gaps]
        exact = impurity(np.array(sizes, float)[:, None])[0]
        return Figure(float(exact), self.rounding.entropy(sizes).within(Span(exact / 2, np.inf)))

    @cached_property
    def ratio(self) -> Figure:
        return self.over_split_information(self.net_gain)

    def over_split_information(self, gain: Figure) -> Figure:
        information = self.split_information
        return Figure(gain.exact / information.exact, step(truediv, gain.span, information.span))


def best_ways(working: Working, candidate: Candidate, rounding: Rounding, margin: float) -> list[Way]:
    """The column's own split first, and then any other cuts or groupings that rounding cannot tell from it."""
    tries = candidate.tried
    own = Way(working.rows, candidate, tries.chosen, rounding)
    near = np.flatnonzero(tries.gains > candidate.gain - margin).tolist()
    others = [Way(working.rows, candidate, place, rounding) for place in near if place != tries.chosen]
    return [own, *(way for way in others if way.after.span.low <= own.after.span.high)]
