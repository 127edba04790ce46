"""Every way in which a row can get its answer."""

import csv
import io
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb
import pandas as pd

import id3core

TABLE = 'my "rows"'
TYPES = {"f": "DOUBLE PRECISION", "i": "BIGINT", "b": "BOOLEAN", "M": "TIMESTAMP", "O": "TEXT"}


def reloaded(model):
    return id3core.load(io.BytesIO(model.to_json().encode()))


def module_of(model):
    names = {}
    exec(compile(model.to_python().encode(), "tree.py", "exec"), names)
    return names


def in_python(model, rows):
    return list(map(module_of(model)["predict"], rows))


def as_texts(content):
    """A CSV file's cells, as a database's import tool or the csv module gives them."""
    return pd.read_csv(io.StringIO(content), dtype=str, keep_default_na=False)


def quoted(text, mark):
    return mark + text.replace(mark, mark * 2) + mark


def column_types(rows, types=None):
    return {name: (types or {}).get(name) or TYPES[cells.dtype.kind] for name, cells in rows.items()}


def create(rows, types=None):
    """A gap in a column of floats is NaN in every other row, and NULL in the rest."""
    kinds, table = column_types(rows, types), quoted(TABLE, '"')

    def literal(cell, kind, at):
        if pd.isna(cell):
            return "'NaN'" if at % 2 and kind == TYPES["f"] else "NULL"
        return quoted(str(cell), "'")

    columns = ", ".join(quoted(name, '"') + f" {kind}" for name, kind in kinds.items())
    lines = [
        ", ".join(literal(cell, kind, at) for cell, kind in zip(row, kinds.values(), strict=True))
        for at, row in enumerate(rows.astype(object).to_numpy().tolist())
    ]
    return f"CREATE TEMPORARY TABLE {table} ({columns}); INSERT INTO {table} VALUES ({'), ('.join(lines)});"


def header_of(text):
    return next(csv.reader(io.StringIO(text)))


@contextmanager
def csv_file(text, folder=None):
    with tempfile.TemporaryDirectory(dir=folder) as own:
        path = Path(own, "rows.csv")
        path.write_bytes(text.encode())
        yield str(path)


def _imported_by_sqlite(text):
    """The import is a part of the sqlite3 program. Where that is lacking, every cell is text, as it would be."""
    if not shutil.which("sqlite3"):
        return as_texts(text)
    with csv_file(text) as path:
        subprocess.run(["sqlite3", f"{path}.db", f".import --csv '{path}' imported"], check=True)
        with closing(sqlite3.connect(f"{path}.db")) as connection:
            return pd.read_sql("SELECT * FROM imported", connection)


def in_sqlite(sql, rows, types=None):
    rows = _imported_by_sqlite(rows) if isinstance(rows, str) else rows
    with closing(sqlite3.connect(":memory:")) as connection:
        rows.to_sql(TABLE, connection, index=False, dtype=types)
        return connection.execute(sql).fetchall()


def in_duckdb(sql, rows, types=None):
    with duckdb.connect(config={"threads": 1}) as connection:
        connection.execute("SET TimeZone = 'Asia/Kolkata'")
        if isinstance(rows, str):
            with csv_file(rows) as path:
                connection.read_csv(path).to_table(quoted(TABLE, '"'))
        else:
            connection.execute(create(rows, types))
        return connection.execute(sql).fetchall()


def agreed_answers(model, rows):
    """What the model predicts for a DataFrame, after checking that every other route says the same."""
    expected, records = model.predict(rows).tolist(), rows.to_dict("records")
    assert reloaded(model).predict(rows).tolist() == expected
    assert model.score_rows(rows)["prediction"].tolist() == expected
    assert [model.predict(rows.iloc[at]).item() for at in range(len(rows))[:50]] == expected[:50]
    assert [model.predict(record).item() for record in records[:50]] == expected[:50]
    assert in_python(model, records) == expected
    assert [row[-1] for row in in_sqlite(model.to_sql(TABLE), rows)] == expected
    return expected
