"""What the settings ask of every split: how it is scored, and how small its branches may be."""

from collections.abc import Callable

import numpy as np

from id3core.lazy import lazy
from id3core.learn.coded import Encoded
from id3core.learn.count.tally import Tally
from id3core.learn.split.criteria import CRITERIA, LOOSE_TIE, TIE
from id3core.settings import Settings

CLOSEST_NUMBERS = 1e-5  # C4.5 never cuts between two that are this near
# Under `min_cases`, each side of a threshold needs this share of an average class's rows, but never over this many.
CASES_SHARE, MOST_CASES = 0.1, 25


class SplitRules:
    def __init__(self, data: Encoded, settings: Settings, min_leaf: float, check_in: Callable[[], None]) -> None:
        """Long work calls `check_in` now and then, which may raise to stop it."""
        self.settings = settings
        self.target = data.target
        self.criterion = CRITERIA[settings.criterion]
        self.check_in = check_in
        self.gap_codes = np.array([column.gap_code for column in data.coded])
        self.is_ordered = np.array([column.is_ordered for column in data.coded])
        self.has_gaps = any(column.has_gaps for column in data.coded)
        self.gaps_may_stand_alone = not any(column.is_by_hand for column in data.coded)
        # A limit of one row asks only that no branch is empty, so that rows may weigh less than 1.
        self.min_leaf = min_leaf - LOOSE_TIE if min_leaf > 1 else TIE
        self.min_cases = settings.min_cases - LOOSE_TIE
        self.has_limits = min_leaf > 1 or settings.min_cases > 0
        self._data = data

    def total_impurity(self, tally: Tally, sums: np.ndarray) -> np.ndarray:
        """Of any sums that have the tally's channels."""
        return self.criterion.total_impurity(tally.scored(sums), tally.size_of(sums))

    def slack(self, tally: Tally) -> np.ndarray:
        """(segments,) Total impurities that are this close tie."""
        return self.criterion.tie * tally.size_of(tally.totals)

    def has_gap(self, tally: Tally) -> np.ndarray:
        """(segments,) Whether the last entry is a gap."""
        return tally.ends_with(self.gap_codes) if self.has_gaps else np.zeros(len(tally), bool)

    def limits_apply(self, tally: Tally) -> bool:
        """Without limits from the user, a branch still needs one of the user's own rows."""
        return self.has_limits or tally.has_own_channel

    def two_way_impurity(
        self, tally: Tally, first: np.ndarray, whole: np.ndarray, smallest: np.ndarray | None = None
    ) -> np.ndarray:
        """Of dividing `whole` into `first` and the rest. It is infinite where a side has too few rows.

        `smallest` is a further limit on the rows of each side.
        """
        second = whole - first
        if second.dtype.kind == "f":  # rounding can outweigh a very light side
            np.maximum(second, 0, out=second)
        impurity = self.total_impurity(tally, first)
        impurity += self.total_impurity(tally, second)
        if self.limits_apply(tally):
            fewest_rows = max(self.min_leaf, self.min_cases)
            limit = fewest_rows if smallest is None else np.maximum(smallest, fewest_rows)
            smaller_side = np.minimum(tally.own_size_of(first), tally.own_size_of(second))
            np.putmask(impurity, smaller_side < limit * tally.row_size, np.inf)
        return impurity

    def smallest_side_of_cut(self, tally: Tally) -> np.ndarray | None:
        """(entries,) C4.5's further limit on the rows at each side of a threshold."""
        if not self.settings.min_cases:
            return None
        known_rows = tally.own_size_of(tally.totals) / tally.row_size
        share = known_rows * (CASES_SHARE / max(self._data.n_classes, 1))
        return tally.spread(np.minimum(share, MOST_CASES) - LOOSE_TIE)

    def too_close_to_cut(self, tally: Tally) -> np.ndarray | None:
        """(entries,) Whether C4.5 refuses a cut between each entry and the next. None if it refuses none."""
        if self._close_numbers is None:
            return None
        numbers = self._close_numbers.take(tally.spread(self._first_numbers.take(tally.columns)) + tally.codes)
        return np.append(numbers[:-1] + CLOSEST_NUMBERS >= numbers[1:], False)

    @lazy
    def _close_numbers(self) -> np.ndarray | None:
        """Each code's number or NaN, one column after another. None unless some of them are too close for C4.5."""
        if self.settings.criterion != "c4.5":
            return None
        exact = [column.numbers for column in self._data.coded if column.numbers is not None]
        if not any((np.diff(numbers) <= 2 * CLOSEST_NUMBERS).any() for numbers in exact):
            return None
        every_number = np.full((self.gap_codes + 1).sum(), np.nan)
        for start, column in zip(self._first_numbers, self._data.coded, strict=True):
            if column.numbers is not None:
                every_number[start : start + column.gap_code] = column.numbers
        return every_number

    @lazy
    def _first_numbers(self) -> np.ndarray:
        n_codes = self.gap_codes + 1
        return n_codes.cumsum() - n_codes
