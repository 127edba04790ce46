"""A column of categories. Each cell becomes the training table's own spelling of it."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator

from id3core.data.columns import Column
from id3core.data.written.categories import BOOLEAN_WORDS, GAP, UNSEEN, as_number, as_whole
from id3core.data.written.text import tidy
from id3core.export.code.sql.cleaning import Cleaned, Steps
from id3core.export.code.sql.disguises import NUMERAL, is_plain_word, may_be_known, may_be_several


def clean_categories(column: Column, steps: Steps, named: Collection[int]) -> Cleaned:
    """`named` are the codes that the tree tells apart. All other cells become one value."""
    dialect, codes = steps.dialect, _codes_of_texts(column)
    text, codes, in_any_case = _loosened(column, steps, codes)
    text = steps.define("texts", f"{column.name} text", text)
    texts: dict[int, list[str]] = {}
    for spelling, code in codes.items():
        texts.setdefault(code, []).append(spelling)

    def is_among(spellings: list[str]) -> str:
        if in_any_case:  # not every database can put all letters in lower case
            spellings = [form for one in spellings for form in (one.lower(), _ascii_lower(one))]
        return dialect.among(text, spellings)

    listed = sorted({*named, *(code for code, value in enumerate(column.values) if not is_plain_word(str(value)))})
    spellings = [spelling for code in (*named, GAP) for spelling in texts.get(code, ())]
    readings = [
        *((test, "NULL") for test in may_be_several(column, steps, text)),
        *((is_among(texts[code]), dialect.literal(str(column.values[code]))) for code in listed),
        *((test, "NULL") for test in may_be_known(column, dialect, text, spellings, in_any_case)),
    ]
    is_empty = f"{text} IS NULL" + (f" OR {is_among(texts[GAP])}" if GAP in texts else "")
    return Cleaned(readings, is_empty, otherwise=dialect.literal(_other(column)))


def _other(column: Column) -> str:
    text = "(other)"
    while text in column.values:
        text = f"({text})"
    return text


def _ascii_lower(text: str) -> str:
    return re.sub("[A-Z]+", lambda letters: letters[0].lower(), text)


def _codes_of_texts(column: Column) -> dict[str, int]:
    """Every text to look for, with its value's index or GAP."""
    categories = column.categories
    texts = [text for known in categories.exact for text in _ways_to_write(known)] + list(BOOLEAN_WORDS)
    texts += [text.removesuffix(".") for text in texts]
    texts += [f"{text}." for text in texts if not NUMERAL.fullmatch(text)]
    codes = {text: code for text in texts if (code := categories.index_of(text)) != UNSEEN}
    if all(NUMERAL.fullmatch(str(value)) for value in column.values):
        codes |= {"nan": GAP, "NaN": GAP}  # in a typed column
    return codes


def _ways_to_write(text: str) -> Iterator[str]:
    """What a database may hold in place of a text. The model says which of them still mean the same."""
    yield from (text, tidy(text))
    if not text.isascii():
        yield from (text.lower(), text.upper(), text.title(), tidy(text).casefold(), unicodedata.normalize("NFD", text))
    if "'" in text:
        yield text.replace("'", "’")
    if text.startswith(tuple("=+-@")):
        yield f"'{text}"
    if flag := {"true": "1", "false": "0"}.get(text.lower()):
        yield flag
    if NUMERAL.fullmatch(text):
        number = as_number(as_whole(text))
        yield from (number, f"{number}.0", f"{number}.00")


def _loosened(column: Column, steps: Steps, codes: dict[str, int]) -> tuple[str, dict[str, int], bool]:
    """The cell and the texts without the differences that the model forgives, and whether letter case is one."""
    dialect, forgiven = steps.dialect, column.categories.forgiven[0]
    text = dialect.as_text(steps.raw(column))
    if tidy in forgiven and (unpadded := _merged(codes, lambda one: one.strip(dialect.padding))):
        text, codes = steps.unpadded(text), unpadded
    has_spaces = any(" " in one for one in codes)
    if tidy in forgiven and has_spaces and (closed_up := _merged(codes, lambda one: one.replace("  ", " "))):
        text, codes = dialect.replaced(text, {"  ": " "}), closed_up
    # Among "A" and "a ", the cell "A " is the first.
    padded = {one.upper(): code for one, code in codes.items() if one != one.strip()}
    keeps_padded = all(column.categories.index_of(one) == code for one, code in padded.items())
    in_any_case = str.casefold in forgiven and keeps_padded and bool(_merged(codes, str.lower))
    if in_any_case and not all(map(str.isascii, codes)):  # some databases drop the dot of İ, and Python keeps it
        text = dialect.replaced(text, {"İ": "İ".lower()})
        codes = {one.replace("İ", "İ".lower()): code for one, code in codes.items()}
    return f"LOWER({text})" if in_any_case else text, codes, in_any_case


def _merged(codes: dict[str, int], loosened: Callable[[str], str]) -> dict[str, int] | None:
    """The codes by their loosened texts, or None if that would give one text two codes."""
    merged = {loosened(text): code for text, code in codes.items()}
    return merged if all(merged[loosened(text)] == code for text, code in codes.items()) else None
