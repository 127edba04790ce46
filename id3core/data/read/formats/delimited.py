"""CSV and its relatives. The csv module takes the files that are not `regular`, and names the line of a fault."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Self

import numpy as np
import pyarrow as pa

from id3core import limits
from id3core.data.read.formats.dialect import Dialect, guess_dialect
from id3core.data.read.formats.regular import parse_regular
from id3core.data.read.grid import Column, Grid, Row, name_rows, shown, texts
from id3core.data.read.layout.header import is_word
from id3core.data.read.layout.tidy import rows_equal_to
from id3core.data.read.layout.top import Layout, find_layout, is_blank, is_comment, is_remark, is_rule, sample_size
from id3core.data.read.options import DELIMITER_NAMES, ReadOptions
from id3core.data.read.values.numbers import looks_like_number
from id3core.data.schema import Schema
from id3core.errors import DataError
from id3core.wording import count

_LONE_RETURN = re.compile(rb"\r[^\n]")
_BATCH_CELLS = 200_000


def read_delimited(data: bytes, options: ReadOptions, expected: Schema | None) -> Grid:
    """`data` is UTF-8."""
    data = with_plain_line_ends(data)
    if data.endswith((b"\n\n", b"\n\r\n", b"\x1a")):
        data = data.rstrip(b"\r\n\x1a")
    parser, data = Parser.starting(data, options, expected)
    grid = parser.parse(data, _offset(data, parser.line - 1))
    grid.notes += parser.notes()
    return grid


def with_plain_line_ends(data: bytes) -> bytes:
    if _LONE_RETURN.search(data, 0, 1 << 20):
        return data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data


class OpenQuote(DataError):
    """A quoted cell goes on to the end of the text."""


@dataclass
class Parser:
    """Parses the rows of one file, whole or a piece at a time."""

    dialect: Dialect
    layout: Layout
    few_values: list[bool]  # for each column, whether its first cells repeat
    line: int  # the number of the next line, as a text editor shows it
    row: int  # and of the next row, as a spreadsheet shows it
    skipped: list[int] = field(default_factory=list)

    @classmethod
    def starting(cls, data: bytes, options: ReadOptions, expected: Schema | None) -> tuple[Self, bytes]:
        """From the top of a file, with that text as the dialect has prepared it."""
        declared = re.match(rb'(?i)"?sep=(.)"?[,;\t]*\r?\n', data)
        skipped = options.skip_rows or int(bool(declared))
        delimiter = options.delimiter or (declared[1].decode() if declared else None)
        dialect = guess_dialect(_first_lines(data, skipped), delimiter)
        data = dialect.prepared(data)

        head = _head(_records(data, dialect, _offset(data, skipped), skipped + 1, padded=True))
        layout = find_layout([row for _, row in head], options, expected, skipped)
        first_line = head[layout.body][0] if layout.body < len(head) else data.count(b"\n") + 2
        first = [row for _, row in head[layout.body :] if len(row) == layout.width]
        few = [len(set(cells)) < len(first) / 4 for cells in zip(*first, strict=True)] or [False] * layout.width
        return cls(dialect, layout, few, first_line, first_line), data

    def parse(self, data: bytes, start: int) -> Grid:
        """The rows from byte `start` of prepared text. The csv module takes over where Arrow stops."""
        layout, dialect, max_rows = self.layout, self.dialect, self.layout.options.max_rows
        end = _offset(data, self.line - 1 + max_rows) if max_rows else len(data)
        quick, n_lines, stop = parse_regular(data, start, end, dialect, self.few_values)
        n_quick = len(quick[0]) if quick else 0
        # Arrow's rows may include empty ones, which do not count.
        n_filled = n_quick - len(rows_equal_to(quick, [""] * len(quick), n_quick)) if max_rows else 0

        padded = data.find(f" {dialect.quote}".encode(), stop) >= 0
        records = _records(data, dialect, stop, self.line + n_lines, padded)
        skipped: list[int] = []
        evened = _evened(records, layout, self.row + n_quick, skipped)
        columns, rows = collect(islice(evened, max_rows - n_filled if max_rows else None), layout.width)
        for at, column in enumerate(quick):
            rest = columns[at].cast(column.type).chunks if len(rows) else []
            columns[at] = pa.chunked_array(column.chunks + rest) if rest else column
        rows = np.concatenate([np.arange(self.row, self.row + n_quick), rows])
        self.row += len(rows) + len(skipped)
        self.skipped += skipped

        name = DELIMITER_NAMES.get(dialect.delimiter, shown(dialect.delimiter))
        options = replace(layout.options, delimiter=dialect.delimiter)
        return Grid(layout.header, columns, rows, options, f"{str(options.encoding).upper()} text separated by {name}")

    def parse_piece(self, piece: bytes, is_first: bool) -> Grid:
        """The next whole lines of the file."""
        data = self.dialect.prepared(piece)
        grid = self.parse(data, _offset(data, self.line - 1) if is_first else 0)
        self.line = piece.count(b"\n") + (1 if is_first else self.line)
        return grid

    def notes(self) -> list[str]:
        skipped = [f"Skipped empty rows and remarks ({name_rows(self.skipped)})."] if self.skipped else []
        return self.layout.notes + skipped


def _offset(data: bytes, n_lines: int) -> int:
    file = io.BytesIO(data)
    return sum(len(line) for line in islice(file, n_lines))


def _first_lines(data: bytes, skipped: int) -> bytes:
    """Up to 300 whole lines, and fewer where they are long."""
    file = io.BytesIO(data)
    file.seek(_offset(data, skipped))
    first = file.readline()
    limits.check_shape(1, 1 + max(first.count(mark) for mark in (b",", b";", b"\t")) * (b'"' not in first))
    return b"".join([first, *islice(file, 10), *file.readlines(30_000)[:290]])


def _records(data: bytes, dialect: Dialect, start: int, number: int, padded: bool) -> Iterator[tuple[int, Row]]:
    """Each record from byte `start`, which begins line `number`, with the number of its own first line."""
    file = io.BytesIO(data)
    file.seek(start)
    held: list[str] = []

    def lines() -> Iterator[str]:
        length = 0
        for line in io.TextIOWrapper(file, "utf-8", newline=""):
            limits.check_cell(length := length + len(line) if held else 0)
            held.append(line)
            yield line
        held.append("")  # so that a quote left open on the last line also shows as a record of several lines

    mark, quote = re.escape(dialect.mark), dialect.quote
    cell = dialect.cell_pattern(padding=" *")
    sound = re.compile(f"{cell}(?:{mark}{cell})*[\r\n]*")
    for row in dialect.reader(lines(), padded):
        if len(held) > 1 and not sound.fullmatch("".join(held)):
            raise OpenQuote(
                f"Line {number:,} opens a quote ({quote}) that is never closed: {shown(held[0])}. Close or remove it."
            )
        yield number, row
        number += len(held)
        held.clear()


def _head(records: Iterator[tuple[int, Row]]) -> list[tuple[int, Row]]:
    head: list[tuple[int, Row]] = []
    widest = 1
    for record in records:
        head.append(record)
        widest = max(widest, len(record[1]))
        if len(head) >= sample_size(widest):
            break
    return head


def _evened(
    records: Iterable[tuple[int, Row]], layout: Layout, first_row: int, skipped: list[int]
) -> Iterator[tuple[int, Row]]:
    """Every row at the table's width. Comments and closing remarks go to `skipped`; any other ragged row is a fault.

    Rows are numbered as a spreadsheet shows them, and faults by their line, as a text editor shows it.
    """
    width = layout.width
    remarks: list[tuple[int, Row]] = []
    for number, (line, row) in enumerate(records, first_row):
        if is_blank(row):
            skipped.append(number)
            continue
        if len(row) != width:
            if is_comment(row[0]) or (len(row) == 1 and is_rule(row)):
                skipped.append(number)
                continue
            set_apart = bool(remarks) or (skipped[-1:] == [number - 1] and is_word(row[0]))
            if len(row) < min(layout.least_width, (width + 3) // 2) and (set_apart or is_remark(row[0])):
                remarks.append((line, row))
                skipped.append(number)
                continue
            if len(row) < layout.least_width or not is_blank(row[width:]):
                raise ragged(*(remarks or [(line, row)])[0], layout.least_width)
            row = (row + [""] * width)[:width]
        if remarks:
            raise ragged(*remarks[0], layout.least_width)
        yield number, row


def unwrapped(grid: Grid, options: ReadOptions, expected: Schema | None) -> Grid:
    """Split a lone column of delimited text, as a spreadsheet leaves a file that it opened with the wrong delimiter."""
    lines = (grid.header or []) + texts(grid.columns[0][:50]) if len(grid.columns) == 1 else []
    if (
        len(lines) < 2
        or any(map(looks_like_number, lines))
        or not any(all(mark in line for line in lines) for mark in ",;\t")
    ):
        return grid
    above = grid.options.skip_rows or 0
    text = "\n" * above + "\n".join((grid.header or []) + texts(grid.columns[0]))
    inner = read_delimited(text.encode(), options, expected)
    notes = [*grid.notes, "Each row was one cell of delimited text, so it was split into columns."]
    options = replace(grid.options, delimiter=None, header=inner.options.header)
    return replace(grid, header=inner.header, columns=inner.columns, rows=inner.rows, options=options, notes=notes)


def ragged(line: int, row: Row, width: int) -> DataError:
    remedy = "Put quotes around any value that holds the delimiter" if len(row) > width else "Add the lacking cells"
    return DataError(
        f"Line {line:,} has {count(len(row), 'cell')}, but the table has {count(width, 'column')}: "
        f"{shown(', '.join(row))}. {remedy}, or remove the line."
    )


def collect(records: Iterable[tuple[int, Row]], width: int) -> tuple[list[Column], np.ndarray]:
    """Columns and row numbers from rows of equal width, holding only a batch as Python strings at a time."""
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    numbers: list[int] = []
    records = iter(records)
    while batch := list(islice(records, max(200, _BATCH_CELLS // width))):
        numbers += [number for number, _ in batch]
        limits.check_shape(len(numbers), width)
        for column, cells in zip(chunks, zip(*(row for _, row in batch), strict=True), strict=True):
            column.append(pa.array(cells, pa.string()))
    return [pa.chunked_array(column, pa.string()) for column in chunks], np.array(numbers, int)
