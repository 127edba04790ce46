"""Numbers and times that only say which row this is.

Most show themselves by following the order of the rows. Once a table is shuffled, only a name tells an identifier from
a measurement, and only a name tells a sorted measurement from a counter in a table that is sorted by class.
"""

import re
from collections.abc import Callable, Hashable

import numpy as np
import pandas as pd

from id3core.data.cells import DAY
from id3core.data.evidence import skill_in_bins

MANY_ROWS = 30  # from here, whole numbers that never tie are no accident
SHORTEST_RUN = 10  # a count that starts again sooner is more likely a factor of an experiment
ROWS_LOOKED_AT = 2000
CLEAR_SKILL = 0.3  # more than luck often gives a few rows
ID_WORDS = {"id", "uuid", "guid", "identifier"}
NUMBER_WORDS = {"no", "nr", "num", "number", "key", "code", "ref", "index", "row", "unnamed"}
AMOUNT_WORDS = {"age", "amount", "value", "size", "score", "price", "time", "hours", "days", "months", "years"}
AMOUNT_WORDS |= {"tenure", "length", "weight", "height", "depth", "distance", "dose", "temperature", "income"}
AMOUNT_WORDS |= {"level", "experience", "count", "temp", "rating", "grade", "quantity", "feature", "attribute"}
EVENT_WORDS = {"status", "event", "death", "dead", "died", "censor", "censored", "cens", "relapse", "recurrence"}


def name_words(name: Hashable) -> list[str]:
    """The words of a name, whether it is written customer_id, CustomerID or "Customer id"."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+", str(name))]


def names_an_id(name: Hashable) -> bool:
    words = name_words(name) or [""]
    return words[-1] in ID_WORDS or words[0] in ID_WORDS or bool(re.fullmatch(r"(cust|user|customer|row)id", words[-1]))


def names_a_code(name: Hashable) -> bool:
    """As `ID`, `S.No` and `region_code` do."""
    return names_an_id(name) or not NUMBER_WORDS.isdisjoint(name_words(name)[-1:])


def _names_an_amount(name: Hashable) -> bool:
    """As `age` and `x1` do."""
    return bool(re.fullmatch(r"(?i)[a-mo-z]\d*", str(name))) or not AMOUNT_WORDS.isdisjoint(name_words(name))


def names_an_event(name: Hashable) -> bool:
    """As the target of a study that follows people until something happens to them does."""
    return not EVENT_WORDS.isdisjoint(name_words(name))


def are_whole(numbers: np.ndarray) -> bool:
    return numbers.dtype.kind != "f" or not (numbers > np.floor(numbers)).any()


def has_few_ties(values: np.ndarray, most: float = 0.5) -> bool:
    """A quick test on a few cells, which rules out most ordinary columns."""
    return len(set(values.tolist())) >= (1 - most) * len(values)


def why_numbering(
    name: Hashable, numbers: np.ndarray, index: pd.Index, labels: Callable[[], np.ndarray], first: bool, others: int
) -> str | None:
    """Why a column of numbers is a row counter or an identifier.

    `first` says that it is the table's first column, where a counter stands, and `others` counts the other features.
    """
    head = numbers[: SHORTEST_RUN * 3]
    if not are_whole(head):
        return None
    is_named = names_a_code(name)
    if not (is_named or has_few_ties(head, 0.75 if first else 0)):
        return None
    n_rows, low = len(numbers), float(numbers.min())
    # Half the rows may be held out for testing, so a counter need not be complete.
    is_dense = float(numbers.max()) - low < 2.1 * n_rows
    if not (is_named or is_dense) or not are_whole(numbers):
        return None
    from_one = is_dense and 0 <= low <= (4 if n_rows < 20 else 12)
    if is_named and (reason := _why_named(name, numbers, from_one)):
        return reason
    if not is_dense or (_names_an_amount(name) and not is_named):
        return None
    for steps in _steps(numbers, index):
        by_one = (steps == 1).mean() >= 0.5
        n_restarts = np.count_nonzero(~(steps > 0))
        stands_as_a_counter = by_one and first and others >= 2
        if from_one and not n_restarts and (n_rows >= MANY_ROWS or stands_as_a_counter):
            return "It only numbers the rows."
        long_runs = not n_restarts or len(steps) >= SHORTEST_RUN * (n_restarts + 1) - 1
        if first and by_one and long_runs and (is_named or skill_in_bins(numbers, labels()) <= 0):
            return "It only numbers the rows" + (", and starts again on the way." if n_restarts else ".")
    # A small exercise keeps its counter in front when its rows are sorted anew.
    if first and n_rows < MANY_ROWS and low <= 1 and (np.diff(np.sort(numbers)) == 1).all():
        return "It only numbers the rows." if skill_in_bins(numbers, labels()) < CLEAR_SKILL else None
    return None


def _why_named(name: Hashable, numbers: np.ndarray, from_one: bool) -> str | None:
    known = numbers[numbers == numbers]
    n_values = len(pd.unique(known))
    if from_one and n_values == len(numbers):
        return "It only numbers the rows."
    if names_an_id(name):
        fits = n_values > len(known) / 2 if len(known) >= 20 else n_values == len(known) >= min(len(numbers), 6)
    else:
        fits = len(known) >= MANY_ROWS and n_values > 0.95 * len(known)
    return f"It is an identifier, with {n_values:,} different numbers in {len(known):,} rows." if fits else None


def _steps(numbers: np.ndarray, index: pd.Index) -> list[np.ndarray]:
    """Between the first rows, by position and by the index too, which a shuffled DataFrame keeps from its file."""
    orders: list[np.ndarray | slice] = [slice(ROWS_LOOKED_AT)]
    if index.dtype.kind in "iu" and not index.is_monotonic_increasing:
        labels = index.to_numpy()
        earliest = labels.argpartition(min(ROWS_LOOKED_AT, len(labels)) - 1)[:ROWS_LOOKED_AT]
        orders.append(earliest[labels[earliest].argsort()])
    return [np.diff(numbers[order].astype(float)) for order in orders]


def are_stamps(moments: np.ndarray, index: pd.Index) -> bool:
    """Whether dates record when each row was written: they have clock times, seldom tie, and rise with the rows."""
    head = moments[:100]
    if len(head) < SHORTEST_RUN or (head % DAY > 0).mean() < 0.8 or not has_few_ties(head, 0.1):
        return False
    # By whole days, since a form's answers are not always filed in the order in which they were begun.
    return any(min((steps < 0).mean(), (steps > 0).mean()) < 0.05 for steps in _steps(moments // DAY, index))
