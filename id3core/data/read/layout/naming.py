"""Which of a file's columns is which, given its header, a names file or the training table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from id3core.data.matching import is_unnamed, match_labels, match_values
from id3core.data.read.grid import Grid, Row, quoted, shown, texts
from id3core.data.read.layout.header import clear_names, is_word
from id3core.data.schema import Field, Schema
from id3core.data.written.text import GAPS
from id3core.errors import DataError
from id3core.wording import count, listed

IMPLIED_CLASS = "class"
_BESIDE = "It stands beside the table, past an empty column, and fills only some of the rows."


def own_fields(grid: Grid, declared: Schema | None) -> list[Field]:
    """The columns as the file, or its names file, calls them."""
    width = len(grid.columns)
    if declared is None:
        names = clear_names(grid.header or [""] * width, grid.notes if grid.header else [])
        n_own = width - grid.n_beside
        return [*map(Field, names[:n_own]), *(Field(name, left_out=_BESIDE) for name in names[n_own:])]
    fields = list(declared.fields)
    orders = [fields]
    if grid.schema is None:
        # Names files seldom say where the class stands, and a file to score has none.
        others = [field for field in fields if field.name != declared.target]
        label = next((field for field in fields if field.name == declared.target), Field(IMPLIED_CLASS))
        orders += [[*others, label], [label, *others], others]
    if (order := _best_order(grid, orders)) is None:
        raise DataError(
            f"The names file lists {count(len(fields), 'column')}, but the table has {width:,}. "
            "Choose the names file that belongs to this table, or none."
        )
    names = clear_names([field.name for field in order], grid.notes)
    return [replace(field, name=name) for field, name in zip(order, names, strict=True)]


def declared_target(own: list[Field], declared: Schema | None) -> str | None:
    return None if declared is None else IMPLIED_CLASS if len(own) > len(declared.fields) else declared.target


def fields_like(grid: Grid, own: list[Field], training: Schema, named: bool) -> list[Field]:
    """The training table's field for each column that has one."""
    matches = match_labels(training.layout, [field.name for field in own]) if named else {}
    if not named or (not matches and is_unnamed(training.layout)):
        return _by_position(grid, training)
    if renamed := [f"{shown(label)} as {shown(name)}" for name, label in matches.items() if label != name]:
        grid.notes.append(f"Matched the column names {listed(renamed, most=5)}.")
    known = {label: training[name] for name, label in matches.items()}
    return [known.get(field.name, field) for field in own]


def _by_position(grid: Grid, training: Schema) -> list[Field]:
    fields, width = list(training.fields), len(grid.columns)
    extra = [Field(f"extra_{number}") for number in range(1, width - len(fields) + 1)]
    orders = [fields + extra, extra + fields]
    if training.target is None:
        orders += [fields[:-1], fields[1:]]
    else:
        features = set(training.features)
        orders.append([field for field in fields if field.name != training.target])
        orders.append([field for field in fields if field.name in features])
        orders.append([field for field in fields if field.name in features or field.name == training.target])
    if (order := _best_order(grid, orders)) is None:
        raise DataError(
            f"The file has no header and {count(width, 'column')}, but the training table has {len(fields):,}. "
            "Add a header, so that the columns can be matched by name."
        )
    grid.notes.append("Matched the columns to the training table's by position.")
    return order


def _best_order(grid: Grid, orders: list[list[Field]]) -> list[Field] | None:
    """Of the orders with the grid's width, the first that fits its cells best."""
    orders = [order for order in orders if len(order) == len(grid.columns)]
    if all(order == orders[0] for order in orders):
        return orders[0] if orders else None
    samples = [texts(column[:50]) for column in grid.columns[:200]]
    return max(orders, key=lambda order: sum(map(_fit, samples, order)))


def _fit(cells: Row, field: Field) -> float:
    cells = [cell for cell in cells if cell not in GAPS]
    fits: Sequence[bool] = []
    if field.values:
        fits = [at >= 0 for at in match_values(field.values, cells)]
    elif field.kind in ("number", "date", "time"):
        fits = [not is_word(cell) for cell in cells]
    return sum(fits) / len(fits) if fits else 0


def with_kinds(fields: list[Field], kinds: dict[str, Any], may_lack: bool) -> list[Field]:
    """The fields with the kinds that the user asked for. A binned target may come as numbers or as its classes."""
    labels = [field.name for field in fields]
    matches = match_labels(list(kinds), labels)
    if (lacking := [name for name in kinds if name not in matches]) and not may_lack:
        columns = quoted(labels, most=10)
        raise DataError(f"A kind is set for {shown(lacking[0])}, but there is no such column. The file has {columns}.")
    wanted = {field.name: None for field in fields if field.cuts} | {matches[name]: kinds[name] for name in matches}
    return [replace(field, kind=wanted[field.name]) if field.name in wanted else field for field in fields]
