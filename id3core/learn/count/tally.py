"""Sums over rows, by node, column and value. The search for a split reads nothing else."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from id3core.lazy import lazy
from id3core.learn.count.block import run_lengths
from id3core.tree.counts import ranges

MANY_SEGMENTS, SHORT_SEGMENT = 200, 6


@dataclass(frozen=True, eq=False)
class Tally:
    """Many tables, end to end. A segment is one column's table at one node, and has an entry for each value.

    Entries are in the order of their codes, so a gap comes last. A value without rows may have an entry only where
    each value gets its own branch. The channels are those of `Contributions`: for classes, one for each class.
    """

    sums: np.ndarray  # (channels, entries)
    starts: np.ndarray  # (segments,) each segment's first entry
    totals: np.ndarray  # (channels, segments)
    columns: np.ndarray  # (segments,)
    slots: np.ndarray  # (entries,) an entry's code, plus its segment's `first_slots`
    first_slots: np.ndarray  # (segments,)
    n_classes: int  # the first channels, which hold the rows' weights
    row_size: int = 1  # what a row of weight 1 adds to those
    has_own_channel: bool = False  # whether a last channel holds what counts towards limits on size
    plain_totals: np.ndarray | None = None  # `totals` without class weights, where it has them

    def __len__(self) -> int:
        return len(self.starts)

    def size_of(self, sums: np.ndarray) -> np.ndarray:
        """The weight in any sums that have this tally's channels."""
        if self.n_classes == 1:
            return sums[0]
        return sums[0] + sums[1] if self.n_classes == 2 else np.add.reduce(sums[: self.n_classes])

    def own_size_of(self, sums: np.ndarray) -> np.ndarray:
        """The weight that limits on size go by."""
        return sums[-1] if self.has_own_channel else self.size_of(sums)

    def scored(self, sums: np.ndarray) -> np.ndarray:
        """The channels that a criterion reads."""
        return sums[:-1] if self.has_own_channel else sums

    @lazy
    def sizes(self) -> np.ndarray:
        """(entries,)"""
        return self.size_of(self.sums)

    @lazy
    def lengths(self) -> np.ndarray:
        """(segments,) How many entries each has."""
        return run_lengths(self.starts, len(self.slots))

    @lazy
    def lasts(self) -> np.ndarray:
        """(segments,) Each segment's last entry."""
        return self.starts + self.lengths - 1

    @lazy
    def places(self) -> np.ndarray:
        """(entries,) Each entry's place in its segment."""
        return np.arange(len(self.slots)) - self.spread(self.starts)

    @lazy
    def codes(self) -> np.ndarray:
        """(entries,)"""
        return self.slots - self.spread(self.first_slots)

    def ends_with(self, codes: np.ndarray) -> np.ndarray:
        """(segments,) Whether the last entry has the code given for its column."""
        return self.slots.take(self.lasts) - self.first_slots == codes.take(self.columns)

    # NumPy's `repeat` and `reduceat` pay for every segment, so short ones go by each entry's segment instead.

    @lazy
    def _has_short_segments(self) -> bool:
        return len(self.starts) >= MANY_SEGMENTS and len(self.slots) < SHORT_SEGMENT * len(self.starts)

    @lazy
    def segment_of_entry(self) -> np.ndarray:
        """(entries,)"""
        is_next = np.zeros(len(self.slots), np.intp)
        is_next[self.starts[1:]] = 1
        return is_next.cumsum(out=is_next)

    def spread(self, per_segment: np.ndarray) -> np.ndarray:
        """For each entry, its segment's. Like `summed` and `running`, it works along the last axis."""
        if self._has_short_segments:
            return per_segment.take(self.segment_of_entry, axis=-1)
        return per_segment.repeat(self.lengths, axis=-1)

    def lowest(self, per_entry: np.ndarray) -> np.ndarray:
        """(segments,) From one figure for each entry."""
        if not self._has_short_segments:
            return np.minimum.reduceat(per_entry, self.starts)
        lowest = per_entry.take(self.starts)
        np.minimum.at(lowest, self.segment_of_entry, per_entry)
        return lowest

    def summed(self, per_entry: np.ndarray) -> np.ndarray:
        return np.add.reduceat(per_entry, self.starts, axis=-1)

    def how_many(self, is_counted: np.ndarray) -> np.ndarray:
        """(segments,) From a mask of entries."""
        so_far = is_counted.cumsum().take(self.lasts)
        so_far[1:] -= so_far[:-1].copy()
        return so_far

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
            starts=lengths.cumsum() - lengths,
            totals=self.totals.take(segments, axis=1),
            columns=self.columns.take(segments),
            first_slots=self.first_slots.take(segments),
            plain_totals=None if self.plain_totals is None else self.plain_totals.take(segments, axis=1),
        )

    def only(self, is_kept: np.ndarray) -> Self:
        """With the entries in a mask, which must leave each segment at least one."""
        entries = is_kept.nonzero()[0]
        return self._with_entries(entries, starts=entries.searchsorted(self.starts))

    def without_gaps(self, gap_codes: np.ndarray) -> Self:
        """The known rows alone. A segment of nothing but gaps stays, since one entry cannot be divided anyway."""
        has_gap = self.ends_with(gap_codes) & (self.lengths > 1)
        if not has_gap.any():
            return self
        is_known = np.ones(len(self.slots), bool)
        is_known[self.lasts[has_gap]] = False
        known = self.only(is_known)
        return replace(known, totals=known.summed(known.sums))

    def by_branch(self, branch: np.ndarray) -> Self:
        """With an entry for each branch, given each entry's branch. Branches are numbered from 0 in each segment."""
        lengths = np.maximum.reduceat(branch, self.starts).astype(np.intp) + 1
        starts = lengths.cumsum() - lengths
        merged_entries = self.spread(starts) + branch
        sums = np.zeros((len(self.sums), lengths.sum()), self.sums.dtype)
        for merged, channel in zip(sums, self.sums, strict=True):
            np.add.at(merged, merged_entries, channel)
        return replace(self, sums=sums, starts=starts, slots=np.arange(sums.shape[1]), first_slots=starts)

    def _with_entries(self, entries: np.ndarray, **by_segment: Any) -> Self:
        return replace(self, sums=self.sums.take(entries, axis=1), slots=self.slots.take(entries), **by_segment)
