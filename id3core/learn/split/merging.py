"""CHAID's merging: join the two groups of values that differ least, for as long as they do not differ significantly."""

from collections.abc import Iterator
from math import inf, log
from typing import NamedTuple

import numpy as np

from id3core.learn.count.tally import Tally
from id3core.learn.split.criteria import TIE
from id3core.learn.split.significance import log_p

PAIRS_AT_ONCE = 2**21


class Step(NamedTuple):
    """The most alike pair in each of some tables. A group is known by its first value."""

    tables: np.ndarray
    first: np.ndarray
    second: np.ndarray
    log_p: np.ndarray
    merged: np.ndarray  # whether the pair was joined; if not, that table is done


def merged_branches(tally: Tally, ordered: np.ndarray, gapped: np.ndarray, level: float, least: float) -> np.ndarray:
    """(entries,) The group of each value. `ordered` and `gapped` describe each segment."""
    branch = np.arange(len(tally.slots)) - tally.spread(tally.starts)
    for length in np.unique(tally.lengths[tally.lengths > 2]).tolist():
        alike = np.flatnonzero(tally.lengths == length)
        step = PAIRS_AT_ONCE // (length**2 * len(tally.counts)) + 1
        for segments in np.split(alike, range(step, len(alike), step)):
            merging = Merging(tally.take(segments), ordered[segments], gapped[segments])
            for _ in merging.steps(level, least):
                pass
            branch[tally.starts[segments, None] + np.arange(length)] = merging.branches
    return branch


class Merging:
    """Tables with the same number of values, merged in step with each other."""

    def __init__(self, tally: Tally, ordered: np.ndarray, gapped: np.ndarray) -> None:
        n_tables, n_values = len(tally), len(tally.slots) // len(tally)
        self._counts = tally.counts.reshape(-1, n_tables, n_values).astype(np.float64)
        self._evidence = tally.evidence.reshape(n_tables, n_values).astype(np.float64)
        self._values = np.arange(n_values)
        self.group = np.tile(self._values, (n_tables, 1))  # (tables, values)
        self._ordered, self._gapped = ordered, gapped
        # The logarithm of p for each pair of groups, or minus infinity where they may not merge.
        self._pairs = np.empty((n_tables, n_values, n_values))
        for value in range(n_values):
            self._pairs[:, value] = self._tests(np.arange(n_tables), np.full(n_tables, value))

    @property
    def branches(self) -> np.ndarray:
        """(tables, values) With the groups numbered from 0."""
        return np.take_along_axis((self.group == self._values).cumsum(axis=1) - 1, self.group, axis=1)

    def steps(self, level: float, least: float) -> Iterator[Step]:
        """Down to two groups. One with under `least` rows then joins its likest partner, however they differ."""
        tables, bar = np.arange(len(self.group)), log(level) if level else -inf
        for _ in range(len(self._values) - 2):
            pairs = self._pairs[tables]
            is_small = (self._evidence[tables] < least) & (self.group[tables] == self._values)
            differ = pairs.max(axis=(1, 2)) <= bar
            forced = differ & is_small.any(axis=1)
            pairs[forced] = np.where(is_small[forced, :, None] | is_small[forced, None, :], pairs[forced], -inf)
            flat = pairs.reshape(len(tables), -1)
            largest = flat.max(axis=1)
            first, second = np.divmod((flat >= largest[:, None] - TIE).argmax(axis=1), len(self._values))
            merged = forced | ~differ
            yield Step(tables, first, second, largest, merged)
            tables = tables[merged]
            if not len(tables):
                return
            self._merge(tables, np.minimum(first, second)[merged], np.maximum(first, second)[merged])

    def _merge(self, tables: np.ndarray, first: np.ndarray, second: np.ndarray) -> None:
        self._counts[:, tables, first] += self._counts[:, tables, second]
        self._evidence[tables, first] += self._evidence[tables, second]
        self.group[tables] = np.where(self.group[tables] == second[:, None], first[:, None], self.group[tables])
        self._pairs[tables, second] = self._pairs[tables, :, second] = -inf
        self._pairs[tables, first] = self._pairs[tables, :, first] = self._tests(tables, first)

    def _tests(self, tables: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """(tables, values) One group of each table, tested against each group that it may merge with."""
        place, partner = self._partners(tables, groups).nonzero()
        one, other = self._counts[:, tables[place], groups[place]], self._counts[:, tables[place], partner]
        n_one, n_other, both = one.sum(axis=0), other.sum(axis=0), one + other
        # Pearson's statistic, in its short form for two rows.
        statistic = ((one * n_other - other * n_one) ** 2 / np.maximum(both, 1e-300)).sum(axis=0) / (n_one * n_other)
        tests = np.full((len(tables), len(self._values)), -inf)
        tests[place, partner] = log_p(statistic, np.count_nonzero(both, axis=0) - 1)
        return tests

    def _partners(self, tables: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """Ordered values merge only with their neighbours, and a gap with any group."""
        stands = self.group[tables] == self._values
        rank, own = stands.cumsum(axis=1), (np.arange(len(tables)), groups)
        is_gap = self._gapped[tables, None] & (self._values == self._values[-1])
        distance = np.abs(rank - rank[own][:, None])
        return (
            stands & (distance > 0) & ((distance == 1) | ~self._ordered[tables, None] | is_gap | is_gap[own][:, None])
        )
