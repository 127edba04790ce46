"""Inferring how a column writes its dates or times."""

import datetime
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from id3core.data.read.grid import shown
from id3core.data.read.options import ReadOptions
from id3core.data.read.questions import Choice, Question
from id3core.data.read.values.distinct import Distinct, Guess
from id3core.data.schema import Field
from id3core.data.texts import read_texts
from id3core.data.written import date, date_parts

_DAY, _MONTH = r"(1[3-9]|2\d|3[01])[-/]", r"(0?[1-9]|1[0-2])[-/]"  # a day that cannot be a month
_SHOWS_ORDER = {True: f"^{_DAY}{_MONTH}", False: f"^{_MONTH}{_DAY}"}
_YEARS_AHEAD = 30  # as far as a due date or an expiry is likely to lie


def guess_times(column: Distinct, field: Field, options: ReadOptions) -> Guess:
    """59:30 is minutes and seconds where longer times, such as 1:02:10, stand beside it."""
    short = [int(found[1]) for text in column.sample if (found := re.fullmatch(r"(\d+):\d\d", text))]
    shows_minutes = max(short, default=0) > 23 and any(text.count(":") == 2 for text in column.sample)
    minutes_first = options.minutes_first
    if minutes_first is None:
        minutes_first = field.minutes_first or shows_minutes
    rule = replace(field, kind="time", minutes_first=minutes_first)
    return Guess(rule, read_texts(rule, column.texts))


def guess_dates(column: Distinct, field: Field, options: ReadOptions) -> Guess:
    """The column's own cells settle the order of day and month, or else the options do."""
    dates = {text: parts for text in column.sample if (parts := date_parts(text)) and parts["year"] != "9999"}
    if field.date_format or not dates:
        rule = replace(field, kind="date", last_year=options.last_year or field.last_year)
        return Guess(rule, read_texts(rule, column.texts))
    last_year, question = (options.last_year, None) if options.last_year else _last_year(dates, field.name)
    shows = {order: pc.match_substring_regex(column.texts, form).true_count for order, form in _SHOWS_ORDER.items()}
    orders = [order for order, n_texts in shows.items() if n_texts]
    pairs = {text: {int(parts["first"]), int(parts["other"])} for text, parts in dates.items() if "first" in parts}
    unsure = next((text for text, pair in pairs.items() if len(pair) == 2), None)
    order = orders[0] if len(orders) == 1 else options.day_first if unsure else None
    rule = replace(field, kind="date", last_year=last_year, day_first=order)
    if order is not None or unsure is None:
        return Guess(rule, read_texts(rule, column.texts), question)
    choices = (
        Choice("The day comes first", True, f"{shown(unsure)} is {_in_words(date(unsure, True, last_year))}"),
        Choice("The month comes first", False, f"{shown(unsure)} is {_in_words(date(unsure, False, last_year))}"),
    )
    doubt = "is among dates written both ways" if orders else "could have the day or the month first"
    question = Question(f"In {shown(field.name)}, {shown(unsure)} {doubt}.", "day_first", choices, required=True)
    either_way = (read_texts(replace(rule, day_first=first), column.texts) for first in (True, False))
    return Guess(rule, np.fmax(*either_way), question)


def _in_words(moment: float | None) -> str:
    return "no date" if moment is None else f"{pd.Timestamp(moment, unit='us'):%d %B %Y}".lstrip("0")


def _last_year(dates: dict[str, dict[str, str]], name: str) -> tuple[int, Question | None]:
    """The end of the hundred years around the column's own. Two digits lie in the past, or close ahead."""
    this_year = datetime.date.today().year
    written = {text: int(parts["year"]) for text, parts in dates.items()}
    past, ahead = (
        [year if year > 99 else last - (last - year) % 100 for year in written.values()]
        for last in (this_year, this_year + _YEARS_AHEAD)
    )
    readings = sorted((past, ahead), key=np.ptp)  # the years that lie closer together are the likelier
    ends = [(min(years) + max(years)) // 2 + 50 for years in readings]
    for text, *years in zip(written, *readings, strict=False):
        if years[0] != years[1]:
            labels = [f"From {min(reading)} to {max(reading)}" for reading in readings]
            choices = tuple(map(Choice, labels, ends, (f"{shown(text)} is in {year}" for year in years)))
            return ends[0], Question(f"In {shown(name)}, {shown(text)} has no century.", "last_year", choices, name)
    return ends[0], None
