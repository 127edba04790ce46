"""Parquet files."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from id3core import limits
from id3core.data.read.grid import Column, Grid, listed, shown
from id3core.data.read.options import ReadOptions
from id3core.data.read.schema import Field, Schema
from id3core.data.read.source import check_unpacked
from id3core.errors import DataError


def read_parquet(data: bytes, options: ReadOptions) -> Grid:
    try:
        metadata = pq.read_metadata(pa.BufferReader(data))
        n_rows = min(metadata.num_rows, options.max_rows or metadata.num_rows)
        limits.check_shape(n_rows, metadata.num_columns)
        stored = sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups))
        check_unpacked(max(stored, n_rows * metadata.num_columns * 4))
        schema = metadata.schema.to_arrow_schema()
        usable = [field for field in schema if not pa.types.is_nested(field.type)]
        usable.sort(key=lambda field: field.name != "__index_level_0__")  # pandas stores its row numbers last
        # Text stays a dictionary: a long value repeated a million times is small only in that form.
        file = pq.ParquetFile(pa.BufferReader(data), read_dictionary=[field.name for field in usable])
        names = [field.name for field in usable]
        table = _first_rows(file, names, n_rows) if n_rows < metadata.num_rows else file.read(names)
        columns = [_simplified(column) for column in table.columns]
    except (pa.ArrowException, OSError) as error:
        raise DataError(f"The Parquet file is damaged or cut short ({error}). Save or download it again.") from None
    fields = [Field(field.name, "category" if pa.types.is_dictionary(field.type) else None) for field in usable]
    options = replace(options, header=True)
    grid = Grid(table.column_names, columns, np.arange(1, n_rows + 1), options, "a Parquet file", schema=Schema(fields))
    if nested := [shown(field.name) for field in schema if pa.types.is_nested(field.type)]:
        grid.notes.append(f"Skipped columns whose cells are lists or records: {listed(nested)}.")
    return grid


def _first_rows(file: pq.ParquetFile, names: list[str], n_rows: int) -> pa.Table:
    batches, seen = [], 0
    for batch in file.iter_batches(columns=names):
        batches.append(batch)
        if (seen := seen + len(batch)) >= n_rows:
            break
    return pa.Table.from_batches(batches)[:n_rows]


def _simplified(column: Column) -> Column:
    """The column as 64-bit numbers, dates or text."""
    kind = column.type
    if pa.types.is_boolean(kind):
        return pc.if_else(column, "True", "False")
    if pa.types.is_dictionary(kind):
        return column.cast(pa.dictionary(pa.int32(), pa.string()))
    if pa.types.is_decimal(kind) or kind == pa.float32():
        return column.cast(pa.string()).cast(pa.float64())  # by way of text, so that 0.1 stays 0.1
    if pa.types.is_duration(kind):
        return pa.chunked_array([column.to_numpy() / np.timedelta64(1, "s")])
    if pa.types.is_timestamp(kind):
        return column.cast(pa.timestamp("us"), safe=False)
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_date(kind):
        return column
    return column.cast(pa.string())
