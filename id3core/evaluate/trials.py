"""Trying many settings on the same folds. Those that differ only in post-pruning share one grown tree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from id3core.data.examples import Examples
from id3core.evaluate.folds import Fold, inner_folds
from id3core.learn.fit import Grown, grow_each, growth_settings, route_examples
from id3core.learn.prune import prunings
from id3core.learn.significance import chi_squared
from id3core.progress import Progress, parts_of
from id3core.settings import Settings
from id3core.tree.tree import Reason


@dataclass(frozen=True)
class Trials:
    """Arrays are (folds, variants), but for `tested`."""

    tested: np.ndarray  # (folds,) rows
    right: np.ndarray
    leaves: np.ndarray
    nodes: np.ndarray

    @property
    def accuracy(self) -> np.ndarray:
        return self.right.sum(axis=0) / self.tested.sum()

    @property
    def fold_accuracies(self) -> np.ndarray:
        return self.right / self.tested[:, None]

    @property
    def spread(self) -> np.ndarray:
        """The standard deviation across folds."""
        return self.fold_accuracies.std(axis=0, ddof=min(len(self.tested) - 1, 1))


def validate(
    examples: Examples, variants: Sequence[Settings], progress: Progress | None, weights: np.ndarray | None = None
) -> tuple[Trials, Trials]:
    """Each variant trained and tested on all the rows, and each cross-validated inside them."""
    folds, everything = inner_folds(examples.labels, variants[0].seed), np.arange(len(examples))
    steps = parts_of(progress, [1, len(folds)])
    whole = run_trials(examples, [(everything, everything)], variants, next(steps), weights)
    return whole, run_trials(examples, folds, variants, next(steps), weights)


def run_trials(
    examples: Examples,
    folds: Sequence[Fold],
    variants: Sequence[Settings],
    progress: Progress | None = None,
    weights: np.ndarray | None = None,
) -> Trials:
    """`weights` says how much a test row of each class counts."""
    weights = np.ones(len(examples.classes)) if weights is None else weights
    families: dict[Settings, list[int]] = {}
    for index, settings in enumerate(variants):
        families.setdefault(growth_settings(_before_pre_pruning(settings, variants)), []).append(index)
    results = np.zeros((3, len(folds), len(variants)))
    for number, ((train, test), step) in enumerate(zip(folds, parts_of(progress, [1] * len(folds)), strict=True)):
        testing = examples.take(test)
        for members, grown in zip(
            families.values(), grow_each(examples.take(train), list(families), step), strict=True
        ):
            passing = grown.fitted.counts_through(route_examples(grown.fitted, testing), testing.labels) * weights
            for indexes, stopped in _pre_pruned(grown, {index: variants[index] for index in members}):
                results[:, number, indexes] = outcomes(stopped, [variants[index] for index in indexes], passing)
    if progress:
        progress(1.0)
    return Trials(np.array([weights[examples.labels[test]].sum() for _, test in folds]), *results)


def _before_pre_pruning(settings: Settings, variants: Sequence[Settings]) -> Settings:
    """The chi-squared test only stops growth, so its trees can be cut from one, unless there is a leaf limit."""
    can_cut = settings.pre_prune_rule == "chi-squared" and settings.criterion != "chi-squared"
    if len(variants) == 1 or not can_cut or settings.max_leaves:
        return settings
    return settings.but(pre_prune=False, significance=1.0)


def _pre_pruned(grown: Grown, variants: dict[int, Settings]) -> Iterator[tuple[list[int], Grown]]:
    tree = grown.fitted.tree
    levels: dict[float, list[int]] = {}
    for index, settings in variants.items():
        levels.setdefault(settings.significance if settings.pre_prune else 1.0, []).append(index)
    p = np.zeros(len(tree))
    if len(tree) > 1 and grown.fitted.settings.significance == 1 and min(levels) < 1:
        parents, starts = tree.families(slice(1, None))
        p[parents] = chi_squared(tree.counts[1:].T, starts).p
    for level, indexes in levels.items():
        yield indexes, replace(grown, fitted=replace(grown.fitted, tree=tree.cut(p > level, Reason.PRE_PRUNED)))


def outcomes(grown: Grown, variants: Sequence[Settings], passing: np.ndarray) -> np.ndarray:
    """(3, variants) The right answers, leaves and nodes that each variant's post-pruning leaves.

    `passing` is the (nodes, classes) count of test rows sent through the grown tree.
    """
    tree = grown.fitted.tree
    splits = np.repeat(tree.is_split[:, None], len(variants), axis=1)
    if pruned := [index for index, settings in enumerate(variants) if settings.post_prune]:
        splits[:, pruned] &= ~prunings(tree, [variants[index] for index in pruned], grown.judged)[0]
    for level in tree.levels[1:]:
        splits[level] &= splits[tree.parent[level]]
    # A split hands rows to its children, who answer them in its place.
    children, parents = np.arange(1, len(tree)), tree.parent[1:]
    gained = passing[children, tree.answers[children]] - passing[children, tree.answers[parents]]
    branches = np.diff(tree.first_child) + grown.fitted.n_empty_branches
    per_split = np.array([np.bincount(parents, gained, len(tree)), branches - 1, branches])
    return np.array([[passing[0, tree.answers[0]]], [1], [1]]) + np.einsum("kn,nv->kv", per_split, splits)
