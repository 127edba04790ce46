import io
import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest
import sqlglot
from awkward_tables import answers, awkward_model, chain_model, probes, tidy
from random_tables import features_of, random_settings, random_table

import id3core
from id3core.limits import MAX_DEPTH

TABLE = 'my "rows"'
QUOTED = '"my ""rows"""'
TYPES = {"f": "DOUBLE PRECISION", "i": "BIGINT", "b": "BOOLEAN", "M": "TIMESTAMP", "O": "TEXT"}


def literal(cell):
    if isinstance(cell, float) and cell != cell:
        return "'NaN'"
    return "NULL" if pd.isna(cell) else "'" + str(cell).replace("'", "''") + "'"


def create(rows, types=None):
    """A gap in a column of floats is NaN in every other row, and NULL in the rest."""
    kinds = {name: (types or {}).get(name, TYPES[cells.dtype.kind]) for name, cells in rows.items()}
    columns = ", ".join('"' + name.replace('"', '""') + f'" {kind}' for name, kind in kinds.items())
    lines = []
    for at, row in enumerate(rows.astype(object).to_numpy().tolist()):
        cells = zip(row, kinds.values(), strict=True)
        keeps_nan = [(cell, at % 2 and kind == "DOUBLE PRECISION") for cell, kind in cells]
        lines.append(", ".join("NULL" if pd.isna(cell) and not nan else literal(cell) for cell, nan in keeps_nan))
    return f"CREATE TEMPORARY TABLE {QUOTED} ({columns}); INSERT INTO {QUOTED} VALUES ({'), ('.join(lines)});"


def in_sqlite(sql, rows, types=None):
    connection = sqlite3.connect(":memory:")
    rows.to_sql(TABLE, connection, index=False, dtype=types)
    found = connection.execute(sql).fetchall()
    connection.close()
    return found


def in_duckdb(sql, rows, types=None):
    with duckdb.connect(config={"threads": 1}) as connection:
        connection.execute(create(rows, types))
        return connection.execute(sql).fetchall()


@pytest.fixture(scope="module")
def postgres():
    """A cluster of its own, reached through a socket in a private folder."""
    programs = [shutil.which("initdb"), *Path("/usr/lib/postgresql").glob("*/bin/initdb")]
    folders = [Path(program).resolve().parent for program in programs if program]
    if not folders or os.name != "posix":
        pytest.skip("there is no PostgreSQL server program")
    with tempfile.TemporaryDirectory() as home:
        user = "nobody" if os.geteuid() == 0 else None  # the server refuses to run as root
        if user:
            shutil.chown(home, user)

        def run(program, *arguments, script=None):
            command = [folders[0] / program, *arguments]
            done = subprocess.run(command, input=script, user=user, cwd=home, capture_output=True, encoding="utf-8")
            assert done.returncode == 0, done.stderr
            return done.stdout

        def in_postgres(sql, rows, types=None):
            script = f"{create(rows, types)}\nSELECT json_agg(scored) FROM (\n{sql}) AS scored;"
            text = run(
                "psql", "-h", home, "-U", "id3", "-d", "postgres", "-qAtX", "-v", "ON_ERROR_STOP=1", script=script
            )
            return [tuple(row.values()) for row in json.loads(text)]

        run("initdb", "-D", "data", "-U", "id3", "-E", "UTF8", "--no-locale", "--no-sync")
        options = f"-c listen_addresses='' -k {home} -c fsync=off -c jit=off"
        run("pg_ctl", "-D", "data", "-l", "log", "-o", options, "-w", "start")
        try:
            yield in_postgres
        finally:
            run("pg_ctl", "-D", "data", "-m", "immediate", "stop")


@pytest.fixture(params=["sqlite", "duckdb", "postgres"])
def engine(request):
    return {"sqlite": in_sqlite, "duckdb": in_duckdb}.get(request.param) or request.getfixturevalue("postgres")


def check(engine, model, rows, types=None):
    found = engine(model.to_sql(TABLE, details=True), rows, types)
    assert tidy(row[-4:] for row in found) == answers(model, rows)


@pytest.mark.parametrize("seed", range(int(os.environ.get("ID3_SEEDS", 24))))
def test_matches_predict(engine, seed):
    model, table = awkward_model(seed)
    check(engine, model, probes(model, table, seed))


@pytest.mark.parametrize("seed", range(8))
def test_matches_predict_when_nothing_may_nest(engine, seed, monkeypatch):
    monkeypatch.setattr("id3core.export.code.branching.NESTING", 0)
    model, table = awkward_model(seed, post_prune=False, pre_prune=False)
    check(engine, model, probes(model, table, seed))


@pytest.mark.parametrize("kind", ["number", "category"])
def test_the_deepest_tree(engine, kind):
    model, table = chain_model(MAX_DEPTH, kind)
    rows = table.iloc[[0, 1, 250, 499, 500, 500]].reset_index(drop=True)
    rows.loc[5, "c498"] = np.nan if kind == "number" else "new"
    assert model.depth == MAX_DEPTH
    assert [row[-1] for row in engine(model.to_sql(TABLE), rows)] == model.predict(rows).tolist()


def test_selects_every_column_and_the_prediction(engine):
    model = id3core.train(pd.DataFrame({"colour": ["red", "red", "blue"], "y": ["yes", "yes", "no"]}), "y")
    rows = pd.DataFrame({"id": [7], "colour": ["green"]})
    assert engine(model.to_sql(TABLE), rows) == [(7, "green", "yes")]
    assert tidy(row[2:] for row in engine(model.to_sql(TABLE, details=True), rows)) == [("yes", "0.666667", None, True)]
    assert "ELSE 'yes' -- fallback" in model.to_sql(TABLE)


def test_a_single_leaf(engine):
    table = pd.DataFrame({"x": [1.0], "y": ["only"]})
    check(engine, id3core.train(table, "y"), table)


@pytest.mark.parametrize(
    ("trained", "stored"),
    [(["1", "2"], [1, 2]), (["1", "2"], [1.0, 2.0]), ([1, 2], [1.0, 2.0]), (["1.0", "2.0"], ["1", "2"])],
)
def test_codes_come_back_in_another_type(engine, trained, stored):
    model = id3core.train(pd.DataFrame({"x": trained * 2, "y": ["a", "b"] * 2}), "y", categorical=["x"])
    assert [row[-1] for row in engine(model.to_sql(TABLE), pd.DataFrame({"x": stored}))] == ["a", "b"]


@pytest.mark.parametrize("ending", ["", " 00:00:00", "T00:00:00", "T00:00:00.000Z"])
def test_a_date_on_the_cut_however_it_is_stored(engine, ending):
    days = ["2024-01-30", "2024-01-31", "2024-02-01", "2024-02-02"]
    model = id3core.train(pd.DataFrame({"day": pd.to_datetime(days), "y": list("aabb")}), "y", features=["day"], bins=2)
    for kind in ("TEXT", "DATE", "TIMESTAMP"):
        found = engine(model.to_sql(TABLE), pd.DataFrame({"day": [day + ending for day in days]}), {"day": kind})
        assert [row[-1] for row in found] == list("aabb")


@pytest.mark.parametrize("seed", range(12))
def test_a_csv_file_imported_into_sqlite_as_text(seed):
    table = random_table(seed)
    model = id3core.train(table, "y", features=features_of(table), **random_settings(seed))
    texts = pd.read_csv(io.StringIO(table.to_csv(index=False)), dtype=str, keep_default_na=False)
    check(in_sqlite, model, texts)
    assert answers(model, texts) == answers(model, table)


def test_a_split_with_thousands_of_branches(engine):
    table = pd.DataFrame({"town": [f"t{at}" for at in range(3000)], "y": ["a", "b"] * 1500})
    check(engine, id3core.train(table, "y", features=["town"], post_prune=False), table.iloc[::501])


def test_a_lacking_column_is_an_error_in_sqlite(tennis):
    with pytest.raises(sqlite3.OperationalError, match="Wind"):
        in_sqlite(id3core.train(tennis, "PlayTennis").to_sql(TABLE), tennis.drop(columns="Wind"))


def test_a_column_called_prediction_keeps_its_name(tennis):
    sql = id3core.train(tennis.rename(columns={"Wind": "Prediction"}), "PlayTennis").to_sql("shop.games")
    assert sql.endswith('END AS "prediction_2"\nFROM "shop"."games" AS t\n')


@pytest.mark.parametrize("dialect", ["mysql", "spark"])
@pytest.mark.parametrize("seed", range(4))
def test_other_dialects_keep_names_and_values(dialect, seed):
    model, _ = awkward_model(seed, post_prune=False, pre_prune=False)
    ours, portable = (sqlglot.parse_one(model.to_sql(TABLE, name), read=name) for name in (dialect, "duckdb"))
    found, wanted = ({node.name for node in tree.find_all(sqlglot.exp.Literal)} - {"NaN"} for tree in (ours, portable))
    assert found == wanted
    for column in model.used_columns:
        assert f"t.`{column.name.replace('`', '``')}`" in model.to_sql(TABLE, dialect)


def test_bad_arguments(tennis):
    model = id3core.train(tennis, "PlayTennis")
    with pytest.raises(id3core.DataError, match="mysql, spark"):
        model.to_sql("games", "oracle")
    with pytest.raises(id3core.DataError, match="name of the table"):
        model.to_sql(" ")
