"""Whether a column tells anything about the class of a row that it was not fitted to."""

from math import sqrt

import numpy as np
import pandas as pd

N_BINS = 4


def skill(codes: np.ndarray, labels: np.ndarray, copies: np.ndarray | None = None) -> float:
    """The share of the Brier score that knowing a row's code removes. It is 0 or less for a column of noise.

    Each row's class is guessed from the other rows with its code, and one imagined row that has the table's class
    shares. Negative codes and labels are gaps, and are skipped. `copies` says how many rows each one stands for.
    """
    known = (codes >= 0) & (labels >= 0)
    codes, labels = codes[known].astype(np.int64), labels[known]
    copies = None if copies is None else copies[known]
    classes = np.bincount(labels, copies)
    if np.count_nonzero(classes) < 2:
        return 0.0
    shares = classes / classes.sum()
    pair_of_row, pairs = pd.factorize(codes * len(classes) + labels)
    counts = np.bincount(pair_of_row, copies).astype(float)
    code, label = np.divmod(pairs, len(classes))
    is_used = np.bincount(code) > 0
    size = np.bincount(code, counts)[is_used]
    squares = np.bincount(code, counts**2)[is_used]
    expected = np.bincount(code, counts * shares[label])[is_used]
    purity = shares @ shares
    # The squared errors of all the rows with one code, in closed form.
    errors = ((size + 1) ** 2 + purity) / size - ((size + 2) * squares + 2 * expected) / size**2
    errors_of_guessing = classes.sum() * (1 - purity)
    return round(float(1 - errors.sum() / errors_of_guessing), 9)


def skill_in_bins(numbers: np.ndarray, labels: np.ndarray) -> float:
    """As `skill`, for numbers cut into a few bins of equal count."""
    return skill(bands(numbers), labels)


def bands(numbers: np.ndarray, n_bands: int = N_BINS) -> np.ndarray:
    """Each number's place among ranges of about equal count, and -1 for a gap."""
    is_gap = np.isnan(numbers)
    if is_gap.all():
        return np.full(len(numbers), -1)
    cuts = np.quantile(numbers[~is_gap], np.arange(1, n_bands) / n_bands, method="lower")
    return np.where(is_gap, -1, cuts.searchsorted(numbers))


def explained_share(codes: np.ndarray, labels: np.ndarray) -> float:
    """How much of the labels' variation lies between the codes, beyond what chance gives. It is 0 if luck would do.

    Unlike `skill`, it is fair to codes of two or three rows. It is an adjusted R² on Gini impurity.
    """
    known = (codes >= 0) & (labels >= 0)
    codes, labels = codes[known].astype(np.int64), labels[known]
    sizes, classes = np.bincount(codes), np.bincount(labels)
    n_rows, n_codes = len(codes), np.count_nonzero(sizes)
    if np.count_nonzero(classes) < 2 or not 1 < n_codes < n_rows:
        return 0.0
    pair_of_row, pairs = pd.factorize(codes * len(classes) + labels)
    within = n_rows - (np.bincount(pair_of_row) ** 2 / sizes[pairs // len(classes)]).sum()
    total = n_rows - classes @ classes / n_rows
    share = 1 - (within / (n_rows - n_codes)) / (total / (n_rows - 1))
    by_luck = sqrt(2 * (n_codes - 1) / (n_rows - n_codes) / n_rows)
    return float(share) if share > 3 * by_luck else 0.0
