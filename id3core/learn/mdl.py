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
    gaps = equal_count_positions(ordered, MOST_COUNTS // n_classes, weights, exact=False)
    run = np.repeat(np.arange(len(gaps) + 1), np.diff(gaps, prepend=0, append=len(ordered)))
    counts = np.bincount(labels.astype(np.intp) * (len(gaps) + 1) + run, weights, n_classes * (len(gaps) + 1))
    counts = counts.reshape(n_classes, -1)
    accepted: list[int] = []
    waiting = [(0.0, 0, len(gaps) + 1)]  # the largest interval first, in case the limit on bins is reached
    while waiting and len(accepted) < MAX_BINS - 1:
        _, start, stop = heapq.heappop(waiting)
        if (cut := _accepted_cut(counts[:, start:stop])) is not None:
            accepted.append(start + cut)
            for part in ((start, start + cut + 1), (start + cut + 1, stop)):
                heapq.heappush(waiting, (-float(counts[:, part[0] : part[1]].sum()), *part))
    return gaps[np.array(sorted(accepted), dtype=np.intp)]


def _accepted_cut(counts: np.ndarray) -> int | None:
    if counts.shape[1] < 2:
        return None
    below = counts.cumsum(axis=1)
    total, below = below[:, -1], below[:, :-1]
    n = float(total.sum())
    after = (total_impurity(below, "gain") + total_impurity(total[:, None] - below, "gain")) / n
    cut = int(np.argmax(after <= after.min() + TIE))
    parts = np.column_stack([total, below[:, cut], total - below[:, cut]])
    entropy, present = impurity(parts), np.count_nonzero(parts, axis=0)
    price = math.log2(max(n - 1, 1)) + math.log2(3 ** int(present[0]) - 2) - (present * entropy) @ [1, -1, -1]
    return cut if entropy[0] - after[cut] > max(price / n, TIE) else None
