"""One prediction, with its reason in words."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import isnan
from typing import Any

from id3core.data.columns import Column
from id3core.data.matching import match_columns
from id3core.data.schema import Value
from id3core.data.written.categories import GAP
from id3core.errors import DataError
from id3core.explain.conditions import VALUES_ON_SCREEN, Wording, condition_text, fill_text, value_text
from id3core.explain.intervals import is_whole, needs_exact_cuts
from id3core.summary import summary_of
from id3core.tree.fitted import FittedTree, Rows, as_table
from id3core.wording import sentences


@dataclass(frozen=True)
class Prediction:
    """One row's class or amount, the probability of each class if there are any, and the reason in words."""

    label: Value
    probabilities: dict[Value, float]
    node: int  # where the row stopped
    fallback: bool  # whether that is a split with no branch for the row's value
    reason: str

    @property
    def probability(self) -> float:
        if not self.probabilities:
            raise DataError("An amount has no probability. Use label for the amount, and reason for its spread.")
        return self.probabilities[self.label]

    def __str__(self) -> str:
        return self.reason


def explain(fitted: FittedTree, row: Rows) -> Prediction:
    cells = _cells(row)
    node = int(fitted.route(cells)[0])
    summary = summary_of(fitted)
    fallback = bool(fitted.tree.is_split[node])
    return Prediction(summary.answer(node), summary.probabilities(node), node, fallback, _reason(fitted, cells, node))


def _cells(row: Rows) -> Mapping[Any, Any]:
    if isinstance(row, Mapping):  # it should not pay for a DataFrame
        return row
    table = as_table(row)
    if len(table) != 1:
        raise DataError(f"explain takes one row, and got {len(table):,}. Use score_rows for a whole table.")
    return {label: column.array[0] for label, column in table.items()}


def _reason(fitted: FittedTree, cells: Mapping[Any, Any], node: int) -> str:
    summary = summary_of(fitted)
    label = summary.answer_text(node)
    labels = match_columns(fitted.schema.layout, fitted.target, list(cells))
    asked = {fitted.column_at(above).name: fitted.column_at(above) for above in fitted.tree.path(node)[:-1]}
    whole = [column for column in asked.values() if is_whole(column)]
    is_odd = any(needs_exact_cuts(column, column.number_of(cells[labels[column.name]])) for column in whole)
    rule = Wording(fitted, VALUES_ON_SCREEN, exact=is_odd).rule(node)
    if fitted.tree.is_split[node]:
        column = asked[fitted.column_at(node).name] = fitted.column_at(node)
        value = _cell_text(column, cells[labels[column.name]])
        where = f"Where {rule}, no" if node else "No"
        parts = [f"{label}, as a fallback. {where} training row had {value}, so the tree stops there."]
    else:
        parts = [f"{label}, because {rule if node else 'the tree is a single leaf'}."]
    parts += [_gap_text(fitted, column) for name, column in asked.items() if _is_gap(column, cells[labels[name]])]
    return sentences([*parts, summary.support(node), summary.note(node)])


def _gap_text(fitted: FittedTree, column: Column) -> str:
    """What became of an empty cell, unless it had a branch of its own."""
    if column.fill is not None:
        source = "most common value" if column.kind == "category" else "mean"
        return f"{column.name} was empty, and was filled with {fill_text(column)}, its {source} in training."
    if fitted.settings.missing == "share":
        return f"{column.name} was empty, so the row took the branch with the most training rows."
    return ""


def _is_gap(column: Column, cell: Any) -> bool:
    return column.categories.index_of(cell) == GAP if column.kind == "category" else isnan(column.number_of(cell))


def _cell_text(column: Column, cell: Any) -> str:
    code = column.code_of(cell)
    if code == column.missing_code:
        return f"an empty {column.name}"
    if code == column.unseen_code:
        return f"{column.name} = {cell}"
    condition = condition_text(column, ((code, code),), gaps=False)
    if column.kind == "category" or _is_gap(column, cell):
        return condition
    return f"{condition} (this row has {value_text(column, column.number_of(cell))})"
