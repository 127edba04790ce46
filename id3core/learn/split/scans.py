"""The two-way divisions that are tried: a tally's entries in some order, with a cut after each one."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from id3core.learn.count.tally import Tally

# Groups are searched in one order per class, for at most this many of a node's commonest classes.
MOST_ORDERS = 32
# Up to this many values, every grouping can be tried. There are 511 of them.
MOST_SUBSET_VALUES = 10


@dataclass(frozen=True)
class Scan:
    order: np.ndarray | None = None  # None for the order of the codes
    allowed: np.ndarray | None = None  # a mask of the cuts to try

    def arranged(self, per_entry: np.ndarray) -> np.ndarray:
        return per_entry if self.order is None else per_entry.take(self.order, axis=-1)


def threshold_scans(tally: Tally, gapped: np.ndarray) -> Iterator[Scan]:
    """`gapped` says which segments end with a gap."""
    yield Scan()
    if gapped.any():
        # The same cuts again, with the gap moved from the end of the order to its start.
        moved = tally.spread(gapped)
        order = np.arange(len(moved)) - moved
        order[tally.starts] += gapped * tally.lengths
        moved[tally.starts] = False  # the gap against all the rest was the first scan's last cut
        yield Scan(order, moved)


def group_scans(tally: Tally) -> Iterator[Scan]:
    """Values sorted by one class's share. With two classes, the best of all groupings is a cut in that order."""
    entries, segment = np.arange(len(tally.slots)), tally.spread(np.arange(len(tally)))
    n_present = np.count_nonzero(tally.totals, axis=0)
    n_orders = np.where(n_present > 2, np.minimum(n_present, MOST_ORDERS), 1)
    # A key is a segment, a share and the entry's place in its segment, so that sorting keeps equal shares in order.
    firsts, place_bits = tally.spread(tally.starts), int(tally.lengths.max()).bit_length()
    share_bits = min(31, 62 - place_bits - len(tally).bit_length())
    bases = (segment << share_bits + 1 + place_bits) + entries - firsts
    rows = tally.totals if tally.plain_totals is None else tally.plain_totals
    for rank, leader in enumerate(np.argsort(-rows, axis=0, kind="stable")[: n_orders.max()]):
        shares = tally.counts.ravel().take(tally.spread(leader * len(entries)) + entries) / tally.sizes
        keys = ((shares * 2**share_bits).round().astype(np.int64) << place_bits) + bases
        keys.sort()
        yield Scan((keys & (1 << place_bits) - 1) + firsts, tally.spread(n_orders > rank) if rank else None)


def subsets(n_values: int) -> np.ndarray:
    """(values, groupings) Whether each value is in the second group. The first value never is."""
    return (np.arange(2, 2**n_values, 2) >> np.arange(n_values)[:, None] & 1).astype(np.float64)
