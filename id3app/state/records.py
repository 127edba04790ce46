"""A table's choices as plain JSON values, for the visitor's browser tab to keep. No uploaded table is among them."""

from base64 import b64decode, b64encode
from dataclasses import fields
from typing import Any

from id3app.state.choices import Choices
from id3app.state.sources import File, Source
from id3core import DataError, Settings
from id3core.run.plan import FileRecord

LARGEST_KEPT_FILE = 256_000
Awaited = dict[str, FileRecord]
_SOURCES = ("source", "test_source", "validation_source")
_PLAIN = tuple(field.name for field in fields(Choices) if field.name not in _SOURCES)


def record_of(choices: Choices) -> dict[str, Any]:
    sources = {role: _source_record(source) for role in _SOURCES if (source := getattr(choices, role))}
    return {name: getattr(choices, name) for name in _PLAIN} | sources


def choices_from(record: dict[str, Any], file: File | None = None) -> Choices:
    """`file` is the table. Without it, the record must hold it. Second files that it does not hold are left out."""
    try:
        source = _source(record["source"], file)
        if source is None:
            raise ValueError
        parts = {name: record[name] for name in _PLAIN if name != "plan"}
        parts |= {role: _source(record[role], None) for role in _SOURCES[1:] if role in record}
        parts |= {layer: _checked_settings(record[layer]) for layer in ("given", "own")}
        parts["own_by_method"] = {method: _checked_settings(own) for method, own in record["own_by_method"].items()}
        parts["left_out"] = None if record["left_out"] is None else tuple(record["left_out"])
        parts["accepted"] = tuple(record["accepted"])
        return Choices(source, **parts).with_plan(**record["plan"])
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise DataError("The choices that this tab kept could not be read.") from error


def lacking_names(record: dict[str, Any], choices: Choices) -> str | None:
    """The name of a names file that was too large for the record to hold."""
    names = record["source"]["names"]
    return names["name"] if names and choices.source.names is None else None


def holds_table(record: dict[str, Any]) -> bool:
    return "content" in record["source"]["file"]


def without_table(record: dict[str, Any]) -> dict[str, Any]:
    source = record["source"]
    return record | {"source": source | {"file": {"name": source["file"]["name"]}}}


def awaited_files(record: dict[str, Any]) -> Awaited:
    """The test file and the validation table, by their names in `Choices`."""
    seconds = {role: record[role] for role in _SOURCES[1:] if role in record}
    return {role: FileRecord(second["file"]["name"], second["options"]) for role, second in seconds.items()}


def _checked_settings(values: dict[str, Any]) -> dict[str, Any]:
    settings = Settings(**values)
    return {name: getattr(settings, name) for name in values}


def _source_record(source: Source) -> dict[str, Any]:
    names = _file_record(source.names, keep=True) if source.names else None
    return {"file": _file_record(source.file, keep=source.file.typed), "names": names, "options": dict(source.options)}


def _file_record(file: File, keep: bool) -> dict[str, str]:
    keep = keep and len(file.content) <= LARGEST_KEPT_FILE
    return {"name": file.name} | ({"content": b64encode(file.content).decode()} if keep else {})


def _source(record: dict[str, Any], file: File | None) -> Source | None:
    file = file or _file(record["file"])
    return Source(file, _file(record["names"])).with_options(record["options"]) if file else None


def _file(record: dict[str, str] | None) -> File | None:
    return File(record["name"], b64decode(record["content"]), typed=True) if record and "content" in record else None
