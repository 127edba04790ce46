"""Where a numeric column is cut. A value equal to a cut belongs to the lower bin."""

import numpy as np

from id3core.data.cells import DAY, SECOND
from id3core.data.schema import Kind

# How many neighbouring gaps each cut may move across in one round of evening out.
REACH = 48


def run_ends(ordered: np.ndarray) -> np.ndarray:
    """The positions in sorted values at which the value changes: every place where a cut can go."""
    return np.flatnonzero(ordered[1:] != ordered[:-1]) + 1


def equal_count_positions(
    ordered: np.ndarray, bins: int, weights: np.ndarray | None = None, exact: bool = True
) -> np.ndarray:
    """How many of the sorted values lie below each cut. Equal values share a bin, and lower bins take spare rows."""
    running = None if weights is None else weights.cumsum()
    n = len(ordered) if running is None else running[-1]
    if n > bins and n % 1 == 0:
        even = positions = np.cumsum(np.full(bins - 1, n // bins) + (np.arange(bins - 1) < n % bins))
        if running is not None:
            positions = np.minimum(running.searchsorted(even) + 1, len(ordered) - 1)
        fits = running is None or (running[positions - 1] == even).all()
        if fits and (ordered[positions - 1] != ordered[positions]).all():
            return positions
    ends = run_ends(ordered)
    if len(ends) < bins:
        return ends
    below = ends if running is None else running[ends - 1]
    chosen = _near_even(below, n, bins)
    while exact and not np.array_equal(better := _even_out(below, n, chosen), chosen):
        chosen = better
    return ends[chosen]


def _near_even(ends: np.ndarray, n: float, bins: int) -> np.ndarray:
    """Quantiles, after shrinking each very common value to the size of one bin."""
    sizes = np.diff(ends, prepend=0, append=n)
    share = n / bins
    while True:
        heavy = sizes > share
        smaller = (n - sizes[heavy].sum()) / (bins - heavy.sum())
        if smaller >= share:
            break
        share = smaller
    below = np.cumsum(np.minimum(sizes, share))
    steps = np.arange(bins - 1)
    nearest = np.searchsorted((below[:-1] + below[1:]) / 2, (steps + 1) * share)
    return np.minimum(np.maximum.accumulate(nearest - steps), len(ends) - bins + 1) + steps


def _even_out(ends: np.ndarray, n: float, chosen: np.ndarray) -> np.ndarray:
    """The cuts within reach of the chosen ones that give the least sum of squared bin sizes."""
    # Highest first, so that a tie goes to the highest cut.
    options = [np.arange(min(at + REACH, len(ends) - 1), max(at - REACH, 0) - 1, -1) for at in chosen]
    below, cost, best_before = np.zeros(1), np.zeros(1), []
    for positions in [*(ends[option] for option in options), np.array([n])]:
        sizes = positions[:, None] - below
        total = np.where(sizes > 0, cost + sizes**2, np.inf)
        best_before.append(total.argmin(axis=1))
        below, cost = positions, total.min(axis=1)
    picked, at = [], 0
    for option, before in zip(options[::-1], best_before[:0:-1], strict=True):
        at = before[at]
        picked.append(option[at])
    return np.array(picked[::-1])


def equal_width_cuts(ordered: np.ndarray, bins: int, kind: Kind) -> np.ndarray:
    low, high = ordered[0], ordered[-1]
    if low == high:
        return np.empty(0)
    width = high / bins - low / bins
    cuts = low + width * np.arange(1, bins)
    if kind != "number":
        unit = finest_unit(ordered, kind)
        return np.unique(cuts // unit * unit)
    # Rounding drops the noise of the arithmetic, so that 0.3 is not printed as 0.30000000000000004.
    places = 9 - int(np.floor(np.log10(width)))
    return np.unique([round(cut, places) for cut in cuts.tolist()])


def finest_unit(moments: np.ndarray, kind: Kind) -> float:
    """What a mean of dates or times, or an even step between them, is rounded to."""
    if kind == "date":
        return SECOND if (moments % DAY).any() else DAY
    return next(unit for unit in (60 * SECOND, SECOND, 1.0) if unit == 1 or not (moments % unit).any())


def cuts_at(ordered: np.ndarray, positions: np.ndarray, kind: Kind, cut_at: str = "round") -> np.ndarray:
    return cuts_between(ordered, positions - 1, positions, kind, cut_at)


def cuts_between(ordered: np.ndarray, below: np.ndarray, above: np.ndarray, kind: Kind, cut_at: str) -> np.ndarray:
    """A cut between each pair of a column's sorted values, which are given by their places."""
    low, high = ordered[below], ordered[above]
    if cut_at == "round":
        return simplest_between(low, high) if kind == "number" else _roundest_moments(low, high)
    middle = _midpoints(low, high) if kind == "number" else (low + high) // 2
    return (middle if cut_at == "midpoint" else ordered[ordered.searchsorted(middle, "right") - 1]) + 0.0


def _midpoints(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Rounded to 15 digits, so that the midpoint of 0.1 and 0.2 is 0.15 and not 0.15000000000000002."""
    middle = low / 2 + high / 2
    with np.errstate(all="ignore"):
        scale = 10.0 ** (14 - np.floor(np.log10(np.maximum(np.abs(low), np.abs(high)))))
        rounded = np.where((scale >= 1) & (scale <= 1e22), np.round(middle * scale) / scale, middle)
    return np.where((low < rounded) & (rounded < high), rounded, np.where(middle < high, middle, low))


def simplest_between(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """In each gap, the number with the fewest significant digits, then the nearest to the middle, then the lower."""
    middle, half = low / 2 + high / 2, high / 2 - low / 2
    with np.errstate(all="ignore"):
        exponent = np.floor(np.log10(np.abs(middle))) - np.arange(17)[:, None]
        up, down = 10.0 ** np.maximum(exponent, 0), 10.0 ** np.maximum(-exponent, 0)
        rounded = np.ceil(middle / up * down - 0.5 - 1e-9) * up / down
        # The margin keeps out a neighbour's own value when that is stored inexactly, as float32 is.
        inside = (np.abs(rounded - middle) < half * 0.9999) & (low < rounded) & (rounded < high)
    cuts = np.where(inside.any(axis=0), rounded[inside.argmax(axis=0), np.arange(len(low))], low)
    return np.where((low < 0) & (high > 0), 0.0, cuts)


def _roundest_moments(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    cuts = low
    for unit in (SECOND, 60 * SECOND, 3600 * SECOND, DAY):
        rounded = np.ceil((low + high) / 2 / unit - 0.5) * unit
        cuts = np.where((low <= rounded) & (rounded < high), rounded, cuts)
    return cuts
