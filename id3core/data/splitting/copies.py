"""Finding rows that are copies of each other, and rows that count cases."""

from math import prod

import numpy as np
import pandas as pd

from id3core.data.splitting.glance import Glance, Glanced
from id3core.data.splitting.ties import ODD, Columns, row_hashes, share_with_twin

LEAST_SHARE = 0.1  # of the rows, that must have a twin
BEYOND_CHANCE = 10  # times as many twins as once each column is shuffled
NO_COPIES = ((), 0.0)


def find_copies(glance: Glance, features: Columns) -> tuple[tuple[str, ...], float]:
    """If there are many copies, the columns in which they agree and the share of rows that have one.

    Rows of a few categories agree by chance, and are not copies.
    """
    labels = {column.name for column in glance.columns if labels_each_row(column)}
    compared = [column.codes for column in glance.columns if column.name not in labels]
    if not compared:
        return NO_COPIES
    # A row's twin is only seen if it is in the glance too.
    twins = share_with_twin(_combined(compared))
    if twins <= LEAST_SHARE * glance.share:
        return NO_COPIES
    random = np.random.default_rng(0)
    by_chance = share_with_twin(_combined([random.permutation(codes) for codes in compared]))
    if twins < BEYOND_CHANCE * by_chance:
        return NO_COPIES
    names = tuple(name for name in features if name not in labels)
    in_table = share_with_twin(row_hashes([features[name] for name in names]))
    return (names, in_table) if in_table > LEAST_SHARE else NO_COPIES


def are_counts(features: Columns, target: pd.Series, weights: np.ndarray) -> bool:
    """Whether the rows are the cells of a cross-table, with the cases in each as its weight.

    No cell is listed twice there, as people in a survey would be. The same features stand under several classes, or
    else the rows fill most of the possible cells.
    """
    if not features or (weights % 1).any() or weights.max() <= 1:
        return False
    columns = [cells for cells in features.values() if not cells.is_unique] or list(features.values())
    listed_twice = share_with_twin(row_hashes([*columns, target]))
    under_several_classes = share_with_twin(row_hashes(columns)) - listed_twice
    if under_several_classes > LEAST_SHARE:
        return listed_twice < under_several_classes / BEYOND_CHANCE
    n_cells = prod(cells.nunique(dropna=False) for cells in columns)
    return not listed_twice and len(columns) > 1 and 2 * len(target) >= n_cells


def labels_each_row(column: Glanced) -> bool:
    """A row's number, name or time of writing differs between copies."""
    is_unique = column.n_values == len(column.codes)
    return is_unique and (column.kind != "number" or column.could_be_codes)


def _combined(columns: list[np.ndarray]) -> np.ndarray:
    hashes = np.zeros(len(columns[0]), np.uint64)
    for codes in columns:
        hashes = hashes * ODD + codes.astype(np.uint64)
    return hashes
