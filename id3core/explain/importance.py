"""How much each column does in a tree."""

import numpy as np
import pandas as pd

from id3core.data.labels import is_learnable
from id3core.learn.grow.best_first import split_gains
from id3core.summary import summary_of
from id3core.tree.fitted import FittedTree, Rows, as_table

# Few rows are repeated and many are sampled, so that every table gives a steady figure in a short time.
SHUFFLED_ROWS, MOST_SHUFFLED_CELLS = 30_000, 2_000_000


def importances(fitted: FittedTree, rows: Rows | None = None) -> pd.Series:
    """Each column's share of the tree's skill on some rows, or without them, of its gain in training. Highest first.

    A column that the tree does better without has 0, and so has one that it never asks about.
    """
    skill = _gains(fitted) if rows is None else _losses_when_shuffled(fitted, as_table(rows))
    order, helpful = np.argsort(-skill, kind="stable"), np.maximum(skill, 0)
    names = [column.name for column in fitted.columns]
    return pd.Series(helpful / (helpful.sum() or 1), names, name="importance").iloc[order]


def _gains(fitted: FittedTree) -> np.ndarray:
    """(columns,) With every split's gain weighted by its rows."""
    tree = fitted.tree
    gains = np.maximum(split_gains(tree, fitted.settings.criterion)[tree.is_split], 0)
    return np.bincount(tree.column[tree.is_split], gains, len(fitted.columns))


def _losses_when_shuffled(fitted: FittedTree, table: pd.DataFrame) -> np.ndarray:
    """(columns,) How much the squared error of the amounts or probabilities grows when a column is shuffled."""
    summary, random = summary_of(fitted), np.random.default_rng(fitted.settings.seed)
    actual, weights = fitted.labels_in(table), fitted.row_weights(table)
    size = min(SHUFFLED_ROWS, MOST_SHUFFLED_CELLS // max(len(fitted.classes), 1))
    rows = _draw(random, is_learnable(actual), weights, size)
    codes = {index: cells[rows] for index, cells in fitted.encoded(table).items()}
    actual, others = actual[rows], random.permutation(len(rows))

    def error(codes: dict[int, np.ndarray]) -> float:
        stops = fitted.router.route(codes.__getitem__, len(rows))
        return float(summary.row_errors(stops, actual).sum())

    losses, unshuffled = np.zeros(len(fitted.columns)), error(codes)
    for index, cells in codes.items():
        losses[index] = error(codes | {index: cells[others]}) - unshuffled
    return np.where(np.abs(losses) > 1e-10 * unshuffled, losses, 0)  # the rest is rounding


def _draw(random: np.random.Generator, usable: np.ndarray, weights: np.ndarray | None, size: int) -> np.ndarray:
    """`size` row positions, evenly spaced along the rows' weights, so that each row comes as often as it should."""
    order = random.permutation(len(usable))
    ends = (usable if weights is None else usable * weights)[order].cumsum()
    return order[ends.searchsorted((np.arange(size) + 0.5) * ends[-1] / size, "right")]
