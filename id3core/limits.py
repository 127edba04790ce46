"""The sizes past which input is refused, before the memory is taken."""

from collections.abc import Callable
from contextvars import ContextVar

from id3core.errors import DataError

MAX_FILE_BYTES = 500 * 2**20
MAX_UNPACKED_BYTES = 2**30
MAX_SAMPLED_BYTES = 8 * 2**30
MAX_LINE_BYTES = 16 * 2**20
MAX_CELLS = 250_000_000
MAX_COLUMNS = 10_000
MAX_CLASSES = 1_000
MAX_BINS = 255
MAX_DEPTH = 500

# A caller that is short of memory sets this to a function which raises. It is given what `expect_memory` is given.
memory_check: ContextVar[Callable[[int, int | None], None] | None] = ContextVar("memory_check", default=None)


def check_shape(n_rows: int, n_columns: int) -> None:
    if n_columns > MAX_COLUMNS:
        raise DataError(f"The table has {n_columns:,} columns, and the limit is {MAX_COLUMNS:,}. Remove some columns.")
    if n_rows * n_columns > MAX_CELLS:
        raise DataError(
            f"The table has {n_rows * n_columns:,} cells, and the limit is {MAX_CELLS:,}. Use fewer rows or columns."
        )


def expect_memory(n_bytes: int, n_rows: int | None = None) -> None:
    """Each format's reader says here what it is about to take, with its rows if reading fewer would take less."""
    if check := memory_check.get():
        check(n_bytes, n_rows)


def check_unpacked(n_bytes: int) -> None:
    if n_bytes > MAX_UNPACKED_BYTES:
        raise DataError(
            f"The file unpacks to {n_bytes >> 20:,} MB, and the limit is {MAX_UNPACKED_BYTES >> 20:,} MB. "
            "Use fewer rows or columns."
        )


def check_sampled(n_bytes: int) -> None:
    if n_bytes > MAX_SAMPLED_BYTES:
        raise DataError(
            f"The file holds over {MAX_SAMPLED_BYTES >> 30} GB, which is the limit for a sample. Cut it down."
        )


def check_cell(length: int) -> None:
    if length > MAX_LINE_BYTES:
        raise DataError(f"A cell is longer than the limit of {MAX_LINE_BYTES >> 20} MB. Shorten or remove it.")


def check_text(data: bytes, max_rows: int | None) -> None:
    start = 0
    while (end := start + MAX_LINE_BYTES) < len(data):
        if not (after := max(data.rfind(b"\n", start, end), data.rfind(b"\r", start, end)) + 1):
            line = data.count(b"\n", 0, start) + 1
            raise DataError(f"Line {line:,} is longer than the limit of {MAX_LINE_BYTES >> 20} MB. Shorten its cells.")
        start = after
    if memory_check.get():
        n_lines = data.count(b"\n") + 1
        n_rows = min(max_rows or n_lines, n_lines)
        expect_memory(4 * len(data) * n_rows // n_lines, n_rows)
