"""A file that was read, written again with the model's answers."""

from decimal import Decimal

import numpy as np
import pandas as pd

from id3core.data.read import Reading
from id3core.export.spreadsheet import to_csv

# Without a zero in front, and without more whole digits than a spreadsheet keeps.
PLAIN_NUMBER = r"-?(?:0|[1-9]\d{0,14})(?:\.\d+)?(?:[eE][-+]?\d+)?"


def scored_file(scored: pd.DataFrame, reading: Reading, suffix: str) -> bytes:
    """`scored` is from `score_rows`, with the reading's cells. `suffix` is "xlsx", or anything else for CSV."""
    return table_file(reading.lined_up(with_numbers(scored, reading.table) if suffix == "xlsx" else scored), suffix)


def table_file(table: pd.DataFrame, suffix: str) -> bytes:
    if suffix != "xlsx":
        return to_csv(table)
    from id3core.export.workbook import to_xlsx

    return to_xlsx(table)


def answers_first(scored: pd.DataFrame, n_own_columns: int) -> pd.DataFrame:
    """For a reader, who would not find the answers after twenty columns. The long reason goes last."""
    names = scored.columns[n_own_columns:].str
    in_front = names.startswith(("prediction", "probability", "spread"))
    answers = np.arange(n_own_columns, scored.shape[1])
    return scored.iloc[:, [*answers[in_front], *range(n_own_columns), *answers[~in_front]]]


def with_numbers(scored: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    """A cell that is just the number it was read as becomes one, so that a spreadsheet sorts it. Others stay text."""
    typed = scored.copy(deep=False)
    read_as = {str(name).strip(): cells for name, cells in table.select_dtypes("number").items()}
    for name, texts in scored.items():
        numbers = read_as.get(str(name).strip())
        if numbers is not None and pd.api.types.is_string_dtype(texts):
            typed[name] = _as_numbers(texts, numbers.to_numpy(float, na_value=np.nan))
    return typed


def _as_numbers(cells: pd.Series, numbers: np.ndarray) -> np.ndarray:
    """Only where a spreadsheet will show the same digits."""
    texts = cells.str.strip()
    is_plain = texts.str.fullmatch(PLAIN_NUMBER).to_numpy(bool, na_value=False, copy=True)
    is_plain[is_plain] = texts[is_plain].to_numpy(object).astype(float) == numbers[is_plain]
    typed = np.where(is_plain, numbers.astype(object), cells.to_numpy(object))
    decimals = texts.where(is_plain, "").str.partition(".")[2]
    ends_in_zero = decimals.str.fullmatch(r"\d*0").to_numpy(bool)
    typed[ends_in_zero] = [Decimal(text) for text in texts[ends_in_zero]]  # which is shown with its zeros
    has_fixed_places = decimals[is_plain].str.len().nunique() == 1 and (is_plain & ~ends_in_zero).any()
    if not has_fixed_places:
        # Among prices such as 2.25, the zero of 1.10 is padding. Elsewhere it may mean something, as in a version.
        may_mean_more = decimals.str.fullmatch(r"\d*[1-9]0+").to_numpy(bool)
        typed[may_mean_more] = cells[may_mean_more]
    return typed
