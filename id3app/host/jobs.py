"""Long work on a thread of its own, so that it goes on while the visitor looks at something else."""

import weakref
from collections.abc import Callable, Hashable
from copy import copy
from threading import Event, Thread
from typing import Any, TypeVar

from id3app.host.admission import NoRoom, stop_if_short
from id3app.state.visit import Visit
from id3app.widgets.controls import progress_bar
from id3core.progress import Progress

Value = TypeVar("Value")


class _Abandoned(Exception):
    pass


class _Job:
    """Its thread holds it weakly, and stops at its next report once nobody else does."""

    def __init__(self, compute: Callable[[Progress], Any]) -> None:
        self.share, self.done = 0.0, Event()
        self.result: Any = None
        self.error: Exception | None = None
        Thread(target=_carry_out, args=(weakref.ref(self), compute), name="visitor's job", daemon=True).start()


def _carry_out(reference: weakref.ref[_Job], compute: Callable[[Progress], Any]) -> None:
    def report(share: float) -> None:
        if (job := reference()) is None:
            raise _Abandoned
        job.share = share
        stop_if_short()

    result, error = None, None
    try:
        result = compute(report)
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
    if isinstance(job.error, NoRoom):  # there may be room next time
        visit.work.forget(slot)
    raise copy(job.error) from job.error
