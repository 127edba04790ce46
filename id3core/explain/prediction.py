"""One prediction, with its reason in words."""

from dataclasses import dataclass

import pandas as pd

from id3core.data.cells import Value, to_numbers
from id3core.data.columns import Column
from id3core.errors import DataError
from id3core.explain.conditions import Wording, condition_text
from id3core.tree.fitted import FittedTree, Rows, as_table


@dataclass(frozen=True)
class Prediction:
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
    table = as_table(row)
    if len(table) != 1:
        raise DataError(f"explain takes one row, and got {len(table):,}. Use score_rows for a whole table.")
    node = int(fitted.route(table)[0])
    probabilities = dict(zip(fitted.classes, fitted.tree.shares(node).tolist(), strict=True))
    fallback = bool(fitted.tree.is_split[node])
    return Prediction(fitted.class_at(node), probabilities, node, fallback, _reason(fitted, table, node))


def _reason(fitted: FittedTree, table: pd.DataFrame, node: int) -> str:
    labels, label, conditions = fitted.find_columns(table), fitted.class_at(node), Wording(fitted).rule(node).runs
    met = " and ".join(condition_text(fitted.columns[index], codes) for index, codes in conditions.items())
    asked = {fitted.columns[index].name: fitted.columns[index] for index in conditions}
    if fitted.tree.is_split[node]:
        column = asked[fitted.column_at(node).name] = fitted.column_at(node)
        value = _value_text(column, table[labels[column.name]])
        where = f"Where {met}, no" if met else "No"
        sentences = [f"{label}, as a fallback. {where} training row had {value}, so the tree stops there."]
    else:
        sentences = [f"{label}, because {met}." if met else f"{label}, because the tree is a single leaf."]
    sentences += [
        f"{name} was empty, and was filled with {column.fill_text}, its "
        f"{'most common value' if column.kind == 'category' else 'mean'} in training."
        for name, column in asked.items()
        if column.fill is not None and column.gaps_in(table[labels[name]])[0]
    ]
    return " ".join([*sentences, _support(fitted, node)])


def _value_text(column: Column, cell: pd.Series) -> str:
    code = int(column.encode(cell)[0])
    if code == column.missing_code:
        return f"an empty {column.name}"
    if code == column.unseen_code:
        return f"{column.name} = {cell.iloc[0]}"
    if column.kind != "category" and not column.gaps_in(cell)[0]:
        own = column.text(to_numbers(cell, column.kind)[0])
        return f"{condition_text(column, ((code, code),), gaps=False)} (this row has {own})"
    return condition_text(column, ((code, code),), gaps=False)


def _support(fitted: FittedTree, node: int) -> str:
    tree, label = fitted.tree, fitted.class_at(node)
    right, rows = tree.counts[node, tree.answers[node]], tree.counts[node].sum()
    if rows == 1:
        return f"The one training row that got this far was {fitted.classes[tree.counts[node].argmax()]}."
    weighted = "" if tree.class_weights is None else " The probabilities give the classes their weights."
    verb = "was" if right == 1 else "were"
    return f"Of the {rows:,} training rows that got this far, {right:,} {verb} {label}.{weighted}"
