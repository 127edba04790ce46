"""Finding the tables in a JSON value, in the layouts that pandas and web services write."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

_NAME_KEYS = ("name", "field", "id", "label", "title")  # what a column's description calls it by
_HEADER_PATH = re.compile(r"(?i)col|field|head|name|label|keys|var|feature|attr|schema|meta$")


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
    parts = dict(_parts(top, ""))
    lists = {path: part for path, part in parts.items() if isinstance(part, list)}
    namings = {path: names for path, items in lists.items() if (names := _column_names(items))}
    tables = {path: _from_rows(path, items, namings) for path, items in lists.items() if _are_rows(items)}
    descriptions = {path for path, names in namings.items() if _describes_another(path, names, tables)}
    # An object that holds a description beside other lists, such as units, describes too.
    descriptions |= {path.rpartition(".")[0] for path in descriptions} - tables.keys()
    tables |= {path: _from_columns(_lists_in(part)) for path, part in parts.items() if _holds_columns(part)}
    if tables:
        return {path: table for path, table in tables.items() if path not in descriptions} or tables
    if len(parts) == 1 and isinstance(top, dict):
        return {"": JsonTable([top])}
    return {"": _from_columns(lists)} if _are_columns(lists) else {}


def _parts(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    """Every object and list, but for those inside a table's rows."""
    if isinstance(value, dict | list):
        yield path, value
    if isinstance(value, dict) or (isinstance(value, list) and not _are_rows(value)):
        for name, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _parts(inner, f"{path}.{name}" if path else str(name))


def _are_rows(items: list[Any]) -> bool:
    return set(map(type, items)) - {type(None)} in ({dict}, {list})


def _from_rows(path: str, rows: list[Any], namings: dict[str, list[str]]) -> JsonTable:
    table = JsonTable(rows)
    if isinstance(table.first, list):
        headers = (names for other, names in namings.items() if other != path and _HEADER_PATH.search(other))
        table.names = next((names for names in headers if len(names) == len(table.first)), None)
    return table


def _column_names(items: list[Any]) -> list[str] | None:
    """The names in a list that could describe columns: ["age", ...] or [{"name": "age"}, ...]."""
    if items and isinstance(items[0], dict):
        key = next((key for ending in _NAME_KEYS for key in items[0] if key.lower().endswith(ending)), None)
        key = next((exact for exact in _NAME_KEYS if exact in items[0]), key)
        items = [item.get(key) if isinstance(item, dict) else None for item in items]
    are_names = items and all(isinstance(item, str) for item in items) and len(set(items)) == len(items)
    return items if are_names else None


def _describes_another(path: str, names: list[str], tables: dict[str, JsonTable]) -> bool:
    return any(other != path and set() < table.columns <= set(names) for other, table in tables.items())


def _lists_in(part: dict[str, Any]) -> dict[str, list[Any]]:
    return {name: value for name, value in part.items() if isinstance(value, list)}


def _holds_columns(part: Any) -> bool:
    """{"age": [31, 45], "class": ["yes", "no"]}"""
    return isinstance(part, dict) and len(_lists_in(part)) > 1 and _are_columns(_lists_in(part))


def _are_columns(lists: dict[str, list[Any]]) -> bool:
    lengths = set(map(len, lists.values()))
    return len(lengths) == 1 and lengths != {0} and not any(map(_are_rows, lists.values()))


def _from_columns(lists: dict[str, list[Any]]) -> JsonTable:
    return JsonTable([list(row) for row in zip(*lists.values(), strict=True)], list(lists))


def _keyed_records(top: dict[str, Any]) -> list[dict[str, Any]] | None:
    """The records of an object of like objects, which pandas keys by column and then by row, or the other way round."""
    inner = list(top.values())
    if not inner or not all(isinstance(one, dict) and one and one.keys() & inner[0].keys() for one in inner):
        return None
    lists = _lists_in(inner[0])
    if len(lists) == len(inner[0]) or any(map(_are_rows, lists.values())):  # tables, and not cells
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
