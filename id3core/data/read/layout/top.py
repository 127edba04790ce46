"""Where the table starts among a file's first rows: titles, the header, a row of units, then data."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from id3core import limits
from id3core.data.read.grid import PADDING, Row, name_rows, shown
from id3core.data.read.layout.header import columns_of, header_odds, is_quantity_column, is_word
from id3core.data.read.options import ReadOptions
from id3core.data.read.values.kinds import is_quantity
from id3core.data.schema import Schema
from id3core.errors import DataError
from id3core.wording import count

_COMMENT = re.compile(r"\s*(#(?![\w/]+[!?]?$)|%\D|%$|//|\||```)")
_LABELLED = re.compile(r"\s*(\(?[\d,.]+ (rows?|records?)\b|[^\W\d][\w ]*: |[*©])", re.IGNORECASE)
_UNIT = re.compile(r"[(\[].*|.*[/²³°%].*|(in|per) .*|count|units?")
_UNIT_NAME = re.compile(r"[mck]?[mgl][23]?|lbs?|oz|ft|°.*|ms|sec|min|hrs?|(hour|day|week|month|year)s?|[$€£¥%]|USD|EUR")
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
    return min(max(20_000 // width, 12), 400)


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
        usual = sorted(self.n_filled(at) for at in filled)[len(filled) * 3 // 4]
        full = [at for at in filled if self.n_filled(at) > usual / 2 and self._has_table_width(at)] or filled
        start = full[0]
        if header is not False:
            for later in full[1:_MOST_TITLE_ROWS]:
                if self._replaces(start, later, full):
                    start = later
        # Thin rows just above data belong to it: a header with few names, or a row with many gaps.
        while start - 1 in filled and self._belongs(start - 1):
            start -= 1
        return start

    def _is_comment(self, at: int) -> bool:
        row = self.rows[at]
        return is_comment(row[0]) and (len(row) != self.width or self.n_filled(at) == 1)

    def _has_table_width(self, at: int) -> bool:
        row = self.rows[at]
        if self._is_comment(at):
            return False
        return len(row) == self.width or (self.width > 1 and len(row) > self.width * 0.6 and self._is_row(at))

    def _is_row(self, at: int) -> bool:
        """Whether a row of another width is a faulty part of the table, not a title that holds the delimiter."""
        after = self.rows[at + 1 : at + 2]
        if abs(len(self.rows[at]) - self.width) > 1 or not after or not any(after[0]):
            return False
        return len(after[0]) != self.width or self.odds(at + 1) <= 0 or self.is_units(at + 1)

    def _replaces(self, start: int, later: int, full: list[int]) -> bool:
        """Whether `later` is the real header, and what stands above it only looks like part of the table."""
        row = self.rows[later]
        adjacent = full[full.index(later) - 1] == start
        commented = is_comment("".join(self.rows[later - 1][:1]))
        set_apart = commented or not any(self.rows[later - 1])
        if not (adjacent or set_apart) or row == self.rows[start] or len(row) != self.width:
            return False
        names = [cell for cell in row if cell]
        if len(set(names)) < len(names) or any(map(is_quantity, names)) or (self.is_units(later) and not commented):
            return False
        if len(self.below(later)) < max(2, later - start) or self.odds(later) <= 3:
            return False
        above = [cell for cell in self.rows[start] if cell]
        sparse = len(set(above)) < len(names) or len(self.rows[start]) != self.width
        # A row of data is not odd in every column.
        if set_apart:
            odd = self.odds(later) > 1.5 * len(names) and all(map(any, self.rows[later : later + 2]))
            return sparse or commented or odd or self._words_over_quantities(later) >= 1
        needed = 1.5 * len(names) if sparse else max(2 * len(names), 7)
        return self.odds(later) > needed or self._words_over_quantities(later) >= 2

    def _words_over_quantities(self, at: int) -> int:
        columns = columns_of(self.below(at))
        pairs = zip(self.rows[at], columns, strict=False)
        return sum(is_quantity_column(column) and is_word(cell) for cell, column in pairs)

    def _belongs(self, at: int) -> bool:
        row = self.rows[at]
        if self._is_comment(at):
            return False
        if self.odds(at + 1) > 0 and not self.is_units(at + 1):
            return False
        if len(row) != self.width:
            return self.n_filled(at) > 1 and not is_remark(" ".join(row[:1]))
        if self.n_filled(at) > 1:
            return True
        return (self.width == 2 and not row[0]) or header_odds([*filter(None, row)], self._under(at)) <= 0

    def _under(self, at: int) -> list[Row]:
        """The cells below the filled ones of a row."""
        return [[cell for cell, above in zip(row, self.rows[at], strict=True) if above] for row in self.below(at)]

    def is_units(self, at: int) -> bool:
        """Whether a row has no quantity over the numeric columns, a unit over some, and no value over the others."""
        row = self.rows[at]
        if any(map(is_quantity, row)) or len(row) != self.width or not (columns := columns_of(self.below(at))):
            return False
        units = [cell for cell, column in zip(row, columns, strict=True) if is_quantity_column(column)]
        others = [(cell, column) for cell, column in zip(row, columns, strict=True) if cell not in (*units, "", "-")]
        words = {cell for cell in units if is_word(cell)}
        named = any(map(_UNIT_NAME.fullmatch, words))
        # Under a full row of names, a second row of new words needs only a hint that it is not the real header.
        hint = named or (len(words) > 1 and (("" in row and not others) or self._is_expected(at - 1)))
        if hint and self._is_under_names(at) and not any(cell in column for cell, column in others):
            return True
        known = named or any(map(_UNIT.fullmatch, words))
        # One short word could be a typing slip in a row of gaps; several, or one among dashes, are units.
        short = len(words) + units.count("-") > 1 and all(len(word) <= 4 for word in words)
        if not (known or short) or not all(cell[0] in "([" for cell, _ in others):
            return False
        return len(units) < len(row) or all(len(cell) <= 6 or cell[0] in "([" for cell in units)

    def _is_under_names(self, at: int) -> bool:
        above = self.rows[at - 1] if at else []
        return len(set(above)) == len(above) == self.width and all(map(is_word, above)) and not is_comment(above[0])

    def _is_expected(self, at: int) -> bool:
        return self.expected is not None and at >= 0 and self.odds(at) > self.odds(at + 1)
