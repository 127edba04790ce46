"""The one exception and the one warning that users are meant to see."""

import inspect
import traceback
import warnings
from collections.abc import Sequence
from itertools import takewhile


class DataError(ValueError):
    """Something the user can put right. The message names the cause and the remedy."""


class DataWarning(UserWarning):
    """A column was left out, or a guess could be wrong. The message says how to decide otherwise."""


def warn(notes: Sequence[str]) -> None:
    """One `DataWarning` for all the notes, if there are any. It points at the user's own line."""
    if not notes:
        return
    frames = traceback.walk_stack(inspect.currentframe())
    modules = (frame.f_globals.get("__name__", "") for frame, _ in frames)
    own_modules = list(takewhile(lambda module: module.startswith("id3core."), modules))
    warnings.warn(" ".join(notes), DataWarning, stacklevel=len(own_modules) + 1)
