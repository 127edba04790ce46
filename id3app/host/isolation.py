"""Running a call in another process, so that a parser which crashes or balloons ends only that call.

Calls and results travel through pipes. Visitors share the workers, since starting one takes longer than most calls.
"""

import os
import pickle
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from subprocess import PIPE
from typing import Any, TypeVar

import psutil

from id3app.host.admission import Work, is_nearly_full, make_room, room
from id3app.host.channel import Piece
from id3app.host.memory import MB, resident_bytes, with_children
from id3core.errors import DataError

Result = TypeVar("Result")

LEAST_SECONDS, SECONDS_PER_MB = 60.0, 2.0
LARGE_INPUT = 2 * MB
FRESH_WORKER_BYTES = 200 * MB  # A worker that has grown past this is replaced, which hands its memory back.
_LOOK_EVERY = 0.01  # seconds
# Large inputs queue apart, so that they never hold up the small ones.
_SMALL_TURNS, _LARGE_TURNS = threading.Semaphore(2), threading.Semaphore(1)


class _Worker:
    def __init__(self) -> None:
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "ARROW_DEFAULT_MEMORY_POOL": "system"}
        command = [sys.executable, "-P", "-m", "id3app.host.worker"]
        self.process = psutil.Popen(command, stdin=PIPE, stdout=PIPE, env=environment, pipesize=MB)
        self.is_used = False

    def outcome_of(self, call: Callable[[], Any], upload: bytes) -> Any:
        self.is_used = True
        try:
            pickle.dump(call, self.process.stdin, protocol=5)
            self.process.stdin.flush()
            while isinstance(message := pickle.load(self.process.stdout), Piece):
                self.process.stdin.write(memoryview(upload)[message.start : message.stop])
                self.process.stdin.flush()
            return message
        except (OSError, EOFError, pickle.UnpicklingError):
            self.stop()
            return DataError("Reading this file crashed, so it is damaged or too large. Save it again, as CSV.")

    def stop(self) -> None:
        self._to_each_process(psutil.Process.kill)
        with suppress(psutil.Error):
            self.process.wait()

    @contextmanager
    def paused(self) -> Iterator[None]:
        self._to_each_process(psutil.Process.suspend)
        try:
            yield
        finally:
            self._to_each_process(psutil.Process.resume)

    def _to_each_process(self, action: Callable[[psutil.Process], None]) -> None:
        for process in with_children(self.process):
            with suppress(psutil.Error):
                action(process)

    @property
    def is_fresh(self) -> bool:
        n_bytes = sum(map(resident_bytes, with_children(self.process)))
        return self.process.poll() is None and n_bytes <= FRESH_WORKER_BYTES


_waiting: list[_Worker] = []
_lock = threading.Lock()


def keep_one_worker(unused: bool = False) -> None:
    """One waits with its libraries loaded, so that the next upload is read at once."""
    with _lock:
        while len(_waiting) > 1 or (unused and _waiting and _waiting[0].is_used):
            _waiting.pop().stop()
        if not _waiting:
            _waiting.append(_Worker())


def isolated(call: Callable[[], Result], upload: bytes, meanwhile: Callable[[], object] = lambda: None) -> Result:
    """The result of a call that can be pickled, and can open the `upload`. `meanwhile` may raise, to abandon it."""
    with _LARGE_TURNS if len(upload) > LARGE_INPUT else _SMALL_TURNS:
        worker = _take_worker()
        try:
            outcome = _watched(worker, call, upload, meanwhile)
        finally:
            _put_back(worker)
    if isinstance(outcome, BaseException):
        raise outcome
    return outcome


def _take_worker() -> _Worker:
    with _lock:
        _waiting[:] = [worker for worker in _waiting if worker.process.poll() is None]
        return _waiting.pop(0) if _waiting else _Worker()


def _put_back(worker: _Worker) -> None:
    if worker.is_fresh:
        with _lock:
            _waiting.insert(0, worker)
    else:
        worker.stop()
        keep_one_worker()


def _watched(worker: _Worker, call: Callable[[], Any], upload: bytes, meanwhile: Callable[[], object]) -> Any:
    seconds = LEAST_SECONDS + SECONDS_PER_MB * len(upload) / MB
    start, before, made_room = time.monotonic(), room(), False
    with ThreadPoolExecutor(1) as thread:
        exchange = thread.submit(worker.outcome_of, call, upload)
        try:
            while not wait([exchange], _LOOK_EVERY).done:
                if is_nearly_full() or (room().free < 0 and not worker.is_fresh):
                    if made_room:
                        raise before.refusal(Work("Reading this file", before.free), estimated=False)
                    with worker.paused():
                        make_room()
                    made_room = True
                if (spent := time.monotonic() - start) > seconds:
                    raise DataError(f"Reading this file took over {seconds:.0f} seconds. Use fewer rows, or CSV.")
                if spent > 1:  # a short call is cheaper to finish than its worker is to replace
                    meanwhile()
        except BaseException:
            worker.stop()
            raise
    return exchange.result()
