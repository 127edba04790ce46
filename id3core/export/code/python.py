"""The tree as a Python module that needs only the standard library."""

import math
import re
from functools import cache
from typing import Any

import numpy as np

from id3core.data.columns import Column
from id3core.data.matching import name_key
from id3core.data.schema import PARSERS
from id3core.data.written import MARKERS, categories, dates, numbers, quantities, text
from id3core.export.code import plain_numbers
from id3core.export.code.branching import Block, nested_cases, told_apart
from id3core.export.code.embedding import embedded, import_lines
from id3core.summary import summary_of
from id3core.tree.branches import Runs, below, holds, rule_numbers
from id3core.tree.fitted import FittedTree

HEAD = '''"""A decision tree. predict(row) gives the {noun} for one row, a dict from column name to value.

answer(row) also gives:
{meanings}

A value may be typed, or text as in the training file. None, NaN, "" and "?" are empty cells.
"""

from __future__ import annotations

{imports}

TARGET = {target}
Answer = namedtuple("Answer", "prediction {parts}")


def predict(row: dict):
    return answer(row).prediction


def answer(row: dict):
    row = _read(row)
'''

READ = '''

def _read(row):
    """The cells that the tree asks about, with empty ones filled."""
    cells = dict(row.items())
    labels = match_names([*COLUMNS, *LOOK_ALIKES], list(cells))
    found = {}
    for name, (read, fill) in COLUMNS.items():
        if name not in labels:
            raise ValueError(f"The row lacks {name!r}. Add it; its value may be None.")
        try:
            value = read(cells[labels[name]])
        except ValueError as error:
            raise ValueError(f"In {name!r}, {error}.") from None
        found[name] = fill if value is None or value != value else value
    return found


# From here on: how the cells of these columns are read.
'''

# The parts of an answer after its prediction, in order. A tree has those that its nodes give.
MEANINGS = {
    "probability": "the probability of that class",
    "spread": "the standard deviation of the training rows that got this far",
    "rule": "the rule's number",
    "fallback": "whether the tree had no branch for a value, so that the last node reached gave the answer",
    "positive_probability": "the probability of the class POSITIVE",
}
PART_OF_ROLE = {"positive": "positive_probability"}
READING_MODULES = (text, categories, numbers, dates, quantities, plain_numbers)
BARE_FORM = re.compile(r"[-+]?[1.]+([eE][-+]?1+)?")


def to_python(fitted: FittedTree) -> str:
    summary = summary_of(fitted)
    outputs = {PART_OF_ROLE.get(one.role, one.role): one.values.tolist() for one in summary.outputs()}
    parts = [part for part in MEANINGS if part in (*outputs, "rule", "fallback")]
    readers = {name for column in fitted.used_columns for name in _reading_names(column)}
    imports, reading_code = embedded(READING_MODULES, {"match_names", *readers})
    head = HEAD.format(
        noun=summary.noun,
        meanings="\n".join(f"    {part}: {MEANINGS[part]}" for part in parts),
        imports=import_lines({("collections", "namedtuple"), *imports}),
        target=_literal(fitted.target),
        parts=" ".join(parts),
    )
    return head + "\n".join(_body(fitted, outputs)) + "\n" + READ + reading_code + _column_table(fitted)


def _body(fitted: FittedTree, outputs: dict[str, list[float]]) -> list[str]:
    tree = fitted.tree
    predictions = summary_of(fitted).predictions(np.arange(len(tree))).tolist()
    rules, is_split = rule_numbers(tree).tolist(), tree.is_split.tolist()
    condition = cache(lambda index, runs: _condition(fitted.columns[index], runs))
    literal = cache(_literal)
    shown = cache(repr)  # most leaves share their probability with many others
    lines: list[str] = []

    def answer(node: int) -> str:
        figures = "".join(f"{part}={shown(values[node])}, " for part, values in outputs.items())
        mark = "rule=None, fallback=True" if is_split[node] else f"rule={rules[node]}, fallback=False"
        return f"Answer({literal(predictions[node])}, {figures}{mark})"

    def write(block: Block | int, indent: str) -> None:
        while isinstance(block, Block):
            for index, runs, negated, then in block.cases:
                test = condition(index, runs)
                lines.append(f"{indent}if not ({test}):" if negated else f"{indent}if {test}:")
                write(then, indent + "    ")
            block = block.otherwise
        lines.append(f"{indent}return {answer(block)}")

    write(nested_cases(fitted), "    ")
    return lines


def _condition(column: Column, runs: Runs) -> str:
    cell = f"row[{_literal(column.name)}]"
    if column.kind == "category":
        parts = _among(column, cell, runs)
    else:
        parts = [_between(column, cell, first, last) for first, last in below(runs, column.missing_code)]
    test = " or ".join(parts) or "False"
    if column.fill is not None:
        return test
    if holds(runs, column.missing_code):
        return " or ".join([f"{cell} is None", *parts])
    if column.kind == "category" and not holds(runs, column.unseen_code):
        return test
    return f"{cell} is not None and ({test})" if len(parts) > 1 else f"{cell} is not None and {test}"


def _among(column: Column, cell: str, runs: Runs) -> list[str]:
    codes, negated = told_apart(column, runs)
    values = [_cell_literal(column, column.values[code]) for code in codes]
    if not values:
        return ["True"] if negated else []
    if len(values) == 1:
        return [f"{cell} {'!=' if negated else '=='} {values[0]}"]
    return [f"{cell} {'not in' if negated else 'in'} {{{', '.join(values)}}}"]


def _between(column: Column, cell: str, first: int, last: int) -> str:
    low = _cell_literal(column, column.cuts[first - 1]) if first else None
    high = _cell_literal(column, column.cuts[last]) if last < len(column.cuts) else None
    if high is None:
        return "True" if low is None else f"{cell} > {low}"
    return f"{cell} <= {high}" if low is None else f"{low} < {cell} <= {high}"


def _column_table(fitted: FittedTree) -> str:
    lines = ["", "", "# How each column is read, and what fills an empty cell.", "COLUMNS = {"]
    for column in fitted.used_columns:
        fill = "None" if column.fill is None else _cell_literal(column, column.fill)
        lines.append(f"    {_literal(column.name)}: ({_reader(column)}, {fill}),")
    used = {column.name for column in fitted.used_columns}
    keys = set(map(name_key, used))
    look_alikes = [name for name in fitted.schema.layout if name not in used and name_key(name) in keys]
    lines += ["}", "# Other columns of the training table that could be taken for those."]
    lines.append(f"LOOK_ALIKES = {_literal(look_alikes)}")
    if (positive := fitted.tree.rule.positive) is not None:
        lines.append(f"POSITIVE = {_literal(fitted.classes[positive])}")
    return "\n".join([*lines, ""])


def _has_bare_numbers(column: Column) -> bool:
    field = column.field
    has_rules = field.unit != "" or field.decimal != "." or field.has_remarks
    has_own_markers = any(marker.lower() not in MARKERS for marker in field.markers)
    may_be_percentages = field.span is not None and max(map(abs, field.span)) <= numbers.LARGEST_FRACTION
    is_bare = all(map(BARE_FORM.fullmatch, field.forms))
    return column.kind == "number" and is_bare and not (has_rules or has_own_markers or may_be_percentages)


def _reading_names(column: Column) -> list[str]:
    """The definitions that `_reader` uses."""
    if _has_bare_numbers(column):
        return ["plain_number"]
    return ["Categories"] if column.kind == "category" else ["Quantities", column.kind]


def _reader(column: Column) -> str:
    """The function that reads one of its cells."""
    if _has_bare_numbers(column):
        return "plain_number"
    if column.kind == "category":
        opening, parts = f"Categories({_literal(list(map(str, column.values)))}", ["markers", "spellings"]
    else:
        opening, parts = f"Quantities({column.kind}", ["markers", "has_remarks", *PARSERS[column.kind][1]]
    rule = column.field.record()
    return opening + "".join(f", {part}={_literal(rule[part])}" for part in parts if part in rule) + ").read"


def _cell_literal(column: Column, value: Any) -> str:
    if column.kind in ("date", "time"):
        return f"{column.kind}({_literal(column.text(math.floor(value)))})"
    return _literal(str(value) if column.kind == "category" else float(value))


def _literal(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, float) and math.isinf(value):
        return f'float("{value}")'
    written = repr(value)
    return f'"{written[1:-1]}"' if isinstance(value, str) and '"' not in value else written
