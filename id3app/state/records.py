"""A table's choices as plain JSON values, for the visitor's browser tab to keep. No uploaded table is among them."""

from base64 import b64decode, b64encode
from dataclasses import replace
from typing import Any

from id3app.state.choices import PERCENTS, TARGET_CLASSES, WAYS_TO_TEST, Choices
from id3app.state.sources import File, Source
from id3core import DataError, Settings
from id3core.run.plan import FileRecord

LARGEST_KEPT_FILE = 256_000
_PLAIN = ("target", "target_classes", "left_out", "test", "percent", "chosen_on")
_SOURCES = ("source", "test_source", "validation_source")


def record_of(choices: Choices) -> dict[str, Any]:
    sources = {role: _source_record(source) for role in _SOURCES if (source := getattr(choices, role))}
    layers = {"given": dict(choices.given), "own": dict(choices.own)}
    return {name: getattr(choices, name) for name in _PLAIN} | layers | sources


def choices_from(record: dict[str, Any], file: File | None = None) -> Choices:
    """`file` is the table. Without it, the record must hold it. Second files that it does not hold are left out."""
    try:
        sources = {
            role: _source(record[role], file if role == "source" else None) for role in _SOURCES if role in record
        }
        layers = {layer: _checked_settings(record[layer]) for layer in ("given", "own")}
        choices = Choices(**{name: record[name] for name in _PLAIN}, **layers, **sources)  # type: ignore[arg-type]
        if not (choices.source and _is_in_range(choices)):
            raise ValueError
        return choices if choices.left_out is None else replace(choices, left_out=tuple(choices.left_out))
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise DataError("The choices that this tab kept could not be read.") from error


def holds_table(record: dict[str, Any]) -> bool:
    return "content" in record["source"]["file"]


def without_table(record: dict[str, Any]) -> dict[str, Any]:
    """A pasted table is kept only while it is open."""
    source = record["source"]
    return record | {"source": source | {"file": {"name": source["file"]["name"]}}}


def awaited_files(record: dict[str, Any]) -> dict[str, FileRecord]:
    """The test file and the validation table, by their names in `Choices`."""
    seconds = {role: record[role] for role in _SOURCES[1:] if role in record}
    return {role: FileRecord(second["file"]["name"], second["options"]) for role, second in seconds.items()}


def _is_in_range(choices: Choices) -> bool:
    classes, test = (None, *TARGET_CLASSES), (None, *WAYS_TO_TEST)
    return choices.percent in PERCENTS and choices.target_classes in classes and choices.test in test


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
