"""Parquet files."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from id3core import limits
from id3core.data.read.formats.typed import note_nested, simplified
from id3core.data.read.grid import Column, Grid, quoted
from id3core.data.read.options import ReadOptions
from id3core.data.read.sampling import PIECE_BYTES, sample_of
from id3core.data.schema import Field, Schema
from id3core.errors import DataError

_MOST_CONSTANT_CELLS = 2**24


def read_parquet(data: bytes, options: ReadOptions, expected: Schema | None) -> Grid:
    try:
        metadata = pq.read_metadata(pa.BufferReader(data))
        n_rows = min(metadata.num_rows, options.max_rows or options.sample_rows or metadata.num_rows)
        limits.check_shape(n_rows, metadata.num_columns)
        stored = sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups))
        if options.sample_rows:
            limits.check_sampled(max(stored, metadata.num_rows * metadata.num_columns * 4))
        limits.check_unpacked(max(0 if options.sample_rows else stored, n_rows * metadata.num_columns * 4))
        schema = metadata.schema.to_arrow_schema()
        nested = [field.name for field in schema if pa.types.is_nested(_stored_type(field))]
        constant = _vast_constants(metadata, n_rows, expected)
        usable = [field for field in schema if field.name not in constant and field.name not in nested]
        limits.expect_memory(2 * max(stored * n_rows // max(metadata.num_rows, 1), n_rows * len(usable) * 8), n_rows)
        usable.sort(key=lambda field: field.name != "__index_level_0__")  # pandas stores its row numbers last
        # Text stays a dictionary: a long value repeated a million times is small only in that form.
        file = pq.ParquetFile(pa.BufferReader(data), read_dictionary=[field.name for field in usable])
        names = [field.name for field in usable]
        table, rows = _rows(file, names, n_rows, options)
        columns = list(map(simplified, _with_periods_as_dates(table, schema)))
    except DataError:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise DataError(f"The Parquet file is damaged or cut short ({error}). Save or download it again.") from None
    fields = tuple(Field(field.name, "category" if pa.types.is_dictionary(field.type) else None) for field in usable)
    options = replace(options, header=True)
    grid = Grid(table.column_names, columns, rows, options, "a Parquet file", schema=Schema(fields))
    grid.n_file_rows = metadata.num_rows if options.sample_rows else None
    grid.notes += note_nested(nested)
    if constant:
        grid.notes.append(f"Skipped columns that hold one value throughout: {quoted(constant)}.")
    return grid


def _stored_type(field: pa.Field) -> pa.DataType:
    """Other libraries' types, such as pandas' intervals, are stored as Arrow's own."""
    return getattr(field.type, "storage_type", field.type)


def _with_periods_as_dates(table: pa.Table, schema: pa.Schema) -> Iterator[Column]:
    """pandas stores a month or a quarter as a count from 1970. It becomes its first day."""
    described = (schema.pandas_metadata or {}).get("columns", ())
    pandas_types = {column.get("field_name"): str(column.get("numpy_type")) for column in described}
    for name, column in zip(table.column_names, table.columns, strict=True):
        if period := re.fullmatch(r"period\[(.+)\]", pandas_types.get(name, "")):
            counts = column.cast(pa.int64()).fill_null(pd.NaT.value).to_numpy()
            column = pa.chunked_array([pa.array(pd.PeriodIndex.from_ordinals(counts, freq=period[1]).start_time)])
        yield column


def _vast_constants(metadata: pq.FileMetaData, n_rows: int, expected: Schema | None) -> dict[str, None]:
    """The columns of one value, if they are many. They take no room in the file, and no tree can use them."""
    wanted, constant = {field.name for field in expected.fields} if expected else (), []
    for at in range(metadata.num_columns if n_rows * metadata.num_columns > _MOST_CONSTANT_CELLS else 0):
        parts = [metadata.row_group(group).column(at).statistics for group in range(metadata.num_row_groups)]
        full = all(part and part.has_min_max and not part.null_count for part in parts)
        if full and len({end for part in parts for end in (part.min, part.max)}) == 1:
            constant.append(metadata.schema.column(at).path)
    constant = [name for name in constant if name not in wanted]
    if len(constant) == metadata.num_columns:
        raise DataError("Every column of the file holds one value throughout, so there is nothing to learn from it.")
    return dict.fromkeys(constant if len(constant) * n_rows > _MOST_CONSTANT_CELLS else ())


def _rows(file: pq.ParquetFile, names: list[str], n_rows: int, options: ReadOptions) -> tuple[pa.Table, np.ndarray]:
    """The rows that are asked for, and their numbers."""
    if n_rows == file.metadata.num_rows:
        return file.read(names), np.arange(1, n_rows + 1)
    if options.max_rows:
        return _first_rows(file, names, n_rows), np.arange(1, n_rows + 1)
    batches = file.iter_batches(max(PIECE_BYTES // (8 * len(names) + 8), 100), columns=names)
    return sample_of((pa.Table.from_batches([batch]) for batch in batches), options).drawn()


def _first_rows(file: pq.ParquetFile, names: list[str], n_rows: int) -> pa.Table:
    batches, seen = [], 0
    for batch in file.iter_batches(columns=names):
        batches.append(batch)
        if (seen := seen + len(batch)) >= n_rows:
            break
    return pa.Table.from_batches(batches)[:n_rows]
