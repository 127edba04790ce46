"""Pictures of a tree, drawn without a system Graphviz or system fonts."""

import os
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from id3core.draw import picture_worker
from id3core.draw.dot import picture_dot, to_dot
from id3core.draw.picture_fonts import font_config, lacking_message
from id3core.errors import DataError
from id3core.tree.fitted import FittedTree
from id3core.writing import write_whole

FORMATS = ("png", "svg", "pdf", "dot")
TIME_LIMIT = 60  # seconds
_TURNS = threading.BoundedSemaphore(2)  # Each picture can take a core and some hundreds of megabytes.


def render(
    fitted: FittedTree, format: str, *, root: int = 0, max_depth: int | None = None, node_size: float = 80
) -> bytes:
    """The subtree under `root`, down to `max_depth` levels below it. `node_size` is a node's height in pixels.

    A tree too large for a picture is drawn to the depth that fits, and the picture says so.
    """
    if (format := format.lower()) not in FORMATS:
        raise DataError(f"A picture cannot be of the type {format!r}. Use .png, .svg, .pdf or .dot.")
    write = to_dot if format == "dot" else picture_dot
    source = write(fitted, root=root, max_depth=max_depth, node_size=node_size).encode()
    return source if format == "dot" else _run_graphviz(source, format)


def draw(
    fitted: FittedTree,
    path: str | os.PathLike[str],
    *,
    root: int = 0,
    max_depth: int | None = None,
    node_size: float = 80,
) -> None:
    """Write a picture of the type that the file's name ends in."""
    path = Path(path)
    picture = render(fitted, path.suffix.removeprefix("."), root=root, max_depth=max_depth, node_size=node_size)
    write_whole(path, picture)


def _run_graphviz(source: bytes, format: str) -> bytes:
    """Graphviz holds the interpreter's lock while it works, so it gets a process of its own."""
    with _TURNS, tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "fonts.conf")
        config.write_text(font_config(), encoding="utf-8")
        command = [sys.executable, "-P", picture_worker.__file__, format]
        environment = os.environ | {"FONTCONFIG_FILE": str(config)}
        try:
            done = subprocess.run(command, input=source, capture_output=True, env=environment, timeout=TIME_LIMIT)
        except subprocess.TimeoutExpired as error:
            raise DataError(f"Drawing took over {TIME_LIMIT} seconds. Draw fewer levels or smaller nodes.") from error
    if done.returncode == picture_worker.NO_FONT and done.stdout:
        raise DataError(lacking_message(done.stdout.decode()))
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2] or "it was stopped"
        raise DataError(f"Graphviz could not draw the picture ({cause}). Draw fewer levels, or save it as .dot.")
    return done.stdout
