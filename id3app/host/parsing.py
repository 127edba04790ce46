"""What the worker process does with an upload."""

from dataclasses import replace
from io import BytesIO
from typing import Any

import pandas as pd

from id3app.host.admission import Room, Work
from id3core.data.read import Reading, read

BYTES_PER_BYTE = 5  # the peak while a file is read, for each byte of it


def reading_of(room: Room, content: bytes, names: bytes | None, like: Any, options: dict[str, Any]) -> Reading:
    """Without its means of giving the cells, which would send the whole file back."""
    if (work := _needs(content, options.get("max_rows"))).n_bytes > room.free:
        raise room.refusal(work)
    return replace(_read(content, names, like, options), _cells=pd.DataFrame)


def cells_of(content: bytes, names: bytes | None, like: Any, options: dict[str, Any]) -> pd.DataFrame:
    return _read(content, names, like, options).cells()


def _read(content: bytes, names: bytes | None, like: Any, options: dict[str, Any]) -> Reading:
    return read(BytesIO(content), None if names is None else BytesIO(names), like, **options)


def _needs(content: bytes, max_rows: int | None) -> Work:
    n_lines = content.count(b"\n") + 1
    n_rows = min(max_rows or n_lines, n_lines)
    return Work("Reading this file", len(content) * BYTES_PER_BYTE * n_rows // n_lines, n_rows)
