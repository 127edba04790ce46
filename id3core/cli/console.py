"""Results go to standard output, and everything else to standard error."""

import codecs
import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from id3core.errors import DataError

QUIET_SECONDS = 1.0

_held_notes: list[str] = []


def show(content: str | bytes) -> None:
    """Always as UTF-8, since a redirected Windows console would fail on the tree's lines, and with no mark."""
    if isinstance(content, str):
        content = (content.removesuffix("\n") + "\n").encode(errors="backslashreplace")
    release_notes()
    sys.stdout.buffer.write(content.removeprefix(codecs.BOM_UTF8))
    sys.stdout.buffer.flush()


def show_json(value: Any) -> None:
    show(json.dumps(value, ensure_ascii=False))


def note(*messages: str) -> None:
    """Notes wait for the result or for a sign of long work, so that a quick failure prints only its error."""
    _held_notes.extend(messages)


def release_notes() -> None:
    for message in _held_notes:
        print("".join(char if char.isprintable() else " " for char in message), file=sys.stderr)
    _held_notes.clear()


def fail(message: str) -> None:
    _held_notes[:] = [f"id3: error: {message}"]
    release_notes()


@contextmanager
def progress(task: str) -> Iterator[Callable[[float], None]]:
    """Quick work shows nothing. A terminal gets one line that counts up, and a log gets a line every few seconds."""
    in_place, due, shown = sys.stderr.isatty(), time.monotonic() + QUIET_SECONDS, False

    def report(share: float) -> None:
        nonlocal due, shown
        if time.monotonic() >= due:
            release_notes()
            print(f"{task}: {share:.0%}", end="\r" if in_place else "\n", file=sys.stderr, flush=True)
            due, shown = time.monotonic() + (0.1 if in_place else 5), True

    try:
        yield report
    finally:
        if shown and in_place:
            print(" " * len(f"{task}: 100%"), end="\r", file=sys.stderr, flush=True)


def check_outputs(outputs: Iterable[str | None], inputs: Iterable[str | None]) -> None:
    """Before any long work, and so that a slip of the hand cannot replace the data with a result."""
    existing = [path for path in inputs if path and os.path.isfile(path)]
    for output in filter(None, outputs):
        if os.path.exists(output) and any(os.path.samefile(output, path) for path in existing):
            raise DataError(f"{output} is an input, and would be overwritten. Choose another name.")
        if not os.path.isdir(os.path.dirname(output) or "."):
            raise DataError(f"Cannot write {output}: its folder does not exist. Make the folder, or choose another.")
