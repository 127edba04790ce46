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
BINARY_SUFFIXES = {"xlsx", "xlsm", "xls", "ods", "parquet", "sav", "dta", "zip", "gz", "png", "jpg", "pdf", "docx"}

_held_notes: list[str] = []


def show(content: str | bytes) -> None:
    """Always as UTF-8, since a redirected Windows console would fail on the tree's lines, and with no mark."""
    if isinstance(content, str):
        content = (content.removesuffix("\n") + "\n").encode(errors="backslashreplace")
    release_notes()
    rest = memoryview(content.removeprefix(codecs.BOM_UTF8))
    try:
        while rest:  # an unbuffered stream may take only a part
            rest = rest[sys.stdout.buffer.write(rest) or 0 :]
        sys.stdout.buffer.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try again as it exits
        if not isinstance(error, BrokenPipeError):  # the reader has what it wants, as with `| head`
            raise DataError(f"Cannot write the output: {error.strerror}. What was written is incomplete.") from error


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
    sources = [path for path in inputs if path and os.path.isfile(path)]
    earlier: list[str] = []
    for output in filter(None, outputs):
        if any(_is_same_file(output, path) for path in sources):
            raise DataError(f"{output} is an input, and would be overwritten. Choose another name.")
        if any(_is_same_file(output, path) for path in earlier):
            raise DataError(f"{output} is named for two results, and one would overwrite the other. Use two names.")
        if not os.path.isdir(os.path.dirname(output) or "."):
            raise DataError(f"Cannot write {output}: its folder does not exist. Make the folder, or choose another.")
        if os.path.isdir(output):
            raise DataError(f"Cannot write {output}: it is a folder. Name a file in it.")
        earlier.append(output)


def _is_same_file(one: str, other: str) -> bool:
    if os.path.exists(one) and os.path.exists(other):
        return os.path.isfile(one) and os.path.samefile(one, other)
    return os.path.normcase(os.path.realpath(one)) == os.path.normcase(os.path.realpath(other))


def suffix_of(path: str) -> str:
    return os.path.splitext(path)[1].lower().removeprefix(".")


def check_suffix(path: str | None, what: str, *own: str) -> None:
    """A file must not be named as one that other programs would fail to open."""
    if path and suffix_of(path) in BINARY_SUFFIXES - set(own):
        remedy = " or ".join(f".{suffix}" for suffix in own)
        raise DataError(f"{what} cannot be written as .{suffix_of(path)}. End the name {path} in {remedy}.")
