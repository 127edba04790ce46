"""Columns that spoil a tree.

An identifier has the highest information gain of all and predicts nothing, so ID3 must not be offered one.
"""

import re
from collections.abc import Hashable

import numpy as np
import pandas as pd

_FEWEST_ROWS = 4
_FEWEST_WITHOUT_NAME = 6  # with fewer rows, any column can be all different
_SAMPLE_ROWS = 1000
_ID_WORDS = {"id", "uuid", "guid", "identifier"}
_NUMBER_WORDS = {"no", "nr", "num", "number", "key", "code", "ref"}
_COUNTER_WORDS = {"", "unnamed", "index", "idx", "row", "rowid", "rownum", "obs", "record", "serial", "sno", "case"}
_COUNTER_WORDS |= {"day", "example", "instance", "sample", "item", "rid", "tid", "sl", "sn", "counter", "seq", "ex"}
_COUNTER_WORDS |= {"observation", "patient", "customer", "student", "person", "subject", "respondent", "applicant"}
_AMOUNT_WORDS = {"age", "amount", "value", "size", "score", "price", "time", "hours", "days", "months", "years"}
_AMOUNT_WORDS |= {"tenure", "length", "weight", "height", "depth", "distance", "dose", "temperature", "income"}
_AMOUNT_WORDS |= {"level", "experience", "count", "temp", "rating", "grade", "quantity", "feature", "attribute"}


def left_out(table: pd.DataFrame, target: Hashable | None) -> dict[Hashable, str]:
    """Identifiers, row counters and free text, each with its reason. It never names every column."""
    if len(table) < _FEWEST_ROWS:
        return {}
    sample = _sample_positions(len(table))
    reasons: dict[Hashable, str] = {}
    others = [(name, column) for name, column in table.items() if name != target]
    for name, column in others:
        if pd.api.types.is_numeric_dtype(column.dtype):
            leads = name == table.columns[0] and len(others) > 2
            reason = _numbering(name, column, sample, leads)
        else:
            reason = _naming(name, column, sample)
        if reason:
            reasons[name] = reason
    return reasons if len(reasons) < len(others) else {}


def warnings(table: pd.DataFrame, target: Hashable | None) -> dict[Hashable, str]:
    """Columns that cannot help, and columns that give the answer away, each with its reason."""
    skipped = left_out(table, target)
    classes = pd.factorize(table[target])[0] if target in table.columns else np.zeros(len(table), int)
    reasons: dict[Hashable, str] = {}
    for name, column in table.items():
        if name == target or name in skipped or len(table) < 2:
            continue
        if _gives_away(column, classes):
            reasons[name] = (
                f"It gives the answer away: it alone settles {target} in nearly every row. "
                "Leave it out if it is not known before the answer is."
            )
        elif column.iloc[:50].nunique() < 2 and column.nunique(dropna=False) == 1:
            reasons[name] = f"It {'is empty' if column.hasnans else 'has one value in every row'}, so it cannot help."
    return reasons


def name_words(name: Hashable) -> list[str]:
    """The words of a name, whether it is written customer_id, CustomerID or "Customer id"."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+", str(name))]


def _sample_positions(n_rows: int) -> np.ndarray | slice:
    """Random, so that no order of rows can make a sample unlike its table. Samples only rule out clear cases."""
    if n_rows <= _SAMPLE_ROWS:
        return slice(None)
    return np.random.default_rng(0).choice(n_rows, _SAMPLE_ROWS, replace=False)


def _naming(name: Hashable, column: pd.Series, sample: np.ndarray | slice) -> str | None:
    """Why a column of text is an identifier or free text."""
    if column.dtype.kind in "mM":
        return None
    if isinstance(column.dtype, pd.CategoricalDtype):
        if len(column.dtype.categories) < _FEWEST_ROWS:
            return None
    elif len(column) > _SAMPLE_ROWS and len(column.array[sample][:300].unique()) < 20:
        return None
    n_known, n_values = int(column.count()), column.nunique()
    share = n_values / max(n_known, 1)
    # Among few rows a real category can have nearly as many values as rows.
    if n_known < _FEWEST_WITHOUT_NAME and not (n_known == len(column) and _names_rows(name)):
        return None
    if share < (1 if n_known < 20 else 0.8 if n_known < 50 else 0.5):
        named = n_values > 50 and share > 0.2 and _ID_WORDS.intersection(name_words(name)[-1:])
        return f"It is an identifier, with {n_values:,} different values in {n_known:,} rows." if named else None
    values = column.dropna().drop_duplicates().head(200)
    if np.mean([len(str(value).split()) for value in values]) >= 6:
        return f"It is free text, with {n_values:,} different values in {n_known:,} rows."
    if share == 1:
        return "It is an identifier: every row has a different value."
    return f"It is close to an identifier, with {n_values:,} different values in {n_known:,} rows."


def _numbering(name: Hashable, column: pd.Series, sample: np.ndarray | slice, leads: bool) -> str | None:
    """Why a numeric column is a row counter or an identifier. Values alone seldom show it, so the name counts too.

    `leads` says that it stands before several other features, where a counter would.
    """
    if column.dtype.kind not in "iuf":
        return None
    values = column.to_numpy() if isinstance(column.dtype, np.dtype) else column.to_numpy(float, na_value=np.nan)
    some = np.sort(values[sample])
    is_id, is_number = _is_id(name), not _NUMBER_WORDS.isdisjoint(name_words(name)[-1:])
    repeats = np.count_nonzero(some[1:] == some[:-1])
    if _has_fractions(some) or repeats > (len(some) // 2 if is_id else len(some) // 10 if is_number else 0):
        return None
    low, high, n = float(values.min()), float(values.max()), len(values)
    # Half the rows may be held out for testing, so a counter need not be complete.
    dense = high - low < 2.1 * n and 0 <= low <= (4 if n < 20 else 12)
    if not (is_id or is_number or dense):
        return None
    known = np.sort(values[values == values])
    n_values = np.count_nonzero(known[1:] != known[:-1]) + 1
    if len(known) < min(n, _FEWEST_WITHOUT_NAME) or _has_fractions(known):
        return None
    # Measurements tie, so whole numbers that do not are a count of rows: many of them, or a full run in first place.
    counts = n >= 30 or (leads and n >= _FEWEST_WITHOUT_NAME and low <= 1 and high - low == n - 1)
    if dense and n_values == n and (_names_rows(name) or (counts and not _names_amount(name))):
        return "It only numbers the rows."
    share = n_values / len(known)
    if (is_id and (share > 0.5 if n >= 20 else share == 1)) or (is_number and n >= 30 and share > 0.95):
        return f"It is an identifier, with {n_values:,} different numbers in {len(known):,} rows."
    return None


def _has_fractions(values: np.ndarray) -> bool:
    return values.dtype.kind == "f" and bool((values > np.floor(values)).any())


def _is_id(name: Hashable) -> bool:
    words = name_words(name) or [""]
    return words[-1] in _ID_WORDS or words[0] in _ID_WORDS or bool(re.fullmatch(r"(cust|user|customer)id", words[-1]))


def _names_rows(name: Hashable) -> bool:
    """As `ID`, `S.No` and `Example` do."""
    words = name_words(name) or [""]
    return _is_id(name) or words[-1] in _NUMBER_WORDS or (len(words) == 1 and words[0] in _COUNTER_WORDS)


def _names_amount(name: Hashable) -> bool:
    """As `age` and `x1` do."""
    return bool(re.fullmatch(r"(?i)[a-mo-z]\d*", str(name))) or not _AMOUNT_WORDS.isdisjoint(name_words(name))


def _gives_away(column: pd.Series, classes: np.ndarray) -> bool:
    labelled = np.flatnonzero(classes >= 0)
    if len(labelled) > 20_000:
        labelled = labelled[:: len(labelled) // 10_000]
    classes, column = classes[labelled], column.iloc[labelled]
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
    return bool(errors <= base_errors / 100 and n_groups <= max(n_classes, len(classes) / 10) and len(classes) >= 10)
