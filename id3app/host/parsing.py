"""What the worker process does with an upload."""

from dataclasses import replace
from io import BytesIO
from typing import Any

import pandas as pd

from id3app.host.admission import Room, Work
from id3app.host.memory import MB
from id3core import limits
from id3core.data.read import Reading, read

ALWAYS_TRIED = 16 * MB  # A read this small may use the margin, and is stopped only if the host is nearly full.


def reading_of(room: Room, content: bytes, names: bytes | None, like: Any, options: dict[str, Any]) -> Reading:
    """Without its means of giving the cells, which would send the whole file back."""
    return replace(_read(room, content, names, like, options), _cells=pd.DataFrame)


def cells_of(room: Room, content: bytes, names: bytes | None, like: Any, options: dict[str, Any]) -> pd.DataFrame:
    return _read(room, content, names, like, options).cells()


def _read(room: Room, content: bytes, names: bytes | None, like: Any, options: dict[str, Any]) -> Reading:
    def check(n_bytes: int, n_rows: int | None) -> None:
        needed = len(content) + n_bytes
        if needed > max(room.free, ALWAYS_TRIED):
            raise room.refusal(Work("Reading this file", needed, n_rows))

    limits.memory_check.set(check)
    return read(BytesIO(content), None if names is None else BytesIO(names), like, **options)
