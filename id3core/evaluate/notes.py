"""Phrases that several evaluations share."""

from collections.abc import Iterable, Sequence

import numpy as np

from id3core.data.cells import Value
from id3core.data.examples import Examples
from id3core.data.schema import Field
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


def left_out_notes(columns: Sequence[tuple[str, str]], option: str) -> list[str]:
    """`columns` are names with their reasons, and `option` is how the caller's user lists the features."""
    notes = [f"{name!r} is left out. {reason}" for name, reason in columns[:MOST_NAMED]]
    if others := [repr(name) for name, _ in columns[MOST_NAMED:]]:
        notes.append(f"Also left out: {listed(others, most=4 * MOST_NAMED)}.")
    if notes:
        notes[-1] += f" To use {'it' if len(columns) == 1 else 'one'}, list it with the others in {option}."
    return notes


def unlabelled_notes(n_rows: int, target: Field, target_kind: str) -> list[str]:
    """About the rows that have no target, if there are any."""
    if not n_rows:
        return []
    lacking = "an amount" if target_kind == "amount" else "a class"
    note = f"{count(n_rows, 'row')} without {lacking} {'is' if n_rows == 1 else 'are'} left out."
    if target.has_remarks:
        note += f" Text in the target {target.name!r} counts as empty. To keep such a row, correct its cell."
    return [note]


def unlabelled_notes_of(examples: Examples) -> list[str]:
    target = examples.schema[str(examples.schema.target)]
    return unlabelled_notes(examples.unlabelled, target, examples.target_kind)


def notes_on_idle(given: Iterable[str], settings: Settings, target_kind: str) -> list[str]:
    """About the given settings that have no effect. One that is usual for this kind of target is spared."""
    acting, usual = (settings_for(target_kind, one) for one in (settings, Settings(method=settings.method)))
    return idle_notes([name for name in given if getattr(acting, name) != getattr(usual, name)], acting)


def percent(share: float) -> str:
    """Never rounds to 100% while a row is wrong."""
    return f"{min(share, 0.999) if share < 1 else share:.1%}"
