"""Columns that may give the answer away, because they are only known once the answer is."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from id3core.data.cells import kind_of, to_codes, to_numbers
from id3core.data.counters import name_words, names_an_event
from id3core.data.evidence import bands, explained_share
from id3core.data.frames import without_attrs
from id3core.data.splitting.structure import structure_of
from id3core.data.splitting.ties import ties_of
from id3core.data.target import is_measurement, outcome_codes

MOST_ROWS, FEWEST_ROWS = 5000, 10  # a larger table is judged on a sample
# The share of guessing's errors that a column may leave. A flag or a gap is an easier slip to make, and a rarer find.
LEFT_BY_ANY, LEFT_BY_A_FLAG, LEFT_BY_GAPS = 0.01, 0.05, 0.15
CLOSE_CORRELATION = 0.99
TELLS_OF_EVENT, TELLS_OF_ANY = 0.1, 0.5  # the share of the target that a length of time explains
FOLLOW_UPS = {"time", "futime", "fu", "followup", "follow", "duration", "survival", "surv"}
TIME_UNITS = {"days", "weeks", "months", "years"}


@dataclass(frozen=True, eq=False)
class Answers:
    """The target, in the rows that are judged."""

    name: str
    outcomes: np.ndarray  # each row's class, or the band of its amount
    amounts: np.ndarray | None
    n_independent: int  # rows, or groups of them


def leaks(table: pd.DataFrame, target: Hashable, columns: Iterable[Hashable]) -> dict[Hashable, str]:
    """Those of the columns that nearly settle the target, each with words to follow its name."""
    rows = judged_rows(table, target)
    if len(rows) < FEWEST_ROWS:
        return {}
    sample = without_attrs(table).take(rows)
    structure = structure_of(table)
    cells, groups = sample[target], ties_of(sample, structure).groups
    amounts = to_numbers(cells, kind_of(cells)) if is_measurement(cells) else None
    answers = Answers(str(target), outcome_codes(cells), amounts, len(rows) if groups is None else len(set(groups)))
    if amounts is not None:  # an amount that grows with its dates is a trend, which the latest rows put to the test
        columns = [name for name in columns if str(name) != structure.order]
    reasons = {name: _reason(sample[name], answers) for name in columns}
    return {name: reason for name, reason in reasons.items() if reason}


def judged_rows(table: pd.DataFrame, target: Hashable | None, most: int = MOST_ROWS) -> np.ndarray:
    """The positions of the rows that have a target, or of a sample of them."""
    rows = np.arange(len(table))
    if len(table) > most:
        # Random, so that no rhythm in the table can hide a class.
        rows = np.sort(np.random.default_rng(0).choice(len(table), most, replace=False))
    return rows[table[target].take(rows).notna().to_numpy()] if target in table.columns else rows


def _reason(cells: pd.Series, answers: Answers) -> str:
    kind = kind_of(cells)
    numbers = None if kind == "category" else to_numbers(cells, kind)
    if numbers is None:
        codes = to_codes(cells)[0] + np.intp(1)
    else:
        codes = pd.factorize(numbers, sort=True, use_na_sentinel=False)[0]
    if answers.amounts is not None:
        return f"alone nearly settles {answers.name}" if _follows_amount(codes, numbers, answers.amounts) else ""
    if _settles_class(codes, answers, is_ordered=numbers is not None):
        return f"alone settles {answers.name} in nearly every row"
    if cells.hasnans and _errors_left(cells.isna().to_numpy().astype(np.intp), answers.outcomes) <= LEFT_BY_GAPS:
        return f"nearly settles {answers.name} just by being filled in or empty"
    if numbers is not None and _is_follow_up(name_words(cells.name), numbers, answers):
        return f"looks like a follow-up time, which ends when {answers.name} is settled"
    return ""


def _is_follow_up(words: list[str], numbers: np.ndarray, answers: Answers) -> bool:
    """A plain number of days or years is as often an age, so it counts only beside a target such as `died`."""
    if names_an_event(answers.name) and not (FOLLOW_UPS | TIME_UNITS).isdisjoint(words) and "age" not in words:
        enough = TELLS_OF_EVENT
    elif not FOLLOW_UPS.isdisjoint(words):
        enough = TELLS_OF_ANY
    else:
        return False
    return explained_share(bands(numbers, 8), answers.outcomes) > enough


def _settles_class(codes: np.ndarray, answers: Answers, is_ordered: bool) -> bool:
    """Many small groups of rows fit any classes, so the column must do it with few values, or with few cuts."""
    classes = answers.outcomes
    sizes = np.bincount(classes)
    n_classes, n_values = np.count_nonzero(sizes), np.count_nonzero(np.bincount(codes))
    if _errors_left(codes, classes) > (LEFT_BY_A_FLAG if n_values <= n_classes + 1 else LEFT_BY_ANY):
        return False
    guessing_errors = len(classes) - sizes.max()
    few = max(n_classes + 1, min(answers.n_independent / 10, guessing_errors / 5))
    if n_values <= few:
        return True
    classes_in_order = np.unique(codes * len(sizes) + classes) % len(sizes)
    n_ranges = 1 + np.count_nonzero(np.diff(classes_in_order))
    return bool(is_ordered and n_ranges <= min(max(n_classes, few - 1), 2 * n_classes + answers.n_independent / 100))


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
