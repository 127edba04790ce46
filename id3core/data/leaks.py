"""Columns that may give the answer away, because they are only known once the answer is."""

from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd

from id3core.data.cells import kind_of, to_codes, to_numbers
from id3core.data.counters import name_words, names_an_event
from id3core.data.evidence import bands, explained_share
from id3core.data.frames import without_attrs
from id3core.data.target import is_measurement, outcome_codes

MOST_ROWS, FEWEST_ROWS = 5000, 10  # a larger table is judged on a sample
# The share of guessing's errors that a column may leave. A flag or a gap is an easier slip to make, and a rarer find.
LEFT_BY_ANY, LEFT_BY_A_FLAG, LEFT_BY_GAPS = 0.01, 0.05, 0.15
CLOSE_CORRELATION = 0.99
TELLS_OF_EVENT, TELLS_OF_ANY = 0.1, 0.5  # the share of the target that a length of time explains
DURATIONS = {"time", "futime", "fu", "followup", "follow", "duration", "days", "months", "years", "survival", "surv"}


def leaks(table: pd.DataFrame, target: Hashable, columns: Iterable[Hashable]) -> dict[Hashable, str]:
    """Those of the columns that nearly settle the target, each with words to follow its name."""
    table = without_attrs(table)
    rows = judged_rows(table, target)
    if len(rows) < FEWEST_ROWS:
        return {}
    answers = table[target].take(rows)
    outcomes = outcome_codes(answers)
    amounts = to_numbers(answers, kind_of(answers)) if is_measurement(answers) else None
    reasons = {name: _reason(table[name].take(rows), str(target), outcomes, amounts) for name in columns}
    return {name: reason for name, reason in reasons.items() if reason}


def judged_rows(table: pd.DataFrame, target: Hashable | None, most: int = MOST_ROWS) -> np.ndarray:
    """The positions of the rows that have a target, or of a sample of them."""
    rows = np.arange(len(table))
    if len(table) > most:
        # Random, so that no rhythm in the table can hide a class.
        rows = np.sort(np.random.default_rng(0).choice(len(table), most, replace=False))
    return rows[table[target].take(rows).notna().to_numpy()] if target in table.columns else rows


def _reason(cells: pd.Series, target: str, outcomes: np.ndarray, amounts: np.ndarray | None) -> str:
    kind = kind_of(cells)
    numbers = None if kind == "category" else to_numbers(cells, kind)
    if numbers is None:
        codes = to_codes(cells)[0] + np.intp(1)
    else:
        codes = pd.factorize(numbers, sort=True, use_na_sentinel=False)[0]
    if amounts is not None:
        if _follows_amount(codes, numbers, amounts):
            return f"alone nearly settles {target}"
        return ""
    if _settles_class(codes, outcomes, is_ordered=numbers is not None):
        return f"alone settles {target} in nearly every row"
    if _errors_left(cells.isna().to_numpy().astype(np.intp), outcomes) <= LEFT_BY_GAPS:
        return f"nearly settles {target} just by being filled in or empty"
    if numbers is not None and not DURATIONS.isdisjoint(name_words(cells.name)):
        enough = TELLS_OF_EVENT if names_an_event(target) else TELLS_OF_ANY if _names_follow_up(cells.name) else 1
        if explained_share(bands(numbers, 8), outcomes) > enough:
            return f"looks like a follow-up time, which ends when {target} is settled"
    return ""


def _names_follow_up(name: Hashable) -> bool:
    """Unlike a plain number of days or years, which is as often an age."""
    return not (DURATIONS - {"days", "months", "years"}).isdisjoint(name_words(name))


def _settles_class(codes: np.ndarray, classes: np.ndarray, is_ordered: bool) -> bool:
    sizes = np.bincount(classes)
    n_classes, n_values = np.count_nonzero(sizes), np.count_nonzero(np.bincount(codes))
    if _errors_left(codes, classes) > (LEFT_BY_A_FLAG if n_values <= n_classes + 1 else LEFT_BY_ANY):
        return False
    # Many small groups fit any classes. Neighbouring numbers of one class are one group.
    pairs = np.unique(codes * len(sizes) + classes)
    n_groups = 1 + np.count_nonzero(np.diff(pairs % len(sizes))) if is_ordered else n_values
    guessing_errors = len(classes) - sizes.max()
    most_groups = max(n_classes + 1, min(len(classes) / 10, guessing_errors / 5))
    return bool(min(n_groups, n_values) <= most_groups)


def _errors_left(codes: np.ndarray, classes: np.ndarray) -> float:
    """The share of guessing's errors that remain if each code answers its commonest class."""
    n_classes = classes.max() + 1
    guessing_errors = len(classes) - np.bincount(classes).max()
    if guessing_errors < 3:
        return 1.0
    pair_of_row, pairs = pd.factorize(codes * n_classes + classes)
    right = np.zeros(codes.max() + 1, int)
    np.maximum.at(right, pairs // n_classes, np.bincount(pair_of_row))
    return float((len(classes) - right.sum()) / guessing_errors)


def _follows_amount(codes: np.ndarray, numbers: np.ndarray | None, amounts: np.ndarray) -> bool:
    """Whether a column rises or falls with the amount almost exactly, or names a range of it."""
    n_values = np.count_nonzero(np.bincount(codes))
    n_runs = 1 + np.count_nonzero(np.diff(codes[amounts.argsort(kind="stable")]))
    if 2 < n_runs == n_values <= len(codes) / 10:
        return True
    if numbers is None or n_values < FEWEST_ROWS or np.isnan(numbers).mean() > 0.5:
        return False
    ranks = pd.DataFrame({"column": numbers, "amount": amounts}).dropna().rank()
    return bool(ranks["amount"].std() and abs(ranks["column"].corr(ranks["amount"])) >= CLOSE_CORRELATION)
