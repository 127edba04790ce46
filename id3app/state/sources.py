"""Files that a visitor brings, held in memory, and the tables read from them."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from hashlib import sha256
from io import BytesIO
from typing import Any, Self

import pandas as pd

from id3app.host.uploads import is_model, read_upload
from id3app.samples import FOLDER, SAMPLES
from id3core import DataError, Model
from id3core.data.cells import kind_of
from id3core.data.frames import attached
from id3core.data.read import Reading, read
from id3core.data.schema import Schema
from id3core.data.target_guess import TargetGuess, target_guess
from id3core.run.plan import FileRecord

_SCHEMA_MARK = b"columns of a saved model\n"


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
    def text(self) -> str:
        """Of a typed file."""
        return self.content.decode(errors="replace")

    @property
    def is_model(self) -> bool:
        return is_model(self.content)

    @property
    def is_stand_in(self) -> bool:
        """Whether `names_from_model` made it."""
        return self.content.startswith(_SCHEMA_MARK)


def names_from_model(name: str, model: Model) -> File:
    """A stand-in for the names file that a saved model's table was read with."""
    return File(name, _SCHEMA_MARK + json.dumps(model.fitted.schema.record()).encode())


def table_key(file: File, sheet: str | int | None) -> str:
    """What a table's choices are kept under."""
    return file.identity if sheet is None else f"{file.identity} {sheet}"


@cache
def sample_file(sample: str) -> File:
    return File(f"{sample}.csv", (FOLDER / f"{sample}.csv").read_bytes(), identity=sample)


@dataclass(frozen=True)
class Source:
    """A file, and how to read it."""

    file: File
    names: File | None = None
    options: tuple[tuple[str, Any], ...] = ()  # only those that the visitor set

    def option(self, name: str) -> Any:
        return dict(self.options).get(name)

    def with_options(self, options: Mapping[str, Any]) -> Self:
        """None takes an option back."""
        merged = dict(self.options) | dict(options)
        chosen = {name: _hashable(value) for name, value in merged.items() if value is not None}
        return replace(self, options=tuple(sorted(chosen.items())))

    def with_option(self, name: str, value: Any) -> Self:
        return self.with_options({name: value})

    def with_kind(self, column: str, kind: str) -> Self:
        return self.with_option("kinds", dict(self.option("kinds") or ()) | {column: kind})

    def with_names(self, names: File | None) -> Self:
        return replace(self, names=names)

    def read(self, like: Any = None) -> Reading:
        options, names = dict(self.options), self.names
        if self.file.sample:
            return read(BytesIO(self.file.content), None, like, **options)
        if names and names.is_stand_in:
            schema = Schema.from_record(json.loads(names.content.removeprefix(_SCHEMA_MARK)))
            return read_upload(self.file.content, None, schema, **options)
        return read_upload(self.file.content, names.content if names else None, like, **options)

    @property
    def record(self) -> FileRecord:
        return FileRecord(self.file.name, dict(self.options), self.names.name if self.names else None)


@dataclass(frozen=True, eq=False)
class Dataset:
    """A source that has been read."""

    source: Source
    reading: Reading

    @classmethod
    def read(cls, source: Source) -> Self:
        with naming(source):
            return cls(source, source.read())

    @property
    def key(self) -> str:
        return table_key(self.source.file, self.reading.options.sheet)

    @property
    def table(self) -> pd.DataFrame:
        return self.reading.table

    @cached_property
    def kinds(self) -> dict[str, str]:
        dtypes = {dtype.name: dtype for dtype in self.table.dtypes}
        kinds = {name: kind_of(pd.Series(dtype=dtype)) for name, dtype in dtypes.items()}
        return {column: kinds[dtype.name] for column, dtype in self.table.dtypes.items()}

    @cached_property
    def ignored(self) -> dict[str, str]:
        """The columns that a names file says to leave out, each with that reason."""
        schema = attached(self.table)
        return dict(schema.left_out) if schema else {}

    @cached_property
    def target_guess(self) -> TargetGuess:
        return target_guess(self.table)


@contextmanager
def naming(source: Source) -> Iterator[None]:
    """Errors in the block say which file they are about."""
    try:
        yield
    except DataError as error:
        names = f", read with {source.names.name}" if source.names else ""
        error.args = (f"{source.file.name}{names}: {error}",)
        raise


def _hashable(value: Any) -> Any:
    """Options come back from JSON as lists and dicts."""
    if isinstance(value, Mapping):
        value = list(value.items())
    return tuple(map(_hashable, value)) if isinstance(value, list | tuple) else value
