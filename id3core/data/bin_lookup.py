"""Finding each number's bin, quickly."""

import numpy as np

from id3core.limits import MAX_BINS

GRID_CELLS = 32_768
ROWS_AT_ONCE = 65_536
FEW_ROWS = 4_000


def bin_numbers(numbers: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    """A number equal to a cut is in the lower bin, and what a NaN gets is undefined."""
    is_spread = 50 < len(cuts) < MAX_BINS and 1e-300 < float(cuts[-1]) - float(cuts[0]) < 1e300
    return _by_grid(numbers, cuts) if is_spread and len(numbers) > FEW_ROWS else _by_comparing(numbers, cuts)


def _by_comparing(numbers: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    """Comparisons run as SIMD on a piece that stays in cache, which beats a binary search for up to 255 cuts."""
    if len(numbers) < min(FEW_ROWS, 100 * len(cuts)) or len(cuts) >= MAX_BINS:
        return cuts.searchsorted(numbers).astype(np.min_scalar_type(len(cuts) + 1))
    codes = np.zeros(len(numbers), np.uint8)
    for start in range(0, len(numbers), ROWS_AT_ONCE):
        piece = np.ascontiguousarray(numbers[start : start + ROWS_AT_ONCE])
        counted = codes[start : start + ROWS_AT_ONCE]
        for cut in cuts:
            counted += (piece > cut).view(np.uint8)
    return codes


def _by_grid(numbers: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    """A number's cell in an even grid settles its bin, unless a cut lies in the same cell.

    This is exact, since rounding never puts a higher number in a lower cell.
    """

    def cells(values: np.ndarray) -> np.ndarray:
        with np.errstate(all="ignore"):
            places = (values - cuts[0]) * (GRID_CELLS / (cuts[-1] - cuts[0])) + 1
            return places.clip(0, GRID_CELLS + 3, out=places).astype(np.intp)

    cut_cells, unsure = cells(cuts), 255
    table = np.arange(len(cuts) + 1, dtype=np.uint8).repeat(np.diff(np.concatenate([[0], cut_cells, [GRID_CELLS + 4]])))
    table[cut_cells] = unsure
    pieces = np.split(numbers, range(ROWS_AT_ONCE, len(numbers), ROWS_AT_ONCE))
    codes = np.concatenate([table.take(cells(piece), mode="clip") for piece in pieces])  # a NaN's cell is anywhere
    rest = np.flatnonzero(codes == unsure)
    codes[rest] = _by_comparing(numbers[rest], cuts)
    return codes
