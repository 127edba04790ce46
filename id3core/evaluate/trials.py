"""Trying many settings on the same folds. Those that differ only in post-pruning share one grown tree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from id3core.data.examples import Examples
from id3core.evaluate.folds import Fold
from id3core.learn.fit import grow_unpruned, growth_settings, route_examples
from id3core.learn.grow import Progress
from id3core.settings import Settings
from id3core.tree.fitted import FittedTree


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


def run_trials(
    examples: Examples, folds: Sequence[Fold], variants: Sequence[Settings], progress: Progress | None = None
) -> Trials:
    families: dict[Settings, list[int]] = {}
    for index, settings in enumerate(variants):
        families.setdefault(growth_settings(settings), []).append(index)
    results = np.zeros((3, len(folds), len(variants)), np.int64)
    steps = parts_of(progress, [1] * (len(folds) * len(families)))
    for number, (train, test) in enumerate(folds):
        training, testing = examples.take(train), examples.take(test)
        for growth, members in families.items():
            grown = grow_unpruned(training, growth, next(steps))
            passing = grown.fitted.counts_through(route_examples(grown.fitted, testing), testing.labels)
            for index in members:
                fitted = grown.finished(variants[index])
                results[:, number, index] = count_right(fitted, passing), fitted.n_leaves, fitted.n_nodes
    if progress:
        progress(1.0)
    return Trials(np.array([len(test) for _, test in folds]), *results)


def count_right(fitted: FittedTree, passing: np.ndarray) -> int:
    """`passing` is the (nodes, classes) count of rows sent through the tree before it was pruned."""
    tree = fitted.tree
    nodes = np.flatnonzero(tree.live)
    # A row that goes on to a child is answered there, and no longer by the parent.
    handed_down = passing[nodes[1:], tree.majority[tree.parent[nodes[1:]]]]
    return int(passing[nodes, tree.majority[nodes]].sum() - handed_down.sum())


def parts_of(progress: Progress | None, weights: Sequence[float]) -> Iterator[Progress | None]:
    """A progress function for each step of a job. Taking the next one reports that the last step is done."""
    done, total = 0.0, sum(weights)
    for weight in weights:
        yield None if progress is None else _part(progress, done / total, weight / total)
        done += weight


def _part(progress: Progress, start: float, length: float) -> Progress:
    progress(start)
    return lambda share: progress(min(start + length * share, 1.0))
