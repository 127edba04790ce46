"""A file's cells before any is converted, and the helpers that every stage shares."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from id3core.data.read.options import ReadOptions
from id3core.data.read.questions import Question
from id3core.data.schema import Schema
from id3core.data.written import MARKERS
from id3core.wording import listed

Row = list[str]
Column: TypeAlias = pa.ChunkedArray

PADDING = " \t\r\n\0\x1a\xa0\u2007\u2009\u200b\u202f\u3000\ufeff"
_TRIM = pc.TrimOptions(PADDING)


@dataclass
class Grid:
    """Columns are text, except where the format stores typed values."""

    header: Row | None
    columns: list[Column]
    rows: np.ndarray  # each row's number in the file, from 1
    options: ReadOptions
    description: str
    notes: list[str] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    schema: Schema | None = None
    questions: list[Question] = field(default_factory=list)
    losses: list[str] = field(default_factory=list)  # what could not be read, of which `read_table` warns
    changes: dict[str, list[str]] = field(default_factory=dict)  # each with the columns that it was made in
    n_file_rows: int | None = None  # set once the rows are a sample
    n_beside: int = 0  # how many of the last columns stand apart from the table
    has_workings: bool = False  # whether other things followed the table

    def note_change(self, change: str, name: str) -> None:
        self.changes.setdefault(change, []).append(name)

    def note_gaps(self, markers: Iterable[str], name: str) -> None:
        for marker in sorted(markers):
            self.note_change(f"Read {shown(marker)} as missing", name)

    def drop_rows(self, positions: Sequence[int] | np.ndarray, what: str) -> None:
        if len(positions):
            self.notes.append(f"Skipped {what} ({name_rows(self.rows[positions])}).")
            keep = np.ones(len(self.rows), bool)
            keep[positions] = False
            self.rows, mask = self.rows[keep], pa.array(keep)
            for index, column in enumerate(self.columns):
                self.columns[index] = column.filter(mask)

    def as_table(self) -> pa.Table:
        return pa.table(self.columns, names=list(map(str, range(len(self.columns)))))

    def copy(self) -> "Grid":
        """One that can be changed. The cells are shared."""
        return replace(self, **{name: part.copy() for name, part in vars(self).items() if type(part) in (list, dict)})

    def keep_first_rows(self, n_rows: int | None) -> None:
        self.rows, self.columns = self.rows[:n_rows], [column[:n_rows] for column in self.columns]

    def keep_columns(self, positions: Sequence[int]) -> None:
        self.columns = [self.columns[position] for position in positions]
        if self.header is not None:
            self.header = [self.header[position] for position in positions]
        if self.schema is not None:
            self.schema = replace(self.schema, fields=tuple(self.schema.fields[position] for position in positions))


def is_marker(text: str) -> bool:
    """Whether a text, when it stands among numbers, means that the number is missing."""
    return text.lower() in MARKERS


def as_text(column: Column) -> Column:
    if column.type == pa.string() and not column.null_count:
        return column
    return column.cast(pa.string()).fill_null("")


def trimmed(column: Column) -> Column:
    return pc.utf8_trim(as_text(column), options=_TRIM)


def texts(column: Column) -> Row:
    """The cells of a short column, without padding."""
    return [text.strip(PADDING) for text in as_text(column).to_pylist()]


def flags(mask: pa.Array | Column) -> np.ndarray:
    return np.array(mask, dtype=bool)


def shown(text: object) -> str:
    text = " ".join(str(text).split())
    return f"“{text[:39]}…”" if len(text) > 40 else f"“{text}”"


def quoted(texts: Iterable[object], most: int = 5) -> str:
    return listed([shown(text) for text in texts], most=most)


def name_rows(rows: Sequence[int] | np.ndarray) -> str:
    return f"row{'' if len(rows) == 1 else 's'} {listed(list(rows), most=10)}"
