"""Guessing which column is the class, and checking that it can be one."""

from itertools import chain

import numpy as np
import pandas as pd

from id3core import limits
from id3core.data.cells import kind_of, to_codes, to_numbers
from id3core.data.counters import name_words
from id3core.data.evidence import bands
from id3core.data.matching import is_unnamed
from id3core.errors import DataError

_CLASS_WORDS = {"class", "target", "label", "outcome", "classification", "clase", "klasse", "classe", "churn"}
_CLASS_WORDS |= {"churned", "survived", "species", "diagnosis", "decision", "result", "attrition", "exited", "fraud"}
_CLASS_WORDS |= {"approved", "play", "response", "readmitted"}
_SAMPLE_ROWS = 5000
_FEW_CLASSES = 20
_IDENTIFIER_VALUES = 50


def guess_target(table: pd.DataFrame) -> str:
    """The declared class, a column named like one, or else the last or first column that could be one."""
    if table.attrs.get("target") in table.columns:
        return table.attrs["target"]
    sample = table.iloc[:: len(table) // _SAMPLE_ROWS + 1]
    guess = _likeliest_class(sample, is_unnamed(list(table.columns)))
    # A column of mostly zeros can show few values in the sample, and many in the whole table.
    misled = table.shape[1] > 1 and is_measurement(table[guess]) and not is_measurement(sample[guess])
    return guess_target(table.drop(columns=guess)) if misled else guess


def _likeliest_class(sample: pd.DataFrame, unnamed: bool) -> str:
    # A column of occasional remarks at the end does not move the class from its place.
    filled = sample.count().to_numpy() >= 0.7 * len(sample)
    sample = sample.loc[:, filled] if filled.any() else sample
    names = list(sample.columns)
    if (named := _named_like_a_class(sample)) is not None:
        return named
    if _has_one_row_per_class(sample):
        return names[-1]
    first, last = (_could_be_class(sample.iloc[:, at]) for at in (0, -1))
    if first and (not last or (unnamed and _first_is_likelier(sample))):
        return names[0]
    candidates = (name for name in names[::-1] if _could_be_class(sample[name]))
    # Away from the ends, a yes-or-no column is a likelier answer than a count.
    binary = (name for name in names[::-1] if not last and sample[name].nunique() == 2)
    return next(chain(binary, candidates), names[-1])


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


def outcome_codes(target: pd.Series) -> np.ndarray:
    """What the tests of columns predict: each row's class, or the quarter that its amount lies in. A gap is -1."""
    if is_measurement(target):
        return bands(to_numbers(target, kind_of(target)))
    return to_codes(target)[0].astype(np.intp)


def can_be_binned(series: pd.Series) -> bool:
    """Whether a target can be cut into classes. A measurement must be, and any other ordered column may be."""
    return kind_of(series) != "category" and (series.iloc[:100].nunique() > 2 or series.nunique() > 2)


def is_measurement(series: pd.Series) -> bool:
    """Whether a column holds amounts, such as prices or ages, and not the labels of classes."""
    if series.dtype.kind not in "iufmM":
        return False
    if series.dtype.kind in "mM":
        return bool(series.nunique() > _FEW_CLASSES)
    values = series.to_numpy() if isinstance(series.dtype, np.dtype) else series.to_numpy(float, na_value=np.nan)
    if values.dtype.kind != "f" and len(values) and int(values.max()) - int(values.min()) < 5:
        return False
    if len(pd.unique(values[: 4 * limits.MAX_CLASSES])) > limits.MAX_CLASSES + 1:
        return True
    tally = pd.Series(values).value_counts(sort=False).sort_index()
    return _are_amounts(tally.index.to_numpy(float), tally.to_numpy())


def _are_amounts(values: np.ndarray, counts: np.ndarray) -> bool:
    n_values, n_rows = len(values), counts.sum()
    if n_values <= 2:
        return False
    if (values != np.floor(values)).any() or np.isinf(values).any():
        return bool(n_values > _FEW_CLASSES or n_values > n_rows / 2)
    # Codes count up from 0 or 1 and use nearly every number on the way.
    numbered = values[0] in (0, 1) and values[-1] - values[0] < 1.25 * n_values
    if n_values <= _FEW_CLASSES:
        return bool(not numbered and n_values > max(5, n_rows / 2))
    if (n_values > _IDENTIFIER_VALUES and n_rows < 2 * n_values) or n_values > limits.MAX_CLASSES:
        return True
    if not numbered and not (values[0] % 100 <= 1 and values[-1] - values[0] < n_values <= n_rows / 20):
        return True
    # An amount's counts rise and fall smoothly along its values. Those of codes are level, or in no order.
    spread, steps = counts.var(), np.square(np.diff(counts)).mean()
    return bool(spread > 2 * counts.mean() and steps < spread)


def check_is_a_name(target: object) -> None:
    if pd.api.types.is_list_like(target) and not isinstance(target, tuple):
        raise DataError(
            "The target must be the name of a column. Put the classes in the table, as in "
            'train(X.assign(y=y), "y"), or use id3core.sklearn.ID3Classifier.'
        )


def check_target(series: pd.Series) -> None:
    """Raise a `DataError` if a column cannot be the class."""
    name = "The target" if series.name is None else f"The target {series.name!r}"
    if is_measurement(series):
        low, high = (str(end).removesuffix(".0") for end in (series.min(), series.max()))
        raise DataError(
            f"{name} is a measurement, with {series.nunique():,} different values from {low} to "
            f"{high}, but a decision tree predicts classes. Bin it into classes, or choose another column."
        )
    if series.dtype.kind in "iufb" or _has_few_values(series):
        return
    n_values, n_known = series.nunique(), series.count()
    if n_values > max(_IDENTIFIER_VALUES, n_known / 2):
        raise DataError(
            f"{name} has {n_values:,} different values in {n_known:,} rows, like an identifier, so there are no "
            "classes to learn. Choose another column."
        )


def _has_few_values(series: pd.Series) -> bool:
    if isinstance(series.dtype, pd.CategoricalDtype):
        return len(series.dtype.categories) <= _IDENTIFIER_VALUES
    return len(series) > _SAMPLE_ROWS and series.iloc[:: len(series) // 500].nunique() < 100
