"""An exercise as a short text that fits in a link. It holds the table itself, so no server has to keep anything."""

import json
import re
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import Any

import numpy as np
import pandas as pd

from id3core.data.cells import kind_of, to_numbers
from id3core.errors import DataError
from id3core.teach.exercise import Exercise, check_size, column_of
from id3core.teach.methods import method_named

PARAMETER = "exercise"
LOCAL_ADDRESS = "http://localhost:8501/"  # where `id3 app` serves
VERSION = 1
LARGEST_RECORD = 1_000_000  # bytes


def link_to(exercise: Exercise, address: str = LOCAL_ADDRESS) -> str:
    """`address` is that of the dashboard that the student will use."""
    return f"{checked_address(address)}?{PARAMETER}={packed(exercise)}"


def checked_address(address: str) -> str:
    """Without any settings that were copied along with it."""
    parts = re.fullmatch(r"(https?://[^\s/?#]+)([^\s?#]*)(?:[?#].*)?", address.strip())
    if parts is None:
        raise DataError(f"{address!r} is not the address of a dashboard. Write it whole, as in {LOCAL_ADDRESS}")
    host, path = parts.groups()
    return host + (path or "/")


def packed(exercise: Exercise) -> str:
    columns = [[name, kind_of(column), _cells(column)] for name, column in exercise.table.items()]
    record = [VERSION, exercise.method, exercise.target, exercise.story, exercise.number, columns]
    text = json.dumps(record, separators=(",", ":"))
    return urlsafe_b64encode(zlib.compress(text.encode(), 9)).decode().rstrip("=")


def unpacked(text: str) -> Exercise:
    try:
        return _exercise_from(json.loads(_inflated(text)))
    except DataError:
        raise
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError, zlib.error) as error:
        raise DataError("This link does not hold a whole exercise. Check that none of it was cut off.") from error


def _cells(column: pd.Series) -> list[Any]:
    kind = kind_of(column)
    if kind == "category":
        return [None if pd.isna(cell) else str(cell) for cell in column]
    return [None if np.isnan(number) else _shortest(number) for number in to_numbers(column, kind).tolist()]


def _shortest(number: float) -> float:
    return int(number) if number.is_integer() else number


def _inflated(text: str) -> bytes:
    inflater = zlib.decompressobj()
    record = inflater.decompress(urlsafe_b64decode(text + "=="), LARGEST_RECORD)
    if not inflater.eof:
        raise ValueError("cut off, or too long")
    return record


def _exercise_from(record: list[Any]) -> Exercise:
    version, method, target, story, number, columns = record
    if version != VERSION:
        raise DataError("This link was made by a newer version. Open it in the dashboard that made it.")
    method_named(method)
    check_size(max(len(cells) for _, _, cells in columns), len(columns))
    table = pd.DataFrame({str(name): column_of(kind, cells) for name, kind, cells in columns})
    if table[target].isna().any():
        raise ValueError("a row has no target")
    return Exercise(table, target, method.lower(), str(story), None if number is None else int(number))
