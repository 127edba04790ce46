"""The worker's end of its pipes. It asks the server for an upload piece by piece, so a sample needs no second copy."""

import io
import os
import pickle
from functools import cache
from typing import Any, BinaryIO, NamedTuple

_BUFFER_BYTES = 256 * 1024


class Piece(NamedTuple):
    """A request to the server, which answers with just these bytes of the upload."""

    start: int
    stop: int


@cache
def pipes() -> tuple[io.BufferedReader, BinaryIO]:
    """From the server, and to it."""
    incoming, outgoing = os.fdopen(0, "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land among the messages
    return incoming, outgoing


def send(message: Any) -> None:
    _, outgoing = pipes()
    pickle.dump(message, outgoing, protocol=5)
    outgoing.flush()


def open_upload(size: int) -> BinaryIO:
    """The upload that the present call is about, as a file."""
    return io.BufferedReader(_Upload(size), _BUFFER_BYTES)


class _Upload(io.RawIOBase):
    def __init__(self, size: int) -> None:
        self._size = size
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        origins = {os.SEEK_SET: 0, os.SEEK_CUR: self._position, os.SEEK_END: self._size}
        self._position = max(origins[whence] + offset, 0)
        return self._position

    def readinto(self, buffer: Any) -> int:
        length = min(len(buffer), self._size - self._position)
        if length <= 0:
            return 0
        send(Piece(self._position, self._position + length))
        incoming, _ = pipes()
        incoming.readinto(memoryview(buffer)[:length])
        self._position += length
        return length
