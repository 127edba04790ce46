"""Phrases that several evaluations share."""

from collections.abc import Iterable, Sequence

import numpy as np

from id3core.data.cells import Value
from id3core.settings import Settings
from id3core.settings.switches import idle_notes
from id3core.settings.targets import settings_for
from id3core.wording import count, listed

MOST_NAMED = 5


def class_list(classes: Sequence[Value], chosen: np.ndarray) -> str:
    """The classes under a mask, as in "the classes 'a', 'b' and 'c'"."""
    names = [repr(classes[index]) for index in np.flatnonzero(chosen).tolist()]
    most = MOST_NAMED if len(names) > MOST_NAMED + 1 else None
    return f"the {'class' if len(names) == 1 else 'classes'} {listed(names, most=most)}"


def left_out_notes(
    columns: Sequence[tuple[str, str]], n_unlabelled: int, option: str, target_kind: str = "class"
) -> list[str]:
    """`columns` are names with their reasons, and `option` is how the caller's user lists the features."""
    notes = [f"{name!r} is left out. {reason}" for name, reason in columns[:MOST_NAMED]]
    if others := [repr(name) for name, _ in columns[MOST_NAMED:]]:
        notes.append(f"Also left out: {listed(others, most=4 * MOST_NAMED)}.")
    if notes:
        notes[-1] += f" To use {'it' if len(columns) == 1 else 'one'}, list it with the others in {option}."
    return notes + [unlabelled_note(n_unlabelled, target_kind)] * bool(n_unlabelled)


def unlabelled_note(n_rows: int, target_kind: str = "class") -> str:
    lacking = "an amount" if target_kind == "amount" else "a class"
    return f"{count(n_rows, 'row')} without {lacking} {'is' if n_rows == 1 else 'are'} left out."


def notes_on_idle(given: Iterable[str], settings: Settings, target_kind: str) -> list[str]:
    """About the given settings that have no effect. One that is usual for this kind of target is spared."""
    acting, usual = (settings_for(target_kind, one) for one in (settings, Settings(method=settings.method)))
    return idle_notes([name for name in given if getattr(acting, name) != getattr(usual, name)], acting)


def percent(share: float) -> str:
    """Never rounds to 100% while a row is wrong."""
    return f"{min(share, 0.999) if share < 1 else share:.1%}"
