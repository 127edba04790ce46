"""The accuracy and size of many settings on the same folds. Those that differ only in pruning share a grown tree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from id3core.evaluate.fold_trees import Ground
from id3core.evaluate.folds import Fold
from id3core.learn.fit import Grown, growth_settings
from id3core.learn.prune.pruning import prunings
from id3core.learn.split.significance import split_tests
from id3core.progress import Progress
from id3core.settings import Settings
from id3core.tree.counts import NodeCounts
from id3core.tree.tree import Reason, Tree


@dataclass(frozen=True)
class Trials:
    """Arrays are (folds, variants), but for `tested`."""

    tested: np.ndarray  # (folds,) rows
    right: np.ndarray
    leaves: np.ndarray
    nodes: np.ndarray

    def on(self, folds: slice) -> "Trials":
        return Trials(self.tested[folds], self.right[folds], self.leaves[folds], self.nodes[folds])

    def of(self, variants: slice) -> "Trials":
        return Trials(self.tested, self.right[:, variants], self.leaves[:, variants], self.nodes[:, variants])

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


def run_trials(
    ground: Ground, folds: Sequence[Fold], variants: Sequence[Settings], progress: Progress | None = None
) -> Trials:
    families = _families(variants)
    members, results = list(families.values()), np.zeros((3, len(folds), len(variants)))
    for fold, grower, grown, passing in ground.trees(folds, list(families), progress):
        for indexes, stopped in _pre_pruned(grown, members[grower]):
            results[:, fold, indexes] = outcomes(stopped, [variants[index] for index in indexes], passing)
    return Trials(np.array([ground.total(test) for _, test in folds]), *results)


def _families(variants: Sequence[Settings]) -> dict[Settings, dict[float, list[int]]]:
    """For each tree to grow, the variants that are cut from it, by the level of their chi-squared pre-pruning."""
    families: dict[Settings, dict[float, list[int]]] = {}
    for index, settings in enumerate(variants):
        grower, level = growth_settings(settings), 1.0
        # The test only stops growth, unless it also chooses the splits or leaves room under a limit for others.
        can_wait = settings.pre_prune_rule == "chi-squared" and settings.criterion != "chi-squared"
        if can_wait and settings.max_leaves is None and len(variants) > 1:
            level = settings.significance if settings.pre_prune else 1.0
            grower = grower.but(pre_prune=False, significance=Settings.significance)
        families.setdefault(grower, {}).setdefault(level, []).append(index)
    return families


def _pre_pruned(grown: Grown, levels: dict[float, list[int]]) -> Iterator[tuple[list[int], Grown]]:
    tree = grown.fitted.tree
    p = _highest_p(tree, max((level for level in levels if level < 1), default=-1))
    for level, indexes in levels.items():
        stopped = tree.cut(tree.is_split & (p > level), Reason.PRE_PRUNED) if level < 1 else tree
        yield indexes, replace(grown, fitted=replace(grown.fitted, tree=stopped))


def _highest_p(tree: Tree, loosest: float) -> np.ndarray:
    """(nodes,) The highest p of the splits down to each one. Nothing is tested below a p that is above `loosest`."""
    p = np.zeros(len(tree))
    for level in tree.levels[1:]:
        p[level] = p[tree.parent[level]]
        if not len(children := level.start + np.flatnonzero(p[level] <= loosest)):
            break
        parents = tree.parent[children]
        tested = np.unique(parents)
        p[tested] = np.maximum(p[tested], split_tests(tree.counts.take(children), parents).p)
        p[children] = p[parents]
    return p


def outcomes(grown: Grown, variants: Sequence[Settings], passing: NodeCounts) -> np.ndarray:
    """(3, variants) The right answers, leaves and nodes that each variant's post-pruning leaves."""
    tree = grown.fitted.tree
    splits = np.repeat(tree.is_split[:, None], len(variants), axis=1)
    if pruned := [index for index, settings in enumerate(variants) if settings.post_prune]:
        splits[:, pruned] &= ~prunings(tree, [variants[index] for index in pruned], grown.judged)[0]
    for level in tree.levels[1:]:
        splits[level] &= splits[tree.parent[level]]
    # A split hands rows to its children, who answer them in its place.
    right = passing.of_class(tree.answers)
    gained = right - passing.of_class(tree.answers.take(tree.parent))
    branches = np.diff(tree.first_child) + grown.fitted.n_empty_branches
    per_split = np.array([np.bincount(tree.parent[1:], gained[1:], len(tree)), branches - 1, branches])
    return np.array([[right[0]], [1], [1]]) + np.einsum("kn,nv->kv", per_split, splits)
