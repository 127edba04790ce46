"""Choosing among validated trees. A larger tree must win by more than luck would give it."""

from math import sqrt

import numpy as np

FINE, COARSE = 1.5, 0.7  # over how many steps of a ladder the figures are alike enough to be averaged
# The accuracy that a tree must gain to be worth twice the leaves.
ACCURATE_DOUBLING, SMALL_DOUBLING = 0.005, 0.025
RANKING_DOUBLING, TIE_BREAK = 0.003, 1e-7  # the same in AUC, and where size is free
HEAD_START = 0.3  # over the root of the rows, which is about half a standard error of an AUC
LUCK = 0.4  # in standard errors
MOST_GIVEN_UP = 0.02
HOPELESS = 1.0  # in standard errors behind the leader


def smoothed(ladder: np.ndarray, width: float) -> np.ndarray:
    """Each figure averaged with its neighbours on the ladder, as a lone peak is mostly luck."""
    steps = np.arange(len(ladder))
    nearness = np.exp(-0.5 * np.square((steps[:, None] - steps) / width))
    return (ladder @ nearness / nearness.sum(axis=0)).round(9)


def distinct(figures: np.ndarray, leaves: np.ndarray) -> list[int]:
    """One step of a ladder for each size, smallest first, as prunings that leave as many leaves are the same tree.

    The best figure stands for a size. One leaf takes the last step, the likeliest to be one leaf in every fold too.
    """
    order = np.lexsort((-np.where(leaves == 1, np.arange(len(leaves)), figures), leaves))
    return order[np.unique(leaves[order], return_index=True)[1]].tolist()


def standard_error(accuracy: float, n_tested: float) -> float:
    return max(sqrt(max(accuracy * (1 - accuracy), 0) / n_tested), 1 / n_tested)


def best_for_size(figures: np.ndarray, leaves: np.ndarray, charge: float) -> int:
    """The highest figure, after a charge for each doubling of the leaves. The first of equals wins."""
    return int(np.argmax(figures - charge * np.log2(leaves + 1)))


def luck_charge(accuracy: np.ndarray, n_tested: float) -> float:
    """Next to nothing when the rows are many."""
    return min(ACCURATE_DOUBLING, LUCK * standard_error(accuracy.max(), n_tested))


def unless_beaten(favourite: int, accuracy: np.ndarray, n_tested: float) -> int:
    """The favourite, or the most accurate if that leads by more than luck."""
    lead = accuracy.max() - accuracy[favourite]
    return int(accuracy.argmax()) if lead > LUCK * standard_error(accuracy.max(), n_tested) else favourite


def within_reach(accuracies: list[np.ndarray], leaves: list[np.ndarray], n_tested: float) -> list[int]:
    """The ladders that may yet give the most accurate tree, or the small one."""
    reach = HOPELESS * standard_error(max(ladder.max() for ladder in accuracies), n_tested)
    hopeful = np.zeros(len(accuracies), bool)
    for charge in (0, ACCURATE_DOUBLING, SMALL_DOUBLING):
        peaks = np.array(
            [(own - charge * np.log2(size + 1)).max() for own, size in zip(accuracies, leaves, strict=True)]
        )
        hopeful |= peaks >= peaks.max() - (reach if charge < SMALL_DOUBLING else 0)
    return np.flatnonzero(hopeful).tolist()


def smallest_as_good(accuracy: np.ndarray, leaves: np.ndarray, chosen: int, baseline: float, n_tested: float) -> int:
    """Beyond noise, the small tree may neither lose half the lead over guessing nor double the errors."""
    best = accuracy.max()
    slack = max(standard_error(best, n_tested), min(MOST_GIVEN_UP, (best - baseline) / 2, 1 - best))
    about_as_good = accuracy >= min(best - slack, accuracy[chosen])
    return best_for_size(np.where(about_as_good, accuracy, -np.inf), leaves, SMALL_DOUBLING)


def best_ranking(aucs: np.ndarray, leaves: np.ndarray, n_tested: float, is_limited: bool) -> int:
    """A position in the flattened (growers, sizes) arrays. The first grower is usually best, so it has a head start."""
    steady = np.array([smoothed(ladder, COARSE) for ladder in aucs])
    steady[0] += HEAD_START / sqrt(n_tested)
    return best_for_size(steady.ravel(), leaves.ravel(), TIE_BREAK if is_limited else RANKING_DOUBLING)
