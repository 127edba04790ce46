"""The tree as a Python module that needs only the standard library."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cache

import numpy as np

from id3core.data.cells import Value
from id3core.data.columns import Column
from id3core.data.matching import name_key
from id3core.explain.conditions import runs
from id3core.export.code.branching import Block, Codes, confidences, nested_cases, rule_numbers
from id3core.tree.fitted import FittedTree

HEAD = '''"""A decision tree. predict(row) gives the class for one row, a dict from column name to value.

answer(row) also gives the probability, the rule's number, and whether the answer is a fallback: the most common class
of the last node reached, given where the tree has no branch for a value. None, NaN and "" are empty cells.
"""

{imports}

TARGET = {target}
Answer = namedtuple("Answer", "prediction probability rule fallback", defaults=(None, False))


def predict(row: dict):
    return answer(row).prediction


def answer(row: dict):
    row = _read(row)
'''

READ = '''

def _read(row):
    """The cells that the tree asks about, with empty ones filled. Names may differ in letter case and padding."""
    cells = {str(name): cell for name, cell in row.items()}
    found = {}
    for name, (read, fill, *known) in COLUMNS.items():
        close = [name] if name in cells else [other for other in cells if _key(other) == _key(name)]
        close = [other for other in close if other == name or other not in LOOK_ALIKES]
        if not close:
            raise ValueError(f"The row lacks {name!r}. Add it; its value may be None.")
        cell = cells[close[-1]]
        is_empty = cell is None or (not isinstance(cell, str) and str(cell) in ("nan", "NaN", "NaT", "<NA>"))
        value = None if is_empty else read(cell, *known)
        found[name] = fill if value is None else value
    return found


def _key(name):
    return " ".join(name.split()).casefold()
'''

READERS = {
    "number": """

def _number(cell):
    number = float(cell.strip() or "nan") if isinstance(cell, str) else float(cell)
    return number if number == number else None
""",
    "date": '''

def _date(cell):
    """As ISO text in UTC, which sorts as time does."""
    if not str(cell).strip():
        return None
    moment = datetime.fromisoformat(str(cell).strip())
    return str(moment.astimezone(timezone.utc).replace(tzinfo=None) if moment.tzinfo else moment)
''',
    "category": '''

def _category(cell, known):
    """As text, spelled as in training: 1, 1.0 and "1" are one value."""
    text = str(cell)
    if text in known:
        return text
    same = [value for value in known if _whole(value) == _whole(text)]
    return same[0] if len(same) == 1 else text or None


def _whole(text):
    return text.partition(".")[0] if re.fullmatch(r"-?[0-9]+\\.0+", text) else text
''',
}
IMPORTS = {"category": "import re", "any": "from collections import namedtuple"}
IMPORTS["date"] = "from datetime import datetime, timezone"


def to_python(fitted: FittedTree) -> str:
    kinds = {"any", *(column.kind for column in fitted.used_columns)}
    imports = "\n".join(line for kind, line in IMPORTS.items() if kind in kinds)
    head = HEAD.format(imports=imports, target=_literal(fitted.target))
    readers = "".join(code for kind, code in READERS.items() if kind in kinds)
    return head + "\n".join(_body(fitted)) + "\n" + READ + readers + _column_table(fitted)


def _body(fitted: FittedTree) -> Iterator[str]:
    tree = fitted.tree
    probabilities, numbers = confidences(tree).tolist(), rule_numbers(tree).tolist()
    labels, majority, is_split = list(map(_literal, fitted.classes)), tree.answers.tolist(), tree.is_split.tolist()
    condition = cache(lambda index, codes: _condition(fitted.columns[index], codes))

    def lines(block: Block | int, indent: str) -> Iterator[str]:
        if not isinstance(block, Block):
            mark = "fallback=True" if is_split[block] else f"rule={numbers[block]}"
            yield f"{indent}return Answer({labels[majority[block]]}, {probabilities[block]!r}, {mark})"
            return
        for index, codes, negated, then in block.cases:
            yield (
                f"{indent}if not ({condition(index, codes)}):" if negated else f"{indent}if {condition(index, codes)}:"
            )
            yield from lines(then, indent + "    ")
        yield from lines(block.otherwise, indent)

    return lines(nested_cases(fitted), "    ")


def _condition(column: Column, codes: Codes) -> str:
    cell, known = f"row[{_literal(column.name)}]", [code for code in codes if code < column.missing_code]
    if column.kind == "category":
        values = [_cell_literal(column, column.values[code]) for code in known]
        parts = [f"{cell} == {values[0]}" if len(values) == 1 else f"{cell} in {{{', '.join(values)}}}"] * bool(values)
    else:
        parts = [_between(column, cell, first, last) for first, last in runs(known)]
    if column.fill is None and column.missing_code in codes:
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
    lines = [
        "",
        "",
        "# How each column is read, what fills an empty cell, and the categories seen in training.",
        "COLUMNS = {",
    ]
    for column in fitted.used_columns:
        fill = "None" if column.fill is None else _cell_literal(column, column.fill)
        known = ", ".join(_cell_literal(column, value) for value in column.values)
        known = f", {{{known}}}" if column.kind == "category" else ""
        lines.append(f"    {_literal(column.name)}: (_{column.kind}, {fill}{known}),")
    used = {name_key(column.name) for column in fitted.used_columns}
    alike = Counter(map(name_key, fitted.schema.layout))
    look_alikes = [name for name in fitted.schema.layout if name_key(name) in used and alike[name_key(name)] > 1]
    comment = "# Columns that only letter case or padding tells apart."
    return "\n".join([*lines, "}", comment, f"LOOK_ALIKES = [{', '.join(map(_literal, look_alikes))}]", ""])


def _cell_literal(column: Column, value: Value) -> str:
    if column.kind == "date":
        return _literal(str(np.datetime64(math.floor(float(value)), "us").item()))
    return _literal(str(value) if column.kind == "category" else float(value))


def _literal(value: Value) -> str:
    if isinstance(value, float) and math.isinf(value):
        return f'float("{value}")'
    text = repr(value)
    return f'"{text[1:-1]}"' if isinstance(value, str) and '"' not in value else text
