"""Reading a table for a command, and reporting a score on one."""

import sys
from typing import Any

from id3core.cli.console import note
from id3core.data.read import Reading, read
from id3core.errors import DataError
from id3core.evaluate.metrics import Score


def read_aloud(path: str, options: dict[str, Any], like: Any = None) -> Reading:
    """Says how the file was read. What only the user can settle stops the command."""
    try:
        reading = read(sys.stdin.buffer if path == "-" else path, like=like, **options)
    except DataError as error:
        raise error if path in str(error) else DataError(f"{path}: {error}") from None
    if reading.doubts:
        hint = " The flag is --day-first or --no-day-first." if reading.ambiguous_dates else ""
        raise DataError(f"{path}: {reading.doubts[0]}{hint}")
    note(reading.summary, *reading.notes)
    return reading


def score_figures(score: Score) -> dict[str, Any]:
    return {name: getattr(score, name) for name in ("accuracy", "right", "wrong", "interval", "baseline")}


def score_text(score: Score) -> str:
    return f"{score.accuracy:.2%} ({score.right:,} right, {score.wrong:,} wrong)"
