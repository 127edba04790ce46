"""Made-up rows that steady the choice of splits: each mixes two similar training rows, and a forest labels it."""

from dataclasses import replace
from typing import Any

import numpy as np

from id3core.errors import DataError
from id3core.learn.coded import Encoded
from id3core.learn.extra.forest import Forest, Sample, grow_forest
from id3core.learn.extra.labelling import AmountLabelling, ClassLabelling, Labelling
from id3core.limits import MAX_CELLS
from id3core.progress import Progress
from id3core.settings import Settings

N_TREES = 48
VOTERS = 11  # the trees that are asked about each row; a few leave some doubt in the labels where the forest has it
FEWEST_ROWS_TO_MIX = 50
MOST_FOREST_ROWS = 20_000
MOST_FOREST_CELLS = 1_000_000
CELLS_AT_ONCE = 2**19
MOST_COPIES = 5_000_000


def with_extra_rows(
    data: Encoded,
    rows: np.ndarray,
    weights: np.ndarray | None,
    settings: Settings,
    class_weights: np.ndarray | None,
    progress: Progress | None = None,
) -> Encoded:
    """The same rows, followed by `settings.extra_rows` more that are made from `rows`. The new ones are no evidence."""
    if not (settings.extra_rows and data.coded):
        return data
    if settings.extra_rows * len(data.coded) > MAX_CELLS:
        most = MAX_CELLS // len(data.coded)
        raise DataError(f"With this many columns the limit for extra_rows is {most:,}. Use fewer.")
    random = np.random.default_rng(settings.seed)
    sample = forest_sample(data, rows, weights, class_weights, random)
    forest = grow_forest(sample, N_TREES, random)
    neighbours = Neighbours(forest)
    highest = np.array([column.gap_code - 1 for column in data.coded])
    n_voters = VOTERS if settings.extra_labels == "vote" else 1
    step = CELLS_AT_ONCE // max(len(data.coded), sample.labelling.width)
    codes, labels = [], []
    for start in range(0, settings.extra_rows, step):
        if progress:
            progress(start / settings.extra_rows)
        own = np.arange(start, min(start + step, settings.extra_rows)) % len(sample.labels)
        codes.append(_mixed(sample, highest, own, neighbours.of(own, random), random))
        labels.append(voted(forest, sample.labelling, codes[-1], n_voters, random))
    coded = tuple(
        replace(column, codes=np.concatenate([column.codes, extra.astype(column.codes.dtype)]))
        for column, extra in zip(data.coded, np.concatenate(codes).T, strict=True)
    )
    all_labels = np.concatenate([data.labels, *labels]).astype(data.labels.dtype)
    return Encoded(coded, all_labels, data.n_classes, is_own=np.arange(len(all_labels)) < len(data.labels))


def can_be_mixed(n_rows: int, n_columns: int) -> bool:
    """Whether a table has enough rows to have neighbours, and is small enough for the forest to see it whole."""
    return FEWEST_ROWS_TO_MIX <= n_rows <= MOST_FOREST_ROWS and 0 < n_rows * n_columns <= MOST_FOREST_CELLS


def extra_rows_note(settings: Settings) -> str:
    """What a reader of the tree must be told. Empty when there are no extra rows."""
    if not settings.extra_rows:
        return ""
    return (
        f"The splits and pruning were chosen with {settings.extra_rows:,} made-up rows, mixed from similar training "
        "rows and labelled by a forest. The tree's counts and answers come from the training rows alone."
    )


def forest_sample(
    data: Encoded,
    rows: np.ndarray,
    weights: np.ndarray | None,
    class_weights: np.ndarray | None,
    random: np.random.Generator,
) -> Sample:
    """The rows that the forest learns from, in an order that does not depend on the table's."""
    hashes = data.row_hashes(random)
    order = np.lexsort((data.labels[rows], hashes[rows]))
    # Rows are drawn at even steps along their running weight. With whole weights, that draws each copy once.
    running = np.arange(1, len(rows) + 1) if weights is None else weights[order].cumsum()
    n_steps = len(rows) if (running % 1).any() or running[-1] > MOST_COPIES else int(running[-1])
    drawn = random.permutation(n_steps)[: min(MOST_FOREST_ROWS, MOST_FOREST_CELLS // len(data.coded))]
    rows = rows[order[running.searchsorted((drawn + 0.5) * (running[-1] / n_steps))]]
    matrix = np.column_stack([column.codes[rows] for column in data.coded])
    ordered = np.array([column.is_ordered for column in data.coded])
    labelling = ClassLabelling(data.n_classes, class_weights) if data.n_classes else AmountLabelling()
    return Sample(matrix, data.labels[rows], hashes[rows], ordered, labelling)


class Neighbours:
    """Rows are near when a tree keeps them together. This needs no distance, and ignores columns that say nothing."""

    def __init__(self, forest: Forest) -> None:
        self._neighbourhoods = forest.neighbourhoods
        self._members = forest.neighbourhoods.argsort(axis=None, kind="stable") % forest.neighbourhoods.shape[1]
        self._sizes = np.bincount(forest.neighbourhoods.ravel())
        self._starts = self._sizes.cumsum() - self._sizes

    def of(self, rows: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """One random neighbour for each row."""
        shared = self._neighbourhoods[random.integers(N_TREES, size=len(rows)), rows]
        return self._members[self._starts[shared] + random.integers(self._sizes[shared])]


def _mixed(
    sample: Sample, highest: np.ndarray, rows: np.ndarray, partners: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """Each cell comes from one of the two rows. A number then moves up or down, further the more the two differ."""
    own, other = sample.matrix.take(rows, axis=0), sample.matrix.take(partners, axis=0)
    mixed = own + (other - own) * random.integers(2, size=own.shape, dtype=bool)
    numbers = np.flatnonzero(sample.ordered)
    wide_enough: Any = np.int16 if sample.matrix.dtype == np.uint8 else np.int64
    highest = highest[numbers].astype(wide_enough)
    own, other, cells = (codes.take(numbers, axis=1).astype(wide_enough) for codes in (own, other, mixed))
    shift = (random.integers(-112, 113, size=own.shape, dtype=np.int16) * (own - other) + 64) >> 7
    mixed[:, numbers] = np.where(np.maximum(own, other) > highest, cells, np.clip(cells + shift, 0, highest))
    return mixed


def voted(
    forest: Forest, labelling: Labelling, matrix: np.ndarray, n_voters: int, random: np.random.Generator
) -> np.ndarray:
    """Each row's label, from that many of the forest's trees."""
    tie_breaks = random.random((len(matrix), labelling.width)) * 1e-9
    first_tree = random.integers(N_TREES, size=len(matrix))

    def voter(number: int, rows: np.ndarray) -> np.ndarray:
        return forest.answers(matrix, rows, (first_tree.take(rows) + number) % N_TREES)

    return labelling.pooled(voter, n_voters, len(matrix), tie_breaks)
