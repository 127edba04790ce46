"""A conversion loses nothing in silence: what reading a column as numbers would blur becomes a question."""

import re

import numpy as np

from id3core.data.cells import number_text
from id3core.data.read.grid import shown
from id3core.data.read.questions import Choice, Question
from id3core.data.read.values.distinct import Distinct
from id3core.data.schema import Field
from id3core.data.written import DIGITS, number, number_parts
from id3core.data.written.numbers import NumberParts

_LIST = re.compile(r"(\d\d?(,\d\d?)*)?")


def find_doubt(column: Distinct, numbers: dict[str, NumberParts], rule: Field, values: np.ndarray) -> Question | None:
    """`numbers` are the parts of the sample's texts, and `values` those of all texts under the `rule`."""
    if are_lists(column.sample):
        return _ask(rule, next(text for text in column.sample if "," in text), "could be a list of codes", "category")
    tenths = [text[:-2] for text in numbers if len(numbers) <= 30 and text.endswith(".10")]
    if twins := _twins(column, rule, values):  # version 1.10 follows 1.9, or is followed by 1.11
        likelier = "category" if any(stem + end in numbers for stem in tenths for end in ("9", "11")) else "number"
        return _ask(rule, twins[1], f"would be the same number as {shown(twins[0])}", likelier)
    if stems := [stem for stem in tenths if f"{stem}9" in numbers]:
        return _ask(rule, f"{stems[0]}10", f"could be the version after {shown(f'{stems[0]}9')}", "category")
    some_are_bare = any(not parts.unit for parts in numbers.values())
    for text, parts in numbers.items():
        if not re.fullmatch(DIGITS[rule.decimal], parts.digits):
            return _ask(rule, text, "has another decimal mark than the rest", "number")
        if some_are_bare and parts.unit == rule.unit and parts.unit.isalpha():
            return _ask(rule, text, "has a word that other cells lack", "number")
    return None


def are_lists(texts: list[str]) -> bool:
    """The ticked boxes of a survey, such as 1,3: small numbers, none twice, that also come first or alone."""
    if not all(map(_LIST.fullmatch, texts)):
        return False
    lists = [list(map(int, text.split(","))) for text in texts if text]
    first, later = {codes[0] for codes in lists}, {code for codes in lists for code in codes[1:]}
    in_order = all(codes == sorted(codes) for codes in lists)  # the highest codes then seldom come first
    if len(later) < 2 or any(len(set(codes)) < len(codes) for codes in lists):
        return False
    return later <= first or (in_order and len(later & first) > len(later) / 2)


def _twins(column: Distinct, rule: Field, values: np.ndarray) -> list[str]:
    """Two texts that have one value and differ in more than style, the shorter first."""
    order = np.argsort(values)
    same = np.flatnonzero(values[order[1:]] == values[order[:-1]])[:1000]
    ones, others = column.texts.take(order[same]).to_pylist(), column.texts.take(order[same + 1]).to_pylist()
    for pair in zip(ones, others, strict=True):
        if len({_meaning(parts, rule) for parts in map(number_parts, pair) if parts}) > 1:
            return sorted(pair, key=len)
    return []


def _meaning(parts: NumberParts, rule: Field) -> tuple[str, bool, bool]:
    """What could set a cell apart from another of its value: a bound, a unit, or the ten in version 1.10."""
    return parts.bound, bool(rule.unit and parts.unit), bool(re.search(r"[.,][1-9]0$", parts.digits))


def _ask(rule: Field, text: str, doubt: str, likelier: str) -> Question:
    value = number(text, rule.decimal, rule.unit)
    choices = [
        Choice("They are numbers", "number", f"{shown(text)} is {'missing' if value is None else number_text(value)}"),
        Choice("They are categories", "category", f"{shown(text)} stays as it is"),
    ]
    choices.sort(key=lambda choice: choice.value != likelier)
    return Question(f"In {shown(rule.name)}, {shown(text)} {doubt}.", "kinds", tuple(choices), rule.name)
