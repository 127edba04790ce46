"""Tables of weighted counts, by value and class. The search for a split reads nothing else."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from id3core.lazy import lazy
from id3core.learn.count.block import steps
from id3core.tree.counts import ranges


@dataclass(frozen=True, eq=False)
class Tally:
    """Many tables, end to end. A segment is one column's table at one node, and has an entry for each value.

    Entries are in the order of their codes, so a gap comes last. A value without rows may have an entry only where
    each value gets its own branch.
    """

    counts: np.ndarray  # (classes, entries)
    starts: np.ndarray  # (segments,) each segment's first entry
    totals: np.ndarray  # (classes, segments)
    columns: np.ndarray  # (segments,)
    slots: np.ndarray  # (entries,) an entry's code, plus its segment's `first_slots`
    first_slots: np.ndarray  # (segments,)
    support: np.ndarray | None = None  # (entries,) what counts towards limits on size, where `counts` does not
    plain_totals: np.ndarray | None = None  # `totals` without class weights, where it has them

    def __len__(self) -> int:
        return len(self.starts)

    @lazy
    def lengths(self) -> np.ndarray:
        return steps(self.starts, len(self.slots))

    @lazy
    def lasts(self) -> np.ndarray:
        """(segments,) Each segment's last entry."""
        return self.starts + self.lengths - 1

    @lazy
    def codes(self) -> np.ndarray:
        """(entries,)"""
        return self.slots - self.spread(self.first_slots)

    @lazy
    def sizes(self) -> np.ndarray:
        """(entries,) All classes together."""
        return self.counts.sum(axis=0)

    @property
    def evidence(self) -> np.ndarray:
        """(entries,) The rows that limits on size go by."""
        return self.sizes if self.support is None else self.support

    def ends_with(self, codes: np.ndarray) -> np.ndarray:
        """(segments,) Whether the last entry has the code given for its column."""
        return self.slots.take(self.lasts) - self.first_slots == codes.take(self.columns)

    def summed(self, per_entry: np.ndarray) -> np.ndarray:
        return np.add.reduceat(per_entry, self.starts, axis=-1)

    def how_many(self, is_counted: np.ndarray) -> np.ndarray:
        """(segments,) From a mask of entries."""
        running = is_counted.cumsum()
        return running.take(self.lasts) - running.take(self.starts) + is_counted.take(self.starts)

    def spread(self, per_segment: np.ndarray) -> np.ndarray:
        return per_segment.repeat(self.lengths, axis=-1)

    def running(self, per_entry: np.ndarray, totals: np.ndarray) -> np.ndarray:
        """A cumulative sum that starts again in each segment. `totals` is what each segment adds up to."""
        sums = per_entry.copy()
        sums[..., self.starts[1:]] -= totals[..., :-1]
        sums.cumsum(axis=-1, out=sums)
        if sums.dtype.kind == "f":  # a large segment's rounding error must not reach a small one
            sums -= self.spread(sums[..., self.starts] - per_entry[..., self.starts])
        return sums

    def take(self, segments: np.ndarray) -> Self:
        lengths = self.lengths.take(segments)
        return self._with_entries(
            ranges(self.starts.take(segments), lengths),
            lengths.cumsum() - lengths,
            totals=self.totals.take(segments, axis=1),
            columns=self.columns.take(segments),
            first_slots=self.first_slots.take(segments),
            plain_totals=None if self.plain_totals is None else self.plain_totals.take(segments, axis=1),
        )

    def only(self, kept: np.ndarray) -> Self:
        """With the entries in a mask, which must leave each segment at least one."""
        entries = np.flatnonzero(kept)
        return self._with_entries(entries, entries.searchsorted(self.starts))

    def without_gaps(self, gap_codes: np.ndarray) -> Self:
        """The known rows alone. A segment of nothing but gaps stays, since one entry cannot be divided anyway."""
        gapped = np.flatnonzero(self.ends_with(gap_codes) & (self.lengths > 1))
        if not len(gapped):
            return self
        kept = np.ones(len(self.slots), bool)
        kept[self.lasts[gapped]] = False
        known = self.only(kept)
        return replace(known, totals=known.summed(known.counts))

    def by_branch(self, branch: np.ndarray) -> Self:
        """With an entry for each branch, given each entry's branch. Branches are numbered from 0 in each segment."""
        lengths = np.maximum.reduceat(branch, self.starts) + 1
        starts = lengths.cumsum() - lengths
        merged = self.spread(starts) + branch
        counts = np.array([np.bincount(merged, one_class) for one_class in self.counts])
        support = None if self.support is None else np.bincount(merged, self.support)
        return type(self)(counts, starts, self.totals, self.columns, np.arange(counts.shape[1]), starts, support)

    def _with_entries(self, entries: np.ndarray, starts: np.ndarray, **by_segment: Any) -> Self:
        counts, slots = self.counts.take(entries, axis=1), self.slots.take(entries)
        support = None if self.support is None else self.support.take(entries)
        return replace(self, counts=counts, starts=starts, slots=slots, support=support, **by_segment)
