"""Where the table starts among a file's first rows: titles, the header, a row of units, then data."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

from id3core import limits
from id3core.data.read.grid import PADDING, Row, name_rows, shown
from id3core.data.read.layout.blocks import end_of_first_table
from id3core.data.read.layout.header import cell_odds, columns_of, header_odds, is_quantity_column, is_word
from id3core.data.read.options import ReadOptions
from id3core.data.read.values.kinds import is_quantity
from id3core.data.schema import Schema
from id3core.errors import DataError
from id3core.wording import count

_COMMENT = re.compile(r"\s*(#(?![\w/]+[!?]?$)|%\D|%$|//|\||```)")
_LABELLED = re.compile(r"\s*(\(?[\d,.]+ (rows?|records?)\b|[^\W\d][\w ]*: |[*©])", re.IGNORECASE)
_UNIT = re.compile(r"[(\[].*|.*[/²³°%$€£].*|(in|per) .*|[a-z]{1,2}[23]")
_ANSWER_LABELS = {"Response", "Open-Ended Response"}
_MOST_TITLE_ROWS = 12


@dataclass
class Layout:
    header: Row | None
    body: int  # index of the first data row
    width: int
    least_width: int  # rows may lack the trailing separators that others have
    options: ReadOptions
    notes: list[str]


def sample_size(width: int) -> int:
    return min(max(20_000 // width, 12), 200)


def is_blank(row: Row) -> bool:
    return not "".join(row).strip(PADDING)


def is_comment(text: str) -> bool:
    return bool(_COMMENT.match(text))


def is_labelled(text: str) -> bool:
    """As in "Source: our survey" or "(14 rows)"."""
    return bool(_LABELLED.match(text))


def is_remark(text: str) -> bool:
    """Whether a line below a table reads as a note about it, not as a row that was cut short."""
    return is_comment(text) or is_labelled(text) or len(text.split()) > 3


def is_rule(row: Row) -> bool:
    """The line of dashes under a header in Markdown or a database's output."""
    return any(row) and all(len(cell) > 1 and not cell.strip("-=+:| ") for cell in row if cell)


def find_layout(head: list[Row], options: ReadOptions, expected: Schema | None, skipped: int) -> Layout:
    """`head` holds the first rows after the `skipped` ones."""
    rows = [[cell.strip(PADDING) for cell in row] for row in head]
    rows[:_MOST_TITLE_ROWS] = [[] if is_rule(row) else row for row in rows[:_MOST_TITLE_ROWS]]
    rows = rows[: end_of_first_table(rows)]
    described = _description_rows(rows) if options.header is not False else range(0)
    filled = [at for at, row in enumerate(rows) if any(row) and at not in described]
    rows = [[] if at in described else row for at, row in enumerate(rows)]
    if not filled:
        after = f" after the {count(skipped, 'row')} to skip" if skipped else ""
        raise DataError(f"The file is empty{after}: it has no rows to read. Choose a file that holds a table.")
    widths = Counter(len(rows[at]) for at in filled if len(rows[at]) > 1 and not is_comment(rows[at][0]))
    width = widths.most_common(1)[0][0] if widths.total() > len(filled) / 4 else max(len(rows[filled[-1]]), 1)
    limits.check_shape(1, width)
    top = _Top(rows, width, expected)
    start = filled[0] if options.skip_rows is not None or described else top.start(filled, options.header)

    first, body = rows[start], top.below(start)
    row_names = len(first) == width - 1 and _starts_with_row_names(first, body)
    first = ["", *first] if row_names else first
    has_header = (row_names or top.odds(start) > 0) if options.header is None else options.header
    used = max(at + 1 for row in [first, *body] for at, cell in enumerate(row) if cell)
    layout = Layout(None, start, width, min(used, width), options, [])
    if titles := [skipped + at + 1 for at in filled if at < start]:
        layout.notes.append(f"Skipped {shown(' '.join(rows[filled[0]]))} above the table ({name_rows(titles)}).")
    elif skipped:
        layout.notes.append(f"Skipped the first {count(skipped, 'row')}.")
    if described:
        numbers = name_rows([skipped + at + 1 for at in described])
        layout.notes.append(f"Skipped the description of the columns under the header ({numbers}).")
    if has_header:
        _take_header(layout, first, top, [at for at in filled if at > start], skipped)
    layout.options = replace(options, header=has_header, skip_rows=skipped + start)
    return layout


def _description_rows(rows: list[Row]) -> range:
    """The one or two rows that survey tools and Orange put under the header, known by the words in the last of them."""
    for at, row in enumerate(rows[1:3], 1):
        if row and len(row) == len(rows[0]) and rows[0][0] and not any(map(is_quantity, row)):
            survey = row[0].startswith('{"ImportId"') or (not row[0] and not _ANSWER_LABELS.isdisjoint(row))
            if survey or (at == 2 and {"", "class"} <= set(row) <= {"", "class", "meta", "ignore"}):
                return range(1, at + 1)
    return range(0)


def _take_header(layout: Layout, names: Row, top: "_Top", below: list[int], skipped: int) -> None:
    if len(names) < layout.least_width or any(names[layout.width :]):
        other = next(at for at in below if len(top.rows[at]) != len(names))
        raise DataError(
            f"The header on line {skipped + layout.body + 1:,} has {count(len(names), 'name')}, but line "
            f"{skipped + other + 1:,} has {count(len(top.rows[other]), 'cell')}. Give every column a name, put quotes "
            "around a cell that holds the delimiter, or set the delimiter."
        )
    layout.header = _padded([re.sub(r"^#\s+(?=\S+$)", "", names[0]), *names[1:]], layout.width)
    if len(below) > 1 and top.is_units(below[0]):
        layout.notes.append(f"Skipped the units under the header ({name_rows([skipped + below[0] + 1])}).")
        below = below[1:]
    layout.body = below[0] if below else len(top.rows)


def _padded(row: Row, width: int) -> Row:
    return (row + [""] * width)[:width]


def _starts_with_row_names(first: Row, body: list[Row]) -> bool:
    """R writes no name above its row names, so the header is one cell short."""
    labels = [row[0] for row in body]
    if not any(row[-1] for row in body) or len(set(labels)) < len(labels):
        return False
    counted = any(labels == [str(start + at) for at in range(len(labels))] for start in (0, 1))
    return (counted or not any(map(is_quantity, labels))) and header_odds(first, [row[1:] for row in body]) > 3


@dataclass
class _Top:
    """The first rows of a file, without padding."""

    rows: list[Row]
    width: int
    expected: Schema | None

    def below(self, at: int) -> list[Row]:
        return [row for row in self.rows[at + 1 :] if len(row) == self.width and any(row)]

    def n_filled(self, at: int) -> int:
        return len(self.rows[at]) - self.rows[at].count("")

    def odds(self, at: int) -> float:
        return header_odds(self.rows[at], self.below(at), self.expected)

    def start(self, filled: list[int], header: bool | None) -> int:
        """The index of the header, or of the first data row where there is none."""
        usual = sorted(map(self.n_filled, filled))[len(filled) * 3 // 4]
        full = [at for at in filled if self.n_filled(at) > usual / 2 and self._has_table_width(at)] or filled
        start = full[0]
        for above, later in pairwise(full[:_MOST_TITLE_ROWS] if header is not False else []):
            if self._is_better_header(later, start, is_next=above == start):
                start = later
        # Thin rows just above data belong to it: a header with few names, or a row with many gaps.
        while start - 1 in filled and self._belongs(start - 1):
            start -= 1
        return start

    def _has_table_width(self, at: int) -> bool:
        return len(self.rows[at]) == self.width and not (is_comment(self.rows[at][0]) and self.n_filled(at) == 1)

    def _is_better_header(self, later: int, start: int, is_next: bool) -> bool:
        """A second row of names wins if an empty row or a comment sets it apart, or if it names more columns."""
        row, before = self.rows[later], self.rows[later - 1]
        set_apart = not any(before) or is_comment(before[0])
        names = [cell for cell in row if cell]
        if not (is_next or set_apart) or row == self.rows[start] or len(self.below(later)) < max(2, later - start):
            return False
        if len(set(names)) < len(names) or any(map(is_quantity, names)) or self.odds(later) <= 3:
            return False
        if set_apart or self._n_names(later) > self._n_names(start):
            return self.odds(later) > 1.2 * len(names)
        return self.odds(later) > max(2 * len(names), 7) and not self.is_units(later)

    def _n_names(self, at: int) -> int:
        return len(set(filter(is_word, self.rows[at])))

    def _belongs(self, at: int) -> bool:
        row = self.rows[at]
        if is_comment(row[0]) or (self.odds(at + 1) > 0 and not self.is_units(at + 1)):
            return False
        if len(row) != self.width:
            return self.n_filled(at) > 1 and not is_remark(row[0])
        return self.n_filled(at) > 1 or (self.width == 2 and not row[0]) or max(self._cell_odds(at)) < 0

    def _cell_odds(self, at: int) -> list[float]:
        pairs = zip(self.rows[at], columns_of(self.below(at)), strict=False)
        return [cell_odds(cell, column) for cell, column in pairs if cell.strip("-")] or [0]

    def is_units(self, at: int) -> bool:
        """Whether a row under the names has words such as cm or (inches) over numbers, and nothing like data."""
        row = self.rows[at]
        if len(row) != self.width or any(map(is_quantity, row)) or self._n_names(at) > self._n_names(at - 1):
            return False
        pairs = zip(row, columns_of(self.below(at)), strict=False)
        units = [cell for cell, column in pairs if is_quantity_column(column)]
        if units.count("-") == self.n_filled(at) > 1:  # a dash is the unit of a plain number
            return True
        words = list(filter(is_word, units))
        if not words or min(self._cell_odds(at)) < (0 if len(words) > 1 else 0.5):
            return False
        if self.expected is not None and len(words) > 1:
            return self.odds(at - 1) > self.odds(at)
        # Long words are a slip, such as "unknown", if there is one, and the real header if they fill the row.
        leaves_text_bare = len(words) == sum(map(is_word, row)) < len(row)
        likely = leaves_text_bare and (len(words) > 1 or len(words[0]) <= 6)
        return likely or any(_UNIT.fullmatch(word) or (len(word) <= 2 and word.islower()) for word in words)
