"""Inferring how a column writes its dates or times."""

import datetime
import re
from dataclasses import replace

import numpy as np

from id3core.data.cells import date_text
from id3core.data.read.grid import shown
from id3core.data.read.options import ReadOptions
from id3core.data.read.questions import Choice, Question
from id3core.data.read.values.distinct import Distinct, Guess
from id3core.data.schema import Field
from id3core.data.texts import read_texts
from id3core.data.written import date_parts

_YEARS_AHEAD = 30  # as far as a due date or an expiry is likely to lie


def guess_times(column: Distinct, field: Field) -> Guess:
    """59:30 is minutes and seconds where longer times, such as 1:02:10, stand beside it."""
    short = [int(found[1]) for text in column.sample if (found := re.fullmatch(r"(\d+):\d\d", text))]
    minutes_first = max(short, default=0) > 23 and any(text.count(":") == 2 for text in column.sample)
    rule = replace(field, kind="time", minutes_first=field.minutes_first or minutes_first)
    return Guess(rule, read_texts(rule, column.texts))


def guess_dates(column: Distinct, field: Field, options: ReadOptions) -> Guess:
    """The field's `day_first` is set only if the column's own cells, or else the options, settle it."""
    dates = {text: parts for text in column.sample if (parts := date_parts(text))}
    last_year, question = (options.last_year, None) if options.last_year else _last_year(dates, field.name)
    rule = replace(field, kind="date", last_year=last_year, day_first=None)
    if not any("first" in parts for parts in dates.values()):
        return Guess(rule, read_texts(rule, column.texts), question)
    by_day, by_month = (read_texts(replace(rule, day_first=order), column.texts) for order in (True, False))
    only_day, only_month = (
        (np.isnan(by_month) & ~np.isnan(by_day)).any(),
        (np.isnan(by_day) & ~np.isnan(by_month)).any(),
    )
    order = bool(only_day) if only_day != only_month else options.day_first
    differing = np.flatnonzero(np.abs(by_day - by_month) > 0)
    if order is not None or not (only_day or len(differing)):
        return Guess(replace(rule, day_first=order), by_day if order else by_month, question)
    at = differing[0] if len(differing) else np.flatnonzero(np.isnan(by_month) & ~np.isnan(by_day))[0]
    text = shown(column.texts[at].as_py())
    choices = tuple(
        Choice(f"The {first} comes first", first == "day", f"{text} is {_in_words(values[at])}")
        for first, values in (("day", by_day), ("month", by_month))
    )
    doubt = "is among dates written both ways" if only_day else "could have the day or the month first"
    question = Question(f"In {shown(field.name)}, {text} {doubt}.", "day_first", choices, required=True)
    return Guess(rule, np.fmax(by_day, by_month), question)


def _in_words(moment: float) -> str:
    return (
        "no date" if np.isnan(moment) else f"{datetime.datetime.fromisoformat(date_text(moment)):%d %B %Y}".lstrip("0")
    )


def _last_year(dates: dict[str, dict[str, str]], name: str) -> tuple[int, Question | None]:
    """The end of the hundred years around the column's own. Two digits lie in the past, or close ahead."""
    this_year = datetime.date.today().year
    written = {text: int(parts["year"]) for text, parts in dates.items() if parts["year"] != "9999"}
    past, ahead = (
        [year if year > 99 else last - (last - year) % 100 for year in written.values()] or [this_year]
        for last in (this_year, this_year + _YEARS_AHEAD)
    )
    readings = sorted((past, ahead), key=np.ptp)  # the years that lie closer together are the likelier
    ends = [(min(years) + max(years)) // 2 + 50 for years in readings]
    for text, *years in zip(written, *readings, strict=False):
        if years[0] != years[1]:
            labels = [f"From {min(reading)} to {max(reading)}" for reading in readings]
            choices = tuple(map(Choice, labels, ends, (f"{shown(text)} is in {year}" for year in years)))
            return ends[0], Question(f"In {shown(name)}, {shown(text)} has no century.", "last_year", choices)
    return ends[0], None
