"""A model as one JSON file. docs/model-format.md describes it."""

import hashlib
import json
import os
from typing import IO, Any

from id3core.errors import DataError
from id3core.limits import MAX_FILE_BYTES
from id3core.store.checks import check_model, require
from id3core.store.content import content_of, fitted_from
from id3core.store.migrations import MIGRATIONS
from id3core.tree.fitted import FittedTree
from id3core.writing import FilePath, write_whole

FORMAT, VERSION = "id3-model", 3
ENVELOPE = ("format", "version", "checksum")


def to_json(fitted: FittedTree) -> str:
    """Strict JSON, with a line for each column and each of the tree's arrays."""
    content = content_of(fitted)
    document = {"format": FORMAT, "version": VERSION, "checksum": checksum(content)} | content
    parts = {name: _dumps(value) for name, value in document.items() if name not in ("columns", "tree")}
    parts["columns"] = "[" + ",".join(f"\n  {_dumps(column)}" for column in content["columns"]) + "\n ]"
    parts["tree"] = "{" + ",".join(f'\n  "{name}": {_dumps(array)}' for name, array in content["tree"].items()) + "\n }"
    text = "{\n" + ",\n".join(f' "{name}": {part}' for name, part in parts.items()) + "\n}\n"
    return text.encode(errors="backslashreplace").decode()  # half a surrogate pair becomes its JSON escape


def checksum(content: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def save(fitted: FittedTree, path: FilePath) -> None:
    write_whole(path, to_json(fitted).encode())


def load(source: FilePath | IO[bytes]) -> FittedTree:
    document = _document(_content(source))
    try:
        content = {name: part for name, part in document.items() if name not in ENVELOPE}
        require(document["checksum"] == checksum(content), "its contents do not match its checksum")
        for version in range(document["version"], VERSION):
            content = MIGRATIONS[version](content)
        fitted = fitted_from(content)
        check_model(fitted)
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError) as error:
        cause = str(error).rstrip(".") if isinstance(error, DataError) else "a part is lacking or has the wrong form"
        raise DataError(f"The model file is damaged: {cause}. Use another copy, or save the model again.") from error
    return fitted


def _content(source: FilePath | IO[bytes]) -> bytes:
    if hasattr(source, "read"):
        content = source.read(MAX_FILE_BYTES + 1)
    else:
        try:
            with open(os.fspath(source), "rb") as file:
                content = file.read(MAX_FILE_BYTES + 1)
        except OSError as error:
            raise DataError(f"Cannot open {os.fspath(source)}: {error.strerror}. Check the path.") from error
    if len(content) > MAX_FILE_BYTES:
        raise DataError(f"The model file is over the limit of {MAX_FILE_BYTES >> 20} MB. Save a smaller tree.")
    return content.encode() if isinstance(content, str) else content


def _document(content: bytes) -> dict[str, Any]:
    foreign = DataError("This is not a saved ID3 model. Choose the .json file that saving a model gave.")
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        if FORMAT.encode() not in content[:100]:
            raise foreign from error
        raise DataError(
            "The model file is damaged: it is cut short or is not JSON. Use another copy, or save the model again."
        ) from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise foreign
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise DataError("The model file is damaged: it has no format version. Use another copy, or save it again.")
    if version > VERSION:
        raise DataError(
            f"The model file has format version {version}, which is newer than this id3core reads ({VERSION}). "
            "Upgrade id3core to open it."
        )
    return document


def _dumps(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
