"""The process that does risky work. It takes pickled calls on its input, and writes each outcome to its output."""

import pickle
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any

from id3app.host.channel import pipes, send
from id3app.host.memory import collect_seldom
from id3core.data.read import read
from id3core.errors import DataError


def serve() -> None:
    calls, _ = pipes()
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash must not write the upload to disk
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")  # out of memory, Linux ends this process first
    read(BytesIO(b"size,kind\n1.5,\xc3\xa9\n2,b\n"))  # to load the libraries before anyone waits
    collect_seldom()
    while calls.peek(1):  # empty once the server has gone
        send(_outcome(pickle.load(calls)))


def _outcome(call: Callable[[], Any]) -> Any:
    try:
        return call()
    except (DataError, MemoryError) as error:
        return error
    except Exception as error:
        traceback.print_tb(error.__traceback__)  # without the message, which could quote the visitor's cells
        return DataError(f"The file could not be read ({type(error).__name__}). Save it again, as CSV if you can.")


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        serve()
