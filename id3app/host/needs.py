"""Estimates of the memory that each kind of work takes at its peak, beyond what is already held.

The sizes are in bytes. They are fitted to the peaks that `python -m benchmarks.memory` sets beside them.
"""

import pandas as pd

from id3app.host.admission import Work
from id3app.host.memory import MB
from id3core.data.frames import without_attrs
from id3core.settings import Settings


def dividing(table: pd.DataFrame) -> Work:
    """Copying the rows into training and test rows."""
    return Work("Setting test rows aside", int(without_attrs(table).memory_usage().sum()) + 60 * len(table), len(table))


def training(table: pd.DataFrame, n_classes: int, settings: Settings) -> Work:
    """Growing one tree and scoring it."""
    n_rows = len(table) + settings.extra_rows
    n_cells = n_rows * table.shape[1]
    blocks = (64 + n_classes // 16) * MB  # The grower counts in blocks of a bounded size.
    counts = min(24 * n_cells * n_classes, blocks)
    cuts = 88 * n_rows * n_classes if settings.binning == "exact" else 0  # each class on each side of every value
    return Work("Growing this tree", 9 * n_cells + 55 * n_rows + counts + cuts, len(table))


def first_settings(table: pd.DataFrame, n_classes: int, settings: Settings) -> Work:
    """Choosing ID3's bins and pruning, for which the trees of several folds grow together."""
    folds = min(300 * table.size, 48 * MB)
    return Work("Choosing the bins and pruning", training(table, n_classes, settings).n_bytes + folds, len(table))


def search(table: pd.DataFrame, n_classes: int, settings: Settings) -> Work:
    """A search for settings, a sweep or a cross-validation."""
    both = training(table, n_classes, settings).n_bytes + first_settings(table, n_classes, settings).n_bytes
    return Work("Comparing trees", both + min(2 * len(table) * n_classes, 160 * MB), len(table))


def scoring(table: pd.DataFrame) -> Work:
    """Answering every row, beside the text of its cells."""
    shares = min(1000 * len(table), 100 * MB)
    return Work("Scoring this file", 30 * table.size + 60 * len(table) + shares)


def rows_file(n_rows: int, n_columns: int, workbook: bool = False) -> Work:
    """Writing rows as CSV or as a workbook, and sending them."""
    return Work("Making this file", n_rows * n_columns * (330 if workbook else 45))
