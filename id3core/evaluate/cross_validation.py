"""Accuracy measured on every row, each by a tree that never saw it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from id3core.data.examples import Examples, examples_from
from id3core.evaluate.folds import Fold, given_folds
from id3core.evaluate.notes import class_list, unlabelled_note
from id3core.evaluate.trials import run_trials
from id3core.progress import Progress
from id3core.settings import Settings


@dataclass(frozen=True)
class CrossValidation:
    accuracy: float  # right answers over rows tested, all folds together
    spread: float  # the standard deviation of `fold_accuracies`
    fold_accuracies: tuple[float, ...]
    baseline: float  # the accuracy of always guessing each fold's training majority
    leaves: float  # this and `nodes` are means over the folds' trees
    nodes: float
    notes: tuple[str, ...]


def cross_validate(
    table: pd.DataFrame, target: Any, folds: Any = 10, seed: int = 0, progress: Progress | None = None, **settings: Any
) -> CrossValidation:
    """Fills, cuts, categories and the tree are learned again in each fold. The keywords are those of `train`.

    `folds` is a number of stratified folds, a fold id for each row (a sequence, or a string of digits), or
    (train, test) pairs of row positions.
    """
    asked = Settings().but(seed=seed, **settings)
    examples = examples_from(table, target, asked)
    parts = given_folds(examples, folds, seed)
    trials = run_trials(examples, parts, [asked.but(edits=())], progress)
    return CrossValidation(
        accuracy=float(trials.accuracy[0]),
        spread=float(trials.spread[0]),
        fold_accuracies=tuple(trials.fold_accuracies[:, 0].tolist()),
        baseline=_baseline(examples.labels, parts),
        leaves=float(trials.leaves.mean()),
        nodes=float(trials.nodes.mean()),
        notes=_notes(examples, len(parts), asked),
    )


def _baseline(labels: np.ndarray, folds: list[Fold]) -> float:
    hits = [labels[test] == np.bincount(labels[train]).argmax() for train, test in folds]
    return float(np.concatenate(hits).mean())


def _notes(examples: Examples, n_folds: int, settings: Settings) -> tuple[str, ...]:
    sizes, notes = np.bincount(examples.labels), []
    if (rare := sizes < n_folds).any():
        notes.append(
            f"There are fewer rows of {class_list(examples.classes, rare)} than folds, so some folds test none."
        )
    if (lone := sizes == 1).any():
        notes.append(f"With one row, {class_list(examples.classes, lone)} can never be predicted when tested.")
    if settings.edits:
        notes.append("Edits belong to one tree, so the folds' trees are grown without them.")
    if examples.source.unlabelled:
        notes.append(unlabelled_note(examples.source.unlabelled))
    return tuple(notes)
