"""Estimates of the memory that each kind of work takes at its peak, beyond what is already held.

`python -m benchmarks.memory` sets each beside the measured peak.
"""

import pandas as pd

from id3app.host.admission import Work
from id3core.settings import Settings


def training(table: pd.DataFrame, n_classes: int, settings: Settings) -> Work:
    """Splitting off the test rows, growing one tree and scoring it."""
    n_rows = len(table) + settings.extra_rows
    return Work("Growing this tree", n_rows * (table.shape[1] * 24 + 200 + min(n_classes, 100) * 8), len(table))


def search(table: pd.DataFrame, n_classes: int, settings: Settings) -> Work:
    """A search for settings, a sweep or a cross-validation, each of which grows several trees at a time."""
    return Work("Comparing trees", 2 * training(table, n_classes, settings).n_bytes, len(table))


def scoring(table: pd.DataFrame) -> Work:
    """Answering every row, beside the text of its cells."""
    return Work("Scoring this file", len(table) * (table.shape[1] * 40 + 200), len(table))


def rows_file(n_rows: int, n_columns: int, workbook: bool = False) -> Work:
    """Writing rows as CSV or as a workbook, and sending them."""
    return Work("Making this file", n_rows * n_columns * (250 if workbook else 60))


def dividing(table: pd.DataFrame) -> Work:
    """Copying the rows into training and test rows, and looking over their columns."""
    return Work("Setting test rows aside", int(table.memory_usage().sum()) + len(table) * 100, len(table))
