"""Long work on a thread of its own, so that it goes on while the visitor looks at something else."""

import weakref
from collections.abc import Callable, Hashable
from copy import copy
from threading import Event, Thread
from time import monotonic
from typing import Any, TypeVar

from id3app.host.admission import NoRoom, stop_if_short
from id3app.host.server import connection_check
from id3app.state.visit import Visit
from id3app.widgets.controls import progress_bar
from id3core.progress import Progress

Value = TypeVar("Value")

LOOK_EVERY = 0.1  # seconds between looks at the host's memory and the visitor's connection
LONGEST_ABSENCE = 3.0  # seconds, so that a connection which drops and comes back loses no work


class _Abandoned(Exception):
    """Nobody waits for the result any more."""


class _Job:
    """Its thread holds it weakly, and stops at its next report once nobody else does, or the visitor has left."""

    def __init__(self, compute: Callable[[Progress], Any]) -> None:
        self.share = 0.0
        self.done = Event()
        self.result: Any = None
        self.error: Exception | None = None
        self._is_connected = connection_check()
        self._last_look = self._last_seen = monotonic()
        Thread(target=_carry_out, args=(weakref.ref(self), compute), name="visitor's job", daemon=True).start()

    def report(self, share: float) -> None:
        self.share = share
        now = monotonic()
        if now - self._last_look < LOOK_EVERY:
            return
        self._last_look = now
        if self._is_connected():
            self._last_seen = now
        elif now - self._last_seen > LONGEST_ABSENCE:
            raise _Abandoned
        stop_if_short()


def _carry_out(reference: weakref.ref[_Job], compute: Callable[[Progress], Any]) -> None:
    def report(share: float) -> None:
        job = reference()
        if job is None:
            raise _Abandoned
        job.report(share)

    result = None
    error: Exception | None = None
    try:
        result = compute(report)
    except (_Abandoned, NoRoom) as stopped:
        error = copy(stopped)  # without the traceback, which holds all the memory that the work took
    except Exception as raised:
        error = raised
    if job := reference():
        job.result, job.error = result, error
        job.done.set()


def started(visit: Visit, slot: str, key: Hashable) -> bool:
    """Whether this job is under way or done."""
    held = visit.recall(slot)
    return held is not None and held[0] == key


def awaited(visit: Visit, slot: str, key: Hashable, text: str, compute: Callable[[Progress], Value]) -> Value:
    """Start the job unless it has been started, and show its progress until it ends. `compute` must not call `st`."""
    job = visit.remember(slot, key, lambda: _Job(compute))
    if not job.done.is_set():
        with progress_bar(text) as progress:
            while not job.done.wait(0.05):
                progress(job.share)
    if job.error is None:
        return job.result
    if isinstance(job.error, _Abandoned):  # the visitor is back
        visit.work.forget(slot)
        return awaited(visit, slot, key, text, compute)
    if isinstance(job.error, NoRoom):  # there may be room next time
        visit.work.forget(slot)
    raise copy(job.error) from job.error
