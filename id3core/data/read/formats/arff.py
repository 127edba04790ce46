"""Weka's ARFF files, dense or sparse."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from id3core import limits
from id3core.data.read.formats.delimited import collect, ragged
from id3core.data.read.grid import Grid, Row, shown
from id3core.data.read.options import ReadOptions
from id3core.data.read.sampling import sample_of_lines
from id3core.data.schema import Field, Kind, Schema
from id3core.data.written.text import GAPS
from id3core.errors import DataError

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)")
_VALUE = re.compile(rf"""\s*({_QUOTED}|(?:[^,'"\s][^,\t]*)?)(?:\s*(,)|\s*$|\s+)""")
_CODE = re.compile(rf"(?:{_QUOTED}|[^%])*")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_KINDS: dict[str, Kind] = {"numeric": "number", "real": "number", "integer": "number"}
_KINDS |= {"string": "category", "date": "date"}
_DATE_CODES = dict(zip(["yy", "MMM", "MMMM", "EEEE", *"yMdDHhmsSaEZXz"], "ybBAYmdjHIMSfpazzZ", strict=True))

Lines = Iterator[tuple[int, str]]


def is_arff(data: bytes) -> bool:
    return bool(re.match(rb"(?i)(?:\s|%[^\r\n]*+)*+@(?:relation|attribute)\s", data))


def read_arff(data: bytes, options: ReadOptions) -> Grid:
    lines = _lines(data)
    fields = list(_fields(lines))
    if not fields:
        raise DataError("The ARFF file declares no columns. Add an @attribute line for each.")
    # The zeros of sparse rows take no room in the file.
    n_sparse = min(data.count(b"\n{"), options.max_rows or options.sample_rows or len(data))
    limits.check_shape(n_sparse, len(fields))
    limits.expect_memory(16 * n_sparse * len(fields), n_sparse)
    n_file_rows = None
    if options.sample_rows:
        drawn, n_file_rows = sample_of_lines(lines, options)
        lines = iter(drawn)
    columns, rows = collect(islice(_rows(lines, fields), options.max_rows), len(fields))
    names = [field.name for field in fields]
    # Weka takes the last column as the class.
    target = next((name for name in names if name.lower() == "class"), names[-1] if fields[-1].values else None)
    options = replace(options, header=True, decimal=".")
    schema = Schema(tuple(fields), target)
    return Grid(names, columns, rows, options, "an ARFF file", schema=schema, n_file_rows=n_file_rows)


def _lines(data: bytes) -> Lines:
    """The numbered lines that hold more than a comment."""
    for number, line in enumerate(io.TextIOWrapper(io.BytesIO(data), "utf-8"), 1):
        if "%" in line and (code := _CODE.match(line)):
            line = code[0]
        if line := line.strip():
            yield number, line


def _fields(lines: Lines) -> Iterator[Field]:
    for number, line in lines:
        if line.lower().startswith("@data"):
            return
        if line.lower().startswith(("@relation", "@input", "@output")):
            continue
        while "{" in line and "}" not in line:
            line += next(lines, (0, "}"))[1]
        entry = _ATTRIBUTE.match(line)
        kind = _KINDS.get(re.split(r"\W", entry[2].lower())[0]) if entry else None
        if entry and entry[2].startswith("{"):
            values = _split(entry[2][1:].rpartition("}")[0], number)
            known = tuple(value for value in values if value not in GAPS)
            yield Field(_unquoted(entry[1]), "category", values=known)
        elif entry and kind:
            pattern = _unquoted(entry[2][4:].strip()) if kind == "date" else ""
            parts = re.sub(r"'([^']*)'|([a-zA-Z])\2*", _date_code, pattern)
            yield Field(_unquoted(entry[1]), kind, date_format=parts or None)
        else:
            raise DataError(
                f"Line {number:,} of the ARFF file, {shown(line)}, does not declare a numeric, nominal, string or date "
                "column. Correct it, or put @data before the rows."
            )


def _date_code(part: re.Match[str]) -> str:
    """Quoted text or a run of letters in one of Java's date formats, as `strptime` writes it."""
    code = _DATE_CODES.get(part[0]) or _DATE_CODES.get(part[2])
    return f"%{code}" if code else part[0].strip("'")


def _rows(lines: Lines, fields: list[Field]) -> Iterator[tuple[int, Row]]:
    zeros = [str(field.values[0]) if field.values else "0" for field in fields]
    for number, line in lines:
        if line.endswith("}") and re.search(r",\s*\{[\d.]+\}$", line):
            raise DataError(f"Line {number:,} gives its row a weight, which cannot be used. Remove the weights.")
        row = _sparse(line, zeros, number) if line.startswith("{") else _split(line.removesuffix(","), number)
        if len(row) == 1 and len(fields) > 1:
            row = line.split()
        if len(row) != len(fields):
            raise ragged(number, row, len(fields))
        yield number, row


def _sparse(line: str, zeros: Row, number: int) -> Row:
    row = zeros.copy()
    for index, value in re.findall(rf"(\d+)\s+({_QUOTED}|[^,}}]+)", line):
        if int(index) >= len(row):
            raise DataError(f"Line {number:,} has a value for column {index}, which is not declared. Remove it.")
        row[int(index)] = _unquoted(value.strip())
    return row


def _split(line: str, number: int) -> Row:
    if "'" not in line and '"' not in line:
        return [value.strip() for value in line.split(",")]
    row, at = [], 0
    while at < len(line):
        if (value := _VALUE.match(line, at)) is None:
            raise DataError(f"Line {number:,} opens a quote that is never closed: {shown(line)}. Close or remove it.")
        row.append(_unquoted(value[1].strip()))
        at = value.end()
    return row


def _unquoted(text: str) -> str:
    if not text.startswith(("'", '"')):
        return text
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text[1:-1])
