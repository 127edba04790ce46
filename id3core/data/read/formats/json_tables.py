"""Finding the tables in a JSON value, in the layouts that pandas and web services write."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

_NAME_KEYS = ("name", "id", "label", "title")  # what a column's description calls it by


@dataclass
class JsonTable:
    rows: list[Any]  # records, or lists of cells; None stands for an empty row
    names: list[str] | None = None  # for lists of cells, if the file has them elsewhere

    @property
    def first(self) -> Any:
        return next(row for row in self.rows if row is not None)

    @property
    def columns(self) -> set[str]:
        return set(self.first if isinstance(self.first, dict) else self.names or ())


def find_tables(top: Any) -> dict[str, JsonTable]:
    """Each by its path, such as `result.records`. A list that only describes another's columns is no table."""
    if isinstance(top, dict) and (records := _keyed_records(top)):
        return {"": JsonTable(records)}
    lists = dict(_lists(top, ""))
    namings = {path: names for path, items in lists.items() if (names := _column_names(items))}
    tables = {path: JsonTable(items) for path, items in lists.items() if _are_rows(items)}
    for path, table in tables.items():
        if isinstance(table.first, list):
            others = sorted((other for other in namings if other != path), key=lambda other: other.endswith("index"))
            fitting = (namings[other] for other in others if len(namings[other]) == len(table.first))
            table.names = next(fitting, None)
    descriptions = {
        path
        for path, names in namings.items()
        if any(other != path and set(names) == table.columns for other, table in tables.items())
    }
    if tables:
        return {path: table for path, table in tables.items() if path not in descriptions} or tables
    if isinstance(top, dict) and not any(isinstance(value, dict | list) for value in top.values()):
        return {"": JsonTable([top])}
    return _from_columns(lists)


def _lists(value: Any, path: str) -> Iterator[tuple[str, list[Any]]]:
    if isinstance(value, list):
        yield path, value
    elif isinstance(value, dict):
        for name, inner in value.items():
            yield from _lists(inner, f"{path}.{name}" if path else name)


def _are_rows(items: list[Any]) -> bool:
    return set(map(type, items)) - {type(None)} in ({dict}, {list})


def _column_names(items: list[Any]) -> list[str] | None:
    """The names in a list that could describe columns: ["age", ...] or [{"name": "age"}, ...]."""
    if items and isinstance(items[0], dict):
        key = next((key for key in _NAME_KEYS if key in items[0]), None)
        items = [item.get(key) if isinstance(item, dict) else None for item in items]
    are_names = items and all(isinstance(item, str) for item in items) and len(set(items)) == len(items)
    return items if are_names else None


def _from_columns(lists: dict[str, list[Any]]) -> dict[str, JsonTable]:
    """{"age": [31, 45], "class": ["yes", "no"]}"""
    if len(set(map(len, lists.values()))) != 1 or not any(lists.values()):
        return {}
    return {"": JsonTable([list(row) for row in zip(*lists.values(), strict=True)], list(lists))}


def _keyed_records(top: dict[str, Any]) -> list[dict[str, Any]] | None:
    """The records of an object of like objects, which pandas keys by column and then by row, or the other way round."""
    inner = list(top.values())
    if not inner or not all(isinstance(one, dict) and one and one.keys() & inner[0].keys() for one in inner):
        return None
    if any(isinstance(cell, list) and _are_rows(cell) for cell in inner[0].values()):
        return None
    keys = dict.fromkeys(key for one in inner for key in one)
    turned = {key: {name: one.get(key) for name, one in top.items()} for key in keys}
    by_row = max((turned, top), key=_likeness_to_rows)
    if all(map(str.isdecimal, by_row)):
        return list(by_row.values())
    return [{"index": label, **record} for label, record in by_row.items()]


def _likeness_to_rows(by_key: dict[str, dict[str, Any]]) -> tuple[bool, int, int]:
    """Rows are numbered, mix numbers with text, and outnumber the columns."""
    is_numbered = all(map(str.isdecimal, by_key))
    kinds = ({isinstance(cell, str) for cell in row.values() if cell is not None} for row in by_key.values())
    return is_numbered, max(map(len, kinds)), len(by_key)
