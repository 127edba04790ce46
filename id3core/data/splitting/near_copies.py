"""Seeing that rows come in tight clumps, as one person's do in a table that does not name its people."""

import numpy as np

from id3core.data.splitting.copies import labels_each_row
from id3core.data.splitting.glance import Glance, Glanced

ROWS_TRIED = 100
FARTHER = slice(10, 20)  # among a row's neighbours: those that are beyond its clump
CLOSE = 0.2  # the distance to the nearest neighbour, over that to the farther ones
CLEAR_FALL = 0.4  # in how well the targets agree, from the nearest neighbour to the farther ones
UNLIKE = 64  # the most that one column adds to a distance


def has_near_copies(glance: Glance, are_copies_apart: bool) -> bool:
    """Whether a row's nearest neighbour stands out, both by how near it is and by sharing the row's target.

    A real pattern carries on to the farther neighbours. One that does not can only be learned by heart.
    """
    columns = [column for column in glance.columns if not labels_each_row(column)]
    rows = np.random.default_rng(0).permutation(np.flatnonzero(glance.outcomes >= 0))
    outcomes = glance.outcomes[rows]
    shares = np.bincount(outcomes) / max(len(rows), 1)
    chance = shares @ shares
    if not columns or len(rows) < 2 * FARTHER.stop or chance == 1:
        return False

    distances = _distances(columns, rows)
    out_of_reach = UNLIKE * len(columns) + 1
    np.fill_diagonal(distances, out_of_reach)
    if are_copies_apart:
        distances[distances == 0] = out_of_reach
    neighbours = _nearest(distances)

    near = np.take_along_axis(distances, neighbours, axis=1) + 1e-6
    closeness = np.median(near[:, 0] / near[:, FARTHER].mean(axis=1))
    is_equal = outcomes[neighbours] == outcomes[: len(neighbours), None]
    agreements = (is_equal.mean(axis=0) - chance) / (1 - chance)
    nearest, farther = agreements[0], agreements[FARTHER].mean()
    return bool(closeness < CLOSE and nearest - farther > CLEAR_FALL and farther < nearest / 2)


def _distances(columns: list[Glanced], rows: np.ndarray) -> np.ndarray:
    """(tried rows, rows) Categories are alike or not. Numbers are unlike from a standard deviation of their ranks."""
    distances = np.zeros((min(len(rows), ROWS_TRIED), len(rows)), np.int16)
    for column in columns:
        if column.kind == "category":
            codes = column.codes[rows].astype(np.int16)
            distances += (codes[:ROWS_TRIED, None] != codes) * np.uint8(UNLIKE)
        else:
            places = np.rint(column.scores[rows] * UNLIKE).astype(np.int16)
            distances += np.abs(places[:ROWS_TRIED, None] - places).clip(0, UNLIKE)
    return distances


def _nearest(distances: np.ndarray) -> np.ndarray:
    """(tried rows, neighbours) The nearest first. Sorting packed keys is several times quicker than an argsort."""
    n_rows = distances.shape[1]
    keys = distances * np.int32(n_rows) + np.arange(n_rows, dtype=np.int32)
    keys.partition(FARTHER.stop, axis=1)
    return np.sort(keys[:, : FARTHER.stop], axis=1) % n_rows
