"""Names files: C4.5's format, one `name v1,v2` line per column, or a bare list of names."""

import re

from id3core.data.read.grid import shown
from id3core.data.schema import Field, Kind, Schema
from id3core.data.written.text import GAPS
from id3core.errors import DataError

_KINDS: dict[str, Kind] = {"continuous": "number", "numeric": "number", "real": "number", "integer": "number"}
_KINDS |= {"date": "date", "timestamp": "date", "discrete": "category", "label": "category", "string": "category"}
_VALUES = r"[^\s,]+(?:\s*,\s*[^,]+)+"


def parse_names(text: str) -> Schema | None:
    """The declared columns, or None if the text is prose."""
    lines = [line for raw in text.splitlines() if (line := re.split(r"(?<!\\)\||^\s*#", raw)[0].strip())]
    if formula := next((line for line in lines if re.match(r"[^:]+:=", line)), None):
        raise DataError(f"The names file computes a column, in {shown(formula)}. Remove that entry, or add the column.")
    return (_c45(lines) or _listing(lines)) if lines else None


def _field(name: str, declaration: str) -> Field:
    name, declaration = _unescaped(name), declaration.strip().strip("{}")
    word = re.sub(r" \d+$", "", declaration.lower())
    if word in _KINDS or word in ("", "ignore"):
        why = f"The names file declares it as “{word}”." if word in ("ignore", "label") else ""
        return Field(name, _KINDS.get(word), left_out=why)
    values = map(_unescaped, re.split(r"(?<!\\),", declaration.removeprefix("[ordered]")))
    known = tuple(value for value in values if value not in GAPS)
    return Field(name, "category", values=known, ordered=declaration.startswith("[ordered]"))


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text.strip())


def _c45(lines: list[str]) -> Schema | None:
    """The classes, or the name of their column, then a `name: values.` entry for each column."""
    joined = re.sub(r"([,:])\n", r"\1 ", "\n".join(lines))
    entries = [re.split(r"(?<!\\):", entry.removesuffix("."), maxsplit=1) for entry in joined.split("\n")]
    classes = entries.pop(0)[0] if len(entries[0]) == 1 else None
    if not entries or any(len(entry) == 1 or len(entry[0].split()) > 6 for entry in entries):
        return None
    fields = [_field(*entry) for entry in entries]
    if sum(len(field.values) == 1 for field in fields) > len(fields) / 2:
        return None
    names = [field.name for field in fields]
    if classes is None or classes in names:
        return Schema(tuple(fields), classes)
    target = "class" if "class" not in names else "class_2"
    return Schema((*fields, _field(target, classes)), target)


def _listing(lines: list[str]) -> Schema | None:
    if len(lines) == 1:
        lines = re.split(r"\s*[,;\t]\s*", lines[0])
    fields = []
    for line in lines:
        entry = re.fullmatch(rf"([^,]+?)\s+({_VALUES}|(?i:continuous|numeric|real|integer))", line)
        if entry and len(entry[1].split()) <= 3:
            fields.append(_field(entry[1], entry[2]))
        elif len(line.split()) <= 5 and not line.endswith((".", ":")):
            fields.append(Field(line))
        else:
            return None
    return Schema(tuple(fields))
