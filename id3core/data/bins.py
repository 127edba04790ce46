"""Where a numeric column is cut. A value equal to a cut belongs to the lower bin."""

import numpy as np

from id3core.data.cells import DAY, SECOND, Kind

# How many neighbouring gaps each cut may move across in one round of evening out.
REACH = 48


def run_ends(ordered: np.ndarray) -> np.ndarray:
    """The positions in sorted values at which the value changes: every place where a cut can go."""
    return np.flatnonzero(ordered[1:] != ordered[:-1]) + 1


def equal_count_positions(ordered: np.ndarray, bins: int, exact: bool = True) -> np.ndarray:
    """How many of the sorted values lie below each cut. Equal values share a bin, and lower bins take spare rows."""
    n = len(ordered)
    if n > bins:
        even = np.cumsum(np.full(bins - 1, n // bins) + (np.arange(bins - 1) < n % bins))
        if (ordered[even - 1] != ordered[even]).all():
            return even
    ends = run_ends(ordered)
    if len(ends) < bins:
        return ends
    chosen = _near_even(ends, n, bins)
    while exact and not np.array_equal(better := _even_out(ends, n, chosen), chosen):
        chosen = better
    return ends[chosen]


def _near_even(ends: np.ndarray, n: int, bins: int) -> np.ndarray:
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


def _even_out(ends: np.ndarray, n: int, chosen: np.ndarray) -> np.ndarray:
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
    if kind == "date":
        unit = SECOND if (ordered % DAY).any() else DAY
        return np.unique(cuts // unit * unit)
    # Rounding drops the noise of the arithmetic, so that 0.3 is not printed as 0.30000000000000004.
    places = 9 - int(np.floor(np.log10(width)))
    return np.unique([round(cut, places) for cut in cuts.tolist()])


def cuts_at(ordered: np.ndarray, positions: np.ndarray, kind: Kind) -> np.ndarray:
    low, high = ordered[positions - 1], ordered[positions]
    return _roundest_dates(low, high) if kind == "date" else simplest_between(low, high)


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


def _roundest_dates(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    cuts = low
    for unit in (SECOND, 60 * SECOND, 3600 * SECOND, DAY):
        rounded = np.ceil((low + high) / 2 / unit - 0.5) * unit
        cuts = np.where((low <= rounded) & (rounded < high), rounded, cuts)
    return cuts
