"""Reporting how far a job has come, as a share from 0 to 1."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError

Progress = Callable[[float], None]

SECONDS_BETWEEN_BEATS = 0.02


class Heartbeat:
    """Lets a caller stop long work by raising in `progress`. Call it often, from any thread.

    `progress` is only ever called on the thread that made this. Once it has raised, the other threads stop too.
    """

    def __init__(self, progress: Progress | None) -> None:
        self._progress = progress
        self._owner = threading.get_ident()
        self._share = 0.0
        self._next_beat = 0.0
        self._is_stopped = False

    @property
    def is_heard(self) -> bool:
        return self._progress is not None

    def __call__(self) -> None:
        if self._is_stopped:
            raise CancelledError
        if self._progress and threading.get_ident() == self._owner and time.monotonic() >= self._next_beat:
            self.report(self._share)

    def report(self, share: float) -> None:
        """The share never goes back."""
        self._share = max(self._share, share)
        self._next_beat = time.monotonic() + SECONDS_BETWEEN_BEATS
        try:
            if self._progress:
                self._progress(self._share)
        except BaseException:
            self._is_stopped = True
            raise


def parts_of(progress: Progress | None, weights: Sequence[float]) -> Iterator[Progress | None]:
    """A progress function for each step of a job. Taking the next one reports that the last step is done."""
    done, total = 0.0, sum(weights)
    for weight in weights:
        yield None if progress is None else _part(progress, done / total, weight / total)
        done += weight


def _part(progress: Progress, start: float, length: float) -> Progress:
    progress(start)
    return lambda share: progress(min(start + length * share, 1.0))
