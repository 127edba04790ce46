"""Phrases that several evaluations share."""

from collections.abc import Sequence

import numpy as np

from id3core.data.cells import Value
from id3core.wording import count

MOST_NAMED = 5


def class_list(classes: Sequence[Value], chosen: np.ndarray) -> str:
    """The classes under a mask, as in "the classes 'a', 'b' and 'c'"."""
    names = [repr(classes[index]) for index in np.flatnonzero(chosen).tolist()]
    if len(names) == 1:
        return f"the class {names[0]}"
    if len(names) > MOST_NAMED + 1:
        names[MOST_NAMED:] = [f"{len(names) - MOST_NAMED:,} more"]
    return f"the classes {', '.join(names[:-1])} and {names[-1]}"


def unlabelled_note(n_rows: int) -> str:
    return f"{count(n_rows, 'row')} without a class {'is' if n_rows == 1 else 'are'} left out."


def percent(share: float) -> str:
    """Never rounds to 100% while a row is wrong."""
    return f"{min(share, 0.999) if share < 1 else share:.1%}"
