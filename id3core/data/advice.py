"""Columns that stay in the table, but deserve a look."""

from collections.abc import Hashable

import pandas as pd

from id3core.data.cells import kind_of, to_numbers
from id3core.data.counters import AMOUNT_WORDS, are_stamps, are_whole, name_words, names_an_id
from id3core.data.evidence import N_BINS, skill, skill_in_bins
from id3core.data.frames import columns_of, without_attrs
from id3core.data.leaks import judged_rows, leaks
from id3core.data.screening import labels_of, left_out

MOST_ROWS = 20_000  # a larger table is judged on a sample
MOST_CODES = 100
CLEAR_SKILL = 0.05


def remarks(table: pd.DataFrame, target: Hashable | None) -> dict[Hashable, str]:
    """Columns that cannot help, give the answer away or may be misread, each with the reason."""
    if len(table) < 2:
        return {}
    skipped, reasons = {target, *left_out(table, target)}, likely_codes(table, target)
    judged = [name for name in table.columns if name not in skipped and name not in reasons]
    leaking = leaks(table, target, judged) if target in table.columns else {}
    for name, column in without_attrs(table)[judged].items():
        if name in leaking:
            remedy = "Leave it out if it is not known before the answer is."
            reasons[name] = f"It gives the answer away: it {leaking[name]}. {remedy}"
        elif len(column.array[:50].unique()) < 2 and column.nunique(dropna=False) == 1:
            reasons[name] = f"It {'is empty' if column.hasnans else 'has one value in every row'}, so it cannot help."
        elif kind_of(column) == "date" and are_stamps(to_numbers(column, "date"), table.index):
            reasons[name] = "It seems to record when each row was written. Leave it out unless that time matters."
    return {name: reason for name, reason in reasons.items() if name not in skipped}


def likely_codes(table: pd.DataFrame, target: Hashable | None) -> dict[Hashable, str]:
    """Columns of whole numbers that are better read as categories, each with the reason."""
    sample = columns_of(_sample(table, target))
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
        is_measured = not is_named and not AMOUNT_WORDS.isdisjoint(name_words(name))
        if not is_measured and apart > (0 if is_named else margin + 1.5 * max(skill_in_bins(numbers, labels), 0)):
            reasons[name] = (
                f"Its {len(values)} numbers look like codes, and bins would lump unlike ones together. "
                "Treat it as categories."
            )
    return reasons


def _sample(table: pd.DataFrame, target: Hashable | None) -> pd.DataFrame:
    """Of the rows that have a target."""
    return without_attrs(table).take(judged_rows(table, target, MOST_ROWS))
