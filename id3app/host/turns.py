"""Visitors' pages are made one after another.

Python runs one thread at a time, and threads that all want to run spend as long swapping as working.
"""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

LONGEST_TURN = 0.3  # seconds, after which slow work goes on beside the next visitor's


@dataclass
class _Turn:
    began: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)
    deadline: float = 0.0


_last: deque[_Turn] = deque(maxlen=1)
_lock = threading.Lock()


@contextmanager
def in_turn() -> Iterator[None]:
    own = _Turn()
    with _lock:
        before = _last[0] if _last else None
        _last.append(own)
    if before:
        before.began.wait()
        before.ended.wait(before.deadline - time.monotonic())
    own.deadline = time.monotonic() + LONGEST_TURN
    own.began.set()
    try:
        yield
    finally:
        own.ended.set()
