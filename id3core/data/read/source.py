"""From a path or a file to bytes, their format and their text."""

import io
import os
from typing import BinaryIO

from id3core import limits
from id3core.errors import DataError

Source = str | os.PathLike[str] | BinaryIO

SAVE_AS = "Save the table as CSV, xlsx or Parquet."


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
