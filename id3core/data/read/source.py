"""From a path or a file to bytes, their format and their text."""

import codecs
import io
import os
import re
import zipfile
from typing import BinaryIO

from id3core import limits
from id3core.errors import DataError

Source = str | os.PathLike[str] | BinaryIO

SAVE_AS = "Save the table as CSV, xlsx or Parquet."
_NOT_TABLES = {
    "a PDF document": rb"%PDF-",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "a compressed archive, which must be unpacked first": rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a",
    "a web page or XML": rb"(?i)\s*<(!doctype|html|\?xml|table)\b",
    "JSON": rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[',
    "a rich text document": rb"\{\\rtf",
}


def load(source: Source) -> bytes:
    """All the bytes of a path or a binary file, wherever an earlier reader left its position."""
    if isinstance(source, str | os.PathLike):
        try:
            with open(source, "rb") as file:
                return load(file)
        except OSError as error:
            raise DataError(f"Cannot open {os.fspath(source)!r}: {error.strerror}. Check the path.") from None
    if not hasattr(source, "read") or isinstance(source, io.TextIOBase):
        raise DataError("Give a path, or a file opened in binary mode such as io.BytesIO(text.encode()).")
    size = limits.MAX_FILE_BYTES
    if source.seekable():
        size = source.seek(0, os.SEEK_END)
        source.seek(0)
    if size > limits.MAX_FILE_BYTES or len(data := source.read(size + 1)) > limits.MAX_FILE_BYTES:
        raise DataError(f"The file is over the limit of {limits.MAX_FILE_BYTES >> 20:,} MB. Use fewer rows or columns.")
    return data


def check_unpacked(n_bytes: int) -> None:
    if n_bytes > limits.MAX_UNPACKED_BYTES:
        raise DataError(
            f"The file unpacks to {n_bytes >> 20:,} MB, and the limit is {limits.MAX_UNPACKED_BYTES >> 20:,} MB. "
            "Use fewer rows or columns."
        )


def format_of(data: bytes) -> str:
    """One of "workbook", "parquet" and "text". The content decides, because extensions are often wrong."""
    if data.startswith(b"PAR1") and (data.endswith(b"PAR1") or b"\0" in data[:100]):
        return "parquet"
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return "workbook"
    if data.startswith(b"PK\x03\x04"):
        _check_zip(data)
        return "workbook"
    for what, start in _NOT_TABLES.items():
        if re.match(start, data[:1000].removeprefix(codecs.BOM_UTF8)):
            raise DataError(f"The file is not a table: line 1 shows that it is {what}. {SAVE_AS}")
    return "text"


def _check_zip(data: bytes) -> None:
    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except zipfile.BadZipFile:
        raise DataError("The workbook is damaged or cut short. Save or download it again.") from None
    if not any(member.filename.startswith(("xl/", "content.xml")) for member in members):
        raise DataError(f"The file is not a table: it is a zip archive or a document. Unpack it first. {SAVE_AS}")
    check_unpacked(sum(member.file_size for member in members))
