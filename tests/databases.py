"""Real database engines for the SQL tests. Each is private to the test run, and is skipped where it is not installed.

An engine is called with a statement, the rows for its table and any column types, and gives the selected rows. In place
of the rows it takes the text of a CSV file, which it loads with its own import, as that works by default.
"""

import json
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest
from routes import TABLE, column_types, create, csv_file, header_of, in_duckdb, in_sqlite, quoted

DIALECTS = {"sqlite": None, "duckdb": None, "postgres": None, "own postgres": "postgres"}
DIALECTS |= {"mysql": "mysql", "spark": "spark"}


def _run(command, home, script=None, user=None):
    done = subprocess.run(command, input=script, user=user, cwd=home, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def _folder_of(program, *usual):
    found = [Path(path).resolve().parent for path in (shutil.which(program), *usual) if path]
    if not found or os.name != "posix":
        pytest.skip(f"`{program}` is not on the PATH")
    return found[0]


@contextmanager
def _postgres(home):
    programs = _folder_of("initdb", *Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    user = "nobody" if os.geteuid() == 0 else None  # the server refuses to run as root
    if user:
        shutil.chown(home, user)

    def run(program, *arguments, script=None):
        return _run([programs / program, *arguments], home, script, user)

    def copy(text):
        table = quoted(TABLE, '"')
        columns = ", ".join(quoted(name, '"') + " TEXT" for name in header_of(text))
        return f"CREATE TEMPORARY TABLE {table} ({columns}); COPY {table} FROM STDIN CSV HEADER;\n{text}\\."

    def select(sql, rows, types=None):
        table = copy(rows) if isinstance(rows, str) else create(rows, types)
        script = f"SET TimeZone = '-05:30'; {table}\nSELECT json_agg(scored) FROM (\n{sql}) AS scored;"
        text = run("psql", "-h", home, "-U", "id3", "-d", "postgres", "-qAtX", "-v", "ON_ERROR_STOP=1", script=script)
        return [tuple(row.values()) for row in json.loads(text)]

    run("initdb", "-D", "data", "-U", "id3", "-E", "UTF8", "--no-locale", "--no-sync")
    options = f"-c listen_addresses='' -k {home} -c fsync=off -c jit=off"
    run("pg_ctl", "-D", "data", "-l", "log", "-o", options, "-w", "start")
    try:
        yield select
    finally:
        run("pg_ctl", "-D", "data", "-m", "immediate", "stop")


@contextmanager
def _mysql(home):
    programs, socket = _folder_of("mysqld"), Path(home, "socket")
    if "MariaDB" in _run([programs / "mysqld", "--no-defaults", "--version"], home):
        pytest.skip("the `mysqld` on the PATH is MariaDB's")
    pymysql = pytest.importorskip("pymysql")
    server = [programs / "mysqld", "--no-defaults", f"--datadir={home}/data", *["--user=root"] * (os.geteuid() == 0)]
    _run([*server, "--initialize-insecure"], home)
    options = ["--skip-networking", "--mysqlx=OFF", f"--socket={socket}", f"--secure-file-priv={home}", "--log-error"]
    process = subprocess.Popen([*server, *options])

    def load(cursor, text):
        layout = """FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '"' ESCAPED BY '' IGNORE 1 LINES"""
        with csv_file(text, home) as path:
            cursor.execute(f"LOAD DATA INFILE '{path}' INTO TABLE `{TABLE}` CHARACTER SET utf8mb4 {layout}")

    def select(sql, rows, types=None):
        names = {"TIMESTAMP": "DATETIME(6)", "TIME": "TIME(6)", "REAL": "FLOAT"}
        kinds = dict.fromkeys(header_of(rows), "TEXT") if isinstance(rows, str) else column_types(rows, types)
        columns = ", ".join(f"{quoted(name, '`')} {names.get(kind, kind)}" for name, kind in kinds.items())
        with pymysql.connect(unix_socket=str(socket), user="root", database="mysql") as link, link.cursor() as cursor:
            cursor.execute(f"CREATE TEMPORARY TABLE `{TABLE}` ({columns}) ENGINE=MyISAM")
            if isinstance(rows, str):
                load(cursor, rows)
            else:
                cursor.executemany(f"INSERT INTO `{TABLE}` VALUES ({', '.join(['%s'] * len(kinds))})", _plain(rows))
            cursor.execute(sql)
            return list(cursor.fetchall())

    try:
        while not socket.exists():
            assert process.poll() is None, "MySQL did not start"
            time.sleep(0.2)
        yield select
    finally:
        process.kill()
        process.wait()


@contextmanager
def _spark(home):
    session = pytest.importorskip("pyspark.sql").SparkSession.builder.master("local[1]")
    _folder_of("java")
    options = {"driver.host": "127.0.0.1", "driver.bindAddress": "127.0.0.1", "ui.enabled": "false"}
    options |= {"sql.warehouse.dir": home, "sql.session.timeZone": "UTC", "sql.codegen.wholeStage": "false"}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        spark = session.config(map={f"spark.{name}": value for name, value in options.items()}).getOrCreate()

    def select(sql, rows, types=None):
        with ExitStack() as files:
            if isinstance(rows, str):
                table = spark.read.csv(files.enter_context(csv_file(rows, home)), header=True, inferSchema=True)
            else:
                table = typed(rows, types)
            table.createOrReplaceTempView(f"`{TABLE}`")
            return list(map(tuple, spark.sql(sql).collect()))

    def typed(rows, types):
        names = {"TEXT": "STRING", "DOUBLE PRECISION": "DOUBLE", "TIME": "STRING", "TIMESTAMPTZ": "TIMESTAMP"}
        casts = [
            f"CAST({quoted(name, '`')} AS {names.get(kind, kind)}) AS {quoted(name, '`')}"
            for name, kind in column_types(rows, types).items()
        ]
        texts = [[None if cell is None else str(cell) for cell in row] for row in _plain(rows)]
        table = spark.createDataFrame(
            pa.table([pa.array(cells, "string") for cells in zip(*texts, strict=True)], list(rows))
        )
        return table.selectExpr(*casts)

    try:
        yield select
    finally:
        spark.stop()


def _plain(rows):
    return [[None if pd.isna(cell) else cell for cell in row] for row in rows.astype(object).to_numpy().tolist()]


class Engine:
    def __init__(self, name, select):
        self.name, self.select = name, select

    def __call__(self, model, rows, types=None, details=False):
        return self.select(model.to_sql(TABLE, DIALECTS[self.name], details), rows, types)

    @contextmanager
    def away_from_utc(self):
        """Only Spark's session is in UTC otherwise."""
        if self.name == "spark":
            self.select("SET TIME ZONE 'Asia/Kolkata'", "x\n1\n")
        try:
            yield
        finally:
            if self.name == "spark":
                self.select("SET TIME ZONE 'UTC'", "x\n1\n")

    def predict(self, model, rows, types=None):
        return [row[-1] for row in self(model, rows, types)]


SERVERS = {"postgres": _postgres, "own postgres": _postgres, "mysql": _mysql, "spark": _spark}


@pytest.fixture(
    scope="module", params=[pytest.param(one, marks=[pytest.mark.slow] * (one in SERVERS)) for one in DIALECTS]
)
def engine(request):
    if select := {"sqlite": in_sqlite, "duckdb": in_duckdb}.get(request.param):
        yield Engine(request.param, select)
        return
    with tempfile.TemporaryDirectory() as home, SERVERS[request.param](home) as select:
        yield Engine(request.param, select)
