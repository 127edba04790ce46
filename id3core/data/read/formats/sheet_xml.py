"""What an xlsx or ods file's XML tells of each sheet before it is loaded: how far it spans, and what is not shown."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from functools import reduce
from itertools import islice
from xml.etree import ElementTree

from id3core import limits
from id3core.errors import DataError

_BYTES_PER_CELL = 32  # A sheet is loaded as one rectangle, so its empty cells take memory too.
_CELLS_ALWAYS_READ = 2**23
_PERCENT_FORMATS: dict[str | None, str] = {"9": "0%", "10": "0.00%"}  # the built-in ones
_SIGNS = {
    "hidden rows, which were read like the others": rb'<row [^>]*hidden="[1t]|-row [^>]*visibility="[cf]',
    "hidden columns, which were read like the others": rb'<col [^>]*hidden="[1t]|-column [^>]*visibility="[cf]',
    "formulas with no stored value, which are missing until a spreadsheet program saves the file": (
        rb'(?<!"str")><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>|</c>)|-cell (?![^>]*value-type)[^>]*:formula=[^>]*/>'
    ),
}


def survey(data: bytes) -> list[list[str]]:
    """The notes on each sheet, in the workbook's order. Refuses a sheet whose rectangle is vast and nearly empty."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    notes: list[list[str]] = []
    limits.check_unpacked(size := sum(part.file_size for part in archive.infolist()))
    limits.expect_memory(3 * size)
    is_ods, n_cells = "content.xml" in archive.namelist(), 0
    for xml in archive.read("content.xml").split(b"<table:table ")[1:] if is_ods else _xlsx_sheets(archive):
        height, width = _ods_span(xml) if is_ods else _xlsx_span(xml)
        n_cells = height * width + n_cells * is_ods  # All the sheets of an ods file are loaded at once.
        if n_cells > min(max(_CELLS_ALWAYS_READ, size), limits.MAX_UNPACKED_BYTES // _BYTES_PER_CELL):
            raise DataError(
                f"Sheet {len(notes) + 1} has cells as far as row {height:,} and column {width:,}, which is past the "
                "limit on size. Delete any stray cells far from the table, or save the table as CSV."
            )
        limits.expect_memory(n_cells * (_BYTES_PER_CELL + 16))
        might = is_ods or b'hidden="' in xml or b"</f>" in xml  # far quicker than the search itself
        notes.append([f"The sheet has {what}." for what, sign in _SIGNS.items() if might and re.search(sign, xml)])
    return notes


def _xlsx_sheets(archive: zipfile.ZipFile) -> Iterator[bytes]:
    if "xl/workbook.xml" in archive.namelist():  # xlsb has none
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        paths = {link.get("Id"): "xl/" + link.get("Target", "").removeprefix("/xl/") for link in links}
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
            path = next((paths.get(value) for name, value in sheet.items() if name.endswith("}id")), None)
            yield archive.read(path) if path in archive.namelist() else b""


def _xlsx_span(xml: bytes) -> tuple[int, int]:
    """A cell that is only formatted closes its own tag, and does not count. A sheet's stated size may be wrong."""
    last = re.match(rb'(?s).* r="[A-Z]+(\d+)"[^>]*+(?<!/)>', xml)
    height = int(last[1]) if last else 0
    # Passing over the columns A to Z is quicker, and is safe unless the sheet is very tall.
    name = rb"[A-Z]+" if 26 * height > _CELLS_ALWAYS_READ else rb"[A-Z][A-Z]+"
    names = set(re.findall(rb' r="(%s)\d+"[^>]*+(?<!/)>' % name, xml))
    return height, max(map(_column_number, names), default=1)


def _ods_span(xml: bytes) -> tuple[int, int]:
    """Equal rows or cells are written once, with a count. Those after the last value do not count."""

    def n_before_last_value(text: bytes, tag: bytes, repeats: bytes) -> int:
        text = text[: text.find(b">", last) if (last := text.rfind(b"value-type=")) >= 0 else 0]
        return len(re.findall(tag, text)) + sum(int(n) - 1 for n in re.findall(repeats + rb'-repeated="(\d+)', text))

    rows = xml.split(b"<table:table-row")[1:]
    widths = (n_before_last_value(row, rb"<table:(?:covered-)?table-cell", b"columns") for row in rows)
    return n_before_last_value(xml, rb"<table:table-row[ >]", b"rows"), max(widths, default=0)


def percent_columns(data: bytes, sheet: int) -> set[int]:
    """The columns of an xlsx sheet, from 0, whose first numbers are mostly shown as percentages."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    if "xl/styles.xml" not in archive.namelist():
        return set()
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    codes = _PERCENT_FORMATS | {
        one.get("numFmtId"): one.get("formatCode", "") for one in styles.iterfind("*/{*}numFmt")
    }
    # A sign in quotes is only a label, and does not multiply the number by 100.
    signs = (re.sub(r'"[^"]*"|\\.', "", codes.get(one.get("numFmtId"), "")) for one in styles.iterfind("{*}cellXfs/*"))
    percent_styles = {b"%d" % at for at, code in enumerate(signs) if "%" in code}
    votes: Counter[bytes] = Counter()
    xml = next(islice(_xlsx_sheets(archive), sheet, None), b"")
    for letters, attributes in re.findall(rb'<c r="([A-Z]+)\d+"([^>]*+)(?<!/)>', xml[: 1 << 20]):
        if not re.search(rb' t="[^n]', attributes):
            style = re.search(rb' s="(\d+)"', attributes)
            votes[letters] += 1 if style and style[1] in percent_styles else -1
    return {_column_number(letters) - 1 for letters, lead in votes.items() if lead > 0}


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: number * 26 + letter - 64, letters, 0)


def ods_merged_cells(data: bytes, sheet: int) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    """The first and the last (row, column) of each merged range in an ods sheet, which calamine does not give."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    if "content.xml" not in archive.namelist():
        return []
    xml = archive.read("content.xml").split(b"<table:table ")[sheet + 1]
    if b"-spanned=" not in xml:
        return []
    merged, row = [], 0
    for row_xml in re.split(rb"<table:table-row(?=[ />])", xml)[1:]:
        column = 0
        for cell in re.findall(rb"<table:(?:covered-)?table-cell[^>]*", row_xml):
            height, width = _number_of(b"rows-spanned", cell), _number_of(b"columns-spanned", cell)
            if height * width > 1:
                merged.append(((row, column), (row + height - 1, column + width - 1)))
            column += _number_of(b"columns-repeated", cell)
        row += _number_of(b"rows-repeated", row_xml.partition(b">")[0])
    return merged


def _number_of(what: bytes, tag: bytes) -> int:
    found = re.search(rb'number-%s="(\d+)' % what, tag)
    return int(found[1]) if found else 1
