"""The tree as a Python module that needs only the standard library."""

import ast
import inspect
import math
from functools import cache
from types import ModuleType
from typing import Any

from id3core.data.columns import Column
from id3core.data.matching import name_key
from id3core.data.schema import PARSERS
from id3core.data.written import categories, dates, numbers, quantities, text
from id3core.export.code.branching import Block, nested_cases
from id3core.tree.branches import Runs, below, codes_in, holds, rule_numbers
from id3core.tree.fitted import FittedTree

HEAD = '''"""A decision tree. predict(row) gives the class for one row, a dict from column name to value.

answer(row) also gives the probability, the rule's number, and whether the answer is a fallback: the class of the last
node reached, given where the tree has no branch for a value.{positive}

A value may be typed, or text as in the training file. None, NaN, "" and "?" are empty cells.
"""

from __future__ import annotations

{imports}

TARGET = {target}
Answer = namedtuple("Answer", "prediction probability rule fallback{more}")


def predict(row: dict):
    return answer(row).prediction


def answer(row: dict):
    row = _read(row)
'''

READ = '''

def _read(row):
    """The cells that the tree asks about, with empty ones filled."""
    cells = dict(row.items())
    labels, found = match_names([*COLUMNS, *LOOK_ALIKES], list(cells)), {}
    for name, (reader, fill) in COLUMNS.items():
        if name not in labels:
            raise ValueError(f"The row lacks {name!r}. Add it; its value may be None.")
        try:
            value = reader.read(cells[labels[name]])
        except ValueError as error:
            raise ValueError(f"In {name!r}, {error}.") from None
        found[name] = fill if value is None or value != value else value
    return found


# From here on: how cells are read. It is the code that the model itself uses.
'''

# The modules whose source reads each kind of column.
READERS: dict[str, tuple[ModuleType, ...]] = {"category": (categories,), "number": (numbers, quantities)}
READERS |= dict.fromkeys(("date", "time"), (numbers, quantities, dates))


def to_python(fitted: FittedTree) -> str:
    modules = dict.fromkeys([text, *(module for column in fitted.used_columns for module in READERS[column.kind])])
    imports, bodies = zip(*map(_source, modules), strict=True)
    positive = fitted.tree.rule.positive is not None
    head = HEAD.format(
        imports=_joined_imports({("collections", "namedtuple")}.union(*imports)),
        target=_literal(fitted.target),
        positive="\npositive_probability is the probability of the class POSITIVE." * positive,
        more=" positive_probability" * positive,
    )
    return head + "\n".join(_body(fitted)) + "\n" + READ + "\n\n".join(bodies) + _column_table(fitted)


@cache
def _source(module: ModuleType) -> tuple[set[tuple[str, str]], str]:
    """What a module imports from the standard library, as (module, name or ""), and its code after that."""
    source = inspect.getsource(module)
    statements = [node for node in ast.parse(source).body if isinstance(node, ast.Import | ast.ImportFrom)]
    imports = {
        (str(node.module).replace("collections.abc", "typing"), alias.name)
        if isinstance(node, ast.ImportFrom)
        else (alias.name, "")
        for node in statements
        for alias in node.names
    }
    code = "".join(source.splitlines(keepends=True)[statements[-1].end_lineno :]).lstrip("\n")
    return {pair for pair in imports if not pair[0].startswith("id3core")}, code


def _joined_imports(imports: set[tuple[str, str]]) -> str:
    names: dict[str, list[str]] = {}
    for module, name in sorted(imports, key=lambda pair: (bool(pair[1]), pair)):
        names.setdefault(module, []).append(name)
    return "\n".join(f"from {at} import {', '.join(own)}" if own[0] else f"import {at}" for at, own in names.items())


def _body(fitted: FittedTree) -> list[str]:
    tree, labels = fitted.tree, list(map(_literal, fitted.classes))
    probabilities, rules = tree.share_of(tree.answers).tolist(), rule_numbers(tree).tolist()
    answers, is_split = tree.answers.tolist(), tree.is_split.tolist()
    rates = None if tree.rule.positive is None else tree.share_of(tree.rule.positive).tolist()
    condition = cache(lambda index, runs: _condition(fitted.columns[index], runs))
    shown = cache(repr)  # most leaves share their probability with many others
    lines: list[str] = []

    def write(block: Block | int, indent: str) -> None:
        while isinstance(block, Block):
            for index, runs, negated, then in block.cases:
                test = condition(index, runs)
                lines.append(f"{indent}if not ({test}):" if negated else f"{indent}if {test}:")
                write(then, indent + "    ")
            block = block.otherwise
        mark = "rule=None, fallback=True" if is_split[block] else f"rule={rules[block]}, fallback=False"
        rate = f", positive_probability={shown(rates[block])}" if rates else ""
        lines.append(f"{indent}return Answer({labels[answers[block]]}, {shown(probabilities[block])}, {mark}{rate})")

    write(nested_cases(fitted), "    ")
    return lines


def _condition(column: Column, runs: Runs) -> str:
    cell, known = f"row[{_literal(column.name)}]", below(runs, column.missing_code)
    if column.kind != "category":
        parts = [_between(column, cell, first, last) for first, last in known]
    elif values := [_cell_literal(column, column.values[code]) for code in codes_in(known)]:
        parts = [f"{cell} == {values[0]}" if len(values) == 1 else f"{cell} in {{{', '.join(values)}}}"]
    else:
        parts = []
    if column.fill is None and holds(runs, column.missing_code):
        parts.insert(0, f"{cell} is None")
    elif column.fill is None and column.kind != "category":
        return f"{cell} is not None and " + (parts[0] if len(parts) == 1 else f"({' or '.join(parts)})")
    return " or ".join(parts) or "False"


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


def _reader(column: Column) -> str:
    if column.kind == "category":
        opening, parts = f"Categories({_literal(list(map(str, column.values)))}", ["markers", "spellings"]
    else:
        opening, parts = f"Quantities({column.kind}", ["markers", "has_remarks", *PARSERS[column.kind][1]]
    rule = column.field.record()
    return opening + "".join(f", {part}={_literal(rule[part])}" for part in parts if part in rule) + ")"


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
