"""Fayyad and Irani's cuts: split a numeric column for as long as the gain pays for describing the cut."""

import heapq
import math

import numpy as np

from id3core.data.bins import equal_count_positions
from id3core.learn.split.criteria import TIE, impurity, total_impurity
from id3core.limits import MAX_BINS

# Every gap is tried unless distinct values times classes exceed this.
MOST_COUNTS = 2_000_000


def mdl_positions(ordered: np.ndarray, labels: np.ndarray, weights: np.ndarray | None, n_classes: int) -> np.ndarray:
    """How many of the sorted values lie below each cut. `labels` and `weights` are in the same order."""
    candidates = equal_count_positions(ordered, MOST_COUNTS // n_classes, weights, exact=False)
    n_runs = len(candidates) + 1
    run_of_row = np.arange(n_runs).repeat(np.diff(candidates, prepend=0, append=len(ordered)))
    keys = labels.astype(np.intp) * n_runs + run_of_row
    counts = np.bincount(keys, weights, n_classes * n_runs).reshape(n_classes, n_runs)

    accepted: list[int] = []
    waiting = [(0.0, 0, n_runs)]  # the largest interval first, in case the limit on bins is reached
    while waiting and len(accepted) < MAX_BINS - 1:
        _, start, stop = heapq.heappop(waiting)
        cut = _accepted_cut(counts[:, start:stop])
        if cut is None:
            continue
        accepted.append(start + cut)
        middle = start + cut + 1
        for low, high in ((start, middle), (middle, stop)):
            heapq.heappush(waiting, (-float(counts[:, low:high].sum()), low, high))
    return candidates[np.array(sorted(accepted), dtype=np.intp)]


def _accepted_cut(counts: np.ndarray) -> int | None:
    """The run after which to cut the (classes, runs) counts, if the best cut pays."""
    if counts.shape[1] < 2:
        return None
    running = counts.cumsum(axis=1)
    whole = running[:, -1]
    lower = running[:, :-1]
    upper = whole[:, None] - lower
    n_rows = float(whole.sum())
    entropy_after = (total_impurity(lower, "gain") + total_impurity(upper, "gain")) / n_rows
    cut = int(np.argmax(entropy_after <= entropy_after.min() + TIE))

    parts = np.column_stack([whole, lower[:, cut], upper[:, cut]])
    entropies = impurity(parts)
    n_present = np.count_nonzero(parts, axis=0)
    bits_for_cut = math.log2(max(n_rows - 1, 1))
    bits_for_classes = math.log2(3 ** int(n_present[0]) - 2) - (n_present * entropies) @ [1, -1, -1]
    gain = entropies[0] - entropy_after[cut]
    return cut if gain > max((bits_for_cut + bits_for_classes) / n_rows, TIE) else None
