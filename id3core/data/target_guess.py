"""Guessing which column is the target."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from id3core import limits
from id3core.data.cells import kind_of
from id3core.data.counters import name_words, names_a_code
from id3core.data.frames import without_attrs
from id3core.data.matching import is_unnamed
from id3core.data.target import is_measurement

_CLASS_WORDS = {"class", "target", "label", "outcome", "classification", "clase", "klasse", "classe", "churn"}
_CLASS_WORDS |= {"churned", "survived", "species", "diagnosis", "decision", "result", "attrition", "exited", "fraud"}
_CLASS_WORDS |= {"approved", "play", "response", "readmitted"}
_ANY_TARGET_WORDS = {"target", "outcome", "response", "y", "class", "label"}
_AMOUNT_WORDS = {"price", "salary", "wage", "sales", "revenue", "profit", "cost", "charges", "rent", "yield", "value"}
_AMOUNT_WORDS |= {"amount", "score", "strength", "demand", "stay"}
_SAMPLE_ROWS = 5000
_FEW_CLASSES = 20
_IDENTIFIER_VALUES = 50
_MOST_OFFERED = 4


@dataclass(frozen=True)
class TargetGuess:
    likeliest: tuple[str, ...]  # the best few columns, best first
    is_sure: bool  # whether its name or its place marks the first one out

    @property
    def name(self) -> str:
        return self.likeliest[0]


def guess_target(table: pd.DataFrame) -> str:
    return target_guess(table).name


def target_guess(table: pd.DataFrame) -> TargetGuess:
    """The declared target, a column named like one, or else the last or first column that could be one."""
    if table.attrs.get("target") in table.columns:
        return TargetGuess((table.attrs["target"],), is_sure=True)
    sample = without_attrs(table).iloc[:: len(table) // _SAMPLE_ROWS + 1]
    # A column of occasional remarks at the end does not move the target from its place.
    filled = sample.count().to_numpy() >= 0.7 * len(sample)
    if filled.any() and not filled.all():
        sample = sample.loc[:, filled]
    marked = _marked_out(sample, is_unnamed(list(table.columns)))
    if marked is not None:
        return TargetGuess((marked,), is_sure=True)
    likeliest = _by_likelihood(sample) or [sample.columns[-1]]
    return TargetGuess(tuple(likeliest), is_sure=len(likeliest) == 1)


def _marked_out(sample: pd.DataFrame, unnamed: bool) -> str | None:
    first, last = sample.iloc[:, 0], sample.iloc[:, -1]
    named_class, named_amount = _named_like_a_class(sample), _named_like_any_target(sample)
    ends_in_amount = _is_named_amount(last)
    is_plain = named_class is not None and len(name_words(named_class)) == 1
    if named_amount == last.name or (ends_in_amount and not is_plain and not _stands_apart(first, sample)):
        return sample.columns[-1]
    if named_class is not None or named_amount is not None:
        return named_amount if named_class is None else named_class
    if _has_one_row_per_class(sample):
        return sample.columns[-1]
    if _is_named_amount(first):
        return None
    first_could, last_could = _could_be_class(first), _could_be_class(last)
    if unnamed and first_could and (not last_could or _first_is_likelier(sample)):
        return sample.columns[0] if last_could or _stands_apart(first, sample) else None
    if last_could:
        is_a_count = kind_of(last) == "number" and last.nunique() > 2
        return None if is_a_count and first_could and _stands_apart(first, sample) else sample.columns[-1]
    if not _could_be_amount(last):
        return None
    has_rival = first_could or any(kind_of(cells) == "category" and cells.nunique() == 2 for _, cells in sample.items())
    return sample.columns[-1] if not has_rival or _stands_apart(last, sample) else None


def _by_likelihood(sample: pd.DataFrame) -> list[str]:
    """The ends come first, then amounts with a telling name, then columns of two values, and then any other."""
    names = list(sample.columns)
    first, last = sample.iloc[:, 0], sample.iloc[:, -1]
    named = [name for name in names if not _AMOUNT_WORDS.isdisjoint(name_words(name)[-1:])]
    ends = [names[-1], names[0]]
    leads_as_class = _could_be_class(first) and (first.nunique() == 2 or _stands_apart(first, sample))
    leads_as_amount = _is_named_amount(first) and last.nunique() > 2
    if leads_as_class or leads_as_amount:
        ends.reverse()
    elif not _could_be_class(last) and not _could_be_amount(last):
        ends = [names[0]] if _could_be_class(first) else []
    backwards = names[::-1][:200]
    binary = [name for name in backwards if sample[name].nunique() == 2]
    likeliest: list[str] = []
    for name in dict.fromkeys([*ends[:1], *named[:2], *ends, *binary[:2], *backwards]):
        if _could_be_class(sample[name]) or _could_be_amount(sample[name]):
            likeliest.append(name)
        if len(likeliest) == _MOST_OFFERED:
            break
    return likeliest


def _stands_apart(column: pd.Series, sample: pd.DataFrame) -> bool:
    """Whether it is the only column of words among numbers, or the only number among words."""
    is_number = sample.dtypes.map(pd.api.types.is_numeric_dtype)
    return bool((is_number == is_number[column.name]).sum() == 1)


def _could_be_amount(column: pd.Series) -> bool:
    if kind_of(column) not in ("number", "time") or names_a_code(column.name) or not is_measurement(column):
        return False
    counts_rows = column.dtype.kind in "iu" and bool((column.diff().iloc[1:] == 1).all())
    return not counts_rows


def _is_named_amount(column: pd.Series) -> bool:
    return not _AMOUNT_WORDS.isdisjoint(name_words(column.name)[-1:]) and _could_be_amount(column)


def _named_like_any_target(sample: pd.DataFrame) -> str | None:
    names = [name for name in sample.columns if _ANY_TARGET_WORDS.issuperset(name_words(name) or [""])]
    has_coordinates = any(name_words(name) == ["x"] and not str(name)[-1].isdigit() for name in sample.columns)
    for name in reversed(names):
        is_coordinate = has_coordinates and name != sample.columns[-1]
        if not is_coordinate and not str(name)[-1].isdigit() and _could_be_amount(sample[name]):
            return name
    return None


def _named_like_a_class(sample: pd.DataFrame) -> str | None:
    last = sample.columns[-1]
    words = {name: name_words(name) for name in sample.columns}
    telling = [name for name in words if _CLASS_WORDS.intersection(words[name]) or words[name] == ["y"]]
    telling = [name for name in telling[::-1] if _could_be_class(sample[name], limits.MAX_CLASSES)]
    if last in telling:
        return last
    if plain := [name for name in telling if len(words[name]) == 1]:
        return min(plain, key=lambda name: sample[name].nunique())
    # A last column of two values outranks a name that only holds a telling word, such as "travel class".
    return telling[0] if telling and sample[last].nunique() != 2 else None


def _has_one_row_per_class(table: pd.DataFrame) -> bool:
    """As in a guessing game: the last column names each row, and the others are answers that tell the rows apart."""
    last, others = table.iloc[:, -1], table.iloc[:, :-1]
    if len(table) > _IDENTIFIER_VALUES or others.empty or kind_of(last) != "category" or not last.is_unique:
        return False
    # A sentence is a remark, and a word with digits is a row's number.
    are_names = not last.astype(str).str.contains(r"\d|(?:\S+\s+){3}").any()
    return are_names and not others.duplicated().any()


def _could_be_class(column: pd.Series, most_classes: int = 100) -> bool:
    n_values, n_known = column.nunique(), column.count()
    if n_values < 2 or n_values > min(most_classes, max(2, min(n_known - 1, 5), n_known * 0.6)):
        return False
    return not is_measurement(column)


def _first_is_likelier(sample: pd.DataFrame) -> bool:
    """In a file without names, the class is the end column that is unlike the others, or that they predict best."""
    first, last, middle = sample.iloc[:, 0], sample.iloc[:, -1], sample.iloc[:, 1:-1].iloc[:, :60]
    if middle.empty:
        return False
    shared = {value for _, column in middle.items() for value in column.dropna().unique()}
    first_own, last_own = (shared.isdisjoint(column.dropna().unique()) for column in (first, last))
    if last_own:
        return False
    if first_own and not pd.api.types.is_numeric_dtype(first.dtype):
        return (
            _predictability(first, middle) > _predictability(last, middle) + 0.05 or last.nunique() > 10 or last.hasnans
        )
    return _predictability(first, middle) > _predictability(last, middle) + 0.2


def _predictability(column: pd.Series, others: pd.DataFrame) -> float:
    """The largest share of the majority guess's errors that one other column removes."""
    classes = pd.factorize(column, use_na_sentinel=False)[0]
    n_classes, majority = classes.max() + 1, np.bincount(classes).max()
    best = majority
    for _, other in others.items():
        codes, values = pd.factorize(other, use_na_sentinel=False)
        if len(values) <= _FEW_CLASSES:
            counts = np.bincount(codes * n_classes + classes, minlength=len(values) * n_classes)
            best = max(best, counts.reshape(-1, n_classes).max(axis=1).sum())
    return float((best - majority) / max(len(classes) - majority, 1))
