"""What the worker process does with an upload."""

from dataclasses import replace
from io import BytesIO
from typing import Any

import pandas as pd

import id3core
from id3app.host.admission import Room, Work
from id3app.host.channel import open_upload
from id3app.host.memory import MB
from id3core import limits
from id3core.data.read import Reading, read

ALWAYS_TRIED = 16 * MB  # A read this small may use the margin, and is stopped only if the host is nearly full.


def reading_of(room: Room, size: int, names: bytes | None, like: Any, options: dict[str, Any]) -> Reading:
    """Without its means of giving the cells, which would send the whole file back."""
    return replace(_read(room, size, names, like, options), _cells=pd.DataFrame)


def cells_of(room: Room, size: int, names: bytes | None, like: Any, options: dict[str, Any]) -> pd.DataFrame:
    return _read(room, size, names, like, options).cells()


def model_of(size: int) -> "id3core.Model":
    return id3core.load(open_upload(size))


def _read(room: Room, size: int, names: bytes | None, like: Any, options: dict[str, Any]) -> Reading:
    def check(n_bytes: int, n_rows: int | None) -> None:
        needed = n_bytes if options.get("sample_rows") else size + n_bytes
        if needed > max(room.free, ALWAYS_TRIED):
            raise room.refusal(Work("Reading this file", needed, n_rows))

    limits.memory_check.set(check)
    return read(open_upload(size), None if names is None else BytesIO(names), like, **options)
