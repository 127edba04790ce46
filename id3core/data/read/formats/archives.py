"""A table inside a zip, gzip, bzip2 or xz file. The tables of a zip file are chosen like a workbook's sheets."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from dataclasses import dataclass, field, replace
from typing import IO, Any

from id3core import limits
from id3core.data.read.grid import Grid, quoted, shown
from id3core.data.read.options import ReadOptions
from id3core.data.read.source import SAVE_AS
from id3core.errors import DataError
from id3core.wording import listed

_ZIP = b"PK\x03\x04"
_STREAMS: dict[bytes, Any] = {rb"\x1f\x8b": gzip, rb"BZh\d1AY": bz2, rb"\xfd7zXZ": lzma}
# What comes beside a table: hidden files, descriptions, code and pictures.
_BESIDE = re.compile(
    r"(?i)(^|/)(\.|__MACOSX|(readme|licen[cs]e|index)(\.txt)?$)|\.(names|md|pdf|docx?|html?|py|r|png|jpe?g|sas7bcat)$"
)
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, OSError, EOFError, RuntimeError)


@dataclass(frozen=True)
class Member:
    data: bytes
    options: ReadOptions  # for reading it
    name: str = ""
    choices: list[str] = field(default_factory=list)
    catalog: bytes | None = None  # SAS keeps value labels in a file of their own

    def described(self, grid: Grid) -> Grid:
        grid.description += f" in {shown(self.name)}" if self.name else " in a compressed file"
        if len(self.choices) > 1:
            others = [shown(name) for name in self.choices if name != self.name]
            grid.notes.append(f"The archive also holds {listed(others, most=5)}. Choose one as the sheet to read it.")
            grid.sheets, grid.options = self.choices, replace(grid.options, sheet=self.name)
        return grid


def is_archive(data: bytes) -> bool:
    """A workbook is a zip file too, and is known by its parts."""
    if not data.startswith(_ZIP):
        return any(re.match(start, data) for start in _STREAMS)
    try:
        return not any(name.startswith(("xl/", "content.xml")) for name in zipfile.ZipFile(io.BytesIO(data)).namelist())
    except _DAMAGE:
        return True


def unpack(data: bytes, options: ReadOptions) -> Member:
    try:
        member = _from_zip(data, options) if data.startswith(_ZIP) else Member(_from_stream(data), options)
    except _DAMAGE:
        raise DataError("The file is damaged, cut short or has a password. Save or download it again.") from None
    if is_archive(member.data):
        raise DataError("The file is not a table: it is an archive inside an archive. Unpack it first.")
    return member


def _from_stream(data: bytes) -> bytes:
    library = next(library for start, library in _STREAMS.items() if re.match(start, data))
    with library.open(io.BytesIO(data)) as stream:
        # The size is known only after unpacking, so a first pass keeps nothing.
        size = stream.seek(limits.MAX_UNPACKED_BYTES + 1)
        if size > limits.MAX_UNPACKED_BYTES:
            raise DataError(f"The file unpacks to over the limit of {size >> 20:,} MB. Use fewer rows or columns.")
        stream.seek(0)
        return _read(stream, size)


def _from_zip(data: bytes, options: ReadOptions) -> Member:
    archive = zipfile.ZipFile(io.BytesIO(data))
    sizes = {entry.filename: entry.file_size for entry in archive.infolist() if entry.file_size}
    names = [name for name in sizes if not _BESIDE.search(name)]
    if not names or "[Content_Types].xml" in names:
        raise DataError(f"The file is not a table: it is a document, or a zip archive that holds none. {SAVE_AS}")
    name, wanted = max(names, key=sizes.__getitem__), options.sheet
    if wanted is not None and len(names) > 1:
        if not (found := names[wanted : wanted + 1] if isinstance(wanted, int) else [*{wanted} & {*names}]):
            raise DataError(f"The archive has no {shown(wanted)}. Choose from {quoted(names, most=20)}.")
        name, options = found[0], replace(options, sheet=None)
    catalogs = (_read(archive.open(other), size) for other, size in sizes.items() if other.endswith(".sas7bcat"))
    return Member(_read(archive.open(name), sizes[name]), options, name, names, next(catalogs, None))


def _read(stream: IO[bytes], size: int) -> bytes:
    limits.check_unpacked(size)
    limits.expect_memory(size)
    return stream.read(size)
