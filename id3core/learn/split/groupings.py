"""Two groups of a column's values: found by sorting the values and cutting that order, or by trying every subset."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from id3core.learn.count.tally import Tally
from id3core.learn.split.rules import SplitRules
from id3core.tree.counts import ranges

# Up to this many values, every grouping can be tried. There are 511 of them.
MOST_SUBSET_VALUES = 10
SUMS_AT_ONCE = 2**17  # so that they stay in cache
SUMS_WORTH_A_CALL = 2**13


class Groupings(NamedTuple):
    impurity: np.ndarray  # (segments,) infinite where no grouping is allowed
    branch: np.ndarray  # (entries,) 0 for the group of a segment's first value, and 1 for the other


def best_groupings(tally: Tally, rules: SplitRules, try_all: bool) -> Groupings:
    """With `try_all`, every subset of a few values is tried wherever sorting them could miss the best."""
    by_subsets = _needs_subsets(tally, rules) if try_all else None
    if by_subsets is None or not (by_subsets & (tally.lengths > 2)).any():
        return _best_cuts(tally, rules)
    by_subsets |= tally.lengths <= 2  # either way suits these, and this one is quicker
    impurity, branch = _best_subsets(tally, rules, by_subsets.nonzero()[0])
    if len(others := (~by_subsets).nonzero()[0]):
        rest = tally.take(others)
        entries = ranges(tally.starts.take(others), rest.lengths)
        impurity[others], branch[entries] = _best_cuts(rest, rules)
    return Groupings(impurity, branch)


def _needs_subsets(tally: Tally, rules: SplitRules) -> np.ndarray | None:
    """A mask of the segments that have few enough values, and where sorting can miss. None if it never can."""
    if rules.limits_apply(tally) or rules.criterion.sorting_can_miss:
        return tally.lengths <= MOST_SUBSET_VALUES
    if tally.n_classes <= 2:
        return None
    n_present = (tally.totals > 0).sum(axis=0)
    return (tally.lengths <= MOST_SUBSET_VALUES) & (n_present > 2)


def sorted_cuts(tally: Tally, rules: SplitRules) -> tuple[np.ndarray, np.ndarray]:
    """(orders, entries) The entries in each order that is tried, and the total impurity of the cut after each."""
    keys, n_orders = rules.target.sort_keys(tally)
    orders = _sorted_entries(tally, keys)
    whole = tally.spread(tally.totals)[:, None]
    tried = np.empty(orders.shape)
    step = SUMS_AT_ONCE // tally.sums.size + 1
    for start in range(0, len(orders), step):
        some = slice(start, start + step)
        first_group = tally.running(tally.sums.take(orders[some], axis=1), tally.totals[:, None])
        tried[some] = rules.two_way_impurity(tally, first_group, whole)
    tried[:, tally.lasts] = np.inf
    if len(orders) > 1:
        is_needless = np.arange(len(orders))[:, None] >= n_orders
        np.putmask(tried, tally.spread(is_needless), np.inf)
    return orders, tried


def _sorted_entries(tally: Tally, keys: np.ndarray) -> np.ndarray:
    """Within each segment, by keys from 0 to 1. Equal keys keep the order of their codes."""
    # One sort of packed numbers is many times quicker than a sort on two keys. The bits are: segment, key, place.
    place_bits = int(tally.lengths.max()).bit_length()
    key_bits = min(31, 62 - place_bits - len(tally).bit_length())
    packed = np.rint(keys * 2**key_bits).astype(np.int64)
    packed <<= place_bits
    packed += (tally.segment_of_entry << key_bits + 1 + place_bits) + tally.places
    packed.sort(axis=1)
    packed &= (1 << place_bits) - 1
    packed += tally.spread(tally.starts)
    return packed


def _best_cuts(tally: Tally, rules: SplitRules) -> Groupings:
    """The earliest order wins a tie, and then the earliest cut."""
    orders, tried = sorted_cuts(tally, rules)
    slack = rules.slack(tally)
    entries = np.arange(len(tally.slots))
    if len(orders) > 1:
        lowest = np.minimum.reduceat(tried, tally.starts, axis=1)
        best_order = (lowest <= lowest.min(axis=0) + slack).argmax(axis=0)
        in_best_order = tally.spread(best_order * len(entries)) + entries
        orders, tried = orders.take(in_best_order), tried.take(in_best_order)
    order, tried = orders.ravel(), tried.ravel()

    impurity = tally.lowest(tried)
    is_near_best = tried <= tally.spread(impurity + slack)
    n_near_before = is_near_best.cumsum() - is_near_best
    is_after_cut = np.empty(len(entries), bool)
    is_after_cut[order] = n_near_before > tally.spread(n_near_before.take(tally.starts))
    is_apart_from_first = is_after_cut != tally.spread(is_after_cut.take(tally.starts))
    return Groupings(impurity, is_apart_from_first.view(np.int8))


def second_group(subsets: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Whether the value at a place is in a subset. Subset n is the values at the places of the bits of 2n."""
    return (2 * subsets >> places) & 1


def subsets_tried(tally: Tally, rules: SplitRules, segments: np.ndarray) -> np.ndarray:
    """(subsets, segments) The total impurity of setting each subset against the rest, or infinity.

    The first of the segments must have the most values.
    """
    lengths = tally.lengths.take(segments)
    places = np.arange(lengths[0])[:, None]
    values = tally.sums.take(tally.starts.take(segments) + places, axis=1, mode="clip")
    if lengths[-1] < lengths[0]:
        values *= places < lengths

    # Each further value doubles the subsets: those without it, and then the same with it.
    n_subsets = 2 ** (len(places) - 1)
    sums = np.zeros((len(values), n_subsets, len(segments)), values.dtype)
    for place in range(1, len(places)):
        half = 2 ** (place - 1)
        np.add(sums[:, :half], values[:, place, None], out=sums[:, half : 2 * half])
    tried = rules.two_way_impurity(tally, sums, tally.totals.take(segments, axis=1)[:, None])
    tried[0] = np.inf
    if lengths[-1] < lengths[0]:
        np.putmask(tried, np.arange(n_subsets)[:, None] >= 1 << lengths - 1, np.inf)
    return tried


def _best_subsets(tally: Tally, rules: SplitRules, segments: np.ndarray) -> Groupings:
    """Only these segments' parts of the result are filled in. The first subset wins a tie."""
    impurity = np.full(len(tally), np.inf)
    best = np.zeros(len(tally), np.intp)
    slack = rules.slack(tally)
    for batch in _batches(tally, segments):
        tried = subsets_tried(tally, rules, batch)
        impurity[batch] = lowest = tried.min(axis=0)
        best[batch] = (tried <= lowest + slack.take(batch)).argmax(axis=0)
    return Groupings(impurity, second_group(tally.spread(best), tally.places))


def _batches(tally: Tally, segments: np.ndarray) -> Iterator[np.ndarray]:
    """Those with two or more values, the most values first. A small batch is topped up with shorter segments."""
    lengths = tally.lengths.take(segments).astype(np.uint8)
    segments = segments.take(lengths.argsort(kind="stable")[::-1])
    n_at_least = np.bincount(lengths, minlength=3)[::-1].cumsum()[::-1].tolist()
    start = 0
    while start < n_at_least[2]:
        length = tally.lengths.item(segments.item(start))
        sums_each = len(tally.sums) << length - 1
        n_alike = n_at_least[length] - start
        n_taken = min(max(n_alike, SUMS_WORTH_A_CALL // sums_each), SUMS_AT_ONCE // sums_each + 1)
        stop = min(start + n_taken, n_at_least[2])
        yield segments[start:stop]
        start = stop
