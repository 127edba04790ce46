"""The one exception and the one warning that users are meant to see."""

import inspect
import traceback
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import takewhile


class DataError(ValueError):
    """Something the user can put right. The message names the cause and the remedy."""


class DataWarning(UserWarning):
    """A column was left out, or a guess could be wrong. The message says how to decide otherwise."""


_gathered: ContextVar[list[str] | None] = ContextVar("gathered notes", default=None)


@contextmanager
def gathered_notes() -> Iterator[list[str]]:
    """What `warn` is given in the block goes into this list instead. Unlike `catch_warnings`, it is safe on threads."""
    notes: list[str] = []
    token = _gathered.set(notes)
    try:
        yield notes
    finally:
        _gathered.reset(token)


def warn(notes: Sequence[str]) -> None:
    """One `DataWarning` for all the notes, if there are any. It points at the user's own line."""
    if not notes:
        return
    if (gathered := _gathered.get()) is not None:
        gathered.extend(notes)
        return
    frames = traceback.walk_stack(inspect.currentframe())
    modules = (frame.f_globals.get("__name__", "") for frame, _ in frames)
    own_modules = list(takewhile(lambda module: module.startswith("id3core."), modules))
    warnings.warn(" ".join(notes), DataWarning, stacklevel=len(own_modules) + 1)
