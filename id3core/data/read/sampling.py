"""A seeded random sample of a file's rows, drawn while the file is read in pieces.

Each row gets the next number of one random stream, and the rows with the lowest numbers are the sample. So it depends
on the seed and the number of rows, and not on the format or the size of a piece.
"""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
import pyarrow as pa

from id3core import limits
from id3core.data.read.options import ReadOptions

PIECE_BYTES = 4 << 20
_LINES_IN_PIECE = 10_000
_PEAK_PER_BYTE = 4  # the rows that are held, their copy while they are thinned, and the table made of them


class Sample:
    def __init__(self, options: ReadOptions) -> None:
        self.n_seen = 0
        self._size = options.sample_rows or 0
        self._random = np.random.default_rng(options.sample_seed or 0)
        self._bar = 1.0  # no row with a higher key can still be in the sample
        self._tables: list[pa.Table] = []
        self._keys: list[np.ndarray] = []
        self._numbers: list[np.ndarray] = []

    def offer(self, piece: pa.Table, numbers: np.ndarray | None = None) -> None:
        """The file's next rows, with their numbers in the file unless those simply count on."""
        if numbers is None:
            numbers = self.n_seen + 1 + np.arange(len(piece))
        self.n_seen += len(piece)
        keys = self._random.random(len(piece))
        kept = np.flatnonzero(keys <= self._bar)
        self._tables.append(piece.take(kept))
        self._keys.append(keys[kept])
        self._numbers.append(numbers[kept])
        n_held = sum(map(len, self._keys))
        if self._bar == 1 and n_held:
            self._expect_memory(n_held)
        if n_held > 1.25 * self._size:
            self._thin()

    def drawn(self) -> tuple[pa.Table, np.ndarray]:
        """The sample in the file's order, and each row's number."""
        self._thin()
        return self._tables[0], self._numbers[0]

    def _expect_memory(self, n_held: int) -> None:
        row_bytes = sum(table.nbytes for table in self._tables) / n_held + 16
        n_rows = min(n_held, self._size)
        limits.check_shape(n_rows, self._tables[0].num_columns)
        limits.expect_memory(int(_PEAK_PER_BYTE * row_bytes * n_rows), n_rows)

    def _thin(self) -> None:
        keys = np.concatenate(self._keys)
        if len(keys) > self._size:
            self._bar = np.partition(keys, self._size - 1)[self._size - 1]
        kept = np.flatnonzero(keys <= self._bar)
        self._tables = [pa.concat_tables(self._tables, promote_options="permissive").take(kept)]
        self._keys = [keys[kept]]
        self._numbers = [np.concatenate(self._numbers)[kept]]


def sample_of(pieces: Iterable[pa.Table], options: ReadOptions) -> Sample:
    sample = Sample(options)
    for piece in pieces:
        sample.offer(piece)
    return sample


def sample_of_lines(lines: Iterator[tuple[int, str]], options: ReadOptions) -> tuple[list[tuple[int, str]], int]:
    """For formats with one row to a line: the numbered lines that are drawn, and how many there were in all."""
    sample = Sample(options)
    while piece := list(islice(lines, _LINES_IN_PIECE)):
        numbers, texts = zip(*piece, strict=True)
        sample.offer(pa.table({"line": texts}), np.array(numbers))
    if not sample.n_seen:
        return [], 0
    table, rows = sample.drawn()
    return list(zip(rows.tolist(), table["line"].to_pylist(), strict=True)), sample.n_seen
