"""Files that a visitor brings, held in memory, and the tables read from them."""

from dataclasses import dataclass, field
from functools import cache
from io import BytesIO
from typing import Any
from uuid import uuid4

import pandas as pd

from id3app.samples import FOLDER
from id3core import Model
from id3core.data.read import Reading, read


@dataclass(frozen=True)
class File:
    """Two files are equal only when they are the same upload, so a cache key never has to look at the bytes."""

    name: str
    content: bytes = field(compare=False, repr=False)
    identity: str = field(default_factory=lambda: uuid4().hex)

    def open(self) -> BytesIO:
        stream = BytesIO(self.content)
        stream.name = self.name
        return stream

    @property
    def is_model(self) -> bool:
        return self.name.lower().endswith(".json")


@cache
def sample_file(sample: str) -> File:
    return File(f"{sample}.csv", (FOLDER / f"{sample}.csv").read_bytes(), sample)


@dataclass(frozen=True)
class Source:
    """A file, and how to read it."""

    file: File
    names: File | None = None
    options: tuple[tuple[str, Any], ...] = ()  # only those that the visitor set

    def option(self, name: str) -> Any:
        return dict(self.options).get(name)

    def with_option(self, name: str, value: Any) -> "Source":
        options = dict(self.options) | {name: value}
        return Source(self.file, self.names, tuple(sorted(item for item in options.items() if item[1] is not None)))

    def read(self, like: pd.DataFrame | Model | None = None) -> Reading:
        names = self.names.open() if self.names else None
        return read(self.file.open(), names, like, **dict(self.options))
