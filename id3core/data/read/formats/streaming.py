"""A random sample of delimited text, read from its file a piece at a time."""

import io
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import IO

import pyarrow as pa

from id3core import limits
from id3core.data.read import sampling
from id3core.data.read.encoding import UNREADABLE, decode, unreadable_note
from id3core.data.read.formats.delimited import OpenQuote, Parser, unwrapped, with_plain_line_ends
from id3core.data.read.grid import Grid, as_text
from id3core.data.read.layout.tidy import drop_other_rows
from id3core.data.read.options import ReadOptions
from id3core.data.schema import Schema

_MOST_NOTES = 5


def sample_delimited(file: IO[bytes], options: ReadOptions, expected: Schema | None) -> Grid:
    known = dict(expected.options).get("encoding") if expected else None
    text = decode(_telling_bytes(file), options.encoding, known)
    options = replace(options, encoding=text.encoding)
    losses: list[str] = []
    notes: list[str] = []
    sample = sampling.Sample(options)
    for parser, grid in _parsed(_blocks(file, text.encoding, losses), options, expected):  # noqa: B007
        if len(grid.rows):
            drop_other_rows(grid, is_whole=False)
        notes += grid.notes
        losses += grid.losses
        grid.columns = list(map(as_text, grid.columns))
        sample.offer(grid.as_table(), grid.rows)
        if grid.has_workings:
            losses.insert(0, f"The table ends at row {grid.rows[-1]:,}, and no row after that was drawn.")
            break
    table, rows = sample.drawn()
    grid = replace(grid, columns=table.columns, rows=rows, notes=parser.notes() + notes[:_MOST_NOTES])
    if options.delimiter is None:
        grid = replace(unwrapped(grid, options, expected), rows=rows)
    return replace(grid, n_file_rows=sample.n_seen, questions=text.questions, losses=losses[:_MOST_NOTES])


def _telling_bytes(file: IO[bytes]) -> bytes:
    """The first whole lines that show the encoding, by holding more than ASCII."""
    file.seek(0)
    while block := file.read(sampling.PIECE_BYTES):
        if b"\0" in block[:1000]:  # UTF-16, whose lines do not end on the byte of a line feed
            return block
        block += file.readline(limits.MAX_LINE_BYTES)
        if not block.isascii():
            return block
        limits.check_sampled(file.tell())
    return b"ascii"


def _blocks(file: IO[bytes], encoding: str, losses: list[str]) -> Iterator[bytes]:
    """Whole lines as UTF-8. `losses` gains a note for each block with bytes that are no letters."""
    file.seek(0)
    text = io.TextIOWrapper(file, encoding, "replace", newline="")
    n_lines = 0
    try:
        for letters in iter(partial(text.read, sampling.PIECE_BYTES), ""):
            line_end = text.readline(limits.MAX_LINE_BYTES + 1)
            limits.check_cell(len(line_end))
            limits.check_sampled(file.tell())
            block = with_plain_line_ends((letters + line_end).removeprefix("\ufeff").encode()).rstrip(b"\x1a")
            if (at := block.find(UNREADABLE.encode())) >= 0:
                losses.append(unreadable_note(n_lines + block.count(b"\n", 0, at) + 1, encoding))
            n_lines += block.count(b"\n")
            yield block
    finally:
        if not file.closed:
            text.detach()  # or it would close the caller's file


def _parsed(blocks: Iterator[bytes], options: ReadOptions, expected: Schema | None) -> Iterator[tuple[Parser, Grid]]:
    """A block that ends inside a quoted cell gives its last row to the next block."""
    parser, text = _started(blocks, options, expected)
    is_first = True
    for block in blocks:
        for end in _likely_ends(text, parser.dialect.quote.encode()):
            try:
                grid = parser.parse_piece(text[:end], is_first)
            except OpenQuote:
                continue
            yield parser, grid
            text, is_first = text[end:], False
            break
        if len(text) > limits.MAX_LINE_BYTES:
            break  # the quote is never closed, as parsing the rest will say
        text += block
        pa.default_memory_pool().release_unused()
    yield parser, parser.parse_piece(text, is_first)


def _started(blocks: Iterator[bytes], options: ReadOptions, expected: Schema | None) -> tuple[Parser, bytes]:
    """A parser, with the text that it took to find the layout."""
    text = next(blocks, b"")
    while True:
        try:
            return Parser.starting(text, options, expected)[0], text
        except OpenQuote:
            if len(text) > limits.MAX_LINE_BYTES or not (block := next(blocks, b"")):
                raise
            text += block


def _likely_ends(text: bytes, quote: bytes) -> Iterator[int]:
    """The last line end after an even number of quotes. Then, as a cell may hold a stray one, after an odd one."""
    n_quotes = text.count(quote)
    for parity in (0, 1):
        end, n_before = len(text), n_quotes
        while end and n_before % 2 != parity:
            line = text.rfind(b"\n", 0, end - 1) + 1
            n_before -= text.count(quote, line, end)
            end = line
        if end > len(text) / 2:
            yield end
