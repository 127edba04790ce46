"""A cell of numbers, dates or times as an SQL value, whether the database holds it typed or as the file's text.

The three databases that share one statement have no regular expressions, date functions or type tests in common. So
each expression reads only the forms that the training table had, and a form that it cannot read is named as a limit.
"""

import math
import re
from collections.abc import Callable
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from id3core.data import written
from id3core.data.cells import time_text
from id3core.data.schema import Field
from id3core.data.written.numbers import BOUND_MARGIN
from id3core.data.written.text import GAPS
from id3core.export.code.sql_dialect import Dialect

ALIAS = "t"  # without one, SQLite takes a lacking column's name for text
# Every usual marker of a gap, and a typed NaN, consists of these. No number, date or time does.
GAP_CHARACTERS = "".join(sorted(set("".join([" ", *GAPS, *written.MARKERS]))))
ISO_FORM = re.compile(r"1111-11-11(?:[T ]11:11(?::11(?:\.1+)?)? ?(?:Z|(?P<zone>[-+]11:?(?:11)?))?)?")
# What stands before a form's digits, the digits with their marks, and what stands after them.
NUMBER_FORM = re.compile(r"(\D*?)((?:(?<![^\W\d])[.,])?1(?:.*1)?\.?)(\D*)", re.DOTALL)


class Quantity(NamedTuple):
    value: str  # only for a cell that is not a gap
    literal: Callable[[float], str]  # a cut or a fill, in a form that compares with `value`
    limit: str = ""


class Cell:
    def __init__(self, field: Field, dialect: Dialect) -> None:
        self.field, self.dialect = field, dialect
        self.raw = f"{ALIAS}.{dialect.identifier(field.name)}"
        self.text = dialect.cast(self.raw, "TEXT")

    def gap_test(self) -> str:
        """Among numbers, dates or times."""
        dialect, markers = self.dialect, self.field.markers
        rest = dialect.stripped(f"LOWER({self.text})", GAP_CHARACTERS, "LEADING")
        tests = [f"COALESCE({rest}, '') = ''"]
        if own := [marker for marker in markers if marker.lower().strip(GAP_CHARACTERS)]:
            own += [f"{marker}.0" for marker in own if re.fullmatch(r"-?\d+", marker)]
            tests.append(f"TRIM({self.text}) IN ({', '.join(map(dialect.literal, own))})")
        return " OR ".join(tests)

    def quantity(self) -> Quantity:
        return {"date": self._date, "time": self._time}.get(str(self.field.kind), self._number)()

    def _float(self, text: str) -> str:
        """The cast makes every engine compare doubles, as the model does."""
        return self.dialect.cast(text, "FLOAT8")

    def _number(self) -> Quantity:
        field, dialect = self.field, self.dialect
        changes, limit = _number_changes(field)
        digits = dialect.replaced(self.text, changes)
        if field.decimal == "," and any("." in re.sub(r"^\D+|\D+$", "", form) for form in field.forms):
            # A typed 1.5 has a point too, so points mark thousands only where they have three digits after them.
            grouped = f"{digits} LIKE '%,%' OR {digits} LIKE '%.___' AND {digits} NOT LIKE '0.%'"
            digits = f"CASE WHEN {grouped} THEN {dialect.replaced(digits, {'.': '', ',': '.'})} ELSE {digits} END"
            limit = limit or "1.234 is read as 1234, as in training. Do not store such values with three decimals."
        elif field.decimal == ",":
            digits = dialect.replaced(digits, {",": "."})
        # SQLite's text has only 15 digits, while a float32's is what the model reads.
        number = self._float(self.raw if digits == self.text and not field.is_float32 else digits)
        margin = f"COALESCE(NULLIF(ABS({number}), 0), 1) * {BOUND_MARGIN}"
        special = [
            f"WHEN {self.text} LIKE '%{bound}%' AND {self.text} NOT LIKE '%=%' THEN {number} {sign} {margin}"
            for bound, sign in ("<-", ">+")
            if any(bound in form for form in field.forms)
        ]
        if field.unit:
            special.append(f"WHEN {dialect.replaced(self.text, {field.unit: '', ' ': ''})} = '-' THEN 0")
        return Quantity(f"CASE {' '.join(special)} ELSE {number} END" if special else number, dialect.literal, limit)

    def _date(self) -> Quantity:
        """SQLite has no dates, so ISO text is compared. A zone needs arithmetic."""
        text = self.dialect.replaced(f"TRIM({self.text})", {"T": " ", "Z": ""})
        forms = [ISO_FORM.fullmatch(form) for form in self.field.forms]
        is_local = not all(forms) or self.field.date_format or (not forms and self.field.day_first is not None)
        limit = "SQL cannot read the file's dates. Store them as dates, or as 2024-01-31." if is_local else ""
        if any(form and form["zone"] for form in forms):
            return Quantity(self._microseconds(text), lambda moment: str(math.floor(moment)), limit)
        # A shorter text sorts first, so a cut with all its digits takes in every way to write that moment.
        return Quantity(text, lambda moment: f"'{np.datetime64(math.floor(moment), 'us')}~'".replace("T", " "), limit)

    def _microseconds(self, text: str) -> str:
        """Since 1970 in UTC, for the years 1901 to 2099."""
        dialect = self.dialect

        def whole(digits: str) -> str:
            return dialect.cast(digits, "INT")

        year, month, day, hour, minute = (
            whole(dialect.joined("'0'", f"SUBSTR({text}, {start}, {length})"))
            for start, length in ((1, 4), (6, 2), (9, 2), (12, 2), (15, 2))
        )
        starts = accumulate([0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30])
        month_days = f"CASE {month} {' '.join(f'WHEN {at} THEN {days}' for at, days in enumerate(starts, 1))} END"
        leaping = f"({year} - CASE WHEN {month} < 3 THEN 1 ELSE 0 END)"
        # Each division is exact, since the databases round one differently. 719543 makes 1970-01-01 day 0.
        days = f"365 * {year} + ({leaping} - {leaping} % 4) / 4 + {month_days} + {day} - 719543"
        zone = dialect.stripped(f"SUBSTR({text}, 17)", "0123456789:. ", "LEADING")
        offset = whole(f"SUBSTR({dialect.joined(dialect.replaced(zone, {':': ''}), repr('00000'))}, 1, 5)")
        # The offset +05:30 is the number 530, and the last term turns that into 330 minutes.
        minutes = f"({days}) * 1440 + {hour} * 60 + {minute} - ({offset} * 3 + {offset} % 100 * 2) / 5"
        seconds = dialect.replaced(f"REPLACE(SUBSTR({text}, 17), {zone}, '')", {":": ""})
        return f"{self._float(minutes)} * 60000000 + ROUND({self._float(dialect.joined(repr('0'), seconds))} * 1000000)"

    def _time(self) -> Quantity:
        """As the number 93000 for 09:30:00, which sorts as times do."""
        text = f"LOWER(TRIM({self.text}))"
        clock = self.dialect.stripped(text, " apm.", "TRAILING")
        number = self._float(self.dialect.replaced(clock, {":": ""}))
        if not self.field.minutes_first:
            number += f" * CASE WHEN {clock} LIKE '%:%:%' OR {clock} LIKE '%.%' THEN 1 ELSE 100 END"
        if any("m" in form.lower() for form in self.field.forms):
            noon = f"{text} LIKE '12:%'"
            halves = f"WHEN {noon} AND {text} LIKE '%a%' THEN -1 WHEN NOT {noon} AND {text} LIKE '%p%' THEN 1"
            number += f" + 120000 * CASE {halves} ELSE 0 END"
        limit = "SQL reads only times written with colons. Store them as TIME, or as text such as 26:05:00."
        is_plain = self.field.forms and all(re.fullmatch(r"[^d]*1:1(?!.*1[-+]).*", form) for form in self.field.forms)
        return Quantity(number, _time_literal, "" if is_plain else limit)


def _time_literal(microseconds: float) -> str:
    return re.sub(r"^(-?)0+(?=\d)", r"\1", time_text(math.floor(microseconds), always_seconds=True).replace(":", ""))


def _number_changes(field: Field) -> tuple[dict[str, str], str]:
    """The replacements that leave only a number, and what they cannot read. 1K becomes 1e3, and (1) becomes -1."""
    around: dict[str, str] = {field.unit: ""} if field.unit else {}
    within: dict[str, str] = {" ": ""} if field.unit else {}
    limit = ""
    for form in field.forms:
        if re.search(r"[^\D1]", form):
            limit = "SQL cannot read the digits of other scripts. Store them as numbers."
        if no_cents := re.search(r"(?<=1)[,./][-–]+", form):
            around[no_cents[0]], form = "", form.replace(no_cents[0], "")
        if not (found := NUMBER_FORM.fullmatch(form)):
            continue
        before, digits, after = found.groups()
        # What the form makes of a 1 tells its sign, and its power of ten: 3 for 1K.
        size = written.number(f"{before}1{after}", field.decimal, field.unit) or 1
        power = round(math.log10(abs(size)))
        if size < 0 and not re.search(r"[-−–(]", before):  # a trailing minus
            limit = f"SQL cannot read numbers written as {form}. Store them as numbers."
        # A plain sign stays, since typed numbers have it too.
        for piece in re.split(r"[-+]", before):
            around[piece] = "-" if re.search(r"[−–(]", piece) else ""
        around[after] = f"e{power}" if power else ""
        within |= dict.fromkeys(re.findall(r"[\s'’]", digits), "")
        if field.decimal == "." and "," in digits:
            meaning = "" if re.search(r",111(?!1)", digits) else "."
            if within.setdefault(",", meaning) != meaning:
                limit = "SQL cannot read commas that mark both thousands and decimals. Store them as numbers."
    longest_first = sorted(filter(None, around), key=len, reverse=True)
    return {piece: around[piece] for piece in longest_first} | within, limit
