"""The guesses that a user can override."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from numbers import Integral
from typing import Any

from id3core.errors import DataError

KINDS = ("number", "category", "date", "time")
DELIMITER_NAMES = {
    ",": "commas",
    ";": "semicolons",
    "\t": "tabs",
    "|": "bars",
    ":": "colons",
    " ": "spaces",
    "  ": "wide gaps",
}
_SPELLED_OUT = {word: mark for mark, name in DELIMITER_NAMES.items() for word in (name, name[:-1])} | {"\\t": "\t"}
_IN_PANDAS = {"sep": "delimiter", "nrows": "max_rows", "skiprows": "skip_rows", "sheet_name": "sheet"}
_IN_PANDAS |= {"na_values": "missing", "dayfirst": "day_first", "dtype": "kinds", "thousands": "decimal"}


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. `None` means guess. Lists and dicts are stored as tuples, so the value is hashable."""

    delimiter: str | None = None
    header: bool | None = None
    skip_rows: int | None = None
    encoding: str | None = None
    sheet: str | int | None = None
    max_rows: int | None = None
    missing: Sequence[str] | None = None
    decimal: str | None = None
    day_first: bool | None = None
    kinds: Mapping[str, str] | Sequence[tuple[str, str]] | None = None
    last_year: int | None = None

    @classmethod
    def given(cls, keywords: Mapping[str, Any]) -> "ReadOptions":
        names = [option.name for option in fields(cls)]
        for name in sorted(keywords.keys() - names):
            remedy = f"Use {_IN_PANDAS[name]}=" if name in _IN_PANDAS else f"The options are {', '.join(names)}"
            raise DataError(f"There is no reading option {name}=. {remedy}.")
        return cls(**keywords)

    def __post_init__(self) -> None:
        self._store("delimiter", _SPELLED_OUT.get(self.delimiter or "", self.delimiter) or None)
        if self.missing is not None:
            markers = [self.missing] if isinstance(self.missing, str) else self.missing
            self._store("missing", tuple(sorted({str(marker).strip() for marker in markers})))
        if self.kinds is not None:
            self._store("kinds", tuple((str(name), kind) for name, kind in dict(self.kinds).items()))
        self._check()

    def _store(self, name: str, value: object) -> None:
        object.__setattr__(self, name, value)

    def _check(self) -> None:
        for name, least in (("skip_rows", 0), ("max_rows", 1), ("last_year", 1099)):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, Integral) and int(value) >= least):
                raise DataError(f"{name} must be a whole number of at least {least}, not {value!r}.")
        for name, allowed in (("header", (True, False)), ("day_first", (True, False)), ("decimal", (".", ","))):
            value = getattr(self, name)
            if value is not None and (value not in allowed or type(value) is int):
                raise DataError(f"{name} must be {allowed[0]!r} or {allowed[1]!r}, not {value!r}.")
        if set(self.delimiter or "") & set('"\r\n'):
            raise DataError("The delimiter cannot be a quote or a line end. Choose another.")
        for name, kind in dict(self.kinds or ()).items():
            if kind not in KINDS:
                raise DataError(f"The kind of {name!r} must be one of {KINDS}, not {kind!r}.")
