"""The dates and durations of SPSS, Stata and SAS: plain numbers, which only their display format marks out."""

import datetime
import re
from collections.abc import Callable
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from id3core.data.read.formats.typed import text_of
from id3core.data.read.grid import Column

_1960, _GREGORIAN_EVE = np.datetime64("1960-01-01", "us"), np.datetime64("1582-10-14", "us")
_MILLISECOND, _SECOND, _DAY = 1e3, 1e6, 86_400e6
_AFTER_LEAP_SECONDS = np.array(
    [f"{year}-07" for year in (1972, 1981, 1982, 1983, 1985, 1992, 1993, 1994, 1997, 2012, 2015)]
    + [f"{year}-01" for year in (*range(1973, 1981), 1988, 1990, 1991, 1996, 1999, 2006, 2009, 2017)],
    "datetime64[us]",
)


def _lengths(step: float, numbers: np.ndarray) -> np.ndarray:
    """Whole steps apart from the rest, since a float cannot hold all the microseconds since 1582."""
    whole = np.floor(numbers)
    rest = np.rint((numbers - whole) * step / _MILLISECOND) * _MILLISECOND
    return (whole.astype(np.int64) * int(step) + rest.astype(np.int64)).astype("timedelta64[us]")


def _counted(origin: np.datetime64, step: float, numbers: np.ndarray) -> np.ndarray:
    return origin + _lengths(step, numbers)


def _months(step: int, numbers: np.ndarray) -> np.ndarray:
    return np.datetime64("1960-01") + numbers.astype(np.int64) * step


def _weeks(numbers: np.ndarray) -> np.ndarray:
    """Stata starts week 1 on 1 January, and has 52 in every year."""
    years, weeks = np.divmod(numbers.astype(np.int64), 52)
    return (np.datetime64("1960") + years).astype("datetime64[D]") + 7 * weeks


def _with_leap_seconds(numbers: np.ndarray) -> np.ndarray:
    moments = _counted(_1960, _MILLISECOND, numbers)
    second = np.timedelta64(1, "s")
    as_counted = np.sort(_AFTER_LEAP_SECONDS) + np.arange(1, len(_AFTER_LEAP_SECONDS) + 1) * second
    return moments - as_counted.searchsorted(moments, side="right") * second


# For each program, its formats and what their numbers mean. The first that fits counts.
_FORMATS: dict[str, dict[str, Callable[[np.ndarray], np.ndarray]]] = {
    "SPSS": {
        r"[DM]?TIME[\d.]*": partial(_lengths, _SECOND),
        r"([AEJS]?DATE|DATETIME|YMDHMS|QYR|MOYR|WKYR)[\d.]*": partial(_counted, _GREGORIAN_EVE, _SECOND),
    },
    "Stata": {
        r"%-?t[cC]([Hh]{2}|MM|SS|\.s*|[aApP]\.?[mM]\.?|[:_])+": partial(_lengths, _MILLISECOND),
        r"%-?tc.*": partial(_counted, _1960, _MILLISECOND),
        r"%-?tC.*": _with_leap_seconds,
        r"%-?t?d.*": partial(_counted, _1960, _DAY),
        r"%-?tw.*": _weeks,
        r"%-?tm.*": partial(_months, 1),
        r"%-?tq.*": partial(_months, 3),
        r"%-?th.*": partial(_months, 6),
    },
    "SAS": {
        r"(?i)(TIME(AMPM)?|TOD|HHMM|HOUR|MMSS|(B|E|IS)8601(T[MXZ]|LZ)|NLTIM(E|AP))[\d.]*": partial(_lengths, _SECOND),
        r"(?i)(DATETIME|DATEAMPM|MDYAMPM|DT(DATE|MONYY|YEAR|YYQC|WKDATX)|(B|E|IS)8601D[NTXZ]|NLDATM[A-Z]*|EURDFDT)"
        r"[\d.]*": partial(_counted, _1960, _SECOND),
        r"(?i)(DATE|DAY|(DDMMYY|MMDDYY|YYMMDD|YYMM|MMYY|YYQR?)[BCDNPS]?|MONYY|YYMON|JUL(DAY|IAN)|(WEEK|WORD)DAT[EX]"
        r"|WEEK(DAY|[UVW])|(DOW|MON)NAME|MONTH|QTRR?|YEAR|(B|E|IS)8601DA|NLDATE[A-Z]*|EURDF[A-Z]+)"
        r"[\d.]*": partial(_counted, _1960, _DAY),
    },
}


def as_dates_or_times(column: Column, program: str, display_format: str | None) -> Column | None:
    """Dates as Arrow's, and durations as text such as 26:00:00. None for a column of anything else."""
    fitting = (meaning for form, meaning in _FORMATS[program].items() if re.fullmatch(form, display_format or ""))
    meaning = next(fitting, None)
    if meaning is None or column.type == pa.string():
        return None
    distinct = column.drop_null().unique()
    moments = meaning(distinct.to_numpy(zero_copy_only=False).astype(np.float64))
    if moments.dtype.kind == "m":
        cells = pa.array([text_of(length) for length in moments.astype(datetime.timedelta)], pa.string())
    elif ((moments < np.datetime64("0001")) | (moments >= np.datetime64("10000"))).any():
        return None
    else:
        cells = pa.array(moments.astype("datetime64[us]"))
    return pc.take(cells, pc.index_in(column, distinct))
