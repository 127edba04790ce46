"""What each database writes in its own way. The rest of the statement is the same everywhere."""

import math
import re
from collections.abc import Iterable, Mapping

from id3core.data.cells import number_text
from id3core.data.schema import Value
from id3core.errors import DataError
from id3core.export.code.sql.layout import all_of, hanging, with_list


class Dialect:
    """The SQL that SQLite, DuckDB and PostgreSQL share. It has no regular expressions, dates or tests of a type."""

    name_mark = '"'
    text_type, float_type, whole_type = "TEXT", "FLOAT8", "INT"
    length_function = "LENGTH"
    guesses_date_order = True  # DuckDB's import does
    has_lateral_joins = False
    joins_each_step = False  # in place of a WITH clause, whose steps the planner would merge into one huge expression
    padding = " \t\xa0"

    def identifier(self, name: str) -> str:
        return _quoted(name, self.name_mark)

    def literal(self, value: Value) -> str:
        if isinstance(value, str):
            return self.text_literal(value)
        if not isinstance(value, float):
            return str(value).upper()
        if math.isinf(value):
            raise DataError("The tree holds an infinite value, which SQL cannot. Empty those cells, and train again.")
        # With an exponent, a long number is read as a double, and not as a decimal that is then rounded again.
        text = number_text(value)
        return text if len(text) <= 15 or "e" in text else f"{text}e0"

    def text_literal(self, text: str) -> str:
        return _quoted(text, "'")

    def as_text(self, cell: str) -> str:
        return self.exact(f"CAST({cell} AS {self.text_type})")

    def as_timed_text(self, cell: str, pattern: str) -> str:
        """Where a stored timestamp would not print as the file wrote it, it is written by the pattern."""
        return self.as_text(cell)

    def as_float(self, text: str) -> str:
        return f"CAST({text} AS {self.float_type})"

    def as_whole(self, text: str) -> str:
        return f"CAST({text} AS {self.whole_type})"

    def exact(self, text: str) -> str:
        """A text that equals another only if every character does."""
        return text

    def loses_digits(self, cell: str, text: str) -> str | None:
        """A test for a stored number whose text has too few digits. None if the database never gives such a text."""
        is_sqlite = "CAST(0.9 AS INT) = 0  -- only in SQLite, whose text of a stored number lacks its last digits"
        return all_of(is_sqlite, f"{self.as_text(self.as_float(cell))} = {text}")

    def was_converted(self, cell: str, example: str) -> str | None:
        """A test for a cell that an import may have converted from text. None if the database's never does.

        The `example` is text that would fit the cell's type, and would then print in another way.
        """
        is_duckdb = "1 / 2 > 0  -- only in DuckDB, whose import guesses types"
        in_own_type = self.as_text(f"COALESCE(NULLIF({cell}, {cell}), '{example}')")
        return all_of(is_duckdb, f"{in_own_type} <> '{example}' /* not held as text */")

    def hangs_on_a_zone(self, cell: str, cuts: Iterable[float]) -> str | None:
        """A test for a stored time that is on another side of a cut in UTC, where its zone cannot be seen."""
        return None

    def length(self, text: str) -> str:
        return f"{self.length_function}({text})"

    def joined(self, *texts: str) -> str:
        return " || ".join(texts)

    def trimmed(self, text: str, characters: str) -> str:
        """`characters` is SQL, as `text` is."""
        return f"TRIM({text}, {characters})"

    def without_outer(self, text: str, characters: str) -> str:
        return self.trimmed(text, self.literal(characters))

    def without_leading(self, text: str, characters: str) -> str:
        return f"LTRIM({text}, {self.literal(characters)})"

    def without_trailing(self, text: str, characters: str) -> str:
        return f"RTRIM({text}, {self.literal(characters)})"

    def replaced(self, text: str, changes: Mapping[str, str]) -> str:
        for old, new in changes.items():
            text = f"REPLACE({text}, {self.literal(old)}, {self.literal(new)})"
        return text

    def shape(self, text: str) -> str:
        """With 9 for every digit."""
        changes = " ".join(f"'{digit}','9')," for digit in range(9)).removesuffix(",")
        return hanging(f"{'REPLACE(' * 9}{text},", changes)

    def among(self, text: str, values: Iterable[Value], negated: bool = False) -> str:
        first, *others = map(self.literal, dict.fromkeys(values))
        if others:
            return with_list(f"{text} {'NOT IN' if negated else 'IN'}", [first, *others])
        return f"{text} {'<>' if negated else '='} {first}"

    def surrounded(self, text: str, start: str, end: str) -> str:
        """A test that a text starts and ends so."""
        pattern = "%".join(re.sub(r"[%_!]", r"!\g<0>", piece) for piece in (start, end))
        escape = " ESCAPE '!'" if re.search(r"[!\\]", pattern) else ""
        return f"{text} LIKE {self.literal(pattern)}{escape}"


class Postgres(Dialect):
    has_lateral_joins = True

    def was_converted(self, cell: str, example: str) -> str | None:
        return None

    def loses_digits(self, cell: str, text: str) -> str | None:
        return None

    def shape(self, text: str) -> str:
        return f"TRANSLATE({text}, '012345678', '999999999')"


class WithBackslashes(Dialect):
    """MySQL and Spark, in whose texts a backslash is an escape."""

    name_mark = "`"
    float_type = "DOUBLE"
    guesses_date_order = False
    has_lateral_joins = joins_each_step = True
    padding = " \t\xa0\r\n"
    _ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "\t": "\\t", "\r": "\\r", "\n": "\\n"})

    def text_literal(self, text: str) -> str:
        _refuse_zero_byte(text)
        return f"'{text.translate(self._ESCAPES)}'"


class MySQL(WithBackslashes):
    text_type, whole_type = "CHAR CHARACTER SET utf8mb4", "SIGNED"
    length_function = "CHAR_LENGTH"

    def exact(self, text: str) -> str:
        """Its usual collations ignore letter case, accents and padding."""
        converted = text if text.endswith("utf8mb4)") else f"CONVERT({text} USING utf8mb4)"
        return f"{converted} COLLATE utf8mb4_0900_bin"

    def loses_digits(self, cell: str, text: str) -> str | None:
        is_number = f"{self.as_text(cell)} REGEXP '^-?[0-9]+([.][0-9]+)?(e-?[0-9]+)?$'"
        return all_of(is_number, f"ABS({cell} - {text}) > ABS({cell}) * 6e-8 /* a FLOAT prints only six digits */")

    def was_converted(self, cell: str, example: str) -> str | None:
        return None

    def joined(self, *texts: str) -> str:
        return f"CONCAT({', '.join(texts)})"

    def trimmed(self, text: str, characters: str) -> str:
        return f"REGEXP_REPLACE({text}, CONCAT('^[', {characters}, ']+|[', {characters}, ']+$'), '')"

    def without_outer(self, text: str, characters: str) -> str:
        return self.without_trailing(self.without_leading(text, characters), characters)

    def without_leading(self, text: str, characters: str) -> str:
        return f"REGEXP_REPLACE({text}, {self.literal(f'^[{re.escape(characters)}]+')}, '')"

    def without_trailing(self, text: str, characters: str) -> str:
        return f"REGEXP_REPLACE({text}, {self.literal(f'[{re.escape(characters)}]+$')}, '')"

    def shape(self, text: str) -> str:
        return f"REGEXP_REPLACE({text}, '[0-9]', '9')"


class Spark(WithBackslashes):
    text_type = "STRING"

    def as_timed_text(self, cell: str, pattern: str) -> str:
        """A TIMESTAMP prints without its zone, and an import makes one of 9:30, with today's date."""
        written = f"DATE_FORMAT({self.as_text(cell)}, '{pattern}')"
        return f"IF(TYPEOF({cell}) = 'timestamp', {written}, {self.as_text(cell)})"

    def loses_digits(self, cell: str, text: str) -> str | None:
        return None

    def was_converted(self, cell: str, example: str) -> str | None:
        return f"TYPEOF({cell}) <> 'string'"

    def hangs_on_a_zone(self, cell: str, cuts: Iterable[float]) -> str | None:
        """An import makes a TIMESTAMP of a time with a zone, and of one without, which it takes for the session's."""
        moment = f"TRY_CAST({self.as_text(cell)} AS TIMESTAMP)"
        by_the_clock = f"FROM_UTC_TIMESTAMP({moment}, CURRENT_TIMEZONE())"
        return all_of(
            f"TYPEOF({cell}) = 'timestamp'  -- and the answer depends on whether the file gave its zone",
            hanging(
                with_list("EXISTS(ARRAY", (str(math.floor(cut)) for cut in cuts)) + ", cut ->",
                f"(UNIX_MICROS({moment}) <= cut)",
                f"<> (UNIX_MICROS({by_the_clock}) <= cut))",
            ),
        )

    def trimmed(self, text: str, characters: str) -> str:
        return f"BTRIM({text}, {characters})"

    def without_leading(self, text: str, characters: str) -> str:
        return f"TRIM(LEADING {self.literal(characters)} FROM {text})"

    def without_trailing(self, text: str, characters: str) -> str:
        return f"TRIM(TRAILING {self.literal(characters)} FROM {text})"

    def shape(self, text: str) -> str:
        return f"TRANSLATE({text}, '012345678', '999999999')"


DIALECTS = {
    "sqlite": Dialect(),
    "duckdb": Dialect(),
    "postgres": Postgres(),
    "postgresql": Postgres(),
    "mysql": MySQL(),
    "spark": Spark(),
}


def dialect_called(name: str | None) -> Dialect:
    if name is None:
        return Dialect()
    if str(name).lower() not in DIALECTS:
        raise DataError(f"There is no SQL dialect {name!r}. Use one of: {', '.join(DIALECTS)}.")
    return DIALECTS[name.lower()]


def _quoted(text: str, mark: str) -> str:
    _refuse_zero_byte(text)
    return mark + text.replace(mark, mark * 2) + mark


def _refuse_zero_byte(text: str) -> None:
    if "\0" in text:
        raise DataError(f"{text!r} holds a zero byte, which SQL cannot. Remove it, and train again.")
