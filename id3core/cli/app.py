"""`id3 app`: serve the dashboard on this computer only."""

import os
import subprocess
import sys
import tomllib
from argparse import Namespace
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from id3core.errors import DataError


def run(options: Namespace) -> None:
    arguments = command(options.port, options.no_browser)
    if sys.platform == "win32":
        raise SystemExit(subprocess.call(arguments))
    os.execv(sys.executable, arguments)  # so that whatever stops this process stops the server


def command(port: int | None, no_browser: bool) -> list[str]:
    """The theme goes in as flags, since Streamlit would look for a config file in the user's own folder."""
    if port is not None and not 0 < port < 2**16:
        raise DataError(f"There is no port {port}. Use a number from 1 to 65535, such as 8501.")
    spec = find_spec("id3app")
    if spec is None or spec.origin is None or find_spec("streamlit") is None:
        raise DataError("The dashboard is not installed. Install id3core again, with its dependencies.")
    folder = Path(spec.origin).parent
    config = tomllib.loads((folder / "config.toml").read_text(encoding="utf-8"))
    config.setdefault("server", {}).update(address="localhost", port=port, headless=no_browser or None)
    # -P keeps a stray random.py in the user's folder from being imported, but an uninstalled checkout needs it off.
    python = [sys.executable] if folder.parent == Path.cwd() else [sys.executable, "-P"]
    return [*python, "-m", "streamlit", "run", str(folder / "run.py"), *_flags(config, "--")]


def _flags(section: dict[str, Any], start: str) -> Iterator[str]:
    for name, value in section.items():
        if isinstance(value, dict):
            yield from _flags(value, f"{start}{name}.")
        elif value is not None:
            for item in value if isinstance(value, list) else [value]:
                yield f"{start}{name}={str(item).lower() if isinstance(item, bool) else item}"
