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
from id3core.explain.answers import answer_note, rate_text
from id3core.explain.conditions import VALUES_ON_SCREEN, Wording, condition_text, fill_text, value_text
from id3core.tree.fitted import FittedTree, Rows, as_table
from id3core.wording import amount, class_name, count, sentences


@dataclass(frozen=True)
class Prediction:
    """One row's class, the probability of each class, and the reason in words."""

    label: Value
    probabilities: dict[Value, float]
    node: int  # where the row stopped
    fallback: bool  # whether that is a split with no branch for the row's value
    reason: str

    @property
    def probability(self) -> float:
        return self.probabilities[self.label]

    def __str__(self) -> str:
        return self.reason


def explain(fitted: FittedTree, row: Rows) -> Prediction:
    cells = _cells(row)
    node = int(fitted.route(cells)[0])
    probabilities = dict(zip(fitted.classes, fitted.tree.shares(node).tolist(), strict=True))
    fallback = bool(fitted.tree.is_split[node])
    return Prediction(fitted.class_at(node), probabilities, node, fallback, _reason(fitted, cells, node))


def _cells(row: Rows) -> Mapping[Any, Any]:
    if isinstance(row, Mapping):  # it should not pay for a DataFrame
        return row
    table = as_table(row)
    if len(table) != 1:
        raise DataError(f"explain takes one row, and got {len(table):,}. Use score_rows for a whole table.")
    return {label: column.array[0] for label, column in table.items()}


def _reason(fitted: FittedTree, cells: Mapping[Any, Any], node: int) -> str:
    labels, label = match_columns(fitted.schema.layout, fitted.target, list(cells)), fitted.class_at(node)
    rule = Wording(fitted, VALUES_ON_SCREEN).rule(node)
    asked = {fitted.columns[index].name: fitted.columns[index] for index in rule.runs}
    if fitted.tree.is_split[node]:
        column = asked[fitted.column_at(node).name] = fitted.column_at(node)
        value = _cell_text(column, cells[labels[column.name]])
        where = f"Where {rule}, no" if node else "No"
        parts = [f"{label}, as a fallback. {where} training row had {value}, so the tree stops there."]
    else:
        parts = [f"{label}, because {rule if node else 'the tree is a single leaf'}."]
    parts += [_gap_text(fitted, column) for name, column in asked.items() if _is_gap(column, cells[labels[name]])]
    return sentences([*parts, _support(fitted, node), answer_note(fitted, node)])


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


def _support(fitted: FittedTree, node: int) -> str:
    counts, label = fitted.tree.counts[node], fitted.class_at(node)
    right, rows = counts[fitted.tree.answers[node]], counts.sum()
    if rows == 1 and counts.max() == 1:
        return f"The one training row that got this far was {fitted.classes[counts.argmax()]}."
    verb, rate = "was" if right == 1 else "were", rate_text(fitted, node)
    support = f"Of the {count(rows, 'training row')} that got this far, {amount(right)} {verb} {class_name(label)}"
    return f"{support} ({rate})." if rate else f"{support}."
