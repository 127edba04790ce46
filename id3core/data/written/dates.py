"""Dates and times as people write them. Both become microseconds: since 1970 in UTC, and since midnight."""

import re
from contextlib import suppress
from datetime import datetime, timedelta, timezone

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?P<name>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>[12]\d\d\d|\d\d)"
# Of `first` and `other`, one is the day and one is the month.
_DAY_FORMS = [
    re.compile(form, re.ASCII | re.IGNORECASE)
    for form in (
        r"(?P<year>[12]\d\d\d|9999)[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?",
        rf"(?P<first>\d\d?)/(?P<other>\d\d?)/{_YEAR}",
        r"(?P<first>\d\d?)-(?P<other>\d\d?)-(?P<year>[12]\d\d\d)",
        r"(?P<first>\d\d)-(?P<other>\d\d)-(?P<year>\d\d)",
        r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>[12]\d\d\d)",
        r"(?P<day>\d\d)\.(?P<month>\d\d)\.(?P<year>\d\d)",
        rf"{_WEEKDAY}{_DAY}[- /]?{_MONTH},?[- /]?{_YEAR}",
        rf"{_WEEKDAY}{_MONTH}[- /]{_DAY},?[- /]{_YEAR}",
        r"(?P<year>(?:19|20)\d\d)-(?P<month>[01]\d)",
        rf"{_MONTH}[- ](?P<year>[12]\d\d\d)",
    )
]
DAY_AND_TIME = r"(?s)^(?P<day>.*?)(?:(?:[Tt]|,? +)(?P<time>\d\d?:\d\d.*))?$"
_TIME = re.compile(
    r"(?:(?P<days>-?\d{1,6}) days?,? ?\+?)?"
    r"(?:(?P<minus>-)?(?P<first>\d{1,7}):(?P<second>[0-5]\d)(?::(?P<third>[0-5]\d))?(?:[.,](?P<fraction>\d+))?"
    r" ?(?:(?P<half>[ap])\.?m\.?)? ?(?:z|utc|gmt|(?P<zone>[-+]\d\d):?(?P<zone_minutes>\d\d)?)?)?",
    re.ASCII | re.IGNORECASE,
)
# As in 2h 50m, 1 hr 5 min, 9h30 and PT7M14S.
_SPELT_TIME = re.compile(
    r"(?:pt)?(?:(\d{1,7}) ?h(?:ours?|rs?)?\.?,? ?)?(?:(\d{1,7}) ?(?:m(?:inutes?|ins?)?\.?,? ?|(?<=h\d\d)$))?"
    r"(?:(\d{1,7}) ?s(?:econds?|ecs?)?\.?)?",
    re.ASCII | re.IGNORECASE,
)


def date_parts(text: str) -> dict[str, str] | None:
    """The parts of a text that has the form of a date, by the names in `_DAY_FORMS`. Its time is not checked."""
    day = _day_and_time(text)[0]
    return next((found.groupdict() for form in _DAY_FORMS if (found := form.fullmatch(day))), None)


def date(
    text: str, day_first: bool | None = None, last_year: int = 2049, date_format: str | None = None
) -> float | None:
    """None unless the text is one certain date. Two digits mean the latest such year up to `last_year`."""
    if date_format:
        with suppress(ValueError):
            moment = datetime.strptime(text, date_format)
            return _since_1970(moment.replace(year=_year(moment.year, last_year)) if "%y" in date_format else moment)
    with suppress(ValueError):
        return _since_1970(datetime.fromisoformat(text))
    day, clock = _day_and_time(text)
    start, since = _start_of(day, day_first, last_year), time(clock) if clock else 0
    return None if start is None or since is None else start + since


def time(text: str, minutes_first: bool = False) -> float | None:
    """A time of day or a duration. With `minutes_first`, 45:30 is minutes and seconds."""
    if not text or not (found := _TIME.fullmatch(text)):
        parts = spelt.groups() if (spelt := _SPELT_TIME.fullmatch(text)) else ()
        return sum(int(part or 0) * 60**power * 1e6 for power, part in enumerate(parts[::-1])) if any(parts) else None
    days, hours, minutes, seconds = (int(found[name] or 0) for name in ("days", "first", "second", "third"))
    if found["half"]:
        hours = hours % 12 + 12 * (found["half"] in "pP")
    elif not found["third"] and (minutes_first or found["fraction"]):
        hours, minutes, seconds = 0, hours, minutes
    if found["zone"]:
        hours -= int(found["zone"])
        minutes -= int(found["zone"][0] + (found["zone_minutes"] or "0"))
    clock = ((hours * 60 + minutes) * 60 + seconds) * 1e6 + int((found["fraction"] or "").ljust(6, "0")[:6])
    return days * 86_400e6 + (-clock if found["minus"] else clock)


def _day_and_time(text: str) -> tuple[str, str | None]:
    return re.findall(DAY_AND_TIME, text)[0]


def _start_of(text: str, day_first: bool | None, last_year: int) -> float | None:
    if not (parts := date_parts(text)):
        return _counted_day(text)
    year = int(parts["year"]) if len(parts["year"]) > 2 else _year(int(parts["year"]), last_year)
    if "first" in parts:
        pair = int(parts["first"]), int(parts["other"])
        readings = [pair, pair[::-1]] if day_first is None else [pair[::-1] if day_first else pair]
    else:
        month = _MONTHS.index(parts["name"].lower()) + 1 if "name" in parts else int(parts["month"])
        readings = [(month, int(parts.get("day", 1)))]
    starts = set()
    for month, day in readings:
        with suppress(ValueError):
            starts.add(_since_1970(datetime(year, month, day)))
    return starts.pop() if len(starts) == 1 else None


def _counted_day(text: str) -> float | None:
    """A bare number: a year, or the count of days that a spreadsheet shows for an unformatted date."""
    if not re.fullmatch(r"[1-9][0-9]{3,4}(\.[0-9]*)?", text):
        return None
    if (count := float(text)) <= 3000:
        return _since_1970(datetime(int(count), 1, 1)) if count.is_integer() else None
    return _since_1970(datetime(1899, 12, 30)) + round(count * 86_400) * 1e6


def _year(ending: int, last_year: int) -> int:
    return last_year - (last_year - ending) % 100


def _since_1970(moment: datetime) -> float:
    return float(
        (moment - datetime(1970, 1, 1, tzinfo=moment.tzinfo and timezone(timedelta(0)))) // timedelta(microseconds=1)
    )
