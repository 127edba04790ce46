"""Columns that stay in the table, but deserve a look."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from id3core.data.cells import kind_of, to_numbers
from id3core.data.counters import are_stamps, are_whole, name_words, names_an_id
from id3core.data.evidence import N_BINS, skill, skill_in_bins
from id3core.data.frames import without_attrs
from id3core.data.spoilers import labels_of, left_out

MOST_ROWS = 20_000  # a larger table is judged on a sample
MOST_CODES = 100
CLEAR_SKILL = 0.05


def remarks(table: pd.DataFrame, target: Hashable | None) -> dict[Hashable, str]:
    """Columns that cannot help, give the answer away or may be misread, each with the reason."""
    if len(table) < 2:
        return {}
    skipped, sample = {target, *left_out(table, target)}, _sample(table, target)
    labels, reasons = labels_of(sample, target), likely_codes(table, target)
    for name, column in without_attrs(table).items():
        if name in skipped or name in reasons:
            continue
        if _gives_away(sample[name], labels):
            reasons[name] = (
                f"It gives the answer away: it alone settles {target} in nearly every row. "
                "Leave it out if it is not known before the answer is."
            )
        elif column.iloc[:50].nunique() < 2 and column.nunique(dropna=False) == 1:
            reasons[name] = f"It {'is empty' if column.hasnans else 'has one value in every row'}, so it cannot help."
        elif kind_of(column) == "date" and are_stamps(to_numbers(column, "date"), table.index):
            reasons[name] = "It seems to record when each row was written. Leave it out unless that time matters."
    return {name: reason for name, reason in reasons.items() if name not in skipped}


def likely_codes(table: pd.DataFrame, target: Hashable | None) -> dict[Hashable, str]:
    """Columns of whole numbers that are better read as categories, each with the reason."""
    sample = _sample(table, target)
    labels, reasons = labels_of(sample, target), {}
    for name, column in sample.items():
        if name == target or kind_of(column) != "number" or not are_whole(numbers := to_numbers(column, "number")):
            continue
        codes, values = pd.factorize(numbers)
        if not N_BINS < len(values) <= min(MOST_CODES, len(codes) / 5):
            continue
        apart = skill(codes, labels)
        # Five values can beat four bins by luck in a few rows, so the margin grows as the rows get fewer.
        margin = CLEAR_SKILL + len(values) / len(codes)
        is_named = names_an_id(name) or name_words(name)[-1:] == ["code"]
        if apart > (0 if is_named else margin + 1.5 * max(skill_in_bins(numbers, labels), 0)):
            reasons[name] = (
                f"Its {len(values)} numbers look like codes, and bins would lump unlike ones together. "
                "Treat it as categories."
            )
    return reasons


def _sample(table: pd.DataFrame, target: Hashable | None) -> pd.DataFrame:
    """Of the rows that have a class."""
    rows = np.flatnonzero(table[target].notna()) if target in table.columns else np.arange(len(table))
    return without_attrs(table).take(rows[:: len(rows) // MOST_ROWS + 1])


def _gives_away(column: pd.Series, classes: np.ndarray) -> bool:
    base_errors = len(classes) - np.bincount(classes).max(initial=0)
    if base_errors < 3:
        return False
    ordered = column.dtype.kind in "iufM"
    codes, values = pd.factorize(column, sort=ordered, use_na_sentinel=False)
    n_classes = classes.max() + 1
    pairs, counts = np.unique(codes * n_classes + classes, return_counts=True)
    best = np.zeros(len(values), int)
    np.maximum.at(best, pairs // n_classes, counts)
    errors = len(classes) - best.sum()
    # Many small groups fit any labels. Neighbouring numbers of one class are one group.
    n_groups = 1 + np.count_nonzero(np.diff(pairs % n_classes)) if ordered else len(values)
    most_groups = max(n_classes, min(len(classes) / 10, base_errors / 5))  # a rare class's rows can each have their own
    return bool(errors <= base_errors / 100 and n_groups <= most_groups and len(classes) >= 10)
