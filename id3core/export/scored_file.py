"""A file that was read, written again with the model's answers."""

import numpy as np
import pandas as pd

from id3core.data.read import Reading
from id3core.export.spreadsheet import to_csv


def scored_file(scored: pd.DataFrame, reading: Reading, suffix: str) -> bytes:
    """`scored` is from `score_rows`, with the reading's cells. `suffix` is "xlsx", or anything else for CSV."""
    return table_file(reading.lined_up(_with_numbers(scored, reading.table) if suffix == "xlsx" else scored), suffix)


def table_file(table: pd.DataFrame, suffix: str) -> bytes:
    if suffix != "xlsx":
        return to_csv(table)
    from id3core.export.workbook import to_xlsx

    return to_xlsx(table)


def answers_first(scored: pd.DataFrame, n_own_columns: int) -> pd.DataFrame:
    """For a reader, who would not find the answers after twenty columns. The long reason goes last."""
    names = scored.columns[n_own_columns:].str
    in_front = names.startswith(("prediction", "probability"))
    answers = np.arange(n_own_columns, scored.shape[1])
    return scored.iloc[:, [*answers[in_front], *range(n_own_columns), *answers[~in_front]]]


def _with_numbers(scored: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    """A cell that is just the number it was read as becomes one, so that a spreadsheet sorts it. Others stay text."""
    typed = scored.copy(deep=False)
    read_as = {str(name).strip(): cells for name, cells in table.select_dtypes("number").items()}
    for name, texts in scored.items():
        if (numbers := read_as.get(str(name).strip())) is not None:
            is_plain = (
                pd.to_numeric(texts, errors="coerce").to_numpy(float, na_value=float("nan")) == numbers.to_numpy()
            )
            typed[name] = texts.astype(object).mask(is_plain, numbers.to_numpy())
    return typed
