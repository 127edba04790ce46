"""How well many settings' probabilities rank and fit the test rows of the same folds.

Those that differ only in their most leaves and their shrinkage share a grown tree.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from id3core.evaluate.fold_trees import Ground
from id3core.evaluate.folds import Fold
from id3core.learn.fit import Grown, growth_settings
from id3core.progress import Progress
from id3core.settings import Settings
from id3core.tree.answering import class_number

MOST_CLASSES = 20  # the commonest stand for all


@dataclass(frozen=True)
class RankTrials:
    """Means over the classes that are ranked, each against the rest."""

    auc: np.ndarray  # (variants,) over the pairs of rows that share a fold
    brier: np.ndarray
    leaves: np.ndarray  # (folds, variants)


def run_rank_trials(
    ground: Ground, folds: Sequence[Fold], variants: Sequence[Settings], progress: Progress | None = None
) -> RankTrials:
    classes, most = _ranked_classes(ground, variants[0]), max(settings.max_leaves or 0 for settings in variants)
    families: dict[Settings, list[int]] = {}
    for index, settings in enumerate(variants):
        largest = growth_settings(settings).but(max_leaves=most or None, shrinkage=0)
        families.setdefault(largest, []).append(index)
    members, leaves = list(families.values()), np.zeros((len(folds), len(variants)))
    sums = np.zeros((len(variants), 3, len(classes)))
    for fold, grower, grown, passing in ground.trees(folds, list(families), progress):
        cases = np.column_stack([passing.of_class(number) for number in classes])
        rows = np.stack([cases, passing.totals[:, None] - cases], axis=1)
        figures, sizes = _figures(grown, [variants[index] for index in members[grower]], rows, classes)
        sums[members[grower]] += figures
        leaves[fold, members[grower]] = sizes
    in_order, pairs, errors = sums.transpose(1, 0, 2)
    auc = np.divide(in_order, pairs, out=np.full(pairs.shape, 0.5), where=pairs > 0).mean(axis=1)
    return RankTrials(auc, errors.mean(axis=1) / sum(ground.total(test) for _, test in folds), leaves)


def _ranked_classes(ground: Ground, settings: Settings) -> list[int]:
    examples = ground.examples
    if settings.positive is not None:
        return [class_number(settings.positive, examples.classes, "positive")]
    commonest = np.argsort(-np.bincount(examples.labels), kind="stable").tolist()
    return commonest[: 1 if len(commonest) == 2 else MOST_CLASSES]


def _figures(
    grown: Grown, variants: list[Settings], rows: np.ndarray, classes: list[int]
) -> tuple[np.ndarray, list[int]]:
    """(variants, 3, classes) The pairs in the right order, all pairs, and the squared errors. Then the leaves.

    `rows` is (nodes, 2, classes): the test rows at each node that are of the class, and those that are not.
    """
    tree = grown.fitted.tree

    @cache
    def ending(max_leaves: int) -> tuple[np.ndarray, int]:
        fitted = grown.limited(max_leaves).finished(variants[0])
        left = rows * fitted.tree.live[:, None, None]
        np.subtract.at(left, tree.parent[1:], left[1:].copy())
        return left, fitted.n_leaves

    @cache
    def chances(shrinkage: float) -> np.ndarray:
        answering = tree.answering(variants[0].but(shrinkage=shrinkage), grown.fitted.classes)
        return np.column_stack([answering.share_of(number) for number in classes]).round(12)

    figures, leaves = np.empty((len(variants), 3, len(classes))), []
    for at, settings in enumerate(variants):
        (left, n_leaves), chance = ending(settings.max_leaves or len(tree)), chances(settings.shrinkage)
        cases, others = left[:, 0], left[:, 1]
        figures[at, 0] = list(map(_pairs_in_order, chance.T, cases.T, others.T))
        figures[at, 1] = cases.sum(axis=0) * others.sum(axis=0)
        figures[at, 2] = (cases * (1 - chance) ** 2 + others * chance**2).sum(axis=0)
        leaves.append(n_leaves)
    return figures, leaves


def _pairs_in_order(chance: np.ndarray, cases: np.ndarray, others: np.ndarray) -> float:
    """Pairs of a case and another row in which the case has the higher chance. A tie counts a half."""
    rank = np.sort(chance).searchsorted(chance)
    alike = np.bincount(rank, others)
    return float(cases @ (alike.cumsum() - alike / 2).take(rank))
