"""Which cells of a column of numbers, dates or times are empty."""

import string

from id3core.data.cells import number_text
from id3core.data.columns import Column
from id3core.data.written.text import GAPS
from id3core.export.code.sql.dialects import Dialect
from id3core.export.code.sql.layout import any_of

# The commonest of those that the model knows. A rarer one is read if the training file had it.
USUAL_MARKERS = ("", "?", "-", ".", "na", "n/a", "#n/a", "nan", "null", "missing")
WORD_CHARACTERS = string.ascii_lowercase + " .,'?!()/-"


def gap_test(column: Column, dialect: Dialect, text: str, plain: str) -> str:
    """`plain` is the cell's `text` without its unit."""
    field = column.field
    usual = (*GAPS, "nan") if column.kind == "category" else USUAL_MARKERS  # a code is not empty for being NA
    lower = f"LOWER(COALESCE({text}, ''))"
    tests = [dialect.among(lower, [*usual, *(marker.lower() for marker in field.markers)])]
    for number in sorted(field.quantities.gap_numbers):
        tests.append(_is_number(dialect, plain, number))
    if field.has_remarks:
        only_words = f"{dialect.without_leading(lower, WORD_CHARACTERS)} = ''"
        tests.append(f"({only_words} AND {lower} NOT LIKE '%inf%')")
    return any_of(*tests)


def _is_number(dialect: Dialect, plain: str, number: float) -> str:
    """With any count of zeros after its decimal mark."""
    digits = number_text(number)
    with_point = digits if "." in digits else f"{digits}."
    without_zeros = dialect.without_trailing(plain, "0")
    endings = [with_point, with_point.replace(".", ",")]
    return f"{plain} = '{digits}' OR {dialect.among(without_zeros, endings)}"
