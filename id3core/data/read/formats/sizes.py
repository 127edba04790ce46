"""Refusing a small file that would take much memory, before the memory is taken."""

from collections.abc import Callable
from contextvars import ContextVar

from id3core import limits
from id3core.errors import DataError

MAX_LINE_BYTES = 16 * 2**20
# A caller that is short of memory sets this to a function which raises. It is given what `expect_memory` is given.
memory_check: ContextVar[Callable[[int, int | None], None] | None] = ContextVar("memory_check", default=None)


def expect_memory(n_bytes: int, n_rows: int | None = None) -> None:
    """Each format says here what it is about to take, with its rows if reading fewer would take less."""
    if check := memory_check.get():
        check(n_bytes, n_rows)


def check_unpacked(n_bytes: int) -> None:
    if n_bytes > limits.MAX_UNPACKED_BYTES:
        raise DataError(
            f"The file unpacks to {n_bytes >> 20:,} MB, and the limit is {limits.MAX_UNPACKED_BYTES >> 20:,} MB. "
            "Use fewer rows or columns."
        )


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
