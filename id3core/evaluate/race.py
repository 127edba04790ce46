"""Cross-validating ladders of settings, and dropping the hopeless ones after the first folds."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np

from id3core.evaluate import choice
from id3core.evaluate.candidates import Ladder
from id3core.evaluate.fold_trees import Ground
from id3core.evaluate.folds import Fold
from id3core.evaluate.trials import Trials, run_trials
from id3core.progress import Progress, parts_of

FIRST_SHARE = 0.3  # of the folds


@dataclass(frozen=True)
class Finisher:
    """A ladder that was tested on every fold. The arrays have a figure for each of its steps."""

    ladder: Ladder
    accuracy: np.ndarray
    leaves: np.ndarray

    @property
    def steady(self) -> np.ndarray:
        return choice.smoothed(self.accuracy, self.ladder.smoothing)


def race(ground: Ground, folds: list[Fold], ladders: list[Ladder], progress: Progress | None) -> list[Finisher]:
    """The leaves are those of the trees that grow on all the rows."""
    n_first = ceil(FIRST_SHARE * len(folds)) if len(ladders) > 1 else 0
    steps = parts_of(progress, [n_first, 0.6 * (len(folds) + 1 - n_first)])
    right, step = [np.zeros(len(ladder.steps)) for ladder in ladders], next(steps)
    if n_first:
        first = _trials(ground, folds[:n_first], ladders, step)
        leaders = finishers(ladders, first)
        n_tested = ground.effective_rows(folds[:n_first])
        hopeful = choice.within_reach([one.steady for one in leaders], [one.leaves for one in leaders], n_tested)
        ladders, right = [ladders[at] for at in hopeful], [first[at].right.sum(axis=0) for at in hopeful]
    everything = (np.arange(len(ground.examples)), np.arange(0))
    later = _trials(ground, [*folds[n_first:], everything], ladders, next(steps))
    tested = sum(ground.total(test) for _, test in folds)
    return [
        Finisher(ladder, (earlier + trials.right.sum(axis=0)) / tested, trials.leaves[-1])
        for ladder, earlier, trials in zip(ladders, right, later, strict=True)
    ]


def on_folds(ground: Ground, folds: list[Fold], ladders: list[Ladder], progress: Progress | None) -> list[Finisher]:
    """Nothing is dropped, and the leaves are means over the folds."""
    return finishers(ladders, _trials(ground, folds, ladders, progress))


def finishers(ladders: list[Ladder], trials: list[Trials]) -> list[Finisher]:
    return [
        Finisher(ladder, own.accuracy, own.leaves.mean(axis=0)) for ladder, own in zip(ladders, trials, strict=True)
    ]


def _trials(ground: Ground, folds: Sequence[Fold], ladders: list[Ladder], progress: Progress | None) -> list[Trials]:
    together = run_trials(ground, folds, [settings for ladder in ladders for settings in ladder.variants], progress)
    ends = np.cumsum([len(ladder.steps) for ladder in ladders])
    return [together.of(slice(end - len(ladder.steps), end)) for ladder, end in zip(ladders, ends, strict=True)]
