"""A table inside a zip, gzip, bzip2 or xz file. The tables of a zip file are chosen like a workbook's sheets."""

import bz2
import gzip
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import IO, Any

from id3core import limits
from id3core.data.read.grid import Grid, quoted, shown
from id3core.data.read.options import ReadOptions
from id3core.data.read.source import SAVE_AS, top_of
from id3core.errors import DataError
from id3core.wording import listed

_ZIP = b"PK\x03\x04"
_STREAMS: dict[bytes, Any] = {rb"\x1f\x8b": gzip, rb"BZh\d1AY": bz2, rb"\xfd7zXZ": lzma}
# What comes beside a table: hidden files, descriptions, code and pictures.
_BESIDE = re.compile(
    r"(?i)(^|/)(\.(?!\.?/)|__MACOSX|(readme|licen[cs]e|index)(\.txt)?$)"
    r"|\.(names|md|pdf|docx?|html?|py|r|png|jpe?g|sas7bcat)$"
)
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, OSError, EOFError, RuntimeError)


@dataclass(frozen=True)
class Member:
    file: IO[bytes]
    options: ReadOptions  # for reading it
    size: int | None = None  # only a zip file states it
    name: str = ""
    choices: list[str] = field(default_factory=list)
    catalog: bytes | None = None  # SAS keeps value labels in a file of their own

    def whole(self) -> bytes:
        size = self.size or self.file.seek(limits.MAX_UNPACKED_BYTES + 1)  # a first pass that keeps nothing
        if not self.size and size > limits.MAX_UNPACKED_BYTES:
            raise DataError(f"The file unpacks to over the limit of {size >> 20:,} MB. Use fewer rows or columns.")
        self.file.seek(0)
        return _read(self.file, size)

    def described(self, grid: Grid) -> Grid:
        grid.description += f" in {shown(self.name)}" if self.name else " in a compressed file"
        if len(self.choices) > 1:
            others = [shown(name) for name in self.choices if name != self.name]
            grid.notes.append(f"The archive also holds {listed(others, most=5)}. Choose one as the sheet to read it.")
            grid.sheets, grid.options = self.choices, replace(grid.options, sheet=self.name)
        return grid


def is_archive(file: IO[bytes]) -> bool:
    """A workbook is a zip file too, and is known by its parts."""
    top = top_of(file)
    if not top.startswith(_ZIP):
        return any(re.match(start, top) for start in _STREAMS)
    try:
        return not any(name.startswith(("xl/", "content.xml")) for name in zipfile.ZipFile(file).namelist())
    except _DAMAGE:
        return True


@contextmanager
def unpacked(file: IO[bytes], options: ReadOptions) -> Iterator[Member]:
    """Damage may show at any time while the member is read."""
    top = top_of(file)
    try:
        if top.startswith(_ZIP):
            member = _from_zip(zipfile.ZipFile(file), options)
        else:
            library = next(library for start, library in _STREAMS.items() if re.match(start, top))
            member = Member(library.open(file), options)
        with member.file:
            yield member
    except _DAMAGE:
        raise DataError("The file is damaged, cut short or has a password. Save or download it again.") from None


def _from_zip(archive: zipfile.ZipFile, options: ReadOptions) -> Member:
    sizes = {entry.filename: entry.file_size for entry in archive.infolist() if entry.file_size}
    names = [name for name in sizes if not _BESIDE.search(name)]
    if not names or "[Content_Types].xml" in names:
        raise DataError(f"The file is not a table: it is a document, or a zip archive that holds none. {SAVE_AS}")
    name, wanted = max(names, key=sizes.__getitem__), options.sheet
    if wanted is not None and len(names) > 1:
        if not (found := names[wanted : wanted + 1] if isinstance(wanted, int) else [*{wanted} & {*names}]):
            raise DataError(f"The archive has no {shown(wanted)}. Choose from {quoted(names, most=20)}.")
        name, options = found[0], replace(options, sheet=None)
    catalog = next((other for other in sizes if other.lower().endswith(".sas7bcat") and "__MACOSX" not in other), None)
    labels = _read(archive.open(catalog), sizes[catalog]) if catalog else None
    return Member(archive.open(name), options, sizes[name], name, names, labels)


def _read(stream: IO[bytes], size: int) -> bytes:
    limits.check_unpacked(size)
    limits.expect_memory(size)
    return stream.read(size)
