"""Letting a piece of work start only if the host has the memory for it."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import lru_cache

from id3app.host.memory import MB, Memory, give_back, host_memory, own_bytes, size_text
from id3core.errors import DataError

SMALL_BYTES = 64 * MB  # Work up to this size, as on the samples, may use the margin that larger work must leave.
MARGIN_SHARE, LARGEST_MARGIN = 0.15, 256 * MB
LONGEST_WAIT = 10.0  # seconds, for other visitors' work to finish

# What to try before a refusal. The server adds the sessions that nobody is connected to.
ways_to_make_room: list[Callable[[], None]] = [give_back]
# The bytes of each piece of work that is under way. Small work is counted apart, so it never waits for large work.
_promised: dict[bool, list[int]] = {True: [], False: []}
_lock = threading.Lock()


@dataclass(frozen=True)
class Work:
    """`what` opens a sentence. `n_rows` is given where fewer rows would need less memory."""

    what: str
    n_bytes: int
    n_rows: int | None = None

    @property
    def is_small(self) -> bool:
        return self.n_bytes <= SMALL_BYTES


class NoRoom(DataError):
    """The work does not fit at present. `sample_rows` is the size of a sample that would, if one is known."""

    sample_rows: int | None = None


@dataclass(frozen=True)
class Room:
    """The bytes that one more piece of work may take, and the host's limit."""

    free: int
    limit: int

    def refusal(self, work: Work, estimated: bool = True) -> NoRoom:
        sample_rows = _rows_that_fit(work, self.free)
        size = f"about {size_text(work.n_bytes)}" if estimated else f"more than {size_text(work.n_bytes)}"
        smaller = f"Use a random sample of {sample_rows:,} rows" if sample_rows else "Use fewer rows or columns"
        refusal = NoRoom(
            f"{work.what} needs {size} of memory. This host has {size_text(self.limit)}, of which "
            f"{size_text(self.free)} can be spared. {smaller}, or run the dashboard on a computer with more memory."
        )
        refusal.sample_rows = sample_rows
        return refusal


@dataclass(frozen=True)
class _Started:
    work: Work
    own_bytes: int  # what the server held at the start

    @property
    def growth(self) -> int:
        return own_bytes() - self.own_bytes


_under_way: ContextVar[_Started | None] = ContextVar("under way", default=None)


@lru_cache(maxsize=1)
def _memory_during(second: int) -> Memory:
    return host_memory()


def room(small: bool = False, recent: bool = False) -> Room:
    """What visitors hold is measured, not estimated, since it is part of the memory in use."""
    memory = _memory_during(int(time.monotonic())) if recent else host_memory()
    margin = int(min(memory.limit * MARGIN_SHARE, LARGEST_MARGIN))
    return Room(memory.free - (margin // 4 if small else margin) - sum(_promised[small]), memory.limit)


def is_nearly_full() -> bool:
    return room(small=True).free + sum(_promised[True]) < 0


def make_room() -> None:
    for way in reversed(ways_to_make_room):
        way()


@contextmanager
def admitted(work: Work, wait: float = LONGEST_WAIT) -> Iterator[None]:
    """Run the block with the work's memory set aside, or raise `NoRoom` before it starts."""
    deadline = time.monotonic() + wait
    if not _set_aside(work, recent=work.is_small):  # Measuring each time would slow a busy server.
        if not (work.is_small and _promised[True]):  # It stalls every visitor, so a crowd just takes turns.
            make_room()
        while not _set_aside(work):
            others, now = sum(_promised[work.is_small]), room(work.is_small)
            # The others' bytes count twice: once as promised, and once as far as they are in use.
            if work.n_bytes > now.free + 2 * others or time.monotonic() >= deadline:
                raise now.refusal(work)
            time.sleep(0.1)
    outer = _under_way.set(_Started(work, own_bytes()))
    try:
        yield
    finally:
        _under_way.reset(outer)
        _promised[work.is_small].remove(work.n_bytes)


def stop_if_short() -> None:
    """For work to call as it goes. Should its estimate have been too low, it stops before the host runs out."""
    started = _under_way.get()
    if started is None or not _must_stop(started):
        return
    make_room()
    if _must_stop(started):
        taken = max(started.work.n_bytes, started.growth)
        spared = replace(room(), free=taken)
        raise spared.refusal(replace(started.work, n_bytes=taken), estimated=False)


def _must_stop(started: _Started) -> bool:
    if _has_outgrown_estimate(started):
        return room().free + sum(_promised[False]) < 0
    return not started.work.is_small and is_nearly_full()


def _has_outgrown_estimate(started: _Started) -> bool:
    """Memory cannot be measured by thread, so this is growth which no estimate of any work under way explains."""
    estimates = sum(_promised[True]) + sum(_promised[False])
    return started.growth > max(estimates, SMALL_BYTES)


def _set_aside(work: Work, recent: bool = False) -> bool:
    with _lock:
        if fits := work.n_bytes <= room(work.is_small, recent).free:
            _promised[work.is_small].append(work.n_bytes)
        return fits


def _rows_that_fit(work: Work, free: int) -> int | None:
    """A round number, at half of what would just fit, since later steps need memory too."""
    n_rows = int((work.n_rows or 0) * min(free / max(work.n_bytes, 1), 1) / 2)
    return n_rows - n_rows % 10 ** (len(str(n_rows)) - 1) if n_rows >= 100 else None
