"""Writing a file without ever leaving half of one."""

import os
import secrets
import shutil
from pathlib import Path

from id3core.errors import DataError

FilePath = str | os.PathLike[str]


def write_whole(path: FilePath, content: bytes) -> None:
    """Either the new file is all there, or the old one is untouched."""
    try:
        if Path(path).exists() and not Path(path).is_file():  # a pipe or a device cannot be replaced
            Path(path).write_bytes(content)
        else:
            _replace(Path(path).resolve(), content)
    except OSError as error:
        raise DataError(f"Cannot write {os.fspath(path)}: {error.strerror or error}. Choose another place.") from error


def _replace(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)
