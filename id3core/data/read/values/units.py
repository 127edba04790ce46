"""A second file's numbers in the training table's unit."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from id3core.data.cells import number_text
from id3core.data.percentages import FRACTIONS, POINTS, in_training_scale, scale_of_plain_numbers
from id3core.data.read.grid import Grid, flags, name_rows, shown
from id3core.data.read.questions import Choice, Question
from id3core.data.read.values.distinct import Distinct
from id3core.data.schema import Field
from id3core.data.texts import read_texts
from id3core.data.written.numbers import has_other_unit
from id3core.errors import DataError


def read_in_one_unit(grid: Grid, column: Distinct, own: Field, known: Field) -> tuple[Field, np.ndarray]:
    """The rule and the value of each text. A number in another unit than training's is refused.

    Where training had plain numbers, as a workbook stores prices, the file may have any one unit.
    """
    has_percent = pc.match_substring(column.texts, "%").true_count
    rule = replace(own, unit=known.unit or ("%" if has_percent else own.unit))
    values = read_texts(rule, column.texts)
    values[column.absent] = np.nan
    others = {at: text for at, text in column.unread(values).items() if has_other_unit(text, rule.unit)}
    if others and rule.unit:
        rows = grid.rows[np.isin(column.codes, list(others))]
        usual = "the training table's numbers" if known.unit else "other numbers there"
        raise DataError(
            f"In {shown(own.name)}, {shown(next(iter(others.values())))} is not in {shown(rule.unit)}, as {usual} "
            f"are ({name_rows(rows)}). Convert the numbers, or correct those cells."
        )
    return rule, values


def rescaled(grid: Grid, column: Distinct | None, values: np.ndarray, known: Field) -> np.ndarray:
    """Percentages on the training table's scale. A cell that is written as in training stays as it is."""
    has_sign = np.zeros(len(values), bool) if column is None else flags(pc.match_substring(column.texts, "%"))
    unlike = ~has_sign if known.unit == "%" else has_sign
    numbers = values[unlike]
    scale = grid.options.for_column(known.name).percent or scale_of_plain_numbers(numbers, known)
    if scale is None:
        grid.questions.append(_ask_scale(numbers, known))
    if scale != FRACTIONS:
        return values
    grid.note_change("Scaled percentages to the training table's", known.name)
    return np.where(unlike, in_training_scale(values, known, scale), values)


def _ask_scale(numbers: np.ndarray, known: Field) -> Question:
    sizes = np.where(np.isfinite(numbers) & (numbers != 0), np.abs(numbers), np.inf)
    example = numbers[sizes.argmin()]
    written = shown(number_text(example) + ("" if known.unit else "%"))
    choices = []
    for label, scale in (("Plain numbers are percentages", POINTS), ("Plain numbers are fractions", FRACTIONS)):
        value = number_text(float(in_training_scale(example, known, scale)))
        choices.append(Choice(label, scale, f"{written} is {value}{known.unit}"))
    lacking = "this file" if known.unit else "the training table"
    doubt = f"In {shown(known.name)}, {lacking} has numbers with no % sign, and {written} fits on two scales."
    return Question(doubt, "percent", tuple(choices), known.name, required=True)
