"""The loss and the size of many settings' trees on the same folds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from id3core.data.examples import Examples
from id3core.data.splitting.folds import Fold
from id3core.evaluate import subtrees
from id3core.evaluate.fold_trees import fold_trees
from id3core.learn.fit import route_examples
from id3core.progress import Progress
from id3core.settings import Settings
from id3core.settings.targets import settings_for
from id3core.tree.counts import NodeCounts
from id3core.tree.tree import NodeStats, Tree


@dataclass(frozen=True)
class Trials:
    """A loss is a count of wrong answers, or else a sum of squared errors."""

    is_squared: bool
    tested: np.ndarray  # (folds,) the worth of the test rows
    guessing: np.ndarray  # (folds,) the loss of a single leaf
    losses: np.ndarray  # (folds, variants), as are the two below
    leaves: np.ndarray
    nodes: np.ndarray

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """The parts' folds, one part after another."""
        arrays = zip(*(part._arrays for part in parts), strict=True)
        return cls(parts[0].is_squared, *map(np.concatenate, arrays))

    def on_fold(self, fold: int) -> Self:
        return type(self)(self.is_squared, *(array[[fold]] for array in self._arrays))

    @property
    def errors(self) -> np.ndarray:
        """(variants,) The share of wrong answers, or the share of guessing's squared error that is left."""
        return self.losses.sum(axis=0) / self.tested.sum() / self._unit

    @property
    def scores(self) -> np.ndarray:
        """(variants,) The accuracy, or R²."""
        whole = self.tested.sum() * self._unit
        return (whole - self.losses.sum(axis=0)) / whole

    @property
    def guessing_error(self) -> float:
        return float(self.guessing.sum() / self.tested.sum() / self._unit)

    @property
    def fold_scores(self) -> np.ndarray:
        whole = self.tested[:, None] * self._unit
        return (whole - self.losses) / whole

    @property
    def spread(self) -> np.ndarray:
        """(variants,) The standard deviation of the score across folds."""
        return self.fold_scores.std(axis=0, ddof=min(len(self.tested) - 1, 1))

    @property
    def _arrays(self) -> tuple[np.ndarray, ...]:
        return self.tested, self.guessing, self.losses, self.leaves, self.nodes

    @property
    def _unit(self) -> float:
        """The loss for each row that makes a score of 0."""
        return self.guessing.sum() / self.tested.sum() if self.is_squared and self.guessing.any() else 1.0


def run_trials(
    examples: Examples,
    folds: Sequence[Fold],
    variants: Sequence[Settings],
    *,
    worth: np.ndarray | None = None,
    validation: Any = None,
    of_probabilities: bool = False,
    shares_encoding: bool = False,
    progress: Progress | None = None,
) -> Trials:
    """Train each variant on each fold, and test it on that fold.

    `worth` is what each row counts for when it is tested, where that is not its weight. `validation` is a table for
    reduced-error pruning. `of_probabilities` takes the squared error of the classes' probabilities as the loss.
    `shares_encoding` takes fills and cuts from all the rows, which is quicker. They owe nothing to the target, so that
    is fair for choosing among trees.
    """
    variants = [settings_for(examples.target_kind, settings) for settings in variants]
    worth = examples.weights if worth is None else worth
    tested, guessing = np.zeros((2, len(folds)))
    losses, leaves, nodes = np.zeros((3, len(folds), len(variants)))
    ways = subtrees.ways_to_grow(variants)
    for fold, way, grown, test in fold_trees(examples, folds, list(ways), validation, shares_encoding, progress):
        tree, positions = grown.fitted.tree, np.array(ways[way])
        own = [variants[position] for position in positions]
        splits = subtrees.kept_splits(grown, way, own)
        leaves[fold, positions], nodes[fold, positions] = subtrees.sizes(grown, splits)

        test_worth = None if worth is None else worth[folds[fold][1]]
        passing = tree.tallied(route_examples(grown.fitted, test), test.labels, test_worth)
        tested[fold] = passing.totals[0]
        shrinkages = np.array([settings.shrinkage for settings in own])
        for shrinkage in np.unique(shrinkages):
            answering = tree.answering(way.but(shrinkage=shrinkage), examples.classes)
            guessing[fold], saved = _saved_by_splits(answering, passing, of_probabilities)
            alike = shrinkages == shrinkage
            losses[fold, positions[alike]] = guessing[fold] - subtrees.summed_over(splits[:, alike], saved)
    is_squared = of_probabilities or examples.target_kind == "amount"
    return Trials(is_squared, tested, guessing, losses.clip(0), leaves, nodes)


def _saved_by_splits(tree: Tree, passing: NodeStats, of_probabilities: bool) -> tuple[float, np.ndarray]:
    """The root's loss as a leaf, and (nodes,) the loss that each split saves by letting its children answer."""

    def losses(answering_nodes: np.ndarray) -> np.ndarray:
        if of_probabilities and isinstance(passing, NodeCounts):
            return _brier_losses(passing[:], tree.shares(answering_nodes), tree.rule.positive)
        return passing.losses(tree.answers.take(answering_nodes))

    by_itself = losses(np.arange(len(tree)))
    by_parent = losses(tree.parent.clip(0))
    return by_itself[0], np.bincount(tree.parent[1:], (by_parent - by_itself)[1:], len(tree))


def _brier_losses(counts: np.ndarray, chances: np.ndarray, positive: int | None) -> np.ndarray:
    """(nodes,) The squared error of the chance of the class of interest, or else of every class."""
    others = counts.sum(axis=1, keepdims=True) - counts
    by_class = counts * np.square(1 - chances) + others * np.square(chances)
    return by_class.sum(axis=1) if positive is None else by_class[:, positive]
