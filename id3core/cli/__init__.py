"""The `id3` command. Each subcommand has a module with a `run`, imported only once it is chosen."""

import gc
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from id3core.cli.console import fail, release_notes
from id3core.cli.parser import build_parser
from id3core.errors import DataError

__all__ = ["main"]


def main(arguments: Sequence[str] | None = None) -> int:
    """The exit status: 0, 1 for a fault in the input, or 2 for one in the command line."""
    parser = build_parser()
    options = parser.parse_args(arguments)
    if options.command is None:
        parser.print_help()
        return 0
    try:
        _loaded(options.command).run(options)
    except (DataError, OSError) as error:
        fail(str(error))
        return 1
    except MemoryError:
        fail("There is not enough memory. Use fewer rows, with --max-rows, or fewer columns.")
        return 1
    except KeyboardInterrupt:
        return 130
    release_notes()
    return 0


def _loaded(command: str) -> ModuleType:
    """What the imports make is never garbage, and searching it for some takes a quarter of a small run's time."""
    gc.disable()
    try:
        return import_module(f"id3core.cli.{command}")
    finally:
        gc.freeze()
        gc.enable()
