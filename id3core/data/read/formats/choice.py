"""Which format a file has. The content decides, because extensions are often wrong.

A format's library is imported only when a file needs it.
"""

import codecs
import re
from dataclasses import replace

from id3core import limits
from id3core.data.read.encoding import decode
from id3core.data.read.formats.archives import is_archive, unpack
from id3core.data.read.formats.arff import is_arff, read_arff
from id3core.data.read.formats.delimited import read_delimited
from id3core.data.read.formats.records import is_json, read_records
from id3core.data.read.formats.statistics import program_of, read_statistics
from id3core.data.read.grid import Grid
from id3core.data.read.options import ReadOptions
from id3core.data.read.source import SAVE_AS
from id3core.data.schema import Schema
from id3core.errors import DataError

_NOT_TABLES = {
    "a PDF document": rb"%PDF-",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "an archive that must be unpacked first": rb"7z\xbc\xaf|Rar!\x1a|(?s:.{257})ustar[\0 ]",
    "a web page or XML": rb"(?i)\s*<(!doctype|html|\?xml|table)\b",
    "a rich text document": rb"\{\\rtf",
}


def parse(data: bytes, options: ReadOptions, expected: Schema | None) -> Grid:
    if is_archive(data):
        member = unpack(data, options)
        return member.described(_parse_one(member.data, member.options, expected, member.catalog))
    return _parse_one(data, options, expected, None)


def _parse_one(data: bytes, options: ReadOptions, expected: Schema | None, catalog: bytes | None) -> Grid:
    if data.startswith((b"\xd0\xcf\x11\xe0", b"PK\x03\x04")):
        from id3core.data.read.formats.workbook import read_workbook

        return read_workbook(data, options, expected)
    if data.startswith(b"PAR1") and (data.endswith(b"PAR1") or b"\0" in data[:100]):
        from id3core.data.read.formats.parquet import read_parquet

        return read_parquet(data, options, expected)
    if program_of(data):
        return read_statistics(data, options, expected, catalog)
    for what, start in _NOT_TABLES.items():
        if re.match(start, data[:1000].removeprefix(codecs.BOM_UTF8)):
            raise DataError(f"The file is not a table: line 1 shows that it is {what}. {SAVE_AS}")
    if is_json(data):
        return read_records(data, options)
    limits.check_text(data, options.max_rows)
    text = decode(data, options.encoding, dict(expected.options).get("encoding") if expected else None)
    data, options = text.data, replace(options, encoding=text.encoding)
    grid = read_arff(data, options) if is_arff(data) else read_delimited(data, options, expected)
    return replace(grid, questions=text.questions, losses=text.losses)
