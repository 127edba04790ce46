"""Files that a visitor brings, held in memory, and the tables read from them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from hashlib import sha256
from io import BytesIO
from typing import Any, Self

import pandas as pd

from id3app.host.uploads import is_model, read_upload
from id3app.samples import FOLDER, SAMPLES
from id3core import Model
from id3core.data.cells import kind_of
from id3core.data.frames import schema_of
from id3core.data.read import Reading, read
from id3core.data.target import guess_target
from id3core.run.plan import FileRecord


@dataclass(frozen=True)
class File:
    """Files are compared by `identity`, a digest of the bytes, so a cache key never has to look at them."""

    name: str
    content: bytes = field(compare=False, repr=False)
    typed: bool = field(default=False, compare=False)  # pasted or edited here, so the visitor has no copy on disk
    identity: str = ""  # a sample's is its name

    def __post_init__(self) -> None:
        object.__setattr__(self, "identity", self.identity or sha256(self.content).hexdigest())

    @property
    def sample(self) -> str | None:
        return self.identity if self.identity in SAMPLES else None

    @property
    def is_model(self) -> bool:
        return is_model(self.content)


@cache
def sample_file(sample: str) -> File:
    return File(f"{sample}.csv", (FOLDER / f"{sample}.csv").read_bytes(), identity=sample)


@dataclass(frozen=True)
class Source:
    """A file, and how to read it."""

    file: File
    names: File | None = None
    options: tuple[tuple[str, Any], ...] = ()  # only those that the visitor set
    named_by: Model | None = field(default=None, compare=False)  # a saved model stands in for its names file

    def option(self, name: str) -> Any:
        return dict(self.options).get(name)

    def with_options(self, options: Mapping[str, Any]) -> Self:
        """None takes an option back. Kinds go when the columns get other names, as they are given by name."""
        renames = any(options.get(name, self.option(name)) != self.option(name) for name in ("sheet", "header"))
        kept = {name: value for name, value in self.options if not (renames and name == "kinds")}
        chosen = {name: _hashable(value) for name, value in (kept | dict(options)).items() if value is not None}
        return replace(self, options=tuple(sorted(chosen.items())))

    def with_option(self, name: str, value: Any) -> Self:
        return self.with_options({name: value})

    def with_kind(self, column: str, kind: str) -> Self:
        return self.with_option("kinds", dict(self.option("kinds") or ()) | {column: kind})

    def with_names(self, names: File | None) -> Self:
        return replace(self.with_option("kinds", None), names=names, named_by=None)

    def read(self, like: Any = None) -> Reading:
        like, options = self.named_by if like is None else like, dict(self.options)
        if self.file.sample:
            return read(BytesIO(self.file.content), None, like, **options)
        return read_upload(self.file.content, self.names.content if self.names else None, like, **options)

    @property
    def record(self) -> FileRecord:
        return FileRecord(self.file.name, dict(self.options), self.names.name if self.names else None)


@dataclass(frozen=True, eq=False)
class Dataset:
    """A source that has been read."""

    source: Source
    reading: Reading

    @property
    def table(self) -> pd.DataFrame:
        return self.reading.table

    @cached_property
    def kinds(self) -> dict[str, str]:
        return {name: kind_of(pd.Series(dtype=dtype)) for name, dtype in self.table.dtypes.items()}

    @cached_property
    def ignored(self) -> dict[str, str]:
        """The columns that a names file says to leave out, each with that reason."""
        return dict(schema_of(self.table).left_out)

    @cached_property
    def guessed_target(self) -> str:
        return guess_target(self.table)


def _hashable(value: Any) -> Any:
    """Options come back from JSON as lists and dicts."""
    if isinstance(value, Mapping):
        value = list(value.items())
    return tuple(map(_hashable, value)) if isinstance(value, list | tuple) else value
