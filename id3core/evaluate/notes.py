"""Phrases that several evaluations share."""

from collections.abc import Sequence

import numpy as np

from id3core.data.cells import Value

MOST_NAMED = 5


def class_list(classes: Sequence[Value], chosen: np.ndarray) -> str:
    """The classes under a mask, as in "the classes 'a', 'b' and 'c'"."""
    names = [repr(classes[index]) for index in np.flatnonzero(chosen).tolist()]
    if len(names) == 1:
        return f"the class {names[0]}"
    if len(names) > MOST_NAMED + 1:
        names[MOST_NAMED:] = [f"{len(names) - MOST_NAMED:,} more"]
    return f"the classes {', '.join(names[:-1])} and {names[-1]}"


def rows_text(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"


def unlabelled_note(count: int) -> str:
    return f"{rows_text(count)} without a class {'is' if count == 1 else 'are'} left out."
