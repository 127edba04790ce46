"""Inferring the unit and the decimal mark of a column of numbers, and telling numbers from codes and labels."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from id3core.data.cells import number_text
from id3core.data.read.grid import Row, shown
from id3core.data.read.options import ReadOptions
from id3core.data.read.questions import Choice, Question
from id3core.data.read.values.distinct import Distinct, Guess
from id3core.data.read.values.doubts import are_lists, find_doubt
from id3core.data.read.values.plain import EXACT_LIMIT, has_leading_zeros
from id3core.data.schema import Field
from id3core.data.texts import read_texts
from id3core.data.written import DIGITS, number, number_parts
from id3core.data.written.numbers import NumberParts

Numbers = dict[str, NumberParts]  # the parts of each text

_FITS = {mark: re.compile(pattern, re.ASCII).fullmatch for mark, pattern in DIGITS.items()}
_MARKS = {".": "The decimal mark is a point", ",": "The decimal mark is a comma"}
_INNER_MARK = re.compile(r"[.,]\d")
_LETTER = re.compile(r"[^\W\d]|#")
_JOINED = re.compile(r"\d[-_.@][^\W\d]|^[^\W\d]+[-_]\d")  # as in 12.jpg and ID-5
_CURRENCY = re.compile(r"(Rs|Rp|[Kk]r|Tk|KSh|USD|EUR|GBP|INR|CHF|JPY|CNY|CAD|AUD|AED|PKR|IDR|ZAR)\.?")
_SCALE = re.compile(r"(?<![^\W\d])[kKM]$")  # as in 125K and $1.5M


def numbers_among(texts: Iterable[str]) -> Numbers:
    return {text: parts for text in texts if (parts := number_parts(text)) and _marks_that_fit(parts)}


def _marks_that_fit(parts: NumberParts) -> str:
    return "".join(mark for mark, fits in _FITS.items() if fits(parts.digits))


def looks_like_number(text: str) -> bool:
    """For one cell alone. A name such as x1 or 1a has letters too, so they count only as a short word behind it."""
    if _FITS["."](text.removeprefix("-")):
        return True
    if not (parts := numbers_among([text]).get(text)) or parts.bound or _has_prefix(parts):
        return False
    after = _SCALE.sub("", parts.after)
    return not _LETTER.search(after) or (len(after) <= 4 and text.endswith(f" {after}"))


def _has_prefix(parts: NumberParts) -> bool:
    """Whether letters come first, other than those of a currency sign such as R$ or Rs."""
    if _CURRENCY.fullmatch(parts.before):
        return False
    return bool(_LETTER.search(parts.before)) and unicodedata.category(parts.before[-1]) != "Sc"


def shown_decimal(cells: Row) -> str | None:
    """The mark of the first cell that fits only one, as 2,5 does and 1,234 does not."""
    marked = (number_parts(cell) for cell in cells if _INNER_MARK.search(cell) and looks_like_number(cell))
    fitting = map(_marks_that_fit, filter(None, marked))
    mark = next((marks for marks in fitting if len(marks) == 1), None)
    return None if mark == "," and are_lists(cells) else mark


def guess_numbers(column: Distinct, numbers: Numbers, field: Field, options: ReadOptions, usual: str | None) -> Guess:
    """`numbers` are those of the column's sample, and `usual` is the decimal mark of the file's other columns."""
    decimal, question = _decimal(numbers, field.name, options, usual)
    rule = replace(field, kind="number", unit=_unit(numbers), decimal=decimal, markers=(), span=None)
    if field.kind is None and _are_codes(column, numbers, rule):
        return Guess(field)
    values = read_texts(rule, column.texts)
    values[column.absent] = np.nan
    if field.kind is not None:
        return Guess(rule, values, question)
    too_long = column.texts.filter(np.abs(values) >= EXACT_LIMIT)[:100].to_pylist()
    if any(text.lstrip("+-").isdecimal() for text in too_long) or _are_labels(column, numbers, values):
        return Guess(field)
    if not (doubt := find_doubt(column, numbers, rule, values)):
        return Guess(rule, values, question)
    if doubt.choices[0].value == "number":
        return Guess(rule, values, doubt)
    return Guess(field, None, doubt if len(numbers) == len(column.sample) else None)  # 1,2,3 leaves no doubt


def _unit(numbers: Numbers) -> str:
    """The commonest text around the digits. Letters in front of only some numbers make those a code."""
    unprefixed = [parts for parts in numbers.values() if not _has_prefix(parts)]
    units = [parts.unit for parts in (unprefixed if len(unprefixed) >= len(numbers) / 2 else numbers.values())]
    counts = Counter(units if set(units) == {"M"} else (_SCALE.sub("", unit) for unit in units))
    unit = max(filter(None, counts), key=counts.__getitem__, default="")
    # A word beside only one or two of many numbers is somebody's remark, which must not become part of a model.
    is_remark = len(_LETTER.findall(unit)) > 2 and counts[unit] < min(3, len(units) / 2)
    return "" if is_remark else unit


def _decimal(numbers: Numbers, name: str, options: ReadOptions, usual: str | None) -> tuple[str, Question | None]:
    """The column's own cells decide, then the user, then whole numbers beside ones such as 19.500, then the file."""
    fitting = Counter(map(_marks_that_fit, numbers.values()))
    if fitting["."] != fitting[","]:
        return max(".,", key=fitting.__getitem__), None
    marked = [parts.digits for parts in numbers.values() if re.fullmatch(r"\d+[.,]\d{3}", parts.digits)]
    if options.decimal or not marked:
        return options.decimal or usual or ".", None
    mark, other = ".," if "." in marked[0] else ",."
    whole = max((len(parts.digits) for parts in numbers.values() if parts.digits.isdecimal()), default=0)
    zeros = sum(digits.endswith("0") for digits in marked)
    all_round, has_unit = zeros == len(marked) > 3, any(parts.unit for parts in numbers.values())
    # Thousands stand beside smaller whole numbers, or are round prices.
    grouped = (whole in (2, 3) and (len(marked) > 3 or zeros > 0)) or (all_round and has_unit)
    # Semicolons leave both marks open. Elsewhere a point is the usual one, and between commas always so.
    expected = usual or ("." if options.delimiter == "," or (mark == "." and options.delimiter != ";") else None)
    decimal = other if grouped else expected or (mark if options.delimiter == ";" else ".")
    if (grouped and expected != mark) or (decimal == expected and (usual or mark != decimal or not all_round)):
        return decimal, None
    values = {each: number_text(number(marked[0], each) or 0) for each in sorted(".,", key=lambda x: x != decimal)}
    choices = tuple(Choice(_MARKS[each], each, f"{shown(marked[0])} is {value}") for each, value in values.items())
    doubt = f"In {shown(name)}, the mark in {shown(marked[0])} could be for decimals or for thousands."
    if expected is None:  # no column shows the mark, so the answer is the whole file's
        return decimal, Question(doubt, "decimal", choices, required=True)
    return decimal, Question(doubt, "decimal", choices, name)


def _are_codes(column: Distinct, numbers: Numbers, rule: Field) -> bool:
    """Leading zeros would be lost. Letters in front are a code's (D1, Room 12), unless the numbers look like prices."""
    shared = {text: parts for text, parts in numbers.items() if number(text, rule.decimal, rule.unit) is not None}
    if has_leading_zeros(column.texts) or len(shared) <= len(numbers) / 2 or all(map(_JOINED.search, shared)):
        return True
    prefixed = [parts.digits for parts in shared.values() if _has_prefix(parts)]
    if not all(map(str.isdecimal, prefixed)):
        return any(re.search(r"[.,]\d$", digits) for digits in prefixed) and " " not in next(iter(shared))  # E11.9
    if not prefixed or len(rule.unit or "") > 3 or any(re.match(r"0\d|\d{16}", digits) for digits in prefixed):
        return bool(prefixed)
    amounts, repeat = list(map(int, prefixed)), column.counts.max() > 1
    counted = np.ptp(amounts) < 2 * len(column.texts) and (min(amounts) <= 1 or not repeat)
    like_prices = math.gcd(*amounts) >= 5 or len(set(map(len, prefixed))) > 1 or (repeat and " " in next(iter(shared)))
    return bool(counted or not like_prices)


def _are_labels(column: Distinct, numbers: Numbers, values: np.ndarray) -> bool:
    """A few repeating texts such as "3G", "5more", ">50K" or "3+" name groups, as do just two such as "36 months"."""
    n_bounds = sum(bool(parts.bound) for parts in numbers.values())
    n_exact = len(numbers) - n_bounds
    measured = len(numbers) > 2 and all(" " in text for text in numbers)
    worded = not measured and any(_LETTER.search(parts.unit) for parts in numbers.values())
    return n_bounds > n_exact or (
        (worded or (n_bounds > 0 and n_exact < 4)) and not column.is_varied(~np.isnan(values))
    )
