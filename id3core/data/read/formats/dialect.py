"""Finding a text file's delimiter and quoting."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import dropwhile, islice
from typing import Any

from id3core import limits
from id3core.data.read.grid import Row, shown
from id3core.data.read.layout.top import is_blank, is_comment
from id3core.data.read.source import SAVE_AS
from id3core.data.read.values.numbers import looks_like_number
from id3core.errors import DataError

# In order of preference on a tie: commas and spaces also stand inside values, and the others seldom do.
CANDIDATES = ("\t", ";", "|", " ", "  ", ",", "，", ":")
_WEAK = (" ", "  ", "，", ":")
_GAPS = {" ": rb"[ \t]+", "  ": rb"[ \t]{2,}|\t"}
_STAND_IN = "\x1f"

csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_FILE_BYTES))


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quote: str = '"'
    escape: str | None = None

    @property
    def mark(self) -> str:
        """The one byte that parts the cells in `prepared` text."""
        return self.delimiter if self.delimiter != " " and len(self.delimiter.encode()) == 1 else _STAND_IN

    def prepared(self, data: bytes) -> bytes:
        """The text with runs of spaces, or a long delimiter, replaced by `mark`."""
        if self.mark == self.delimiter:
            return data
        mark, quote = self.mark.encode(), self.quote.encode()
        if self.delimiter == " " and quote not in data:
            return b"\n".join([mark.join(line.split()) for line in io.BytesIO(data)])
        gap = _GAPS.get(self.delimiter) or re.escape(self.delimiter.encode())
        pieces = re.compile(b"(%b[^%b]*%b)|(^[ \t]+|[ \t\r]+$)|%b" % (quote, quote, quote, gap), re.MULTILINE)
        return pieces.sub(lambda piece: piece[1] or (b"" if piece[2] else mark), data)

    def cell_pattern(self, padding: str = "") -> str:
        """A regular expression for one cell whose quotes, if any, are sound."""
        mark, quote = f"\\x{ord(self.mark):02x}", self.quote
        inside = rf"[^{quote}\\]|\\." if self.escape else f"[^{quote}]"
        quoted = f"{padding}{quote}(?:{inside}|{quote}{quote})*{quote} *"
        return f"(?:{quoted}| *(?:[^{quote} {mark}\r\n][^{mark}\r\n]*)?)"

    def reader(self, lines: Any, padded: bool = True) -> Any:
        return csv.reader(
            lines, delimiter=self.mark, quotechar=self.quote, escapechar=self.escape, skipinitialspace=padded
        )


def guess_dialect(sample: bytes, delimiter: str | None) -> Dialect:
    """`sample` is the first lines of the file."""
    quote = "'" if b'"' not in sample and _mostly_single_quoted(sample) else '"'
    # A quote after a backslash and in the middle of a cell cannot be a closing one.
    escape = "\\" if re.search(rb'\\"[^"\s,;|:]', sample) else None
    return Dialect(delimiter or _guess_delimiter(sample, quote, escape), quote, escape)


def _guess_delimiter(sample: bytes, quote: str, escape: str | None) -> str:
    present = [mark for mark in CANDIDATES if mark.encode() in sample.replace(b"\t\t", b"\t  ")]
    rows = {mark: _rows(sample, Dialect(mark, quote, escape)) for mark in present}
    scores = {mark: _score(mark, split) for mark, split in rows.items()}
    best = max(scores.values(), default=0)
    if best < 0.5:
        _refuse_prose(_rows(sample, Dialect(_STAND_IN)))
    if best:
        return max(scores, key=scores.__getitem__)
    return ";" if _one_column_of_numbers(rows.get(",", [])) else ","


def _mostly_single_quoted(sample: bytes) -> bool:
    cells = re.findall(rb"(?:^|(?<=[,;\t| ]))'(?:[^'\n]|'')*'(?=[,;\t| \r]|$)", sample[:5000], re.MULTILINE)
    return len(cells) >= max(2, sample[:5000].count(b"\n") - 1) and bool(re.search(rb"(?m)(^|[,;\t|] ?)'", sample))


def _rows(sample: bytes, dialect: Dialect) -> list[Row]:
    rows = dialect.reader(io.StringIO(dialect.prepared(sample).decode(), newline=""))
    filled = [row for row in islice(rows, 300) if not is_blank(row)]
    return [row for row in filled if not is_comment(row[0])] or filled


def _score(mark: str, rows: list[Row]) -> float:
    """The share of rows that `mark` splits into the commonest number of cells, or 0 if it is no delimiter here."""
    if mark == "\t":  # values do not hold tabs, so the lines above the first one are titles
        rows = list(dropwhile(lambda row: len(row) == 1, rows[:-5])) + rows[-5:]
    widths = [len(row) for row in rows]
    later = widths[len(widths) // 2 :]
    if not widths or max(sum(width > 1 for width in part) / len(part) for part in (widths, later)) < 0.5:
        return 0
    width, n = Counter(width for width in widths if width > 1).most_common(1)[0]
    share = n / len(widths)
    if mark == "," and _one_column_of_numbers(rows):
        return 0
    if mark == "\t" and sum(bool(re.search(r"\d  +[-\d]|,\t", "\t".join(row))) for row in rows) > len(rows) / 2:
        return share / 2  # the tab is only padding
    if mark in _WEAK:
        needed = 1 if (width == 2 and widths[0] != 2) or mark == ":" else 0.7
        others = sum(any(map(_holds_delimiter, row[:50])) for row in rows if len(row) == width)
        return share if share >= needed and others < n / 2 else 0
    return share


def _holds_delimiter(cell: str) -> bool:
    if "," in cell:
        return not (re.search(r"\d,\d", cell) and looks_like_number(cell))
    return ";" in cell or "|" in cell


def _one_column_of_numbers(rows: list[Row]) -> bool:
    """Whether commas only split numbers, under a single name."""
    return len(rows) > 1 and len(rows[0]) == 1 and all(looks_like_number(",".join(row)) for row in rows[1:])


def _refuse_prose(lines: list[Row]) -> None:
    sentences = [line[0] for line in lines if len(re.findall(r"[^\W\d]{2} [^\W\d]", line[0])) >= 3]
    if len(sentences) > len(lines) / 3:
        raise DataError(
            f"The file is not a table: its lines are prose, such as {shown(sentences[0])}, with no delimiter in "
            f"common. {SAVE_AS} If it is one, set its delimiter."
        )
