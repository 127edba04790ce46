"""The formulas that turn a cell into its column's code, with functions that all spreadsheet programs share.

No text of the user's is ever part of a formula. It stands in cells, and EXACT compares it, which knows no wildcards.
"""

from collections.abc import Iterable
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.utility import quote_sheetname, xl_range_abs

from id3core.data.schema import Field
from id3core.data.written.numbers import LARGEST_FRACTION
from id3core.export.sheets.lookups import CategoryLookup, Lookup, QuantityLookup
from id3core.export.workbook import write_cell

UNREADABLE, NO_COLUMN = -1, -2  # codes that give no answer
_DAY_OF_1970, _MILLISECONDS_A_DAY = 25_569, 86_400_000


class Lists:
    """A hidden sheet with one list to a column."""

    def __init__(self, book: Workbook, name: str) -> None:
        self._sheet = book.add_worksheet(name)
        self._sheet.hide()
        self._n_lists = 0

    def add(self, heading: str, values: Iterable[Any]) -> str:
        """The range that now holds the values."""
        row = 0
        for row, value in enumerate(values, 1):
            write_cell(self._sheet, row, self._n_lists, value)
        return self._close(heading, row)

    def add_formula(self, heading: str, formula: str, value: Any) -> str:
        self._sheet.write_formula(1, self._n_lists, formula, None, value)
        return self._close(heading, 1)

    def _close(self, heading: str, n_rows: int) -> str:
        column = self._n_lists
        self._n_lists += 1
        write_cell(self._sheet, 0, column, heading)
        return f"{quote_sheetname(self._sheet.name)}!{xl_range_abs(1, column, n_rows, column)}"


def content_formula(lookup: Lookup, cell: str) -> str:
    """A cell's content, with "" for an empty one. A category is text, written alike in every language."""
    if isinstance(lookup, QuantityLookup):
        return f'IF(ISBLANK({cell}),"",{_as_meant(lookup.column.field, cell)})'
    number = f'SUBSTITUTE({cell}&"",",",".")'
    return f'IF(ISLOGICAL({cell}),IF({cell},"true","false"),IF(ISNUMBER({cell}),{number},{cell}&""))'


def _as_meant(field: Field, cell: str) -> str:
    """A cell that shows 12% holds 0.12. Google Sheets cannot tell a cell's format, so there `_doubt` must do."""
    shows_percent = f'IFERROR(LEFT(CELL("format",{cell}),1)="P",FALSE)'
    if field.unit == "%":
        meant = f"ROUND({cell}*100,8)"
    elif field.span and max(map(abs, field.span)) > LARGEST_FRACTION:
        meant = '"%"'  # which cannot be read
    else:
        return cell
    return f"IF(AND(ISNUMBER({cell}),{shows_percent}),{meant},{cell})"


def code_formula(lookup: Lookup, content: str, lists: Lists) -> str:
    """`content` refers to the result of `content_formula`. The lists that the formula needs are added."""
    trimmed = f'TRIM(SUBSTITUTE({content},"\xa0"," "))'
    if isinstance(lookup, QuantityLookup):
        return _quantity_code(lookup, content, trimmed, lists)
    return _category_code(lookup, content, trimmed, lists)


def _quantity_code(lookup: QuantityLookup, content: str, trimmed: str, lists: Lists) -> str:
    column, gap = lookup.column, lookup.sheet_code(lookup.column.gap_code)
    number = content
    if column.kind != "number":
        days = f"({content}-{_DAY_OF_1970})" if column.kind == "date" else content
        number = f"ROUND({days}*{_MILLISECONDS_A_DAY},0)"
    of_number = f"SUMPRODUCT(--({lists.add('Cuts', lookup.cuts)}<{number}))" if lookup.cuts else "0"
    if doubt := _doubt(lookup, content):
        of_number = f"IF({doubt},{UNREADABLE},{of_number})"
    if gap_numbers := sorted(column.field.quantities.gap_numbers):
        of_number = f"IF(COUNTIF({lists.add('Gaps', gap_numbers)},{content}),{gap},{of_number})"
    is_marker = f"SUMPRODUCT(--EXACT({lists.add('Gaps', lookup.gap_texts)},LOWER({trimmed})))>0"
    of_text = f'IF(OR({trimmed}="",{is_marker}),{gap},{UNREADABLE})'
    return f"IF(ISNUMBER({content}),{of_number},{of_text})"


def _doubt(lookup: QuantityLookup, content: str) -> str:
    """When a spreadsheet has probably made another number of what was typed: 2024 as a day in 1905, or 12% as 0.12."""
    field = lookup.column.field
    if field.kind == "date":
        return f"AND({content}>=1000,{content}<=3000)"
    if field.unit == "%" and field.span and (field.is_whole or field.span[0] > 0):
        low, high = field.span
        below = 1 if field.is_whole else min(low, 1, high / 50)
        return f"AND({content}>0,{content}<{below:G})"
    return ""


def _category_code(lookup: CategoryLookup, content: str, trimmed: str, lists: Lists) -> str:
    def found(codes: dict[str, int], text: str) -> str:
        """One more than the code, so that 0 means none."""
        texts, numbers = lists.add("Texts", codes), lists.add("Codes", (code + 1 for code in codes.values()))
        return f"SUMPRODUCT(EXACT({texts},{text})*{numbers})"

    exact = found(lookup.exact, content)
    loose = found(lookup.loose, f"LOWER({trimmed})" if lookup.ignores_case else trimmed)
    column = lookup.column
    may_be_known = f"SUMPRODUCT(--ISNUMBER(FIND({lists.add('Look-alikes', lookup.look_alikes)},{trimmed})))>0"
    unknown = f"IF({may_be_known},{UNREADABLE},{column.unseen_code})"
    otherwise = f'IF({trimmed}="",{column.gap_code},IF({loose}>0,{loose}-1,{unknown}))'
    return f"IF({exact}>0,{exact}-1,{otherwise})"
