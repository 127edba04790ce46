"""The guesses that a user can override."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from numbers import Integral, Real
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
_IN_PANDAS |= {"na_values": "missing", "dayfirst": "day_first", "dtype": "kinds"}
COLUMN_OPTIONS = ("missing", "decimal", "day_first", "last_year", "minutes_first", "percent")  # for `by_column`
_LEAST = {"skip_rows": 0, "max_rows": 1, "sample_rows": 1, "sample_seed": 0, "last_year": 1099}
_EITHER = {"header": (True, False), "day_first": (True, False), "decimal": (".", ",")}
_EITHER |= {"percent": ("points", "fractions"), "minutes_first": (True, False)}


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
    percent: str | None = None
    by_column: Mapping[str, Mapping[str, Any]] | Sequence[tuple[str, Any]] | None = None
    sample_rows: int | None = None
    sample_seed: int | None = None
    minutes_first: bool | None = None

    @classmethod
    def given(cls, keywords: Mapping[str, Any]) -> "ReadOptions":
        names = [option.name for option in fields(cls)]
        for name in sorted(keywords.keys() - names):
            raise DataError(f"There is no reading option {name}=. {_remedy(name, keywords[name], names)}.")
        return cls(**keywords)

    def for_column(self, name: str) -> "ReadOptions":
        """With that column's own options in place of the whole file's."""
        own = self.own_options.get(name)
        return replace(self, by_column=None, **own) if own else self

    @property
    def own_options(self) -> dict[str, dict[str, Any]]:
        return {name: dict(own) for name, own in dict(self.by_column or ()).items()}

    def __post_init__(self) -> None:
        self._check_types()
        self._store("delimiter", _SPELLED_OUT.get(self.delimiter or "", self.delimiter) or None)
        if self.missing is not None:
            markers = [self.missing] if isinstance(self.missing, str | Real) else self.missing
            self._store("missing", tuple(sorted({str(marker).strip() for marker in markers})))
        if self.kinds is not None:
            self._store("kinds", _frozen_kinds(self.kinds))
        if self.by_column is not None:
            self._store("by_column", _frozen_by_column(self.by_column))
        self._check()

    def _store(self, name: str, value: object) -> None:
        object.__setattr__(self, name, value)

    def _check_types(self) -> None:
        if isinstance(self.missing, Mapping):
            raise DataError('missing is for every column. For one, use by_column={"age": {"missing": [-999]}}.')
        for name, allowed in {"delimiter": str, "encoding": str, "sheet": (str, int)}.items():
            value = getattr(self, name)
            if value is not None and not isinstance(value, allowed):  # type: ignore[arg-type]
                raise DataError(f"{name} cannot be {value!r}. Give it as text.")

    def _check(self) -> None:
        for name, least in _LEAST.items():
            value = getattr(self, name)
            if value is not None and not (isinstance(value, Integral) and int(value) >= least):
                raise DataError(f"{name} must be a whole number of at least {least}, not {value!r}.")
        for name, allowed in _EITHER.items():
            value = getattr(self, name)
            if value is not None and (value not in allowed or type(value) is int):
                raise DataError(f"{name} must be {allowed[0]!r} or {allowed[1]!r}, not {value!r}.")
        if self.max_rows and self.sample_rows:
            raise DataError("max_rows reads the first rows, and sample_rows a random sample. Give only one of them.")
        if set(self.delimiter or "") & set('"\r\n'):
            raise DataError("The delimiter cannot be a quote or a line end. Choose another.")
        for name, kind in dict(self.kinds or ()).items():
            if kind not in KINDS:
                raise DataError(f"The kind of {name!r} must be one of {KINDS}, not {kind!r}.")


def _remedy(name: str, value: Any, names: list[str]) -> str:
    if name == "thousands":
        decimal = "," if value == "." else "."
        return f"Thousands marks are read without one. To settle what 1{value}234 means, use {decimal=}"
    if name in _IN_PANDAS:
        return f"Use {_IN_PANDAS[name]}="
    return f"The options are {', '.join(names)}"


def _frozen_kinds(kinds: Any) -> tuple[tuple[str, str], ...]:
    try:
        return tuple((str(name), kind) for name, kind in dict(kinds).items())
    except (TypeError, ValueError):
        raise DataError('kinds must give each column its kind, as {"region": "category"}.') from None


def _frozen_by_column(by_column: Any) -> tuple[tuple[str, Any], ...]:
    try:
        given = {str(name): dict(own) for name, own in dict(by_column).items()}
    except (TypeError, ValueError):
        raise DataError('by_column must give each column its options, as {"born": {"last_year": 2010}}.') from None
    frozen = []
    for name, own in given.items():
        for option in sorted(own.keys() - set(COLUMN_OPTIONS)):
            raise DataError(f"{option} cannot be set for one column. These can: {', '.join(COLUMN_OPTIONS)}.")
        checked = ReadOptions(**own)
        frozen.append((name, tuple((option, getattr(checked, option)) for option in sorted(own))))
    return tuple(frozen)
