"""Tests for a cell of categories that may not be what it looks like. Its row's answer is NULL."""

import re
import string
import unicodedata
from collections import Counter
from collections.abc import Iterator

from id3core.data.cells import number_text
from id3core.data.columns import Column
from id3core.data.written.categories import BOOLEAN_WORDS, UNSEEN
from id3core.data.written.text import tidy
from id3core.export.code.sql.cleaning import Steps
from id3core.export.code.sql.dialects import Dialect
from id3core.export.code.sql.layout import all_of, any_of, hanging

NUMERAL = re.compile(r"[-+]?\.?\d[\d.]*")
NUMERAL_CHARACTERS = "0123456789+-.eE'"
CLOCK_OR_DATE = re.compile(r"\d+:\d|\d{4}-\d|\d+[-/. ]\d+[-/. ]\d+")
# What some import makes a number of, in lower case. Spark reads 3D and 12F as Java does.
IMPORTED_NUMBER = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)[df]?|(0x[\da-f]+|0b[01]+)", re.ASCII)
# The model takes none of these for another character.
PLAIN_CHARACTERS = string.ascii_lowercase + string.digits + "!#%&()*+,-/:<=>@_"
FIRST_NOT_LATIN = "\u0370"


def is_plain_word(text: str) -> bool:
    """Whether no test for a cell that only looks new can hold for it."""
    return bool(re.fullmatch(r"[A-Za-z][-\w]*( [-\w]+)*", text, re.ASCII) and text.strip(NUMERAL_CHARACTERS))


def may_be_several(column: Column, steps: Steps, text: str) -> Iterator[str]:
    """An import makes the same boolean of Yes and of T, and the same number of 1.1 and of 1.10."""
    dialect, values = steps.dialect, [str(value).lower() for value in column.values]
    if flags := [flag for flag, words in BOOLEAN_WORDS.items() if sum(value in words for value in values) > 1]:
        yield dialect.among(text, flags)
    numbers = Counter(_imported_number(value) for value in column.values if isinstance(value, str))
    shared = [number for number, n_values in numbers.items() if number is not None and n_values > 1]
    if shared and (is_stored := dialect.was_converted(steps.raw(column), "01")):
        yield all_of(is_stored, dialect.among(text, [form(one) for one in shared for form in (number_text, str)]))


def may_be_known(column: Column, dialect: Dialect, text: str, spellings: list[str], in_any_case: bool) -> Iterator[str]:
    """For a cell that is none of the `spellings`, but may mean one. With `in_any_case`, its text is in lower case."""
    yield from _stored_in_another_form(column, dialect, text, spellings)
    lower = text if in_any_case else f"LOWER({text})"
    if not in_any_case and (caseless := [one.lower() for one in spellings if _takes_any_case(column, one)]):
        yield dialect.among(lower, caseless)
    yield _in_other_characters(dialect, lower, spellings)


def _imported_number(text: str) -> float | None:
    if not (found := IMPORTED_NUMBER.fullmatch(text.strip().lower())):
        return None
    return float(found[1] or int(found[2], 0))


def _takes_any_case(column: Column, spelling: str) -> bool:
    swapped = spelling.swapcase()
    return (
        swapped not in column.categories.exact and swapped != spelling and column.categories.index_of(swapped) != UNSEEN
    )


def _stored_in_another_form(column: Column, dialect: Dialect, text: str, spellings: list[str]) -> Iterator[str]:
    """As a number, a date or a time."""
    is_numeral = f"{dialect.without_leading(text, NUMERAL_CHARACTERS)} = ''"
    numbers = [one for one in spellings if _imported_number(one) is not None]
    has_flags = any(str(value).lower() in words for value in column.values for words in BOOLEAN_WORDS.values())
    if numbers and (has_flags or not all(map(NUMERAL.fullmatch, numbers))):
        yield is_numeral
    elif numbers:
        unsigned = dialect.without_leading(text, "-")
        has_odd_start = dialect.among(f"SUBSTR({unsigned}, 1, 1)", "+.'")
        has_zero_in_front = f"{unsigned} LIKE '0_%' AND {unsigned} NOT LIKE '0.%'"
        has_odd_end = f"{text} LIKE '%.' OR {text} LIKE '%._%0' OR LOWER({text}) LIKE '%e%'"
        yield all_of(is_numeral, f"({any_of(has_odd_start, has_zero_in_front, has_odd_end)})")
    if any(map(CLOCK_OR_DATE.match, spellings)):
        yield f"{text} LIKE '__:__:__%' OR {text} LIKE '____-__-__%'"


def _in_other_characters(dialect: Dialect, lower: str, spellings: list[str]) -> str:
    """Such as full-width ones, which SQL cannot normalize.

    Once the spellings' own characters are trimmed off, a cell that is surely new has nothing left, or has at an end a
    character that stands only for itself.
    """
    letters = _characters_of(spellings)
    rest = dialect.without_outer(lower, letters)
    plain = "".join(letter for letter in PLAIN_CHARACTERS if letter not in letters)
    tests = [
        hanging(f"NULLIF({rest}, '')  -- perhaps a known value, respelt", f"= {dialect.without_outer(rest, plain)}")
    ]
    sorts_by_code = dialect.exact("'B'") + " < 'a'"
    for first, last in _alphabets(letters):
        tests.append(f"NOT ({sorts_by_code} AND SUBSTR({rest}, 1, 1) BETWEEN '{first}' AND '{last}')")
    return any_of(all_of(*tests), f"{lower} LIKE '%  %' OR TRIM({lower}) <> {lower}")


def _characters_of(spellings: list[str]) -> str:
    """With those that the model may drop from a cell."""
    keys = "".join(tidy(spelling).casefold() for spelling in spellings)
    own = {letter for letter in keys + unicodedata.normalize("NFD", keys) if not unicodedata.combining(letter)}
    has_numbers = any(_imported_number(spelling) is not None for spelling in spellings)
    return "".join(sorted(own.union(" .'0+-e" if has_numbers else " .'")))


def _alphabets(letters: str) -> list[tuple[str, str]]:
    """The runs of letters that stand only for themselves, around those of these sorted ones that are not Latin."""

    def end_of_run(code: int, step: int) -> str:
        while (letter := chr(code + step)).isalpha() and tidy(letter).casefold() == letter:
            code += step
        return chr(code)

    runs: list[tuple[str, str]] = []
    for letter in filter(str.isalpha, letters):
        if letter >= FIRST_NOT_LATIN and not (runs and letter <= runs[-1][1]):
            runs.append((end_of_run(ord(letter), -1), end_of_run(ord(letter), 1)))
    return runs
