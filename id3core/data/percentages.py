"""Percentages in a second file. 12% is 12 in a text file and 0.12 in a workbook, and training may have had either.

Each cell is judged alone, against the training range. Where the cells do not all say the same, the user is asked, so a
row's neighbours never change its answer.
"""

import numpy as np

from id3core.data.schema import Field
from id3core.data.written.numbers import percent_scale

POINTS, FRACTIONS = "points", "fractions"  # how plain numbers hold 12%: as 12, or as 0.12


def scale_of_plain_numbers(numbers: np.ndarray, known: Field) -> str | None:
    """How the side without % signs holds a percentage, or None if both scales fit.

    `numbers` are the second file's: plain ones if the `known` field has the sign, and else those that had it.
    """
    telling = np.unique(numbers[np.isfinite(numbers) & (numbers != 0)])
    if known.span is None or not len(telling):
        return POINTS
    if known.unit == "%":
        return _scale_of_second_file(telling, *known.span)
    return _scale_of_training(telling, *known.span)


def _scale_of_training(points: np.ndarray, low: float, high: float) -> str | None:
    scales = {percent_scale(value, low, high) for value in points.tolist()}
    all_fit_as_points = low <= points.min() and points.max() <= high
    if len(scales) > 1 or (scales == {FRACTIONS} and all_fit_as_points):
        return None
    return scales.pop()


def _scale_of_second_file(numbers: np.ndarray, low: float, high: float) -> str | None:
    """Numbers are what they say, unless they lie below the training range and a hundred times them does not."""
    could_be_fraction = np.abs(numbers) * 100 <= 2 * max(abs(low), abs(high))
    is_fraction = could_be_fraction & (numbers > 0) & (numbers < min(low, 1))
    if is_fraction.any():
        return FRACTIONS if is_fraction.all() else None
    if could_be_fraction.all() and (numbers % 1).any():
        return None
    return POINTS


def in_training_scale(numbers: np.ndarray, known: Field, scale: str | None) -> np.ndarray:
    """Rounded, since 0.07 times 100 is not quite 7."""
    if scale != FRACTIONS:
        return numbers
    return np.round(numbers * 100, 8) if known.unit == "%" else np.round(numbers / 100, 12)
