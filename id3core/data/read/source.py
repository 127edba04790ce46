"""From a path or a file to bytes, their format and their text."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, BinaryIO

from id3core import limits
from id3core.errors import DataError

Source = str | os.PathLike[str] | BinaryIO

SAVE_AS = "Save the table as CSV, xlsx or Parquet."


@contextmanager
def opened(source: Source) -> Iterator[BinaryIO]:
    if isinstance(source, str | os.PathLike):
        try:
            with open(source, "rb") as file:
                yield file
        except OSError as error:
            raise DataError(f"Cannot open {os.fspath(source)!r}: {error.strerror}. Check the path.") from None
    elif not hasattr(source, "read") or isinstance(source, io.TextIOBase):
        raise DataError("Give a path, or a file opened in binary mode such as io.BytesIO(text.encode()).")
    else:
        yield source


def load(source: Source) -> bytes:
    """All the bytes of a path or a binary file, wherever an earlier reader left its position."""
    with opened(source) as file:
        size = limits.MAX_FILE_BYTES
        if file.seekable():
            size = file.seek(0, os.SEEK_END)
            file.seek(0)
        if size > limits.MAX_FILE_BYTES or len(data := file.read(size + 1)) > limits.MAX_FILE_BYTES:
            raise DataError(
                f"The file is over the limit of {limits.MAX_FILE_BYTES >> 20:,} MB. Use fewer rows or columns, or take "
                "a random sample of a text file with sample_rows."
            )
        return data


def top_of(file: IO[bytes]) -> bytes:
    """Enough of a file to tell its format. The file is left at its start."""
    file.seek(0)
    top = file.read(1 << 16)
    file.seek(0)
    return top
