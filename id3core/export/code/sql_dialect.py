"""Names, values and casts as each database writes them. The rest of the statement is the same everywhere."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from id3core.data.cells import number_text
from id3core.data.schema import Value
from id3core.errors import DataError

PORTABLE = ("sqlite", "duckdb", "postgres", "postgresql")
TRANSLATED = ("mysql", "spark")


@dataclass(frozen=True)
class Dialect:
    name: str | None  # None is the SQL that SQLite, DuckDB and PostgreSQL share

    @classmethod
    def called(cls, name: str | None) -> "Dialect":
        key = None if name is None else str(name).lower()
        if key not in (None, *PORTABLE, *TRANSLATED):
            raise DataError(f"There is no SQL dialect {name!r}. Use one of: {', '.join(PORTABLE + TRANSLATED)}.")
        return cls(key if key in TRANSLATED else None)

    def identifier(self, name: str) -> str:
        return self._translated(_quoted(name, '"'))

    def cast(self, column: str, to: str) -> str:
        """`to` is FLOAT8, INT or TEXT."""
        return self._translated(f"CAST(x AS {to})").replace("x", column, 1)

    def joined(self, *texts: str) -> str:
        return f"CONCAT({', '.join(texts)})" if self.name == "mysql" else f"({' || '.join(texts)})"

    def stripped(self, text: str, characters: str, side: str) -> str:
        """Without any of these characters on its LEADING or TRAILING side."""
        if self.name == "mysql" and len(characters) > 1:
            run = f"[{re.escape(characters)}]+"
            return f"REGEXP_REPLACE({text}, {self.literal(f'^{run}' if side == 'LEADING' else f'{run}$')}, '')"
        if self.name:
            return f"TRIM({side} {self.literal(characters)} FROM {text})"
        return f"{'LTRIM' if side == 'LEADING' else 'RTRIM'}({text}, {self.literal(characters)})"

    def replaced(self, text: str, changes: Mapping[str, str]) -> str:
        for old, new in changes.items():
            text = f"REPLACE({text}, {self.literal(old)}, {self.literal(new)})"
        return text

    def exact(self, text: str) -> str:
        """MySQL would ignore letter case, accents and padding when it compares text."""
        return f"CAST(CONVERT({text} USING utf8mb4) AS BINARY)" if self.name == "mysql" else text

    def literal(self, value: Value) -> str:
        if isinstance(value, str):
            return self._translated(_quoted(value, "'"))
        if not isinstance(value, float):
            return str(value).upper()
        if math.isinf(value):
            raise DataError("The tree holds an infinite value, which SQL cannot. Empty those cells, and train again.")
        # With an exponent, a long number is read as a double, and not as a decimal that is then rounded again.
        return text if len(text := number_text(value)) <= 15 else np.format_float_scientific(value, trim="-")

    def _translated(self, portable: str) -> str:
        if self.name is None:
            return portable
        import sqlglot

        return sqlglot.transpile(portable, read="duckdb", write=self.name)[0]


def _quoted(text: str, mark: str) -> str:
    if "\0" in text:
        raise DataError(f"{text!r} holds a zero byte, which SQL cannot. Remove it, and train again.")
    return mark + text.replace(mark, mark * 2) + mark
