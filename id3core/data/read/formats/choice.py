"""Which format a file has. The content decides, because extensions are often wrong.

A format's library is imported only when a file needs it.
"""

import codecs
import io
import re
from dataclasses import replace
from typing import BinaryIO

from id3core import limits
from id3core.data.read.encoding import decode
from id3core.data.read.formats.archives import is_archive, unpacked
from id3core.data.read.formats.arff import is_arff, read_arff
from id3core.data.read.formats.delimited import read_delimited
from id3core.data.read.formats.records import is_json, read_records
from id3core.data.read.formats.statistics import program_of, read_statistics
from id3core.data.read.formats.streaming import sample_delimited
from id3core.data.read.grid import Grid
from id3core.data.read.options import ReadOptions
from id3core.data.read.source import SAVE_AS, load, top_of
from id3core.data.schema import Schema
from id3core.errors import DataError

_NOT_TABLES = {
    "a PDF document": rb"%PDF-",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "an archive that must be unpacked first": rb"7z\xbc\xaf|Rar!\x1a|(?s:.{257})ustar[\0 ]",
    "a web page or XML": rb"(?i)\s*<(!doctype|html|\?xml|table)\b",
    "a rich text document": rb"\{\\rtf",
}
_WORKBOOK_STARTS = (b"\xd0\xcf\x11\xe0", b"PK\x03\x04")


def parse(file: BinaryIO, options: ReadOptions, expected: Schema | None) -> Grid:
    """Delimited text is sampled as it is read from the `file`. Anything else is loaded first."""
    if not is_archive(file):
        if options.sample_rows and _is_delimited(top_of(file)):
            return sample_delimited(file, options, expected)
        return _parse_one(load(file), options, expected, None)
    with unpacked(file, options) as member:
        if options.sample_rows and _is_delimited(top_of(member.file)):
            return member.described(sample_delimited(member.file, member.options, expected))
        data = member.whole()
    if is_archive(io.BytesIO(data)):
        raise DataError("The file is not a table: it is an archive inside an archive. Unpack it first.")
    return member.described(_parse_one(data, member.options, expected, member.catalog))


def _is_delimited(top: bytes) -> bool:
    is_binary = top.startswith((*_WORKBOOK_STARTS, b"PAR1")) or program_of(top) or is_archive(io.BytesIO(top))
    text = top.removeprefix(codecs.BOM_UTF8)
    return not (is_binary or _other_content(top) or is_json(top) or is_arff(text))


def _other_content(data: bytes) -> str | None:
    start = data[:1000].removeprefix(codecs.BOM_UTF8)
    return next((what for what, sign in _NOT_TABLES.items() if re.match(sign, start)), None)


def _parse_one(data: bytes, options: ReadOptions, expected: Schema | None, catalog: bytes | None) -> Grid:
    if data.startswith(_WORKBOOK_STARTS):
        from id3core.data.read.formats.workbook import read_workbook

        return read_workbook(data, options, expected)
    if data.startswith(b"PAR1") and (data.endswith(b"PAR1") or b"\0" in data[:100]):
        from id3core.data.read.formats.parquet import read_parquet

        return read_parquet(data, options, expected)
    if program_of(data):
        return read_statistics(data, options, expected, catalog)
    if what := _other_content(data):
        raise DataError(f"The file is not a table: line 1 shows that it is {what}. {SAVE_AS}")
    if is_json(data):
        return read_records(data, options, expected)
    limits.check_text(data, options.max_rows or options.sample_rows)
    text = decode(data, options.encoding, dict(expected.options).get("encoding") if expected else None)
    data, options = text.data, replace(options, encoding=text.encoding)
    grid = read_arff(data, options) if is_arff(data) else read_delimited(data, options, expected)
    return replace(grid, questions=text.questions, losses=text.losses)
