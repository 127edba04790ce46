"""Reading a file from start to finish."""

import io
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from id3core import limits
from id3core.data.frames import attach, attached, schema_like
from id3core.data.read.encoding import decode
from id3core.data.read.formats.choice import parse
from id3core.data.read.formats.delimited import unwrapped
from id3core.data.read.formats.names import parse_names
from id3core.data.read.grid import Grid, as_text, quoted
from id3core.data.read.layout.header import clear_names
from id3core.data.read.layout.naming import declared_target, fields_like, own_fields, with_kinds
from id3core.data.read.layout.tidy import drop_empty_columns, drop_other_rows, has_row_numbers
from id3core.data.read.options import ReadOptions
from id3core.data.read.questions import Question
from id3core.data.read.sampling import Sample
from id3core.data.read.source import Source, load, opened
from id3core.data.read.values.convert import Converter
from id3core.data.schema import Schema
from id3core.errors import DataError, DataWarning
from id3core.wording import count

_MANY_COLUMNS, _MOST_CELLS_COPIED = 200, 10_000_000
_CARRIED = ("encoding", "delimiter", "decimal", "day_first", "missing")  # what a second file starts from


@dataclass(frozen=True, eq=False)
class Reading:
    """A table, and an account of how it was read. Rows in the notes are numbered as in the file."""

    table: pd.DataFrame
    summary: str
    notes: list[str]
    options: ReadOptions  # with every guess filled in
    sheets: list[str]
    ambiguous_dates: list[str]  # columns left as text until `day_first` is set
    questions: list[Question]
    losses: list[str]  # the notes about values that became missing; `read_table` warns of each
    rows: np.ndarray = field(repr=False)  # each row's number in the file, from 1
    _cells: Callable[[], pd.DataFrame] = field(repr=False)
    n_file_rows: int | None = None  # how many rows a sample was drawn from

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A table from another process parses its schema now, so that every copy of it shares the result."""
        vars(self).update(state)
        attached(self.table)

    def cells(self) -> pd.DataFrame:
        """The same rows as the file's own unchanged text, under its own names and with any row-number column."""
        return self._cells()

    def lined_up(self, answers: pd.DataFrame) -> pd.DataFrame:
        """A frame that has the table's rows, with an empty row wherever one was skipped, to paste beside the file."""
        # Some formats have no empty rows, and a sample would be little else.
        if self.options.skip_rows is None or len(self.rows) < (self.n_file_rows or 0):
            return answers
        in_file = np.arange(self.options.skip_rows + 1 + bool(self.options.header), self.rows[-1] + 1)
        if len(in_file) == len(answers):
            return answers
        with_gaps = answers.convert_dtypes()  # or whole numbers would become floats
        return with_gaps.set_axis(self.rows).reindex(in_file).reset_index(drop=True)


def read_table(source: Source, names: Source | None = None, like: Any = None, **options: Any) -> pd.DataFrame:
    """The table in a file of any format that `read` knows. Arguments are those of `read`."""
    reading = read(source, names, like, **options)
    for question in reading.questions:
        if question.required:
            raise DataError(question.message())
    for message in [*reading.losses, *map(Question.message, reading.questions)]:
        warnings.warn(message, DataWarning, stacklevel=2)
    return reading.table


def read(source: Source, names: Source | None = None, like: Any = None, **options: Any) -> Reading:
    """Read a path or binary file, and say how.

    `names` is a file that names the columns. `like` is the training table or a model, when this is a second file to
    test or score. `options` are the fields of `ReadOptions`.
    """
    asked = ReadOptions.given(options)
    training = None if like is None else like if isinstance(like, Schema) else schema_like(like)
    declared = None if names is None else parse_names(decode(load(names)).data.decode())
    load_grid = _grid_loader(source, asked, declared or training)
    grid = load_grid()
    if names is not None and declared is None:
        grid.notes.append("The names file is prose, not a list of columns, so it was not used.")

    if has_row_numbers(grid):
        grid.keep_columns(range(1, len(grid.columns)))
    declared = grid.schema or declared
    own = own_fields(grid, declared)
    fields = fields_like(grid, own, training, named=bool(grid.header or declared)) if training else own
    if lacking := sorted(asked.own_options.keys() - {one.name for one in fields}):
        grid.notes.append(f"The options for {quoted(lacking)} were not used, as the file has no such column.")
    converter = Converter(grid, training or Schema(()))
    columns = converter.convert(with_kinds(fields, dict(asked.kinds or ()), may_lack=training is not None))
    # Copying joins the numbers into one block. pandas takes time for each block at every step.
    is_wide_and_short = len(columns) > _MANY_COLUMNS and len(columns) * len(grid.rows) < _MOST_CELLS_COPIED
    table = pd.DataFrame({rule.name: values for rule, values in columns}, copy=is_wide_and_short)

    # Only the values that this file declares are declared, not those that the training table knows.
    rules = [rule for rule, _ in columns]
    if training:
        rules = [replace(rule, values=first.values) for rule, first in zip(rules, own, strict=True)]
    target = training.target if training else declared_target(own, declared)
    answers = tuple((name, value) for name in _CARRIED if (value := getattr(grid.options, name)) is not None)
    attach(table, Schema(tuple(rules), target if target in table else None, options=answers))
    changes = [f"{change} in {quoted(names)}." for change, names in grid.changes.items()]
    return Reading(
        table,
        _summary(table, grid),
        grid.notes + grid.losses + changes,
        grid.options,
        grid.sheets,
        converter.ambiguous_dates,
        grid.questions,
        grid.losses,
        grid.rows,
        partial(_cells, load_grid, list(table.columns)),
        grid.n_file_rows,
    )


def _grid_loader(source: Source, options: ReadOptions, expected: Schema | None) -> Callable[[], Grid]:
    """What gives the file's cells each time that it is called. It holds the file's bytes, or else only the sample."""
    if not options.sample_rows:
        return partial(_grid, io.BytesIO(load(source)), options, expected)
    with opened(source) as file:
        return _grid(file if file.seekable() else io.BytesIO(load(file)), options, expected).copy


def _grid(file: BinaryIO, options: ReadOptions, expected: Schema | None) -> Grid:
    grid = parse(file, options, expected)
    is_sampled = grid.n_file_rows is not None
    if grid.schema is None and options.delimiter is None and not is_sampled:
        grid = unwrapped(grid, options, expected)
    if len(grid.rows) and grid.columns and grid.schema is None:
        if not is_sampled:
            drop_other_rows(grid)
        grid.keep_first_rows(options.max_rows)
        drop_empty_columns(grid, len(expected.fields) - (expected.target is not None) if expected else None)
    if options.sample_rows and grid.columns and not is_sampled:
        sample = Sample(options)
        sample.offer(grid.as_table(), grid.rows)
        table, rows = sample.drawn()
        grid = replace(grid, columns=table.columns, rows=rows, n_file_rows=sample.n_seen)
    if not len(grid.rows) or not grid.columns:
        raise DataError("The file has column names but no rows of data. Add rows, or say that it has no header.")
    limits.check_shape(len(grid.rows), len(grid.columns))
    return grid


def _summary(table: pd.DataFrame, grid: Grid) -> str:
    options, rows = grid.options, count(len(table), "row")
    if len(table) == options.max_rows:
        rows = f"the first {rows}"
    elif len(table) < (grid.n_file_rows or 0):
        rows = f"a random sample of {len(table):,} of the {grid.n_file_rows:,} rows"
    size = f"{rows} and {count(table.shape[1], 'column')}"
    header = ""
    if options.skip_rows is not None:
        header = f", with the header on row {options.skip_rows + 1:,}" if options.header else ", with no header"
    decimal = " and decimal commas" if options.decimal == "," else ""
    return f"Read {size} from {grid.description}{header}{decimal}."


def _cells(load_grid: Callable[[], Grid], names: list[str]) -> pd.DataFrame:
    """Parses the file again, because holding its text beside the table would take several times the memory."""
    grid = load_grid()
    if grid.header:
        names = grid.header if len(set(grid.header)) == len(grid.header) else clear_names(grid.header, [])
    return pd.DataFrame({name: as_text(cells).to_pandas() for name, cells in zip(names, grid.columns, strict=True)})
