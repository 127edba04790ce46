"""Dates as people write them, with the order of day and month taken from evidence."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from id3core.data.read.grid import flags

DATE_TYPE = "datetime64[us]"
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_NAME = rf"(?P<name>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>[12]\d\d\d|\d\d)"
_TIME = (
    r"(?:(?:t|,? +)(?P<hour>\d\d?):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"
    r" ?(?:z|utc|gmt|(?P<zone>[-+]\d\d):?(?P<zone_minute>\d\d)?)?)?"
)
_FORMS = [
    f"(?i)^{form}{_TIME}$"
    for form in (
        r"(?P<year>[12]\d\d\d|9999)[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?",
        rf"(?P<first>\d\d?)/(?P<other>\d\d?)/{_YEAR}",
        r"(?P<first>\d\d?)-(?P<other>\d\d?)-(?P<year>[12]\d\d\d)",
        r"(?P<first>\d\d)-(?P<other>\d\d)-(?P<year>\d\d)",
        r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>[12]\d\d\d)",
        r"(?P<day>\d\d)\.(?P<month>\d\d)\.(?P<year>\d\d)",
        rf"{_WEEKDAY}{_DAY}[- /]?{_NAME},?[- /]?{_YEAR}",
        rf"{_WEEKDAY}{_NAME}[- /]{_DAY},?[- /]{_YEAR}",
        r"(?P<year>(?:19|20)\d\d)-(?P<month>[01]\d)",
        rf"{_NAME}[- ](?P<year>[12]\d\d\d)",
    )
]
_PATTERNS = [re.compile(form, re.ASCII) for form in _FORMS]


def looks_like_date(text: str) -> bool:
    return 6 <= len(text) <= 50 and any(pattern.match(text) for pattern in _PATTERNS)


@dataclass
class Dates:
    """A column's distinct texts under both orders, NaT where a text is no date."""

    day_first: np.ndarray
    month_first: np.ndarray

    def valid(self) -> np.ndarray:
        return ~(np.isnat(self.day_first) & np.isnat(self.month_first))

    def orders_shown(self) -> set[bool]:
        """The values of `day_first` that some text demands."""
        no_day, no_month = np.isnat(self.day_first), np.isnat(self.month_first)
        return {order for order, shown in ((True, no_month & ~no_day), (False, no_day & ~no_month)) if shown.any()}

    def differing(self) -> np.ndarray:
        return np.flatnonzero(self.day_first.view(np.int64) != self.month_first.view(np.int64))


def parse_dates(cells: pa.Array) -> Dates | None:
    sample = [text for text in cells[:: len(cells) // 60 + 1].to_pylist() if looks_like_date(text)]
    if not sample:
        return None
    if len(cells) > 1000 and sample[0][4] == "-":
        try:
            stamps = np.array(cells.cast(pa.timestamp("us")))
            return Dates(stamps, stamps)
        except pa.ArrowInvalid:
            pass
    dates = Dates(*np.full((2, len(cells)), "NaT", DATE_TYPE))
    for form in _FORMS:
        found = flags(pc.match_substring_regex(cells, form))
        if found.any():
            parts = pc.extract_regex(cells.filter(found), form)
            groups = {field.name: parts.field(field.name) for field in parts.type}
            dates.day_first[found] = _assemble({"day": groups.get("first"), "month": groups.get("other")} | groups)
            dates.month_first[found] = _assemble({"day": groups.get("other"), "month": groups.get("first")} | groups)
    return dates


def _assemble(groups: dict[str, pa.Array]) -> np.ndarray:
    def number(name: str) -> np.ndarray:
        return np.array(pc.if_else(pc.equal(groups[name], ""), "0", groups[name]).cast(pa.float64()))

    if "name" in groups:
        month = np.array(pc.index_in(pc.ascii_lower(groups["name"]), pa.array(_MONTHS))) + 1
    else:
        month = number("month")
    year, hour, half = number("year"), number("hour"), pc.ascii_lower(groups["half"])
    year = np.select([year < 50, year < 100], [year + 2000, year + 1900], year)
    hour = np.where(flags(pc.equal(half, "")), hour, hour % 12 + 12 * flags(pc.equal(half, "pm")))
    zone = number("zone") * 60 + np.copysign(number("zone_minute"), number("zone"))
    seconds = (hour * 60 + number("minute") - zone) * 60 + number("second")
    day = np.ones(len(year)) if groups["day"] is None else number("day")
    days = _calendar(year, np.where(hour > 24, 0, month), day)
    return days + np.rint(seconds * 1e6).astype("timedelta64[us]")


def _calendar(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    months = ((year - 1970) * 12 + month - 1).astype(np.int64).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1).astype(np.int64).astype("timedelta64[D]")
    real = (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months)
    return np.where(real, days.astype(DATE_TYPE), np.datetime64("NaT", "us"))


def dates_from_numbers(numbers: np.ndarray) -> np.ndarray:
    """For a column known to hold dates: 20240131, or the day count that a spreadsheet shows for an unformatted date."""
    compact = np.where((numbers >= 1e7) & (numbers < 3e7), numbers, 0)
    dates = _calendar(compact // 10_000, compact // 100 % 100, compact % 100)
    serial = (numbers > 3000) & (numbers < 100_000)
    dates[serial] = np.datetime64("1899-12-30") + np.rint(numbers[serial] * 86_400).astype("timedelta64[s]")
    return dates
